"""The methods for goals and premises with `kron`, `vec`, `pinv`, eigenvalues and determinants."""

from __future__ import annotations

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage
from ..matching.instances import prove_by_lemma
from ..proof import Effort, Method, Preparation, Proof
from .contractions import prove_by_contraction
from .eigenvalues import EXTREMES, note_bounds, note_forms, note_norms, prove_by_order
from .kronecker import note_invertible_factors, note_signs, note_unstacked, prove_by_solving
from .laws import RELATIONS, WITH_LAWS, calls, carry, note_rewritten, rewritings
from .log_determinants import prove_by_tangents

_STATED_DEPTH = 3  # deeper goals are side conditions


class _Read(set[Term]):
    """The premises that were translated, and the eigenvalues whose bounds were noted."""

    def __init__(self, proof: Proof) -> None:
        super().__init__()


def translate_premises(proof: Proof, goal: Term) -> bool:
    if proof.effort == Effort.QUICK and len(proof.search.open_goals) > 1:
        return False  # a law's own side condition must not ask for that law again
    read = proof.kept(_Read)
    premises = [p for p in proof.premises() if p not in read and p.op in RELATIONS]
    read.update(premises)
    for premise in premises:
        if calls(premise, WITH_LAWS):
            note_invertible_factors(proof, premise)
            plain = note_rewritten(proof, premise)
            note_bounds(proof, plain, is_premise=True)
            if plain.op == "=" and calls(plain, ("vec",)):
                note_unstacked(proof, plain)
            read.update(proof.premises())
    return False


def note_eigenvalues(proof: Proof, goal: Term) -> bool:
    if calls(goal, EXTREMES):
        note_bounds(proof, goal, is_premise=False)
        if proof.effort > Effort.QUICK and len(proof.search.open_goals) <= _STATED_DEPTH:
            note_norms(proof, goal)
            note_forms(proof, goal)
        proof.kept(_Read).update(proof.premises())
    return False


def prove_by_laws(proof: Proof, goal: Term) -> bool:
    if not calls(goal, WITH_LAWS):
        return False
    if goal.args[0].op == "kron" and goal.op != "=" and prove_by_lemma(proof, goal):
        return True
    if goal.op == "=" and prove_by_solving(proof, goal):
        return True
    forms = rewritings(proof, goal)
    return len(forms) > 1 and proof.establish(forms[-1]) and carry(proof, *forms[::-1])


def note_kronecker_signs(proof: Proof, goal: Term) -> bool:
    read = proof.kept(_Read)
    if not read.issuperset(products := calls(goal, ("kron",))):
        read.update(products)
        note_signs(proof, goal)
        proof.kept(_Read).update(products, proof.premises())
    return False


METHODS = (
    Preparation(translate_premises, Head.RELATION, Stage.EARLY, Effort.QUICK),
    Method(prove_by_laws, Head.RELATION, Stage.FORM, Effort.QUICK),
    Preparation(note_eigenvalues, Head.RELATION, Stage.FORM, Effort.QUICK),
    Preparation(note_kronecker_signs, Head.ANY_ORDER | Head.INVERTIBLE, Stage.FORM, Effort.NORMAL),
    Method(prove_by_contraction, Head.ORDER | Head.EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_order, Head.ORDER | Head.EQUATION, Stage.LINEAR, Effort.NORMAL),
    Method(prove_by_tangents, Head.ORDER | Head.EQUATION, Stage.LINEAR, Effort.NORMAL),
)
