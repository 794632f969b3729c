"""Taylor models: a function of u in [-1, 1], as a polynomial and a bound on what is left.

The one invariant: at each u, the function is within `error` of the polynomial. Both are integers
in units of 10^`exponent`, so that huge and tiny functions cost no more than others.
"""

from __future__ import annotations

import decimal
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, zip_longest
from math import ceil, comb
from operator import mul

from .. import limits
from ..errors import Undecided
from .intervals import Arithmetic, Interval, Number, bounds, is_zero, negative, sign
from .trigonometry import arctangent, cosine, sine

_EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_EXACT.traps[decimal.Underflow] = True  # or else a tiny function would pass for zero


@lru_cache(maxsize=1024)
def _ten(exponent: int) -> int:
    return int(10**exponent)


@lru_cache(maxsize=64)
def _power_sums(count: int, length: int) -> dict[int, int]:
    """For even k < length, the sum of w^k over w = 1 - count, 3 - count, ..., count - 1."""
    sums: dict[int, int] = {}
    for k in range(0, length, 2):  # (w + 1)^(k + 1) - (w - 1)^(k + 1) telescopes
        lower = sum(comb(k + 1, j) * total for j, total in sums.items())
        sums[k] = (count ** (k + 1) - lower) // (k + 1)
    return sums


def _in_units(ends: Interval, digits: int) -> tuple[int, int, int]:
    """Integers around an interval other than 0, and the power of 10 that is their unit."""
    low, high = ends
    exponent = max(low.copy_abs(), high.copy_abs()).adjusted() - digits
    if low == high:
        exponent = max(exponent, int(_EXACT.normalize(low).as_tuple().exponent))
    first = _EXACT.scaleb(low, -exponent).to_integral_value(decimal.ROUND_FLOOR, _EXACT)
    last = _EXACT.scaleb(high, -exponent).to_integral_value(decimal.ROUND_CEILING, _EXACT)
    return int(first), int(last), exponent


def wave(numbers: Arithmetic, x: Number, shift: int) -> Number:
    """sin(x + shift*pi/2), which is the sine's derivative of that order."""
    value = (cosine if shift % 2 else sine)(numbers, x)
    return negative(value) if shift % 4 >= 2 else value


class Model:
    __slots__ = ("coefficients", "error", "exponent", "numbers", "order")

    def __init__(
        self, numbers: Arithmetic, order: int, values: Sequence[int], error: int, exponent: int
    ) -> None:
        """Cuts the polynomial to the order, and rounds it to the precision of `numbers`."""
        limits.spend(3 + len(values) * (1 + numbers.digits // 100) // 2)
        kept = list(values)
        if len(kept) > order + 1:
            error += sum(map(abs, kept[order + 1 :]))
            del kept[order + 1 :]
        largest = max(error, max(kept), -min(kept)) if kept else error
        excess = largest.bit_length() * 3 // 10 - numbers.digits
        if excess > 0:
            unit = _ten(excess)
            half = unit // 2
            kept = [(value + half) // unit for value in kept]
            error, exponent = error // unit + 1 + len(kept), exponent + excess
        while kept and not kept[-1]:
            kept.pop()
        self.numbers, self.order = numbers, order
        self.coefficients, self.error, self.exponent = kept, error, exponent

    @staticmethod
    def variable(numbers: Arithmetic, order: int, low: Number, high: Number) -> Model:
        """The function that runs evenly from `low` to `high`."""
        u = Model(numbers, order, [0, 1], 0, 0)
        ends = u.constant(low), u.constant(high)
        return (ends[0] + ends[1] + (ends[1] - ends[0]) * u) * u.constant(Fraction(1, 2))

    def like(self, values: Sequence[int], error: int = 0, exponent: int = 0) -> Model:
        return Model(self.numbers, self.order, values, error, exponent)

    def constant(self, value: Number) -> Model:
        ends = self.numbers.interval(value)
        if is_zero(value):
            return self.like([])
        first, last, exponent = _in_units(ends, self.numbers.digits)
        return self.like([(first + last) // 2], last - (first + last) // 2, exponent)

    varying = constant  # an error may differ from point to point anyway

    def within(self, size: Number) -> Model:
        """Any function that is at most this far from 0."""
        return self.constant(self.numbers.hull(negative(size), size))

    @property
    def is_zero(self) -> bool:
        return not (self.coefficients or self.error)

    def _number(self, low: int, high: int) -> Interval:
        return Interval(_EXACT.scaleb(low, self.exponent), _EXACT.scaleb(high, self.exponent))

    def _point(self, units: int) -> Interval:
        return self._number(units, units)

    def _norm(self) -> int:
        return sum(map(abs, self.coefficients))

    def _middle(self) -> int:
        return self.coefficients[0] if self.coefficients else 0

    def range(self) -> Interval:
        middle = self._middle()
        reach = self._norm() - abs(middle) + self.error
        return self._number(middle - reach, middle + reach)

    def magnitude(self) -> Interval:
        """An upper bound on the absolute value."""
        return self._point(self._norm() + self.error)

    def sign(self) -> int:
        return sign(self.range())

    def leans_negative(self) -> bool:
        """A guess at the sign, for choices that are sound either way."""
        return self._middle() < 0

    def __neg__(self) -> Model:
        return self.like([-value for value in self.coefficients], self.error, self.exponent)

    def __sub__(self, other: Model) -> Model:
        return self + -other

    def __add__(self, other: Model) -> Model:
        if self.is_zero or other.is_zero:
            return other if self.is_zero else self
        coarse, fine = (self, other) if self.exponent >= other.exponent else (other, self)
        gap, room = coarse.exponent - fine.exponent, self.numbers.digits + 10
        if gap > 3 * room:  # the finer is below one unit, even of the coarser's full precision
            gap, fine = room, self.like([], 1, coarse.exponent - room)
        scale = _ten(gap)
        pairs = zip_longest(coarse.coefficients, fine.coefficients, fillvalue=0)
        error = coarse.error * scale + fine.error
        return self.like([a * scale + b for a, b in pairs], error, fine.exponent)

    def __mul__(self, other: Model) -> Model:
        a, b = self.coefficients, other.coefficients
        if len(b) < len(a):
            a, b = b, a
        limits.spend(len(a) * len(b) * (10 + self.numbers.digits) ** 2 // 50_000)
        error = self.error * (other._norm() + other.error) + other.error * self._norm()
        if len(a) <= 1:
            values = [a[0] * value for value in b] if a else []
        else:
            count = min(self.order + 1, len(a) + len(b) - 1)
            back, width = [0] * (count - len(b)) + b[count - 1 :: -1], len(a)
            values = [sum(map(mul, a, back[i : i + width])) for i in reversed(range(count))]
            # Each a[i]*b[j] with i + j >= count is left out.
            tails = [*accumulate(map(abs, reversed(b)))][::-1] + [0] * count
            error += sum(map(mul, map(abs, a), tails[count::-1]))
        return self.like(values, error, self.exponent + other.exponent)

    def polynomial(self) -> Model:
        return self.like(self.coefficients, 0, self.exponent)

    def _slope(self) -> Model:
        """The derivative of the polynomial."""
        return self.like([k * c for k, c in enumerate(self.coefficients)][1:], 0, self.exponent)

    def integral(self) -> Model:
        """From 0 to u."""
        scale, places = _ten(self.numbers.digits), self.numbers.digits
        values = [c * scale // k for k, c in enumerate(self.coefficients, 1)]
        return self.like([0, *values], self.error * scale + len(values), self.exponent - places)

    def power(self, exponent: Number) -> Model:
        """For a positive function. A guess y at (p/p(0))^a, for the polynomial p, is off by at
        most |p*y' - a*p'*y|/min(p) times (max(p)/min(p))^|a|."""
        numbers, c, (lowest, highest) = self.numbers, self.coefficients, self.range()
        if lowest <= 0:
            raise Undecided("the base of a power may not be positive")
        if not isinstance(exponent, Fraction) or abs(exponent) > 8 or limits.bits(exponent) > 64:
            return (self.constant(exponent) * self.log()).exp()
        limits.spend(self.order * len(c) * (10 + numbers.digits) ** 2 // 10_000)
        (top, bottom), values = exponent.as_integer_ratio(), [_ten(numbers.digits)]
        rest, weighted = c[1:], [(top + bottom) * j * x for j, x in enumerate(c[1:], 1)]
        for k in range(1, self.order + 1):
            rise = sum(map(mul, weighted, reversed(values))) if top + bottom else 0
            rise -= bottom * k * sum(map(mul, rest, reversed(values)))
            values.append(rise // (bottom * k * c[0]))
        guess = self.like(values, exponent=-numbers.digits).polynomial()
        least = Interval(lowest, lowest)
        defect = (
            self.polynomial() * guess._slope() - self.constant(exponent) * self._slope() * guess
        )
        miss = numbers.divide(defect.magnitude(), least)
        miss = numbers.add(miss, (guess.at(0) - self.like([1])).magnitude())
        spread = numbers.divide(Interval(highest, highest), least)
        miss = numbers.multiply(miss, numbers.integer_power(spread, ceil(abs(exponent))))
        if bounds(miss)[1] > Fraction(1, 4):
            return self.constant(numbers.power(self.range(), exponent))
        # The function is p times a number between 1/(1 + e) and 1 + e, where e is error/min.
        slack = numbers.add(Fraction(1), numbers.divide(self._point(self.error), least))
        slack = numbers.hull(slack, numbers.divide(Fraction(1), slack))
        scale = numbers.power(numbers.multiply(self._point(c[0]), slack), exponent)
        return self.constant(scale) * (guess + self.within(miss))

    def log(self) -> Model:
        """For the polynomial p, log p(u) is log p(0) plus the integral of p'/p."""
        numbers, lowest = self.numbers, self.range().low
        if lowest <= 0:
            raise Undecided("the argument of a logarithm may not be positive")
        rise = (self._slope() * self.polynomial().power(Fraction(-1))).integral()
        start = numbers.log(self._point(self._middle()))
        miss = numbers.divide(self._point(self.error), Interval(lowest, lowest))
        return self.constant(start) + rise + self.within(miss)

    def exp(self) -> Model:
        """A guess y at exp(p), where p(0) = 0, is off by at most |y' - p'*y|*exp(2*|p|)."""
        numbers, middle = self.numbers, self._middle()
        varied = self.like([0, *self.coefficients[1:]], 0, self.exponent)
        size, start = varied.magnitude(), self._number(middle - self.error, middle + self.error)
        if not Fraction(1, _ten(numbers.digits)) < size.high <= Fraction(self.order, 4):
            return self.constant(numbers.exp(self.range()))
        slope, values = self._slope(), [_ten(numbers.digits)]
        limits.spend(self.order * len(slope.coefficients) * (10 + numbers.digits) ** 2 // 100_000)
        up, down = _ten(max(0, slope.exponent)), _ten(max(0, -slope.exponent))
        for k in range(1, self.order + 1):
            values.append(sum(map(mul, slope.coefficients, reversed(values))) * up // (k * down))
        guess = self.like(values, exponent=-numbers.digits).polynomial()
        defect = (guess._slope() - slope * guess).magnitude()
        miss = numbers.add(defect, (guess.at(0) - self.like([1])).magnitude())
        growth = Fraction(3) ** (2 * int(size.high) + 2)
        scale = self.constant(numbers.exp(start))
        return scale * (guess + self.within(numbers.multiply(miss, growth)))

    def wave(self, shift: int) -> Model:
        """sin(f + shift*pi/2). A guess z at exp(i*p), where p(0) = 0, is off by at most
        |z(0) - 1| + |z' - i*p'*z|."""
        numbers, middle = self.numbers, self._middle()
        size = self.like([0, *self.coefficients[1:]], 0, self.exponent).magnitude()
        if not Fraction(1, _ten(numbers.digits)) < size.high <= Fraction(self.order, 4):
            return self.constant(wave(numbers, self.range(), shift))
        slope, real, imaginary = self._slope(), [_ten(numbers.digits)], [0]
        limits.spend(self.order * len(slope.coefficients) * (10 + numbers.digits) ** 2 // 50_000)
        up, down = _ten(max(0, slope.exponent)), _ten(max(0, -slope.exponent))
        for k in range(1, self.order + 1):
            fall, rise = (sum(map(mul, slope.coefficients, reversed(z))) for z in (imaginary, real))
            real.append(-fall * up // (k * down))
            imaginary.append(rise * up // (k * down))
        cos, sin = (self.like(z, exponent=-numbers.digits).polynomial() for z in (real, imaginary))
        miss = self.within((cos.at(0) - self.like([1])).magnitude()) + sin.at(0)
        for defect in (cos._slope() + slope * sin, sin._slope() - slope * cos):
            miss += self.within(defect.magnitude())
        start = self._number(middle - self.error, middle + self.error)
        level, tilt = (self.constant(wave(numbers, start, shift + k)) for k in (0, 1))
        return level * cos + tilt * sin + self.within(miss.magnitude())

    def atan(self) -> Model:
        """For the polynomial p, atan p(u) is atan p(0) plus the integral of p'/(1 + p^2)."""
        numbers, p = self.numbers, self.polynomial()
        square = p * p + self.like([1])
        if square.range().low <= 0:
            return self.constant(arctangent(numbers, self.range()))
        rise = (self._slope() * square.power(Fraction(-1))).integral()
        start = arctangent(numbers, self._point(self._middle()))
        return self.constant(start) + rise + self.within(self._point(self.error))

    def at(self, u: int) -> Model:
        """The value at -1, 0 or 1."""
        value = sum(c * u**k for k, c in enumerate(self.coefficients))
        return self.like([value], self.error, self.exponent)

    def shifted(self, count: int) -> Model:
        """The polynomial at u + 1/count, without the error; `count` may be negative."""
        degree, places = len(self.coefficients) - 1, self.numbers.digits
        limits.spend(degree**2 * (200 + degree * count.bit_length()) // 20_000)
        rest = [c * count**k for k, c in enumerate(reversed(self.coefficients))]
        values = []
        while rest:
            *rest, value = accumulate(rest)
            values.append(value * _ten(places) // count ** len(rest))
        return self.like(values, max(0, degree), self.exponent - places)

    def mean(self, count: int | None = None) -> Number:
        """Over [-1, 1], or over the middles of `count` equal parts of it."""
        length, bits = len(self.coefficients), (count or 0).bit_length()
        limits.spend(length**2 * (10 + bits) // 100 + length * (length * bits // 1500) ** 2)
        sums = _power_sums(count, length) if count else {}
        scale, total = _ten(self.numbers.digits), 0
        for k, c in list(enumerate(self.coefficients))[::2]:
            total += c * scale * sums[k] // count ** (k + 1) if count else c * scale // (k + 1)
        error = self.error * scale + length
        return self.like([total], error, self.exponent - self.numbers.digits).range()
