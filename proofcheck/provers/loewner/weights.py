"""The matrices and scalars that are known to be non-negative, and may weigh a square."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from ...kernel.language.shapes import leaves
from ...kernel.language.terms import Term, identity, make
from ...sampling.rewriting import outside_means
from ..identities.methods import algebra_of
from ..proof import Effort, Proof
from .hermitian_squares import known_gaps, nonnegative, positive, transposed
from .patterns import closed_atoms

_PRODUCTS = 12


def is_symmetric(proof: Proof, term: Term) -> bool:
    return term.is_scalar or algebra_of(proof).vanishes(term - transposed(term))


def matrix_weights(proof: Proof, subject: Term) -> list[Term]:
    """The premises' gaps, and the inverses and roots at hand that can be shown semidefinite."""
    weights = [term for term in known_gaps(proof) if not term.is_scalar]
    for source in [subject, *proof.premises()]:
        for term in outside_means(source) if source.op != "forall" else ():
            is_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].data < 0
            call = make("inv", term.args[0]) if is_power else term
            if call.op in ("inv", "sqrt") and not call.is_scalar and call not in weights:
                inside = call.args[0]
                if proof.holds(nonnegative(call)) or (
                    inside is not subject and proof.establish(positive(inside), Effort.NORMAL)
                ):
                    weights.append(call)
    traced = [term.args[0] for term in outside_means(subject) if term.op == "trace"]
    products = (t.args for t in outside_means(subject) if t.op == "mul")
    factors = [t.args[0] for pair in products if all(t.op == "trace" for t in pair) for t in pair]
    turned = [x.args[1] * x.args[0] for x in factors if x.op == "mul"]
    grams = [x for x in factors + turned if not x.is_scalar and proof.holds(nonnegative(x))]
    for matrix in dict.fromkeys(traced + grams):
        if matrix in weights + grams and proof.textbook("below_trace", X=matrix):
            weights.append(make("trace", matrix) * identity(matrix.shape[0]) - matrix)
    return distinct(proof, weights)


def quadratic_forms(proof: Proof, subject: Term, weights: list[Term]) -> list[Term]:
    """The weights and their products, at each vector of the subject or under a trace."""
    parts = list(outside_means(subject))
    vectors = [term for term in parts if term.op == "var" and term.shape[0] != 1 == term.shape[1]]
    has_traces = any(term.op == "trace" for term in parts)
    algebra, found = algebra_of(proof), []
    wanted = set(algebra.ring.ratio(subject).atoms())
    for weight in weights + commuting_products(proof, weights):
        forms = [transposed(x) * weight * x for x in vectors if x.shape[0] == weight.shape[0]]
        for form in forms + [make("trace", weight)] * has_traces:
            value = algebra.value(form)
            if len(value.top) > 1 and set(closed_atoms(algebra.ring, value)) <= wanted:
                found += [form] if justify(proof, weight) else []
    return found


def distinct(proof: Proof, terms: Iterable[Term]) -> list[Term]:
    first: dict[int, Term] = {}
    for term in terms:
        first.setdefault(proof.scope.normal.key(term), term)
    return list(first.values())


def definite_inverses(proof: Proof, weights: list[Term]) -> list[Term]:
    plain = [w for w in weights if w.op != "inv" and len(leaves(w.shape[0])) == 1]
    return [make("inv", weight) for weight in plain if proof.scope.signs.positive(weight)]


def commuting_products(proof: Proof, weights: list[Term]) -> list[Term]:
    """Products of two or three weights that commute. `justify` shows their sign."""
    plain = [weight for weight in weights if len(leaves(weight.shape[0])) == 1]
    pairs = [
        (x, y)
        for x, y in combinations(plain, 2)
        if x.shape == y.shape
        and "add" in (x.op, y.op)
        and algebra_of(proof).vanishes(x * y - y * x)
    ]
    triples = [
        x * y * z for x, y, z in combinations(plain, 3) if {(x, y), (x, z), (y, z)} <= set(pairs)
    ]
    return [*(x * y for x, y in pairs), *triples][:_PRODUCTS]


def justify(proof: Proof, weight: Term) -> bool:
    if proof.holds(nonnegative(weight)):
        return True
    if weight.op != "mul":
        return False
    x, y = weight.args
    unit = identity(x.shape[0])
    return justify(proof, x) and proof.textbook("symmetric_product", X=x, S=unit, Y=y)
