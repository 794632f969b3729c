"""Finds, in floats, a few inequalities that suffice at every sample of the parameters.

Junker, QuickXplain: preferred explanations and relaxations for over-constrained problems, 2004.
"""

from __future__ import annotations

from collections.abc import Sequence

import clarabel
import numpy as np
from scipy import sparse

from ..sdp.conic import minimised, semidefinite
from ..work import spend
from .parameters import Samples
from .table import Row, Table

_SLACK = 1e-7
_LARGEST = 1e5  # multiplier, so that none tends to infinity


class Selection:
    def __init__(self, table: Table, target: Row, samples: Samples) -> None:
        rows = [*table.rows, target]
        self._grams = table.grams(rows)
        products = (key for gram in self._grams for line in gram.products for key in line)
        keys = dict.fromkeys([*(key for row in rows for key in row), *products])
        self._places = {key: place for place, key in enumerate(keys)}
        values = np.zeros((len(keys), len(rows), samples.count))
        floats = {c: samples.of(c) for c in dict.fromkeys(c for r in rows for c in r.values())}
        spend(30 * len(floats) + values.size // 20)
        for column, row in enumerate(rows):
            for key, c in row.items():
                values[self._places[key], column] = floats[c]
        values = values[..., np.isfinite(values).all(axis=(0, 1))]
        self._values = values / np.maximum(np.abs(values).max(axis=0, initial=0), 1e-12)
        self._spread = range(0, self._values.shape[2], 1 if samples.count < 16 else 2)
        self._hard = [0]  # the samples that have ruled some choice out

    def fewest(self, order: Sequence[int]) -> list[int] | None:
        """A choice with none to spare, which prefers the facts that come first."""
        while self.suffices(order):
            chosen = [] if self.suffices([]) else self._needed([], list(order), False)
            others = (s for s in self._spread if s not in self._hard)
            failing = next((s for s in others if not self._suffices_at(chosen, s)), None)
            if failing is None:
                return sorted(chosen)
            self._hard.insert(0, failing)
        return None

    def _needed(self, kept: list[int], open_: list[int], has_grown: bool) -> list[int]:
        if has_grown and self.suffices(kept):
            return []
        if len(open_) <= 1:
            return open_
        first, second = open_[: len(open_) // 2], open_[len(open_) // 2 :]
        later = self._needed(kept + first, second, True)
        return self._needed(kept + later, first, bool(later)) + later

    def suffices(self, chosen: Sequence[int]) -> bool:
        return bool(self._values.size) and all(self._suffices_at(chosen, s) for s in self._hard)

    def _suffices_at(self, chosen: Sequence[int], sample: int) -> bool:
        """The unknowns are the multipliers and then a margin, which every eigenvalue exceeds."""
        values, count = self._values[:, [*chosen, -1], sample], len(chosen)
        is_left = np.abs(values).max(axis=1) > 1e-13
        parts, cones, is_used = [], [], is_left.copy()
        for gram in self._grams:
            places = np.array([[self._places[key] for key in line] for line in gram.products])
            kept = np.flatnonzero(is_used[places.diagonal()])
            if len(kept):
                # Clarabel takes triangles, with the off-diagonal entries times sqrt(2).
                i, j = np.tril_indices(len(kept))
                keys = places[kept[i], kept[j]]
                entries = values[keys] * np.where(i == j, 1, np.sqrt(0.5))[:, None]
                parts.append(np.column_stack([entries[:, :-1], i == j, entries[:, -1]]))
                cones.append(semidefinite(len(kept)))
                is_left[keys] = False
        equations = np.insert(values[is_left], count, 0, axis=1)
        if np.any((np.abs(equations[:, :-1]).max(axis=1) == 0) & (equations[:, -1] != 0)):
            return False
        bounds = np.vstack([-np.eye(count, count + 2), np.eye(count + 1, count + 2)])
        bounds[count:, :] *= np.append(np.full(count, 1 / _LARGEST), 1)[:, None]
        bounds[count:, -1] = 1
        table = np.vstack([*parts, bounds, equations])
        cones += [clarabel.NonnegativeConeT(len(bounds)), clarabel.ZeroConeT(len(equations))]
        matrix, cost = sparse.csc_matrix(table[:, :-1]), -np.eye(count + 1)[-1]
        answer = minimised(cost, matrix, table[:, -1].copy(), cones, 1e-9, 60)
        if answer is None or "Infeasible" in str(answer.status) or answer.r_prim > 1e-5:
            return False
        return bool(max(-answer.obj_val, -answer.obj_val_dual) > -_SLACK)
