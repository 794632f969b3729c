"""The searches for one decomposition as methods of proof, and what keeps other methods away."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from ...kernel.errors import KernelError
from ...kernel.language.terms import FALSE, Term, subterms
from ...kernel.numerics.evaluate import Evaluator
from ..proof import Effort, Proof
from .positivstellensatz import prove_positive


def prove_by_linear_program(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.QUICK)


def prove_by_small_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.NORMAL)


def prove_by_large_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.FULL)


def prove_by_false_fact(proof: Proof, goal: Term) -> bool:
    """0 < 0, because a fact without variables is false. Elimination in contradictory equations
    leaves such facts too, as 4 = 0."""

    def fails(fact: Term) -> bool:
        try:
            return not fact.free and Evaluator().fails(fact)
        except KernelError:
            return False

    false = filter(fails, list(proof.scope.facts) if goal is FALSE else ())
    return any(proof.step("evaluate", FALSE, fails=fact) for fact in false)


def with_matrices(prove: Callable[[Proof, Term], bool]) -> Callable[[Proof, Term], bool]:
    """The method, except where only scalars are in play: there it would repeat the work above."""

    @wraps(prove)
    def guarded(proof: Proof, goal: Term) -> bool:
        terms = (term for formula in (goal, *proof.premises()) for term in subterms(formula))
        return not all(term.is_scalar for term in terms) and prove(proof, goal)

    return guarded
