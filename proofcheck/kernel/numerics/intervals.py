"""Real numbers, as exact rationals where possible and otherwise as decimal intervals.

The one invariant: a result contains the true value for every choice of arguments from the given
intervals. Only methods of a `Context` touch decimals, since operators use the ambient one.
"""

from __future__ import annotations

import decimal
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from .. import limits
from ..errors import Undecided


class Interval(NamedTuple):
    low: Decimal
    high: Decimal


Number: TypeAlias = "Fraction | Interval"
_EXACT_FACTORIALS = 3_000


def bounds(x: Number) -> tuple[Fraction | Decimal, Fraction | Decimal]:
    """Python compares decimals with rationals exactly."""
    return x if isinstance(x, Interval) else (x, x)


def sign(x: Number) -> int:
    low, high = bounds(x)
    if low > 0 or high < 0 or low == high:
        return (low > 0) - (high < 0)
    raise Undecided("an interval is too wide to give a sign")


def is_zero(x: Number) -> bool:
    return not any(bounds(x))


def negative(x: Number) -> Number:
    return -x if isinstance(x, Fraction) else Interval(x.high.copy_negate(), x.low.copy_negate())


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


class Arithmetic:
    """Operations that round outward to `digits` significant digits.

    An argument outside a function's domain raises `Undecided`, and an overflow `ArithmeticError`.
    """

    def __init__(self, digits: int) -> None:
        self.digits = digits
        traps = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
        self._down, self._up = (
            decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, 1, 0, [], traps)
            for rounding in (decimal.ROUND_FLOOR, decimal.ROUND_CEILING)
        )

    def interval(self, x: Number) -> Interval:
        limits.spend(2 + (self.digits // 200) ** 2)
        if isinstance(x, Interval):
            return x
        limits.spend_on(x)
        top, bottom = Decimal(x.numerator), Decimal(x.denominator)
        return Interval(self._down.divide(top, bottom), self._up.divide(top, bottom))

    def hull(self, x: Number, y: Number) -> Interval:
        a, b = self.interval(x), self.interval(y)
        return Interval(min(a.low, b.low), max(a.high, b.high))

    def _exact(self, x: Fraction) -> Number:
        return x if limits.spend_on(x) <= limits.EXACT_BITS else self.interval(x)

    def add(self, x: Number, y: Number) -> Number:
        if type(x) is Fraction and type(y) is Fraction:
            return self._exact(x + y)
        a, b = self.interval(x), self.interval(y)
        return Interval(self._down.add(a.low, b.low), self._up.add(a.high, b.high))

    def subtract(self, x: Number, y: Number) -> Number:
        return self.add(x, negative(y))

    def multiply(self, x: Number, y: Number) -> Number:
        if type(x) is Fraction and type(y) is Fraction:
            return self._exact(x * y)
        if x == 0 or y == 0:
            return Fraction(0)
        a, b = self.interval(x), self.interval(y)
        if a.low >= 0 and b.low >= 0:
            return Interval(self._down.multiply(a.low, b.low), self._up.multiply(a.high, b.high))
        low = min(self._down.multiply(p, q) for p in a for q in b)
        return Interval(low, max(self._up.multiply(p, q) for p in a for q in b))

    def divide(self, x: Number, y: Number) -> Number:
        if sign(y) == 0:
            raise Undecided("a division by zero")
        if isinstance(y, Fraction):
            return self.multiply(x, 1 / y)
        return self.multiply(x, Interval(self._down.divide(1, y.high), self._up.divide(1, y.low)))

    def maximum(self, x: Number, y: Number) -> Number:
        for exact in (z for z in (x, y) if isinstance(z, Fraction)):
            limits.spend_on(exact)
        if bounds(x)[0] >= bounds(y)[1] or bounds(y)[0] >= bounds(x)[1]:
            return x if bounds(x)[0] >= bounds(y)[1] else y
        a, b = self.interval(x), self.interval(y)
        return Interval(max(a.low, b.low), max(a.high, b.high))

    def minimum(self, x: Number, y: Number) -> Number:
        return negative(self.maximum(negative(x), negative(y)))

    def absolute(self, x: Number) -> Number:
        return self.maximum(self.maximum(x, negative(x)), Fraction(0))

    def floor(self, x: Number) -> Number:
        if isinstance(x, Fraction):
            limits.spend_on(x)
            return Fraction(math.floor(x))
        low, high = map(self._down.to_integral_value, x)
        is_short = low.adjusted() < limits.LITERAL_DIGITS
        return Fraction(low) if low == high and is_short else Interval(low, high)

    def _increasing(
        self, function: Callable[[Decimal], Decimal], x: Number, exact: int
    ) -> Interval:
        """`decimal` rounds exp, ln and sqrt to nearest in every mode, so widen by one place,
        except at the argument where the function is `exact`."""
        limits.spend(50 + self.digits**2 // 20 + self.digits**3 // 100_000)
        low, high = self.interval(x)
        at_low = function(low)
        at_high = at_low if low == high else function(high)
        return Interval(
            at_low if low == exact else self._down.next_minus(at_low),
            at_high if high == exact else self._up.next_plus(at_high),
        )

    def exp(self, x: Number) -> Number:
        if is_zero(x):
            return Fraction(1)
        return self.maximum(self._increasing(self._up.exp, x, exact=0), Fraction(0))

    def log(self, x: Number) -> Number:
        if self.interval(x).low <= 0:
            raise Undecided("the argument of a logarithm may not be positive")
        return Fraction(0) if x == 1 else self._increasing(self._up.ln, x, exact=1)

    def integer_power(self, x: Number, exponent: int) -> Number:
        if exponent < 0:
            return self.integer_power(self.divide(Fraction(1), x), -exponent)
        if exponent % 2 == 0:
            x = self.absolute(x)
        elif bounds(x)[0] < 0 < bounds(x)[1] and isinstance(x, Interval):
            return self.hull(*(self.integer_power(Interval(end, end), exponent) for end in x))
        result: Number = Fraction(1)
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
        if y == Fraction(1, 2) and low >= 0:
            return self.maximum(self._increasing(self._up.sqrt, x, exact=1), Fraction(0))
        if low == 0 and bounds(y)[0] > 0:
            zero = Fraction(0)
            return self.hull(zero, self.power(Interval(high, high), y)) if high else zero
        return self.exp(self.multiply(y, self.log(x)))

    def sqrt(self, x: Number) -> Number:
        return self.power(x, Fraction(1, 2))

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
        half = Fraction(1, 2)
        result = self.subtract(self.multiply(self.add(x, half), self.log(x)), x)
        result = self.add(result, self.multiply(half, self.log(self.add(self.pi(), self.pi()))))
        count = min(self.digits // 4 + 2, 100)
        for k in range(1, count + 1):
            weight = bernoulli(2 * k) / (2 * k * (2 * k - 1))
            term = self.multiply(weight, self.integer_power(self.interval(x), 1 - 2 * k))
            result = self.add(result, term if k < count else self.hull(term, negative(term)))
        return result
