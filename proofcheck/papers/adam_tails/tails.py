"""The experiment `tails`: Adam against SGD on the hard instance of Theorem 4, from x = 0."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...errors import BadInput
from ..experiments.experiment import Experiment, Outcome, Request, Size
from ..experiments.replicates import State, generator_for
from ..experiments.summaries import Row, mean_of, proportion_among
from .instances import Shocks, for_constant_step, sgd_lower_bound
from .optimizers import Array, adam, sgd, warn_outside_theorem

DELTAS = (3e-4, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8)
_METHODS = ("SGD", "Adam")
_CELLS = 500_000  # steps times paths in one replicate
_LONGEST = 5_000


@dataclass(frozen=True)
class Tails:
    """A path without a shock stays at 0, so only paths with one are drawn, and then weighted."""

    T: int
    step: float
    beta1: float
    instances: tuple[Shocks, ...]
    seed: int
    batch = 2
    stops = (1,)

    def start(self, replicates: range) -> State:
        return {}

    def advance(self, state: State, replicates: range, done: int, stop: int) -> State:
        return {"tails": np.array([self._replicate(replicate) for replicate in replicates])}

    def _replicate(self, replicate: int) -> list[list[tuple[Any, Any]]]:
        """For each delta and method: the quantile at 1 - delta, and the paths past the bound."""
        generator, found = generator_for(self.seed, replicate, 0), []
        for delta, shocks in zip(DELTAS, self.instances, strict=True):
            weight, bound = shocks.chance_of_any(self.T), sgd_lower_bound(self.T, delta)
            energies = self._energies(shocks.draw_given_any(generator, self.T, _CELLS // self.T))
            found.append(
                [
                    (np.quantile(e, 1 - delta / weight), np.count_nonzero(e >= bound))
                    for e in energies
                ]
            )
        return found

    def _energies(self, noise: Array) -> list[Array]:
        """The mean squared gradient of each path. Paths are independent, so they run as entries."""

        def gradient(x: Array, t: int) -> Array:
            return np.asarray(x + noise[t - 1])

        T, start = self.T, np.zeros(noise.shape[1])
        run = adam(gradient, start, T, gamma=self.step, beta1=self.beta1, beta2=1 - 1 / T)
        return [(x**2).mean(0) for x in (sgd(gradient, start, [self.step] * T)[:T], run.x[1:-1])]


def _simulation(request: Request) -> Tails:
    T, step, beta1 = request.steps, request.parameters["step"], request.parameters["beta1"]
    if not (2 <= T <= _LONGEST and 0 < step <= 2 and 0 <= beta1 <= 0.9999):
        raise BadInput(
            f"tails needs 2 <= steps <= {_LONGEST}, 0 < step <= 2 and 0 <= beta1 <= 0.9999"
        )
    warn_outside_theorem(T, step * sqrt(T), beta1)
    return Tails(T, step, beta1, tuple(for_constant_step(step, T, d) for d in DELTAS), request.seed)


def _tails(simulation: Tails, state: State) -> Outcome:
    figure, rows = Figure(figsize=(6.5, 4.5), layout="constrained"), []
    axes, inverses = figure.subplots(), [1 / delta for delta in DELTAS]
    bounds = [sgd_lower_bound(simulation.T, delta) for delta in DELTAS]
    for k, method in enumerate(_METHODS):
        quantiles = [mean_of(state["tails"][:, i, k, 0]) for i in range(len(DELTAS))]
        for i, delta in enumerate(DELTAS):
            least, chance = (None, None) if k else (f"at least {bounds[i]:.4g}", f"above {delta:g}")
            hits = state["tails"][:, i, k, 1]
            weight = simulation.instances[i].chance_of_any(simulation.T)
            shares = proportion_among(int(hits.sum()), len(hits) * (_CELLS // simulation.T))
            share, low_share, high_share = (weight * part for part in shares)
            rows.append(Row(f"quantile at 1 - {delta:g}, {method}", *quantiles[i], least))
            title = f"chance of Theorem 4's bound at {delta:g}, {method}"
            rows.append(Row(title, share, low_share, high_share, chance))
        middle, low, high = np.array(quantiles).T
        axes.errorbar(inverses, middle, [middle - low, high - middle], marker=".", label=method)
    axes.plot(inverses, bounds, "k--", linewidth=1, label="Theorem 4's lower bound for SGD")
    axes.set(xscale="log", yscale="log", xlabel=r"$1/\delta$", title=f"T = {simulation.T}")
    axes.set(ylabel=r"mean squared gradient, quantile at $1 - \delta$")
    axes.legend()
    return Outcome(rows, figure)


TAILS = Experiment(
    "Theorem 4 of the Adam paper, which has no experiment of its own",
    Size(100, 200),
    Size(100, 4000),
    {"step": 1 / 200, "beta1": 0.0},
    _simulation,
    _tails,
)
