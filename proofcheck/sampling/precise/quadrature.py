"""Integrals whose mass may lie in a narrow far peak, at an end, or in a slow tail.

All work is in u = log(1 + x - low). A scan in u finds the peaks, which become the ends of panels.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from mpmath import mp
from mpmath.calculus.quadrature import GaussLegendre

from ...kernel.language.terms import INFINITY, Term
from .errors import NoEstimate
from .numeric import Bindings, Numeric
from .values import Real

Function: TypeAlias = "Callable[[Real], Real]"
SCANNED = 100  # every infinite range is scanned at least to u = 100, that is to 10^43
_FEWEST_POINTS = 32
_PEAK_DROP = 1000  # a peak's width reaches to where it has fallen by this factor
_SAFETY = 1e-6
_SPLIT = 0.47  # off centre, so that the two sides of a pole do not cancel


def integral(numeric: Numeric, term: Term, bindings: Bindings) -> Real:
    function, low = numeric.function(term.args[0], bindings), numeric.value(term.args[1], bindings)
    high = None if term.args[2] is INFINITY else numeric.value(term.args[2], bindings)
    if high is not None and high <= low:
        return (
            -integrate(function, high, low, numeric.digits, "integral") if high < low else mp.zero
        )
    return integrate(function, low, high, numeric.digits, "integral")


def integrate(function: Function, low: Real, high: Real | None, digits: int, what: str) -> Real:
    """`what` names the thing in messages. `high` is None for infinity."""

    def density(u: Real) -> Real:
        with mp.extraprec(64 * (max(mp.mag(u), 0) // 32)):
            offset = mp.expm1(u) if u < 1 else mp.exp(u) - 1
            return function(low + offset) * (offset + 1)

    height = cache(lambda u: abs(density(u)))
    tolerance = mp.mpf(10) ** -digits
    if high is None:
        grid = _infinite_grid(height, tolerance, what)
    else:
        grid = _finite_grid(mp.log1p(high - low))
    marks = _marks(height, grid, high is not None, what)
    end = marks[-1]
    masses = [
        max(height(u) for u in (a, b, (a + b) / 2) if 0 < u < end) * (b - a)
        for a, b in pairwise(marks)
    ]
    allowed = tolerance * max(masses) / 100
    panels = _Panels(density, digits, allowed, end, what)
    return mp.fsum(
        panels.refined(a, b, panels.gauss(a, b), 0)
        for (a, b), mass in zip(pairwise(marks), masses, strict=True)
        if mass > allowed * _SAFETY
    )


def _finite_grid(end: Real) -> list[Real]:
    near = min(end, mp.mpf(SCANNED))
    count = max(_FEWEST_POINTS, int(near))
    grid = [near * index / count for index in range(count)]
    while 2 * grid[-1] < end:
        grid.append(2 * grid[-1])
    return [*grid, end]


def _infinite_grid(height: Function, tolerance: Real, what: str) -> list[Real]:
    grid = [mp.mpf(u) / 4 for u in range(16)] + [mp.mpf(u) for u in range(4, SCANNED + 1, 2)]
    largest = max(height(u) * u for u in grid[1:])
    rises = 0
    while (mass := height(grid[-1]) * grid[-1]) > largest * tolerance * _SAFETY:
        rises = rises + 1 if mass >= height(grid[-2]) * grid[-2] * (1 - _SAFETY) else 0
        if rises > 5:
            raise NoEstimate(
                f"the {what} seems to diverge: its tail does not shrink, even at 10^1000"
            )
        if grid[-1] > tolerance**-3:
            raise NoEstimate(f"the {what} diverges, or converges too slowly to estimate")
        largest = max(largest, mass)
        grid.append(2 * grid[-1])
    return grid


def _marks(height: Function, grid: list[Real], is_finite: bool, what: str) -> list[Real]:
    """The ends of panels. They are closest where the integrand is largest."""
    end, inner = grid[-1], grid[1:-1]
    centres = [(mp.zero, _width_at_end(height, mp.zero, grid[1], what))]
    if is_finite:
        centres.append((end, _width_at_end(height, end, grid[-2] - end, what)))
    heights = [0, *map(height, inner), 0]
    for i in range(1, len(grid) - 1):
        if heights[i - 1] * (1 + _SAFETY) < heights[i] >= heights[i + 1] * (1 - _SAFETY):
            centres.append(_peak(height, grid[i - 1], grid[i], grid[i + 1], end))
    marks = {mp.zero, end}
    for centre, width in centres:
        marks.add(centre)
        while width < end:
            marks.update(u for u in (centre - width, centre + width) if 0 < u < end)
            width *= 3
    return sorted(marks)


def _width_at_end(height: Function, end: Real, inward: Real, what: str) -> Real:
    while height(end + inward / 4) / 4 > height(end + inward) * (1 - _SAFETY):
        inward /= 4
        if mp.mag(inward) < 20 - mp.prec:
            raise NoEstimate(f"the {what} seems to diverge at an end of its range")
    return 4 * abs(inward)


def _peak(height: Function, left: Real, best: Real, right: Real, end: Real) -> tuple[Real, Real]:
    """Golden-section search, until the bracket is about as wide as the peak."""
    for _ in range(mp.prec):
        if all(height(u) * _PEAK_DROP >= height(best) for u in (left, right) if 0 < u < end):
            break
        farther = left if best - left > right - best else right
        probe = best + (farther - best) * 0.382
        if height(probe) > height(best):
            left, right = (left, best) if probe < best else (best, right)
            best = probe
        else:
            left, right = (probe, right) if probe < best else (left, probe)
    return best, 2 * (right - left)


@cache
def _nodes(digits: int) -> list[tuple[Real, Real]]:
    degree = max(4, (digits // 3).bit_length())  # there are 3 * 2^(degree - 1) nodes
    return list(GaussLegendre(mp).calc_nodes(degree, 4 * digits + 40))


class _Panels:
    def __init__(self, density: Function, digits: int, allowed: Real, end: Real, what: str) -> None:
        self._density, self._digits, self._allowed = density, digits, allowed
        self._end, self._what = end, what

    def gauss(self, a: Real, b: Real) -> Real:
        middle, half = (a + b) / 2, (b - a) / 2
        return half * mp.fsum(w * self._density(middle + half * x) for x, w in _nodes(self._digits))

    def refined(self, a: Real, b: Real, whole: Real, depth: int) -> Real:
        split = a + (b - a) * _SPLIT
        left, right = self.gauss(a, split), self.gauss(split, b)
        if abs(left + right - whole) <= self._allowed:
            return left + right
        if depth > 4 * self._digits + 20:
            raise NoEstimate(f"the {self._what} diverges, or has a singularity inside its range")
        if depth > 3 and (a == 0 or b == self._end):
            return self._singular(a, b)
        return self.refined(a, split, left, depth + 1) + self.refined(split, b, right, depth + 1)

    def _singular(self, a: Real, b: Real) -> Real:
        """The tanh-sinh rule, for a singularity at an end. It stays clear of the end itself."""
        margin, precision = mp.ldexp(b, 8 - mp.prec), mp.prec
        with mp.workprec(2 * precision):
            return mp.quad(self._density, [a or margin**2, b - margin * (b == self._end)])
