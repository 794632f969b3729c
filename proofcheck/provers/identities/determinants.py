"""Equations between determinants, found by factoring, eliminating and turning their matrices.

Matrices that are equal modulo the known equations share one node. Each round adds the equations of
the nodes that the last one reached.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import product

from ...kernel.language.binding import size_of
from ...kernel.language.shapes import extent, join, leaves
from ...kernel.language.terms import ONE, ZERO, Term, blocks, identity, is_integer, make, zeros
from ..proof import Effort
from .engine import Algebra
from .free_algebra import Element, Elements, minus, plus, product_of, proportion
from .functions import add_textbook
from .inverses import Inverter, splittings
from .rational_functions import UNIT

_NODES = 80


def det(matrix: Term) -> Term:
    return make("det", matrix)


def _is_expanded(matrix: Term) -> bool:
    """The kernel's normal form multiplies out the determinant of a small explicit matrix."""
    return set(leaves(matrix.shape[0])) == {1} and len(leaves(matrix.shape[0])) <= 6


class Determinants:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra, self._ring, self._proof = algebra, algebra.ring, algebra.proof
        self._nodes: dict[Hashable, Term] = {}
        self._expanded = 0

    def widen(self) -> bool:
        """One more round. Returns whether it found anything to do."""
        for call in list(self._algebra.calls):
            if call.op == "det":
                self._node(call.args[0])
        self._relate_rules()
        nodes = list(self._nodes.values())[:_NODES]
        new, self._expanded = nodes[self._expanded :], len(nodes)
        for matrix in new:
            self._expand_power(matrix)
            grid = self._algebra.reduced_grid(matrix)
            if len(grid) > 1:
                self._expand_blocks(matrix, grid)
            else:
                self._expand_cell(matrix, grid[0][0])
        for left, right in product(nodes[:12], repeat=2):
            if (left in new or right in new) and extent(left.shape[0]) == extent(right.shape[0]):
                if self._key(left * right) in self._nodes:
                    self._add_product(left, right)
        return bool(new)

    def _expand_power(self, matrix: Term) -> None:
        if matrix.op == "pow" and matrix.args[1].op != "num" and is_integer(matrix.args[1]):
            base, exponent = matrix.args
            if self._proof.establish(make(">=", exponent, ZERO), Effort.QUICK):
                self._add_fact("det_power", [base], X=base, k=exponent)

    def _relate_rules(self) -> None:
        """An equation such as Q'*Q = I says something of the determinants of its letters."""
        atoms = self._ring.atoms
        for lead, rule in list(self._algebra.words.rules.items()):
            if len(lead) > 1 and all(atoms[x].rows == atoms[x].columns for x in lead):
                first, *rest = factors = self._ring.word_factors(lead)
                has_inverse = any(part.op == "inv" for f in factors for part in (f, *f.args))
                if len(rule.element) <= 2 and not has_inverse:
                    if self._algebra.is_new(("det", lead)):
                        self._add_product(first, product_of(rest))

    def _key(self, matrix: Term) -> Hashable:
        cells = (cell for row in self._algebra.reduced_grid(matrix) for cell in row)
        return extent(matrix.shape[0]), tuple(frozenset(cell.items()) for cell in cells)

    def _node(self, matrix: Term) -> None:
        """Tie the matrix's determinant to that of the first equal or transposed matrix."""
        if _is_expanded(matrix) or not self._algebra.is_new(("det", self._ring.normal.key(matrix))):
            return
        key, mirror = self._key(matrix), make("transpose", matrix)
        if key in self._nodes:
            other = self._nodes[key]
            self._algebra.add_equation(
                make("=", det(matrix), det(other)), lambda: self._prove_equal(matrix, other)
            )
            return
        self._nodes[key] = matrix
        if self._key(mirror) != key and self._key(mirror) in self._nodes:
            add_textbook(self._algebra, "det_transpose", X=matrix)
            self._node(mirror)

    def _prove_equal(self, matrix: Term, other: Term) -> bool:
        if not self._algebra.equate(matrix, other, Effort.NORMAL):
            return False
        return self._proof.step("congruence", make("=", det(matrix), det(other)))

    def _add_fact(self, name: str, matrices: Sequence[Term], /, **values: Term) -> None:
        add_textbook(self._algebra, name, **values)
        for matrix in matrices:
            self._node(matrix)

    def _add_product(self, left: Term, right: Term) -> None:
        self._add_fact("det_product", [left, right, left * right], X=left, Y=right)

    def _expand_cell(self, matrix: Term, cell: Element) -> None:
        size = leaves(matrix.shape[0])[0]
        shape = (size, size)
        if cell == {(): UNIT}:
            self._add_constant("det_identity", identity(size), ONE)
            return
        if not cell:
            self._add_constant("det_of_zeros", zeros(shape), ZERO)
            return
        self._expand_scaled(cell, size)
        for letter, side in self._outer_letters(cell):
            factor = self._ring.atom_term(letter)
            if all(word and word[side] == letter for word in cell):
                rest = {(w[1:] if side == 0 else w[:-1]): c for w, c in cell.items()}
                if rest != {(): UNIT}:
                    self._add_product(*(factor, self._ring.term(rest, shape))[:: 1 + 2 * side])
            plain = factor.args[0] if factor.op == "transpose" else factor
            if plain.op == "inv":
                cancels = plain.args[0] if plain is factor else make("transpose", plain.args[0])
                self._add_product(*(cancels, matrix)[:: 1 + 2 * side])
            elif plain.op == "sqrt" and len(cell) == 1:
                self._add_product(factor, factor)
        for split in splittings(self._algebra, cell, size):
            left = self._ring.grid_term([split.left], (size, join(split.sizes)))
            right = self._ring.grid_term([[r] for r in split.right], (join(split.sizes), size))
            base = self._ring.term(split.base, shape)
            self._eliminate([[base, -left], [right, identity(join(split.sizes))]])

    def _add_constant(self, name: str, matrix: Term, value: Term) -> None:
        self._node(matrix)
        equation = make("=", det(matrix), value)
        self._algebra.add_equation(equation, lambda: self._proof.textbook(name, n=matrix.shape[0]))

    def _expand_scaled(self, cell: Element, size: str | int) -> None:
        """Take a scalar out of a monomial, or out of a multiple of another node."""
        others = [dict.fromkeys(cell, UNIT)] if len(cell) == 1 else []
        for node in list(self._nodes.values()):
            if leaves(node.shape[0]) == (size,):
                others.append(self._algebra.reduced_grid(node)[0][0])
        for other in others:
            scale = proportion(cell, other)
            if scale is not None and scale != UNIT:
                c, rest = self._ring.ratio_term(scale), self._ring.term(other, (size, size))
                if self._proof.establish(make("defined", c ** size_of(size)), Effort.QUICK):
                    self._add_fact("det_scaled", [rest, c * rest], c=c, X=rest)
                    return

    def _outer_letters(self, cell: Element) -> list[tuple[int, int]]:
        """The square letters that begin (side 0) or end (side -1) a word."""
        ends = dict.fromkeys((word[side], side) for word in cell if word for side in (0, -1))
        atoms = self._ring.atoms
        return [end for end in ends if atoms[end[0]].rows == atoms[end[0]].columns]

    def _expand_blocks(self, matrix: Term, grid: Elements) -> None:
        sizes = leaves(matrix.shape[0])
        for cut in range(1, len(sizes)):
            halves = slice(cut), slice(cut, None)
            quarters = [
                [
                    self._ring.grid_term(
                        [row[columns] for row in grid[rows]],
                        (join(sizes[rows]), join(sizes[columns])),
                    )
                    for columns in halves
                ]
                for rows in halves
            ]
            (a, b), (c, d) = quarters
            if self._algebra.reduces_to_zero(b) or self._algebra.reduces_to_zero(c):
                self._add_triangular(a, b, c, d, is_upper=self._algebra.reduces_to_zero(c))
                return
            if not self._add_commuting(a, b, c, d) and cut in (1, len(sizes) - 1):
                self._eliminate(quarters)
        self._raise_pivot(matrix, grid)
        if len(sizes) > 2:
            self._clear_first_column(matrix, grid)

    def _clear_first_column(self, matrix: Term, grid: Elements) -> None:
        """Where all rows of blocks have one sum, a similarity splits that sum off."""
        sizes = leaves(matrix.shape[0])
        sums = [plus(*row) for row in grid] if len(set(sizes)) == 1 else []
        if sums and all(total == sums[0] for total in sums):
            top, bottom = identity(sizes[0]), identity(join(sizes[1:]))
            ones = blocks([[top] for _ in sizes[1:]])
            left, right = (
                self._add_triangular(top, zeros(ones.shape[::-1]), c, bottom, is_upper=False)
                for c in (-ones, ones)
            )
            self._add_product(left, matrix)
            self._add_product(left * matrix, right)

    def _raise_pivot(self, matrix: Term, grid: Elements) -> None:
        """Where the first block is no pivot, make it I by adding a multiple of a lower row."""
        sizes, inverter = leaves(matrix.shape[0]), Inverter(self._algebra)
        if inverter.is_pivot(grid[0][0]):
            return
        for i in range(1, len(grid)):
            if sizes[i] == sizes[0] and inverter.is_pivot(grid[i][0]):
                row: list[Element] = [{} for _ in sizes[1:]]
                inverse = inverter.of_monomial(grid[i][0]) or {}
                row[i - 1] = self._ring.times(minus({(): UNIT}, grid[0][0]), inverse)
                corner = self._ring.grid_term([row], (sizes[0], join(sizes[1:])))
                top, bottom = identity(sizes[0]), identity(join(sizes[1:]))
                shear = self._add_triangular(top, corner, zeros(corner.shape[::-1]), bottom, True)
                self._add_product(shear, matrix)
                return

    def _add_triangular(self, a: Term, b: Term, c: Term, d: Term, is_upper: bool) -> Term:
        b, c = (b, zeros(c.shape)) if is_upper else (zeros(b.shape), c)
        matrix = blocks([[a, b], [c, d]])
        name, corner = ("det_upper", {"B": b}) if is_upper else ("det_lower", {"C": c})
        self._add_fact(name, [matrix, a, d], A=a, D=d, **corner)
        return matrix

    def _add_commuting(self, a: Term, b: Term, c: Term, d: Term) -> bool:
        if extent(a.shape[0]) != extent(d.shape[0]):
            return False
        whole, commutes = blocks([[a, b], [c, d]]), False
        for name, (x, y), result in (
            ("det_commuting_lower", (c, d), a * d - b * c),
            ("det_commuting_upper", (a, b), d * a - c * b),
            ("det_commuting_left", (a, c), a * d - c * b),
            ("det_commuting_right", (b, d), d * a - b * c),
        ):
            if self._algebra.reduces_to_zero(x * y - y * x):
                self._add_fact(name, [whole, result], A=a, B=b, C=c, D=d)
                commutes = True
        if not commutes:
            self._shear(whole, identity(a.shape[0]))
        return commutes

    def _shear(self, whole: Term, unit: Term) -> None:
        """Add one row of blocks to the other and one column, if that clears a corner."""
        for before, after in product((unit, -unit), repeat=2):
            a, b, c, d = whole.args
            if self._algebra.reduces_to_zero(before * a + c + (before * b + d) * after):
                left = self._add_triangular(unit, b, before, unit, is_upper=False)
                right = self._add_triangular(unit, b, after, unit, is_upper=False)
                self._add_product(left, whole)
                self._add_product(left * whole, right)
                return

    def _eliminate(self, quarters: list[list[Term]]) -> None:
        """Factor a 2 x 2 block matrix into two triangular ones, at each invertible corner."""
        (a, b), (c, d) = quarters
        for corner in (0, 1):
            pivot = quarters[corner][corner]
            guess = Inverter(self._algebra, may_add=True).of_term(pivot)
            inverse = None if guess is None else self._ring.grid_term(guess, pivot.shape)
            if inverse is None or not self._proof.establish(make("defined", inverse), Effort.QUICK):
                continue
            top, bottom = identity(a.shape[0]), identity(d.shape[0])
            if corner == 0:
                left = self._add_triangular(top, b, c * inverse, bottom, is_upper=False)
                right = self._add_triangular(
                    a, b, c, self._tidy(d - c * inverse * b), is_upper=True
                )
            else:
                left = self._add_triangular(top, b * inverse, c, bottom, is_upper=True)
                right = self._add_triangular(
                    self._tidy(a - b * inverse * c), b, c, d, is_upper=False
                )
            self._add_product(left, right)
        self._node(blocks(quarters))

    def _tidy(self, term: Term) -> Term:
        return self._ring.grid_term(self._algebra.reduced_grid(term), term.shape)
