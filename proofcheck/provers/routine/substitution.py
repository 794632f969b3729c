"""Puts in what a premise gives for one part of the goal, and searches on without that premise."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import Term, subterms
from ..congruence import by_rewriting
from ..proof import Proof
from ..work import within, work_left

_MOST_TRIED = 3


def prove_by_one_equation(proof: Proof, goal: Term) -> bool:
    """With every definition written out at once, the structure that a step rests on is lost."""
    if goal.is_random or not any(not part.is_scalar for part in subterms(goal)):
        return False
    present = set(subterms(goal))
    equations = [
        p
        for p in proof.premises()
        if p.op == "=" and p.args[0].free and p.args[0] in present
        if p.args[0] not in subterms(p.args[1])
    ]
    equations.sort(key=lambda p: -len(set(subterms(p.args[0]))))  # the largest part first
    return any(
        within(work_left() / 2, partial(proof.attempt, partial(_with, proof, goal, each)))
        for each in equations[:_MOST_TRIED]
    )


def _with(proof: Proof, goal: Term, equation: Term) -> bool:
    def solve(inner: Proof, simpler: Term) -> bool:
        with inner.without(lambda premise: premise is equation):
            return inner.establish(simpler)

    return by_rewriting(proof, goal, {equation.args[0]: equation.args[1]}, solve)
