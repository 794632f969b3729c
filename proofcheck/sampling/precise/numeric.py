"""The value of a term in floating point. Nothing here is trusted."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from ...kernel.language.shapes import leaves
from ...kernel.language.terms import COMPARISONS, INFINITY, Term, rows_of, variable
from .errors import NoEstimate, UndefinedAt

Real: TypeAlias = Any  # an mpf
Value: TypeAlias = Any  # an mpf, or for a matrix a numpy array of them
Bindings: TypeAlias = "Mapping[Term, Value]"
Routine: TypeAlias = "Callable[[Numeric, Term, Bindings], Value]"

# Bound while an integer index takes real values: `factorial` is then the gamma function.
RELAXED = variable("?relaxed")
_NOISE_BITS = 16
_LARGEST_EXPONENT_BITS = 20_000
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
        value = _snapped(self.value(term, bindings))
        if not mp.isint(value):
            raise UndefinedAt(f"the index {mp.nstr(value)}, which is no integer")
        if mp.mag(value) > _LARGEST_EXPONENT_BITS:
            raise NoEstimate("an index is too large")
        return int(value)

    def integer_range(self, term: Term, bindings: Bindings) -> tuple[int, int | None]:
        _, low, high = term.args
        last = None if high is INFINITY else self.integer(high, bindings)
        return self.integer(low, bindings), last

    def holds(self, formula: Term, bindings: Bindings) -> bool:
        if formula.op == "and":
            return all(self.holds(part, bindings) for part in formula.args)
        if formula.op not in COMPARISONS or not formula.args[0].is_scalar:
            raise NoEstimate("only comparisons of scalars can be told numerically")
        left, right = (self.value(side, bindings) for side in formula.args)
        is_tie = abs(left - right) <= mp.ldexp(abs(left), _NOISE_BITS - mp.prec)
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
        if op == "num":
            return mp.mpf(term.data.numerator) / term.data.denominator
        if op in self.routines:
            return self.routines[op](self, term, bindings)
        if op == "if":
            return self._visit(args[1 if self.holds(args[0], bindings) else 2], bindings, done)
        if op in ("I", "zeros"):
            return np.eye(*size_of(term), dtype=object) * mp.mpf(op == "I")
        if op in ("lambda", "var"):
            raise NoEstimate("there is no numerical method for part of it")
        values = [self._visit(arg, bindings, done) for arg in args]
        if op == "add":
            return reduce(operator.add, values)
        if op == "neg":
            return -values[0]
        if op == "div":
            if not values[1]:
                raise UndefinedAt("a division by zero")
            return values[0] / values[1]
        if op == "mul" and (args[0].is_scalar or args[1].is_scalar):
            return values[1] * values[0] if args[0].is_scalar else values[0] * values[1]
        if op != "blocks" and all(arg.is_scalar for arg in args):
            return _scalar(op, values, RELAXED in bindings)
        return shaped(term, _matrix(term, [as_array(value) for value in values]))


def size_of(term: Term) -> tuple[int, int]:
    rows, columns = map(leaves, term.shape)
    if any(leaf != 1 for leaf in (*rows, *columns)):
        raise NoEstimate("it contains a matrix of any dimension")
    return len(rows), len(columns)


def as_array(value: Value) -> Any:
    return value if isinstance(value, np.ndarray) else np.array([[value]], dtype=object)


def shaped(like: Term, array: Any) -> Value:
    return array.flat[0] if like.is_scalar else array.reshape(size_of(like))


def is_smooth(term: Term, bound: Term) -> bool:
    """Whether the form of a term makes it analytic in `bound`, where it is defined."""
    seen, waiting = {term}, [term]
    while waiting:
        node = waiting.pop()
        if bound in node.free:
            is_jump = node.op == "if" and bound in node.args[0].free
            if is_jump or node.op in ("floor", "abs", "min", "max", "norm", "lambda"):
                return False
            if any(arg.op == "lambda" for arg in node.args):
                return False
            waiting += set(node.args) - seen
            seen.update(node.args)
    return True


def _snapped(x: Real) -> Real:
    """The integer that x is but for rounding, or else x."""
    nearest = mp.nint(x)
    return nearest if abs(x - nearest) <= mp.ldexp(abs(x), _NOISE_BITS - mp.prec) else x


def _scalar(op: str, values: list[Real], relaxed: bool) -> Real:
    if op == "pi":
        return +mp.pi
    x, y = values[0], values[-1]
    if op == "pow":
        return _power(x, y)
    if op in ("min", "max"):
        return min(x, y) if op == "min" else max(x, y)
    if op in ("exp", "factorial") and mp.mag(x) > _LARGEST_EXPONENT_BITS:
        return _beyond_range(x < 0 and op == "exp")
    x = _snapped(x) if op in ("floor", "factorial") else x
    is_outside = (
        (op in ("log", "sqrt", "factorial") and x < 0)
        or (op in ("log", "inv") and not x)
        or (op == "factorial" and not relaxed and not mp.isint(x))
    )
    if is_outside:
        raise UndefinedAt(f"{op}({mp.nstr(x)})")
    if op in ("exp", "log", "sqrt", "floor", "factorial"):
        return getattr(mp, op)(x)
    return 1 / x if op == "inv" else abs(x) if op in ("abs", "norm") else x


def _power(base: Real, exponent: Real) -> Real:
    exponent = _snapped(exponent) if base < 0 else exponent
    if (base < 0 and not mp.isint(exponent)) or (not base and exponent < 0):
        raise UndefinedAt(f"({mp.nstr(base)})^({mp.nstr(exponent)})")
    if not base or mp.mag(exponent) < 32:
        return base**exponent
    if mp.mag(exponent) > _LARGEST_EXPONENT_BITS:
        return _beyond_range(abs(base) != 1 and (abs(base) < 1) == (exponent > 0))
    sign = -1 if base < 0 and int(exponent) % 2 else 1
    return sign * mp.exp(exponent * mp.log(abs(base)))  # quicker than repeated squaring


def _beyond_range(is_tiny: bool) -> Real:
    if not is_tiny:
        raise NoEstimate("a number in it is too large to represent")
    return mp.zero


def _matrix(term: Term, values: list[Any]) -> Any:
    op, first = term.op, values[0]
    if op == "blocks":
        return np.vstack([np.hstack(row) for row in rows_of(values, term.data)])
    if op == "mul":
        return first @ values[1]
    if op == "transpose":
        return first.T
    if op == "trace":
        return as_array(first.trace())
    matrix = mp.matrix(first.tolist())
    if op == "det":
        return as_array(mp.mpf(mp.det(matrix)))
    if op == "norm":
        return as_array(max(mp.svd_r(matrix, compute_uv=False)))
    if op not in ("inv", "pow"):
        raise NoEstimate(f"there is no numerical method for `{op}` of a matrix")
    try:
        return np.array((matrix ** (-1 if op == "inv" else int(values[1][0, 0]))).tolist())
    except ZeroDivisionError:
        raise UndefinedAt("the inverse of a singular matrix") from None
