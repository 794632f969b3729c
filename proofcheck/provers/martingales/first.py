"""What is known of `first` in each outcome, in place of its definition."""

from __future__ import annotations

from collections.abc import Iterator
from contextvars import ContextVar

from ...kernel.language.binding import apply, between, shifted
from ...kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    is_integer,
    make,
    negation,
    subterms,
)
from ...sampling.rewriting import outside_means
from ..induction.families import OPAQUE, index_of, indexed_in
from ..induction.instances import Facts
from ..matching import Instance, is_quick
from ..proof import Effort, Proof
from ..sums.applying import conclusion, is_available
from .events import read_event, relation_of, settled
from .steps import note_premises_at

_MOST_INDICES = 4
_is_noting = ContextVar("is_noting", default=False)


def _around(proof: Proof, goal: Term) -> list[Term]:
    """The terms of the goal and of the comparisons that are known."""
    known = (p for p in proof.premises() if p.op in COMPARISONS)
    return [*dict.fromkeys(t for whole in (goal, *known) for t in outside_means(whole))]


def _mentions_first(proof: Proof, goal: Term) -> bool:
    return any(t.op == "first" for whole in (goal, *proof.premises()) for t in subterms(whole))


def noted(proof: Proof, name: str, /, **values: Term) -> bool:
    """Note the lemma's conclusions, if its hypotheses hold after a quick search."""
    if not is_available(name):
        return False
    lemma = Instance(proof, name, **values)
    if set(lemma.conclusions) <= set(proof.premises()):
        return True
    return lemma.applies() and lemma.note()


def note_range(proof: Proof, stop: Term) -> bool:
    condition, low, high = stop.args
    if not (is_integer(low) and is_integer(high) and proof.define(stop)):
        return False
    return noted(proof, "first_in_range", c=condition, m=low, n=high)


def note_about_first(proof: Proof, goal: Term) -> bool:
    if _is_noting.get() or not _mentions_first(proof, goal):
        return False
    token = _is_noting.set(True)
    try:
        terms = _around(proof, goal)
        stops = [t for t in terms if t.op == "first" and note_range(proof, t)]
        for stop in stops if goal.op != "defined" and not proof.holds(goal) else ():
            if proof.effort > Effort.QUICK:
                _note_condition(proof, stop, terms)
    finally:
        _is_noting.reset(token)
    return False


def _indices(stop: Term, terms: list[Term]) -> list[Term]:
    """Those at which a sequence is read, and those that the stop is compared with."""
    found = [index_of(t) for t in terms if t.op in OPAQUE]
    found += [side for t in terms if t.op in COMPARISONS and stop in t.args for side in t.args]
    return [j for j in dict.fromkeys(found) if j is not stop and is_integer(j)][:_MOST_INDICES]


def _note_condition(proof: Proof, stop: Term, terms: list[Term]) -> None:
    condition, low, high = stop.args
    values = {"c": condition, "m": low, "n": high}
    noted(proof, "holds_at_first", **values)
    indices = _indices(stop, terms)
    if is_quick(proof, make("<", low, stop)) and noted(proof, "positive_integer", k=stop - low):
        indices.append(shifted(stop, -1))
        note_premises_at(proof, indices[-1])
    for j in indices:
        if noted(proof, "fails_before_first", j=j, **values):
            event, fact = apply(condition, j), conclusion("fails_before_first", j=j, **values)
            # At an index such as `first(...) - 1`, the lemma first tests that it is whole.
            if (guarded := fact.args[0]) is not event and settled(proof, guarded):
                proof.algebra(make("=", event, ZERO), guarded + (event - guarded))
            read_event(proof, event)
        elif is_quick(proof, between(low, j, high)) and _is_met(proof, apply(condition, j)):
            noted(proof, "first_is_least", j=j, **values)
            noted(proof, "holds_at_first_if_ever", j=j, **values)
        if is_quick(proof, make("<=", j, stop)) and is_quick(proof, make(">=", j, stop)):
            _note_same_values(proof, stop, j, terms)
    for other in terms:
        if other.op in ("sup", "inf") and other.args[1:] == (low, high):
            _note_extreme(proof, stop, other)
    read_event(proof, apply(condition, stop))
    for later in terms:
        if later.op == "first" and later is not stop and later.args[:2] == stop.args[:2]:
            _is_met(proof, apply(condition, stop))
            noted(proof, "first_stays", p=later.args[2], **values)
            if later.args[2] is shifted(high, 1):
                noted(proof, "first_moves_on", **values)


def _note_extreme(proof: Proof, stop: Term, extreme: Term) -> None:
    sequence, low, high = extreme.args
    noted(proof, "term_between_extremes", a=sequence, m=low, j=stop, n=high)
    event = apply(stop.args[0], low)
    if extreme.op == "sup" and event.op == "if" and event.args[0].op == ">=":
        noted(proof, "level_is_reached", a=sequence, b=event.args[0].args[1], m=low, n=high)


def _note_same_values(proof: Proof, stop: Term, index: Term, terms: list[Term]) -> None:
    if proof.establish(make("=", stop, index)):
        for term in indexed_in(*terms, apply(stop.args[0], stop)):
            if index_of(term) is stop:
                same = make("=", term, make(term.op, *term.args[:-1], index))
                if proof.define(same) and proof.step("congruence", same):
                    proof.note(same)


def _is_met(proof: Proof, event: Term) -> bool:
    """Whether the condition is seen to hold. If it is seen to fail, its value gets a step too."""
    relation = relation_of(event)
    if relation is None:
        return is_quick(proof, make("!=", event, ZERO))
    proof.kept(Facts).gather(relation)
    if not is_quick(proof, relation):
        if (opposite := negation(relation)) and is_quick(proof, opposite):
            settled(proof, event)
        return False
    return bool(settled(proof, event)) and proof.algebra(make(">", event, ZERO), event - ONE + ONE)


def _splits(proof: Proof, goal: Term) -> Iterator[Term]:
    terms = _around(proof, goal)
    own = [*outside_means(goal)]
    has_means = any(t.op in ("E", "given") for t in subterms(goal))
    for stop in (t for t in (own if has_means else terms) if t.op == "first"):
        if any(t.op == "first" and t is not stop and t.args[:2] == stop.args[:2] for t in own):
            event = apply(stop.args[0], stop)
            yield relation_of(event) or make("!=", event, ZERO)
        yield from (make("<", j, stop) for j in _indices(stop, own))
        yield make("<", stop.args[1], stop)
        yield make("<", stop, stop.args[2])


def prove_by_stop(proof: Proof, goal: Term) -> bool:
    """Split on whether an index comes before the stop, or the stop before the end."""
    for split in _splits(proof, goal) if _mentions_first(proof, goal) else ():
        opposite = negation(split)
        if opposite and not (is_quick(proof, split) or is_quick(proof, opposite)):
            return proof.cases(split, goal)
    return False
