"""Walks a term at one point, and hands each binder to its routine."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextvars import Context
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from ...kernel import limits
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import COMPARISONS, INFINITY, Term, rows_of, variable
from ..operators import MEANINGS
from ..slopes import differential_of
from .errors import NoEstimate, UndefinedAt
from .values import (
    LARGEST_EXPONENT_BITS,
    NOISE_BITS,
    Value,
    as_array,
    binomial,
    factorial,
    is_matrix,
    snapped,
)

Bindings: TypeAlias = "Mapping[Term, Value]"
Routine: TypeAlias = "Callable[[Numeric, Term, Bindings], Value]"

# Bound while an integer index takes real values: `factorial` is then the gamma function.
RELAXED = Context().run(variable, "?relaxed")  # unmetered: a search may be the first to import this
_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


class Numeric:
    """Computes at mpmath's current precision. `routines` handle the operations that bind a
    variable, each to a relative error of about `tolerance`."""

    def __init__(self, digits: int, routines: Mapping[str, Routine]) -> None:
        self.digits = digits
        self.tolerance = mp.mpf(10) ** -digits
        self.routines = routines
        self._constants: dict[tuple[Term, int], Value] = {}

    def value(self, term: Term, bindings: Bindings) -> Value:
        return self._visit(term, bindings, dict(bindings))

    def function(
        self, function: Term, bindings: Bindings, relaxed: bool = False
    ) -> Callable[[Any], Value]:
        """A lambda as a function. Far out it works with more bits, as terms there often cancel."""
        bound, body = function.args
        outer = {**bindings, RELAXED: True} if relaxed else bindings

        def at(x: Any) -> Value:
            with mp.extraprec(64 * min(max(mp.mag(x), 0) // 21, 12)):
                return self.value(body, {**outer, bound: mp.mpf(x)})

        return at

    def integer(self, term: Term, bindings: Bindings) -> int:
        value = snapped(self.value(term, bindings))
        if not mp.isint(value):
            raise UndefinedAt(f"the index {mp.nstr(value)}, which is no integer")
        if mp.mag(value) > LARGEST_EXPONENT_BITS:
            raise NoEstimate("an index is too large")
        return int(value)

    def integer_range(self, term: Term, bindings: Bindings) -> tuple[int, int | None]:
        _, low, high = term.args
        last = None if high is INFINITY else self.integer(high, bindings)
        return self.integer(low, bindings), last

    def holds(self, formula: Term, bindings: Bindings) -> bool:
        if formula.op == "and":
            return all(self.holds(part, bindings) for part in formula.args)
        if formula.op == "or":
            return True in [self.holds(part, bindings) for part in formula.args]
        if formula.op in ("=", "!=") and not formula.args[0].is_scalar:
            left, right = (self.value(side, bindings) for side in formula.args)
            is_tie = abs(left - right).max() <= mp.ldexp(abs(left).max(), NOISE_BITS - mp.prec)
            return bool(is_tie) == (formula.op == "=")
        if formula.op not in COMPARISONS or not formula.args[0].is_scalar:
            raise NoEstimate("only comparisons of scalars can be told numerically")
        left, right = (self.value(side, bindings) for side in formula.args)
        is_tie = abs(left - right) <= mp.ldexp(abs(left), NOISE_BITS - mp.prec)
        return (0 if is_tie else mp.sign(left - right)) in _SIGNS[formula.op]

    def _visit(self, term: Term, bindings: Bindings, done: dict[Term, Value]) -> Value:
        if term in done:
            return done[term]
        if term.free:
            done[term] = self._computed(term, bindings, done)
            return done[term]
        # A routine's answer is only as good as the tolerance, so more bits would not help it.
        key = (term, 0 if term.op in self.routines else mp.prec)
        if key not in self._constants:
            self._constants[key] = self._computed(term, {}, {})
        return self._constants[key]

    def _computed(self, term: Term, bindings: Bindings, done: dict[Term, Value]) -> Value:
        op, args = term.op, term.args
        limits.charge(12 + mp.prec // 30 + (mp.prec // 1000) ** 2)
        if op == "num":
            return mp.mpf(term.data.numerator) / term.data.denominator
        if op in self.routines:
            return self.routines[op](self, term, bindings)
        if op == "if":
            return self._visit(args[1 if self.holds(args[0], bindings) else 2], bindings, done)
        if op in ("I", "zeros"):
            return np.eye(*size_of(term), dtype=object) * mp.mpf(op == "I")
        if op == "blocks":
            cells = [as_array(self._visit(arg, bindings, done)) for arg in args]
            return np.vstack([np.hstack(row) for row in rows_of(cells, term.data)])
        if op in ("diff", "jacobian"):
            return self._derivative(term, self._visit(args[1], bindings, done), bindings)
        if op not in MEANINGS:
            raise NoEstimate("there is no numerical method for part of it")
        values = [self._visit(arg, bindings, done) for arg in args]
        if op == "factorial" and RELAXED in bindings:
            return factorial(values[0], is_relaxed=True)
        if op == "binomial" and RELAXED in bindings:
            return binomial(values[0], values[1], is_relaxed=True)
        value = MEANINGS[op].precise(*values)
        return value.flat[0] if is_matrix(value) and term.is_scalar else value

    def _derivative(self, term: Term, point: Value, bindings: Bindings) -> Value:
        function = term.args[0]
        self.value(function.args[1], {**bindings, function.args[0]: point})
        if not (rule := differential_of(function)):
            raise NoEstimate("there is no numerical method for a derivative in it")
        x, h, slope = rule.function.args

        def along(direction: Any) -> Any:
            return as_array(self.value(slope, {**bindings, x: point, h: shaped(x, direction)}))

        units = np.eye(as_array(point).size, dtype=object) * mp.one
        try:
            each = np.stack([along(unit) for unit in units], axis=-1)
            kinks = each + np.stack([along(-unit) for unit in units], axis=-1)
        except UndefinedAt:
            raise NoEstimate("it is not known whether a derivative in it exists") from None
        if abs(kinks).max() > self.tolerance * abs(each).max():
            raise UndefinedAt("a derivative at a kink")
        return shaped(term, each)


def size_of(term: Term) -> tuple[int, int]:
    rows, columns = map(leaves, term.shape)
    if any(leaf != 1 for leaf in (*rows, *columns)):
        raise NoEstimate("it contains a matrix of any dimension")
    return len(rows), len(columns)


def shaped(like: Term, array: Any) -> Value:
    return array.flat[0] if like.is_scalar else array.reshape(size_of(like))


def is_smooth(term: Term, bound: Term) -> bool:
    """Whether the form of a term makes it analytic in `bound`, where it is defined."""
    seen, waiting = {term}, [term]
    while waiting:
        node = waiting.pop()
        if bound in node.free:
            if node.op in MEANINGS:
                is_analytic = MEANINGS[node.op].is_smooth
            elif node.op == "if":
                is_analytic = bound not in node.args[0].free
            else:
                is_analytic = node.op in ("var", "blocks")
            if not is_analytic:
                return False
            waiting += set(node.args) - seen
            seen.update(node.args)
    return True
