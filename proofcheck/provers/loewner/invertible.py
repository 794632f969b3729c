"""Invertibility that follows from an order."""

from __future__ import annotations

from ...kernel.language.shapes import leaves
from ...kernel.language.terms import Term, identity, make
from ..identities.free_algebra import diagonal, product_of
from ..identities.functions import prove_inverse
from ..identities.methods import algebra_of
from ..identities.rational_functions import UNIT
from ..proof import Effort, Proof
from .factors import definite_weights
from .hermitian_squares import known_gaps, positive, transposed
from .weights import is_symmetric


def prove_invertible_by_sign(proof: Proof, goal: Term) -> bool:
    """The matrix, or its symmetric part, is definite."""
    if goal.args[0].is_scalar:
        return False
    matrix = goal.args[0]
    if matrix.op == "var" and not any(matrix in term.free for term in known_gaps(proof)):
        return False
    return _is_definite(proof, matrix, Effort.QUICK)


def prove_invertible_by_weight(proof: Proof, goal: Term) -> bool:
    """The same with more effort, and after multiplying by a definite matrix."""
    if goal.args[0].is_scalar:
        return False
    matrix = goal.args[0]
    sizes = leaves(matrix.shape[0])
    weights = definite_weights(proof, matrix.shape[0])[1:]
    if len(sizes) == 2:  # a saddle point
        weights.append(diagonal([identity(sizes[0]), -identity(sizes[1])]))
    products = [pair for w in weights for pair in ((w, matrix), (matrix, w))]
    for effort in (Effort.QUICK, Effort.NORMAL):
        if effort > Effort.QUICK and _is_definite(proof, matrix, proof.effort):
            return True
        for x, y in products:
            if effort == Effort.QUICK or is_symmetric(proof, x * y):
                if _is_definite(proof, x * y, effort):
                    return proof.textbook("invertible_factors", X=x, Y=y)
        if effort == Effort.QUICK and _by_root(proof, matrix):
            return True
    return False


def _is_definite(proof: Proof, matrix: Term, effort: Effort) -> bool:
    has_no_skew = algebra_of(proof).reduces_to_zero(matrix - transposed(matrix))
    for signed in (matrix, -matrix):
        if has_no_skew:
            if proof.establish(positive(signed), effort):
                return True
        elif proof.establish(positive(signed + make("transpose", signed)), effort):
            return proof.textbook("definite_symmetric_part", X=signed)
    return False


def _by_root(proof: Proof, matrix: Term) -> bool:
    """c*I + P*Q for a semidefinite P is invertible with c*I + sqrt(P)*Q*sqrt(P)."""
    algebra = algebra_of(proof)
    ring, unit = algebra.ring, identity(matrix.shape[0])
    element = ring.elements(matrix)[0][0]
    words = [word for word in element if word]
    if len(ring.elements(matrix)) > 1 or () not in element or not words:
        return False
    for flip in (1, -1):
        ends = {word[::flip][0] for word in words}
        if len(ends) > 1 or not proof.scope.signs.nonnegative(end := ring.atom_term(min(ends))):
            continue
        rest = ring.term({w[::flip][1:][::flip]: element[w] for w in words}, matrix.shape)
        root, scale = make("sqrt", end), ring.ratio_term(element[()])
        inner = scale * unit + root * rest * root
        if algebra.units.is_unit(element[()]) and proof.establish(positive(inner), Effort.QUICK):
            product = product_of([root * make("inv", inner) * root, rest][::flip])
            guess = ring.multiple(UNIT / element[()], [unit - product])
            return prove_inverse(algebra, matrix, guess, Effort.NORMAL)
    return False
