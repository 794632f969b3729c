"""The hard instances of Appendix F: f(x) = x^2/2, with noise that is rare and large."""

from __future__ import annotations

from math import exp, expm1, log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from ..ranges import warn_unless
from .optimizers import Array


class Shocks(NamedTuple):
    """Noise that is +size or -size, each with probability 1/(2*size^2), and otherwise 0."""

    size: float

    @property
    def probability(self) -> float:
        return 1 / self.size**2

    def chance_of_any(self, T: int) -> float:
        return -expm1(T * log1p(-self.probability))

    def draw(self, generator: np.random.Generator, T: int, paths: int) -> Array:
        uniform = generator.random((T, paths))
        signs = np.where(uniform < self.probability / 2, 1, -1)
        return np.asarray(self.size * signs * (uniform < self.probability))

    def draw_given_any(self, generator: np.random.Generator, T: int, paths: int) -> Array:
        """Paths conditioned on having a shock: the first is at a truncated geometric time."""
        level = np.log1p(-generator.random(paths) * self.chance_of_any(T))
        first = np.minimum((level / log1p(-self.probability)).astype(int), T - 1)
        noise = self.draw(generator, T, paths) * (np.arange(T)[:, None] > first)
        noise[first, np.arange(paths)] = self.size * generator.choice([-1, 1], paths)
        return np.asarray(noise)


def confidence_threshold(step: float, T: int) -> float:
    """Theorem 4 holds for delta below this."""
    if step >= 1:
        return 1 / 64
    response = step**2 * sum((1 - step) ** (2 * r) for r in range(T - T // 2))
    return min(
        1 / 64, exp(-1 / (32 * response * sqrt(T))), exp(-1 / sqrt(32 * step * T * response))
    )


def for_constant_step(step: float, T: int, delta: float) -> Shocks:
    """The instance of Theorem 4."""
    threshold = confidence_threshold(step, T)
    warn_unless(T >= 10, "Theorem 4", "T >= 10", T=T)
    warn_unless(delta < threshold, "Theorem 4", f"delta < {threshold:.6g}", delta=delta)
    return Shocks(sqrt(T / (16 * delta)))


def for_schedule(T: int, delta_bar: float) -> Shocks:
    """The instance (126) of Proposition 5, for any step sizes."""
    warn_unless(0 < delta_bar < 1, "Proposition 5", "0 < delta_bar < 1", delta_bar=delta_bar)
    return Shocks(sqrt(4 * T / delta_bar))


def sgd_lower_bound(T: int, delta: float) -> float:
    """By Theorem 4, SGD's mean squared gradient reaches this with probability above delta."""
    return 1 / (512 * delta * sqrt(T) * log(1 / delta))
