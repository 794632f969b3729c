"""Facts about inner products, traces and determinants."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations, product

from ...kernel.language.shapes import fits
from ...kernel.language.terms import ONE, ZERO, Term, identity, make, zeros
from ...sampling.rewriting import outside_means
from ..identities.free_algebra import Ring, product_of
from ..identities.methods import algebra_of
from ..matching import Instance, Lemma, is_quick
from ..polynomials.knowledge import is_scalar_comparison
from ..proof import Effort, Proof
from .ranges import element_of, lower_bounds

_MOST_SQUARES = 8


def about_inner_products(proof: Proof, goal: Term, known: Sequence[Lemma]) -> list[Lemma]:
    """Cauchy-Schwarz, and what the equations between matrices make of inner products and traces."""
    algebra = algebra_of(proof)
    formulas = [goal, *filter(is_scalar_comparison, proof.premises()), *(x.formula for x in known)]
    facts = list(_cauchy_schwarz(proof, _closed_words(algebra.ring, formulas)))
    for atom in _closed_words(algebra.ring, [*formulas, *(fact.formula for fact in facts)]):
        term = algebra.ring.atom_term(atom)
        reduced = algebra.ring.grid_term(algebra.reduced_grid(term), term.shape)
        if proof.scope.normal.key(reduced) != proof.scope.normal.key(term):
            justify = partial(algebra.equate, term, reduced, Effort.QUICK)
            facts.append(Lemma(make("=", term, reduced), justify))
    return facts


def _closed_words(ring: Ring, formulas: Iterable[Term]) -> list[int]:
    closed = (
        t for t in outside_means(make("and", *formulas)) if t.op in ("trace", "mul") and t.is_scalar
    )
    atoms = dict.fromkeys(atom for term in closed for atom in ring.ratio(term).atoms())
    return [atom for atom in atoms if ring.atoms[atom].kind in ("inner", "trace")]


def _cauchy_schwarz(proof: Proof, atoms: list[int]) -> Iterator[Lemma]:
    """Between the atoms that are trace(X'*P*X) for a semidefinite weight P."""
    ring, squares = algebra_of(proof).ring, []
    for atom in atoms:
        kind, word = ring.atoms[atom][:2]
        turns = [word[i:] + word[:i] for i in range(len(word) if kind == "trace" else 1)]
        for turn, half in product(turns, range(1, len(word) // 2 + 1)):
            if turn[:half] == ring.normal.transposed_word(turn[-half:]):
                x = product_of(ring.word_factors(turn[-half:]))
                weight = product_of(ring.word_factors(turn[half:-half]) or [identity(x.shape[0])])
                if proof.scope.signs.nonnegative(weight):
                    squares.append((x, weight))
        if kind == "trace" and len(word) == 1:
            unit = identity(ring.atoms[word[0]].rows)
            squares.append((unit, unit))
    for (x, p), (y, q) in combinations(list(dict.fromkeys(squares))[:_MOST_SQUARES], 2):
        if fits(x.shape, y.shape):
            if ring.normal.key(p) == ring.normal.key(q):
                yield from Instance(proof, "weighted_cauchy_schwarz", P=p, X=x, Y=y).facts()
            elif element_of(proof, p * q - identity(p.shape[0])) == {}:
                yield from Instance(proof, "weighted_cauchy_schwarz", P=p, X=x, Y=q * y).facts()


def about_determinants(proof: Proof, terms: Sequence[Term]) -> list[Lemma]:
    """Compares the matrices with each other, and with the multiples of I that bound them."""
    matrices, used = [term.args[0] for term in terms if term.op == "det"], []
    for x in list(matrices):
        unit = identity(x.shape[0])
        for c in (ONE, *lower_bounds(proof, x), *(-b for b in lower_bounds(proof, -x))):
            if c is not ZERO and c * unit not in matrices:
                matrices.append(c * unit)
                used.append(Instance(proof, "det_scaled", c=c, X=unit))
                used.append(Instance(proof, "det_identity", n=x.shape[0]))
    for x, y in permutations(matrices, 2):
        if fits(x.shape, y.shape) and all(_is_semidefinite(proof, z) for z in (y - x, x)):
            used.append(Instance(proof, "det_superadditive", X=x, Y=y - x))
    return [fact for instance in used for fact in instance.facts()]


def _is_semidefinite(proof: Proof, x: Term) -> bool:
    order = make(">=", x, zeros(x.shape))
    for bound in () if proof.holds(order) else lower_bounds(proof, x):
        if is_quick(proof, make(">=", bound, ZERO)):
            shift = bound * identity(x.shape[0])
            return proof.algebra(order, (x - shift) + shift)
    return proof.establish(order, Effort.QUICK)
