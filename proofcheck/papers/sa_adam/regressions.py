"""The experiments `projection` (Section 6.1) and `coverage` (Section 6.3)."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import chi2, kstest

from ...errors import BadInput
from ..experiments.experiment import Experiment, Outcome, Request, Size
from ..experiments.replicates import State
from ..experiments.summaries import Row, mean_of, median_of, proportion_of
from .designs import Design, Diabetes, Toeplitz
from .inference import in_wald_ellipsoid, sandwich, wald_intervals, wald_statistic
from .optimizers import Array, Schedule
from .streams import Arm, Streams

_GAMMAS = (0.75, 0.85, 0.95)
# The paper's figures at n = 10^8, in the order of the arms.
_PAPER_MEDIANS = (20.4, 20.6, 20.7, 21.2, 25.9)
_PAPER_DISTANCES = (0.86, 0.99, 1.04, 1.44, None)
_PAPER_JOINT, _PAPER_MARGINAL = (0.947, 0.942), (0.950, 0.951)
# The parameters of `projection` beside its schedule. At leap_after = 0 every step is taken singly.
_START = {"distance": 0.5, "sign": -1.0, "v0": 1.0, "leap_after": 0.0}


def _streams(design: Design, arms: list[Arm], request: Request) -> Streams:
    for arm in arms:
        arm.schedule.warn_outside_theorem(arm.has_momentum)
    return Streams(design, tuple(arms), request.steps, request.seed)


def _schedule(request: Request) -> Schedule:
    given = {key: value for key, value in request.parameters.items() if key not in _START}
    return Schedule(**given, shift=0, second_shift=1)


def _projection_streams(request: Request) -> Streams:
    schedule = _schedule(request)
    arms = [Arm("SGD", schedule, False, False), Arm("SA-RMSProp", schedule, False, True)]
    arms += [Arm(f"SA-Adam, gamma = {g}", replace(schedule, gamma=g), True, True) for g in _GAMMAS]
    distance, sign, v0, leap_after = (request.parameters[key] for key in _START)
    if abs(sign) != 1 or not v0 > 0 or not (leap_after >= 0 and leap_after % 1 == 0):
        raise BadInput("sign must be 1 or -1, v0 positive, and leap_after a whole number")
    streams = _streams(Toeplitz(distance=distance, sign=sign), arms, request)
    return replace(streams, v0=v0, leap_after=int(leap_after) or None)


def _coverage_streams(request: Request) -> Streams:
    schedule = _schedule(request)
    arms = [Arm("SGD", schedule, False, False), Arm("SA-Adam", schedule, True, True)]
    return _streams(Diabetes(), arms, request)


def _statistics(streams: Streams, errors: Array) -> tuple[Array, Array]:
    """The sandwich, and the Wald statistic for each replicate, checkpoint and arm."""
    covariance = sandwich(streams.design.hessian, streams.design.noise_covariance)
    statistics = wald_statistic(errors, covariance, 1) * np.array(streams.checkpoints)[:, None]
    if not np.isfinite(statistics).all():
        raise BadInput("the iterates overflowed; choose a smaller eta0")
    return covariance, statistics


def _plot_quantiles(axes: Axes, streams: Streams, final: Array) -> None:
    d = len(streams.design.minimiser)
    ideal = chi2.ppf((np.arange(len(final)) + 0.5) / len(final), d)
    # A few replicates carry a wild start for long, and would flatten all the others.
    top = min(final.max(), 2 * max(ideal[-1], np.median(final)))
    for arm, values in zip(streams.arms, final.T, strict=True):
        shown, above = np.sort(values[values <= top]), np.count_nonzero(values > top)
        label = f"{arm.name} ({above} off scale)" if above else arm.name
        axes.plot(ideal[: len(shown)], shown, ".", markersize=4, label=label)
    axes.plot(ideal, ideal, "k--", linewidth=1)
    title = f"n = {streams.steps:,}"
    axes.set(xlabel=f"quantile of $\\chi^2_{{{d}}}$", ylabel="quantile of $T_n$", title=title)
    axes.legend(loc="upper left", fontsize="x-small")


def _plot_course(axes: Axes, streams: Streams, summary: Any, values: Array, ideal: float) -> None:
    for course in values.transpose(2, 1, 0):
        middle, low, high = np.array([summary(at_n) for at_n in course]).T
        axes.errorbar(streams.checkpoints, middle, [middle - low, high - middle], capsize=2)
    axes.axhline(ideal, color="k", linestyle="--", linewidth=1)
    axes.set(xscale="log", xlabel="n", title="with 95% intervals")


def _projection(streams: Streams, state: State) -> Outcome:
    errors, n, d = state["errors"], streams.steps, len(streams.design.minimiser)
    covariance, statistics = _statistics(streams, errors)
    rows = [
        Row("trace of the sandwich", float(np.trace(covariance)), paper=43.1),
        Row("condition number of H", float(np.linalg.cond(streams.design.hessian)), paper=5.3),
        Row("median of chi-square", chi2.median(d), paper=19.3),
    ]
    for k, arm in enumerate(streams.arms):
        final, own = statistics[:, -1, k], errors[:, -1, k]
        distance = kstest(final, chi2(d).cdf).statistic * np.sqrt(len(final)) / 1.36
        squares = n * (own**2).sum(1) / np.trace(covariance)
        paired = wald_statistic(own - errors[:, -1, 0], covariance, n)
        rows += [
            Row(f"median of T, {arm.name}", *median_of(final), _PAPER_MEDIANS[k]),
            Row(f"KS distance over its 5% level, {arm.name}", distance, paper=_PAPER_DISTANCES[k]),
            Row(
                f"normalised MSE, {arm.name}", *mean_of(squares), "1.04 to 1.09" if k < 4 else None
            ),
        ]
        rows.append(Row(f"largest T, {arm.name}", float(final.max())))
        if k:
            paper = "0.15 to 0.51" if k in (2, 3) else None
            rows.append(Row(f"mean paired statistic, {arm.name}", *mean_of(paired), paper))
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _plot_quantiles(left, streams, statistics[:, -1])
    _plot_course(right, streams, median_of, statistics, chi2.median(d))
    right.set(yscale="log", ylabel="median of $T_n$")
    return Outcome(rows, figure)


def _coverage(streams: Streams, state: State) -> Outcome:
    errors, n, d = state["errors"], streams.steps, len(streams.design.minimiser)
    covariance, statistics = _statistics(streams, errors)
    rows = [Row("condition number of H", float(np.linalg.cond(streams.design.hessian)), paper=7.5)]
    figure = Figure(figsize=(14, 4.2), layout="constrained")
    left, middle, right = figure.subplots(1, 3)
    levels = np.linspace(0.5, 0.99, 25)
    for k, arm in enumerate(streams.arms):
        own = errors[:, -1, k]
        low, high = wald_intervals(own, covariance, n)
        joint, marginal = in_wald_ellipsoid(own, covariance, n), ((low <= 0) & (high >= 0)).mean(1)
        rows += [
            Row(f"median of T, {arm.name}", *median_of(statistics[:, -1, k]), 8.34),
            Row(f"joint 95% coverage, {arm.name}", *proportion_of(joint), _PAPER_JOINT[k]),
            Row(f"marginal 95% coverage, {arm.name}", *mean_of(marginal), _PAPER_MARGINAL[k]),
        ]
        middle.plot(levels, [in_wald_ellipsoid(own, covariance, n, p).mean() for p in levels], ".-")
    middle.plot(levels, levels, "k--", linewidth=1)
    middle.set(xlabel="nominal level", ylabel="joint coverage", title=f"n = {n:,}")
    _plot_quantiles(left, streams, statistics[:, -1])
    _plot_course(right, streams, proportion_of, statistics <= chi2.ppf(0.95, d), 0.95)
    right.set(ylabel="joint 95% coverage")
    return Outcome(rows, figure)


PROJECTION = Experiment(
    "Section 6.1 of the SA-Adam paper, whose figures are for n = 10^8 and 200 replicates",
    Size(2 * 10**6, 200),
    Size(10**8, 200),
    {"eta0": 0.2, "alpha": 0.7, "c1": 1.0, "eps": 0.5, **_START},
    _projection_streams,
    _projection,
)
COVERAGE = Experiment(
    "Section 6.3 of the SA-Adam paper, whose figures are for n = 10^8 and 1,000 replicates",
    Size(2 * 10**6, 1000),
    Size(10**8, 1000),
    {"eta0": 0.2, "alpha": 0.6, "gamma": 0.75, "c1": 1.0, "eps": 0.5},
    _coverage_streams,
    _coverage,
)
