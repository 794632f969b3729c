"""One call of Clarabel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import clarabel
from scipy import sparse

from ..work import spend


def semidefinite(size: int) -> Any:
    """The positive semidefinite matrices of this size."""
    return clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1)


def _dense_entries(cone: Any) -> int:
    is_dense = isinstance(cone, clarabel.PSDTriangleConeT)
    return int((cone.dim * (cone.dim + 1) // 2) ** 2 if is_dense else cone.dim)


def minimised(
    cost: Any, matrix: Any, bounds: Any, cones: Sequence[Any], tolerance: float, iterations: int
) -> Any | None:
    """Clarabel's answer to: least `cost*x` with `bounds - matrix*x` in the cones."""
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, iterations
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
    # An interior-point method takes some 15 steps, each of which factors a system in the cones.
    spend(3000 + 15 * matrix.nnz + sum(map(_dense_entries, cones)) * 3)
    quadratic = sparse.csc_matrix((len(cost), len(cost)))
    try:
        return clarabel.DefaultSolver(quadratic, cost, matrix, bounds, cones, settings).solve()
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # how Rust's failures arrive
            raise
        return None
