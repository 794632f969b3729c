"""What an experiment is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from .replicates import State
from .summaries import Row


class Size(NamedTuple):
    steps: int
    replicates: int


class Request(NamedTuple):
    """All that the results depend on."""

    name: str
    steps: int
    replicates: int
    seed: int
    parameters: Mapping[str, float]


class Outcome(NamedTuple):
    rows: list[Row]
    figure: Figure


class Experiment(NamedTuple):
    source: str
    default: Size
    full: Size
    parameters: Mapping[str, float]  # those that `--set` may change
    simulation: Callable[[Request], Any]
    outcome: Callable[[Any, State], Outcome]
    replicates: Callable[[Any, Request], int] = lambda _, request: request.replicates
