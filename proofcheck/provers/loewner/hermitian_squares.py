"""Weighted hermitian squares, and the steps that turn a sum of them into a proof."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...kernel.language.binding import forall, fresh
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import ONE, ZERO, Term, blocks, gap, identity, make, subterms, zeros
from ..dispatch import ORDERS
from ..identities.free_algebra import diagonal, product_of, sum_of
from ..identities.methods import algebra_of
from ..proof import Effort, Proof

_STACKED_BLOCKS = 12


def transposed(term: Term) -> Term:
    if term.is_scalar or term.op == "I":
        return term
    return term.args[0] if term.op == "transpose" else make("transpose", term)


def nonnegative(term: Term) -> Term:
    return make(">=", term, zeros(term.shape))


def positive(term: Term) -> Term:
    return make(">", term, zeros(term.shape))


def is_strict(goal: Term) -> bool:
    return goal.op in ("<", ">")


def has_matrices(term: Term) -> bool:
    return any(not part.is_scalar for part in subterms(term))


def is_all_scalar(proof: Proof, goal: Term) -> bool:
    """Such goals are left to `polynomials`."""
    return not any(map(has_matrices, [goal, *proof.premises()]))


def known_gaps(proof: Proof) -> list[Term]:
    return list(dict.fromkeys(gap(p) for p in proof.premises() if p.op in ORDERS))


class Square(NamedTuple):
    """scale * W'*P*W, or in a scalar goal scale * trace(W'*P*W*Q). Scale, P and Q are known to be
    non-negative."""

    scale: Term
    weight: Term
    factor: Term
    right: Term | None = None

    def matrix(self) -> Term:
        w, p = self.factor, self.weight
        if w is identity(w.shape[0]):
            return p
        return transposed(w) * w if p is identity(p.shape[0]) else transposed(w) * p * w

    def term(self, is_traced: bool) -> Term:
        body = self.matrix() if self.right is None else self.matrix() * self.right
        body = make("trace", body) if is_traced and not body.is_scalar else body
        return product_of([self.scale, body])


def conclude(proof: Proof, goal: Term, squares: Sequence[Square], divisor: Term = ONE) -> bool:
    """Prove an order whose gap, times a positive divisor, is the sum of the squares."""
    subject = gap(goal)
    if not all(proof.define(square.factor) for square in squares):
        return False
    for square in squares:
        if square.right is not None and not _trace_is_nonnegative(proof, square):
            return False
    terms = [square.term(subject.is_scalar) for square in squares]
    if is_strict(goal) and not any(map(proof.scope.signs.positive, terms)):
        definite = [s for s in squares if _has_definite_weights(proof, s)]
        if subject.is_scalar:
            if not any(_trace_is_positive(proof, square) for square in definite):
                return False
        elif not _is_made_definite(proof, definite):
            return False
        elif not any(map(proof.scope.signs.positive, terms)):
            terms = [s.term(False) for s in squares if s not in definite]
            terms.append(_stacked(definite).matrix())
    form = sum_of(terms, subject.shape)
    effort = min(proof.effort, Effort.NORMAL)
    return algebra_of(proof).conclude(goal, form if divisor is ONE else form / divisor, effort)


def _has_definite_weights(proof: Proof, square: Square) -> bool:
    parts = (square.scale, square.weight, square.right or ONE)
    return all(proof.establish(positive(part), Effort.QUICK) for part in parts)


def _trace_is_nonnegative(proof: Proof, square: Square) -> bool:
    """trace(X*Q) is the trace of a congruence of X by the root of Q."""
    matrix, right = square.matrix(), square.right or ONE
    root, value = make("sqrt", right), make("trace", matrix * right)
    is_definite = proof.scope.signs.positive(matrix) and proof.scope.signs.positive(right)
    goal = positive(value) if is_definite else nonnegative(value)
    form = make("trace", root * matrix * root) - make("trace", matrix * (root * root - right))
    return proof.holds(goal) or (
        proof.textbook("square_root", X=right) and proof.algebra(goal, form)
    )


def _trace_is_positive(proof: Proof, square: Square) -> bool:
    factor = square.factor
    if square.right is not None:
        return False
    size = positive(make("trace", make("transpose", factor) * factor))
    if not proof.holds(size):
        different = make("!=", factor, zeros(factor.shape))
        can_differ = any(p.op in ("!=", "invertible", "=", "<", ">") for p in proof.premises())
        if not (can_differ and proof.establish(different, Effort.QUICK)):
            return False
        if not proof.textbook("nonzero_square", X=factor):
            return False
    return proof.textbook("definite_form", P=square.weight, X=factor)


def _stacked(squares: Sequence[Square]) -> Square:
    """One square that is the sum of several."""
    weights = [product_of([square.scale, square.weight]) for square in squares]
    return Square(ONE, diagonal(weights), blocks([[square.factor] for square in squares]))


def _is_made_definite(proof: Proof, squares: Sequence[Square]) -> bool:
    """Show that one of the squares, or their sum, is definite: no vector is lost by its factor."""
    simplest = sorted(squares, key=lambda square: square.factor.depth)[:3]
    if any(_is_injective(proof, square) for square in simplest):
        return True
    return len(squares) > 1 and _is_injective(proof, _stacked(squares))


def _is_injective(proof: Proof, square: Square) -> bool:
    factor = square.factor
    if len(leaves(factor.shape[0])) > _STACKED_BLOCKS:
        return False
    v = fresh("real", (factor.shape[1], 1))
    gram, mirror = make("transpose", factor) * factor, make("transpose", factor)
    vanishes = make("=", v, zeros(v.shape))
    goal = forall(v, make("=", gram * v, zeros(v.shape)), vanishes)

    def solve(inner: Proof, body: Term) -> bool:
        fixed = body.args[0]
        image, algebra = factor * fixed, algebra_of(inner)
        length = make("=", make("trace", make("transpose", image) * image), ZERO)
        if not inner.algebra(length, make("transpose", fixed) * (gram * fixed)):
            return False
        if not inner.textbook("zero_square", X=image):
            return False
        algebra.add_equation(make("=", image, zeros(image.shape)))
        if algebra.conclude(body, None, Effort.QUICK):
            return True
        for matrix in algebra.invertible_premises():
            algebra.absorb(make("inv", matrix))
        return algebra.conclude(body, None, Effort.QUICK)

    if not proof.holds(make("invertible", gram)):
        if not (proof.generalise(goal, solve) and proof.textbook("trivial_kernel", X=gram)):
            return False
    left_inverse = make("inv", gram) * mirror
    return proof.textbook("inverse", X=gram) and proof.textbook(
        "definite_congruence", P=square.weight, W=factor, V=left_inverse
    )
