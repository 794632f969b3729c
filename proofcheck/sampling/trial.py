"""One question in fixed dimensions: which float points fail, how tellingly, and how simply."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..kernel.language.terms import conjuncts
from . import arrays, rationals
from .arrays import Array
from .floats import CLEAR, TOLERANCE, Batch
from .question import Question
from .space import Space, taken

_SIMPLEST = 50


class Judgement(NamedTuple):
    """Each field has one entry for each point."""

    fit: Array  # the margin of the hypotheses
    margin: Array  # that of the goal; NaN where it is undefined
    rough: Array

    @property
    def is_inside(self) -> Array:
        return np.asarray(self.fit >= -TOLERANCE)

    @property
    def fails(self) -> Array:
        return np.asarray(self.is_inside & ~(self.margin >= -TOLERANCE))

    @property
    def grade(self) -> Array:
        """How telling a failure is: 0 clearly false, 1 narrowly false or a tie, 2 undefined."""
        return np.where(np.isnan(self.margin), 2, self.margin > -CLEAR)


class Trial(NamedTuple):
    question: Question
    space: Space

    def judge(self, batch: Batch, by_sides: bool = False) -> Judgement:
        floats = self.space.floats(batch)
        fit = floats.margin(self.question.hypotheses)
        return Judgement(fit, floats.margin(self.question.goal, by_sides), floats.rough)

    def cost(self, batch: Batch) -> Array:
        """How hard each point is to read. Roots and eigenvalues count, as evidence states them."""
        floats, goal = self.space.floats(batch), self.question.goal
        values = [*batch.values(), *map(floats.value, self.question.roots)]
        if goal.op == "eigall":
            spectrum = arrays.eigenvalues(floats.value(goal.args[1]))
            values += [np.round(spectrum.real, 14), np.round(spectrum.imag, 14)]
        columns = [value.reshape(floats.count, -1) for value in values]
        return rationals.cost(np.concatenate([np.zeros((floats.count, 1)), *columns], axis=1))

    def suspects(self, batch: Batch, judgement: Judgement, most: int) -> list[int]:
        """The simplest failing points of each grade."""
        rows = np.flatnonzero(judgement.fails)
        if not len(rows):
            return []
        rows = rows[np.lexsort((self.cost(taken(batch, rows)), judgement.rough[rows]))]
        rows = _distinct(batch, rows)
        graded = [rows[judgement.grade[rows] == grade] for grade in range(3)]
        # Overflow looks like an undefined term, so those are taken from the whole range.
        spread = graded[2][most :: max(1, len(graded[2]) // most)]
        return [int(row) for part in (*graded, spread[::-1]) for row in part[:most]]

    def borderline(self, batch: Batch, judgement: Judgement) -> list[int]:
        """Where a series is said to converge: simple points at which a scalar is extreme.
        Floats cannot tell that a series diverges slowly."""
        is_asked = any(part.op == "defined" for part in conjuncts(self.question.goal))
        rows = np.flatnonzero(judgement.is_inside & judgement.rough & ~judgement.fails)
        if not (is_asked and len(rows)):
            return []
        rows = rows[np.argsort(self.cost(taken(batch, rows)), kind="stable")]
        rows = _distinct(batch, rows)[:_SIMPLEST]
        scalars = [values[rows].ravel() for values in batch.values() if values[0].size == 1]
        ends = (rows[pick(values)] for values in scalars for pick in (np.argmin, np.argmax))
        return list(dict.fromkeys(map(int, ends)))

    def roundings(self, point: Batch) -> Batch:
        """The point to 1, 2, 3 ... digits."""
        each = {
            x: np.concatenate([rationals.rounded(value, digits) for digits in range(1, 16)])
            for x, value in point.items()
        }
        return self.space.repaired(each)


def _distinct(batch: Batch, rows: Array) -> Array:
    """The first row of each point, in their order."""
    flat = np.concatenate([v[rows].reshape(len(rows), -1) for v in batch.values()], axis=1)
    return np.asarray(rows[np.sort(np.unique(flat, axis=0, return_index=True)[1])])
