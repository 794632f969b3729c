"""The claim for a refutation: all that was read about a link's symbols, and what was not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from ..context.knowledge import Link
from ..formulas.tree import Node, Symbol, bare, parts
from .instances import as_stated, instances
from .model import Attempt, Hypothesis, Usable, any_fact
from .relevance import stated_before
from .terms import head_of, subjects, terms, with_expansions
from .writing import written


def in_full(link: Link, is_usable: Usable = any_fact, claims: Sequence[Hypothesis] = ()) -> Attempt:
    """Under the definitions and assumptions about its symbols, and about theirs in turn.

    Earlier `claims` should add nothing to those, but may rest on something that was missed.
    """
    known = link.knowledge
    givens = [h for h in stated_before(link, is_usable) if h.is_given and len(h.facts) == 1]
    givens += [as_stated(fact, known) for fact in known.tacit]
    about = _subjects([link.formula, *(h.formula for h in claims)], link)
    chosen: list[Hypothesis] = []
    while more := [h for h in givens if h not in chosen and _bears_on(h, about)]:
        chosen += more
        for each in more:
            about |= _subjects([each.formula], link) - set(each.universal)
    hypotheses = [*(h for h in givens if h in chosen), *claims]
    attempt = written(link, hypotheses, is_cautious=True)
    unread = (f"{d.what} on line {d.place.line}" for d in known.doubts if d.symbols & about)
    doubts = (*attempt.doubts, *unread, *_loose_ends(link, hypotheses))
    return attempt._replace(doubts=tuple(dict.fromkeys(doubts)))


def _subjects(formulas: Sequence[Node], link: Link) -> set[Symbol]:
    return set().union(*map(subjects, with_expansions(formulas, link.knowledge)))


def _bears_on(hypothesis: Hypothesis, about: Set[Symbol]) -> bool:
    """A definition says nothing of what it is made of."""
    if defined := hypothesis.fact.defines:
        return defined in about
    return not about.isdisjoint(subjects(hypothesis.formula) - set(hypothesis.universal))


def _loose_ends(link: Link, hypotheses: Sequence[Hypothesis]) -> Iterator[str]:
    """A symbol on one side alone, and tied to no other, has a meaning that was missed."""
    sides = link.formula.args
    left, right = (_subjects([side], link) for side in sides)
    ties = [h for h in hypotheses if h.fact.defines or len(subjects(h.formula)) > 1]
    tied = {symbol for h in ties for symbol in subjects(h.formula)}
    tied |= {symbol for symbol, _ in link.knowledge.abbreviations}
    if link.sign == "=":  # it may be meant to cancel
        counts = Counter(part.data for part in parts(link.formula) if part.op == "symbol")
        tied |= {s for s, count in counts.items() if count > 1 and left & right}
    for symbol in sorted((left ^ right) - tied):
        if symbol.letter not in ("I", "one"):
            yield f"what `{symbol}` is"
    equations = [h for h in ties if h.formula.data == ("=",)]
    equated = {t for h in instances(equations, sides, link.knowledge) for t in terms(h.formula)}
    for side in map(bare, sides if link.sign == "=" else ()):
        if (
            terms(side) == {side}
            and side not in equated
            and not all(side in terms(s) for s in sides)
        ):
            yield f"whether this defines `{head_of(side)}`"
