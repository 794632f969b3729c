"""From a failing point to one that fails as tellingly, and is easier to read."""

from __future__ import annotations

import numpy as np

from . import rationals
from .floats import Batch
from .sorts import sort_of
from .space import taken
from .trial import Trial

_STEPS = 60


def shrunk(trial: Trial, point: Batch) -> list[Batch]:
    """A chain of ever simpler points, the simplest first."""
    chain: list[Batch] = []
    if not point:
        return chain
    grade, best = trial.judge(point).grade[0], trial.cost(point)[0]
    for _ in range(_STEPS):
        batch = trial.space.repaired(_neighbours(point))
        judgement = trial.judge(batch)
        rows = np.flatnonzero(judgement.fails & (judgement.grade <= grade) & ~judgement.rough)
        costs = trial.cost(taken(batch, rows)) if len(rows) else np.array([best])
        if costs.min() >= best - 1e-9:
            break
        point, best = taken(batch, rows[[costs.argmin()]]), costs.min()
        chain.append(point)
    return chain[::-1]


def _neighbours(point: Batch) -> Batch:
    """The point with one variable or one entry simplified, or with everything rescaled."""
    changes = [{x: other} for x, value in point.items() for other in sort_of(x).simpler(value)]
    for factor in (2, 10, 1 / 2, 0.1, -1):
        changes.append({x: value * factor for x, value in point.items()})
    for digits in (1, 2, 3, 4, 6):
        changes.append({x: rationals.rounded(value, digits) for x, value in point.items()})
    return {x: np.concatenate([c.get(x, value) for c in changes]) for x, value in point.items()}
