"""The streaming regressions of Sections 6.1 and 6.3."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from .compiled import correlate
from .optimizers import Array


class Design(Protocol):
    hessian: Array
    noise_covariance: Array  # of the gradient at the minimiser
    minimiser: Array

    def draw(self, generator: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Covariates a, one row for each step, and the noise y - a'*minimiser."""


class Toeplitz:
    decay, sigmas = 0.4, (0.35, 0.8)

    def __init__(self, d: int = 20, distance: float = 1.0, sign: float = 1.0) -> None:
        spread = np.linspace(0.6, 1.6, d)
        self.u = spread / np.linalg.norm(spread)
        self.minimiser = distance * sign ** np.arange(d) / np.sqrt(d)
        self.hessian = self.decay ** np.abs(np.subtract.outer(range(d), range(d)))
        along, (plain, varying) = self.hessian @ self.u, self.sigmas
        level = plain**2 + varying**2 * self.u @ along
        self.noise_covariance = level * self.hessian + 2 * varying**2 * np.outer(along, along)

    def draw(self, generator: np.random.Generator, count: int) -> tuple[Array, Array]:
        normals = generator.standard_normal((count, len(self.u) + 1))
        a, noise = np.empty((count, len(self.u))), np.empty(count)
        correlate(normals, self.decay, self.u, self.sigmas, a, noise)
        return a, noise


class Diabetes:
    """scikit-learn's diabetes covariates without s1 and s4, standardised, and an intercept."""

    def __init__(self) -> None:
        from sklearn.datasets import load_diabetes

        kept = np.delete(load_diabetes().data, [4, 7], axis=1)
        self.rows = np.column_stack([(kept - kept.mean(0)) / kept.std(0), np.ones(len(kept))])
        count, d = self.rows.shape
        self.minimiser = np.ones(d) / np.sqrt(d)
        self.deviations = 0.5 + 0.8 * np.abs(self.rows @ (np.ones(d) / np.sqrt(d)))
        self.hessian = self.rows.T @ self.rows / count
        self.noise_covariance = (self.rows.T * self.deviations**2) @ self.rows / count

    def draw(self, generator: np.random.Generator, count: int) -> tuple[Array, Array]:
        chosen = generator.integers(len(self.rows), size=count)
        noise = self.deviations.take(chosen) * generator.standard_normal(count)
        return self.rows.take(chosen, axis=0), noise
