"""One run of an experiment, from its request to its files."""

from __future__ import annotations

import hashlib
import json
import math
import multiprocessing
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from ...errors import BadInput
from ...running.pool import available_cores, prepare_worker
from ..adam_tails.tails import TAILS
from ..sa_adam.regressions import COVERAGE, PROJECTION
from ..sa_adam.variance_experiment import VARIANCE
from .experiment import Request
from .replicates import Batch, Simulation, batches_of, completed, write_whole
from .summaries import Row

EXPERIMENTS = {"projection": PROJECTION, "variance": VARIANCE, "coverage": COVERAGE, "tails": TAILS}
_TRIAL_STEPS = 20_000
_LOG_SECONDS = 30


def request_for(
    name: str,
    full: bool,
    steps: int | None,
    replicates: int | None,
    seed: int,
    given: Mapping[str, float],
) -> Request:
    experiment = EXPERIMENTS[name]
    if unknown := [key for key in given if key not in experiment.parameters]:
        known = ", ".join(experiment.parameters)
        raise BadInput(f"--set {unknown[0]}: the parameters of `{name}` are {known}")
    size = experiment.full if full else experiment.default
    parameters = {**experiment.parameters, **given}
    return Request(name, steps or size.steps, replicates or size.replicates, seed, parameters)


def _prepare() -> None:
    prepare_worker()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """An executor, and the number of tasks that it runs at once."""
    if scheduler is None:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with ProcessPoolExecutor(jobs or available_cores(), context, _prepare) as pool:
            yield pool, jobs or available_cores()
        return
    from distributed import Client

    try:
        client: Any = Client(scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise BadInput(f"--scheduler {scheduler}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))


def _left(batches: Sequence[Batch], simulation: Simulation) -> int:
    return sum((simulation.stops[-1] - batch.done) * len(batch.replicates) for batch in batches)


def expected_seconds(batches: Sequence[Batch], simulation: Simulation) -> float:
    """On one core of this machine, from a short trial that follows the compilation."""
    replicates = batches[len(batches) // 2].replicates
    steps = min(_TRIAL_STEPS, simulation.stops[-1])
    for stop in (1, steps):
        started = time.process_time()
        simulation.advance(simulation.start(replicates), replicates, 0, stop)
    return (time.process_time() - started) / (steps * len(replicates)) * _left(batches, simulation)


def _duration(seconds: float) -> str:
    unit, size = (
        ("hours", 3600) if seconds > 7200 else ("minutes", 60) if seconds > 120 else ("s", 1)
    )
    return f"{seconds / size:.{int(size > 1)}f} {unit}"


@contextmanager
def _progress(
    left: Callable[[], int], total: int, tell: Callable[[str], None]
) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and otherwise a line now and then."""
    console, told = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("running", total=total, completed=total - left())

        def update() -> None:
            nonlocal told
            bar.update(task, completed=total - left())
            if not console.is_terminal and time.monotonic() > told + _LOG_SECONDS:
                told = time.monotonic()
                tell(f"{1 - left() / total:.0%} done")

        yield update


def run(
    request: Request,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    tell: Callable[[str], None],
) -> list[Row]:
    experiment = EXPERIMENTS[request.name]
    try:
        simulation = experiment.simulation(request)
    except ValueError as error:
        raise BadInput(str(error)) from None
    # Another request has another folder, so no run can pick up, or spoil, the wrong progress.
    key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:12]
    folder, count = out / f"progress-{key}", experiment.replicates(simulation, request)
    batches, total = batches_of(simulation, count, folder), count * simulation.stops[-1]
    if _left(batches, simulation) < total:
        tell(f"going on from {folder}, {1 - _left(batches, simulation) / total:.0%} done")
    seconds = expected_seconds(batches, simulation)
    with executor_for(jobs, scheduler) as (executor, workers):
        tell(f"expected to take about {_duration(seconds / min(workers, len(batches)))}")
        with _progress(lambda: _left(batches, simulation), total, tell) as update:
            state = completed(batches, executor, update)
    rows, figure = experiment.outcome(simulation, state)
    results = [{k: None if v != v else v for k, v in row._asdict().items()} for row in rows]
    record = {**request._asdict(), "source": experiment.source, "results": results}
    write_whole(
        out / "results.json", lambda file: file.write(json.dumps(record, indent=1).encode())
    )
    for kind in ("png", "pdf"):
        write_whole(out / f"{request.name}.{kind}", partial(figure.savefig, format=kind, dpi=120))
    shutil.rmtree(folder, ignore_errors=True)
    return rows


def table(rows: Sequence[Row]) -> str:
    width = max(len(row.quantity) for row in rows)
    lines = [f"{'':{width}}  {'ours':>10}  {'interval':24}  paper"]
    for quantity, ours, low, high, paper in rows:
        interval = "" if low is None or math.isnan(ours) else f"[{low:.4g}, {high:.4g}]"
        value = "none" if math.isnan(ours) else f"{ours:.4g}"
        lines.append(f"{quantity:{width}}  {value:>10}  {interval:24}  {paper or ''}".rstrip())
    return "\n".join(lines)
