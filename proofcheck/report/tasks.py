"""How a writer hands out its work on each result, without knowing of processes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from ..results import Result

_Part = TypeVar("_Part")


class Workers(Protocol):
    """`work(*task)` for each task, in order, or else why it gave nothing.

    A task's first item is a result.
    """

    def __call__(
        self, work: Callable[..., _Part], tasks: Sequence[tuple[Any, ...]]
    ) -> list[_Part | str]: ...


def in_turn(work: Callable[..., _Part], tasks: Sequence[tuple[Any, ...]]) -> list[_Part | str]:
    return [work(*task) for task in tasks]


def alone(result: Result) -> Result:
    """Without the claims and certificates that it rests on, so that it is small to send."""
    claim = replace(result.claim, lemmas=())
    return replace(result, claim=claim, certificate=result.own_certificate)
