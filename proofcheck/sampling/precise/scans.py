"""Suprema over integers and roots over reals, by a scan that is then refined."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import pairwise

from mpmath import mp

from ...kernel.language.terms import INFINITY, Term
from .errors import NoEstimate, UndefinedAt
from .limits import sequence_limit
from .numeric import Bindings, Numeric
from .quadrature import SCANNED
from .series import one_by_one
from .values import Real

_FEW_TERMS = 5_000
_FARTHEST = 2**100
_ROOT_SAMPLES = 400


def extremum(numeric: Numeric, term: Term, bindings: Bindings) -> Real:
    low, high = numeric.integer_range(term, bindings)
    sign, function = 1 if term.op == "sup" else -1, numeric.function(term.args[0], bindings)
    if high is not None and high < low:
        raise UndefinedAt(f"`{term.op}` over an empty range")
    if (high is not None and high - low <= _FEW_TERMS) or _has_floor(term.args[0].args[1]):
        return sign * max(sign * function(k) for k in one_by_one(low, high))
    # Even and odd indices apart, since (-1)^k is regular on each.
    halves = (
        _supremum(
            lambda j, first=first: sign * function(first + 2 * j),  # type: ignore[misc]
            None if high is None else (high - first) // 2,
            numeric,
            term.op,
        )
        for first in (low, low + 1)
    )
    return sign * max(halves)


def _has_floor(term: Term) -> bool:
    return bool(term.free) and (term.op == "floor" or any(map(_has_floor, term.args)))


def _supremum(function: Callable[[int], Real], last: int | None, numeric: Numeric, op: str) -> Real:
    at, grid = cache(function), list(range(32))
    while (following := grid[-1] * (5 if grid[-1] < 10**6 else 8) // 4) < (last or _FARTHEST):
        grid.append(following)
    grid += [] if last is None else [last]
    best = max(map(at, grid))
    for left, middle, right in zip(grid, grid[1:], grid[2:], strict=False):
        around = at(left), at(right)
        if max(around) <= at(middle) > min(around) + abs(at(middle)) * numeric.tolerance:
            best = max(best, _summit(at, left, right))
    if last is not None:
        return max(best, _summit(at, grid[-2], last))
    if at(grid[-1]) > at(grid[-2]):
        try:
            return max(best, sequence_limit(function, numeric))
        except NoEstimate:
            reason = f"`{op}` seems infinite, or is approached too slowly to estimate"
            raise NoEstimate(reason) from None
    return best


def _summit(at: Callable[[int], Real], left: int, right: int) -> Real:
    while right - left > 2:
        third = (right - left) // 3
        is_rising = at(left + third) < at(right - third)
        left, right = (left + third, right) if is_rising else (left, right - third)
    return max(map(at, range(left, right + 1)))


def root(numeric: Numeric, term: Term, bindings: Bindings) -> Real:
    at = cache(numeric.function(term.args[0], bindings))
    low = numeric.value(term.args[1], bindings)
    if term.args[2] is INFINITY:
        grid = [low + mp.expm1(u) for u in mp.linspace(0, SCANNED, _ROOT_SAMPLES)]
    else:
        high = numeric.value(term.args[2], bindings)
        if high < low:
            raise UndefinedAt("`root` over an empty range")
        spread = mp.linspace(0, mp.log1p(high - low), _ROOT_SAMPLES)[1:-1]
        even = mp.linspace(low, high, _ROOT_SAMPLES)[1:-1]
        grid = [low, high, *even, *(low + mp.expm1(u) for u in spread)]
    grid = sorted({*grid, mp.zero} if min(grid) < 0 < max(grid) else set(grid))
    zeros = [x for x in grid if not at(x)]
    changes = [(a, b) for a, b in pairwise(grid) if at(a) * at(b) < 0]
    if not zeros and not changes:
        raise NoEstimate("`root` found no change of sign in its range")
    if len(zeros) + len(changes) > 1:
        raise UndefinedAt("a `root` with more than one zero or change of sign in its range")
    if zeros:
        return zeros[0]
    left, right = changes[0]
    rise = abs(at(left) - at(right))
    while right - left > numeric.tolerance * max(abs(left), abs(right)) / 1000:
        middle = (left + right) / 2
        left, right = (middle, right) if at(middle) * at(left) > 0 else (left, middle)
    if abs(at(left) - at(right)) > rise / 1000:
        raise UndefinedAt("a `root` whose sign changes at a jump or a pole")
    return (left + right) / 2
