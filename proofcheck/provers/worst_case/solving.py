"""From the inequalities to rational vectors of low dimension that meet them with room to spare."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import clarabel
import numpy as np
from scipy import linalg, optimize, sparse

from ..sdp.conic import minimised, semidefinite
from ..work import spend
from .forms import CONSTANT, NEGLIGIBLE, Array, Combination, Scalar, Unknowns

_TRACE, _LARGEST_VALUE = 100.0, 1000.0  # most claims are homogeneous, so something must bound them
_LEAST_MARGIN = 1e-6
_LOW_DIMENSIONS = 5
_DENOMINATORS = (1, 2, 10, 100, 10**3, 10**4, 10**6, 10**8)


class Solution(NamedTuple):
    dimension: int
    coordinates: dict[int, list[Fraction]]  # of the free unknowns; the others are zero
    values: dict[int, Fraction]
    vectors: Unknowns
    scalars: Unknowns

    def vector(self, combination: Combination) -> list[Fraction]:
        weights = self.vectors.resolved(combination)
        parts = [(w, self.coordinates[i]) for i, w in weights.items() if i in self.coordinates]
        return [sum((w * x[axis] for w, x in parts), Fraction(0)) for axis in range(self.dimension)]

    def scalar(self, combination: Combination) -> Fraction:
        weights = self.scalars.resolved(combination)
        return sum((w * self.values.get(i, 0) for i, w in weights.items()), Fraction(0))


class System:
    """Each of `constants + linear*values + trace(gram*P'*P)` is to exceed a margin."""

    def __init__(
        self, held: Sequence[Scalar], failed: Sequence[Scalar], vectors: Unknowns, scalars: Unknowns
    ) -> None:
        self._vectors, self._scalars = vectors, scalars
        gaps = [*held, *failed]
        spend(2000 + 40 * len(gaps))
        points, values = vectors.free(), scalars.free()
        basis = vectors.matrix()[:, points]
        gram = basis.T @ np.array([one.gram + one.gram.T for one in gaps]) @ basis / 2
        linear = np.array([one.linear for one in gaps]) @ scalars.matrix()
        constants, linear = linear[:, CONSTANT], linear[:, values]
        sizes = np.sqrt((gram**2).sum((1, 2)) + (linear**2).sum(1))
        # What no unknown changes needs no margin, unless it is the goal's.
        is_kept = (sizes > NEGLIGIBLE) | (constants < -NEGLIGIBLE)
        is_kept[len(held) :] = True
        sizes = np.where(sizes > NEGLIGIBLE, sizes, 1)[is_kept]
        gram, linear = gram[is_kept] / sizes[:, None, None], linear[is_kept] / sizes[:, None]
        self._constants = constants[is_kept] / sizes
        needed = _needed(gram.reshape(len(gram) * len(points), len(points)))
        self._points, self._gram = [points[i] for i in needed], gram[:, needed][:, :, needed]
        needed = _needed(linear)
        self._values, self._linear = [values[i] for i in needed], linear[:, needed]

    def solutions(self, dimension: int | None) -> Iterator[Solution]:
        """In rising dimensions, or all in the given one."""
        found = self._widest_margin() if self._points else None
        if found is None:
            return
        factor, values = found
        for rank in range(1, min(len(factor), dimension or len(factor)) + 1):
            if rank == len(factor):
                yield from self._rounded(factor, values, dimension or rank)
            elif rank <= _LOW_DIMENSIONS:
                yield from self._rounded(*self._improved(factor[:rank], values), dimension or rank)

    def _gaps(self, factor: Array, values: Array) -> Array:
        products = np.tensordot(self._gram, factor.T @ factor, 2)
        return np.asarray(self._constants + self._linear @ values + products)

    def _widest_margin(self) -> tuple[Array, Array] | None:
        """The semidefinite program. The factor has its heaviest rows first."""
        size, (count, width) = len(self._points), self._linear.shape
        rows, columns = np.tril_indices(size)
        weights = np.where(rows == columns, 1, np.sqrt(2))
        matrix = sparse.bmat(
            [
                [-self._gram[:, rows, columns] * weights, -self._linear, np.ones((count, 1))],
                [1.0 * (rows == columns)[None], None, None],
                [None, np.vstack([np.eye(width), -np.eye(width)]), None],
                [-sparse.eye(len(rows)), None, None],
            ],
            format="csc",
        )
        limits = np.concatenate([self._constants, [_TRACE], np.full(2 * width, _LARGEST_VALUE)])
        cones = [clarabel.NonnegativeConeT(len(limits)), semidefinite(size)]
        cost = np.append(np.zeros(len(rows) + width), -1)
        answer = minimised(cost, matrix, np.append(limits, np.zeros(len(rows))), cones, 1e-9, 60)
        if answer is None or not np.isfinite(x := np.array(answer.x)).all():
            return None
        gram = np.zeros((size, size))
        gram[rows, columns] = x[: len(rows)] / weights
        spectrum, axes = np.linalg.eigh(gram)
        factor = (axes * np.sqrt(spectrum.clip(0))).T[::-1]
        values = x[len(rows) : -1]
        return (factor, values) if self._gaps(factor, values).min() > _LEAST_MARGIN else None

    def _improved(self, factor: Array, values: Array) -> tuple[Array, Array]:
        """A local search for the widest margin in this dimension."""
        count = len(self._constants)

        def split(x: Array) -> tuple[Array, Array]:
            return x[: factor.size].reshape(factor.shape), x[factor.size : -1]

        def slacks(x: Array) -> Array:
            return np.append(self._gaps(*split(x)) - x[-1], 1 - (split(x)[0] ** 2).sum() / _TRACE)

        def slopes(x: Array) -> Array:
            spend(300 + count * len(x) ** 2 // 300)
            of_gaps = [2 * (split(x)[0] @ self._gram).reshape(count, -1), self._linear]
            of_trace = np.append(-2 * x[: factor.size] / _TRACE, np.zeros(len(values) + 1))
            return np.vstack([np.hstack([*of_gaps, -np.ones((count, 1))]), of_trace])

        start = np.concatenate([factor.ravel(), values, [self._gaps(factor, values).min()]])
        cost = np.append(np.zeros(len(start) - 1), -1)
        answer = optimize.minimize(
            lambda x: cost @ x,
            start,
            jac=lambda _: cost,
            method="SLSQP",
            constraints={"type": "ineq", "fun": slacks, "jac": slopes},
            options={"maxiter": 80, "ftol": 1e-10},
        )
        return split(np.nan_to_num(answer.x).clip(-_LARGEST_VALUE, _LARGEST_VALUE))

    def _rounded(self, factor: Array, values: Array, dimension: int) -> Iterator[Solution]:
        """On the coarsest grid that will do, turned so that early vectors have few coordinates."""
        factor = np.asarray(np.linalg.qr(factor, mode="r"))
        factor *= np.where(np.diag(factor) < 0, -1, 1)[:, None]
        factor = np.pad(factor, ((0, dimension - len(factor)), (0, 0)))
        for q in _DENOMINATORS:
            for fine in (q, 10 * q):
                grid, heights = np.round(factor * q), np.round(values * fine)
                if self._gaps(grid / q, heights / fine).min() > 100 * NEGLIGIBLE:
                    columns = ([Fraction(int(x), q) for x in column] for column in grid.T)
                    levels = (Fraction(int(x), fine) for x in heights)
                    yield Solution(
                        dimension,
                        dict(zip(self._points, columns, strict=True)),
                        {CONSTANT: Fraction(1), **dict(zip(self._values, levels, strict=True))},
                        self._vectors,
                        self._scalars,
                    )
                    return


def _needed(matrix: Array) -> list[int]:
    """The columns that later ones cannot make up for. Zero will do for the other unknowns, which
    puts a minimizer at the origin, and its value at 0."""
    kept: list[int] = []
    small = np.asarray(np.linalg.qr(matrix, mode="r")) if matrix.size else matrix
    for column in reversed(range(matrix.shape[1])):
        if (linalg.svdvals(small[:, [column, *kept]]) > 1e-9).sum() > len(kept):
            kept.insert(0, column)
    return kept
