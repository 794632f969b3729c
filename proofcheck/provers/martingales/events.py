"""Indicators, whose values are found by cases."""

from __future__ import annotations

from ...kernel.language.terms import ONE, ZERO, Term, make, negation
from ..matching import Instance
from ..proof import Effort, Proof


def relation_of(event: Term) -> Term | None:
    return event.args[0] if event.op == "if" and event.args[1:] == (ONE, ZERO) else None


def settled(proof: Proof, choice: Term) -> Term | None:
    """The equation between an `if` and the branch that the facts select."""
    branch = proof.scope.branch_taken(choice) if proof.define(choice) else None
    equation = branch and make("=", choice, branch)
    return equation if equation and proof.step("unfold", equation, term=choice) else None


def note_same_event(proof: Proof, known: Term, other: Term) -> bool:
    """Two indicators have one mean if each relation holds just where the other does."""
    first, second = relation_of(known), relation_of(other)
    opposite = second and negation(second)
    if not (first and second and opposite):
        return False
    same = make("=", known, other)

    def solve(case: Proof) -> bool:
        if not case.establish(second if case.holds(first) else opposite, Effort.NORMAL):
            return False
        value = ONE if case.holds(first) else ZERO
        are_settled = settled(case, known) and settled(case, other)
        return bool(are_settled) and case.algebra(same, (known - value) + (value - other))

    return (
        proof.cases(first, same, solve) and Instance(proof, "mean_equal", X=known, Y=other).note()
    )
