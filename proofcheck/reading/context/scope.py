"""The blocks that are open at one place in a paper, and what each has said."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..formulas.tree import Symbol
from .knowledge import Abbreviation, Declaration, Doubt, Fact, Knowledge, Usage

_RECENT = 200  # facts that a link may draw on


@dataclass
class Block:
    kind: str
    declarations: dict[Symbol, Declaration] = field(default_factory=dict)
    abbreviations: dict[tuple[Symbol, str], Abbreviation] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    withdrawn: set[Fact | Doubt] = field(default_factory=set)  # until this block closes
    conclusions: list[Fact] = field(default_factory=list)  # of a theorem; its proof has none


class Scope:
    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self.blocks = [Block("paper")]

    @property
    def innermost(self) -> Block:
        return self.blocks[-1]

    def is_within(self, kind: str) -> bool:
        return any(block.kind == kind for block in self.blocks)

    def knowledge(self) -> Knowledge:
        withdrawn = set().union(*(block.withdrawn for block in self.blocks))
        facts = [f for b in self.blocks for f in b.facts[-_RECENT:] if f not in withdrawn]
        return Knowledge(
            self._usage,
            {k: v for block in self.blocks for k, v in block.declarations.items()},
            {k: v for block in self.blocks for k, v in block.abbreviations.items()},
            tuple(facts),
            tuple(d for b in self.blocks for d in b.doubts[-_RECENT:] if d not in withdrawn),
        )

    def withdraw(self, stale: list[Fact | Doubt]) -> None:
        block = self.innermost
        block.withdrawn.update(stale)
        block.facts = [fact for fact in block.facts if fact not in block.withdrawn]
        block.doubts = [doubt for doubt in block.doubts if doubt not in block.withdrawn]
        block.withdrawn &= {each for b in self.blocks for each in (*b.facts, *b.doubts)}

    def introduce(self, symbol: Symbol) -> None:
        """The symbol takes a new meaning, so what was said of it no longer holds."""
        known = self.knowledge()
        self.withdraw([each for each in (*known.facts, *known.doubts) if symbol in each.symbols])
