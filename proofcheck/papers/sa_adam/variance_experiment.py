"""The experiment `variance` (Section 6.2): every point is an enclosure that the kernel proved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...claims.reader import Settings, read_file
from ...errors import BadInput
from ...provers.decide import decide
from ..experiments.experiment import Experiment, Outcome, Request, Size
from ..experiments.replicates import State
from ..experiments.summaries import Row
from ..ranges import warn_unless

_PAPER = {0.75: 1.02, 0.85: 1.04, 0.95: 1.31, 1.0: 4.28}  # at n = 10^8
_SWEEP = (0.8, 0.9, 0.98, 1.02)
_DIGITS, _SECONDS = 12, 600


@dataclass(frozen=True)
class Points:
    """One `replicate` for each pair of gamma and n; n = 0 stands for the limit."""

    parameters: Mapping[str, float]
    pairs: tuple[tuple[float, int], ...]
    batch = 1
    stops = (1,)

    def start(self, replicates: range) -> State:
        return {}

    def advance(self, state: State, replicates: range, done: int, stop: int) -> State:
        gamma, n = self.pairs[replicates[0]]
        values = {**self.parameters, "gamma": gamma, "horizon": n or 1}
        settings = Settings({name: repr(value) for name, value in values.items()})
        claims = read_file(Path(__file__).with_name("variance.claims"), settings=settings)
        name = "variance_at_horizon" if n else "variance_limit"
        result = decide(next(c for c in claims if c.name == name), _SECONDS, _DIGITS)
        return {"bounds": np.array([[result.lower or "nan", result.upper or "nan"]], "U40")}


def _points(request: Request) -> Points:
    """`replicates` is the number of horizons in each decade."""
    alpha, c1 = request.parameters["alpha"], request.parameters["c1"]
    if not 0.5 < alpha <= min(_PAPER) or c1 <= 0 or request.parameters["eta0"] <= 0:
        raise BadInput(f"the variance needs 1/2 < alpha <= {min(_PAPER)}, c1 > 0 and eta0 > 0")
    warn_unless(c1 > (1 + alpha) / 2, "Remark 4", "c1 > (1 + alpha)/2", c1=c1, alpha=alpha)
    decades = np.arange(3, np.log10(request.steps), 1 / request.replicates)
    horizons = sorted({*(round(10**decade) for decade in decades), request.steps})
    pairs = [(gamma, n) for gamma in _PAPER for n in horizons]
    pairs += [(gamma, request.steps) for gamma in _SWEEP]
    return Points(request.parameters, (*pairs, (1.0, 0)))


def _variance(points: Points, state: State) -> Outcome:
    bounds = dict(zip(points.pairs, state["bounds"].astype(float), strict=True))
    last, rows = max(n for _, n in bounds), []
    for (gamma, n), (low, high) in bounds.items():
        paper = 4.33 if not n else _PAPER.get(gamma) if n == 10**8 else None
        name = f"V({gamma:g}, {n})" if n else "limit of V(1, n)"
        rows.append(
            Row(name, (low + high) / 2, np.nextafter(low, 0), np.nextafter(high, np.inf), paper)
        )
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for gamma in _PAPER:
        course = np.array([(n, low) for (g, n), (low, _) in bounds.items() if g == gamma and n])
        left.plot(*course.T, ".-", label=f"gamma = {gamma:g}")
    sweep = np.array(sorted((g, low) for (g, n), (low, _) in bounds.items() if n == last))
    right.plot(*sweep.T, "k.-")
    for level in (1, bounds[1.0, 0][0]):
        for axes in (left, right):
            axes.axhline(level, color="gray", linestyle="--", linewidth=1)
    left.set(xscale="log", xlabel="n", ylabel="V(gamma, n)", title="dashed: the limits")
    left.legend()
    right.set(xlabel="gamma", ylabel="V(gamma, n)", yscale="log", title=f"n = {last:,}")
    return Outcome(rows, figure)


VARIANCE = Experiment(
    "Section 6.2 of the SA-Adam paper; the intervals are proved enclosures",
    Size(10**8, 2),
    Size(10**8, 10),
    {"eta0": 0.2, "alpha": 0.7, "c1": 1.0},
    _points,
    _variance,
    lambda points, _: len(points.pairs),
)
