"""The claim for a refutation: all that was read about a link's symbols, and what was not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, subterms
from ..context.knowledge import Link
from ..formulas.tree import Node, Symbol
from .instances import as_stated
from .model import Attempt, Hypothesis, Usable, any_fact
from .relevance import stated_before
from .terms import subjects, with_expansions
from .writing import written


def in_full(link: Link, is_usable: Usable = any_fact, claims: Sequence[Hypothesis] = ()) -> Attempt:
    """Under the definitions and assumptions about its symbols, and about theirs in turn.

    Earlier `claims` should add nothing to those, but may rest on something that was missed.
    """
    known = link.knowledge
    givens = [h for h in stated_before(link, is_usable) if h.is_given and len(h.facts) == 1]
    givens += [as_stated(fact, known) for fact in known.tacit]
    own = _reached([link.formula], [h for h in givens if h.fact.defines], link)
    about = _reached([link.formula, *(h.formula for h in claims)], givens, link)
    direct = [h for h in givens if _bears_on(h, own)]
    distant = [h for h in givens if _bears_on(h, about) and h not in direct]
    attempt = written(link, [*direct, *distant, *claims], essential=direct, is_cautious=True)
    unread = (f"{d.what} on line {d.place.line}" for d in known.doubts if d.symbols & own)
    doubts = (*attempt.doubts, *unread)
    return attempt._replace(doubts=tuple(dict.fromkeys(doubts or _loose_ends(attempt))))


def _reached(formulas: Sequence[Node], givens: Sequence[Hypothesis], link: Link) -> set[Symbol]:
    """The symbols of the formulas, and of the givens about any of those, and so on."""
    about, waiting = _subjects(formulas, link), list(givens)
    while found := [h for h in waiting if _bears_on(h, about)]:
        waiting = [h for h in waiting if not _bears_on(h, about)]
        for each in found:
            about |= _subjects([each.formula], link) - set(each.universal)
    return about


def _subjects(formulas: Sequence[Node], link: Link) -> set[Symbol]:
    return set().union(*map(subjects, with_expansions(formulas, link.knowledge)))


def _bears_on(hypothesis: Hypothesis, about: Set[Symbol]) -> bool:
    """A definition says nothing of what it is made of."""
    if defined := hypothesis.fact.defines:
        return defined in about
    return not about.isdisjoint(subjects(hypothesis.formula) - set(hypothesis.universal))


def _loose_ends(attempt: Attempt) -> Iterator[str]:
    """A symbol on one side alone, and tied to no other, has a meaning that was missed."""
    statement = Statement([line for line in attempt.lines if line not in attempt.customs])
    conclusion = statement.conclusions[0]
    left, right = map(_quantities, conclusion.args)
    equations = [h for h in statement.hypotheses if any(t.op == "=" for t in subterms(h))]
    ties = [h for h in statement.hypotheses if len(_quantities(h)) > 1]
    tied = set().union(*map(_quantities, (*equations, *ties)))
    if conclusion.op == "=":
        if left & right:  # one that is written twice may be meant to cancel
            counts = Counter(re.findall(r"\w+", attempt.lines[-1]))
            tied |= {x for x in left | right if counts[x.data[0]] > 1}
        equated = set().union(*map(_quantities, equations))
        for side in (side for side in conclusion.args if side.op in ("var", "apply")):
            for x in _quantities(side) - equated - (left & right):
                yield f"whether this defines `{x.data[0]}`"
    yield from sorted(f"what `{x.data[0]}` is" for x in (left ^ right) - tied)


def _quantities(term: Term) -> set[Term]:
    return {x for x in term.free if x.data[1] not in ("integer", "dim")}
