"""SA-Adam and its variants, in plain numpy. Numbers in brackets are the paper's equations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from ..ranges import warn_unless

Array: TypeAlias = "np.ndarray[Any, Any]"
Gradient: TypeAlias = "Callable[[Array, int], Array]"  # at x, for the sample of step t = 1, 2, ...


@dataclass(frozen=True)
class Schedule:
    """eta = eta0*t^-alpha, rho = c1*(t + shift)^-gamma, and rho_v = c2/(t + second_shift).

    The default `shift` is that of Section 2.2, which keeps rho below 1.
    """

    eta0: float = 0.2
    alpha: float = 0.7
    c1: float = 1.0
    gamma: float = 0.85
    c2: float = 1.0
    eps: float = 0.5
    shift: float | None = None
    second_shift: float = 0.0

    def __post_init__(self) -> None:
        if not min(self.eta0, self.c1, self.gamma, self.c2, self.eps) > 0:
            raise ValueError("eta0, c1, gamma, c2 and eps must be positive")

    def eta(self, t: Any) -> Any:
        return self.eta0 * t ** -float(self.alpha)

    def rho(self, t: Any) -> Any:
        usual = ceil(self.c1 ** (1 / self.gamma)) if self.c1 >= 1 else 0
        return self.c1 * (t + (usual if self.shift is None else self.shift)) ** -float(self.gamma)

    def rho_v(self, t: Any) -> Any:
        return self.c2 / (t + self.second_shift)

    def warn_outside_theorem(self, has_momentum: bool = True) -> None:
        alpha, gamma = self.alpha, self.gamma
        warn_unless(0.5 < alpha < 1, "Theorem 3", "1/2 < alpha < 1", alpha=alpha)
        warn_unless(self.c2 <= 1, "Theorem 3", "0 < c2 <= 1", c2=self.c2)
        if has_momentum:
            warn_unless(
                alpha < gamma < 1, "Theorem 3", "alpha < gamma < 1", alpha=alpha, gamma=gamma
            )
            warn_unless(self.rho(1) <= 1, "Theorem 3", "rho_1 <= 1", rho_1=self.rho(1))


class Step(NamedTuple):
    """Step t moves x to x - eta*P*m, less any decoupled decay. `eta` includes the bias correction
    of m, as in (25)."""

    x: Array
    g: Array
    m: Array
    P: Array
    eta: float
    rho: float


class Trajectory(NamedTuple):
    steps: list[Step]
    last: Array  # x at step n + 1

    @property
    def average(self) -> Array:
        return np.asarray(np.mean([step.x for step in self.steps], axis=0))


def _inverse_root(matrix: Array) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors / np.sqrt(values) @ vectors.T)


def sa_adam(
    gradient: Gradient,
    x: Array,
    n: int,
    schedule: Schedule,
    *,
    bias_correction: bool = True,
    momentum: bool = True,
    second_moment: Literal["diagonal", "maximum", "full", "none"] = "diagonal",
    coupled_decay: float = 0.0,
    decoupled_decay: float = 0.0,
) -> Trajectory:
    """The recursion (2) to (6), with the variants of Section 5.4."""
    schedule.warn_outside_theorem(momentum)
    warn_unless(
        not decoupled_decay, "Theorem 3", "no decoupled decay (Remark 3)", decay=decoupled_decay
    )
    unit, steps = np.eye(len(x)), []
    m, v = np.zeros(len(x)), schedule.eps * unit  # v is a diagonal matrix unless it is full
    v_hat, kappa_m, kappa_v = v, 0.0, 0.0
    for t in range(1, n + 1):
        rho, rho_v = schedule.rho(t) if momentum else 1.0, schedule.rho_v(t)
        P = unit if second_moment == "none" else _inverse_root(v_hat)  # (5): it lags by one step
        g = gradient(x, t) + coupled_decay * x  # (2)
        m = (1 - rho) * m + rho * g  # (3)
        square = np.outer(g, g) if second_moment == "full" else np.diag(g * g)
        v = (1 - rho_v) * v + rho_v * (square + schedule.eps * unit)  # (4)
        kappa_m = 1 - (1 - kappa_m) * (1 - rho) if bias_correction else 1.0
        kappa_v = 1 - (1 - kappa_v) * (1 - rho_v) if bias_correction else 1.0
        v_hat = np.maximum(v_hat, v / kappa_v) if second_moment == "maximum" else v / kappa_v
        steps.append(Step(x, g, m, P, schedule.eta(t) / kappa_m, rho))
        x = x - schedule.eta(t) * (P @ m / kappa_m + decoupled_decay * x)  # (6)
    return Trajectory(steps, x)


def sa_rmsprop(
    gradient: Gradient, x: Array, n: int, schedule: Schedule, *, bias_correction: bool = True
) -> Trajectory:
    return sa_adam(gradient, x, n, schedule, momentum=False, bias_correction=bias_correction)


def sa_amsgrad(gradient: Gradient, x: Array, n: int, schedule: Schedule) -> Trajectory:
    return sa_adam(gradient, x, n, schedule, second_moment="maximum")


def sa_adam_full(gradient: Gradient, x: Array, n: int, schedule: Schedule) -> Trajectory:
    return sa_adam(gradient, x, n, schedule, second_moment="full")


def averaged_sgd(gradient: Gradient, x: Array, n: int, schedule: Schedule) -> Trajectory:
    return sa_adam(gradient, x, n, schedule, momentum=False, second_moment="none")
