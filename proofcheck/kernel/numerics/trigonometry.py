"""Sines, cosines and arctangents, with the invariant of `intervals.py`."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from .intervals import Arithmetic, Interval, Number, is_zero, negative

_ONE = Fraction(1)


def sine(numbers: Arithmetic, x: Number) -> Number:
    return _wave(numbers, x, 0)


def cosine(numbers: Arithmetic, x: Number) -> Number:
    return _wave(numbers, x, 1)


def _wave(numbers: Arithmetic, x: Number, shift: int) -> Number:
    """sin(x + shift*pi/2): its values at the ends, and at any crest or trough between them."""
    if is_zero(x):
        return Fraction(shift)
    ends = numbers.interval(x)
    if any(end and end.adjusted() >= numbers.digits for end in ends):
        return numbers.hull(-_ONE, _ONE)
    quarter = numbers.divide(numbers.pi(), Fraction(2))
    value = numbers.hull(*(_wave_at(numbers, end, shift, quarter) for end in ends))
    low, high = numbers.interval(numbers.divide(ends, quarter))
    for turn in range(math.ceil(low), min(math.floor(high), math.ceil(low) + 3) + 1):
        if (turn + shift) % 2:
            value = numbers.hull(value, _ONE if (turn + shift) % 4 == 1 else -_ONE)
    return numbers.minimum(numbers.maximum(value, -_ONE), _ONE)


def _wave_at(numbers: Arithmetic, x: Decimal, shift: int, quarter: Number) -> Number:
    point = Interval(x, x)
    turns = math.floor(numbers.interval(numbers.add(numbers.divide(point, quarter), _ONE / 2)).low)
    rest = numbers.subtract(point, numbers.multiply(Fraction(turns), quarter))
    is_cosine, is_negated = (turns + shift) % 2, (turns + shift) % 4 >= 2
    first, degree = (_ONE, 0) if is_cosine else (rest, 1)
    value = _alternating(
        numbers, first, rest, lambda k: _ONE / ((degree + 2 * k - 1) * (degree + 2 * k))
    )
    return negative(value) if is_negated else value


def arctangent(numbers: Arithmetic, x: Number) -> Number:
    if is_zero(x):
        return Fraction(0)
    return numbers.hull(*(_arctangent_at(numbers, end) for end in numbers.interval(x)))


def _arctangent_at(numbers: Arithmetic, x: Decimal) -> Number:
    y: Number = Interval(x, x)
    for _ in range(4):  # each halves the angle
        hypotenuse = numbers.sqrt(numbers.add(_ONE, numbers.integer_power(y, 2)))
        y = numbers.divide(y, numbers.add(_ONE, hypotenuse))
    series = _alternating(numbers, y, y, lambda k: Fraction(2 * k - 1, 2 * k + 1))
    return numbers.multiply(Fraction(16), series)


def _alternating(
    numbers: Arithmetic, first: Number, x: Number, ratio: Callable[[int], Fraction]
) -> Number:
    """The Taylor series whose term k is -ratio(k)*x^2 times the one before.

    For these three functions, at any x, the error is at most the first term left out.
    """
    square, term = negative(numbers.integer_power(x, 2)), first
    total: Number = Fraction(0)
    least = numbers.multiply(numbers.absolute(first), Fraction(1, 10**numbers.digits))
    for k in range(1, numbers.digits + 10):
        total = numbers.add(total, term)
        term = numbers.multiply(numbers.multiply(term, square), ratio(k))
        if numbers.interval(numbers.absolute(term)).high <= numbers.interval(least).high:
            break
    return numbers.add(total, numbers.hull(term, negative(term)))
