"""Each operator over a range, as a matrix of Taylor models or of expansions.

The invariant is that of `calculus.py`: what cannot be shown to be defined is `Undecided`.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce, wraps
from operator import add, mul
from typing import Any, TypeAlias

from .. import limits
from ..errors import Undecided
from ..language.binding import shifted
from ..language.terms import ONE, Enclosure, Term, is_integer, number, rows_of
from .calculus import Calculus, mirrored, plus, times
from .evaluate import geometric_ratio
from .intervals import sign
from .power_sums import power_sum

_Over: TypeAlias = "Calculus[Any]"
_Matrix: TypeAlias = "list[list[Any]]"
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


def _of_scalars(enclosure: Callable[[_Over, Term], Any]) -> Enclosure:
    """`enclosure` gives None where it has no answer."""

    @wraps(enclosure)
    def as_matrix(over: _Over, term: Term) -> _Matrix:
        if not all(arg.is_scalar for arg in term.args):
            raise Undecided(f"`{term.op}` of a varying matrix cannot be enclosed")
        value = enclosure(over, term)
        if value is None:
            raise Undecided(f"`{term.op}` cannot be enclosed over a range")
        return [[value]]

    return as_matrix


def total(over: _Over, term: Term) -> _Matrix:
    return reduce(plus, map(over.matrix, term.args))


def negated(over: _Over, term: Term) -> _Matrix:
    return [[-entry for entry in row] for row in over.matrix(term.args[0])]


def transpose(over: _Over, term: Term) -> _Matrix:
    return mirrored(over.matrix(term.args[0]))


def blocks(over: _Over, term: Term) -> _Matrix:
    bands = rows_of([over.matrix(arg) for arg in term.args], term.data)
    lines = (line for band in bands for line in zip(*band, strict=True))
    return [[entry for piece in line for entry in piece] for line in lines]


def product(over: _Over, term: Term) -> _Matrix:
    """A quotient too."""
    args = term.args
    if not (args[0].is_scalar or args[1].is_scalar):
        return times(over.matrix(args[0]), over.matrix(args[1]))
    other, scalar = args if args[1].is_scalar else args[::-1]
    factor = over.scalar(scalar if term.op == "mul" else scalar ** number(-1))
    return [[factor * entry for entry in row] for row in over.matrix(other)]


def trace(over: _Over, term: Term) -> _Matrix:
    return [[reduce(add, (row[i] for i, row in enumerate(over.matrix(term.args[0]))))]]


@_of_scalars
def choice(over: _Over, term: Term) -> Any:
    condition, first, second = term.args
    if condition.op not in _SIGNS or not condition.args[0].is_scalar:
        return None
    gap = over.scalar(condition.args[0]) - over.scalar(condition.args[1])
    try:
        holds = gap.sign() in _SIGNS[condition.op]
    except Undecided:
        return over.between(over.scalar(first), over.scalar(second))
    return over.scalar(first if holds else second)


@_of_scalars
def reciprocal(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0] ** number(-1))


@_of_scalars
def square_root(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0] ** number(Fraction(1, 2)))


@_of_scalars
def power(over: _Over, term: Term) -> Any:
    if over.varies(term.args[1]):
        return None
    base, exponent = over.scalar(term.args[0]), over.evaluator.number(term.args[1])
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if 0 <= exponent <= limits.EXPANDED_POWER:
            return reduce(mul, [base] * int(exponent), base.constant(Fraction(1)))
        if base.sign() < 0:
            return (-base).power(exponent) * base.constant(Fraction(-1 if exponent % 2 else 1))
    return base if base.sign() == 0 and sign(exponent) > 0 else base.power(exponent)


@_of_scalars
def exponential(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0]).exp()


@_of_scalars
def logarithm(over: _Over, term: Term) -> Any:
    (argument,) = term.args
    if over.is_exponential(argument) and over.logarithm(argument)[0] == 1:
        return over.logarithm(argument)[1]
    return over.scalar(argument).log()


@_of_scalars
def sine(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0]).wave(0)


@_of_scalars
def cosine(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0]).wave(1)


@_of_scalars
def arctangent(over: _Over, term: Term) -> Any:
    return over.scalar(term.args[0]).atan()


@_of_scalars
def absolute(over: _Over, term: Term) -> Any:
    value = over.scalar(term.args[0])
    try:
        return value if value.sign() >= 0 else -value
    except Undecided:
        return over.either_sign(value)


@_of_scalars
def extreme(over: _Over, term: Term) -> Any:
    first, second = map(over.scalar, term.args)
    with suppress(Undecided):
        return first if ((first - second).sign() >= 0) == (term.op == "max") else second
    return over.between(first, second)


@_of_scalars
def floor(over: _Over, term: Term) -> Any:
    value = over.scalar(term.args[0])
    return value - value.varying(over.evaluator.numbers.hull(Fraction(0), Fraction(1)))


@_of_scalars
def geometric_sum(over: _Over, term: Term) -> Any:
    """A sum of negative powers of its index too."""
    if (ratio := geometric_ratio(term)) and all(map(is_integer, term.args[1:])):
        low, past = term.args[1], shifted(term.args[2], 1)
        if over.scalar(low).sign() >= 0 and over.scalar(past - low).sign() > 0:
            return over.scalar((ratio**low - ratio**past) / (ONE - ratio))
    return power_sum(over, term)
