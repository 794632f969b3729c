"""The signs of simple terms, with no solver."""

from __future__ import annotations

from ..kernel.terms import Term, gap, identity, make
from .algebra.identities import algebra_of
from .algebra.ring import product_of, sum_of
from .proof import Effort, Proof

_ORDERS = ("<", "<=", ">", ">=")


def prove_simple_sign(proof: Proof, goal: Term) -> bool:
    """The gap, multiplied out or less one premise, has a form that shows its sign."""
    if goal.op not in _ORDERS:
        return False
    algebra, subject = algebra_of(proof), gap(goal)
    known = [gap(p) for p in proof.premises() if p.op in _ORDERS and p.args[0].is_scalar]
    for part in [[], *([term] for term in known if subject.is_scalar)]:
        rest = subject - part[0] if part else subject
        expanded = algebra.ring.grid_term(algebra.reduced_grid(rest), subject.shape)
        form = sum_of([*part, expanded], subject.shape)
        if proof.scope.signs.compares(goal.op, form):
            return algebra.conclude(goal, form, Effort.QUICK)
    return False


def prove_nonzero_by_sign(proof: Proof, goal: Term) -> bool:
    if goal.op != "!=" or not goal.args[0].is_scalar:
        return False
    return any(proof.establish(make(op, *goal.args)) for op in (">", "<"))


def prove_definite_form(proof: Proof, goal: Term) -> bool:
    """x'*P*x > 0 for a definite P and a non-zero x."""
    if goal.op not in ("<", ">") or not goal.args[0].is_scalar:
        return False
    ring = algebra_of(proof).ring
    value = ring.ratio(gap(goal))
    for atom in value.atoms() if len(value.top) == 1 and len(value.atoms()) == 1 else ():
        kind, word = ring.atoms[atom][:2]
        if kind == "inner" and ring.atoms[word[0]].transposed == word[-1]:
            vector = ring.atom_term(word[-1])
            middle = product_of(ring.word_factors(word[1:-1]))
            middle = middle if len(word) > 2 else identity(vector.shape[0])
            if proof.textbook("nonzero_square", X=vector):
                return proof.textbook("definite_form", P=middle, X=vector)
    return False
