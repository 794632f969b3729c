"""Estimates with 95% Monte Carlo intervals."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import stats


class Row(NamedTuple):
    quantity: str
    ours: float
    low: float | None = None
    high: float | None = None
    paper: float | str | None = None


def mean_of(values: Any) -> tuple[float, float, float]:
    mean, reach = np.mean(values), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return float(mean), float(mean - reach), float(mean + reach)


def median_of(values: Any) -> tuple[float, float, float]:
    """The interval is between two order statistics, and assumes nothing of the distribution."""
    ordered, outside = np.sort(values), max(0, int(stats.binom.ppf(0.025, len(values), 0.5)) - 1)
    return float(np.median(values)), float(ordered[outside]), float(ordered[-1 - outside])


def proportion_of(successes: Any) -> tuple[float, float, float]:
    return proportion_among(int(np.sum(successes)), len(successes))


def proportion_among(successes: int, trials: int) -> tuple[float, float, float]:
    low, high = stats.binomtest(successes, trials).proportion_ci()
    return successes / trials, float(low), float(high)
