"""Bounds on one tail from two moments, which no single level gives."""

from __future__ import annotations

from ...kernel.language.terms import ONE, Term, indicator, make, number
from ..dispatch import ORDERS
from ..expectation.laws import means_in
from ..expectation.moments import note_moments
from ..matching import Instance, is_quick
from ..proof import Proof
from .events import Chance, by_events, follows, note_moved, note_nonnegative

_TWO = number(2)


def by_cantelli(proof: Proof, chance: Chance, goal: Term) -> bool:
    tail = _tail(chance)
    if tail is None or chance.is_complement:
        return False
    variable, level, is_upper = tail
    mentioned = (mean.args[0] for mean in means_in(goal, *proof.premises()))
    if not any(x.op == "pow" and x.args[1] is _TWO and x is not variable for x in mentioned):
        return False
    x, a = (variable, level) if is_upper else (-variable, -level)
    centre = chance.mean(x)
    note_moved(proof, centre)
    if variable.op in ("abs", "norm") or not is_quick(proof, make(">", a, centre)):
        return False
    variance = chance.mean((x - centre) ** _TWO)
    note_moments(proof, make("<=", variance, centre))
    reached = indicator(make(">=", x, a))
    lemma = Instance(proof, "cantelli", X=x, a=a, v=variance)
    return _by_lemma(proof, chance, lemma, reached, reached) and follows(proof, goal)


def by_paley_zygmund(proof: Proof, chance: Chance, goal: Term) -> bool:
    tail = _tail(chance)
    if tail is None or tail[2]:
        return False
    variable, level, _ = tail
    exceeded = indicator(make(">", variable, level))
    lemma = Instance(proof, "paley_zygmund", X=variable, a=level)
    note_moments(proof, make("<=", level, chance.mean(variable)))
    if not all(is_quick(proof, hypothesis) for hypothesis in lemma.hypotheses):
        return False
    note_nonnegative(proof, chance.mean(variable**_TWO))
    note_nonnegative(proof, chance.mean(exceeded))
    return _by_lemma(proof, chance, lemma, exceeded, ONE - exceeded) and follows(proof, goal)


def _tail(chance: Chance) -> tuple[Term, Term, bool] | None:
    """The variable, its level, and whether the chance is that of lying above it."""
    event = chance.indicator.args[0]
    if chance.probability.op != "E" or event.op not in ORDERS:
        return None
    variable, level = event.args
    if level.is_random or not variable.is_scalar:
        return None
    return variable, level, (">" in event.op) != chance.is_complement


def _by_lemma(proof: Proof, chance: Chance, lemma: Instance, own: Term, count: Term) -> bool:
    """Notes a lemma about the indicator `own`, and that `count` is at least the chance's."""
    surplus = count - chance.tally
    return (
        lemma.note()
        and by_events(proof, surplus, [chance.indicator, own])
        and note_nonnegative(proof, chance.mean(surplus))
    )
