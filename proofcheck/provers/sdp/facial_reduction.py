"""Solves, and where the solution lies on the boundary of the cone, passes to that face.

A tight inequality has only singular solutions, which rounding would push outside the cone. Their
common range is nearly always spanned by simple rational vectors, and within it they are definite.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from .problem import Block, Problem, Solution, Sparse, Vector
from .rounding import Equations, rounded

if TYPE_CHECKING:
    from .interior_point import Approximation, Array, Numeric

_SOLVES = 14
_UNKNOWNS_PER_SOLVE = 500  # a larger problem counts as several solves
_INFEASIBLE = -1e-6
_TOLERANCES = (1e-9, 1e-6, 1e-4, 3e-3)


def solve(
    target: Vector, blocks: Sequence[Block], free: Sequence[Vector] = (), interior: bool = False
) -> Solution | None:
    """Find positive semidefinite matrices Q, one for each block, and numbers c, such that

        target = sum of Q[i][j] * block[i][j] + sum of c[k] * free[k].

    A vector maps any keys to rationals. The solution is short if a short one is found, or with
    `interior` has the greatest rank. None means only that none was found.
    """
    problem = Problem.of(target, blocks, free).pruned()
    return _Search([len(block) for block in blocks], interior).on_face(problem, is_first=True)


class _Search:
    def __init__(self, sizes: list[int], interior: bool) -> None:
        self._sizes, self._interior, self._solves = sizes, interior, _SOLVES

    def on_face(self, problem: Problem, is_first: bool = False) -> Solution | None:
        equations = Equations(problem)
        count = len(problem.columns())
        if not equations.is_consistent:
            return None
        is_determined = len(equations.independent) == count
        if is_determined or not any(cone.basis for cone in problem.cones):
            return next(rounded(problem, equations, [0.0] * count, self._sizes), None)
        if self._solves <= 0:
            return None
        from .interior_point import Numeric

        numeric = Numeric(problem, equations.independent)
        self._solves -= 1 + count // _UNKNOWNS_PER_SOLVE
        central = numeric.solved(is_central=True)
        if central is None or central.margin < _INFEASIBLE:
            return None
        if is_first and not self._interior and (lean := numeric.solved(is_central=False)):
            for face in _faces(problem, numeric, lean, attempts=1):
                if found := self.on_face(face):
                    return found
            self._solves = max(self._solves, _SOLVES // 2)
        if central.margin > 1e-8 or not self._interior:
            for found in rounded(problem, equations, central.values, self._sizes):
                if not self._interior or _has_full_rank(problem, found):
                    return found
        for face in _faces(problem, numeric, central, attempts=3):
            if found := self.on_face(face):
                return found
            if self._solves <= 0:
                break
        return next(rounded(problem, equations, central.values, self._sizes), None)


def _has_full_rank(problem: Problem, solution: Solution) -> bool:
    pairs = zip(problem.cones, solution.squares, strict=True)
    return all(len(cone.basis) == len(squares) for cone, squares in pairs)


def _faces(
    problem: Problem, numeric: Numeric, approximation: Approximation, attempts: int
) -> Iterator[Problem]:
    """Guesses at the face that holds the approximation, from the widest gaps in its spectrum."""
    import numpy as np

    spectra = [np.linalg.eigh(matrix) for matrix in approximation.matrices]
    levels = np.sort(np.concatenate([values for values, _ in spectra] + [[1.0]]).clip(1e-10))
    gaps = [(high / low, np.sqrt(low * high)) for low, high in pairwise(levels) if low < 1e-3]
    free = np.array(approximation.values[len(approximation.values) - len(problem.free) :])
    seen: list[list[list[Sparse]]] = []
    for ratio, cut in sorted(gaps, reverse=True)[:attempts]:
        if ratio < 8:
            return
        rough = [
            vectors[:, values > cut] * np.sqrt(values[values > cut]) for values, vectors in spectra
        ]
        factors = numeric.polished(rough, free / numeric.scale) or rough
        for tolerance in _TOLERANCES:
            ranges = [_rational_range(factor, tolerance) for factor in factors]
            sizes = (len(r) < len(c.basis) for r, c in zip(ranges, problem.cones, strict=True))
            if ranges not in seen and any(sizes):
                seen.append(ranges)
                cones = [c.within(r) for c, r in zip(problem.cones, ranges, strict=True)]
                yield problem._replace(cones=cones).pruned()


def _rational_range(factor: Array, tolerance: float) -> list[Sparse]:
    """Simple vectors that span the factor's columns; or, where there are none, the unit vectors
    of the rows that it uses."""
    import numpy as np
    from scipy.linalg import qr

    from ...sampling import rationals

    size, rank = factor.shape
    if rank in (0, size):
        return [{i: Fraction(1)} for i in range(rank)]
    span = np.linalg.qr(factor)[0]
    pivots = np.sort(qr(span.T, mode="r", pivoting=True)[1][:rank])
    echelon = np.linalg.solve(span[pivots].T, span.T)
    vectors = [[rationals.within(float(x), tolerance) for x in row] for row in echelon]
    # Any number is within the tolerance of some fraction whose denominator is this large.
    if max(x.denominator for row in vectors for x in row) > 0.3 / np.sqrt(tolerance) + 10:
        return [{i: Fraction(1)} for i in range(size) if np.abs(span[i]).max() > tolerance]
    return [{i: x for i, x in enumerate(row) if x} for row in vectors]
