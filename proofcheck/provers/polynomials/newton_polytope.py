"""The monomials inside a Newton polytope."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...kernel.polynomials import Powers
from ..identities.laurent import atoms_of
from ..work import spend

_DIRECTIONS = 200


def monomials_within(support: Sequence[Powers], most: int) -> list[Powers] | None:
    """Those in the convex hull of the support, and perhaps a few more; None if there are too many.

    Points grow one coordinate at a time, and are cut by the hull's extent in random directions.
    """
    import numpy as np

    variables = atoms_of(support)
    corners = np.array([[dict(powers).get(i, 0) for i in variables] for powers in support], float)
    points: Any = np.zeros((1, 0))
    rng = np.random.default_rng(0)
    for size in range(1, len(variables) + 1):
        shadow = corners[:, :size]
        values = np.arange(shadow[:, -1].min(), shadow[:, -1].max() + 1)
        if len(points) * len(values) > 50 * most:
            return None
        points = np.column_stack([np.repeat(points, len(values), 0), np.tile(values, len(points))])
        spend(150 + 2 * len(points))
        centred = shadow - shadow[0]
        normals = np.linalg.eigh(centred.T @ centred)[1]  # among them, those of a flat hull
        random = (rng.integers(-reach, reach + 1, (size, _DIRECTIONS)) for reach in (1, 3))
        directions = np.column_stack([np.ones(size), normals, *random])
        extents, found = shadow @ directions, points @ directions
        is_inside = (found >= extents.min(0) - 1e-6) & (found <= extents.max(0) + 1e-6)
        points = points[is_inside.all(1)]
        if len(points) > most:
            return None
    return [tuple((i, int(e)) for i, e in zip(variables, row, strict=True) if e) for row in points]
