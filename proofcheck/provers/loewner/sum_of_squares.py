"""The methods that prove an order by a sum of squares, with bases that grow with the effort."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.language.terms import ONE, ZERO, Term, gap, make
from ..identities.free_algebra import Ring, product_of
from ..identities.methods import algebra_of
from ..identities.rational_functions import common_bottom
from ..proof import Effort, Proof
from .gram import Gram
from .hermitian_squares import (
    conclude,
    has_matrices,
    is_all_scalar,
    is_strict,
    known_gaps,
    positive,
)
from .patterns import closed_atoms
from .weights import (
    commuting_products,
    definite_inverses,
    distinct,
    is_symmetric,
    justify,
    matrix_weights,
    quadratic_forms,
)

_MULTIPLIERS = 8


def prove_by_squares(proof: Proof, goal: Term) -> bool:
    if is_all_scalar(proof, goal) or not is_symmetric(proof, gap(goal)):
        return False
    subject, ring = gap(goal), algebra_of(proof).ring
    denominators = _denominators(proof, subject)
    if denominators is None:
        return False
    divisor = product_of(denominators)
    premises = [term for term in known_gaps(proof) if term.is_scalar]
    is_scalar = not any(map(has_matrices, [subject, *known_gaps(proof)]))
    weights = [] if is_scalar else matrix_weights(proof, subject)
    multipliers = _multipliers(proof, [*denominators, *premises], [subject, *weights])
    if weights and subject.is_scalar and _multiplies_closed_words(ring, subject):
        if forms := quadratic_forms(proof, subject, weights):
            gram = Gram(proof, subject, ring.ratio(divisor), has_words=False)
            for _ in range(2):
                if gram.grow([], [ONE, *forms], 0) and _solved(proof, goal, gram, divisor):
                    return True
    for scale in [divisor, divisor * divisor] if denominators and not is_scalar else [divisor]:
        gram = Gram(proof, subject, ring.ratio(scale))
        is_light = is_scalar or not has_matrices(subject)
        for _ in _rounds(proof, gram, weights, multipliers, is_light):
            if _solved(proof, goal, gram, scale):
                return True
    return False


def _multiplies_closed_words(ring: Ring, subject: Term) -> bool:
    value = ring.ratio(subject)
    closed = closed_atoms(ring, value)
    return any(sum(e for atom, e in powers if atom in closed) > 1 for powers in value.top)


def _solved(proof: Proof, goal: Term, gram: Gram, divisor: Term) -> bool:
    for squares in gram.solutions(is_strict(goal)):
        if all(justify(proof, w) for s in squares for w in (s.weight, s.right or ONE)):
            if conclude(proof, goal, squares, divisor):
                return True
    return False


def _rounds(
    proof: Proof, gram: Gram, weights: list[Term], multipliers: list[Term], is_light: bool
) -> Iterator[None]:
    """Pauses each time that the basis has grown."""
    single = [ONE, *multipliers]
    double = [*single, *(x * y for x, y in combinations(multipliers[:4], 2))]
    if gram.grow(weights, single, 0):
        yield
    products = [] if is_light else commuting_products(proof, weights)
    if gram.grow(weights + products, double, 0 if is_light else 1):
        yield
    if is_light:
        if gram.grow(weights, single, 0):
            yield
        return
    weights = distinct(proof, weights + definite_inverses(proof, weights))
    if proof.effort == Effort.FULL:
        products = commuting_products(proof, weights)
    if gram.grow(weights + products, double, 1):
        yield
    for reach in (1, 2) if proof.effort == Effort.FULL else ():
        gram.widen_by_cross_terms()
        if gram.grow(weights + products, double, reach):
            yield


def _denominators(proof: Proof, subject: Term) -> list[Term] | None:
    """Positive scalars whose product clears the denominators."""
    algebra = algebra_of(proof)
    values = (c for row in algebra.reduced_grid(subject) for cell in row for c in cell.values())
    found = []
    for factor, exponent in common_bottom(values).items():
        term = algebra.ring.polynomial_term(dict(factor))
        opposite = algebra.ring.polynomial_term({powers: -c for powers, c in factor})
        signed = (t for t in (term, opposite) if proof.establish(positive(t), Effort.QUICK))
        if (chosen := next(signed, None)) is not None:
            found += [chosen] * exponent
        elif proof.establish(make("!=", term, ZERO), Effort.QUICK):
            found += [term * term] * ((exponent + 1) // 2)
        else:
            return None
    return found


def _multipliers(proof: Proof, known: list[Term], terms: list[Term]) -> list[Term]:
    """The known scalars that bear on the terms, nearest first. Single atoms need no mention."""
    ring = algebra_of(proof).ring
    values = [(term, ring.ratio(term)) for term in distinct(proof, known)]
    waiting = [t for t, v in values if len(v.top) > 1 or (v.atoms() and t.op != "var")]
    variables = frozenset().union(*(term.free for term in terms))
    found: list[Term] = []
    while near := [term for term in waiting if term.free & variables and term not in found]:
        found += sorted(near, key=lambda term: len(term.free - variables))
        variables = variables.union(*(term.free for term in near))
    return found[:_MULTIPLIERS]


def prove_absurd_order(proof: Proof, goal: Term) -> bool:
    """0 < 0, because squares that are not all zero sum to zero."""
    known = known_gaps(proof)
    if is_all_scalar(proof, goal) or not any(term.op != "var" for term in known):
        return False
    gram, traces = Gram(proof, ZERO), [make("trace", term) for term in known]
    for term in traces:
        gram.seed(term)
    weights = [term for term in known if not term.is_scalar]
    multipliers = _multipliers(proof, [term for term in known if term.is_scalar], known)
    gram.grow(weights, [ONE, *multipliers], 0)
    return _solved(proof, goal, gram, ONE)


def prove_by_end_points(proof: Proof, goal: Term) -> bool:
    """Split on whether a scalar that is not negative is zero: t*A + (1 - t)*B at t = 0."""
    if not has_matrices(gap(goal)):
        return False
    if not (is_strict(goal) or algebra_of(proof).words.doubtful):
        return False
    for term in known_gaps(proof):
        if term.is_scalar and term.free <= goal.free and not proof.scope.signs.positive(term):
            if algebra_of(proof).value(term).value is None:
                return proof.cases(make("=", term, ZERO), goal)
    return False
