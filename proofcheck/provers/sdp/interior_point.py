"""The floating-point side: Clarabel, and a polish of its answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import clarabel
import numpy as np
from scipy import linalg, sparse

from ..work import spend
from .conic import minimised, semidefinite
from .problem import Problem

Array: TypeAlias = "np.ndarray[Any, Any]"
_POLISH_SIZE = 600_000  # entries of a Jacobian


class Approximation(NamedTuple):
    values: list[float]
    matrices: list[Array]
    margin: float  # a lower bound on every eigenvalue


class Numeric:
    def __init__(self, problem: Problem, rows: Sequence[int]) -> None:
        self._problem, place = problem, {row: index for index, row in enumerate(rows)}
        columns = problem.columns()
        cells = [
            (float(c), place[r], u)
            for u, col in enumerate(columns)
            for r, c in col.items()
            if r in place
        ]
        data, at_rows, at_columns = zip(*cells, strict=True) if cells else ((), (), ())
        matrix = sparse.csr_matrix((data, (at_rows, at_columns)), shape=(len(rows), len(columns)))
        lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel())
        target = np.array([float(problem.target.get(row, 0)) for row in rows]) / lengths
        self.scale = float(np.abs(target).max(initial=0)) or 1.0
        self._matrix, self._target = sparse.diags(1 / lengths) @ matrix, target / self.scale
        self._is_diagonal = np.array([i == j for c in problem.cones for i, j in c.entries], bool)

    def solved(self, is_central: bool) -> Approximation | None:
        """With the greatest margin if `is_central`, and otherwise with a small trace."""
        count, entries = self._matrix.shape[1], len(self._is_diagonal)
        # Clarabel takes upper triangles by columns, with the off-diagonal entries times sqrt(2).
        weights = np.where(self._is_diagonal, 1.0, np.sqrt(2))
        # From its cells, since `sparse.bmat` takes longer than the solver on a small problem.
        top, above = self._matrix.tocoo(), len(self._target)
        margined = np.flatnonzero(self._is_diagonal & is_central)
        last_rows = np.append(above + margined, above + entries)
        values = np.concatenate([top.data, -weights, np.ones(len(last_rows))])
        rows = np.concatenate([top.row, above + np.arange(entries), last_rows])
        columns = np.concatenate([top.col, np.arange(entries), np.full(len(last_rows), count)])
        shape = above + entries + 1, count + 1
        constraints = sparse.csc_matrix((values, (rows, columns)), shape=shape)
        cones = [clarabel.ZeroConeT(len(self._target))]
        for size in (len(cone.basis) for cone in self._problem.cones if cone.basis):
            cones.append(semidefinite(size))
        cones.append(semidefinite(1))
        cost = np.zeros(count + 1)
        cost[-1] = -1
        if not is_central:  # later vectors cost a little more, which breaks ties
            cost[:entries] = self._is_diagonal * (1 + np.sqrt(np.arange(entries) / (entries + 1)))
        bounds = np.concatenate([self._target, np.zeros(entries), [1.0]])
        answer = minimised(cost, constraints, bounds, cones, 1e-11, 100)
        if answer is None:
            return None
        x = np.array(answer.x)
        if "Infeasible" in str(answer.status) or not np.isfinite(x).all():
            return None
        if np.abs(self._matrix @ x[:-1] - self._target).max(initial=0) > 1e-4:
            return None
        return Approximation(list(x[:-1] * self.scale), self._matrices(x), x[-1] * is_central)

    def _matrices(self, values: Array) -> list[Array]:
        matrices, start = [], 0
        for cone in self._problem.cones:
            matrix = np.zeros((len(cone.basis),) * 2)
            columns, rows = _triangle(len(matrix))
            matrix[rows, columns] = matrix[columns, rows] = values[start : start + len(rows)]
            matrices.append(matrix)
            start += len(rows)
        return matrices

    def polished(self, factors: list[Array], free: Array) -> list[Array] | None:
        """Gauss-Newton on the factors R of matrices R*R'. An interior-point method leaves the
        ranges good to about the square root of its tolerance; this brings back the other digits.
        None if the equations cannot be met at these ranks."""
        if len(self._target) * (sum(f.size for f in factors) + len(free)) > _POLISH_SIZE:
            return factors
        matrix, errors = self._matrix.toarray(), []
        ends = np.cumsum([len(f) * (len(f) + 1) // 2 for f in factors])
        *of_blocks, of_free = np.split(matrix, ends, axis=1)
        for _ in range(25):
            squares = [(f @ f.T)[_triangle(len(f))] for f in factors]
            residual = self._target - matrix @ np.concatenate([*squares, free])
            errors.append(np.abs(residual).max(initial=0))
            has_stalled = len(errors) > 4 and min(errors[-3:]) > min(errors[:-3]) / 2
            if has_stalled or not 1e-14 < errors[-1] < 1e3:
                break
            slopes = (a @ _slope(f) for a, f in zip(of_blocks, factors, strict=True) if f.size)
            jacobian = np.hstack([*slopes, of_free])
            spend(200 + jacobian.size * (50 + min(jacobian.shape)) // 2000)
            step = linalg.lstsq(jacobian, residual, cond=1e-9, lapack_driver="gelsy")[0]
            *moves, move = np.split(step, np.cumsum([f.size for f in factors]))
            factors = [f + m.reshape(f.shape) for f, m in zip(factors, moves, strict=True)]
            free = free + move
        return factors if errors[-1] < 1e-8 else None


@cache
def _triangle(size: int) -> tuple[Array, Array]:
    return np.tril_indices(size)


def _slope(factor: Array) -> Array:
    """The derivative of the upper triangle of R*R' in the entries of R."""
    columns, rows = _triangle(len(factor))
    slope = np.zeros((len(rows), *factor.shape))
    slope[np.arange(len(rows)), rows] += factor[columns]
    slope[np.arange(len(rows)), columns] += factor[rows]
    return slope.reshape(len(rows), factor.size)
