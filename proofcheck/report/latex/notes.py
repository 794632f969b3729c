"""What an appendix has to say of one step."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernel.language.terms import Term
from .weights import Sum, Weighted


@dataclass
class Grounds:
    """Ordered sets. A reason that is a term stands for the unfolding of it, or cases on it."""

    facts: dict[Term, None] = field(default_factory=dict)
    reasons: dict[str | Term, None] = field(default_factory=dict)
    laws: dict[Term, None] = field(default_factory=dict)  # equations by which terms cancel

    def add(self, other: Grounds) -> None:
        self.facts |= other.facts
        self.reasons |= other.reasons
        self.laws |= other.laws


@dataclass
class Note:
    grounds: Grounds
    sum: Sum | None = None  # in terms of the facts of its grounds
    is_folded: bool = False
    is_summarised: bool = False
    is_indirect: bool = False  # a summand is a folded consequence, not a multiple, of a fact
    multiple: Weighted | None = None  # the one inequality of which it is a multiple


class Instance(NamedTuple):
    general: Term
    at: list[Term]  # empty at the variables of a "take any"
    part: int | None = None  # which of its conjuncts
