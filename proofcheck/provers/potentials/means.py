"""A stochastic theorem is read with its means moved inward, so that each is a scalar of one step.
Its potential is the mean of one that would serve in each outcome."""

from __future__ import annotations

from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import replaced
from ..proof import Proof
from .iterates import parts_of


def has_mean(term: Term) -> bool:
    return any(part.op in ("E", "given") for part in parts_of(term))


def averaged(proof: Proof, term: Term) -> Term:
    """Its mean, with all means moved inward and the tower rule applied."""
    while conditional := {t: t.args[0] for t in subterms(term) if t.op == "given"}:
        term = replaced(term, conditional)
    term = moved_inward(proof.scope.sure, make("E", term))
    return replaced(term, inner_forms(proof, term))


def inner_forms(proof: Proof, term: Term) -> dict[Term, Term]:
    """Each mean that can move inward, with what it becomes."""
    forms = {t: moved_inward(proof.scope.sure, t) for t in subterms(term) if t.op == "E"}
    return {mean: form for mean, form in forms.items() if form is not mean}


def by_linearity(proof: Proof, goal: Term, forms: dict[Term, Term]) -> bool:
    """An order, once it holds with these forms in the place of its means."""
    for mean, form in forms.items():
        same = make("=", mean, form)
        if not (proof.define(same) and proof.step("linearity", same, term=mean)):
            return False
    moved = replaced(goal, forms)
    same = make("=", gap(goal), gap(moved))
    return proof.holds(goal) or (
        proof.step("congruence", same) and proof.algebra(goal, gap(moved) + gap(same))
    )


def is_nonnegative_on_average(proof: Proof, term: Term) -> bool:
    """Shows that `averaged(term) >= 0`, for a term that is so in each outcome."""
    mean = make("E", term)
    same = make("=", mean, moved_inward(proof.scope.sure, mean))
    return (
        proof.textbook("mean_monotone", make(">=", mean, ZERO), X=term, k=ZERO)
        and proof.define(same)
        and proof.step("linearity", same, term=mean)
        and proof.algebra(make(">=", same.args[1], ZERO), mean - gap(same))
    )
