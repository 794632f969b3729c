"""The hypotheses for a proof: a few, chosen by the terms that they share with the link."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from .. import limits
from ..context.knowledge import Fact, Link
from ..context.names import name_of
from ..formulas.means import means_in
from ..formulas.tree import Node
from ..meaning.families import term_of_total
from .averages import gradient_of
from .instances import as_stated, instances, with_chain_ends
from .model import Attempt, Hypothesis, Usable, any_fact
from .terms import calls, head_of, indices_in, subjects, summed_over, terms, with_expansions
from .writing import written


class Circle(NamedTuple):
    """How far to look. Each round adds the hypotheses that reach its least score."""

    rounds: tuple[float, ...]
    most: int
    back: int = 0  # steps before the link's first


# What a hypothesis scores, besides the share of its terms that are at hand already.
_CITED, _DEFINES, _WITHIN = 4, 3, 2
CIRCLES = (
    Circle((), 0),
    Circle((_WITHIN, _DEFINES), 7),
    Circle((0.6, 0.75, _WITHIN), limits.HYPOTHESES, back=1),
)
_MOST_SIDE_CONDITIONS = 12


def by_algebra(link: Link) -> Attempt:
    """With only the signs, bounds and classes of its own symbols. Raises `Unread`."""
    return in_context(link, reach=0)


def in_context(link: Link, is_usable: Usable = any_fact, reach: int = len(CIRCLES)) -> Attempt:
    """With the hypotheses of one of the circles. Raises `Unread`."""
    return written(link, nearby(link, CIRCLES[min(reach, len(CIRCLES) - 1)], is_usable))


def stated_before(link: Link, is_usable: Usable) -> list[Hypothesis]:
    """Not the link's own chain: a wrong member would make the step away from it follow."""

    def stands(fact: Fact) -> bool:
        return is_usable(fact) and (fact.link is None or fact.link.chain != link.chain)

    known = link.knowledge
    facts = filter(stands, dict.fromkeys((*known.facts, *known.rules, *link.cited)))
    return with_chain_ends([as_stated(fact, known) for fact in facts])


def nearby(link: Link, circle: Circle, is_usable: Usable = any_fact) -> list[Hypothesis]:
    stated, chosen = stated_before(link, is_usable), list[Hypothesis]()
    stated = [each for h in stated for each in _as_needed(h, link)]
    conditions = [h for h in stated if _is_side_condition(h)]
    # An equation seldom rests on an inequality, and a wrong one could be forced by two.
    is_equation = link.sign == "="
    others = [h for h in stated if not _is_side_condition(h)]
    others = [h for h in others if h.formula.data == ("=",) or h.is_given or not is_equation]
    for least in circle.rounds:
        scored = sorted(_scored(link, others, chosen), key=lambda each: each[0])
        best = [h for score, h in reversed(scored) if score >= least]  # of equals, the latest
        chosen += [h for h in best if not strays(h, link, circle.back)][: circle.most - len(chosen)]
    # These bring in nothing, so they have a quota of their own.
    found = [h for score, h in _scored(link, conditions, chosen) if score >= _WITHIN]
    found = [h for h in found if not strays(h, link, circle.back)]
    return [*found[-_MOST_SIDE_CONDITIONS:], *chosen]


def _as_needed(hypothesis: Hypothesis, link: Link) -> list[Hypothesis]:
    """Sums of functions and means would only get in the way of a link that has none."""
    formula, fact = hypothesis.formula, hypothesis.fact
    has_means = bool(means_in(link.formula))
    if term_of_total(fact) and (gradient := gradient_of(fact)):
        is_needed = has_means if means_in(formula) else bool(summed_over(link.formula))
        return [hypothesis, as_stated(gradient, link.knowledge)] * is_needed
    if has_means or not means_in(formula):
        return [hypothesis]
    named = (side for side in formula.args if name_of(side) and formula.data == ("=",))
    return [hypothesis] * any(subjects(side) <= subjects(link.formula) for side in named)


def strays(hypothesis: Hypothesis, link: Link, back: int) -> bool:
    """Whether it is past the link's last step, or more than `back` before its first."""
    general = (*hypothesis.general, *summed_over(hypothesis.formula))
    own = [(letter, offset) for *_, letter, offset in indices_in(link.formula)]
    for *_, letter, offset in indices_in(hypothesis.formula):
        near = [n for other, n in own if other == letter and letter and letter not in general]
        ahead = back and hypothesis.fact.defines is None
        if near and not min(near) - back <= offset <= max(near) + ahead:
            return True
    return False


def _is_side_condition(hypothesis: Hypothesis) -> bool:
    """Such as a sign, a bound on a step size or the class of a function."""
    formula = hypothesis.formula
    is_bound = formula.data != ("=",) and len(subjects(formula)) <= 3 and not calls(formula)
    return hypothesis.fact.role == "assumption" and (formula.op == "property" or is_bound)


def _scored(
    link: Link, stated: list[Hypothesis], chosen: list[Hypothesis]
) -> list[tuple[float, Hypothesis]]:
    formulas = [link.formula, *(h.formula for h in chosen if not h.general)]
    formulas = with_expansions(formulas, link.knowledge)
    about = frozenset().union(*map(subjects, formulas))
    at_hand = frozenset().union(*map(terms, formulas))
    called = {call for formula in formulas for call in calls(formula)}
    related = (h for h in stated if not about.isdisjoint(subjects(h.formula)))
    seen = {(h.formula, h.general) for h in chosen}
    found = {(h.formula, h.general): h for h in instances(related, formulas, link.knowledge)}
    return [
        (_score(h, link, at_hand, called), h)
        for key, h in found.items()
        if key not in seen and len(set(h.formula.args)) == len(h.formula.args)
    ]


def _score(hypothesis: Hypothesis, link: Link, at_hand: Set[Node], called: Set[Node]) -> float:
    fact, formula = hypothesis.fact, hypothesis.formula
    heads = {head_of(term) for term in at_hand}

    def is_at_hand(term: Node) -> bool:
        return head_of(term) in heads if hypothesis.general else term in at_hand

    if formula.op == "property":
        named = formula.args if formula.data in ("minimizer", "independent") else formula.args[:1]
        return _WITHIN * all(is_at_hand(term) for node in named for term in terms(node))
    # A function's value at another point is another term, though it has no other symbol.
    values = [call in called for call in calls(formula) if head_of(call) in _functions(link)]
    present = [*map(is_at_hand, terms(formula)), *([] if hypothesis.general else values)]
    share = sum(present) / max(1, len(present))
    if share and any(each in link.cited for each in hypothesis.facts):
        return _CITED + share
    if fact.defines and all(map(is_at_hand, terms(formula.args[0]))):
        return _DEFINES + share
    if share == 1:
        return _WITHIN + 0.5 * hypothesis.is_given + 0.1 * (len(hypothesis.facts) > 1)
    if _is_side_condition(hypothesis) and any(
        terms(s) and terms(s) <= at_hand for s in formula.args
    ):
        return _WITHIN
    sides = [terms(side) for side in formula.args]
    has_a_side = any(side and side <= at_hand for side in sides)
    return min(0.99, share + 0.25 * has_a_side)


def _functions(link: Link) -> set[object]:
    declarations = link.knowledge.declarations.items()
    return {symbol for symbol, declared in declarations if declared.kind in ("function", "map")}
