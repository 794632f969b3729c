"""The slope of a function along a direction, in floating point, and how far it can be trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..kernel.errors import InputError, Undecided
from ..kernel.language.binding import bind, fresh
from ..kernel.language.differentials import differential
from ..kernel.language.terms import Term
from .arrays import Array, largest

_STEP = 2.0**-8  # relative to the point
_ACCURACY = 3e-10
_KINK = 1e-6


class Differential(NamedTuple):
    function: Term  # of a point and a direction
    has_kinks: bool  # so that it need not be linear in the direction


def differential_of(function: Term) -> Differential | None:
    """None where the kernel has no rule."""
    x, h = (fresh("real", function.args[0].shape) for _ in range(2))
    try:
        sided, linear = (differential(function, x, h, kinks) for kinks in (True, False))
    except (Undecided, InputError):
        return None
    return Differential(bind([x, h], sided), sided is not linear)


def two_sided(forward: Array, backward: Array) -> Array:
    """NaN where the slopes along a direction and against it make a kink."""
    return np.where(largest(forward + backward) > _KINK * largest(forward), np.nan, forward)


def by_differences(
    function: Callable[[Array], Array], point: Array, directions: Array
) -> tuple[Array, Array]:
    """Central differences, extrapolated to the sixth order, and where they are in doubt: near a
    kink or the edge of the domain, or where the step does not suit the function.

    The directions lie along the first axis.
    """
    size = largest(point)
    steps = [_STEP * np.where(size == 0, 1, size) / 2**halvings for halvings in range(3)]
    centre, slopes, bends = function(point), [], []
    for step in steps:
        ahead, behind = function(point + step * directions), function(point - step * directions)
        slopes.append((ahead - behind) / (2 * step))
        bends.append((ahead + behind - 2 * centre) / step)
    coarse, fine = ((4 * slopes[i + 1] - slopes[i]) / 3 for i in (0, 1))
    scale = largest(fine + 0 * directions[..., :1, :1]).max(axis=0)
    rounding = 1e-16 * largest(centre) / steps[-1]
    is_sure = largest(fine - coarse) + rounding <= _ACCURACY * scale
    is_sure &= largest(2 * bends[2] - bends[1]) <= _KINK * scale
    return (16 * fine - coarse) / 15, ~is_sure & ~np.isnan(largest(centre))
