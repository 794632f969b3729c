"""A term as a function of one variable: its Taylor model, or its asymptotic expansion.

The one invariant: where a result is given, the term is defined at each point of the range (each
integer, for an integer variable), and the result encloses it there.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Generic, TypeVar

from .. import limits
from ..errors import Undecided
from ..language.binding import shifted
from ..language.terms import ONE, Term, is_integer, number, rows_of, subterms
from .evaluate import Evaluator, geometric_ratio
from .expansions import Expansion
from .intervals import Number, bernoulli, sign
from .models import Model

Function = TypeVar("Function", Model, Expansion)
_HALF = Fraction(1, 2)
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}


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
        self._evaluator, self._numbers, self._x = evaluator, evaluator.numbers, x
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

    def _either_sign(self, value: Function) -> Function:
        return value * value.varying(self._numbers.hull(Fraction(-1), Fraction(1)))

    def _between(self, first: Function, second: Function) -> Function:
        return (first + second + self._either_sign(first - second)) * self._constant(_HALF)

    def _chosen(self, condition: Term, first: Term, second: Term) -> Function:
        gap = self.scalar(condition.args[0]) - self.scalar(condition.args[1])
        try:
            holds = gap.sign() in _SIGNS[condition.op]
        except Undecided:
            return self._between(self.scalar(first), self.scalar(second))
        return self.scalar(first if holds else second)

    def _absolute(self, value: Function) -> Function:
        try:
            return value if value.sign() >= 0 else -value
        except Undecided:
            return self._either_sign(value)

    def _computed(self, term: Term) -> list[list[Function]]:
        op, args = term.op, term.args
        if self._x not in term.free:
            return [list(map(self._constant, row)) for row in self._evaluator.matrix(term)]
        if self._goes_by_logarithm(term):
            # Its factors may change far faster than it does, so add their logarithms.
            with suppress(Undecided):
                orientation, logarithm = self.logarithm(term)
                return [[self._signed(orientation, logarithm)]]
        if op == "add":
            return reduce(plus, map(self.matrix, args))
        if op == "neg":
            return [[-entry for entry in row] for row in self.matrix(args[0])]
        if op == "transpose":
            return mirrored(self.matrix(args[0]))
        if op == "blocks":
            bands = rows_of([self.matrix(arg) for arg in args], term.data)
            lines = (line for band in bands for line in zip(*band, strict=True))
            return [[entry for piece in line for entry in piece] for line in lines]
        if op == "mul" and not (args[0].is_scalar or args[1].is_scalar):
            return times(self.matrix(args[0]), self.matrix(args[1]))
        if op in ("mul", "div"):
            other, scalar = args if args[1].is_scalar else args[::-1]
            factor = self.scalar(scalar if op == "mul" else scalar ** number(-1))
            return [[factor * entry for entry in row] for row in self.matrix(other)]
        if op == "trace":
            return [[reduce(add, (row[i] for i, row in enumerate(self.matrix(args[0]))))]]
        if op == "if" and args[0].op in _SIGNS and term.is_scalar and args[0].args[0].is_scalar:
            return [[self._chosen(*args)]]
        if not all(arg.is_scalar for arg in args):
            raise Undecided(f"`{op}` of a varying matrix cannot be enclosed")
        return [[self._of_scalars(term)]]

    def _of_scalars(self, term: Term) -> Function:
        op, args = term.op, term.args
        if op in ("sqrt", "inv"):
            return self.scalar(args[0] ** number(_HALF if op == "sqrt" else -1))
        if op == "pow" and self._x not in args[1].free:
            return self._power(self.scalar(args[0]), self._evaluator.number(args[1]))
        if op == "exp":
            return self.scalar(args[0]).exp()
        if op == "log" and self._is_exponential(args[0]) and self.logarithm(args[0])[0] == 1:
            return self.logarithm(args[0])[1]
        if op == "log":
            return self.scalar(args[0]).log()
        if op in ("abs", "norm"):
            return self._absolute(self.scalar(args[0]))
        if op in ("min", "max"):
            first, second = map(self.scalar, args)
            with suppress(Undecided):
                return first if ((first - second).sign() >= 0) == (op == "max") else second
            return self._between(first, second)
        if op == "floor":
            fraction = self._like.varying(self._numbers.hull(Fraction(0), Fraction(1)))
            return self.scalar(args[0]) - fraction
        if op == "sum" and (ratio := geometric_ratio(term)) and all(map(is_integer, args[1:])):
            low, past = args[1], shifted(args[2], 1)
            if self.scalar(low).sign() >= 0 and self.scalar(past - low).sign() > 0:
                return self.scalar((ratio**low - ratio**past) / (ONE - ratio))
        raise Undecided(f"`{op}` cannot be enclosed over a range")

    def _power(self, base: Function, exponent: Number) -> Function:
        if isinstance(exponent, Fraction) and exponent.denominator == 1:
            if 0 <= exponent <= limits.EXPANDED_POWER:
                return reduce(mul, [base] * int(exponent), self._constant(Fraction(1)))
            if base.sign() < 0:
                return (-base).power(exponent) * self._constant(Fraction(-1 if exponent % 2 else 1))
        return base if base.sign() == 0 and sign(exponent) > 0 else base.power(exponent)

    def _is_exponential(self, term: Term) -> bool:
        varying = (part for part in subterms(term) if self._x in part.free)
        return term.is_scalar and any(
            part.op in ("exp", "factorial") or (part.op == "pow" and self._x in part.args[1].free)
            for part in varying
        )

    def _goes_by_logarithm(self, term: Term) -> bool:
        return term.op in ("mul", "div", "pow", "factorial") and self._is_exponential(term)

    def _signed(self, orientation: int | None, logarithm: Function) -> Function:
        if orientation is None:
            return self._either_sign(logarithm.exp())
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
            if op == "add" and self._is_exponential(term):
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
        series = self._either_sign(self._constant(last))
        for weight in reversed(weights):
            series = series * square + self._constant(weight)
        level = numbers.multiply(_HALF, numbers.log(numbers.multiply(Fraction(2), numbers.pi())))
        leading = (
            (x + self._constant(_HALF)) * self.logarithm(argument)[1] - x + self._constant(level)
        )
        return leading + series * reciprocal
