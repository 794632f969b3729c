"""The mean of a variable on an event, against the chance of that event."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.terms import ONE, Term, gap, make, number
from ..dispatch import ORDERS
from ..expectation.laws import means_in, signed, time_of
from ..expectation.moments import note_moments
from ..expectation.outcomes import is_in_outcome
from ..expectation.products import mean_of_nonnegative
from ..matching import Instance, is_quick
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from ..work import within, work_left
from .events import by_events, follows, is_indicator

_TWO = number(2)


def prove_by_truncation(proof: Proof, goal: Term) -> bool:
    found = list(_truncated(goal))
    if not found or is_in_outcome.get() or not (is_plausible(proof, goal) and proof.define(goal)):
        return False

    def work() -> bool:
        for mean, variable, flag in found:
            _note_cauchy_schwarz(proof, goal, mean, variable, flag)
        if proof.holds(goal):
            return True
        note_moments(proof, goal)
        for mean, variable, flag in found:
            _note_sides(proof, mean, variable, flag)
        return follows(proof, goal)

    return bool(within(work_left() / 3, work))


def _truncated(goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each mean of a random variable times an indicator, with those two."""
    for mean in means_in(goal):
        if mean.is_scalar and mean.args[0].op == "mul":
            for variable, flag in (mean.args[0].args, mean.args[0].args[::-1]):
                if flag.op == "if" and is_indicator(flag) and variable.is_random:
                    yield mean, variable, flag


def _note_cauchy_schwarz(proof: Proof, goal: Term, mean: Term, variable: Term, flag: Term) -> None:
    time, key = time_of(mean), proof.scope.normal.call_key
    square = make(mean.op, variable**_TWO, *mean.args[1:])
    if key(square) not in map(key, means_in(goal, *proof.premises())):
        return
    values = {"P": variable**_TWO, "Q": flag, "Z": mean.args[0]} | ({"k": time} if time else {})
    lemma = Instance(proof, ("conditional_" if time else "") + "mean_cauchy_schwarz", **values)
    if all(by_events(proof, gap(order), [flag]) for order in lemma.hypotheses):
        lemma.note()


def _note_sides(proof: Proof, mean: Term, variable: Term, flag: Term) -> None:
    """The gap of the event has one sign on it, and the other off it."""
    event = flag.args[0]
    if event.op not in ORDERS or variable not in event.args:
        return
    margin = gap(event)
    terms = [flag, ONE - flag, margin * flag, -margin * (ONE - flag)]
    for level in event.args:
        if level is not variable and is_quick(proof, signed(level, ">=")):
            terms += [level * flag, level * (ONE - flag)]
    for term in terms:
        if by_events(proof, term, [flag]):
            if value := mean_of_nonnegative(proof, term, time_of(mean)):
                proof.note(signed(value, ">="))
