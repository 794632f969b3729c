"""Reduces a scalar goal to simpler ones by cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...kernel.language.terms import FALSE, ZERO, Term, is_integer, make, number, subterms
from ..proof import Effort, Proof
from .atoms import is_quickly
from .knowledge import is_scalar_comparison
from .plausible import is_plausible
from .positivstellensatz import is_scalar_order, prove_positive

_CASE_DEPTH = 8


def is_nested_deeply(proof: Proof, depth: int = _CASE_DEPTH) -> bool:
    return len(proof.scope.facts.maps) > depth + 2


def _kinks(proof: Proof, formulas: Iterable[Term]) -> Iterator[Term]:
    """The comparisons on which an abs, min, max or if turns."""
    for formula in filter(is_scalar_comparison, formulas):
        for term in sorted(subterms(formula), key=lambda term: len(term.free)):
            if term.op in ("abs", "min", "max") and term.free:
                left, right = (*term.args, ZERO)[:2]
                if not any(is_quickly(proof, op, left, right) for op in (">=", "<=")):
                    yield make(">=", left, right)
            elif term.op == "if" and proof.scope.branch_taken(term) is None:
                parts = term.args[0].args if term.args[0].op == "and" else term.args[:1]
                yield from (part for part in parts if not proof.holds(part))


def _split_at_kink(proof: Proof, goal: Term, formulas: Iterable[Term]) -> bool:
    if is_nested_deeply(proof):
        return False
    kink = next(_kinks(proof, formulas), None)
    if kink is None or not (goal is FALSE or is_plausible(proof, goal)):
        return False
    return proof.cases(kink, goal)


def prove_piecewise(proof: Proof, goal: Term) -> bool:
    """Bounds say little of a min, a max, an if, or several absolute values: split these early."""
    terms = list(subterms(goal))
    is_piecewise = any(term.op in ("min", "max", "if") for term in terms) or (
        sum(term.op == "abs" for term in terms) > 3 and all(term.is_scalar for term in terms)
    )
    return is_piecewise and _split_at_kink(proof, goal, [goal])


def prove_by_kinks(proof: Proof, goal: Term) -> bool:
    related = [p for p in proof.premises() if goal is FALSE or not p.free.isdisjoint(goal.free)]
    return _split_at_kink(proof, goal, [goal, *related])


def prove_by_contradiction(proof: Proof, goal: Term) -> bool:
    """The goal's negation, rounded if it is between integers, joins the constraints."""
    if not is_plausible(proof, goal) or is_nested_deeply(proof):
        return False
    effort = proof.effort

    def solve(case: Proof) -> bool:
        efforts = [spent for spent in Effort if spent <= effort]
        return case.holds(goal) or any(prove_positive(case, FALSE, spent) for spent in efforts)

    return proof.cases(goal, goal, solve)


def prove_by_least_integer(proof: Proof, goal: Term) -> bool:
    """Split off the least value of an integer, where an order may hold only by rounding."""
    if not is_plausible(proof, goal) or is_nested_deeply(proof, 4):
        return False
    for premise in reversed(proof.premises()):
        if is_scalar_order(premise):
            low, k = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
            if low.op == "num" and k in goal.free and is_integer(k):
                least = number(low.data // 1 + (premise.op in ("<", ">") or low.data % 1 != 0))
                if not proof.holds(make("<=", k, least)):
                    return proof.cases(make("<=", k, least), goal)
                return False
    return False


def prove_by_both_orders(proof: Proof, goal: Term) -> bool:
    if not is_plausible(proof, goal):
        return False
    return proof.textbook("antisymmetry", x=goal.args[0], y=goal.args[1])
