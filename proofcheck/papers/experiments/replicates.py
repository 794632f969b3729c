"""Runs batches of replicates on an executor, in segments that are saved as they finish.

Batches, segments and random streams are fixed by the request alone, so neither the workers nor an
interruption can change a result.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np

State: TypeAlias = "dict[str, np.ndarray[Any, Any]]"  # the first axis runs over replicates
_DONE = "steps_done"


class Simulation(Protocol):
    batch: int  # replicates in one task

    @property
    def stops(self) -> Sequence[int]:
        """The step at which each segment ends."""

    def start(self, replicates: range) -> State: ...

    def advance(self, state: State, replicates: range, done: int, stop: int) -> State: ...


def generator_for(seed: int, replicate: int, step: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(replicate, step)))


def write_whole(path: Path, write: Callable[[Any], object]) -> None:
    """An interruption leaves the old file or the new one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            write(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Batch:
    def __init__(self, simulation: Simulation, replicates: range, folder: Path) -> None:
        self.replicates, self._simulation = replicates, simulation
        self._path = folder / f"{replicates.start}.npz"
        self.state, self.done = simulation.start(replicates), 0
        if self._path.exists():
            with np.load(self._path) as saved:
                self.state = dict(saved)
            self.done = int(self.state.pop(_DONE))

    @property
    def stop(self) -> int | None:
        return next((stop for stop in self._simulation.stops if stop > self.done), None)

    def submit(self, executor: Executor) -> Future[State]:
        work = self._simulation.advance
        return executor.submit(work, self.state, self.replicates, self.done, self.stop or 0)

    def record(self, state: State) -> None:
        self.state, self.done = state, self.stop or self.done
        arrays: dict[str, Any] = {**state, _DONE: self.done}
        write_whole(self._path, lambda file: np.savez(file, **arrays))


def batches_of(simulation: Simulation, count: int, folder: Path) -> list[Batch]:
    """They go on from what the folder holds."""
    folder.mkdir(parents=True, exist_ok=True)
    firsts = range(0, count, simulation.batch)
    return [Batch(simulation, range(i, min(i + simulation.batch, count)), folder) for i in firsts]


def completed(
    batches: Sequence[Batch], executor: Executor, on_progress: Callable[[], None]
) -> State:
    running = {batch.submit(executor): batch for batch in batches if batch.stop}
    try:
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                batch = running.pop(future)
                batch.record(future.result())
                if batch.stop:
                    running[batch.submit(executor)] = batch
                on_progress()
    finally:
        for future in running:
            future.cancel()
    return {
        key: np.concatenate([batch.state[key] for batch in batches]) for key in batches[0].state
    }
