"""The inner loops of the regression experiments."""

from __future__ import annotations

import numba
import numpy as np

from .optimizers import Array

# Sums may be reordered, so that they use vector instructions. NaN and infinity keep their meaning.
_compiled = numba.njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")


@_compiled
def correlate(
    normals: Array, decay: float, u: Array, sigmas: tuple[float, float], a: Array, noise: Array
) -> None:
    """Fills `a` with covariates whose covariance is decay^|j - k|, and `noise` with theirs."""
    innovation, d = np.sqrt(1 - decay * decay), len(u)
    for t in range(len(normals)):
        value = a[t, 0] = normals[t, 0]
        along = value * u[0]
        for j in range(1, d):
            value = a[t, j] = decay * value + innovation * normals[t, j]
            along += value * u[j]
        noise[t] = np.sqrt(sigmas[0] ** 2 + (sigmas[1] * along) ** 2) * normals[t, d]


@_compiled
def regress(
    state: Array, a: Array, noise: Array, gains: Array, eps: float, is_preconditioned: bool
) -> None:
    """Steps of `sa_adam` without bias correction, on the loss (a'*x - y)^2/2.

    The rows of `state` are x - x*, m, v and the sum of x - x*.
    Those of `gains` are eta, rho and rho_v.
    """
    error, m, v, total = state[0], state[1], state[2], state[3]
    for t in range(len(noise)):
        eta, rho, rho_v, row = gains[0, t], gains[1, t], gains[2, t], a[t]
        residual = -noise[t]
        for j in range(len(row)):
            residual += row[j] * error[j]
        if is_preconditioned:
            for j in range(len(row)):
                g = residual * row[j]
                total[j] += error[j]
                m[j] += rho * (g - m[j])
                error[j] -= eta * m[j] / np.sqrt(v[j])
                v[j] += rho_v * (g * g + eps - v[j])
        else:
            for j in range(len(row)):
                total[j] += error[j]
                m[j] += rho * (residual * row[j] - m[j])
                error[j] -= eta * m[j]


@_compiled
def leap(
    state: Array,
    moments: tuple[Array, Array],
    shocks: Array,
    gains: Array,
    eps: float,
    is_preconditioned: bool,
) -> None:
    """`regress` over many steps at a time, for Gaussian covariates. Each leap takes the mean
    gradient plus a row of `shocks`, and the mean of the squared gradient.

    `moments` are H and S. The rows of `gains` are a leap's eta, rho, rho_v and number of steps.
    """
    error, m, v, total = state[0], state[1], state[2], state[3]
    hessian, covariance = moments
    for t in range(len(shocks)):
        slope = hessian @ error
        excess = slope @ error
        for j in range(len(error)):
            total[j] += gains[3, t] * error[j]
            m[j] += gains[1, t] * (slope[j] + shocks[t, j] - m[j])
            error[j] -= gains[0, t] * m[j] / (np.sqrt(v[j]) if is_preconditioned else 1.0)
            square = covariance[j, j] + hessian[j, j] * excess + 2 * slope[j] ** 2
            v[j] += gains[2, t] * (square + eps - v[j])
