"""Float values with an estimate of their rounding error.

Each point is evaluated once plainly, and several times with noise added after every operation. How
far those results scatter shows how much the formula magnifies rounding at that point.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum

import numpy as np

from ..kernel.language.terms import COMPARISONS, Term, is_integer, make
from . import arrays
from .arrays import Array, largest, transposed
from .floats import Floats
from .operators import MEANINGS
from .sorts import sort_of

NOISE = 1e-14
_COPIES = 5
_SAFETY = 100
_UNDERFLOW = 1e-280
_EXACT_INTEGERS = 2.0**53
_SINGULAR = 1e13  # as a condition number


class Truth(IntEnum):
    """Ordered so that a conjunction is the least of its parts."""

    FAILS = 0
    DOUBTFUL = 1  # undefined, overflowing, or a tie where a strict relation is wanted
    HOLDS = 2


def _is_regular(x: Array) -> Array:
    """By the condition number: a determinant says little in high dimensions."""
    condition = np.linalg.cond(np.nan_to_num(x), 1)[..., None, None]
    return np.asarray((np.abs(condition) < _SINGULAR) & np.isfinite(largest(x)))


def _inverse(x: Array) -> Array:
    is_regular = _is_regular(x)
    return np.where(is_regular, np.linalg.inv(np.where(is_regular, x, np.eye(x.shape[-1]))), np.nan)


class _Noisy(Floats):
    def __init__(self, batch: Mapping[Term, Array], sizes: Mapping[str, int], points: int) -> None:
        self._rng = np.random.default_rng(0)
        self._noise = np.tile([0.0] + [NOISE] * (_COPIES - 1), points).reshape(-1, 1, 1)
        copies = {x: self._jolted(x, values.repeat(_COPIES, axis=0)) for x, values in batch.items()}
        super().__init__(copies, sizes)
        self.count = self._cells = points * _COPIES
        self.rough = np.zeros(self.count, bool)

    def _jolted(self, term: Term, value: Array) -> Array:
        if term.op in ("oo", "I", "zeros"):
            return value
        value = np.where(np.isinf(value), np.nan, value)
        is_drawn = term.op == "var" and term.data[1] != "dim"
        size = sort_of(term).magnitude(value) if is_drawn else largest(value)
        if is_integer(term):
            if not (size > _EXACT_INTEGERS).any():
                return value
            size = size * (size > _EXACT_INTEGERS)
        elif term.op in MEANINGS and (is_lost := size < _UNDERFLOW).any():
            for arg in term.args:  # a zero that no argument explains may be an underflow
                is_lost = is_lost & (largest(self._value(arg)) != 0)
            value = value + _UNDERFLOW * (is_lost & (self._noise > 0))
        scale = self._noise * size
        shape = np.broadcast_shapes(scale.shape, value.shape)
        return np.asarray(value + scale * self._rng.standard_normal(shape))

    def _computed(self, term: Term) -> Array:
        if term.op == "pinv":  # near the cutoff, floats cannot tell the rank
            sizes = arrays.singular_values(self._value(term.args[0]))
            shares = sizes / sizes[..., :1, :] / arrays.RANK_CUTOFF
            self._mark_rough(largest((shares > 0.3) & (shares < 1e3)))
        if term.op not in ("inv", "det", "pow") or term.args[0].is_scalar:
            return self._jolted(term, super()._computed(term))
        value = self._value(term.args[0])
        if term.op == "pow":
            exponent = self._value(term.args[1])
            if (exponent < 0).any():
                value = np.where(exponent < 0, _inverse(value), value)
            return self._jolted(term, arrays.power(value, np.abs(exponent)))
        value = _inverse(value) if term.op == "inv" else np.linalg.det(value)[..., None, None]
        return self._jolted(term, value)

    def _margin(self, formula: Term, by_sides: bool = False) -> Array:
        if formula.op == "invertible":
            return np.where(_is_regular(self._value(formula.args[0])), 1.0, np.nan)
        return super()._margin(formula, by_sides)


class Estimates:
    """Every answer has one row for each point of the batch."""

    def __init__(self, batch: Mapping[Term, Array], sizes: Mapping[str, int]) -> None:
        self.count = max(map(len, batch.values()), default=1)
        with np.errstate(all="ignore"):
            self._floats = _Noisy(batch, sizes, self.count)

    @property
    def is_rough(self) -> Array:
        """Where something evaluated so far was cut short or guessed, as an infinite sum is."""
        return np.asarray(self._floats.rough.reshape(-1, _COPIES).any(axis=1))

    def value(self, term: Term) -> Array:
        return self._floats.value(term)[::_COPIES]

    def error(self, term: Term) -> Array:
        """For any one entry; NaN where rounding alone can make the term undefined."""
        copies = self._floats.value(term).reshape(self.count, _COPIES, -1)
        with np.errstate(all="ignore"):
            scatter = np.abs(copies - copies[:, :1]).max(axis=(1, 2))
            return np.asarray(_SAFETY * scatter + NOISE * np.abs(copies[:, 0]).max(axis=1))

    def truth(self, formula: Term) -> Array:
        """A `Truth` for each point. An equation or a weak order holds if it does up to rounding."""
        with np.errstate(all="ignore"):
            if formula.op == "and":
                return np.asarray(
                    np.min(
                        [np.full(self.count, Truth.HOLDS), *map(self.truth, formula.args)], axis=0
                    )
                )
            if formula.op == "or":
                best = np.max([*map(self.truth, formula.args)], axis=0)
                is_defined = self._floats.holds(make("defined", formula))[::_COPIES]
                return np.where(is_defined, best, Truth.DOUBTFUL)
            holds, fails = (self._compared if formula.op in COMPARISONS else self._by_margin)(
                formula
            )
        return np.where(fails, Truth.FAILS, np.where(holds, Truth.HOLDS, Truth.DOUBTFUL))

    def _compared(self, formula: Term) -> tuple[Array, Array]:
        op, (left, right) = formula.op, formula.args
        gap, error = self.value(left) - self.value(right), self.error(left) + self.error(right)
        distance = largest(gap)[:, 0, 0]
        if op == "=":
            return distance <= error, distance > error
        if op == "!=":
            return distance > error, np.zeros(self.count, bool)
        gap = np.nan_to_num(-gap if op in ("<", "<=") else gap)
        least = np.linalg.eigvalsh(gap / 2 + transposed(gap) / 2)[:, 0]
        is_skew = largest(gap - transposed(gap))[:, 0, 0] > 2 * error
        error = error * np.sqrt(gap.shape[-1])
        return least > error if op in ("<", ">") else least >= -error, is_skew | (least < -error)

    def _by_margin(self, formula: Term) -> tuple[Array, Array]:
        margins = self._floats.margin(formula).reshape(-1, _COPIES)
        error = 1e-6 + _SAFETY * np.ptp(margins, axis=1)
        return margins[:, 0] >= -1e-12, margins[:, 0] < -error
