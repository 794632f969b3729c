"""Terms and formulas in floating point, at many points at once. It only guides the search.

A value is an array (points, rows, columns), and NaN where the term is undefined. Each binder adds a
leading axis for its variable. A sequence is a row of its values at 0, 1, 2 ..., and is constant
beyond both ends.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from copy import copy
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from ..kernel.errors import Rejected
from ..kernel.language.binding import integer_range
from ..kernel.language.shapes import Axis, extent
from ..kernel.language.terms import COMPARISONS, INFINITY, Term, rows_of
from . import arrays
from .arrays import Array

Batch: TypeAlias = "dict[Term, Array]"
TOLERANCE = 1e-12  # a formula counts as true where its margin is at least -TOLERANCE
_EQUATION_NOISE = 1e-9
_CELLS = 2_000_000  # the most points times indices that a binder may spread over
_ELEMENTWISE: dict[str, Any] = {
    "neg": np.negative,
    "exp": np.exp,
    "abs": np.abs,
    "re": np.real,
    "im": lambda x: np.imag(x) + 0 * np.real(x),
    "min": np.minimum,
    "max": np.maximum,
    "floor": lambda x: np.floor(x + 4e-16 * np.abs(x) * (x != np.floor(x))),
    "log": lambda x: np.log(np.where(x > 0, x, np.nan)),
    "factorial": np.vectorize(
        lambda x: (
            math.nan if not (x >= 0 and x % 1 == 0) else math.gamma(x + 1) if x < 171 else math.inf
        ),
        otypes=[float],
    ),
    "transpose": arrays.transposed,
    "trace": lambda x: np.trace(x, axis1=-2, axis2=-1)[..., None, None],
    "det": arrays.determinant,
    "inv": arrays.inverse,
    "norm": arrays.norm,
    "sqrt": arrays.square_root,
}


def size(axis: Axis, sizes: Mapping[str, int]) -> int:
    return sum(sizes[part] if isinstance(part, str) else part for part in extent(axis))


class Floats:
    """`reach` is the longest range that is run through. `rough` marks the points at which a range
    was cut short, or a limit or integral estimated, so that values there are guesses."""

    def __init__(self, batch: Mapping[Term, Array], sizes: Mapping[str, int], reach: int = 64):
        self.sizes, self.reach = sizes, reach
        self.count = max((len(value) for value in batch.values()), default=1)
        self.rough = np.zeros(self.count, bool)
        self._values = dict(batch)
        self._outer: Floats | None = None
        self._bound: frozenset[Term] = frozenset()
        self._axes, self._cells = 3, self.count

    def value(self, term: Term) -> Array:
        with np.errstate(all="ignore"):
            value = self._value(term)
        return np.broadcast_to(value, (self.count, *value.shape[-2:]))

    def margin(self, formula: Term, by_sides: bool = False) -> Array:
        """For each point, how well the formula holds, from about -1 to 1; NaN if it is undefined.

        The gap is measured against the summands of both sides, or against the sides themselves.
        """
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._margin(formula, by_sides)[..., 0, 0], (self.count,))

    def holds(self, formula: Term) -> Array:
        return self.margin(formula) >= -TOLERANCE

    def _value(self, term: Term) -> Array:
        if self._outer is not None and self._bound.isdisjoint(term.free):
            return self._outer._value(term)
        if term not in self._values:
            self._values[term] = self._computed(term)
        return self._values[term]

    def _at(self, function: Term, *values: Array) -> Floats:
        inner = copy(self)
        inner._values = dict(zip(function.args[:-1], values, strict=True))
        inner._outer, inner._bound = self, frozenset(inner._values)
        if values[0].ndim > self._axes:
            inner._axes, inner._cells = self._axes + 1, self._cells * len(values[0])
        return inner

    def _call(self, function: Term, *values: Array) -> Array:
        return self._at(function, *values)._value(function.args[-1])

    def _along_new_axis(self, values: Array) -> Array:
        return values.reshape(-1, *(1,) * self._axes)

    def _mark_rough(self, where: Array) -> None:
        self.rough |= where.reshape(-1, where.shape[-3]).any(axis=0)

    def _computed(self, term: Term) -> Array:
        op, args = term.op, term.args
        if op == "num":
            return np.full((1, 1, 1), arrays.to_float(term.data))
        if op in ("pi", "oo"):
            return np.full((1, 1, 1), math.pi if op == "pi" else math.inf)
        if op == "var":
            return np.full((1, 1, 1), float(self.sizes[term.data[0]]))
        if op in ("I", "zeros"):
            rows, columns = (size(axis, self.sizes) for axis in term.shape)
            return np.eye(rows, columns)[None] * (op == "I")
        if op == "if":
            condition = self._margin(args[0])
            chosen = np.where(condition >= -TOLERANCE, self._value(args[1]), self._value(args[2]))
            return np.where(np.isnan(condition), np.nan, chosen)
        if args[0].op == "lambda":
            return self._binder(term)
        values = [self._value(arg) for arg in args]
        if op == "add":
            return arrays.total(values)
        if op == "mul":
            is_scaling = args[0].is_scalar or args[1].is_scalar
            return values[0] * values[1] if is_scaling else values[0] @ values[1]
        if op == "div":
            return np.asarray(values[0] / np.where(values[1] == 0, np.nan, values[1]))
        if op == "pow":
            return arrays.power(*values)
        if op == "blocks":
            return arrays.joined(rows_of(values, term.data))
        if op == "apply":
            table, index = values
            place = np.clip(np.nan_to_num(index), 0, table.shape[-1] - 1).astype(int)
            entry = table[np.arange(len(table))[:, None, None], 0, place]
            return np.where(index % 1 == 0, entry, np.nan)
        result: Array = _ELEMENTWISE[op](*values)
        return result

    def _indices(self, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """The integers of a range, which of them are in it at each point, and where it is bad."""
        is_bad = (low % 1 != 0) | ((high % 1 != 0) & (high != math.inf))
        lengths = np.where(is_bad, 0, high - low + 1)
        count = int(np.clip(lengths.max(), 1, max(1, min(self.reach, _CELLS // self._cells))))
        self._mark_rough(lengths > count)
        indices = low + self._along_new_axis(np.arange(count))
        return indices, indices <= high, is_bad

    def _eigenvalues(self, matrix: Term) -> Array:
        values = arrays.eigenvalues(self._value(matrix))
        return np.moveaxis(
            values.reshape((1,) * (self._axes - 1 - values.ndim) + values.shape), -1, 0
        )[..., None, None]

    def _binder(self, term: Term) -> Array:
        op, (function, *rest) = term.op, term.args
        if op in ("eigsum", "eigprod"):
            spectrum = self._eigenvalues(rest[0])
            each = self._call(function, spectrum) + 0 * spectrum
            return np.asarray(np.real(each.sum(axis=0) if op == "eigsum" else each.prod(axis=0)))
        if op == "recurrence":
            start, state, last = (self._value(rest[i]) for i in (0, 1, 2))
            indices, inside, is_bad = self._indices(start, last)
            for index, goes_on in zip(indices[:-1], inside[1:], strict=True):
                state = np.where(goes_on, self._call(function, index, state), state)
            return np.where(is_bad | (last < start), np.nan, state)
        if op in ("limit", "integral", "root"):
            self.rough[:] = True
            return self._estimate(op, function, [self._value(end) for end in rest])
        indices, inside, is_bad = self._indices(*map(self._value, rest))
        combine, neutral = {
            "sum": (np.sum, 0),
            "prod": (np.prod, 1),
            "sup": (np.max, -math.inf),
            "inf": (np.min, math.inf),
        }[op]
        result = combine(np.where(inside, self._call(function, indices), neutral), axis=0)  # type: ignore[operator]
        return np.where(is_bad | (~inside[0] & (op in ("sup", "inf"))), np.nan, result)

    def _estimate(self, op: str, function: Term, ends: list[Array]) -> Array:
        if op == "limit":
            return self._call(function, np.full((1, 1, 1), float(self.reach)))
        low, high = ends

        def place(t: Array) -> Array:
            return np.asarray(low + np.where(high == math.inf, t / (1 - t), t * (high - low)))

        if op == "integral":
            nodes, weights = map(self._along_new_axis, np.polynomial.legendre.leggauss(48))
            t = (nodes + 1) / 2
            stretch = np.where(high == math.inf, (1 - t) ** -2, high - low) * weights / 2
            return np.asarray((self._call(function, place(t)) * stretch).sum(axis=0))
        t, at_low = np.full((1, 1, 1), 0.5), self._call(function, low)
        for halvings in range(2, 52):
            t = t + np.sign(self._call(function, place(t)) * at_low) / 2**halvings
        return place(t)

    def _margin(self, formula: Term, by_sides: bool = False) -> Array:
        op, args = formula.op, formula.args
        if op == "and":
            parts = (self._margin(arg, by_sides) for arg in args)
            ones: Array = np.ones((1, 1, 1))
            return reduce(np.minimum, parts, ones)
        if op == "defined" and args[0].op in (*COMPARISONS, "and", "invertible"):
            return np.where(np.isnan(self._margin(args[0])), np.nan, 1.0)
        if op == "defined":
            return np.where(np.isnan(arrays.largest(self._value(args[0]))), np.nan, 1.0)
        if op == "invertible":
            return arrays.regularity(self._value(args[0])) - 2 * TOLERANCE
        if op == "eigall":
            spectrum = self._eigenvalues(args[1])
            each = self._at(args[0], spectrum)._margin(args[0].args[-1], by_sides)
            return np.asarray((each + 0 * spectrum.real).min(axis=0))
        if op == "forall":
            return self._margin_on_range(formula, by_sides)
        left, right = map(self._value, args[::-1] if op in ("<", "<=") else args)
        gap = arrays.total([left, -right])
        if by_sides:
            scale = arrays.largest(left) + arrays.largest(right)
        else:
            scale = self._magnitude(args[0]) + self._magnitude(args[1])
        gap = np.where(np.isinf(gap), np.sign(gap), gap / np.where(scale == 0, 1, scale))
        if op == "=":
            return np.minimum(0, _EQUATION_NOISE - arrays.largest(gap))
        if op == "!=":
            return arrays.largest(gap) - 2 * TOLERANCE
        return arrays.positivity(gap) - 2 * TOLERANCE * (op in ("<", ">"))

    def _magnitude(self, term: Term, depth: int = 3) -> Array:
        """How large the term would be without cancellation, which sets its rounding error."""
        if depth and term.op in ("add", "neg"):
            return reduce(np.add, (self._magnitude(arg, depth - 1) for arg in term.args))
        if depth and term.op == "mul":
            return reduce(np.multiply, (self._magnitude(arg, depth - 1) for arg in term.args))
        return arrays.largest(self._value(term))

    def _margin_on_range(self, formula: Term, by_sides: bool) -> Array:
        """Only the start of an infinite range is tried, which does not count as rough."""
        function = formula.args[0]
        guard, body = function.args[-1].args
        try:
            low, high = integer_range(formula)
        except Rejected:
            self.rough[:] = True
            if not function.args[0].is_scalar:
                return np.ones((1, 1, 1))
            step = 1 if function.args[0].data[1] == "integer" else 4
            indices = self._along_new_axis(np.arange(-16, 17) / step)
        else:
            first = np.ceil(self._value(low))
            last = (
                first + 23 if high in (None, INFINITY) or not high else np.floor(self._value(high))
            )
            indices = self._indices(first, last)[0]
        inner = self._at(function, indices)
        applies = inner._margin(guard) + 0 * indices >= -TOLERANCE
        return np.asarray(np.where(applies, inner._margin(body, by_sides), 1).min(axis=0))
