"""The search for a sum of squares by a semidefinite program.

A basis vector is a monomial in the scalars times a word. It is taken if its square has a term in
the support, which starts as the terms of the goal and grows by those of the squares taken.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from ...kernel.language.shapes import Axis, leaves
from ...kernel.language.terms import ONE, Term, identity, number
from ...kernel.polynomials import Powers, Word, powers_product, powers_raised
from ..identities.free_algebra import Elements, plus, product_of, scaled
from ..identities.methods import algebra_of
from ..identities.rational_functions import UNIT, Ratio, common_bottom
from ..proof import Effort, Proof
from ..sdp import Solution, solve
from .hermitian_squares import Square, nonnegative
from .patterns import closed_atoms

Place: TypeAlias = "tuple[int, int, Word]"  # a block of the goal, and a word in it
Entry: TypeAlias = "dict[Place, Ratio]"
Support: TypeAlias = "dict[Place, dict[Powers, None]]"
_BLOCK_SIZE, _UNKNOWNS, _CANDIDATES, _SUPPORT = 24, 1200, 160, 400
_OVERLAPS = 60


class Cell(NamedTuple):
    """A factor W whose one non-zero block is a word."""

    row: int
    column: int
    word: Word


class Family(NamedTuple):
    """The squares that share one Gram matrix."""

    weight: Term
    width: Axis
    right: Term | None
    multiplier: Term
    odd: Powers  # a product of atoms that are not negative


Basis: TypeAlias = "dict[Family, list[tuple[Cell, Powers]]]"


class Gram:
    def __init__(
        self, proof: Proof, subject: Term, scale: Ratio = UNIT, has_words: bool = True
    ) -> None:
        self._has_words = has_words  # without them, inner products and traces are just numbers
        self._proof, self._algebra = proof, algebra_of(proof)
        self._ring = self._algebra.ring
        self._subject, self._axes = subject, leaves(subject.shape[0])
        self._target = self._flat(self._algebra.reduced_grid(subject), scale)
        self._written = self._flat(self._ring.elements(subject), UNIT)
        self._products: dict[tuple[Term, Term | None, Axis, Cell, Cell], Entry] = {}
        self._odd_atoms: dict[int, bool] = {}
        self._basis: Basis = {}
        self._support: Support = {}
        self._widen(self._target)

    @staticmethod
    def _flat(grid: Elements, scale: Ratio) -> Entry:
        cells = ((i, j, cell) for i, row in enumerate(grid) for j, cell in enumerate(row))
        return {(i, j, word): c * scale for i, j, cell in cells for word, c in cell.items()}

    def seed(self, term: Term) -> None:
        self._widen(self._flat(self._algebra.reduced_grid(term), UNIT))

    def _widen(self, entry: Entry) -> None:
        for place, value in entry.items():
            self._support.setdefault(place, {}).update(dict.fromkeys(value.top))

    def _complete(self, length: int) -> None:
        """Entries can be compared only if equal ones have one normal form."""
        rules = list(self._algebra.words.rules)
        self._algebra.advance(length + max(map(len, rules), default=0) // 2, _OVERLAPS)
        if rules != list(self._algebra.words.rules):
            self._products.clear()
            self._target = self._reduced(self._target)
            self._widen(self._target)
            for family, basis in self._basis.items():
                for vector in basis:
                    self._widen(self._entry(family, vector, vector))

    # Entries of the Gram matrices

    def _product(self, weight: Term, right: Term | None, width: Axis, u: Cell, v: Cell) -> Entry:
        key, ring = (weight, right, width, u, v), self._ring
        if key not in self._products:
            middle = ring.elements(weight)[u.row][v.row]
            left = {ring.normal.transposed_word(u.word): UNIT}
            element = ring.times(left, middle, {v.word: UNIT})
            if self._subject.is_scalar and width != 1 and isinstance(width, str):
                element = (
                    element if right is None else ring.times(element, *ring.elements(right)[0])
                )
                value = ring.trace(self._algebra.reduced(element), width)
                element = {(): value} if value else {}
            reduced = self._algebra.reduced(element)
            self._products[key] = {(u.column, v.column, w): c for w, c in reduced.items()}
        return self._products[key]

    def _entry(self, family: Family, u: tuple[Cell, Powers], v: tuple[Cell, Powers]) -> Entry:
        powers = powers_product(family.odd, powers_product(u[1], v[1]))
        scale = Ratio.of(1, powers) * self._ring.ratio(family.multiplier)
        entry = self._product(family.weight, family.right, family.width, u[0], v[0])
        return self._current({place: value * scale for place, value in entry.items()})

    def _current(self, entry: Entry) -> Entry:
        """Equations between scalars turn up all through the search."""
        is_stale = self._algebra.scalars.rules or self._algebra.words.doubtful
        return self._reduced(entry) if is_stale else entry

    def _reduced(self, entry: Entry) -> Entry:
        result: Entry = {}
        for i, j in dict.fromkeys(place[:2] for place in entry):
            element = {p[2]: c for p, c in entry.items() if p[:2] == (i, j)}
            result |= {(i, j, w): c for w, c in self._algebra.reduced(element).items()}
        return result

    # Choosing the basis

    def _words(self, weights: Sequence[Term], reach: int) -> list[Word]:
        """The ends of the words in the support, with up to `reach` more letters in front."""
        if not self._has_words:
            return [()]
        ring, atoms = self._ring, self._ring.atoms
        whole = [place[2] for place in (*self._written, *self._support)]
        pairs: list[Word] = []
        if self._subject.is_scalar:
            monomials = [p for v in self._written.values() for p in v.top]
            for powers in monomials + [p for found in self._support.values() for p in found]:
                closed = [atoms[atom] for atom in closed_atoms(ring, Ratio.of(1, powers))]
                for kind, word, *_ in closed:
                    cuts = range(len(word) if kind == "trace" else 1)
                    whole += [word[cut:] + word[:cut] for cut in cuts]
                if sum(e for a, e in powers if atoms[a].kind == "inner") > 1:
                    pairs += [atom.source for atom in closed if atom.kind == "inner"]
        ends = self._ends(whole)
        columns = [w for w in self._ends(pairs) if atoms[w[0]].rows != 1][:8]
        ends += [u + ring.normal.transposed_word(v) for u in columns for v in columns]
        sources = [w for t in weights for row in ring.elements(t) for c in row for w in c]
        for letter in dict.fromkeys(a for word in whole for a in word):
            call = ring.atom_term(letter)
            if call.op == "inv":  # X*inv(X'*X) and the like
                inside = [w for row in ring.elements(call.args[0]) for cell in row for w in cell]
                sources += inside
                tails = self._ends(inside) if reach else []
                ends += [(*w, letter) for w in tails if atoms[w[-1]].columns == atoms[letter].rows]
        letters = dict.fromkeys(a for word in whole + sources for a in word)
        letters |= dict.fromkeys(atoms[a].transposed for a in list(letters))
        words = dict.fromkeys([(), *ends])
        for _ in range(reach):
            for word, letter in product(list(words)[:_CANDIDATES], letters):
                if not word or 1 != atoms[letter].columns == atoms[word[0]].rows:
                    words.setdefault((letter, *word))
        normal: dict[Word, None] = {}
        for word in words:
            if not (word and atoms[word[0]].rows == 1 == atoms[word[-1]].columns):
                normal |= dict.fromkeys(self._algebra.words.reduced({word: UNIT}, []))
        return list(normal)[:_CANDIDATES]

    def _ends(self, words: Iterable[Word]) -> list[Word]:
        both = (w for word in words for w in (word, self._ring.normal.transposed_word(word)))
        ends = (w[-n:] for w in both for n in range(1, min(len(w), len(w) // 2 + 1) + 1))
        return sorted(dict.fromkeys(ends), key=len)

    def _cells(
        self, weights: Sequence[Term], words: Sequence[Word]
    ) -> Iterator[tuple[Term, Term | None, Axis, Cell]]:
        atoms, is_scalar = self._ring.atoms, self._subject.is_scalar
        shapes = [(atoms[w[0]].rows, atoms[w[-1]].columns) if w else None for w in words]
        sizes = [*self._axes, *(size for shape in shapes if shape for size in shape)]
        sizes += [size for weight in weights for size in leaves(weight.shape[0])]
        has_traces = any(
            atoms[a].kind == "trace"
            for found in self._support.values()
            for p in found
            for a, _ in p
        )
        for weight in [*map(identity, dict.fromkeys(sizes)), *weights]:
            for (row, height), (word, shape) in product(
                enumerate(leaves(weight.shape[0])), zip(words, shapes, strict=True)
            ):
                rows, width = shape or (height, height)
                if rows != height:
                    continue
                if not is_scalar:
                    columns = (j for j, axis in enumerate(self._axes) if axis == width)
                    shared = self._subject.shape[1]
                    yield from ((weight, None, shared, Cell(row, j, word)) for j in columns)
                elif width == 1 or has_traces or any(atoms[a].columns == 1 for a in word):
                    rights = [w for w in weights if w.shape[0] == width]
                    yield from ((weight, q, width, Cell(row, 0, word)) for q in [None, *rights])

    def _split(self, powers: Powers) -> tuple[Powers, Powers] | None:
        """A monomial as a product of non-negative atoms and a square."""
        signs, term = self._proof.scope.signs, self._ring.atom_term
        for atom, exponent in powers:
            if exponent % 2 and atom not in self._odd_atoms:
                sign = nonnegative(term(atom))
                self._odd_atoms[atom] = self._proof.establish(sign, Effort.QUICK)
            if exponent % 2 and not self._odd_atoms[atom]:
                return None
            if exponent < 0 and not signs.invertible(term(atom)):
                return None
        odd = tuple((atom, 1) for atom, exponent in powers if exponent % 2)
        return odd, tuple((atom, exponent // 2) for atom, exponent in powers if exponent // 2)

    def grow(self, weights: Sequence[Term], multipliers: Sequence[Term], reach: int) -> bool:
        """Take the vectors whose squares lie best within the support. Says whether any is new."""
        for weight in weights:
            self._algebra.absorb(weight)
        self._complete(4 + 2 * reach)
        found: dict[tuple[Family, tuple[Cell, Powers]], tuple[float, int]] = {}
        for weight, right, width, cell in self._cells(weights, self._words(weights, reach)):
            square = self._product(weight, right, width, cell, cell)
            for multiplier in multipliers if any(p in self._support for p in square) else ():
                scale = self._ring.ratio(multiplier)
                terms = [(place, p) for place, c in square.items() for p in (c * scale).top]
                hits: dict[Powers, int] = {}
                for place, powers in terms:
                    inverse = powers_raised(powers, -1)
                    for wanted in self._support.get(place, ()):
                        quotient = powers_product(wanted, inverse)
                        hits[quotient] = hits.get(quotient, 0) + 1
                for quotient, count in hits.items():
                    if parts := self._split(quotient):
                        family = Family(weight, width, right, multiplier, parts[0])
                        size = len(cell.word) + sum(abs(e) for _, e in quotient)
                        found[family, (cell, parts[1])] = (len(terms) - count) / len(terms), size
        unknowns = sum(len(b) * (len(b) + 1) // 2 for b in self._basis.values())
        taken = []
        for family, vector in sorted(found, key=found.__getitem__)[:_SUPPORT]:
            basis = self._basis.setdefault(family, [])
            if vector not in basis and len(basis) < _BLOCK_SIZE and unknowns < _UNKNOWNS:
                basis.append(vector)
                unknowns += len(basis)
                taken.append((family, vector))
        for family, vector in taken:
            if sum(map(len, self._support.values())) < _SUPPORT:
                self._widen(self._entry(family, vector, vector))
        return bool(taken)

    def widen_by_cross_terms(self) -> None:
        for family, basis in self._basis.items():
            for u, v in product(basis, basis):
                if sum(map(len, self._support.values())) < _SUPPORT:
                    self._widen(self._entry(family, u, v))

    # Solving

    def solutions(self, is_strict: bool) -> Iterator[list[Square]]:
        """A short sum of squares; for a strict goal, then one with as many as can be."""
        families = [(family, basis) for family, basis in self._basis.items() if basis]
        for family, basis in families:  # first, so that all entries meet the same equations
            for u, v in product(basis, basis):
                self._product(family.weight, family.right, family.width, u[0], v[0])
        grids = [[[self._entry(f, u, v) for v in basis] for u in basis] for f, basis in families]
        target = self._current(self._target)
        entries = [target, *(entry for grid in grids for row in grid for entry in row)]
        bottom = common_bottom(value for entry in entries for value in entry.values())

        def vector(entry: Entry) -> dict[tuple[Place, Powers], Fraction]:
            return {(w, p): c for w, v in entry.items() for p, c in v.top_over(bottom).items()}

        blocks = [[list(map(vector, row)) for row in grid] for grid in grids]
        for interior in (False, True)[not target and is_strict : 1 + is_strict]:
            solution = solve(vector(target), blocks, interior=interior)
            if solution is None:
                return
            yield list(self._squares(families, solution))

    def _squares(
        self, families: list[tuple[Family, list[tuple[Cell, Powers]]]], solution: Solution
    ) -> Iterator[Square]:
        ring = self._ring
        for (family, basis), squares in zip(families, solution.squares, strict=True):
            shape = family.weight.shape[0], family.width
            odd = [ring.atom_term(atom) for atom, _ in family.odd]
            for size, coefficients in squares:
                grid: Elements = [[{} for _ in leaves(shape[1])] for _ in leaves(shape[0])]
                for ((i, j, word), powers), c in zip(basis, coefficients, strict=True):
                    grid[i][j] = plus(grid[i][j], scaled(Ratio.of(c, powers), {word: UNIT}))
                scale = product_of([number(size), *odd, family.multiplier, ONE])
                yield Square(scale, family.weight, ring.grid_term(grid, shape), family.right)
