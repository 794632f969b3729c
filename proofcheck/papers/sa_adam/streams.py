"""Several optimizers on one stream of regression samples, as a simulation in segments."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..experiments.replicates import State, generator_for
from .compiled import regress
from .designs import Design
from .optimizers import Array, Schedule

CHUNK = 1024  # steps drawn at once: few enough to stay in the cache, whatever n is
_SEGMENT = 500_000


class Arm(NamedTuple):
    name: str
    schedule: Schedule
    has_momentum: bool
    is_preconditioned: bool

    def gains(self, t: Array) -> Array:
        rho = self.schedule.rho(t) if self.has_momentum else np.ones(len(t))
        return np.array([self.schedule.eta(t), rho, self.schedule.rho_v(t)])


@dataclass(frozen=True)
class Streams:
    design: Design
    arms: tuple[Arm, ...]
    steps: int
    seed: int
    batch = 10

    @property
    def checkpoints(self) -> list[int]:
        usual = (factor * 10**power for power in range(3, 13) for factor in (1, 3))
        return [*(n for n in usual if n < self.steps), self.steps]

    @property
    def stops(self) -> list[int]:
        return sorted({*self.checkpoints, *range(_SEGMENT, self.steps, _SEGMENT)})

    def start(self, replicates: range) -> State:
        """`errors` holds the average of x - x* for each replicate, checkpoint and arm."""
        d = len(self.design.minimiser)
        states = np.zeros((len(replicates), len(self.arms), 4, d))
        states[:, :, 0] = -self.design.minimiser
        states[:, :, 2] = np.array([arm.schedule.eps for arm in self.arms])[:, None]
        shape = len(replicates), len(self.checkpoints), len(self.arms), d
        return {"states": states, "errors": np.zeros(shape)}

    def advance(self, state: State, replicates: range, done: int, stop: int) -> State:
        states, errors = state["states"].copy(), state["errors"].copy()
        generators = [generator_for(self.seed, replicate, done) for replicate in replicates]
        for first in range(done, stop, CHUNK):
            t = np.arange(first, min(first + CHUNK, stop)) + 1.0
            gains = [arm.gains(t) for arm in self.arms]
            for generator, own in zip(generators, states, strict=True):
                a, noise = self.design.draw(generator, len(t))
                for arm, arm_state, arm_gains in zip(self.arms, own, gains, strict=True):
                    regress(arm_state, a, noise, arm_gains, arm.schedule.eps, arm.is_preconditioned)
        if stop in self.checkpoints:
            errors[:, self.checkpoints.index(stop)] = states[:, :, 3] / stop
        return {"states": states, "errors": errors}
