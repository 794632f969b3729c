"""Routine steps with means: putting in a premise, averaging one, and splitting by independence."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import Term, gap, make, subterms
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..matching import Instance
from ..proof import Effort, Proof
from ..work import within, work_left
from .expansion import Expansion
from .laws import concluded, equated, has_mean, mean, means_in, moved, signed, time_of
from .lifting import prove_by_lifting
from .outcomes import in_each_outcome, is_in_outcome
from .times import is_no_later


def prove_by_substitution(proof: Proof, goal: Term) -> bool:
    """Premises give a random term, or the means, and with those put in the sides are the same."""
    if not has_mean(goal):
        return False
    present = set(subterms(goal))
    given = [p.args for p in proof.premises() if p.op == "=" and p.args[0] in present]
    means = {left: right for left, right in given if has_mean(left) and not has_mean(right)}
    for changes in (means, *({left: right} for left, right in given if left.is_random)):
        if changes and proof.scope.normal.vanishes(gap(replaced(goal, changes, in_means=True))):
            return by_rewriting(proof, goal, changes, Proof.establish, in_means=True)
    return False


def prove_by_averaging(proof: Proof, goal: Term) -> bool:
    """The goal is a premise with means taken of it, so the other random premises are left out."""
    if is_in_outcome.get() or not has_mean(goal):
        return False
    own = _without_means(gap(goal))
    for premise in proof.premises():
        if premise.op in (*ORDERS, "=") and premise.is_random:
            other = _without_means(gap(premise))
            if other.shape == own.shape and proof.scope.normal.vanishes(own - other):
                with proof.without(partial(_is_other_random, premise)):
                    return proof.attempt(partial(prove_by_lifting, proof, goal))
    return False


def _without_means(term: Term) -> Term:
    return replaced(term, {m: _without_means(m.args[0]) for m in means_in(term)})


def _is_other_random(kept: Term, premise: Term) -> bool:
    return premise is not kept and premise.op in (*ORDERS, "=") and premise.is_random


def prove_by_values(proof: Proof, goal: Term) -> bool:
    """The means are written in means of monomials, and those are split by independence."""
    times = [fact.args[1] for fact in proof.premises() if fact.op == "independent_of"]
    if is_in_outcome.get() or not (times and has_mean(goal) and proof.define(goal)):
        return False
    return bool(
        within(work_left() / 2, partial(proof.attempt, partial(_split, proof, goal, times)))
    )


def _split(proof: Proof, goal: Term, times: list[Term]) -> bool:
    expanded = Expansion(proof, goal, None).of(gap(goal))
    changes = {}
    for average in means_in(expanded.last):
        values = (_freed(proof, average, time) for time in times)
        if value := next(filter(None, values), None):
            changes[average] = value
    rest = replaced(expanded.last, changes)
    return (
        expanded.show(proof)
        and equated(proof, expanded.last, rest)
        and in_each_outcome(proof, signed(rest, "="), Effort.NORMAL)
        and concluded(proof, goal, [rest], [(gap(goal), expanded.last), (expanded.last, rest)])
    )


def _freed(proof: Proof, average: Term, later: Term) -> Term | None:
    """With a plain mean for the factor that is independent of a time at which the rest is known."""
    term, time = average.args[0], time_of(average)
    inner = mean(term, later)
    inward = moved(proof, inner) if is_no_later(proof, time, later) else None
    noises = [noise.args[0] for noise in means_in(inward)] if inward else []
    if not (inward and noises) or (not time and noises == [term]):
        return None
    for noise in noises:
        is_fresh = proof.holds(make("independent_of", noise, later))
        if not (is_fresh and proof.textbook("independent_of_the_past", X=noise, k=later)):
            return None
    split = replaced(inward, {mean(noise, later): mean(noise, None) for noise in noises})
    links = [(inner, inward), (inward, split)]
    if not (equated(proof, inward, split) and concluded(proof, make("=", inner, split), [], links)):
        return None
    tower = Instance(proof, "tower", X=term, j=time or later, k=later)
    twice, outer = mean(inner, time), mean(split, time)
    value = moved(proof, outer)
    if not (value and tower.show(tower.conclusions[bool(time)]) and equated(proof, twice, outer)):
        return None
    links = [(average, twice), (twice, outer), (outer, value)]
    return value if concluded(proof, make("=", average, value), [], links) else None
