"""What a `\\ref` brings: an assumption, an update rule, or a result with its hypotheses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..formulas.statements import Piece
from ..formulas.tree import Symbol, symbols
from ..tex.document import Reference
from ..tex.tokens import Place
from .knowledge import Doubt, Fact, Knowledge
from .names import name_of
from .passages import text_of
from .scope import Block, is_affected, is_index_range

_HYPOTHESES_OF = re.compile(
    r"(assumptions|conditions|setting|hypothes[ie]s|notation) (as )?(of|in|from) \w+ $"
    r"|(be|is|are|chosen|defined|set|(assume|take|with) #) as in \w+ $"
)
_NUMBERED = re.compile(r"assumptions? ((?:\d+ (?:(?:-|,|and|to|through) )*)+)")
_UP_TO = ("-", "to", "through")


@dataclass
class Equation:
    """What stands on one labelled row."""

    chain: int
    facts: list[Fact] = field(default_factory=list)
    unread: set[Symbol] = field(default_factory=set)


@dataclass
class Cited:
    facts: list[Fact] = field(default_factory=list)
    rules: list[Fact] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


class Carried(NamedTuple):
    """A result, taken to another place."""

    fact: Fact
    definitions: list[Fact]  # of its own symbols, which mean nothing else there
    holds: bool  # whether all its conditions do


def carried(fact: Fact, here: Knowledge) -> Carried | None:
    """With the hypotheses that it had, and that do not hold here, as conditions. None if one of
    them was not read."""
    there = fact.grounds or here
    present = {each.formula for each in here.facts}
    missing = [f for f in there.facts if not f.is_claimed and f.formula not in present]
    missing, about = _bearing_on(fact, missing, there)
    doubted = {(doubt.symbols, doubt.what) for doubt in here.doubts}
    if any(d.symbols & about and (d.symbols, d.what) not in doubted for d in there.doubts):
        return None
    for key, abbreviation in there.abbreviations.items():
        if key[0] in about and here.abbreviations.get(key, abbreviation)[:2] != abbreviation[:2]:
            return None
    taken = {name for each in here.facts for name in each.names}
    definitions = [f for f in missing if f.defines and name_of(f.formula.args[0]) not in taken]
    unmet = [f.formula for f in missing if f not in definitions]
    conditions = tuple(dict.fromkeys((*fact.conditions, *unmet)))
    holds = all(
        c in present or (is_index_range(c) and set(symbols(c)) & set(fact.general))
        for c in conditions
    )
    is_same = conditions == fact.conditions
    return Carried(fact if is_same else replace(fact, conditions=conditions), definitions, holds)


def _bearing_on(
    result: Fact, hypotheses: Sequence[Fact], there: Knowledge
) -> tuple[list[Fact], set[Symbol]]:
    """Those of the hypotheses that are tied to it by what held there, and the symbols so tied."""
    tied, about = [result], set(result.symbols)
    waiting = [fact for fact in there.facts if not fact.is_claimed]

    def is_tied(fact: Fact) -> bool:
        if fact.defines is None:
            return not about.isdisjoint(fact.symbols)
        is_called = name_of(fact.formula.args[0]) is None
        return fact.defines in about and (is_called or any(is_affected(f, fact) for f in tied))

    while found := list(filter(is_tied, waiting)):
        waiting = [fact for fact in waiting if fact not in found]
        tied += found
        about.update(symbol for fact in found for symbol in fact.symbols)
    return [fact for fact in hypotheses if fact in tied], about


def adopt(block: Block, source: Block) -> None:
    """Grants what an assumption, an algorithm or the head of a theorem says."""
    for symbol, declaration in source.known.declarations.items():
        if source.outer.declarations.get(symbol) != declaration:
            block.declare(symbol, declaration)
    for key, abbreviation in source.known.abbreviations.items():
        if source.outer.abbreviations.get(key) != abbreviation:
            block.abbreviate(key, abbreviation)
    for fact in source.own_facts:
        if fact not in block.known.facts and not (fact.is_claimed and source.kind == "theorem"):
            block.add(fact)
    for rule in source.known.rules:
        if not rule.is_claimed and rule not in (*source.outer.rules, *block.known.rules):
            block.add_rule(rule)
    for doubt in source.own_doubts:
        if doubt not in block.known.doubts:
            block.doubt(*doubt)


class Labels:
    def __init__(self) -> None:
        self.targets: dict[str, Equation | Block] = {}
        self.assumptions: list[Block] = []

    def theorem(self, labels: Sequence[str]) -> Block | None:
        named = (self.targets.get(label) for label in labels)
        return next((b for b in named if isinstance(b, Block) and b.kind == "theorem"), None)

    def grant(self, pieces: Sequence[Piece], block: Block, place: Place) -> None:
        """Brings back the assumptions, algorithms and update rules that a sentence names."""
        named = list(self._named_assumptions(pieces))
        if named and block.kind == "theorem":
            self._set_aside_assumptions(block)
        for assumption in named:
            adopt(block, assumption)
        for index, piece in enumerate(pieces):
            if not isinstance(piece, Reference):
                continue
            target, before = self.targets.get(piece.label), pieces[max(0, index - 5) : index]
            is_hypotheses = bool(_HYPOTHESES_OF.search(f"{text_of(before)} "))
            is_local = block.kind in ("theorem", "proof")
            if isinstance(target, Equation):
                for fact in target.facts if is_local else ():
                    if fact.defines and fact.general and fact not in block.known.facts:
                        block.add(fact)
            elif target and (is_hypotheses or (target.kind == "algorithm" and is_local)):
                adopt(block, target)
            elif not target and is_local and re.match("assum|algor|condit", text_of(before[-1:])):
                block.unknowns = (*block.unknowns[-3:], (place, f"what `{piece.label}` labels"))

    def _set_aside_assumptions(self, theorem: Block) -> None:
        """A theorem that names its assumptions is granted no others."""
        inherited = set(theorem.outer.facts) - {f for f in theorem.known.facts if f.defines}
        if all(fact in theorem.known.facts for fact in inherited if fact.role == "assumption"):
            stated = {fact for block in self.assumptions[-30:] for fact in block.own_facts}
            theorem.make_tacit([f for f in theorem.known.facts if f in stated & inherited])

    def _named_assumptions(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        last: int | None = None
        for place, is_range in self._assumption_places(pieces):
            yield from self.assumptions[
                last if is_range and last is not None else place : place + 1
            ]
            last = place

    def _assumption_places(self, pieces: Sequence[Piece]) -> Iterator[tuple[int, bool]]:
        """Each with whether it ends a range, as the 3 of "Assumptions 1-3" does."""
        for index, piece in enumerate(pieces):
            target = self.targets.get(piece.label) if isinstance(piece, Reference) else None
            if isinstance(target, Block) and target in self.assumptions:
                yield self.assumptions.index(target), pieces[index - 1] in _UP_TO
        for match in _NUMBERED.finditer(f"{text_of(pieces)} "):
            words = match[1].split()
            for before, word in zip(["", *words], words, strict=False):
                if word.isdecimal() and len(word) < 4 and 0 < int(word) <= len(self.assumptions):
                    yield int(word) - 1, before in _UP_TO

    def cited(self, pieces: Sequence[object], block: Block, place: Place) -> Cited:
        cited = Cited()
        for piece in pieces:
            target = self.targets.get(piece.label) if isinstance(piece, Reference) else None
            if isinstance(target, Equation):
                facts = target.facts
                if target.unread:
                    cited.doubts.append(Doubt(frozenset(target.unread), place, "what is cited"))
            elif target:
                facts = target.conclusions if target.kind == "theorem" else target.own_facts
            else:
                continue
            for fact in facts:
                if not (block.proves and _is_among(fact, block.proves.conclusions)):
                    _cite(fact, block.known, cited)
        return cited


def _is_among(fact: Fact, conclusions: Sequence[Fact]) -> bool:
    return fact.link is not None and any(fact.link is each.link for each in conclusions)


def _cite(fact: Fact, here: Knowledge, cited: Cited) -> None:
    if fact in here.facts:
        cited.facts.append(fact)
        return
    result = carried(fact, here) if fact.is_claimed else None
    if result and result.holds:
        cited.facts += [*result.definitions, result.fact]
        return
    if result:
        cited.facts += result.definitions
        cited.rules.append(result.fact)
    elif fact in here.rules:
        cited.rules.append(fact)
    about = frozenset(name.symbol for name in fact.names)
    cited.doubts.append(Doubt(about, fact.place, "whether the cited result applies, which is"))
