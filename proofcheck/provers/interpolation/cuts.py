"""Fixes the unknowns one at a time, by exact equations that floats show to be harmless.

A tight inequality has its multipliers where a minor vanishes, so the equations tried are the
factors of minors that are linear in the unknowns, and after those the points between their zeros.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, islice

from ..identities.rational_functions import NOUGHT, UNIT, Ratio, common_bottom
from .family import Family, Matrix, degree, unknowns_in
from .feasibility import Feasibility
from .parameters import Samples

_VISITS = 60
_BRANCHES = 3
_MINOR_TERMS = 400


def members(family: Family, samples: Samples, tidy: Callable[[Ratio], Ratio]) -> Iterator[Family]:
    """Members without unknowns that are semidefinite at the samples."""
    visits = iter(range(_VISITS))

    def below(current: Family | None) -> Iterator[Family]:
        if current is None or next(visits, None) is None:
            return
        feasibility = Feasibility(current, samples)
        if not feasibility.unknowns:
            yield from [current] if feasibility.allows() else []
        elif current is not first or feasibility.allows():
            allowed = filter(feasibility.allows, _cuts(current, feasibility))
            for cut in islice(allowed, _BRANCHES):
                yield from below(Family(current.matrices, [cut]).solved(tidy))

    first = family.solved(tidy)
    return below(first)


def _cuts(family: Family, feasibility: Feasibility) -> Iterator[Ratio]:
    linear: dict[Ratio, None] = {}
    curved: dict[Ratio, None] = {}

    def new_factors(value: Ratio) -> Iterator[Ratio]:
        if not degree(value.top) or len(value.top) > _MINOR_TERMS:
            return
        for factor in _factors(value):
            if degree(factor.top) > 1:
                curved[factor] = None
            elif (cut := _monic(factor)) not in linear:
                linear[cut] = None
                yield cut

    for matrix in family.matrices:
        for i, row in enumerate(matrix):
            yield from new_factors(row[i])
    bounds = list(linear)
    for entry in family.entries():
        yield from new_factors(entry)
    for index, matrix in enumerate(family.matrices):
        if len(matrix) > 1 and unknowns_in(entry for row in matrix for entry in row):
            for minor in _minors(matrix, feasibility.independent_rows(index)):
                yield from new_factors(minor)
    for factor in sorted(curved, key=lambda value: len(value.top)):
        for atom in unknowns_in([factor]):
            yield from new_factors(_derivative(factor, atom))
    for first, second in combinations(list(linear)[:12], 2):
        yield from new_factors(first + second)
    for bound in bounds:
        yield from new_factors(bound - UNIT)


def _factors(value: Ratio) -> list[Ratio]:
    if degree(value.top) == 1:
        return [Ratio(value.top)]
    return [factor for factor, _ in value.factors()[1] if degree(factor.top)]


def _monic(cut: Ratio) -> Ratio:
    return cut / cut.by_degree(unknowns_in([cut])[0])[1]


def _derivative(value: Ratio, atom: int) -> Ratio:
    parts = value.by_degree(atom).items()
    return sum((c * Ratio.of(e, ((atom, e - 1),) if e > 1 else ()) for e, c in parts if e), NOUGHT)


def _minors(matrix: Matrix, indices: list[int]) -> Iterator[Ratio]:
    """The principal minors, smallest first, up to a factor without unknowns."""
    bottom = common_bottom(entry for row in matrix for entry in row)
    cleared = [[Ratio(entry.top_over(bottom)) for entry in row] for row in matrix]

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Ratio:
        total = NOUGHT if rows else UNIT
        for place, column in enumerate(columns):
            if entry := cleared[rows[0]][column]:
                part = entry * minor(rows[1:], columns[:place] + columns[place + 1 :])
                total += -part if place % 2 else part
        return total

    for size in range(2, len(indices) + 1):
        found = [minor(chosen, chosen) for chosen in combinations(indices, size)]
        yield from sorted(found, key=lambda value: len(value.top))
        if min(len(value.top) for value in found) > _MINOR_TERMS // 2:
            return
