"""Symmetric matrices whose entries are affine in some unknowns, over the field of parameters.

An unknown is an atom of a `Ratio` with a number that no atom of the kernel has.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from ..identities.laurent import Laurent
from ..identities.rational_functions import NOUGHT, Ratio

Matrix: TypeAlias = "list[list[Ratio]]"
FIRST_UNKNOWN = 10**9


def unknown(index: int) -> Ratio:
    return Ratio.of(1, ((FIRST_UNKNOWN + index, 1),))


def unknowns_in(values: Iterable[Ratio]) -> list[int]:
    return sorted({a for v in values for p in v.top for a, _ in p if a >= FIRST_UNKNOWN})


def degree(polynomial: Laurent) -> int:
    return max((sum(e for a, e in p if a >= FIRST_UNKNOWN) for p in polynomial), default=0)


class Family(NamedTuple):
    """All the matrices are to be semidefinite. A multiplier is a matrix of one entry."""

    matrices: list[Matrix]
    equations: list[Ratio]  # each is to vanish

    def entries(self) -> list[Ratio]:
        return [entry for matrix in self.matrices for row in matrix for entry in row]

    def mapped(self, change: Callable[[Ratio], Ratio]) -> Family:
        done = {value: change(value) for value in dict.fromkeys(self.entries() + self.equations)}
        matrices = [[[done[entry] for entry in row] for row in m] for m in self.matrices]
        return Family(matrices, [done[equation] for equation in self.equations])

    def solved(self, tidy: Callable[[Ratio], Ratio]) -> Family | None:
        """With no equations left, and a zero row at each zero on a diagonal; None if there is no
        solution. `tidy` recognises the coefficients that vanish."""
        family = self
        while True:
            forced = (e for m in family.matrices for i, r in enumerate(m) if not r[i] for e in r)
            equations = list(filter(None, map(tidy, family.equations or forced)))
            if not equations and not family.equations:
                return family
            family = Family(family.matrices, equations)
            if not all(degree(equation.top) for equation in equations):
                return None
            if equations:
                family = family._with_one_eliminated().mapped(tidy)

    def _with_one_eliminated(self) -> Family:
        """By the simplest coefficient, which brings in the fewest denominators."""
        equation = max(self.equations, key=lambda e: (unknowns_in([e])[-1], -len(e.top)))
        splits = {atom: equation.by_degree(atom) for atom in unknowns_in([equation])}
        atom = min(splits, key=lambda a: (len(splits[a][1].top), -a))
        image = -splits[atom].get(0, NOUGHT) / splits[atom][1]
        return self.mapped(lambda value: value.substituted(atom, image))
