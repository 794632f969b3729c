"""A subgradient at every point, so that a sequence of them can go on past the table."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.language.binding import bind, fresh
from ...kernel.language.terms import ZERO, Term, conjuncts, input_shape, make, subterms, zeros
from ...kernel.rules.lemmas import textbook_fact
from ...sampling.families import Member
from ..congruence import by_rewriting
from ..proof import Proof, instantiated
from .irrational import Cells


class Selection(Member):
    """The slope of a function that has a table. `variable` stands for it until the table does."""

    def __init__(self, f: Term) -> None:
        self.variable, self.has_slope = fresh("function", (f.shape[1], f.shape[1])), True
        self.parameters = {}
        y = fresh("real", input_shape(f))
        self.slope = bind([y], make("call", self.variable, y))


def selection(f: Term, rows: Sequence[Cells]) -> Term:
    """The table's subgradient where it has one, and elsewhere the least."""
    y = fresh("real", (rows[0][0].shape[0], 1))
    slope = make("least_subgradient", f, y)
    for point, _, own in reversed(rows):
        slope = make("if", make("=", y, point), own, slope)
    return bind([y], slope)


def show_tangents(proof: Proof, f: Term, slope: Term) -> bool:
    """That the function lies above each tangent, as `parabolas_subgradient` asks."""
    lemma, origin = textbook_fact("parabolas_subgradient"), zeros(slope.args[0].shape)
    values = {"f": f, "G": slope, "m": ZERO, "g": origin, "z": origin}
    return proof.generalise(conjuncts(instantiated(lemma, values)[1])[0], _is_above)


def _is_above(proof: Proof, goal: Term) -> bool:
    f, y = goal.args[0].args
    (x,) = goal.free - {f, y}
    choice = next((term for term in subterms(goal) if term.op == "if"), None)
    if choice is None:
        g = make("least_subgradient", f, x)
        proof.textbook("subgradient_exists", f=f, x=x)
        return proof.textbook("subgradient_inequality", f=f, g=g, x=x, y=y) and proof.holds(goal)
    condition, g, _ = choice.args

    def at_the_row(case: Proof, there: Term) -> bool:
        case.textbook("subgradient_inequality", f=f, g=g, x=condition.args[1], y=y)
        return by_rewriting(case, there, {x: condition.args[1]}, Proof.holds)

    def solve(case: Proof) -> bool:
        branch = case.scope.branch_taken(choice)
        if branch is None or not case.step("unfold", make("=", choice, branch), term=choice):
            return False
        return by_rewriting(case, goal, {choice: branch}, at_the_row if branch is g else _is_above)

    return proof.cases(condition, goal, solve)
