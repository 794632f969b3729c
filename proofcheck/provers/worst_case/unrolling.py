"""The value of a term at fixed parameters, with a row of a table for each use of a function."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from ...kernel.language.terms import Term, make, number, system_of
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import bounds
from ..work import spend
from .forms import Combination, Constant, Kink, Scalar, Unknowns, Unsuited, combined
from .tables import Table

Value: TypeAlias = Constant | Scalar | Combination  # a row and a column are held alike
Bound: TypeAlias = Mapping[Term, Value]
_LONGEST_RANGE = 40


def as_scalar(value: Value) -> Scalar:
    if isinstance(value, dict):
        raise Unsuited("a vector stands for a scalar")
    return value if isinstance(value, Scalar) else Scalar.constant(value)


def exact(value: Value) -> Fraction:
    if not isinstance(value, Fraction):
        raise Unsuited("a constant is irrational")
    return value


def _nearly(value: Value) -> Fraction:
    return Fraction(value) if isinstance(value, float) else exact(value)


class Unrolling:
    def __init__(self, parameters: Mapping[Term, Fraction]) -> None:
        self.parameters = parameters  # a sequence among them is constant
        self.vectors, self.scalars = Unknowns(), Unknowns()
        self.has_irrational_steps = False
        self.tables: dict[Term, Table] = {}
        self.variables: dict[Term, Combination] = {}
        self.sequences: dict[Term, dict[int, Combination]] = {}

    def vector(self, term: Term, bound: Bound) -> Combination:
        value = self.value(term, bound)
        if not isinstance(value, dict):
            raise Unsuited("a scalar stands for a vector")
        return value

    def integer(self, term: Term, bound: Bound) -> int:
        value = exact(self.value(term, bound))
        if value.denominator != 1 or abs(value) > _LONGEST_RANGE:
            raise Unsuited("an index is fractional or large")
        return int(value)

    def value(self, term: Term, bound: Bound) -> Value:
        spend(4)
        op, args = term.op, term.args
        if 1 not in term.shape or op == "blocks":
            raise Unsuited("a matrix")
        if op == "num":
            return Fraction(term.data)
        if op == "zeros":
            return {}
        if op == "var":
            return bound[term] if term in bound else self._variable(term)
        if op == "apply":
            return self._term_of_sequence(args[0], self.integer(args[1], bound))
        if op in ("call", "grad", "prox"):
            return self._use_of_function(term, bound)
        if op in ("recurrence", "coupled"):
            return self._iterate(term, bound)
        if op == "if":
            return self.value(args[1 if self.holds(args[0], bound) else 2], bound)
        if op in ("sum", "prod", "sup", "inf"):
            indices = range(self.integer(args[1], bound), self.integer(args[2], bound) + 1)
            parts = [self._called(args[0], bound, Fraction(k)) for k in indices]
            if not parts and op in ("sum", "prod"):
                return Fraction(op == "prod") if term.is_scalar else {}
            if op == "prod":
                return reduce(_product, parts)
            return _applied({"sum": "add", "sup": "max", "inf": "min"}[op], parts)
        if op == "mul" and term.is_scalar and args[0] is args[1]:
            return _applied("pow", [self.value(args[0], bound), Fraction(2)])
        values = [self.value(arg, bound) for arg in args]
        return _applied(op, values if term.is_scalar else list(map(self._noted, values)))

    def _noted(self, factor: Value) -> Value:
        self.has_irrational_steps |= isinstance(factor, float)
        return factor

    def holds(self, formula: Term, bound: Bound) -> bool:
        """For a formula about constants."""
        if formula.op == "and":
            return all(self.holds(part, bound) for part in formula.args)
        sides = (self.value(side, bound) for side in formula.args)
        return Evaluator().holds(make(formula.op, *map(_literal, sides)))

    def _variable(self, x: Term) -> Value:
        if x in self.parameters:
            return self.parameters[x]
        if x.is_scalar or x.shape[1] != 1 or x.data[1] != "real":
            raise Unsuited("a size or a matrix")
        if x not in self.variables:
            self.variables[x] = self.vectors.new()
        return self.variables[x]

    def _term_of_sequence(self, sequence: Term, index: int) -> Value:
        if sequence in self.parameters:
            return self.parameters[sequence]
        terms = self.sequences.setdefault(sequence, {})
        if index not in terms:
            terms[index] = self.vectors.new()
        return terms[index]

    def _use_of_function(self, term: Term, bound: Bound) -> Value:
        if term.args[0] not in self.tables:
            raise Unsuited("a function that is given by a formula")
        table, point = self.tables[term.args[0]], self.vector(term.args[-1], bound)
        if term.op == "prox":
            step = _nearly(self._noted(self.value(term.args[1], bound)))
            if step <= 0:
                raise Unsuited("a proximal point is undefined")
            return table.prox(step, point)
        row = table.row_at(point)
        return Scalar.of(row.value) if term.is_scalar else row.slope

    def _called(self, function: Term, bound: Bound, *values: Value) -> Value:
        given = dict(zip(function.args[:-1], values, strict=True))
        return self.value(function.args[-1], {**bound, **given})

    def _iterate(self, term: Term, bound: Bound) -> Value:
        is_alone = term.op == "recurrence"
        steps, firsts, which = (term.args[:1], term.args[2:3], 0) if is_alone else system_of(term)
        start, index = (self.integer(term.args[i], bound) for i in (-3, -1))
        if index < start:
            raise Unsuited("a recurrence is read before its start")
        state = [self.value(first, bound) for first in firsts]
        for time in map(Fraction, range(start, index - 1)):
            state = [self._called(step, bound, time, *state) for step in steps]
        if index == start:
            return state[which]
        return self._called(steps[which], bound, Fraction(index - 1), *state)


def _literal(value: Value) -> Term:
    if not isinstance(value, Fraction | float):
        raise Unsuited("this is not linear in inner products and values")
    return number(Fraction(value))


def _sum(left: Value, right: Value) -> Value:
    if isinstance(left, dict) and isinstance(right, dict):
        return combined((1, left), (1, right))
    if isinstance(left, Fraction | float) and isinstance(right, Fraction | float):
        return left + right
    return as_scalar(left) + as_scalar(right)


def _product(left: Value, right: Value) -> Value:
    if isinstance(left, dict) and isinstance(right, dict):
        return Scalar.inner(left, right)
    if isinstance(right, Fraction | float):
        left, right = right, left
    if not isinstance(left, Fraction | float):
        raise Unsuited("a product of unknowns")
    if isinstance(right, dict):
        return combined((_nearly(left), right))
    return right.times(left) if isinstance(right, Scalar) else left * right


def _applied(op: str, args: list[Value]) -> Value:
    if args and op in ("add", "mul"):
        return reduce(_sum if op == "add" else _product, args)
    if op == "neg":
        return _product(Fraction(-1), args[0])
    if op == "transpose":
        return args[0]
    if op == "div" and isinstance(args[1], Fraction | float) and args[1]:
        return _product(args[0], 1 / args[1])
    if args and not all(isinstance(arg, Fraction | float) for arg in args):
        return _with_kink(op, args)
    if op in ("min", "max") and len(args) != 2:
        if not args:
            raise Unsuited("an extreme over no terms")
        return reduce(lambda a, b: _applied(op, [a, b]), args)
    value = Evaluator().number(make(op, *map(_literal, args)))
    if isinstance(value, Fraction) and all(isinstance(arg, Fraction) for arg in args):
        return value
    return float(bounds(value)[0])


def _with_kink(op: str, args: list[Value]) -> Scalar:
    first = args[0]
    if op == "pow" and isinstance(first, Scalar) and args[1] in (1, 2):
        return first if args[1] == 1 else first.squared()
    if op == "norm" and isinstance(first, dict):
        op, args = "sqrt", [Scalar.inner(first, first)]
    elif op in ("abs", "norm"):
        op, args = "max", [first, as_scalar(first).times(-1)]
    if op not in ("sqrt", "min", "max"):
        raise Unsuited(f"`{op}` of an unknown")
    return Scalar.of({}, Kink(1, op, tuple(map(as_scalar, args))))
