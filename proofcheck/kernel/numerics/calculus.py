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

from .. import limits
from ..errors import Undecided
from ..language.derivatives import derivative
from ..language.terms import OPERATORS, Term, is_integer, is_polynomial, make, number, subterms
from .evaluate import Evaluator
from .expansions import Expansion
from .intervals import Number, bernoulli
from .models import Model

Function = TypeVar("Function", Model, Expansion)
_HALF = Fraction(1, 2)
_LOG = Fraction(0), Fraction(1)  # the scale log(t)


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


def _by_factorials(n: Term, k: Term) -> Term:
    return make("factorial", n) / (make("factorial", k) * make("factorial", n - k))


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
            part.op in ("exp", "factorial", "binomial")
            or (part.op == "pow" and self._x in part.args[1].free)
            for part in varying
        )

    def _goes_by_logarithm(self, term: Term) -> bool:
        is_product = term.op in ("mul", "div", "pow", "factorial", "binomial")
        return is_product and self.is_exponential(term)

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
            orientation, logarithm = self._logarithm(term)
            if isinstance(logarithm, Expansion) and self._rate(term) == (0, 1):
                # It is O(log(t)), so each constant of a greater scale is 0.
                most, terms = max(_LOG, logarithm.vague or _LOG), logarithm.terms.items()
                kept = ((scale, c) for scale, c in terms if scale <= most)
                logarithm = Expansion(logarithm.tail, kept, logarithm.vague)
            self._logarithms[term] = orientation, logarithm
        return self._logarithms[term]

    def _rate(self, term: Term) -> tuple[int, Fraction] | None:
        """d and q, if the term's size is (x/e)^(d*x)*q^x, to within a power of x.

        Intervals cannot show that the logarithms of 2 in binomial(2*x, x)/4^x cancel.
        """
        op, args = term.op, term.args
        if not self.is_exponential(term):
            orientation, known = self._logarithms.get(term, (0, None))
            is_mild = orientation and isinstance(known, Expansion) and known.lead <= _LOG
            return (0, Fraction(1)) if is_mild else None
        if op == "neg":
            return self._rate(args[0])
        if op == "binomial":
            return self._rate(_by_factorials(*args))
        if op in ("mul", "div"):
            first, second, power = (
                self._rate(args[0]),
                self._rate(args[1]),
                1 if op == "mul" else -1,
            )
            if first is None or second is None:
                return None
            return first[0] + power * second[0], first[1] * second[1] ** power
        slope = self._slope(args[-1]) if op in ("factorial", "pow") else None
        if slope is None:
            return None
        if op == "factorial":
            return (slope, Fraction(slope) ** slope) if slope >= 0 else None
        if args[0].op == "num" and args[0].data:
            limits.spend(abs(slope) * limits.bits(args[0].data))
            return 0, abs(args[0].data) ** slope
        rate = self._rate(args[0]) if args[1] in (number(2), number(3), number(4)) else None
        return rate and (rate[0] * int(args[1].data), rate[1] ** int(args[1].data))

    def _slope(self, term: Term) -> int | None:
        """The c of c*x plus a constant, if it is a small integer."""
        slope = derivative(term, self._x) if is_polynomial(term) else self._x
        value = None if slope.free else self.evaluator.number(slope)
        return int(value) if isinstance(value, Fraction) and value in range(-64, 65) else None

    def _logarithm(self, term: Term) -> tuple[int | None, Function]:
        op, args = term.op, term.args
        if self._x in term.free and all(arg.is_scalar for arg in args):
            if op == "exp":
                return 1, self.scalar(args[0])
            if op == "factorial" and is_integer(args[0]):
                return 1, self._stirling(args[0])
            if op == "binomial" and all(map(is_integer, args)):
                if all(self.scalar(part).sign() >= 0 for part in (args[1], args[0] - args[1])):
                    return self.logarithm(_by_factorials(*args))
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
