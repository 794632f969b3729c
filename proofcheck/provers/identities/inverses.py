"""Guesses at explicit inverses. A guess may divide by anything; the caller proves it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.language.binding import fresh
from ...kernel.language.shapes import join, leaves
from ...kernel.language.terms import Term, identity, make
from ...kernel.polynomials import Word
from ..proof import Effort
from .engine import COMPLETION, Algebra
from .free_algebra import Element, Elements, minus, plus, proportion, scaled
from .rational_functions import UNIT
from .zeros import Zero

Sizes = Sequence[str | int]
_HEAVY = 1000


def unit_grid(size: int) -> Elements:
    return [[{(): UNIT} if i == j else {} for j in range(size)] for i in range(size)]


class Splitting:
    """X = base + left*right, where `left` has one column of blocks for each size in `sizes`."""

    def __init__(self, base: Element) -> None:
        self.base = base
        self.left: list[Element] = []
        self.right: list[Element] = []
        self.sizes: list[str | int] = []


def splitting(algebra: Algebra, element: Element, cuts: dict[Word, int]) -> Splitting:
    """Cut the given words in two, and collect those with the same right part."""
    split = Splitting({word: c for word, c in element.items() if word not in cuts})
    lefts: dict[Word, Element] = {}
    for word, cut in cuts.items():
        lefts.setdefault(word[cut:], {})[word[:cut]] = element[word]
    for right, left in lefts.items():
        same = next((i for i, known in enumerate(split.left) if proportion(left, known)), None)
        if same is None:
            split.left.append(left)
            split.right.append({right: UNIT})
            split.sizes.append(algebra.ring.atoms[right[0]].rows)
        else:
            scale = proportion(left, split.left[same]) or UNIT
            split.right[same] = plus(split.right[same], {right: scale})
    return split


def splittings(algebra: Algebra, element: Element, size: str | int) -> Iterator[Splitting]:
    """Ways to see the element as a base plus a product that passes through another size."""
    atoms = algebra.ring.atoms
    inner = dict.fromkeys(atoms[letter].rows for word in element for letter in word[1:])
    for through in sorted(inner, key=lambda other: (other != 1, other == size)):
        places = {w: [i for i in range(1, len(w)) if atoms[w[i]].rows == through] for w in element}
        for choice in range(max(map(len, places.values()))):
            cuts = {w: found[min(choice, len(found) - 1)] for w, found in places.items() if found}
            if len(cuts) < len(element):
                yield splitting(algebra, element, cuts)


class Inverter:
    """With `may_add`, a pivot that can be shown invertible may get a new inverse of its own."""

    def __init__(self, algebra: Algebra, of: Term | None = None, may_add: bool = False) -> None:
        self._algebra, self._ring, self._may_add = algebra, algebra.ring, may_add
        # The inverse of the transpose is the same letter, so neither may stand in the guess.
        excluded = () if of is None else (of, make("transpose", of))
        self._excluded = [self._ring.normal.key(matrix) for matrix in excluded]

    def _times(self, *elements: Element) -> Element:
        return self._algebra.reduced(self._ring.times(*elements))

    def _inverse_of(self, matrix: Term) -> Element | None:
        if self._ring.normal.key(matrix) in self._excluded:
            return None
        if not self._algebra.proof.establish(make("invertible", matrix), Effort.QUICK):
            return None
        return self._algebra.reduced_grid(make("inv", matrix))[0][0]

    def _of_letter(self, letter: int) -> Element | None:
        atom = self._ring.atoms[letter]
        term = self._ring.atom_term(letter)
        plain = term.args[0] if term.op == "transpose" else term
        if atom.rows != atom.columns:
            return None
        if plain.op == "inv":
            inverse = self._algebra.reduced_grid(plain.args[0])[0][0]
        else:
            inverse = self._inverse_of(plain) or {}
        return (inverse if plain is term else self._ring.transposed(inverse)) or None

    def of_monomial(self, element: Element) -> Element | None:
        if len(element) != 1:
            return None
        ((word, coefficient),) = element.items()
        factors: list[Element] = [{(): coefficient**-1}]
        for letter in reversed(word):
            inverse = self._of_letter(letter)
            if inverse is None:
                return None
            factors.append(inverse)
        return self._times(*factors)

    def is_pivot(self, element: Element) -> bool:
        """Whether it is a monomial that is known to be invertible."""
        is_unit = all(map(self._algebra.units.is_unit, element.values()))
        return len(element) == 1 and is_unit and self.of_monomial(element) is not None

    def _of_known(self, element: Element) -> Element | None:
        """A multiple of something whose inverse is already a letter, or that is a premise."""
        known = [call.args[0] for call in self._algebra.calls if call.op == "inv"]
        if not self._excluded or self._may_add:
            known += self._algebra.invertible_premises()
        for matrix in known:
            if len(leaves(matrix.shape[0])) == 1 and not matrix.is_scalar:
                scale = proportion(element, self._algebra.reduced_grid(matrix)[0][0])
                if scale and (inverse := self._inverse_of(matrix)):
                    return scaled(scale**-1, inverse)
        return None

    def _of_update(self, element: Element, size: str | int) -> Element | None:
        """inv(M + U*V) = inv(M) - inv(M)*U*inv(I + V*inv(M)*U)*V*inv(M)."""
        for split in splittings(self._algebra, element, size):
            is_explicit = set(split.sizes) == {1}
            base = (is_explicit or self._may_add) and self.of_cell(split.base, size, plain=True)
            if not base:
                continue
            left = [[self._times(base, column) for column in split.left]]
            right = [[row] for row in split.right]
            core = self._ring.grid_times(right, left)
            for i, row in enumerate(core):
                row[:] = [
                    self._algebra.reduced(plus(c, {(): UNIT} if i == j else {}))
                    for j, c in enumerate(row)
                ]
            if inverse := self.of_grid(core, split.sizes, split.sizes, plain=True):
                update = self._ring.grid_times(self._ring.grid_times(left, inverse), right)[0][0]
                return minus(base, self._times(update, base))
        return None

    def of_cell(self, element: Element, size: str | int, plain: bool = False) -> Element | None:
        inverse = self.of_monomial(element) or self._of_known(element)
        if not inverse and self._may_add and element:
            inverse = self._inverse_of(self._ring.term(element, (size, size)))
        return inverse or (None if plain else self._of_update(element, size))

    def of_grid(
        self, grid: Elements, heights: Sizes, widths: Sizes, plain: bool = False
    ) -> Elements | None:
        """Gauss-Jordan elimination on blocks, with the simplest pivot first."""
        size = len(grid)
        rows = [row + unit for row, unit in zip(grid, unit_grid(size), strict=True)]
        pivots: dict[int, int] = {}
        while len(pivots) < size:
            places = [
                (i, j)
                for i in range(size)
                for j in range(size)
                if i not in pivots.values() and j not in pivots
                if rows[i][j] and heights[i] == widths[j]
            ]
            places.sort(key=lambda at: (len(rows[at[0]][at[1]]), sum(map(len, rows[at[0]][at[1]]))))
            tries = ((i, j, self.of_cell(rows[i][j], heights[i], plain)) for i, j in places)
            i, j, inverse = next((found for found in tries if found[2]), (0, 0, None))
            if inverse is None:
                return None
            pivots[j] = i
            top = [self._times(inverse, cell) for cell in rows[i]]
            rows = [top if k == i else self._cleared(row, j, top) for k, row in enumerate(rows)]
        return [rows[pivots[j]][size:] for j in range(size)]

    def _cleared(self, row: list[Element], column: int, top: list[Element]) -> list[Element]:
        pairs = zip(row, top, strict=True)
        return [minus(cell, self._times(row[column], above)) for cell, above in pairs]

    def of_term(self, matrix: Term) -> Elements | None:
        heights, widths = (leaves(axis) for axis in matrix.shape)
        return self.of_grid(self._algebra.reduced_grid(matrix), heights, widths)


def inverse_by_elimination(algebra: Algebra, matrix: Term) -> Elements | None:
    """Call the inverse Z, make its letters heavy, and complete the basis until they reduce."""
    ring = algebra.ring
    algebra.absorb(matrix)
    algebra.advance()
    basis, sizes = algebra.words.scratch_copy(), leaves(matrix.shape[0])
    unknown = fresh("real", (join(sizes), join(sizes)))
    grid = ring.elements(unknown)
    letters = {letter for row in grid for cell in row for word in cell for letter in word}
    if len(letters) < len(sizes) ** 2:
        return None
    basis.weights |= dict.fromkeys(letters, _HEAVY)
    for product in (matrix * unknown, unknown * matrix):
        for height, row in zip(sizes, ring.elements(product - identity(join(sizes))), strict=True):
            for width, cell in zip(sizes, row, strict=True):
                basis.add(Zero(cell, (height, width), lambda: unknown))
    extra, budget = COMPLETION[algebra.proof.effort]
    longest = (
        extra + 2 + max(len(w) for row in ring.elements(matrix) for c in row for w in [(), *c])
    )
    for _ in range(budget // 10):
        has_worked = basis.advance(longest, 10)
        grid = [[basis.reduced(cell, []) for cell in row] for row in grid]
        if all(letters.isdisjoint(word) for row in grid for cell in row for word in cell):
            return grid
        if not has_worked:
            break
    return None
