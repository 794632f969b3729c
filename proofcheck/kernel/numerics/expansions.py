"""Asymptotic expansions with explicit bounds: a function of t, for all t from a start on.

The one invariant: the function is the sum of c * t^a * log(t)^b over the terms, each c a constant
in its interval. Only the c of the scale `vague` may change with t, and no term is smaller than it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import factorial
from typing import TypeAlias

from .. import limits
from ..errors import Undecided
from .intervals import Arithmetic, Interval, Number, bounds, is_zero, negative, sign
from .models import wave
from .trigonometry import arctangent

Scale: TypeAlias = "tuple[Fraction, Fraction]"  # a and b; a greater pair grows faster
_ZERO, _ONE = Fraction(0), Fraction(1)
_STEADY, _LOG = (_ZERO, _ZERO), (_ZERO, _ONE)
_MOST_TERMS = 150


def _over(first: Scale, second: Scale) -> Scale:
    return first[0] - second[0], first[1] - second[1]


class Tail:
    """The range t >= start. `order` is the number of terms taken of a Taylor series."""

    def __init__(self, numbers: Arithmetic, start: Number, order: int) -> None:
        if bounds(start)[0] < 16:
            raise Undecided("a tail starts at 16 or later")
        self.numbers, self.order, self.log_start = numbers, order, numbers.log(start)
        self.greatest = cache(self._greatest)
        self.variable = Expansion(self, [((_ONE, _ZERO), _ONE)])

    def _greatest(self, scale: Scale) -> Number:
        """The supremum of a scale that does not grow. It peaks where log(t) = -b/a."""
        (a, b), numbers = scale, self.numbers
        peak = numbers.maximum(self.log_start, -b / a) if a else self.log_start
        return numbers.multiply(numbers.exp(numbers.multiply(a, peak)), numbers.power(peak, b))

    def integral(self, scale: Scale) -> Number:
        (a, b), numbers = scale, self.numbers
        if a < -1 and b:  # a milder power of t takes in the logarithm
            milder = (a - 1) / 2
            bound = numbers.multiply(self.greatest((a - milder, b)), self.integral((milder, _ZERO)))
            return numbers.hull(_ZERO, bound)
        if scale >= (-_ONE, -_ONE):
            raise Undecided("the tail is not shown to converge")
        if a == -1:
            return numbers.divide(self.greatest((_ZERO, b + 1)), -b - 1)
        return numbers.divide(self.greatest((a + 1, _ZERO)), -a - 1)


class Expansion:
    __slots__ = ("tail", "terms", "vague")

    def __init__(
        self, tail: Tail, terms: Iterable[tuple[Scale, Number]], vague: Scale | None = None
    ) -> None:
        self.tail, numbers = tail, tail.numbers
        summed: dict[object, tuple[Scale, Number]] = {}
        for scale, c in terms:
            limits.spend(8 + limits.bits(scale[0]) // 16 + limits.bits(scale[1]) // 16)
            key = scale[0].as_integer_ratio(), scale[1].as_integer_ratio()  # far quicker to hash
            summed[key] = scale, numbers.add(summed[key][1], c) if key in summed else c
        ordered = sorted(summed.values(), key=lambda pair: pair[0], reverse=True)
        self.terms = {scale: c for scale, c in ordered if not is_zero(c)}
        if len(self.terms) > _MOST_TERMS:
            last = list(self.terms)[_MOST_TERMS - 1]
            vague = max(last, vague or last)
        if vague is not None:
            rest = self._folded(vague)
            self.terms = {scale: c for scale, c in self.terms.items() if scale > vague}
            self.terms |= {} if is_zero(rest) else {vague: rest}
        self.vague = vague if vague in self.terms else None

    def _folded(self, onto: Scale) -> Number:
        """The terms up to a scale, as one changing coefficient of it."""
        numbers, total = self.tail.numbers, self.terms.get(onto, _ZERO)
        for scale, c in self.terms.items():
            if scale < onto:
                share = numbers.hull(_ZERO, self.tail.greatest(_over(scale, onto)))
                total = numbers.add(total, numbers.multiply(c, share))
        return total

    @property
    def lead(self) -> Scale:
        return next(iter(self.terms), _STEADY)

    @property
    def is_zero(self) -> bool:
        return not self.terms

    def constant(self, value: Number) -> Expansion:
        return Expansion(self.tail, [(_STEADY, value)])

    def varying(self, value: Number) -> Expansion:
        return Expansion(self.tail, [(_STEADY, value)], _STEADY)

    def roughly(self) -> Expansion:
        """As one changing multiple of its lead."""
        return Expansion(self.tail, self.terms.items(), self.lead)

    def sign(self) -> int:
        return sign(self._folded(self.lead))

    def leans_negative(self) -> bool:
        """A guess at the sign, for choices that are sound either way."""
        return bounds(self.terms.get(self.lead, _ZERO))[1] < 0

    def supremum(self) -> Number:
        """A number whose upper end bounds the function."""
        if self.lead <= _STEADY:
            return self._folded(_STEADY)
        if self.sign() > 0:
            raise Undecided("the function grows without bound")
        least = self.tail.numbers.divide(_ONE, self.tail.greatest(_over(_STEADY, self.lead)))
        return self.tail.numbers.multiply(self._folded(self.lead), least)

    def limit(self) -> Number:
        if self.lead > _STEADY or self.vague == _STEADY:
            raise Undecided("the limit is not shown to exist")
        return self.terms.get(_STEADY, _ZERO)

    def total(self, is_sum: bool) -> Number:
        """The integral over the tail, or the sum over its integers from an integer start.

        A scale has at most one peak, so its sum exceeds its integral by at most that. Twice the
        peak is allowed, so that half the result holds for a sum over every other integer.
        """
        tail, numbers = self.tail, self.tail.numbers
        total: Number = _ZERO
        for scale, c in self.terms.items():
            mass = tail.integral(scale)
            if is_sum:
                excess = numbers.multiply(Fraction(2), tail.greatest(scale))
                mass = numbers.add(mass, numbers.hull(_ZERO, excess))
            total = numbers.add(total, numbers.multiply(c, mass))
        return total

    def __neg__(self) -> Expansion:
        return Expansion(self.tail, ((s, negative(c)) for s, c in self.terms.items()), self.vague)

    def __sub__(self, other: Expansion) -> Expansion:
        return self + -other

    def __add__(self, other: Expansion) -> Expansion:
        vague = max((x.vague for x in (self, other) if x.vague), default=None)
        return Expansion(self.tail, [*self.terms.items(), *other.terms.items()], vague)

    def __mul__(self, other: Expansion) -> Expansion:
        pairs = ((self.vague, other.lead), (other.vague, self.lead))
        vague = max(((v[0] + s[0], v[1] + s[1]) for v, s in pairs if v), default=None)
        terms = (
            ((a + p, b + q), self.tail.numbers.multiply(c, d))
            for (a, b), c in self.terms.items()
            for (p, q), d in other.terms.items()
        )
        return Expansion(self.tail, terms, vague)

    def _monomial(self, scale: Scale, c: Number, is_vague: bool = False) -> Expansion:
        return Expansion(self.tail, [(scale, c)], scale if is_vague else None)

    def _taylor(self, coefficients: Sequence[Number], remainder: Number) -> Expansion:
        """A Taylor polynomial at this function, with Lagrange's remainder."""
        result = self.varying(remainder)
        for coefficient in reversed(coefficients):
            result = result * self + self.constant(coefficient)
        return result

    def _vanishing(self) -> Expansion:
        """The terms that tend to 0."""
        return Expansion(self.tail, (p for p in self.terms.items() if p[0] < _STEADY), self.vague)

    def _split(self) -> tuple[Number, Expansion, Interval]:
        """c, s and the range of 1 + s*[0, 1], for a positive c * (the lead) * (1 + s)."""
        numbers = self.tail.numbers
        if self.sign() <= 0:
            raise Undecided("the argument of a power or logarithm may not be positive")
        (_, c), *others = self.terms.items()
        terms = ((_over(scale, self.lead), numbers.divide(d, c)) for scale, d in others)
        small = Expansion(self.tail, terms, _over(self.vague, self.lead) if self.vague else None)
        return c, small, numbers.hull(_ONE, numbers.add(_ONE, small._folded(_STEADY)))

    def power(self, exponent: Number) -> Expansion:
        """For a function that is positive."""
        if not isinstance(exponent, Fraction):
            return (self.constant(exponent) * self.log()).exp()
        numbers, order, (c, small, between) = self.tail.numbers, self.tail.order, self._split()
        binomials = [_ONE]
        for k in range(order):
            binomials.append(binomials[-1] * (exponent - k) / (k + 1))
            limits.spend_on(binomials[-1])
        remainder = numbers.multiply(binomials.pop(), numbers.power(between, exponent - order))
        scale = self.lead[0] * exponent, self.lead[1] * exponent
        leading = self._monomial(scale, numbers.power(c, exponent), self.vague == self.lead)
        return leading * small._taylor(binomials, remainder)

    def log(self) -> Expansion:
        numbers, order, (c, small, between) = self.tail.numbers, self.tail.order, self._split()
        slopes = [_ZERO, *(Fraction((-1) ** (k + 1), k) for k in range(1, order + 1))]
        remainder = numbers.multiply(slopes.pop(), numbers.integer_power(between, -order))
        # log(log(t))/log(t) falls from t = 16 on.
        share = numbers.divide(numbers.log(self.tail.log_start), self.tail.log_start)
        doubled = numbers.multiply(self.lead[1], numbers.hull(_ZERO, share))
        leading = self._monomial(_LOG, self.lead[0]) + self._monomial(_LOG, doubled, True)
        level = self._monomial(_STEADY, numbers.log(c), self.vague == self.lead)
        return leading + level + small._taylor(slopes, remainder)

    def exp(self) -> Expansion:
        numbers, order = self.tail.numbers, self.tail.order
        degree = self.terms.get(_LOG, _ZERO)
        if not isinstance(degree, Fraction) or self.vague == _LOG:
            degree = _ZERO
        rest = self - self._monomial(_LOG, degree)
        if rest.lead > _STEADY:
            return self._decay()
        level = numbers.exp(rest.terms.get(_STEADY, _ZERO))
        leading = self._monomial((degree, _ZERO), level, rest.vague == _STEADY)
        small = rest._vanishing()
        between = numbers.exp(numbers.hull(_ZERO, small._folded(_STEADY)))
        *terms, last = (Fraction(1, factorial(k)) for k in range(order + 1))
        return leading * small._taylor(terms, numbers.multiply(last, between))

    def _decay(self) -> Expansion:
        """The exponential of what falls without bound, as at most a multiple of a power of t."""
        numbers = self.tail.numbers
        for degree in (Fraction(self.tail.order), Fraction(2), Fraction(65, 64), _ZERO):
            raised = self + self._monomial(_LOG, degree)
            if bounds(raised._folded(raised.lead))[1] < 0:
                most = numbers.hull(_ZERO, numbers.exp(raised.supremum()))
                return self._monomial((-degree, _ZERO), most, True)
        raise Undecided("an exponential is not shown to decay")

    def wave(self, shift: int) -> Expansion:
        """sin(f + shift*pi/2), about the constant term of f."""
        numbers, order = self.tail.numbers, self.tail.order
        if self.lead > _STEADY:
            return self.varying(numbers.hull(-_ONE, _ONE))
        level = self.terms.get(_STEADY, _ZERO)
        between = numbers.hull(level, self._folded(_STEADY))
        if self.vague == _STEADY:
            return self.varying(wave(numbers, level, shift))
        slopes = [wave(numbers, level, shift + k) for k in range(min(order, 4))]
        terms = [numbers.divide(slopes[k % 4], Fraction(factorial(k))) for k in range(order)]
        last = numbers.divide(wave(numbers, between, shift + order), Fraction(factorial(order)))
        return self._vanishing()._taylor(terms, last)

    def atan(self) -> Expansion:
        """atan(f) is pi/2 - atan(1/f) for f > 0, and atan(c) + atan((f - c)/(1 + c*f)) where that
        denominator is positive."""
        numbers, level = self.tail.numbers, self.terms.get(_STEADY, _ZERO)
        quarter = numbers.divide(numbers.pi(), Fraction(2))
        if self.lead > _STEADY:
            low, high = bounds(self._folded(self.lead))
            if low > 0:
                return self.constant(quarter) - self.power(-_ONE)._atan_series()
            return (
                -(-self).atan()
                if high < 0
                else self.varying(numbers.hull(negative(quarter), quarter))
            )
        below = self.constant(_ONE) + self.constant(level) * self
        if self.vague == _STEADY or bounds(below._folded(_STEADY))[0] <= 0:
            return self.varying(arctangent(numbers, self._folded(_STEADY)))
        turn = (self._vanishing() * below.power(-_ONE))._atan_series()
        return self.constant(arctangent(numbers, level)) + turn

    def _atan_series(self) -> Expansion:
        """The derivative of order n is at most (n - 1)! in size."""
        order = self.tail.order + 1
        terms = [Fraction((-1) ** (k // 2), k) if k % 2 else _ZERO for k in range(order)]
        return self._taylor(terms, self.tail.numbers.hull(-_ONE / order, _ONE / order))
