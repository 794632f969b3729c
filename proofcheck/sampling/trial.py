"""One question in fixed dimensions: judging float points, improving them, and simplifying them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..kernel.language.terms import FALSE
from . import arrays, rationals
from .arrays import Array
from .floats import TOLERANCE, Batch
from .question import Question
from .space import Space, taken

CLEAR = 1e-7  # a margin below minus this is no rounding error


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
        flat = np.concatenate([v[rows].reshape(len(rows), -1) for v in batch.values()], axis=1)
        rows = rows[np.sort(np.unique(flat, axis=0, return_index=True)[1])]
        graded = [rows[judgement.grade[rows] == grade] for grade in range(3)]
        # Overflow looks like an undefined term, so those are taken from the whole range.
        spread = graded[2][most :: max(1, len(graded[2]) // most)]
        return [int(row) for part in (*graded, spread[::-1]) for row in part[:most]]

    def roundings(self, point: Batch) -> Batch:
        """The point to 1, 2, 3 ... digits."""
        each = {
            x: np.concatenate([rationals.rounded(value, digits) for digits in range(1, 16)])
            for x, value in point.items()
        }
        return self.space.repaired(each)

    def simpler(self, point: Batch) -> list[Batch]:
        """A chain of ever simpler points that fail no less tellingly, the simplest first."""
        chain: list[Batch] = []
        if not point:
            return chain
        grade, best = self.judge(point).grade[0], self.cost(point)[0]
        for _ in range(4 if self.question.goal is FALSE else 60):
            batch = self.space.repaired(_neighbours(point))
            judgement = self.judge(batch)
            rows = np.flatnonzero(judgement.fails & (judgement.grade <= grade) & ~judgement.rough)
            costs = self.cost(taken(batch, rows)) if len(rows) else np.array([best])
            if costs.min() >= best - 1e-9:
                break
            point, best = taken(batch, rows[[costs.argmin()]]), costs.min()
            chain.append(point)
        return chain[::-1]


def _neighbours(point: Batch) -> Batch:
    """The point with one variable or one entry simplified, or with everything rescaled."""
    changes: list[Batch] = []
    for x, value in point.items():
        top = np.abs(value).max() or 1
        wholes = [
            0 * value,
            np.eye(value.shape[1], value.shape[2])[None],
            np.sign(value),
            np.abs(value),
        ]
        wholes += [value * factor for factor in (2, 4, 10, 1 / 2, 0.1, 1 / top)]
        wholes += [np.round(value * scale) / scale for scale in (1, 2, 3, 4, 10)]
        wholes += [np.round(value / top * scale) for scale in (1, 2, 3, 5, 10)]
        wholes += [rationals.rounded(value, digits) for digits in (1, 2, 3, 4, 6, 8, 10)]
        if x.data[1] == "sequence":
            index = np.arange(value.shape[-1])
            wholes += [value[..., index.clip(0, end)] for end in index]
            wholes += [value[..., index.clip(1)], *(value * (index < end) for end in index)]
        changes += [{x: whole} for whole in wholes]
        for (_, i, j), entry in np.ndenumerate(value):
            if value.size > 100 or not np.isfinite(entry):
                break
            if x.data[1] == "symmetric" and i > j:
                continue
            sign, whole = np.sign(entry), np.round(entry)
            options = {
                0,
                1,
                -1,
                2,
                0.5,
                whole,
                whole - sign,
                np.round(entry / 2),
                np.round(entry, 1),
            }
            options |= {np.round(entry * 0.9), np.round(entry * 0.99), np.ceil(entry), -entry}
            for option in sorted(options - {entry}):
                changed = value.copy()
                changed[0, i, j] = option
                if x.data[1] == "symmetric":
                    changed[0, j, i] = option
                changes.append({x: changed})
    for factor in (2, 10, 1 / 2, 0.1, -1):
        changes.append({x: value * factor for x, value in point.items()})
    for digits in (1, 2, 3, 4, 6):
        changes.append({x: rationals.rounded(value, digits) for x, value in point.items()})
    return {x: np.concatenate([c.get(x, value) for c in changes]) for x, value in point.items()}
