"""Differential evolution towards a violation: it needs no derivative, and takes whole batches."""

from __future__ import annotations

import numpy as np

from .arrays import Array
from .floats import TOLERANCE, Batch
from .space import taken
from .trial import Trial

_POPULATION = 64
_ENOUGH = -1e-2  # a margin that survives coarse rounding


def evolved(
    trial: Trial, start: Batch, rng: np.random.Generator, generations: int, by_sides: bool
) -> Batch:
    """The best point that was reached from the best of `start`, as a batch of one."""
    scores = _scores(trial, start, by_sides)
    # Half are taken as they come, or one deceptive region would supply them all.
    rows = np.concatenate([np.argsort(scores)[: _POPULATION // 2], np.arange(_POPULATION // 2)])
    population, scores = taken(start, rows), scores[rows]
    for _ in range(generations):
        if scores.min() < _ENOUGH:
            break
        with np.errstate(all="ignore"):
            children = trial.space.repaired(_children(population, scores, rng))
        new = _scores(trial, children, by_sides)
        wins = new <= scores
        scores = np.where(wins, new, scores)
        population = {
            x: np.where(wins[:, None, None], children[x], old) for x, old in population.items()
        }
    return taken(population, [int(scores.argmin())])


def _scores(trial: Trial, batch: Batch, by_sides: bool) -> Array:
    """Lower is better. Ties rank last among points inside: most inequalities have whole families
    of trivial ones, which would draw the search away from a violation."""
    judgement = trial.judge(batch)
    margin = trial.judge(batch, True).margin if by_sides else judgement.margin
    is_useless = ~(np.abs(judgement.margin) > 3 * TOLERANCE) | judgement.rough
    inside = np.where(is_useless, 2, np.nan_to_num(margin, nan=2).clip(-2, 2))
    return np.where(judgement.is_inside, inside, 3 - np.nan_to_num(judgement.fit, nan=-9))


def _children(population: Batch, scores: Array, rng: np.random.Generator) -> Batch:
    count = len(scores)
    leaders = rng.choice(np.argsort(scores)[: count // 6], count)
    first, second = rng.permutation(count), rng.permutation(count)
    step = rng.uniform(0.4, 0.9, (count, 1, 1))
    is_jolted = rng.random((count, 1, 1)) < 0.25
    jolt = 10 ** rng.uniform(-3, 0.3, (count, 1, 1))
    children = {}
    for x, values in population.items():
        moved = values + step * (values[leaders] - values + values[first] - values[second])
        noise = jolt * rng.standard_normal(values.shape) * (rng.random(values.shape) < 0.6)
        base = values[leaders]
        if values[0].size == 1:
            jolted = base * np.exp(noise)
        else:
            jolted = base + noise * np.abs(base).max(axis=(1, 2), keepdims=True)
        children[x] = np.where(is_jolted, jolted, moved)
    return children
