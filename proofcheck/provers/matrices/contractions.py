"""Sums of entries of matrices over an index that occurs twice, as traces."""

from __future__ import annotations

from ...kernel.language.binding import apply, fresh, size_of
from ...kernel.language.entries import unit
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import ONE, Term, all_parts, identity, make, number
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..identities.free_algebra import Ring, product_of
from ..identities.methods import algebra_of
from ..matching import Instance
from ..proof import Proof
from .laws import calls


def prove_by_contraction(proof: Proof, goal: Term) -> bool:
    for total in calls(goal, ("sum",)):
        if matrix := _contracted(algebra_of(proof).ring, total):
            lemma = Instance(proof, "sum_as_trace", M=matrix, a=total.args[0])
            if proof.generalise(lemma.hypotheses[0]) and lemma.show():
                return by_rewriting(proof, goal, {total: make("trace", matrix)}, Proof.establish)
    return False


def _contracted(ring: Ring, total: Term) -> Term | None:
    """The matrix whose diagonal holds the summands."""
    matrices = [x.args[0] for x in all_parts(total) if x.op == "entry" and 1 not in x.args[0].shape]
    axes = [axis for x in matrices for axis in x.shape if isinstance(axis, str)]
    axis = next((axis for axis in axes if total.args[1:] == (ONE, size_of(axis))), None)
    if axis is None or not total.is_scalar:
        return None
    k = fresh("integer")
    summand = apply(total.args[0], k)
    inner = {x: _contracted(ring, x) for x in calls(summand, ("sum",))}
    value = ring.ratio(replaced(summand, {x: make("trace", m) for x, m in inner.items() if m}))
    if value.bottom:
        return None
    parts = []
    for monomial, coefficient in value.top.items():
        moving = [(a, power) for a, power in monomial if k in ring.atom_term(a).free]
        others = [ring.atom_term(a) ** number(e) for a, e in monomial if (a, e) not in moving]
        if any(ring.atoms[a].kind != "inner" or power not in (1, 2) for a, power in moving):
            return None
        words = [ring.atoms[a].source for a, power in moving for _ in range(power)]
        matrix = _joined(ring, words, k, axis)
        if matrix is None or k in matrix.free:
            return None
        parts.append(product_of([number(coefficient), *others, matrix]))
    return make("add", *parts) if parts else None


def _joined(ring: Ring, words: list[tuple[int, ...]], k: Term, axis: Axis) -> Term | None:
    """M, if the product of these inner products is M[k, k]."""
    ((_, (letter,)),) = ring.normal.grid(unit(k, axis))[0][0]
    turned = [w if w[-1] == letter else ring.normal.transposed_word(w) for w in words]
    if not turned or any(word[-1] != letter for word in turned):
        return None
    if len(turned) == 1 and turned[0][0] == ring.atoms[letter].transposed:
        return product_of(ring.word_factors(turned[0][1:-1]) or [identity(axis)])
    if len(turned) != 2:
        return None
    first, second = (product_of(ring.word_factors(word[:-1])) for word in turned)
    return make("transpose", first) * second
