"""The hypotheses for a proof: a few, chosen by the terms that they share with the link."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from .. import limits
from ..context.equations import is_update
from ..context.knowledge import Fact, Link
from ..context.names import call_of, name_of, operator_of
from ..formulas.means import means_in
from ..formulas.tree import Node, Symbol, number, parts
from ..meaning.families import term_of_total
from .averages import gradient_of, pointwise
from .instances import as_stated, instances, with_chain_ends
from .model import Attempt, Hypothesis, Usable, any_fact
from .terms import calls, head_of, indices_in, subjects, summed_over, terms, with_expansions
from .writing import written


class Circle(NamedTuple):
    """How far to look. Each round adds the hypotheses that reach its least score."""

    rounds: tuple[float, ...]
    most: int
    back: int = 0  # steps before the link's first
    is_plain: bool = False


# What a hypothesis scores, besides the share of its terms that are at hand already.
_CITED, _DEFINES, _WITHIN = 4, 3, 2
CIRCLES = (
    Circle((), 0),
    Circle((_WITHIN, _DEFINES), 7),
    Circle((0.6, 0.75, _WITHIN), limits.HYPOTHESES, back=1),
)
# For a search that got lost among definitions that the link does not need.
PLAIN = Circle((_WITHIN, _WITHIN), 5, is_plain=True)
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
    bounds = [h for h in stated if _is_a_lower_bound(h) and _compares_slope_and_gap(h, link)]
    conditions = [h for h in stated if _is_side_condition(h)]
    # An equation seldom rests on an inequality, and a wrong one could be forced by two.
    is_equation = link.sign == "="
    others = [h for h in stated if not _is_side_condition(h)]
    others = [h for h in others if h.formula.data == ("=",) or h.is_given or not is_equation]
    others = [h for h in others if not (circle.is_plain and _is_seldom_needed(h.fact, link))]
    if circle.rounds and not circle.is_plain:
        chosen += [h for h in _last_result(link, others) if not strays(h, link, circle.back)]
    for least in circle.rounds:
        scored = sorted(_scored(link, others, chosen), key=lambda each: each[0])
        best = [h for score, h in reversed(scored) if score >= least]  # of equals, the latest
        chosen += [h for h in best if not strays(h, link, circle.back)][: circle.most - len(chosen)]
    # These bring in nothing, so they have a quota of their own.
    found = [h for score, h in _scored(link, conditions, chosen) if score >= _WITHIN]
    found = [h for h in found if not strays(h, link, circle.back)]
    constants = {c for h in found if h.formula.op == "property" for c in h.formula.args[1:]}
    signs = (h for h in conditions if h not in found and h.formula.args[1:] == (number(0),))
    found = [*(h for h in signs if h.formula.args[0] in constants and not h.general), *found]
    return [*found[-_MOST_SIDE_CONDITIONS:], *chosen, *(bounds if circle.back else ())]


def _is_seldom_needed(fact: Fact, link: Link) -> bool:
    """An update rule, or the definition of what stands on both sides."""
    if fact.defines is None:
        return False
    is_shared = all(fact.defines in subjects(side) for side in link.formula.args)
    return is_shared or is_update(*fact.formula.args)


def _last_result(link: Link, stated: list[Hypothesis]) -> list[Hypothesis]:
    """What the display before has shown, from its first member to its last, if it is akin."""
    shown = [h for h in stated if h.fact.role == "link" and h.fact in link.knowledge.facts]
    if not shown or link.sign == "=":
        return []
    last = max(shown[-2:], key=lambda h: (h.fact is shown[-1].fact, len(h.facts)))
    own = terms(last.formula)
    if 2 * len(own & terms(link.formula)) < len(own) or last.universal:
        return []
    return [
        h for h in instances([last], [link.formula], link.knowledge) if h.formula == last.formula
    ]


def _as_needed(hypothesis: Hypothesis, link: Link) -> list[Hypothesis]:
    """Sums of functions and means would only get in the way of a link that has none."""
    formula, fact = hypothesis.formula, hypothesis.fact
    has_means = bool(means_in(link.formula))
    if term_of_total(fact) and (gradient := gradient_of(fact)):
        is_needed = has_means if means_in(formula) else bool(summed_over(link.formula))
        return [hypothesis, as_stated(gradient, link.knowledge)] * is_needed
    if formula.op == "property" and fact.general and summed_over(link.formula):
        if name_of(formula.args[0]) and _has_gradients(link, head_of(formula.args[0])):
            bounds = [as_stated(each, link.knowledge) for each in pointwise(fact)]
            return [hypothesis, *_without_new_values(bounds, link)]
    if has_means or not means_in(formula):
        return [hypothesis]
    named = (side for side in formula.args if name_of(side) and formula.data == ("=",))
    return [hypothesis] * any(subjects(side) <= subjects(link.formula) for side in named)


def _is_a_lower_bound(hypothesis: Hypothesis) -> bool:
    formula = hypothesis.formula
    is_order = formula.data == ("\\leq",) and len(hypothesis.universal) == 1
    return is_order and formula.args[0].op == "symbol" and call_of(formula.args[1]) is not None


def _compares_slope_and_gap(bound: Hypothesis, link: Link) -> bool:
    """Then the bound is needed a step away, at a point that the link does not name."""
    has_slope = any(operator_of(part)[0] == "nabla" for part in parts(link.formula))
    is_plain = not (means_in(link.formula) or summed_over(link.formula))
    return has_slope and is_plain and bound.formula.args[0] in terms(link.formula)


def _has_gradients(link: Link, function: Symbol | None) -> bool:
    formulas = (link.formula, *(fact.formula for fact in link.knowledge.facts))
    slopes = (p for formula in formulas for p in parts(formula) if operator_of(p)[0] == "nabla")
    return any(head_of(slope.args[1]) == function for slope in slopes)


def _without_new_values(hypotheses: list[Hypothesis], link: Link) -> list[Hypothesis]:
    """A class bounds values of a function, which are of no use to a link that has only slopes."""
    valued = {call.args[0].op for call in calls(link.formula)} - {"apply"}
    return [
        h for h in hypotheses if valued or all(c.args[0].op == "apply" for c in calls(h.formula))
    ]


def strays(hypothesis: Hypothesis, link: Link, back: int) -> bool:
    """Whether it is past the link's last step, or more than `back` before its first."""
    general = (*hypothesis.general, *summed_over(hypothesis.formula))
    own = [(letter, offset) for *_, letter, offset in indices_in(link.formula)]
    letters = {letter for *_, letter, _ in indices_in(hypothesis.formula)}
    if hypothesis.fact.general and not hypothesis.fact.defines and letters == {None}:
        return all(letter for letter, _ in own)  # it is taken at a start that the link lacks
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
