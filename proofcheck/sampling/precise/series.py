"""Sums and products over long or infinite ranges."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, pairwise

import numpy as np
from mpmath import mp

from ...kernel.language.terms import Term
from ..plan import is_affine
from .errors import NoEstimate, UndefinedAt
from .numeric import Bindings, Numeric, is_smooth, shaped, size_of
from .quadrature import integrate
from .values import Real, Value

MOST_TERMS = 2_000_000  # taken one by one
_FEW_TERMS = 1_000
_FAR_BITS = 140


def total(numeric: Numeric, term: Term, bindings: Bindings) -> Value:
    low, high = numeric.integer_range(term, bindings)
    bound, body = term.args[0].args
    summand = numeric.function(term.args[0], bindings)
    if high is not None and high < low:
        return shaped(term, np.full(size_of(term), mp.zero))
    if not term.is_scalar:
        return reduce(operator.add, map(summand, one_by_one(low, high)))
    if _is_geometric(body, bound) and (high is None or high > low) and (first := summand(low)):
        return first * _geometric(
            summand(low + 1) / first, None if high is None else high - low + 1
        )
    smooth = numeric.function(term.args[0], bindings, True) if is_smooth(body, bound) else None
    return _Series(summand, smooth, low, high, numeric).total()


def product(numeric: Numeric, term: Term, bindings: Bindings) -> Real:
    low, high = numeric.integer_range(term, bindings)
    factor = numeric.function(term.args[0], bindings)
    if high is not None and high - low < _FEW_TERMS:
        return mp.fprod(map(factor, range(low, high + 1)))
    head = mp.fprod(map(factor, range(low, low + _FEW_TERMS)))
    relaxed = numeric.function(term.args[0], bindings, True)

    def logarithm(k: Real) -> Real:
        value = relaxed(k)
        if value <= 0:
            raise NoEstimate("a long product is estimated only if its late factors are positive")
        return mp.log(value)

    smooth = logarithm if is_smooth(term.args[0].args[1], term.args[0].args[0]) else None
    return head * mp.exp(_Series(logarithm, smooth, low + _FEW_TERMS, high, numeric).total())


def one_by_one(low: int, high: int | None) -> range:
    if high is None or high - low > MOST_TERMS:
        raise NoEstimate(f"it has over {MOST_TERMS} steps, and no form that allows a short cut")
    return range(low, high + 1)


def _is_geometric(term: Term, bound: Term) -> bool:
    if term.op in ("mul", "div", "neg"):
        return all(arg.is_scalar and _is_geometric(arg, bound) for arg in term.args)
    if term.op == "exp" or (term.op == "pow" and bound not in term.args[0].free):
        return is_affine(term.args[-1], bound)
    return bound not in term.free


def _geometric(ratio: Real, count: int | None) -> Real:
    if count is None:
        if abs(ratio) >= 1 - mp.ldexp(1, 16 - mp.prec):
            raise NoEstimate(f"the series diverges: it is geometric, with ratio {mp.nstr(ratio)}")
        return 1 / (1 - ratio)
    if ratio == 1:
        return mp.mpf(count)
    return (mp.expm1(count * mp.log(ratio)) if ratio > 0 else ratio**count - 1) / (ratio - 1)


@cache
def _gregory(order: int) -> Fraction:
    """A coefficient of x/log(1 + x)."""
    lower = (_gregory(order - k) * Fraction((-1) ** (k + 1), k + 1) for k in range(1, order + 1))
    return sum(lower, Fraction(order == 0))


class _Series:
    """The first terms are added; the rest vanish, alternate, or are a corrected integral."""

    def __init__(
        self,
        summand: Callable[[int], Real],
        smooth: Callable[[Real], Real] | None,
        low: int,
        high: int | None,
        numeric: Numeric,
    ) -> None:
        self._term, self._smooth = cache(summand), smooth
        self._low, self._high = low, high
        self._digits, self._tolerance = numeric.digits, numeric.tolerance

    def total(self) -> Real:
        low, high, count = self._low, self._high, 4 * self._digits
        while high is None or high - low > max(_FEW_TERMS, 2 * count):
            head = mp.fsum(map(self._term, one_by_one(low, low + count - 1)))
            tail = self._tail(low + count, abs(head))
            if tail is not None:
                return head + tail
            count *= 3
        return mp.fsum(map(self._term, one_by_one(low, high)))

    def _tail(self, start: int, scale: Real) -> Real | None:
        near = [self._term(k) for k in range(start, start + 2 * self._digits)]
        small = scale * self._tolerance / 1000
        # Where the terms are not smooth, a few samples say nothing about the others.
        if self._smooth or self._high is None:
            if max(map(abs, near)) <= small and self._is_negligible(start, small):
                return mp.fsum(near)
        if self._smooth is None:
            if self._high is None and start - self._low > 20 * _FEW_TERMS:
                raise NoEstimate("the series diverges, or its terms are too irregular to estimate")
            return None
        if all(a * b < 0 for a, b in pairwise(near)):
            return self._alternating(start)
        return self._by_integral(self._smooth, start, near, scale)

    def _far(self, start: int) -> list[int]:
        far = (start + 4**power + power % 2 for power in range(2, _FAR_BITS // 2))
        return [k for k in far if self._high is None or k < self._high]

    def _is_negligible(self, start: int, small: Real) -> bool:
        far = self._far(start) + ([] if self._high is None else [self._high])
        sizes = (abs(self._term(k)) * (k - start) for k in far)
        # A rise, however low, may lead to a peak between the samples.
        return all(b <= a <= small for a, b in pairwise(sizes))

    def _alternating(self, start: int) -> Real | None:
        far = self._far(start)
        sizes = [abs(self._term(k)) for k in far]
        if self._high is not None:
            is_regular = all(self._term(k) * self._term(k + 1) < 0 for k in far)
            is_monotone = sizes in (sorted(sizes), sorted(sizes, reverse=True))
            ends = self._averaged(start, 1), self._averaged(self._high, -1)
            return mp.fsum(ends) if is_regular and is_monotone and None not in ends else None
        if sizes[-1] and sizes[-1] > sizes[-2] * 0.999:
            raise NoEstimate("the series seems to diverge: its terms do not tend to 0")
        if any(self._term(k) * self._term(k + 1) > 0 for k in far):
            raise NoEstimate("the terms of the series alternate in sign only at first")
        return self._averaged(start, 1) if sizes == sorted(sizes, reverse=True) else None

    def _averaged(self, start: int, direction: int) -> Real | None:
        """Euler's transform: repeated averages of partial sums."""
        sums = list(accumulate(self._term(start + direction * j) for j in range(2 * self._digits)))
        while len(sums) > 2:
            sums = [(a + b) / 2 for a, b in pairwise(sums)]
        return sums[0] if abs(sums[0] - sums[1]) <= self._tolerance * abs(sums[0]) else None

    def _by_integral(
        self, smooth: Callable[[Real], Real], start: int, near: list[Real], scale: Real
    ) -> Real | None:
        high = self._high
        try:
            area = integrate(smooth, mp.mpf(start), high, self._digits, "series")
        except UndefinedAt:
            if high is None:
                raise NoEstimate("the terms of the series are undefined between integers") from None
            return None
        ends = [near] if high is None else [near, [self._term(high - j) for j in range(len(near))]]
        corrections = [_correction(end, self._tolerance * (scale + abs(area))) for end in ends]
        return None if None in corrections else area + mp.fsum(corrections)


def _correction(differences: list[Real], allowed: Real) -> Real | None:
    """Gregory's formula: a sum less its integral, from the differences at one end."""
    correction, previous = mp.zero, mp.inf
    for order in range(1, len(differences)):
        weight = _gregory(order)
        correction += differences[0] * weight.numerator / weight.denominator
        if max(abs(differences[0]), previous) <= allowed:
            return correction
        previous = abs(differences[0])
        differences = [b - a for a, b in pairwise(differences)]
    return None
