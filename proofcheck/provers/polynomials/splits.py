"""Reduces a scalar goal to simpler ones by cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...kernel.language.terms import FALSE, Term, make
from ...sampling.rewriting import outside_means
from ..alternatives import open_parts
from ..congruence import by_rewriting
from ..matching import open_cases
from ..proof import Effort, Proof
from .knowledge import is_scalar_comparison
from .plausible import is_plausible
from .positivstellensatz import prove_positive

_CASE_DEPTH = 8


def is_nested_deeply(proof: Proof, depth: int = _CASE_DEPTH) -> bool:
    return len(proof.scope.facts.maps) > depth + 2


def _kinks(proof: Proof, formulas: Iterable[Term]) -> Iterator[Term]:
    """The comparisons on which an `if`, or a function such as abs or min, turns."""
    for formula in filter(is_scalar_comparison, formulas):
        for term in sorted(outside_means(formula), key=lambda term: len(term.free)):
            yield from open_cases(proof, term)[:1] if term.free else ()
            if term.op == "if" and proof.scope.branch_taken(term) is None:
                yield from open_parts(proof, term.args[0])


def prove_by_vector_branches(proof: Proof, goal: Term) -> bool:
    """An `if` between vectors is no atom: no method knows it until its branch is written in."""
    term = next((t for t in outside_means(goal) if t.op == "if" and not t.is_scalar), None)
    if term is None or not all(map(proof.define, goal.args)):
        return False
    if (branch := proof.scope.branch_taken(term)) is not None:
        is_unfolded = proof.step("unfold", make("=", term, branch), term=term)
        return is_unfolded and by_rewriting(proof, goal, {term: branch}, Proof.establish)
    part = next(open_parts(proof, term.args[0]), None)
    if part is None or is_nested_deeply(proof) or not is_plausible(proof, goal):
        return False
    return proof.cases(part, goal)


def prove_by_kinks(proof: Proof, goal: Term) -> bool:
    if is_nested_deeply(proof):
        return False
    related = [p for p in proof.premises() if goal is FALSE or not p.free.isdisjoint(goal.free)]
    kink = next(_kinks(proof, [goal, *related]), None)
    if kink is None or not (goal is FALSE or is_plausible(proof, goal)):
        return False
    return proof.cases(kink, goal)


def prove_by_contradiction(proof: Proof, goal: Term) -> bool:
    """The goal's negation, rounded if it is between integers, joins the constraints."""
    if not is_plausible(proof, goal) or is_nested_deeply(proof):
        return False
    effort = proof.effort

    def solve(case: Proof) -> bool:
        efforts = [spent for spent in Effort if spent <= effort]
        return case.holds(goal) or any(prove_positive(case, FALSE, spent) for spent in efforts)

    return proof.cases(goal, goal, solve)


def prove_by_both_orders(proof: Proof, goal: Term) -> bool:
    if not is_plausible(proof, goal):
        return False
    return proof.textbook("antisymmetry", x=goal.args[0], y=goal.args[1])
