"""A change of variable, for a repeated subterm."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.language.binding import forall, fresh
from ...kernel.language.terms import ONE, ZERO, Term, gap, make
from ...sampling.rewriting import outside_means, replaced
from ..proof import Effort
from .anchors import unknowns
from .exp_polynomials import order, varying_calls
from .sign_goal import Attempt, Goal
from .tangents import related_premises


def _generally(goal: Goal, new: Term, value: Term) -> bool:
    """Prove the goal with a `new` variable in place of a subterm, then put the subterm back."""
    proof, old = goal.proof, {value: new}
    guards = [
        make(op, new, ZERO)
        for op in (">", "<", ">=", "<=")
        if not goal.values(gap(make(op, value, ZERO))).negative.any()
        and proof.establish(make(op, value, ZERO), Effort.QUICK)
    ][:1]
    for premise in related_premises(proof, value):
        restated = replaced(premise, old)
        if restated is not premise:
            guards.append(restated)
    guards += _implied_bounds(goal, new, value)
    general = forall(new, make("and", *guards), replaced(goal.formula, old))
    inner = goal.after("variable")
    if not proof.generalise(general, lambda case, body: inner.shows(gap(body), proof=case), ["y"]):
        return False
    special = proof.specialise(general, value)
    return special is not None and goal.equals(gap(special))


def _implied_bounds(goal: Goal, new: Term, value: Term) -> list[Term]:
    is_small = goal.allows(ONE - value) and goal.proof.establish(order(ONE - value, False))
    return [make("<=", new, ONE)] if is_small else []


def name_subterm(goal: Goal) -> Iterator[Attempt]:
    """The largest proper subterm outside which its unknowns, two or more, do not occur."""
    if "variable" in goal.made:
        return
    new = fresh("real")
    for part in sorted(outside_means(goal.term), key=lambda part: -part.depth):
        if part.is_scalar and part.args and not varying_calls(part) and len(unknowns(part)) > 1:
            left = unknowns(replaced(goal.term, {part: new}))
            if not set(left) & set(unknowns(part)):
                yield partial(_generally, goal, new, part)
                return
