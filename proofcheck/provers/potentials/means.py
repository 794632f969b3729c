"""A stochastic theorem is read with its means moved inward, so that each is a scalar of one step.
Its potential is the mean of one that would serve in each outcome."""

from __future__ import annotations

from collections.abc import Mapping

from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ...kernel.rules.means import moved_inward
from ...sampling import rewriting
from ..expectation.laws import MEANS, concluded, equated, lifted, moved
from ..proof import Proof


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    """With the changes made within means too, where the iterates stand."""
    done = dict(changes)
    for mean in (t for t in subterms(term) if t.op in MEANS and t not in changes):
        done[mean] = make(mean.op, *(rewriting.replaced(arg, done) for arg in mean.args))
    return rewriting.replaced(term, done)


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
    own, inward = gap(goal), gap(replaced(goal, forms))
    return (
        all(moved(proof, mean) for mean in forms)
        and equated(proof, own, inward)
        and concluded(proof, goal, [inward], [(own, inward)])
    )


def is_nonnegative_on_average(proof: Proof, term: Term) -> bool:
    """Shows that `averaged(term) >= 0`, for a term that is so in each outcome."""
    mean = make("E", term)
    inward = moved(proof, mean) if lifted(proof, term, ">=", None) else None
    return bool(inward and concluded(proof, make(">=", inward, ZERO), [mean], [(inward, mean)]))
