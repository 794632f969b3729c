"""Hands a relation in each outcome to the other theories, to which a mean is an atom."""

from __future__ import annotations

from contextvars import ContextVar

from ...kernel.language.terms import OVER_OUTCOMES, Term, all_parts
from ..proof import Effort, Proof
from .laws import means_in

is_in_outcome = ContextVar("is_in_outcome", default=False)


def in_each_outcome(proof: Proof, goal: Term, effort: Effort = Effort.FULL) -> bool:
    """They are spared the premises about other means."""
    if proof.holds(goal):
        return True
    key = proof.scope.normal.key
    named = set(map(key, means_in(goal)))

    def is_idle(premise: Term) -> bool:
        is_about_means = any(part.op in OVER_OUTCOMES for part in all_parts(premise))
        return is_about_means and named.isdisjoint(map(key, means_in(premise)))

    token = is_in_outcome.set(True)
    try:
        with proof.without(is_idle):
            return proof.establish(goal, effort)
    finally:
        is_in_outcome.reset(token)
