"""Several optimizers on one stream of regression samples, as a simulation in segments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..experiments.replicates import State, generator_for
from .compiled import leap, regress
from .designs import Design
from .optimizers import Array, Schedule

CHUNK = 1024  # steps drawn at once: few enough to stay in the cache, whatever n is
_SEGMENT = 500_000
_LEAP = 0.02  # a leap's steps add up to at most this, and it is at most this share of the past


class Arm(NamedTuple):
    name: str
    schedule: Schedule
    has_momentum: bool
    is_preconditioned: bool

    def gains(self, t: Array) -> Array:
        rho = self.schedule.rho(t) if self.has_momentum else np.ones(len(t))
        return np.array([self.schedule.eta(t), rho, self.schedule.rho_v(t)])

    def leap_gains(self, ends: Array) -> Array:
        lengths = np.diff(ends)
        eta, rho, rho_v = self.gains(ends[:-1] + (lengths + 1) / 2)
        return np.array([eta * lengths, *(1 - (1 - g) ** lengths for g in (rho, rho_v)), lengths])


@dataclass(frozen=True)
class Streams:
    design: Design
    arms: tuple[Arm, ...]
    steps: int
    seed: int
    v0: float | None = None  # the first second moment; by default, each arm's eps
    leap_after: int | None = None  # later steps are approximated, as `leap` describes
    batch = 10

    @property
    def checkpoints(self) -> list[int]:
        usual = (factor * 10**power for power in range(3, 13) for factor in (1, 3))
        return [*(n for n in usual if n < self.steps), self.steps]

    @property
    def stops(self) -> list[int]:
        exact = min(self.steps, self.leap_after or self.steps)
        return sorted({*self.checkpoints, *range(_SEGMENT, exact, _SEGMENT), exact})

    def start(self, replicates: range) -> State:
        """`errors` holds the average of x - x* for each replicate, checkpoint and arm."""
        d = len(self.design.minimiser)
        states = np.zeros((len(replicates), len(self.arms), 4, d))
        states[:, :, 0] = -self.design.minimiser
        states[:, :, 2] = np.array([self.v0 or arm.schedule.eps for arm in self.arms])[:, None]
        shape = len(replicates), len(self.checkpoints), len(self.arms), d
        return {"states": states, "errors": np.zeros(shape)}

    def advance(self, state: State, replicates: range, done: int, stop: int) -> State:
        states, errors = state["states"].copy(), state["errors"].copy()
        generators = [generator_for(self.seed, replicate, done) for replicate in replicates]
        is_leaping = self.leap_after is not None and done >= self.leap_after
        (self._leap if is_leaping else self._step)(states, generators, done, stop)
        if stop in self.checkpoints:
            errors[:, self.checkpoints.index(stop)] = states[:, :, 3] / stop
        return {"states": states, "errors": errors}

    def _step(self, states: Array, generators: list[Generator], done: int, stop: int) -> None:
        for first in range(done, stop, CHUNK):
            t = np.arange(first, min(first + CHUNK, stop)) + 1.0
            gains = [arm.gains(t) for arm in self.arms]
            for generator, own in zip(generators, states, strict=True):
                a, noise = self.design.draw(generator, len(t))
                for arm, arm_state, arm_gains in zip(self.arms, own, gains, strict=True):
                    regress(arm_state, a, noise, arm_gains, arm.schedule.eps, arm.is_preconditioned)

    def _leap(self, states: Array, generators: list[Generator], done: int, stop: int) -> None:
        ends = [done]
        while (t := ends[-1]) < stop:
            eta = max(arm.schedule.eta(t) for arm in self.arms)
            ends.append(min(stop, t + max(1, int(_LEAP * min(t, 1 / eta)))))
        gains = [arm.leap_gains(np.array(ends, dtype=float)) for arm in self.arms]
        moments = self.design.hessian, self.design.noise_covariance
        root, scales = np.linalg.cholesky(moments[1]), np.sqrt(np.diff(ends))[:, None]
        for generator, own in zip(generators, states, strict=True):
            shocks = generator.standard_normal((len(scales), len(root))) @ root.T / scales
            for arm, arm_state, arm_gains in zip(self.arms, own, gains, strict=True):
                leap(arm_state, moments, shocks, arm_gains, arm.schedule.eps, arm.is_preconditioned)
