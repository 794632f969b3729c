"""A term as a function of one variable: its Taylor model, or its asymptotic expansion.

The one invariant: where a result is given, the term is defined at each point of the range (each
integer, for an integer variable), and the result encloses it there.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Generic, TypeVar

from ..errors import Undecided
from ..language.terms import OPERATORS, Term, is_integer, number, subterms
from .evaluate import Evaluator
from .expansions import Expansion
from .intervals import Number, bernoulli
from .models import Model

Function = TypeVar("Function", Model, Expansion)
_HALF = Fraction(1, 2)


def dot(row: Sequence[Function], column: Sequence[Function]) -> Function:
    """It skips zeros, which most matrices here are full of."""
    terms = [a * b for a, b in zip(row, column, strict=True) if not (a.is_zero or b.is_zero)]
    return reduce(add, terms) if terms else row[0].constant(Fraction(0))


def times(left: list[list[Function]], right: list[list[Function]]) -> list[list[Function]]:
    columns = mirrored(right)
    return [[dot(row, column) for column in columns] for row in left]


def plus(left: list[list[Function]], right: list[list[Function]]) -> list[list[Function]]:
    return [list(map(add, *rows)) for rows in zip(left, right, strict=True)]


def minus(left: list[list[Function]], right: list[list[Function]]) -> list[list[Function]]:
    return plus(left, [[-entry for entry in row] for row in right])


def mirrored(matrix: list[list[Function]]) -> list[list[Function]]:
    return [list(column) for column in zip(*matrix, strict=True)]


class Calculus(Generic[Function]):
    """`x` stands for the function `values`. Terms in `known` stand for the given matrices."""

    def __init__(
        self,
        evaluator: Evaluator,
        x: Term,
        values: Function,
        known: Mapping[Term, list[list[Function]]] | None = None,
    ) -> None:
        self.evaluator, self._numbers, self._x = evaluator, evaluator.numbers, x
        self._like: Function = values
        self._values: dict[Term, list[list[Function]]] = {**(known or {}), x: [[values]]}
        self._logarithms: dict[Term, tuple[int | None, Function]] = {}

    def scalar(self, term: Term) -> Function:
        return self.matrix(term)[0][0]

    def matrix(self, term: Term) -> list[list[Function]]:
        if term not in self._values:
            self._values[term] = self._computed(term)
        return self._values[term]

    def _constant(self, value: Number) -> Function:
        return self._like.constant(value)

    def either_sign(self, value: Function) -> Function:
        return value * value.varying(self._numbers.hull(Fraction(-1), Fraction(1)))

    def between(self, first: Function, second: Function) -> Function:
        return (first + second + self.either_sign(first - second)) * self._constant(_HALF)

    def _computed(self, term: Term) -> list[list[Function]]:
        if self._x not in term.free:
            return [list(map(self._constant, row)) for row in self.evaluator.matrix(term)]
        if self._goes_by_logarithm(term):
            # Its factors may change far faster than it does, so add their logarithms.
            with suppress(Undecided):
                orientation, logarithm = self.logarithm(term)
                return [[self._signed(orientation, logarithm)]]
        enclosure = OPERATORS[term.op].enclosure
        if enclosure is None:
            raise Undecided(f"`{term.op}` cannot be enclosed over a range")
        return enclosure(self, term)

    def varies(self, term: Term) -> bool:
        return self._x in term.free

    def is_exponential(self, term: Term) -> bool:
        varying = (part for part in subterms(term) if self._x in part.free)
        return term.is_scalar and any(
            part.op in ("exp", "factorial") or (part.op == "pow" and self._x in part.args[1].free)
            for part in varying
        )

    def _goes_by_logarithm(self, term: Term) -> bool:
        return term.op in ("mul", "div", "pow", "factorial") and self.is_exponential(term)

    def _signed(self, orientation: int | None, logarithm: Function) -> Function:
        if orientation is None:
            return self.either_sign(logarithm.exp())
        factor = self._constant(Fraction(orientation))
        return factor * logarithm.exp() if orientation else factor

    def logarithm(self, term: Term) -> tuple[int | None, Function]:
        """The term's sign, None if that changes, and the logarithm of its absolute value.

        With the sign 0, the logarithm means nothing.
        """
        if term not in self._logarithms:
            self._logarithms[term] = self._logarithm(term)
        return self._logarithms[term]

    def _logarithm(self, term: Term) -> tuple[int | None, Function]:
        op, args = term.op, term.args
        if self._x in term.free and all(arg.is_scalar for arg in args):
            if op == "exp":
                return 1, self.scalar(args[0])
            if op == "factorial" and is_integer(args[0]):
                return 1, self._stirling(args[0])
            if op in ("pow", "sqrt"):
                return self._logarithm_of_power(args[0], args[1] if op == "pow" else number(_HALF))
            if op in ("mul", "div"):
                (first, a), (second, b) = map(self.logarithm, args)
                if op == "div" and second == 0:
                    raise Undecided("a division by zero")
                known = None if first is None or second is None else first * second
                return 0 if 0 in (first, second) else known, a + b if op == "mul" else a - b
            if op == "add" and self.is_exponential(term):
                return reduce(self._logarithm_of_sum, map(self.logarithm, args))
            if op == "neg":
                orientation, logarithm = self.logarithm(args[0])
                return orientation and -orientation, logarithm
        if self._goes_by_logarithm(term):  # so asking for its value would lead back here
            raise Undecided(f"`{op}` cannot be enclosed over a range")
        return self._logarithm_of(self.scalar(term))

    def _logarithm_of(self, value: Function) -> tuple[int, Function]:
        orientation = value.sign()
        return orientation, (value if orientation > 0 else -value).log() if orientation else value

    def _logarithm_of_power(self, base: Term, exponent: Term) -> tuple[int | None, Function]:
        (orientation, logarithm), times_over = self.logarithm(base), self.scalar(exponent)
        if orientation == 1 or (orientation == 0 and times_over.sign() > 0):
            return orientation, times_over * logarithm
        if orientation == 0 or not is_integer(exponent):
            raise Undecided("the base of a power may not be positive")
        is_even = exponent.op == "num" and exponent.data % 2 == 0
        return 1 if is_even else None, times_over * logarithm

    def _logarithm_of_sum(
        self, first: tuple[int | None, Function], second: tuple[int | None, Function]
    ) -> tuple[int | None, Function]:
        if 0 in (first[0], second[0]):
            return second if first[0] == 0 else first
        large, small = (
            (second, first) if (first[1] - second[1]).leans_negative() else (first, second)
        )
        unit = self._signed(large[0], self._constant(Fraction(0)))
        orientation, rest = self._logarithm_of(unit + self._signed(small[0], small[1] - large[1]))
        return orientation, large[1] + rest

    def _stirling(self, argument: Term) -> Function:
        """log(x!), for x > 0. The error of the series is at most the first term left out."""
        numbers, count = self._numbers, min(4 + self._numbers.digits // 8, 100)
        x = self.scalar(argument)
        reciprocal = x.power(Fraction(-1))
        square = reciprocal * reciprocal
        *weights, last = (bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, count + 1))
        series = self.either_sign(self._constant(last))
        for weight in reversed(weights):
            series = series * square + self._constant(weight)
        level = numbers.multiply(_HALF, numbers.log(numbers.multiply(Fraction(2), numbers.pi())))
        leading = (
            (x + self._constant(_HALF)) * self.logarithm(argument)[1] - x + self._constant(level)
        )
        return leading + series * reciprocal
