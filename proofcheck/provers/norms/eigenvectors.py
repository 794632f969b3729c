"""A symmetric matrix is at least c*I if each eigenvalue is at least c.

With a unit eigenvector v, each premise G >= 0 gives v'*G*v >= 0, and the goal becomes scalar.
"""

from __future__ import annotations

from functools import partial

from ...kernel.language.shapes import fits
from ...kernel.language.spectra import as_real_formula
from ...kernel.language.terms import FALSE, ZERO, Term, gap, identity, make, zeros
from ...sampling.rewriting import outside_means
from ..identities.methods import algebra_of
from ..matching import Instance, Lemma
from ..proof import Effort, Proof
from .facts import by_products
from .inner_products import about_inner_products
from .ranges import element_of, is_symmetric, matrix_premises, split_off_identity

_LONGEST = 3  # longer words in a premise do not reduce to anything that helps


def prove_by_eigenvector(proof: Proof, goal: Term) -> bool:
    has_spectrum = any(premise.op == "eigall" for premise in proof.premises())
    has_roots = any(term.op == "sqrt" for term in outside_means(goal))
    is_promising = has_spectrum or has_roots or proof.effort == Effort.FULL
    return is_promising and bound_spectrum(proof, goal)


def bound_spectrum(proof: Proof, goal: Term) -> bool:
    subject, ring = gap(goal), algebra_of(proof).ring
    element = element_of(proof, subject)
    if not element or any(len(word) > 2 for word in element):
        return False
    shift, rest = split_off_identity(element)
    if not rest:
        return False
    name = "spectrum_above" if goal.op in ("<", ">") else "spectrum_at_least"
    matrix, bound = ring.term(rest, subject.shape), ring.ratio_term(-shift)
    if not is_symmetric(proof, matrix):
        return False
    spectral = Instance(proof, name, X=matrix, c=bound)
    return (
        proof.generalise(spectral.hypotheses[-1], lambda p, g: _bound(p, g, goal), "av")
        and spectral.show()
        and algebra_of(proof).conclude(goal, matrix - bound * identity(subject.shape[0]))
    )


def _bound(proof: Proof, goal: Term, order: Term) -> bool:
    declared = proof.scope.names.meanings.maps[0].values()
    value, vector = [term for term in declared if isinstance(term, Term) and term.op == "var"][:2]
    algebra, row = algebra_of(proof), make("transpose", vector)
    matrices = [gap(premise) for premise in matrix_premises(proof)]
    matrices = [m for m in matrices if max(map(len, element_of(proof, m) or [()])) <= _LONGEST]
    roots = [
        t for t in outside_means(order) if t.op == "sqrt" and fits(t.shape, order.args[0].shape)
    ]
    matrices += roots
    # v'*sqrt(X)*sqrt(X)*v reduces in two ways, and the argument needs both.
    residual = next(gap(p) for p in proof.premises() if {value, vector} <= p.free)
    vanishing = [row * root * residual for root in roots]
    vanishing += [row * (root * root - root.args[0]) * vector for root in roots]
    equations = [Lemma(make("=", z, ZERO), partial(algebra.equate, z, ZERO)) for z in vanishing]
    equations = [fact for fact in equations if proof.holds(fact.formula) or fact.justify()]
    for premise in proof.premises():
        if premise.op == "eigall" and fits(premise.args[1].shape, order.args[0].shape):
            _specialise(proof, premise, vector)
    for matrix in (m for m in matrices if fits(m.shape, order.args[0].shape)):
        form = row * matrix * vector
        is_strict = proof.scope.signs.positive(matrix) and proof.textbook(
            "definite_form", make(">", form, ZERO), P=matrix, X=vector
        )
        reduced = algebra.ring.grid_term(algebra.reduced_grid(form), form.shape)
        fact = make(">" if is_strict else ">=", reduced, ZERO)
        if algebra.conclude(fact, form, Effort.QUICK):
            proof.note(fact)

    def solve(case: Proof) -> bool:
        facts = equations + about_inner_products(case, goal, equations)
        return case.holds(goal) or by_products(case, FALSE, facts)

    return proof.cases(goal, goal, solve)


def _specialise(proof: Proof, premise: Term, vector: Term) -> None:
    """Use a premise on all eigenvalues of a matrix, if the vector is an eigenvector of that too."""
    image = element_of(proof, premise.args[1] * vector)
    own = element_of(proof, vector)
    if image is None or not own or not image.keys() <= own.keys():
        return
    ring, general = algebra_of(proof).ring, as_real_formula(premise)
    value = ring.ratio_term(image[next(iter(own))]) if image else ZERO
    if proof.step("eigenvalues", general, of=premise):
        if fact := proof.specialise(general, value, ZERO, vector, zeros(vector.shape)):
            proof.note(fact)
