"""Normal forms: a term becomes a grid of polynomials, one for each block of its finest partition.

The one invariant: wherever a term is defined, its normal form has the same value, and every atom
that has a negative exponent in it is non-zero. Callers check definedness first.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple, TypeAlias

from . import limits
from .errors import TooLarge, Undecided
from .language.binding import size_of
from .language.entries import entry
from .language.shapes import extent, leaves
from .language.terms import Term, is_function, is_integer, make, rows_of
from .polynomials import (
    UNITY,
    Monomial,
    Polynomial,
    Powers,
    Word,
    collected,
    constant,
    constant_value,
    negated,
    powers_product,
    powers_raised,
    total,
)

Grid: TypeAlias = "list[list[Polynomial]]"
_EXPANDED_DETERMINANTS = [(size,) for size in range(1, 7)]


class Atom(NamedTuple):
    """What the normal form does not look into.

    | kind   | source                                                                    |
    | ------ | ------------------------------------------------------------------------- |
    | block  | (term, i, j): a block of a variable or of a function's value              |
    | inner  | a word from one row to one column, such as x'*A*y                         |
    | trace  | the word whose trace it is                                                |
    | group  | a polynomial that something was divided by                                |
    """

    kind: str
    source: Any
    rows: str | int
    columns: str | int
    transposed: int


class Normaliser:
    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self._atom_ids: dict[Hashable, int] = {}
        self._grids: dict[Term, Grid] = {}
        self._keys: dict[Term, int] = {}
        self._key_ids: dict[Hashable, int] = {}

    def grid(self, term: Term) -> Grid:
        grid = self._grids.get(term)
        if grid is None:
            grid = self._grids[term] = self._expanded(term)
            units = 0
            for row in grid:
                for cell in row:
                    units += 3 + _length(cell)
            limits.spend(units)
        return grid

    def key(self, term: Term) -> int:
        """A number that is the same for terms of one shape and one normal form."""
        if term not in self._keys:
            cells = tuple([_frozen(cell) for row in self.grid(term) for cell in row])
            form = (extent(term.shape[0]), extent(term.shape[1]), cells)
            self._keys[term] = self._key_ids.setdefault(form, len(self._key_ids))
        return self._keys[term]

    def call_key(self, term: Term) -> Hashable:
        """The same for one function at arguments of the same normal forms."""
        if term.op in ("if", "var"):  # the branches of `if` may be undefined
            return term
        return term.op, *(a if a.op == "oo" or is_function(a) else self.key(a) for a in term.args)

    def value(self, term: Term) -> Fraction | None:
        return constant_value(self.grid(term)[0][0]) if term.is_scalar else None

    def vanishes(self, term: Term) -> bool:
        """Whether the normal form is zero once its denominators are cleared."""
        return not any(self.cleared(cell) for row in self.grid(term) for cell in row)

    def cleared(self, polynomial: Polynomial) -> Polynomial:
        """A non-zero multiple of the polynomial that has no group in it."""
        while groups := {a for m in polynomial for a, _ in m[0] if self.atoms[a].kind == "group"}:
            limits.spend(_length(polynomial))
            group = max(groups)  # a group contains only earlier atoms
            by_exponent: dict[int, Polynomial] = {}
            for (powers, word), coefficient in polynomial.items():
                rest = tuple(pair for pair in powers if pair[0] != group)
                by_exponent.setdefault(dict(powers).get(group, 0), {})[rest, word] = coefficient
            lowest, highest = min(0, *by_exponent), max(by_exponent)
            if highest - lowest > limits.EXPANDED_POWER:
                raise TooLarge(f"a denominator has a power above {limits.EXPANDED_POWER}")
            polynomial = {}
            for exponent in range(highest, lowest - 1, -1):
                raised = self.product(polynomial, self.atoms[group].source)
                polynomial = total([raised, by_exponent.get(exponent, {})])
        return polynomial

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > limits.MONOMIAL_PRODUCTS:
            raise TooLarge(f"a product has more than {limits.MONOMIAL_PRODUCTS} terms")
        return collected(
            (
                self._monomial(powers_product(p, q), u + v)
                if u and v
                else (powers_product(p, q), u or v),
                b if a is UNITY else a if b is UNITY else a * b,
            )
            for (p, u), a in left.items()
            for (q, v), b in right.items()
        )

    def transposed_word(self, word: Word) -> Word:
        return tuple(self.atoms[letter].transposed for letter in reversed(word))

    def trace_powers(self, word: Word, size: str | int) -> Powers:
        """The trace of a word of the given size, as a product of scalar atoms."""
        if not word:
            return () if size == 1 else next(iter(self.grid(size_of(size))[0][0]))[0]
        for cut, letter in enumerate(word):
            if self.atoms[letter].rows == 1:
                return self._monomial((), word[cut:] + word[:cut])[0]
        limits.spend(len(word) ** 2 // 50)
        turns = (
            w[cut:] + w[:cut] for w in (word, self.transposed_word(word)) for cut in range(len(w))
        )
        return ((self._scalar_atom("trace", min(turns)), 1),)

    def _monomial(self, powers: Powers, word: Word) -> Monomial:
        """Take each stretch from one row to one column out of a word: it is a scalar."""
        if len(word) > limits.WORD_LENGTH:
            raise TooLarge(f"a product has more than {limits.WORD_LENGTH} factors")
        kept: list[int] = []
        start = None
        for letter in word:
            if self.atoms[letter].rows == 1:
                start = len(kept)
            kept.append(letter)
            if self.atoms[letter].columns == 1 and start is not None:
                stretch = tuple(kept[start:])
                inner = self._scalar_atom("inner", min(stretch, self.transposed_word(stretch)))
                powers = powers_product(powers, ((inner, 1),))
                del kept[start:]
                start = None
        return powers, tuple(kept)

    def _scalar_atom(self, kind: str, source: Any) -> int:
        key = (kind, _frozen(source) if kind == "group" else source)
        if key not in self._atom_ids:
            self._atom_ids[key] = len(self.atoms)
            self.atoms.append(Atom(kind, source, 1, 1, len(self.atoms)))
        return self._atom_ids[key]

    def _opaque(self, term: Term) -> Grid:
        """A grid of atoms. The transpose of inv(X) is inv(X'), and a square root is symmetric."""
        key = self.call_key(term)
        mirror: Hashable = ("transpose", key)
        if term.op == "sqrt" or (term.op == "var" and term.data[1] == "symmetric"):
            mirror = key
        elif term.op == "inv":
            mirror = self.call_key(make("inv", make("transpose", term.args[0])))

        def cell(i: int, rows: str | int, j: int, columns: str | int) -> Polynomial:
            if (key, i, j) not in self._atom_ids:
                limits.spend(30)
                source = (make("transpose", term), j, i)  # before any change, since it may raise
                atom = len(self.atoms)
                is_own = (mirror, j, i) == (key, i, j) or rows == columns == 1
                partner = atom if is_own else atom + 1
                self._atom_ids[key, i, j], self._atom_ids[mirror, j, i] = atom, partner
                self.atoms.append(Atom("block", (term, i, j), rows, columns, partner))
                if not is_own:
                    self.atoms.append(Atom("block", source, columns, rows, atom))
            atom = self._atom_ids[key, i, j]
            return {(((atom, 1),), ()) if rows == columns == 1 else ((), (atom,)): UNITY}

        heights, widths = leaves(term.shape[0]), leaves(term.shape[1])
        return [[cell(i, h, j, w) for j, w in enumerate(widths)] for i, h in enumerate(heights)]

    def _reciprocal(self, polynomial: Polynomial) -> Polynomial:
        if not polynomial:
            raise Undecided("a denominator is zero")
        # Take out a common monomial, so that multiples of one denominator share their group.
        exponents = [dict(powers) for powers, _ in polynomial]
        atoms = sorted({atom for powers in exponents for atom in powers})
        limits.spend(len(atoms) * len(exponents))
        lowest = ((atom, min(powers.get(atom, 0) for powers in exponents)) for atom in atoms)
        common = powers_raised(tuple(pair for pair in lowest if pair[1]), -1)
        rest = {(powers_product(p, common), ()): c for (p, _), c in polynomial.items()}
        leading = rest[max(rest)]
        scale = UNITY if leading is UNITY else 1 / leading
        if len(rest) > 1:
            group = self._scalar_atom("group", {m: c * scale for m, c in rest.items()})
            common = powers_product(common, ((group, -1),))
        return {(common, ()): scale}

    def _times(self, left: Grid, right: Grid) -> Grid:
        columns = list(zip(*right, strict=True))
        limits.spend(len(left) * len(columns) * (3 + len(right) // 8))
        return [[self._dot(row, column) for column in columns] for row in left]

    def _dot(self, row: Sequence[Polynomial], column: Sequence[Polynomial]) -> Polynomial:
        return total(self.product(a, b) for a, b in zip(row, column, strict=True) if a and b)

    def _scaled(self, scalar: Polynomial, grid: Grid) -> Grid:
        return [[self.product(scalar, cell) for cell in row] for row in grid]

    def _power(self, term: Term) -> Grid:
        base, exponent = term.args[0], self.value(term.args[1])
        if exponent is None or exponent.denominator != 1:
            return self._opaque(term)
        count = abs(int(exponent))
        grid = self.grid(base if exponent >= 0 else make("inv", base))
        lengths = (limits.bits(c) - 1 for row in grid for cell in row for c in cell.values())
        if count.bit_length() > 64 or count * max(lengths, default=0) > limits.EXACT_BITS:
            return self._opaque(term)
        if base.is_scalar and len(grid[0][0]) == 1:
            [((powers, _), c)] = grid[0][0].items()
            return [[{(powers_raised(powers, count), ()): c if c is UNITY else c**count}]]
        if count > limits.EXPANDED_POWER:
            return self._opaque(term)
        result = _identity(len(grid))
        for _ in range(count):
            result = self._times(result, grid)
        return result

    def _trace(self, matrix: Term) -> Polynomial:
        grid = self.grid(matrix)
        return collected(
            ((powers_product(powers, self.trace_powers(word, size)), ()), coefficient)
            for i, size in enumerate(leaves(matrix.shape[0]))
            for (powers, word), coefficient in grid[i][i].items()
        )

    def _determinant(self, grid: Grid) -> Polynomial:
        """Laplace's expansion along the first row, for a grid of scalars."""
        if not grid:
            return constant(1)
        minors = ((j, [row[:j] + row[j + 1 :] for row in grid[1:]]) for j in range(len(grid)))
        terms = (
            (j, self.product(grid[0][j], self._determinant(m))) for j, m in minors if grid[0][j]
        )
        return total(negated(term) if j % 2 else term for j, term in terms)

    def _expanded(self, term: Term) -> Grid:
        op, args = term.op, term.args
        if op == "num":
            return [[constant(term.data)]]
        if op == "I":
            return _identity(len(leaves(term.shape[0])))
        if op == "zeros":
            return [[{} for _ in leaves(term.shape[1])] for _ in leaves(term.shape[0])]
        if op == "add" and term.is_scalar:
            limits.spend(len(args) // 4)
            return [[total([self.grid(arg)[0][0] for arg in args])]]
        if op == "mul" and args[0].is_scalar and args[1].is_scalar:
            return [[self.product(self.grid(args[0])[0][0], self.grid(args[1])[0][0])]]
        if op == "add":
            limits.spend(len(args) * len(self.grid(args[0])) * len(self.grid(args[0])[0]) // 4)
            rows = zip(*map(self.grid, args), strict=True)
            return [[total(cells) for cells in zip(*row, strict=True)] for row in rows]
        if op == "neg":
            return [[negated(cell) for cell in row] for row in self.grid(args[0])]
        if op == "mul" and not (args[0].is_scalar or args[1].is_scalar):
            return self._times(self.grid(args[0]), self.grid(args[1]))
        if op == "mul":
            scalar, other = args if args[0].is_scalar else args[::-1]
            return self._scaled(self.grid(scalar)[0][0], self.grid(other))
        if op == "div":
            return self._scaled(self._reciprocal(self.grid(args[1])[0][0]), self.grid(args[0]))
        if op == "inv" and term.is_scalar:
            return [[self._reciprocal(self.grid(args[0])[0][0])]]
        if op == "pow":
            return self._power(term)
        if op == "transpose":
            return [
                [{(p, self.transposed_word(w)): c for (p, w), c in cell.items()} for cell in column]
                for column in zip(*self.grid(args[0]), strict=True)
            ]
        if op == "blocks":
            for axis in term.shape:
                leaves(axis)  # refuses a grid that is too large
            bands = rows_of([self.grid(arg) for arg in args], term.data)
            lines = (line for band in bands for line in zip(*band, strict=True))
            return [[cell for piece in line for cell in piece] for line in lines]
        if op == "trace":
            return [[self._trace(args[0])]]
        if op == "det" and extent(args[0].shape[0]) in _EXPANDED_DETERMINANTS:
            return [[self._determinant(self.grid(args[0]))]]
        if op == "entry":
            return self.grid(entry(*args))
        if op == "unit" and set(sizes := leaves(term.shape[0])) == {1}:
            if (value := self.value(args[0])) is not None:
                return [[constant(int(row == value))] for row in range(1, len(sizes) + 1)]
        if op == "floor" and is_integer(args[0]):
            return self.grid(args[0])
        if op == "floor" and (value := self.value(args[0])) is not None:
            return [[constant(floor(value))]]
        return self._opaque(term)


def _identity(size: int) -> Grid:
    return [[constant(int(i == j)) for j in range(size)] for i in range(size)]


def _frozen(polynomial: Polynomial) -> Hashable:
    """A pair of integers is much quicker to hash than a fraction."""
    return frozenset(zip(polynomial, map(Fraction.as_integer_ratio, polynomial.values())))  # noqa: B905


def _length(polynomial: Polynomial) -> int:
    length = 0
    for (powers, word), c in polynomial.items():
        length += 1 + len(powers) + len(word) // 3 + (0 if c is UNITY else limits.bits(c) // 200)
    return length
