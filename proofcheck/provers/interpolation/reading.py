"""Reads a goal and the premises as linear in function values and inner products."""

from __future__ import annotations

from collections import Counter
from itertools import combinations_with_replacement
from typing import NamedTuple

from ...kernel.language.terms import ONE, Term, gap, identity, make, number, subterms
from ..dispatch import ORDERS
from ..identities.free_algebra import product_of
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, Ratio
from ..loewner.hermitian_squares import Square, has_matrices, nonnegative, positive
from ..proof import Proof
from .family import Family, Matrix, unknown

_MOST_HYPOTHESES, _MOST_VECTORS = 40, 12


class Block(NamedTuple):
    """A quadratic form in the products u'*weight*v of some vectors."""

    weight: Term
    vectors: list[Term]


class Program(NamedTuple):
    """The family has one matrix for each block. A hypothesis is a weight with the vector 1."""

    blocks: list[Block]
    family: Family
    conditions: list[Term]  # the premises that speak of parameters alone


def read(proof: Proof, goal: Term) -> Program | None:
    premises = [p for p in proof.premises() if p.op in ORDERS and p.args[0].is_scalar]
    if not any(map(has_matrices, [goal, *premises])) or len(premises) > _MOST_HYPOTHESES:
        return None
    ring, target = algebra_of(proof).ring, algebra_of(proof).value(gap(goal))
    known = {p: algebra_of(proof).value(gap(p)) for p in (_squared(proof, p) for p in premises)}
    inner = _inner_products(proof, target, list(known.values()))
    linear = inner | _function_values(proof, target, list(known.values()), inner)
    if not inner or linear.isdisjoint(target.atoms()):
        return None
    hypotheses = [
        Block(gap(premise), [ONE])
        for premise, value in known.items()
        if _is_linear(value, linear) and not linear.isdisjoint(value.atoms())
    ]
    forms = _forms(proof, sorted(inner))
    if sum(len(form.vectors) for form in forms) > _MOST_VECTORS:
        return None
    blocks = [*hypotheses, Block(ONE, [ONE]), *forms]
    rows = (-target).collected(linear.__contains__)
    matrices: list[Matrix] = []
    count = 0
    for weight, vectors in blocks:
        matrices.append([[NOUGHT] * len(vectors) for _ in vectors])
        for i, j in combinations_with_replacement(range(len(vectors)), 2):
            entry = matrices[-1][i][j] = matrices[-1][j][i] = unknown(count := count + 1)
            product = weight
            if vectors[i] is not ONE:
                product = make("transpose", vectors[i]) * weight * vectors[j]
            value = algebra_of(proof).value(product) * Ratio.of(1 if i == j else 2)
            linear |= {a for a in value.atoms() if _is_new_product(proof, a, target)}
            if not _is_linear(value, linear):
                return None
            for powers, coefficient in value.collected(linear.__contains__).items():
                rows[powers] = rows.get(powers, NOUGHT) + coefficient * entry
    scalar = [p for p in proof.premises() if p.op in (*ORDERS, "=", "!=") and p.args[0].is_scalar]
    conditions = [p for p in scalar if linear.isdisjoint(ring.ratio(gap(p)).atoms())]
    conditions = [p for p in conditions if not has_matrices(p) or _is_about(proof, p, linear)]
    return Program(blocks, Family(matrices, list(rows.values())), conditions)


def _is_new_product(proof: Proof, atom: int, target: Ratio) -> bool:
    return algebra_of(proof).ring.atoms[atom].kind == "inner" and atom not in target.atoms()


def _is_about(proof: Proof, premise: Term, linear: set[int]) -> bool:
    value = algebra_of(proof).value(gap(_squared(proof, premise)))
    return bool(value) and linear.isdisjoint(value.atoms())


def _squared(proof: Proof, premise: Term) -> Term:
    """A bound on a length, as one on its square."""
    atoms = algebra_of(proof).ring.atoms
    sources = (atoms[a] for a in algebra_of(proof).value(gap(premise)).atoms())
    if premise.op not in ORDERS or not any(
        atom.kind == "block" and atom.source[0].op == "norm" for atom in sources
    ):
        return premise
    low, high = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
    squares = make("<=", low ** number(2), high ** number(2))
    form = gap(premise) * (gap(premise) + number(2) * low)
    is_shown = proof.holds(squares) or (
        proof.holds(nonnegative(low)) and proof.algebra(squares, form)
    )
    return squares if is_shown else premise


def _is_linear(value: Ratio, atoms: set[int]) -> bool:
    below = (a for factor in value.bottom for powers, _ in factor for a, _ in powers)
    exponents = ([e for a, e in powers if a in atoms] for powers in value.top)
    return atoms.isdisjoint(below) and all(found in ([], [1]) for found in exponents)


def _inner_products(proof: Proof, target: Ratio, known: list[Ratio]) -> set[int]:
    """Those in which the goal is linear. Others, as in a step size, count as parameters."""
    atoms = algebra_of(proof).ring.atoms
    every = {a for value in (target, *known) for a in value.atoms() if atoms[a].kind == "inner"}
    chosen = {atom for atom in every if _is_linear(target, {atom})}
    return chosen if _is_linear(target, chosen) else set()


def _function_values(proof: Proof, target: Ratio, known: list[Ratio], inner: set[int]) -> set[int]:
    """In a*f either could be the parameter: it is the one that has bounds of its own."""
    atoms = algebra_of(proof).ring.atoms
    linked = [v for v in known if not inner.isdisjoint(v.atoms()) and _is_linear(v, inner)]
    uses = Counter(a for value in linked for a in value.atoms())
    bounded = {a for value in known if len(value.atoms()) == 1 for a in value.atoms()}
    every = {a for value in (target, *known) for a in value.atoms() if atoms[a].kind == "block"}
    chosen: set[int] = set()
    for atom in sorted(every, key=lambda a: (a in bounded, -uses[a], a)):
        is_plain = atoms[atom].source[0].op not in ("sqrt", "pow", "min", "max", "abs", "norm")
        if is_plain and all(_is_linear(v, {atom, *chosen, *inner}) for v in (target, *linked)):
            chosen.add(atom)
    return chosen


def _forms(proof: Proof, inner: list[int]) -> list[Block]:
    """The vectors whose squares occur, or may have been rewritten by an equation, by weight."""
    ring, squares = algebra_of(proof).ring, []
    for word in (ring.atoms[atom].source for atom in inner):
        if ring.normal.transposed_word(word) == word:
            half = len(word) // 2
            vector = product_of(ring.word_factors(word[-half:]))
            weight = ring.atom_term(word[half]) if len(word) % 2 else identity(vector.shape[0])
            if weight.op == "inv" and proof.holds(positive(weight.args[0])):
                weight, vector = weight.args[0], weight * vector
            squares.append(Square(ONE, weight, vector))
    for premise in proof.premises():
        if premise.op == "=" and premise.args[0].is_scalar:
            for term in subterms(premise):
                if term.op == "var" and term.shape[0] != 1 == term.shape[1]:
                    squares.append(Square(ONE, identity(term.shape[0]), term))
    vectors: dict[Term, dict[Term, None]] = {}
    for square in squares:
        if proof.holds(nonnegative(square.weight)):
            vectors.setdefault(square.weight, {})[square.factor] = None
    return [Block(weight, list(found)) for weight, found in vectors.items()]
