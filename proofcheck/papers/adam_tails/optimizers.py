"""Algorithm 1's Adam, and SGD, in plain numpy. Every operation is entry by entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import sqrt
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..ranges import warn_unless

Array: TypeAlias = "np.ndarray[Any, Any]"
Gradient: TypeAlias = "Callable[[Array, int], Array]"  # at x, for the sample of step t = 1, 2, ...


class AdamRun(NamedTuple):
    """Row t of each array is the paper's value at step t, from 0 to T; `x` goes on to T + 1.

    Row 0 of `x` repeats row 1, and that of `g` is zero.
    """

    x: Array
    g: Array
    m: Array
    v: Array
    gamma: Array


def adam(
    gradient: Gradient,
    x1: Array,
    T: int,
    *,
    gamma: float,
    beta1: float,
    beta2: float,
    v: float = 1.0,
    eps: float = 1e-8,
) -> AdamRun:
    """Algorithm 1: no bias correction, and a second moment that starts at `v`."""
    if not (0 <= beta1 < 1 and 0 <= beta2 < 1 and gamma > 0 and v >= 0 and eps > 0):
        raise ValueError("Adam needs 0 <= beta1, beta2 < 1, gamma > 0, v >= 0 and eps > 0")
    run = AdamRun(np.empty((T + 2, *x1.shape)), *np.zeros((4, T + 1, *x1.shape)))
    run.x[:2], run.v[0], run.gamma[0] = x1, v, gamma / (sqrt(v) + eps)
    for t in range(1, T + 1):
        run.g[t] = gradient(run.x[t], t)
        run.m[t] = beta1 * run.m[t - 1] + (1 - beta1) * run.g[t]
        run.v[t] = beta2 * run.v[t - 1] + (1 - beta2) * run.g[t] ** 2
        run.gamma[t] = gamma / (np.sqrt(run.v[t]) + eps)
        run.x[t + 1] = run.x[t] - run.gamma[t] * run.m[t]
    return run


def momentum_constant(beta1: float) -> float:
    """D of Lemma 10. Once q < 1, no later sum exceeds 1/(1 - q)."""
    best, T = 0.0, 10
    while (q := T * beta1 / (T - 1)) >= 1 or 1 / (1 - q) > best:
        best, T = max(best, T if abs(q - 1) < 1e-12 else (1 - q**T) / (1 - q)), T + 1
    return sqrt(4 * (1 - beta1) * best)


def largest_step(d: int, L: float, beta1: float, v: float = 1.0, eps: float = 1e-8) -> float:
    """The greatest eta that (29) allows."""
    momentum = momentum_constant(beta1) * beta1 * sqrt(d * L) / (1 - beta1)
    return float(1 / max(8 * d * eps / v**1.5 + 8 * d / sqrt(v), momentum, 1))


def warn_outside_theorem(T: int, eta: float, beta1: float, d: int = 1, L: float = 1.0) -> None:
    """For beta2 = 1 - 1/T and gamma = eta/sqrt(T), with the default v and eps."""
    most = largest_step(d, L, beta1)
    warn_unless(T >= 10, "Theorem 3", "T >= 10", T=T)
    warn_unless(eta <= most, "Theorem 3", f"eta <= {most:.6g}, by (29)", eta=eta)


def sgd(gradient: Gradient, x1: Array, step_sizes: Sequence[float]) -> Array:
    """x at the steps 1 to T + 1, for T step sizes."""
    x = [x1]
    for t, step in enumerate(step_sizes, 1):
        x.append(x[-1] - step * gradient(x[-1], t))
    return np.array(x)
