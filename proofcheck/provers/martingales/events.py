"""Indicators, whose values are found by cases."""

from __future__ import annotations

from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, make, negation, number
from ..matching import Instance, is_quick
from ..proof import Effort, Proof


def relation_of(event: Term) -> Term | None:
    return event.args[0] if event.op == "if" and event.args[1:] == (ONE, ZERO) else None


def settled(proof: Proof, choice: Term) -> Term | None:
    """The equation between an `if` and the branch that the facts select."""
    branch = proof.scope.branch_taken(choice) if proof.define(choice) else None
    equation = branch and make("=", choice, branch)
    return equation if equation and proof.step("unfold", equation, term=choice) else None


def read_event(proof: Proof, event: Term) -> None:
    """From the value of an indicator to its relation."""
    relation = relation_of(event)
    if relation is None:
        return
    wanted: tuple[Term | None, ...] = ()
    if proof.holds(make("!=", event, ZERO)):
        wanted = conjuncts(relation)
    elif proof.holds(make("=", event, ZERO)):
        unknown = [part for part in conjuncts(relation) if not is_quick(proof, part)]
        wanted = (negation(unknown[0]),) if len(unknown) == 1 else ()

    def by_clash(case: Proof) -> bool:
        if not case.holds(formula) and settled(case, event):  # it is both 0 and not 0
            case.algebra(make(">", event, ZERO), event - ONE + ONE)
            case.algebra(FALSE, event ** number(2) + -event * event)
        return case.holds(formula)

    for formula in filter(None, wanted):
        if proof.holds(formula) or proof.cases(formula, formula, by_clash):
            proof.note(formula)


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
