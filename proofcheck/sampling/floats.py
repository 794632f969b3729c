"""Terms and formulas in floating point, at many points at once. It only guides the search.

A value is an array (points, rows, columns), and NaN where the term is undefined. Each binder adds a
leading axis for its variable. A point has one outcome, so a mean is its argument: that is a
probability space, on which no true formula fails. `outcomes` writes larger ones out.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial, reduce
from typing import TypeAlias

import numpy as np

from ..kernel import limits
from ..kernel.errors import Rejected
from ..kernel.language.binding import integer_range
from ..kernel.language.shapes import extent, factors
from ..kernel.language.terms import (
    COMPARISONS,
    INFINITY,
    NAMED_RELATIONS,
    RANDOM_RELATIONS,
    Term,
    make,
    rows_of,
    system_of,
)
from . import arrays, slopes
from .arrays import Array
from .operators import MEANINGS
from .sorts import TABLE

Batch: TypeAlias = "dict[Term, Array]"
TOLERANCE = 1e-12  # a formula counts as true where its margin is at least -TOLERANCE
CLEAR = 1e-7  # a margin below minus this is no rounding error
_EQUATION_NOISE = 1e-9
_CELLS = 2_000_000  # the most points times indices that a binder may spread over
_SLOPE_CELLS = 20_000_000  # the most points times directions times entries in a derivative
_ORDERED = frozenset(("floor", "ceil", "sign", "factorial", "binomial", "min", "max"))
_CALL_WORK, _ENTRIES_PER_UNIT = 25, 30
_REDUCTIONS: dict[str, tuple[np.ufunc, float]] = {
    "sum": (np.add, 0),
    "prod": (np.multiply, 1),
    "sup": (np.maximum, -math.inf),
    "inf": (np.minimum, math.inf),
}


def shape_of(term: Term, sizes: Mapping[str, int]) -> tuple[int, int]:
    rows, columns = (
        sum(
            math.prod(sizes[name] for name in factors(part)) if isinstance(part, str) else part
            for part in extent(axis)
        )
        for axis in term.shape
    )
    return rows, columns


ASYMPTOTIC = ("eventually", "big_o", "little_o")


class Floats:
    """`reach` is the longest range that is run through. `rough` marks the points at which a range
    was cut short, or a limit or integral estimated, so that values there are guesses."""

    def __init__(self, batch: Mapping[Term, Array], sizes: Mapping[str, int], reach: int = 64):
        self.batch, self.sizes, self.reach = batch, sizes, reach
        self.count = max((len(value) for value in batch.values()), default=1)
        self.rough = np.zeros(self.count, bool)
        self._values = dict(batch)
        self._outer: Floats | None = None
        self._bound: frozenset[Term] = frozenset()
        self._axes, self._cells = 3, self.count
        self._differentials: dict[Term, slopes.Differential | None] = {}

    def branched(self) -> Floats:
        """The same points. What the copy evaluates leaves no mark on this one."""
        other = copy(self)
        other.rough, other._values = self.rough.copy(), dict(self._values)
        return other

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

    def clearly_fails(self, formula: Term) -> bool:
        """Whether it is false at some point, by more than rounding or a guess explains."""
        return bool(((self.margin(formula) < -CLEAR) & ~self.rough).any())

    def _value(self, term: Term) -> Array:
        if self._outer is not None and self._bound.isdisjoint(term.free):
            return self._outer._value(term)
        if term not in self._values:
            self._values[term] = value = self._computed(term)
            limits.charge(_CALL_WORK + value.size // _ENTRIES_PER_UNIT)
        return self._values[term]

    def _at(self, function: Term, *values: Array) -> Floats:
        inner = copy(self)
        inner._values = dict(zip(function.args[:-1], values, strict=True))
        inner._outer, inner._bound = self, frozenset(inner._values)
        widest = max(values, key=np.ndim)
        if widest.ndim > self._axes:
            inner._axes, inner._cells = self._axes + 1, self._cells * len(widest)
        return inner

    def _call(self, function: Term, *values: Array) -> Array:
        return self._at(function, *values)._value(function.args[-1])

    def _along_new_axis(self, values: Array) -> Array:
        return values.reshape(-1, *(1,) * self._axes)

    def _mark_rough(self, where: Array) -> None:
        self.rough |= where.reshape(-1, where.shape[-3]).any(axis=0)

    def _computed(self, term: Term) -> Array:
        op, args = term.op, term.args
        if op in _ORDERED:
            return MEANINGS[op].batched(*(arrays.if_real(self._value(arg)) for arg in args))
        if op in MEANINGS:
            return MEANINGS[op].batched(*map(self._value, args))
        return FORMS[op](self, term)

    def _number(self, term: Term) -> Array:
        return arrays.constant(arrays.to_float(term.data))

    def _dimension(self, term: Term) -> Array:
        """Every other variable has its value in the batch."""
        return arrays.constant(float(self.sizes[term.data[0]]))

    def _diagonal(self, term: Term) -> Array:
        return np.eye(*shape_of(term, self.sizes))[None] * (term.op == "I")

    def _blocks(self, term: Term) -> Array:
        return arrays.joined(rows_of([self._value(cell) for cell in term.args], term.data))

    def _choice(self, term: Term) -> Array:
        condition, branches = self._margin(term.args[0]), map(self._value, term.args[1:])
        return np.where(np.isnan(condition), np.nan, np.where(condition >= -TOLERANCE, *branches))

    def _application(self, term: Term) -> Array:
        return TABLE.at(*map(self._value, term.args))

    def _indices(self, low: Array, high: Array) -> tuple[Array, Array, Array]:
        """The integers of a range, which of them are in it at each point, and where it is bad."""
        low, high = arrays.if_real(low), arrays.if_real(high)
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

    def _over_spectrum(self, term: Term) -> Array:
        spectrum = self._eigenvalues(term.args[1])
        each = self._call(term.args[0], spectrum) + 0 * spectrum
        return np.asarray(np.real(each.sum(axis=0) if term.op == "eigsum" else each.prod(axis=0)))

    def _recurrence(self, term: Term) -> Array:
        start, state, last = map(self._value, term.args[1:])
        indices, inside, is_bad = self._indices(start, last)
        for index, goes_on in zip(indices[:-1], inside[1:], strict=True):
            state = np.where(goes_on, self._call(term.args[0], index, state), state)
        return np.where(is_bad | (last < start), np.nan, state)

    def _coupled(self, term: Term) -> Array:
        steps, firsts, which = system_of(term)
        start, last = self._value(term.args[-3]), self._value(term.args[-1])
        indices, inside, is_bad = self._indices(start, last)
        states = [self._value(first) for first in firsts]
        for index, goes_on in zip(indices[:-1], inside[1:], strict=True):
            states = [
                np.where(goes_on, self._call(step, index, *states), state)
                for step, state in zip(steps, states, strict=True)
            ]
        return np.where(is_bad | (last < start), np.nan, states[which])

    def _entries(self, term: Term) -> Array:
        indices = self._along_new_axis(np.arange(1.0, shape_of(term, self.sizes)[0] + 1))
        each = self._call(term.args[0], indices) + 0 * indices
        return np.asarray(np.moveaxis(each[..., 0], 0, -2))

    def _derivative(self, term: Term) -> Array:
        function, point = term.args[0], self._value(term.args[1])
        count = math.prod(point.shape[-2:])
        if self._cells * count**2 > _SLOPE_CELLS:
            return self._unknown(term)
        units = np.eye(count).reshape(count, *(1,) * (self._axes - 2), *point.shape[-2:])
        each = self._slopes(function, point, units) + 0 * units[..., :1, :1]
        each = np.moveaxis(each, 0, -1)
        return each.reshape(*each.shape[:-3], *shape_of(term, self.sizes))

    def _slopes(self, function: Term, point: Array, directions: Array) -> Array:
        """By the kernel's differential, and by differences where that has no value."""
        if function not in self._differentials:
            self._differentials[function] = slopes.differential_of(function)
        value = self._call(function, point)
        known, is_open = value * np.nan, ~np.isnan(arrays.largest(value))
        if rule := self._differentials[function]:
            known = self._call(rule.function, point, directions) + 0 * value
            is_open = is_open & np.isnan(arrays.largest(known))
            if rule.has_kinks:
                known = slopes.two_sided(known, self._call(rule.function, point, -directions))
        if not is_open.any():
            return known
        guess, is_doubtful = slopes.by_differences(partial(self._call, function), point, directions)
        self._mark_rough(is_open & is_doubtful)
        return np.where(is_open, guess, known)

    def _unknown(self, term: Term) -> Array:
        """A function has values once `functions` has put a formula in its place."""
        self.rough[:] = True
        return np.full((1, *shape_of(term, self.sizes)), np.nan)

    def _over_range(self, term: Term) -> Array:
        indices, inside, is_bad = self._indices(*map(self._value, term.args[1:]))
        combine, neutral = _REDUCTIONS[term.op]
        result = combine.reduce(np.where(inside, self._call(term.args[0], indices), neutral))
        return np.where(is_bad | (~inside[0] & math.isinf(neutral)), np.nan, result)

    def _first(self, term: Term) -> Array:
        low, high = map(self._value, term.args[1:])
        indices, inside, is_bad = self._indices(low, high)
        events = self._call(term.args[0], indices)
        found = np.where(inside & (events != 0), indices + 0 * events, high).min(axis=0)
        return np.where(is_bad | (high < low), np.nan, found)

    def _mean(self, term: Term) -> Array:
        return self._value(term.args[0])

    def _limit(self, term: Term) -> Array:
        self.rough[:] = True
        return self._call(term.args[0], arrays.constant(float(self.reach)))

    def _integral(self, term: Term) -> Array:
        self.rough[:] = True
        low, high = map(self._value, term.args[1:])
        nodes, weights = map(self._along_new_axis, np.polynomial.legendre.leggauss(48))
        t = (nodes + 1) / 2
        stretch = np.where(high == math.inf, (1 - t) ** -2, high - low) * weights / 2
        return np.asarray((self._call(term.args[0], _place(low, high, t)) * stretch).sum(axis=0))

    def _root(self, term: Term) -> Array:
        self.rough[:] = True
        function, (low, high) = term.args[0], map(self._value, term.args[1:])
        t, at_low = arrays.constant(0.5), self._call(function, low)
        for halvings in range(2, 52):
            t = t + np.sign(self._call(function, _place(low, high, t)) * at_low) / 2**halvings
        return _place(low, high, t)

    def _margin(self, formula: Term, by_sides: bool = False) -> Array:
        op, args = formula.op, formula.args
        if op == "and":
            parts = (self._margin(arg, by_sides) for arg in args)
            ones: Array = np.ones((1, 1, 1))
            return reduce(np.minimum, parts, ones)
        if op == "or":  # every part must be defined
            return reduce(np.maximum, (self._margin(arg, by_sides) for arg in args))
        if op == "defined" and args[0].op in (*COMPARISONS, "and", "or", "invertible"):
            return np.where(np.isnan(self._margin(args[0])), np.nan, 1.0)
        if op == "defined":
            return np.where(np.isnan(arrays.largest(self._value(args[0]))), np.nan, 1.0)
        if op in RANDOM_RELATIONS:
            return self._margin(make("defined", args[0]))
        if op == "invertible":
            return arrays.regularity(self._value(args[0])) - 2 * TOLERANCE
        if op == "eigall":
            spectrum = self._eigenvalues(args[1])
            each = self._at(args[0], spectrum)._margin(args[0].args[-1], by_sides)
            return np.asarray((each + 0 * spectrum.real).min(axis=0))
        if op == "forall":
            return self._margin_on_range(formula, by_sides)
        if op in (*NAMED_RELATIONS, "exists"):  # no finite number of values shows it false
            self.rough[:] = True
            return self._margin_far_out(formula) if op in ASYMPTOTIC else np.ones((1, 1, 1))
        if op not in COMPARISONS:
            raise NotImplementedError(f"floats have no meaning for `{op}`")
        left, right = map(self._value, args[::-1] if op in ("<", "<=") else args)
        gap = arrays.total([left, -right])
        limits.charge(3 * (_CALL_WORK + gap.size // _ENTRIES_PER_UNIT))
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

    def _margin_far_out(self, formula: Term) -> Array:
        """A guess from large indices, or from smaller ones where floats do not reach those."""

        def at(function: Term, index: float) -> Floats:
            return self._at(function, np.full((1, 1, 1), index))

        def ratio(index: float) -> Array:
            pairs = (
                [at(f, k)._value(f.args[-1]) for f in formula.args] for k in (index, index + 1)
            )
            sizes = ((arrays.largest(small), arrays.largest(large)) for small, large in pairs)
            return np.asarray(np.maximum(*(np.where(a == 0, 0, a / b) for a, b in sizes)))

        def guess(near: float, far: float) -> Array:
            function = formula.args[0]
            if formula.op == "eventually":
                return np.minimum(
                    *(at(function, near + i)._margin(function.args[1]) for i in (0, 1))
                )
            early, late = ratio(near), ratio(far)
            allowed = early * (1.5 if formula.op == "big_o" else 0.8)
            return np.where(late == 0, 1, (allowed - late) / (allowed + late))

        is_stepwise = any(function.binders > 1 for function in formula.args)
        margin = guess(20, 200)
        if not is_stepwise:
            later = guess(2000, 1e9)
            margin = np.where(np.isnan(later), margin, later)
        return np.where(np.isnan(margin), 0, margin)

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


def _place(low: Array, high: Array, t: Array) -> Array:
    """From `low` to `high` as t goes from 0 to 1."""
    return np.asarray(low + np.where(high == math.inf, t / (1 - t), t * (high - low)))


FORMS: dict[str, Callable[[Floats, Term], Array]] = {
    "num": Floats._number,
    "var": Floats._dimension,
    "blocks": Floats._blocks,
    "if": Floats._choice,
    "apply": Floats._application,
    "recurrence": Floats._recurrence,
    "coupled": Floats._coupled,
    "entries": Floats._entries,
    **dict.fromkeys(("diff", "jacobian"), Floats._derivative),
    **dict.fromkeys(("call", "grad", "prox", "least_subgradient"), Floats._unknown),
    "first": Floats._first,
    **dict.fromkeys(("E", "given"), Floats._mean),
    "limit": Floats._limit,
    "integral": Floats._integral,
    "root": Floats._root,
    **dict.fromkeys(("I", "zeros"), Floats._diagonal),
    **dict.fromkeys(("eigsum", "eigprod"), Floats._over_spectrum),
    **dict.fromkeys(_REDUCTIONS, Floats._over_range),
}
