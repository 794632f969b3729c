"""How a paper writes its symbols. Each chapter of a book has habits of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..formulas.tree import Symbol, symbols
from ..tex.document import Mark, Opening
from .chance import Chance
from .generality import running_letters
from .knowledge import Usage
from .passages import Passage, Step, chains_in
from .usage import usage_of

CHAPTER = 1  # the level of one


class Habits(NamedTuple):
    usage: Usage
    running: set[str]  # the letters that count steps
    symbols: list[Symbol]


def habits_by_chapter(steps: Sequence[Step]) -> list[Habits]:
    """The first is of what comes before any chapter. One that proves an earlier result shares
    its habits with the chapters since."""
    chapters: list[list[Passage]] = [[]]
    firsts, homes = [0], dict[str, int]()  # the first of each chapter's group; each label's chapter
    for step in steps:
        if isinstance(step, Passage):
            chapters[-1].append(step)
        elif isinstance(step, Mark) and step.kind == "label":
            homes[step.text] = len(chapters) - 1
        elif isinstance(step, Opening):
            if step.kind == "section" and step.level <= CHAPTER:
                firsts.append(len(chapters))
                chapters.append([])
            for home in (homes[label] for label in step.references if label in homes):
                firsts[home:] = [firsts[home]] * (len(firsts) - home)
    groups: dict[int, list[Passage]] = {}
    for first, chapter in zip(firsts, chapters, strict=True):
        groups.setdefault(first, []).extend(chapter)
    habits = {first: _habits(group) for first, group in groups.items()}
    return [habits[first] for first in firsts]


def _habits(passages: Sequence[Passage]) -> Habits:
    chains = (chain for passage in passages for chain in chains_in(passage.pieces))
    trees = [member.tree for chain in chains for member in chain.members if member.tree]
    usage = usage_of(trees)
    usage.chance = Chance(passage.pieces for passage in passages)
    return Habits(usage, running_letters(trees), symbols(*trees))
