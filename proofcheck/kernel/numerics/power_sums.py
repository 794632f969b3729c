"""Sums of j^-s, such as harmonic numbers, as functions of their limits, and over a tail."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import factorial
from typing import Any

from .. import limits
from ..errors import Undecided
from ..language.binding import shifted
from ..language.terms import ONE, Term, is_integer, make, number
from .calculus import Calculus
from .expansions import Expansion
from .intervals import Arithmetic, Number, bernoulli


def _exponent(body: Term, j: Term) -> Fraction | None:
    """The e of a body that is j^e."""
    if body is j:
        return Fraction(1)
    if body.op == "div" and body.args[0] is ONE:
        inner, factor = body.args[1], Fraction(-1)
    elif body.op == "sqrt":
        inner, factor = body.args[0], Fraction(1, 2)
    elif body.op == "pow" and body.args[1].op == "num":
        inner, factor = body.args[0], body.args[1].data
    else:
        return None
    exponent = _exponent(inner, j)
    return None if exponent is None else exponent * factor


def _weights(s: Fraction, numbers: Arithmetic) -> list[Fraction]:
    """Those of n^(-s - 1), n^(-s - 3) ... in the Euler-Maclaurin formula. The derivatives of j^-s
    of even order are all positive, so the formula's error is at most the first term left out."""
    weights, rising = [], s
    for k in range(1, min(5 + numbers.digits // 4, 100)):
        limits.spend_on(rising)
        weights.append(bernoulli(2 * k) / factorial(2 * k) * rising)
        rising *= (s + 2 * k - 1) * (s + 2 * k)
    return weights


def tail_sum(expansion: Expansion, start: Number) -> Number:
    """As `total`, which may be off by a whole term, but sharp for each steady power of t."""
    numbers, terms = expansion.tail.numbers, expansion.terms
    powers = {x: c for x, c in terms.items() if x[0] < -1 and not x[1] and x != expansion.vague}
    rest = ((scale, c) for scale, c in terms.items() if scale not in powers)
    total = Expansion(expansion.tail, rest, expansion.vague).total(is_sum=True)
    for (a, _), c in powers.items():
        *weights, last = _weights(-a, numbers)
        series: Number = numbers.hull(-last, last)
        for weight in reversed(weights):
            series = numbers.add(numbers.divide(series, numbers.multiply(start, start)), weight)
        parts = [numbers.divide(start, -a - 1), Fraction(1, 2), numbers.divide(series, start)]
        mass = numbers.multiply(numbers.power(start, a), reduce(numbers.add, parts))
        total = numbers.add(total, numbers.multiply(c, mass))
    return total


def _up_to(over: Calculus[Any], total: Term, s: Fraction, end: Term) -> Any:
    """The sum from 1 to `end`, less a constant that depends on s alone."""
    *weights, last = _weights(s, over.evaluator.numbers)
    if not over.varies(end):
        index, far = over.evaluator.integer(total, end), 10 * len(weights)
        if index < 0:
            raise Undecided("a sum of powers may reach 0")
        if index < far:
            between = make("sum", total.args[0], number(index + 1), number(far))
            return _up_to(over, total, s, number(far)) - over.scalar(between)
    n = over.scalar(end)
    reciprocal, power = n.power(Fraction(-1)), n.power(-s)
    square = reciprocal * reciprocal
    series = over.either_sign(n.constant(last))
    for weight in reversed(weights):
        series = series * square + n.constant(weight)
    area = n.log() if s == 1 else n * power * n.constant(1 / (1 - s))
    return area + power * (n.constant(Fraction(1, 2)) - series * reciprocal)


def power_sum(over: Calculus[Any], total: Term) -> Any:
    """None unless the body is a negative power of the index."""
    function, low, high = total.args
    exponent = _exponent(function.args[1], function.args[0])
    if exponent is None or exponent >= 0 or not (is_integer(low) and is_integer(high)):
        return None
    before = shifted(low, -1)
    if over.scalar(high - before).sign() < 0:
        return None
    return _up_to(over, total, -exponent, high) - _up_to(over, total, -exponent, before)
