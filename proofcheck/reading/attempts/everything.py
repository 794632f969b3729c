"""The claim for a refutation: all that was read about a link's symbols, and what was not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, subterms
from ..context.knowledge import Link
from ..formulas.indices import counts_above_and_below, indices_of, is_drawn_index
from ..formulas.means import means_in
from ..formulas.signs import ORDERS
from ..formulas.tree import Node, Symbol, parts, symbols
from .instances import as_stated, instances
from .model import Attempt, Hypothesis, Usable, any_fact
from .relevance import stated_before
from .terms import calls, indices_in, subjects, summed_over, terms, with_expansions
from .writing import written

_CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")
_UNFOLDINGS = 2


def in_full(link: Link, is_usable: Usable = any_fact, claims: Sequence[Hypothesis] = ()) -> Attempt:
    """Under the definitions and assumptions about its symbols, and about theirs in turn.

    Earlier `claims` should add nothing to those, but may rest on something that was missed.
    """
    known = link.knowledge
    givens = [h for h in stated_before(link, is_usable) if h.is_given and len(h.facts) == 1]
    givens += [as_stated(fact, known) for fact in known.tacit]
    definitions = [h for h in givens if h.fact.defines]
    own = _reached([link.formula], definitions, link)
    used = [h for h in definitions if _bears_on(h, own)]
    if link.sign == "=" and not any(means_in(f) for f in (link.formula, *(h.formula for h in used))):
        # What is said of means leaves each one outcome free.
        givens = [h for h in givens if not means_in(h.formula)]
    about = _reached([link.formula, *(h.formula for h in claims)], givens, link)
    direct = [h for h in givens if _bears_on(h, own)]
    distant = [h for h in givens if _bears_on(h, about) and h not in direct]
    formulas = _unfolded(link, used)
    direct, distant = (_writable(link, each, formulas) for each in (direct, distant))
    essential = [h for h in direct if link.sign != "=" or _may_give_an_equation(h)]
    attempt = written(link, [*direct, *distant, *claims], essential, is_cautious=True)
    unread = (f"{d.what} on line {d.place.line}" for d in known.doubts if d.symbols & own)
    doubts = (*attempt.doubts, *unread)
    return attempt._replace(doubts=tuple(dict.fromkeys(doubts or _loose_ends(attempt))))


def _may_give_an_equation(hypothesis: Hypothesis) -> bool:
    """An inequality does so only at an optimum, or between constants."""
    formula = hypothesis.formula
    if formula.op == "property":
        return formula.data not in _CLASSES
    is_at_an_optimum = any("star" in symbol.marks for symbol in symbols(formula))
    return formula.data[0] not in ORDERS or is_at_an_optimum


def _unfolded(link: Link, definitions: Sequence[Hypothesis]) -> list[Node]:
    """The link, and the definitions of its terms, and of theirs."""
    formulas = [link.formula]
    for _ in range(_UNFOLDINGS):
        at_hand = frozenset().union(*map(terms, formulas))
        found = instances(definitions, formulas, link.knowledge)
        formulas += [
            h.formula
            for h in found
            if h.formula not in formulas and terms(h.formula.args[0]) <= at_hand
        ]
    return with_expansions(formulas, link.knowledge)


def _writable(
    link: Link, hypotheses: Sequence[Hypothesis], formulas: Sequence[Node]
) -> list[Hypothesis]:
    """Each as it is stated; or at the points and steps at hand, if only those can bear on it."""
    found: list[Hypothesis] = []
    for each in hypotheses:
        is_pointwise = each.universal and (link.sign == "=" or means_in(each.formula))
        is_stepwise = each.general and _has_families(each.formula) and _is_one_step(link)
        if is_pointwise or (is_stepwise and not each.universal):
            found += instances([each], formulas, link.knowledge)
        else:
            found.append(each)
    return list(dict.fromkeys(found))


def _has_families(formula: Node) -> bool:
    """Functions or sequences with an index of their own, over which no claim can range."""
    names = (c.args[0].args[1] if c.args[0].op == "apply" else c.args[0] for c in calls(formula))
    return (
        any(name.op == "sub" for name in names)
        or any(len(call.args[1].args) > 1 for call in calls(formula))
        or any(
            counts_above_and_below(part)
            or (part.op == "sub" and (len(indices_of(part.args[1])) > 1 or is_drawn_index(part.args[1])))
            for part in parts(formula)
        )
    )


def _is_one_step(link: Link) -> bool:
    """Whether both its sides are about one time, so that it needs no induction."""
    left, right = (
        {letter for _, _, letter, _ in indices_in(side)} - summed_over(side)
        for side in link.formula.args
    )
    is_from_the_start = any(letter is None and not n for _, _, letter, n in indices_in(link.formula))
    times = {letter for letter in left & right if letter}
    return bool(times) and not is_from_the_start and not any(
        index.letter not in ("i", "j") for index in summed_over(link.formula)
    )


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
