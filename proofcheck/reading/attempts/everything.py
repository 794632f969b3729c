"""The claim for a refutation: all that was read about a link's symbols, and what was not."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, all_parts
from ..context.bearing import is_a_rate
from ..context.equations import is_update
from ..context.knowledge import Link
from ..context.names import Name
from ..formulas.indices import index_node
from ..formulas.means import means_in
from ..formulas.signs import ORDERS
from ..formulas.tree import Node, Symbol, parts, symbols
from ..meaning.families import averaged
from ..meaning.projections import set_of
from .instances import as_stated, instances
from .model import Attempt, Hypothesis, Usable, any_fact
from .relevance import stated_before, strays
from .terms import indices_in, subjects, summed_over, terms, with_expansions
from .writing import written

_CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")
_POINTS = tuple("xyzuvw")
_UNFOLDINGS = 3
# A recurrence that no counterexample could follow for ever.
_HARD = re.compile(r"\b(grad|prox|proj|entries|sqrt|sum|p?inv)\(.* for integer ")


def in_full(
    link: Link,
    is_usable: Usable = any_fact,
    claims: Sequence[Hypothesis] = (),
    is_whole_run: bool = False,
) -> Attempt:
    """Under the definitions and assumptions about its symbols, and about theirs in turn.

    Earlier `claims` should add nothing to those, but may rest on something that was missed.
    """
    known = link.knowledge
    givens = [h for h in stated_before(link, is_usable) if h.is_given and len(h.facts) == 1]
    givens += [as_stated(fact, known) for fact in known.tacit]
    definitions = [h for h in givens if h.fact.defines]
    own = _reached([link.formula], definitions, link)
    used = [h for h in definitions if _bears_on(h, own) and not averaged(h.fact)]
    has_means = any(map(means_in, (link.formula, *(h.formula for h in used))))
    if link.sign == "=" and not has_means:  # what is said of means leaves each one outcome free
        givens = [h for h in givens if not means_in(h.formula)]
    telling = {symbol for symbol in own if not is_a_rate(Name(symbol))} or own
    claims = [h for h in claims if not telling.isdisjoint(subjects(h.formula))]
    about = _reached([link.formula, *(h.formula for h in claims)], givens, link)
    # A family of functions that is all one has that function as its mean.
    givens = [h for h in givens if not averaged(h.fact)]
    direct = [h for h in givens if _bears_on(h, own)]
    distant = [h for h in givens if _bears_on(h, about) and h not in direct]
    claims = [h for h in claims if has_means or link.sign != "=" or not means_in(h.formula)]
    writer = _Writer(link, direct, [*distant, *claims], _unfolded(link, used))
    attempt = writer.attempt(is_stepwise=False)
    is_hard = attempt.doubts or any(_HARD.search(line) for line in attempt.lines)
    if is_hard and not is_whole_run and (last := _last_step(link)):
        # From a start that the paper fixes, a run may keep an invariant that no one step shows.
        if any(map(_speaks_of_a_start, (*direct, *distant))):
            shorter = writer.attempt(is_stepwise=False, last=last)
        else:
            shorter = writer.attempt(is_stepwise=True)
        attempt = attempt if shorter.doubts and not attempt.doubts else shorter
    unread = (f"{d.what} on line {d.place.line}" for d in known.doubts if d.symbols & own)
    doubts = (*attempt.doubts, *unread, *_unknown_updates(link, givens))
    return attempt._replace(doubts=tuple(dict.fromkeys(doubts or _loose_ends(attempt))))


def with_one_size(link: Link) -> Link | None:
    """Where its sizes do not fit, it still has a meaning if they are all the same."""
    declared = link.knowledge.declarations
    sizes = [size for each in declared.values() for size in each.sizes]
    named = list(dict.fromkeys(size for size in sizes if size and size.op == "symbol"))
    if len(named) < 2:
        return None
    alike = {
        symbol: each._replace(sizes=tuple(named[0] if n in named else n for n in each.sizes))
        for symbol, each in declared.items()
    }
    return replace(link, knowledge=replace(link.knowledge, declarations=alike))


class _Writer:
    """A fact over which no claim can range is taken at the points and the steps at hand."""

    def __init__(
        self, link: Link, direct: list[Hypothesis], others: list[Hypothesis], at_hand: list[Node]
    ) -> None:
        self._link, self._direct, self._others, self._at_hand = link, direct, others, at_hand

    def attempt(self, is_stepwise: bool, last: Node | None = None) -> Attempt:
        """At the link's own step, or for a whole run, or for a run up to its `last` step."""
        link = self._link
        direct, others = (
            [_up_to(last, h) for h in self._taken(each, is_stepwise)]
            for each in (self._direct, self._others)
        )
        essential = [h for h in direct if link.sign != "=" or _may_give_an_equation(h)]
        rest = [h for h in (*direct, *others) if h not in essential]
        return written(link, list(dict.fromkeys((*essential, *rest))), essential, is_cautious=True)

    def _taken(self, hypotheses: list[Hypothesis], is_stepwise: bool) -> list[Hypothesis]:
        link, found = self._link, list[Hypothesis]()
        for each in hypotheses:
            is_pointwise = each.universal and (link.sign == "=" or means_in(each.formula))
            if is_pointwise or (is_stepwise and each.general and not each.universal):
                near = instances([each], self._at_hand, link.knowledge)
                found += (h for h in near if not strays(h, link, back=_steps_back(h, link)))
            elif not (is_stepwise and strays(each, link, back=0) and not each.is_given):
                found.append(each)
        return found


def _up_to(last: Node | None, hypothesis: Hypothesis) -> Hypothesis:
    is_by_step = len(hypothesis.general) == 1 and hypothesis.general[0].letter not in ("i", "j")
    return hypothesis._replace(last_step=last) if is_by_step else hypothesis


def _speaks_of_a_start(hypothesis: Hypothesis) -> bool:
    return any(not letter for _, _, letter, _ in indices_in(hypothesis.formula))


def _steps_back(hypothesis: Hypothesis, link: Link) -> int:
    """The step before leaves the iterate free, unless it projects, minimizes or overwrites."""
    if hypothesis.fact.defines and _overwrites(hypothesis.fact.formula):
        return 1
    words = (part.data for part in parts(hypothesis.formula) if part.op == "word")
    projects = any(set_of(part) for part in parts(hypothesis.formula))
    is_implicit = projects or any(word in ("prox", "proj", "argmin", "argmax") for word in words)
    is_algebra = link.sign == "=" and _shares_a_term(link.formula)
    return int(is_implicit and not is_algebra)


def _overwrites(definition: Node) -> bool:
    """As `x_{k + 1} = y_k - g_k` does, which leaves nothing of `x_k`."""
    left, right = definition.args
    return any(offset > 0 for *_, offset in indices_in(left)) and not is_update(left, right)


def _shares_a_term(formula: Node) -> bool:
    left, right = map(terms, formula.args)
    return any(map(indices_in, left & right))


def _may_give_an_equation(hypothesis: Hypothesis) -> bool:
    """An inequality does so only at an optimum."""
    formula = hypothesis.formula
    if formula.op == "property":
        return formula.data not in _CLASSES
    is_at_an_optimum = any("star" in symbol.marks for symbol in symbols(formula))
    return formula.data[0] not in (*ORDERS, "\\in") or is_at_an_optimum


def _unfolded(link: Link, definitions: Sequence[Hypothesis]) -> list[Node]:
    """The link, and the definitions of its terms, and of theirs."""
    formulas = [link.formula]
    for _ in range(_UNFOLDINGS):
        at_hand = frozenset().union(*map(terms, formulas))
        formulas += [
            h.formula
            for h in instances(definitions, formulas, link.knowledge)
            if h.formula not in formulas and terms(h.formula.args[0]) <= at_hand
            if not strays(h, link, back=_steps_back(h, link))
        ]
    return with_expansions(formulas, link.knowledge)


def _last_step(link: Link) -> Node | None:
    """Its latest index, if it is about one step of a method."""
    formula = link.formula
    left, right = (
        {letter for _, _, letter, _ in indices_in(side) if letter} - summed_over(side)
        for side in formula.args
    )
    is_from_the_start = any(not letter and not n for _, _, letter, n in indices_in(formula))
    is_over_time = any(index.letter not in ("i", "j") for index in summed_over(formula))
    if not left & right or is_from_the_start or is_over_time:
        return None
    step = min(left & right, key=lambda letter: (letter.letter in ("i", "j"), letter))
    return index_node(step, max(n for _, _, letter, n in indices_in(formula) if letter == step))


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


def _unknown_updates(link: Link, givens: Sequence[Hypothesis]) -> Iterator[str]:
    """What ties one iterate to the next is a method. Only an identity can do without it."""
    left, right = sides = [indices_in(side) for side in link.formula.args]
    free = [each for each in left | right if each[2] not in (None, *summed_over(link.formula))]
    ruled = {s for h in givens if h.formula.op == "relation" for s in _stepping(h.formula)}
    ruled |= {h.fact.defines for h in givens if h.fact.defines}
    updates = (h.formula for h in givens if h.fact.defines and is_update(*h.formula.args))
    ruled |= {symbol for formula in updates for symbol in subjects(formula)}  # such as a noise
    for symbol in sorted(_stepping(link.formula) & {each[0] for each in free} - ruled):
        own = [{each for each in side if each[0] == symbol} for side in sides]
        if link.sign != "=" or own[0] != own[1]:
            yield f"how `{symbol}` is updated"


def _stepping(formula: Node) -> set[Symbol]:
    """The sequences of which it has two terms, a fixed number of steps apart."""
    counts = Counter(each[:3] for each in indices_in(formula) if each[2])
    return {symbol for (symbol, _, _), count in counts.items() if count > 1}


def _loose_ends(attempt: Attempt) -> Iterator[str]:
    """A symbol on one side alone, and tied to no other, has a meaning that was missed."""
    statement = Statement([line for line in attempt.lines if line not in attempt.customs])
    conclusion = statement.conclusions[0]
    left, right = map(_quantities, conclusion.args)
    equations = [h for h in statement.hypotheses if any(t.op == "=" for t in all_parts(h))]
    ties = [h for h in statement.hypotheses if len(_quantities(h)) > 1]
    tied = set().union(*map(_quantities, (*equations, *ties)))
    counts = Counter(re.findall(r"\w+", attempt.lines[-1]))
    if "grad" in counts:  # a tangent's point of contact is on one side by nature
        tied |= {x for x in left | right if x.data[0] in _POINTS and counts[x.data[0]] > 2}
    if conclusion.op == "=":
        if left & right:  # one that is written twice may be meant to cancel
            tied |= {x for x in left | right if counts[x.data[0]] > 1}
        equated = set().union(*map(_quantities, equations))
        for side in (side for side in conclusion.args if side.op in ("var", "apply")):
            for x in _quantities(side) - equated - (left & right):
                yield f"whether this defines `{x.data[0]}`"
    yield from sorted(f"what `{x.data[0]}` is" for x in (left ^ right) - tied)


def _quantities(term: Term) -> set[Term]:
    return {x for x in term.free if x.data[1] not in ("integer", "dim")}
