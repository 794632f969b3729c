"""A statement that may settle a link, and where its hypotheses come from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..context.knowledge import Fact, Link
from ..formulas.tree import Node, Symbol

Usable = Callable[[Fact], bool]


def any_fact(_: Fact) -> bool:
    return True


class Hypothesis(NamedTuple):
    facts: tuple[Fact, ...]  # one, or the consecutive links of a chain whose ends it relates
    formula: Node
    conditions: tuple[Node, ...] = ()  # it is assumed only where these hold
    ranges: tuple[Node, ...] = ()  # what the link's own indices must meet for it to be stated
    general: tuple[Symbol, ...] = ()  # the indices over which it still ranges
    universal: tuple[Symbol, ...] = ()  # likewise, the points and numbers
    last_step: Node | None = None  # past which its general index is left free

    @property
    def fact(self) -> Fact:
        return self.facts[-1]

    @property
    def is_given(self) -> bool:
        return self.fact.role in ("definition", "assumption")

    @property
    def links(self) -> list[Link]:
        return [fact.link for fact in self.facts if fact.link]


class Attempt(NamedTuple):
    lines: tuple[str, ...]  # a statement
    sources: tuple[tuple[str, Fact], ...] = ()  # each line that the paper states, with its facts
    doubts: tuple[str, ...] = ()  # why a counterexample to it would show nothing
    customs: tuple[str, ...] = ()  # the lines that the paper does not state, but may well intend
    alike: tuple[str, ...] = ()  # the families of functions whose members it takes to be all one

    @property
    def name(self) -> str:
        return name_of(self.lines)

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(dict.fromkeys(fact for _, fact in self.sources))

    def narrowed(self, lines: Sequence[str]) -> Attempt:
        """With only some of its hypotheses and variables."""
        sources = tuple((line, fact) for line, fact in self.sources if line in lines)
        return self._replace(lines=tuple(lines), sources=sources)


def name_of(lines: Sequence[str]) -> str:
    """It follows the statement, so that a certificate outlasts edits elsewhere in the paper."""
    return "link_" + sha256("\n".join(lines).encode()).hexdigest()[:10]
