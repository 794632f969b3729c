"""The cheapest reading, by a best-first search that changes only the choices that were to blame.

A try takes the cheapest option of each choice, but for its departures. Any better reading must
depart from it at a symbol of the part that did not fit, or was strained, so only those are tried
next.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias, TypeVar

from .. import limits
from ..errors import Unread
from ..formulas.tree import Node, Symbol, symbols

_Option = TypeVar("_Option")
_Result = TypeVar("_Result")
Key: TypeAlias = "tuple[Hashable, ...]"  # what is chosen, and then usually of which symbol


class Misfit(Exception):
    """The shapes do not fit under the choices made."""


class SizeMisfit(Misfit):
    """Any symbol may have fixed one of the sizes."""


class Choices:
    def __init__(self, fixed: Mapping[Key, object]) -> None:
        self.made = dict(fixed)
        self.cost = 0.0
        self.focus: Node | None = None  # the part that is being read
        self._blamed: set[str] = set()
        self._hidden: set[str] = set()
        self._others: dict[Key, dict[Any, float]] = {}
        self._paid: set[Key] = set()

    def choose(self, key: Key, options: Sequence[tuple[_Option, float]]) -> _Option:
        """The same each time for one key."""
        least = min(cost for _, cost in options)
        costs = {option: cost - least for option, cost in options}
        if key not in self.made:
            first = self.made[key] = min(costs, key=costs.__getitem__)
            self._others[key] = {other: cost for other, cost in costs.items() if other != first}
        for option, cost in costs.items():
            if option == self.made[key]:
                self.cost += 0 if key in self._paid else cost
                self._paid.add(key)
                return option
        raise Misfit("one symbol is used in two ways")

    def strain(self, cost: float, kind: str = "") -> None:
        """The part can be read so, but seldom is. A `kind` of strain is paid for once."""
        if cost:
            self.cost += 0 if kind and (kind,) in self._paid else cost
            self._paid.add((kind,))
            self.blame()

    def blame(self) -> None:
        self._blamed.update(s.letter for s in (symbols(self.focus) if self.focus else ()))

    def depend_on(self, hidden: Node) -> None:
        """Its symbols may be to blame for a part that does not show them."""
        self._hidden.update(symbol.letter for symbol in symbols(hidden))

    def departures(self, is_any: bool) -> Iterator[tuple[Key, object, float]]:
        letters = self._blamed | self._hidden
        for key, others in self._others.items() if is_any or self._blamed else ():
            if is_any or not isinstance(key[-1], Symbol) or key[-1].letter in letters:
                yield from ((key, option, cost) for option, cost in others.items())


def cheapest(
    attempt: Callable[[Choices], _Result], fixed: Mapping[Key, object] | None = None
) -> tuple[_Result, dict[Key, object]]:
    order = count()
    waiting: list[tuple[float, int, dict[Key, object]]] = [(0.0, -next(order), {})]
    seen: set[frozenset[tuple[Key, object]]] = set()
    best: tuple[float, _Result, dict[Key, object]] | None = None
    fault = ""
    for _ in range(limits.READINGS):
        if not waiting or (best and waiting[0][0] >= best[0]):
            break
        spent, _, departures = heapq.heappop(waiting)
        choices, is_any = Choices({**(fixed or {}), **departures}), False
        try:
            result = attempt(choices)
            if best is None or choices.cost < best[0]:
                best = choices.cost, result, choices.made
        except Misfit as misfit:
            fault, is_any = fault or str(misfit), isinstance(misfit, SizeMisfit)
            choices.blame()
        for key, option, cost in choices.departures(is_any):
            wider = {**departures, key: option}
            if (mark := frozenset(wider.items())) not in seen:
                seen.add(mark)
                heapq.heappush(waiting, (spent + cost, -next(order), wider))
    if best is None:
        raise Unread(f"no shapes fit: {fault}")
    return best[1:]
