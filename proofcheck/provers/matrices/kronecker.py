"""Signs of Kronecker products, and equations between stacked columns."""

from __future__ import annotations

from itertools import product

from ...kernel.language.shapes import fits, is_square
from ...kernel.language.terms import Term, gap, identity, make, zeros
from ..identities.free_algebra import product_of
from ..loewner.hermitian_squares import known_gaps
from ..matching import Instance, is_quick
from ..proof import Proof
from .laws import calls, carry, monomials, note_rewritten, rewritings

_FACTORS = 4  # on each side of a product


def note_signs(proof: Proof, goal: Term) -> None:
    """The product of two semidefinite matrices is semidefinite."""
    products = [k for k in calls(goal, ("kron",)) if all(is_square(x.shape) for x in k.args)]
    for shapes in dict.fromkeys(tuple(x.shape for x in k.args) for k in products):
        alike = [k for k in products if tuple(x.shape for x in k.args) == shapes]
        sides = (_semidefinite(proof, [k.args[side] for k in alike]) for side in (0, 1))
        for a, b in product(*sides):
            is_strict = all(proof.holds(_sign(">", x)) for x in (a, b))
            name = "kron_definite" if is_strict else "kron_semidefinite"
            if {a.op, b.op} != {"I"} and proof.textbook(name, A=a, B=b):
                note_rewritten(proof, _sign(">" if is_strict else ">=", make("kron", a, b)))


def note_invertible_factors(proof: Proof, premise: Term) -> None:
    if premise.op == "invertible" and premise.args[0].op == "kron":
        a, b = premise.args[0].args
        if is_square(a.shape) and is_square(b.shape):
            Instance(proof, "kron_invertible_factors", A=a, B=b).note()


def _sign(op: str, matrix: Term) -> Term:
    return make(op, matrix, zeros(matrix.shape))


def _semidefinite(proof: Proof, factors: list[Term]) -> list[Term]:
    """Of the factors, the gaps of the premises about them, and I."""
    shape, variables = factors[0].shape, make("add", *factors).free
    gaps = [x for x in known_gaps(proof) if fits(x.shape, shape) and not calls(x, ("kron",))]
    gaps = [x for x in gaps if any(not v.is_scalar for v in x.free & variables)]
    distinct = {proof.scope.normal.key(x): x for x in (identity(shape[0]), *factors, *gaps)}
    signed = [
        x for x in distinct.values() if any(is_quick(proof, _sign(op, x)) for op in (">", ">="))
    ]
    return signed[: _FACTORS + 1]


def note_unstacked(proof: Proof, equation: Term) -> None:
    """A combination of stacked matrices is zero only if that of the matrices is."""
    parts = [(c, word) for c, word in monomials(gap(equation)) if [x.op for x in word] != ["zeros"]]
    if not parts or any([x.op for x in word] != ["vec"] for _, word in parts):
        return
    matrices = [scalar * word[0].args[0] for scalar, word in parts]
    if all(fits(x.shape, matrices[0].shape) for x in matrices):
        total = make("add", *matrices)
        forms = rewritings(proof, _sign("=", make("vec", total)))
        if proof.establish(forms[-1]) and carry(proof, *forms[::-1]):
            if proof.textbook("zero_vec", A=total):
                proof.note(_sign("=", total))


def prove_by_solving(proof: Proof, goal: Term) -> bool:
    """y = inv(K)*c because K*y = c: no law reaches into the inverse of a sum of products."""
    for y, solved in (goal.args, goal.args[::-1]):
        parts = monomials(solved)
        if len(parts) == 1 and len(word := parts[0][1]) > 1 and word[0].op == "inv":
            matrix = word[0].args[0]
            if calls(matrix, ("kron",)):
                rest = product_of([parts[0][0], *word[1:]])
                if proof.establish(equation := make("=", matrix * y, rest)):
                    left = word[0] * matrix - identity(matrix.shape[0])
                    form = word[0] * gap(equation) - left * y
                    proof.textbook("inverse", X=matrix)
                    return proof.algebra(goal, form if y is goal.args[0] else -form)
    return False
