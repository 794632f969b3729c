"""The sandwich covariance, and the Wald ellipsoid and intervals for an averaged iterate."""

from __future__ import annotations

import numpy as np
from scipy.stats import chi2, norm

from .optimizers import Array


def sandwich(hessian: Array, noise_covariance: Array) -> Array:
    """inv(H)*S*inv(H)"""
    return np.asarray(np.linalg.solve(hessian, np.linalg.solve(hessian, noise_covariance).T))


def wald_statistic(error: Array, covariance: Array, n: int) -> Array:
    """n*error'*inv(covariance)*error, over the last axis of `error`."""
    return np.asarray(n * np.einsum("...i,ij,...j", error, np.linalg.inv(covariance), error))


def in_wald_ellipsoid(error: Array, covariance: Array, n: int, level: float = 0.95) -> Array:
    """Whether the ellipsoid about an average holds the point that is `error` away from it."""
    return np.asarray(wald_statistic(error, covariance, n) <= chi2.ppf(level, len(covariance)))


def wald_intervals(
    average: Array, covariance: Array, n: int, level: float = 0.95
) -> tuple[Array, Array]:
    reach = norm.ppf((1 + level) / 2) * np.sqrt(np.diag(covariance) / n)
    return average - reach, average + reach
