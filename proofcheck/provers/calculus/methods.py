"""The methods for goals and premises with derivatives."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import COMPARISONS, Term, gap, make, subterms
from ...printing import is_guard
from ...sampling.rewriting import replaced
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Preparation, Proof
from .equations import SUMS_OF_UNITS, by_branches, by_coefficients, by_summands, meet_guard
from .forms import DERIVATIVES, closed_form, closed_forms, derivatives_in
from .meanings import gradient_form, is_written_gradient, limit_form, other_forms

_RELATIONS = (*COMPARISONS, "invertible")


def prove_derivative_defined(proof: Proof, goal: Term) -> bool:
    """Or a value with a guard, as differentials have: it is defined only if that holds."""
    term = goal.args[0]
    if is_guard(term):
        return meet_guard(proof, term) and proof.define(term.args[1])
    return term.op in DERIVATIVES and closed_form(proof, term) is not None


def prove_defined_as_a_derivative(proof: Proof, goal: Term) -> bool:
    term = goal.args[0]
    if term.op == "limit":
        return limit_form(proof, term) is not None
    return is_written_gradient(term) and gradient_form(proof, term) is not None


def prove_by_closed_forms(proof: Proof, goal: Term) -> bool:
    return _by_forms(proof, goal, closed_forms(proof, goal))


def prove_by_gradients_and_limits(proof: Proof, goal: Term) -> bool:
    return _by_forms(proof, goal, other_forms(proof, goal))


def _by_forms(proof: Proof, goal: Term, forms: dict[Term, Term]) -> bool:
    plain = replaced(goal, forms) if forms else goal
    if plain is goal or not (proof.define(plain) and _solved(proof, plain)):
        return False
    return _follows(proof, goal, plain)


def _solved(proof: Proof, goal: Term) -> bool:
    if goal.op == "=" and proof.algebra(goal):
        return True
    if goal.op in COMPARISONS and any(part.op == "if" for part in subterms(goal)):
        return by_branches(proof, goal, _solved)
    if goal.op == "=" and any(part.op in SUMS_OF_UNITS for part in subterms(goal)):
        if proof.attempt(partial(by_summands, proof, goal)):
            return True
    if goal.op == "=" and proof.attempt(partial(by_coefficients, proof, goal)):
        return True
    return proof.establish(goal)


def _follows(proof: Proof, formula: Term, known: Term) -> bool:
    """From one that holds, and differs from it only in terms that are known to be equal."""
    old, new = (f.args[0] if f.op == "invertible" else gap(f) for f in (formula, known))
    return proof.define(formula) and (
        proof.holds(formula)
        or (
            proof.step("congruence", make("=", old, new))
            and proof.algebra(formula, new + (old - new))
        )
    )


def _seen(_: Proof) -> set[Term]:
    return set()


def note_closed_forms(proof: Proof, _: Term) -> bool:
    seen = proof.kept(_seen)
    for premise in proof.premises():
        if premise.op in _RELATIONS and premise not in seen:
            seen.add(premise)
            if derivatives_in(premise):
                plain = replaced(premise, closed_forms(proof, premise))
                if plain not in proof.premises() and _follows(proof, plain, premise):
                    proof.note(plain)
    return False


METHODS = (
    Preparation(note_closed_forms, Head.RELATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_derivative_defined, Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_by_closed_forms, Head.RELATION, Stage.EARLY, Effort.QUICK),
    Method(prove_defined_as_a_derivative, Head.DEFINED, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_gradients_and_limits, Head.RELATION, Stage.FORM, Effort.QUICK),
)
