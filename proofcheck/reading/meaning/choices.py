"""The cheapest reading, by trying choices in the order of their total cost."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count
from typing import TypeVar

from .. import limits
from ..errors import Unread

_Option = TypeVar("_Option")
_Result = TypeVar("_Result")


class Misfit(Exception):
    """The shapes do not fit under the choices made."""


class Choices:
    def __init__(self, fixed: Mapping[Hashable, object]) -> None:
        self.made = dict(fixed)
        self.cost = 0.0
        self.others: list[tuple[float, dict[Hashable, object]]] = []
        self._paid: set[Hashable] = set()

    def choose(self, key: Hashable, options: Sequence[tuple[_Option, float]]) -> _Option:
        """The same each time for one key."""
        costs = dict(options)
        if key not in self.made:
            first, *rest = sorted(costs, key=costs.__getitem__)
            self.others += [(self.cost + costs[other], {**self.made, key: other}) for other in rest]
            self.made[key] = first
        chosen = next((option for option in costs if option == self.made[key]), None)
        if chosen is None:
            raise Misfit("one symbol is used in two ways")
        self.cost += 0 if key in self._paid else costs[chosen]
        self._paid.add(key)
        return chosen


def cheapest(
    attempt: Callable[[Choices], _Result], fixed: Mapping[Hashable, object] | None = None
) -> tuple[_Result, dict[Hashable, object]]:
    order = count()
    waiting = [(0.0, -next(order), dict(fixed or {}))]
    best: tuple[float, _Result, dict[Hashable, object]] | None = None
    fault = ""
    for _ in range(limits.READINGS):
        if not waiting or (best and waiting[0][0] >= best[0]):
            break
        choices = Choices(heapq.heappop(waiting)[2])
        try:
            result = attempt(choices)
            if best is None or choices.cost < best[0]:
                best = choices.cost, result, choices.made
        except Misfit as misfit:
            fault = fault or str(misfit)
        for cost, made in choices.others:
            heapq.heappush(waiting, (cost, -next(order), made))
    if best is None:
        raise Unread(f"no shapes fit: {fault}")
    return best[1:]
