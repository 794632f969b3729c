"""Simple weights under which several inequalities each follow from their facts, in floats."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import clarabel
import numpy as np
from scipy import sparse

from ..sdp.conic import minimised, semidefinite
from ..sdp.interior_point import Array

_SLACK = 2e-7
_LARGEST = 200.0
_DENOMINATORS = (1, 2, 4, 3, 8, 6, 16, 64)


class Condition(NamedTuple):
    """`target @ (weights, 1)` less nonnegative multiples of `facts` is to be a sum of squares.
    Each row is for one monomial. Each of `grams` gives the row of the product of two vectors."""

    target: Array
    facts: Array
    grams: list[Array]


class Program:
    """Its unknowns are the weights, a slack on each diagonal, and the multipliers."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self.count = conditions[0].target.shape[1] - 1
        shared, own, self._cones = [], [], []
        for target, facts, grams in conditions:
            facts = facts / np.maximum(np.abs(facts).max(axis=0, initial=0), 1e-12)
            table = np.column_stack(
                [target / np.abs(target).max() ** 0.5, 0 * target[:, 0], -facts]
            )
            is_left, rows = np.abs(table).max(axis=1) > 1e-13, []
            for places in grams:
                # Clarabel takes triangles, with the off-diagonal entries times sqrt(2).
                i, j = np.tril_indices(len(places))
                rows.append(table[places[i, j]] * np.where(i == j, 1, np.sqrt(0.5))[:, None])
                rows[-1][:, self.count + 1] = i == j
                self._cones.append(semidefinite(len(places)))
                is_left[places[i, j]] = False
            rows += [np.eye(facts.shape[1], table.shape[1], self.count + 2), table[is_left]]
            self._cones.append(clarabel.NonnegativeConeT(facts.shape[1]))
            self._cones.append(clarabel.ZeroConeT(int(is_left.sum())))
            block = np.vstack(rows)
            shared.append(block[:, : self.count + 2])
            own.append(block[:, self.count + 2 :])
        self._shared, self._own = np.vstack(shared), sparse.block_diag(own, format="csc")
        self._own.eliminate_zeros()

    def solution(self, fixed: dict[int, Fraction]) -> Array | None:
        """Weights well inside what is feasible, with these ones fixed."""
        weights = np.zeros(self.count)
        weights[list(fixed)] = list(map(float, fixed.values()))
        free = [i for i in range(self.count) if i not in fixed]
        constant = self._shared[:, : self.count] @ weights + self._shared[:, self.count]
        columns = sparse.csc_matrix(self._shared[:, [*free, self.count + 1]])
        matrix = sparse.hstack([columns, self._own])
        box = sparse.eye(len(free) + 1, matrix.shape[1])
        limits = np.append(np.full(len(free), _LARGEST), 0)
        matrix = sparse.vstack([-matrix, -box, box], format="csc")
        bounds = np.concatenate([constant, limits, np.full(len(free) + 1, _LARGEST)])
        cost = np.eye(1, matrix.shape[1], len(free))[0]
        cones = [*self._cones, clarabel.NonnegativeConeT(2 * len(limits))]
        answer = minimised(cost, matrix, bounds, cones, 1e-9, 50)
        if answer is None or "Infeasible" in str(answer.status) or answer.r_prim > 1e-5:
            return None
        weights[free] = answer.x[: len(free)]
        return weights if min(answer.obj_val, answer.obj_val_dual) < _SLACK else None


def simple_weights(program: Program, groups: Sequence[Sequence[int]]) -> list[Fraction] | None:
    """Drop what groups can be dropped, in order, and then round the weights one at a time."""
    fixed: dict[int, Fraction] = {}
    weights = program.solution(fixed)
    if weights is None:
        return None

    def fix(values: dict[int, Fraction]) -> bool:
        nonlocal weights
        assert weights is not None
        is_there = all(abs(weights[i] - value) < 1e-5 for i, value in values.items())
        found = weights if is_there else program.solution(fixed | values)
        if found is not None:
            weights = found
            fixed.update(values)
        return found is not None

    for group in groups:
        fix(dict.fromkeys(group, Fraction(0)))
    for index in (index for group in groups for index in group):
        if index not in fixed and not any(fix({index: near}) for near in _near(weights[index])):
            # A tight rate leaves the solver no room, so the exact proof is left to judge.
            if not (forced := _forced(weights[index])):
                return None
            fixed[index] = forced[0]
    return [fixed[index] for index in range(program.count)]


def _roundings(value: float) -> list[Fraction]:
    return [Fraction(round(value * below), below) for below in _DENOMINATORS]


def _forced(value: float) -> list[Fraction]:
    return [rounding for rounding in _roundings(value)[:-2] if abs(rounding - value) < 2e-3]


def _near(value: float) -> Iterator[Fraction]:
    yield from dict.fromkeys([*_forced(value)[:1], Fraction(0), *_roundings(value)])
