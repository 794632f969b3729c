"""Real numbers, as exact rationals where possible and otherwise as decimal intervals.

The one invariant: a result contains the true value for every choice of arguments from the given
intervals. Only methods of a `Context` touch decimals, since operators use the ambient one.
"""

from __future__ import annotations

import decimal
import math
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from .. import limits
from ..errors import Undecided


class Interval(NamedTuple):
    low: Decimal
    high: Decimal


Number: TypeAlias = "Fraction | Interval"
_EXACT_FACTORIALS = 3_000
_ZERO, _HALF, _ONE = Fraction(0), Fraction(1, 2), Fraction(1)


def bounds(x: Number) -> tuple[Fraction | Decimal, Fraction | Decimal]:
    """Python compares decimals with rationals exactly."""
    return x if isinstance(x, Interval) else (x, x)


def sign(x: Number) -> int:
    low, high = bounds(x)
    if low > 0 or high < 0 or low == high:
        return (low > 0) - (high < 0)
    raise Undecided("an interval is too wide to give a sign")


def is_zero(x: Number) -> bool:
    return not (x.low or x.high) if isinstance(x, Interval) else not x


def negative(x: Number) -> Number:
    return Interval(x.high.copy_negate(), x.low.copy_negate()) if isinstance(x, Interval) else -x


def _integer_root(value: int, degree: int) -> int | None:
    root = 1 << -(-value.bit_length() // degree)
    while (
        root and (better := ((degree - 1) * root + value // root ** (degree - 1)) // degree) < root
    ):
        limits.spend_on(Fraction(value))
        root = better
    return root if root**degree == value else None


@cache
def bernoulli(index: int) -> Fraction:
    lower = sum((math.comb(index + 1, k) * bernoulli(k) for k in range(index)), Fraction(0))
    return -lower / (index + 1) if index else Fraction(1)


def _context(digits: int, rounding: str) -> decimal.Context:
    traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], traps)


@lru_cache(maxsize=4096)
def _nearest(function: str, x: Decimal, digits: int) -> Decimal:
    """`exp`, `ln` or `sqrt`, which `decimal` rounds to nearest in every mode."""
    value: Decimal = getattr(_context(digits, decimal.ROUND_CEILING), function)(x)
    return value


class Arithmetic:
    """Operations that round outward to `digits` significant digits.

    An argument outside a function's domain raises `Undecided`, and an overflow `ArithmeticError`.
    """

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self._down = _context(digits, decimal.ROUND_FLOOR)
        self._up = _context(digits, decimal.ROUND_CEILING)
        self._units = 2 + (digits // 200) ** 2  # for each operand

    def interval(self, x: Number) -> Interval:
        limits.spend(self._units)
        if isinstance(x, Interval):
            return x
        limits.spend_on(x)
        top, bottom = map(Decimal, x.as_integer_ratio())
        return Interval(self._down.divide(top, bottom), self._up.divide(top, bottom))

    def _intervals(self, x: Number, y: Number) -> tuple[Interval, Interval]:
        if type(x) is Interval and type(y) is Interval:
            limits.spend(2 * self._units)
            return x, y
        return self.interval(x), self.interval(y)

    def hull(self, x: Number, y: Number) -> Interval:
        a, b = self._intervals(x, y)
        return Interval(min(a.low, b.low), max(a.high, b.high))

    def _exact(self, x: Fraction) -> Number:
        return x if limits.spend_on(x) <= limits.EXACT_BITS else self.interval(x)

    def add(self, x: Number, y: Number) -> Number:
        if type(x) is Fraction and type(y) is Fraction:
            return self._exact(x + y)
        a, b = self._intervals(x, y)
        return Interval(self._down.add(a.low, b.low), self._up.add(a.high, b.high))

    def subtract(self, x: Number, y: Number) -> Number:
        return self.add(x, negative(y))

    def multiply(self, x: Number, y: Number) -> Number:
        if type(x) is Fraction and type(y) is Fraction:
            return self._exact(x * y)
        if not (x and y):  # an exact zero; an interval is a pair, and so is true
            return _ZERO
        a, b = self._intervals(x, y)
        if a.low < 0:
            a, b = b, a
        if a.low >= 0:
            low = self._down.multiply(a.low if b.low >= 0 else a.high, b.low)
            return Interval(low, self._up.multiply(a.high if b.high >= 0 else a.low, b.high))
        low = min(self._down.multiply(p, q) for p in a for q in b)
        return Interval(low, max(self._up.multiply(p, q) for p in a for q in b))

    def divide(self, x: Number, y: Number) -> Number:
        if sign(y) == 0:
            raise Undecided("a division by zero")
        if not isinstance(y, Interval):
            return self.multiply(x, _ONE / y)
        return self.multiply(x, Interval(self._down.divide(1, y.high), self._up.divide(1, y.low)))

    def maximum(self, x: Number, y: Number) -> Number:
        for z in (x, y):
            if type(z) is Fraction:
                limits.spend_on(z)
        (x_low, x_high), (y_low, y_high) = bounds(x), bounds(y)
        if x_low >= y_high:
            return x
        if y_low >= x_high:
            return y
        a, b = self._intervals(x, y)
        return Interval(max(a.low, b.low), max(a.high, b.high))

    def minimum(self, x: Number, y: Number) -> Number:
        return negative(self.maximum(negative(x), negative(y)))

    def absolute(self, x: Number) -> Number:
        return self.maximum(self.maximum(x, negative(x)), _ZERO)

    def floor(self, x: Number) -> Number:
        if isinstance(x, Fraction):
            limits.spend_on(x)
            return Fraction(math.floor(x))
        low, high = map(self._down.to_integral_value, x)
        is_short = low.adjusted() < limits.LITERAL_DIGITS
        return Fraction(low) if low == high and is_short else Interval(low, high)

    def _increasing(self, function: str, x: Number, exact: int) -> Interval:
        """Widens by one place, except at the argument where the function is `exact`."""
        limits.spend(50 + self.digits**2 // 20 + self.digits**3 // 100_000)
        low, high = self.interval(x)
        at_low = _nearest(function, low, self.digits)
        at_high = at_low if low == high else _nearest(function, high, self.digits)
        return Interval(
            at_low if low == exact else self._down.next_minus(at_low),
            at_high if high == exact else self._up.next_plus(at_high),
        )

    def exp(self, x: Number) -> Number:
        if is_zero(x):
            return _ONE
        return self.maximum(self._increasing("exp", x, exact=0), _ZERO)

    def log(self, x: Number) -> Number:
        if self.interval(x).low <= 0:
            raise Undecided("the argument of a logarithm may not be positive")
        return _ZERO if x == 1 else self._increasing("ln", x, exact=1)

    def integer_power(self, x: Number, exponent: int) -> Number:
        if exponent < 0:
            return self.integer_power(self.divide(_ONE, x), -exponent)
        if exponent % 2 == 0:
            x = self.absolute(x)
        elif bounds(x)[0] < 0 < bounds(x)[1] and isinstance(x, Interval):
            return self.hull(*(self.integer_power(Interval(end, end), exponent) for end in x))
        result: Number = _ONE
        for bit in bin(exponent)[2:]:
            result = self.multiply(result, result)
            result = self.multiply(result, x) if bit == "1" else result
        return result

    def power(self, x: Number, y: Number) -> Number:
        if isinstance(y, Fraction) and y.denominator == 1:
            return self.integer_power(x, int(y))
        if isinstance(x, Fraction) and isinstance(y, Fraction) and x >= 0 and y.denominator <= 64:
            top, bottom = (_integer_root(part, y.denominator) for part in x.as_integer_ratio())
            if top is not None and bottom is not None:
                return self.integer_power(Fraction(top, bottom), y.numerator)
        low, high = self.interval(x)
        if y == _HALF and low >= 0:
            return self.maximum(self._increasing("sqrt", x, exact=1), _ZERO)
        if low == 0 and bounds(y)[0] > 0:
            return self.hull(_ZERO, self.power(Interval(high, high), y)) if high else _ZERO
        return self.exp(self.multiply(y, self.log(x)))

    def sqrt(self, x: Number) -> Number:
        return self.power(x, _HALF)

    def pi(self) -> Number:
        """Machin's formula. Each term is rounded by under one unit, and each tail is under one."""
        limits.spend(50 + self.digits**2 // 30)
        unit, value, error = 10 ** (self.digits + 10), 0, 0
        for weight, base in ((16, 5), (-4, 239)):
            index = 0
            while term := unit // ((2 * index + 1) * base ** (2 * index + 1)):
                value += weight * (-1) ** index * term
                index += 1
            error += abs(weight) * (index + 1)
        return self.hull(Fraction(value - error, unit), Fraction(value + error, unit))

    def factorial(self, count: int) -> Number:
        if count <= _EXACT_FACTORIALS:
            return self._exact(Fraction(math.factorial(count)))
        return self.exp(self.log_factorial(Fraction(count)))

    def log_factorial(self, x: Number) -> Number:
        """Stirling's series, for x > 0. Its error is at most the first term left out."""
        result = self.subtract(self.multiply(self.add(x, _HALF), self.log(x)), x)
        result = self.add(result, self.multiply(_HALF, self.log(self.add(self.pi(), self.pi()))))
        count = min(self.digits // 4 + 2, 100)
        for k in range(1, count + 1):
            weight = bernoulli(2 * k) / (2 * k * (2 * k - 1))
            term = self.multiply(weight, self.integer_power(self.interval(x), 1 - 2 * k))
            result = self.add(result, term if k < count else self.hull(term, negative(term)))
        return result
