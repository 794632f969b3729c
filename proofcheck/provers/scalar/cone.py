"""Writes a polynomial as a sum of constraints times squares, with bases chosen from its support."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ...kernel.polynomials import Powers, powers_product
from ...kernel.terms import ONE, Term, number
from ..algebra.ratios import Laurent, multiplied, quotient_of, shifted
from ..algebra.ring import product_of
from ..sdp import Vector, solve
from .knowledge import Known, distinct
from .lemmas import Lemma
from .newton import monomials_within
from .orthant import Orthant

_ONE = Fraction(1)
UNITY = Known({(): _ONE}, ">", ONE)
_MARGIN = "margin"  # the key of the equation that says how much of the sum is strictly positive


class Reach(NamedTuple):
    """How wide a search is."""

    rounds: int  # of multiplying the constraints to meet the support
    products: bool  # of two constraints
    squares: bool  # of sums, which makes it an SDP
    size: int  # the most unknowns


class Decomposition(NamedTuple):
    """The goal times `scale` is the sum of the summands. A scale of zero is a contradiction."""

    summands: list[Term]
    lemmas: list[Lemma]
    scale: Fraction = _ONE


def times(first: Known, second: Known) -> Known:
    relations = {first.relation, second.relation}
    relation = "=" if "=" in relations else ">" if relations == {">"} else ">="
    polynomial = multiplied(first.polynomial, second.polynomial)
    return Known(
        polynomial, relation, product_of([first.term, second.term]), first.lemmas + second.lemmas
    )


def by_coefficients(orthant: Orthant, is_strict: bool) -> Decomposition | None:
    goal = orthant.goal
    if not orthant.is_nonnegative(goal) or (is_strict and not any(map(orthant.is_positive, goal))):
        return None
    parts = [(c, orthant.monomial(powers)) for powers, c in goal.items()]
    summands = [product_of([number(c), part.term]) for c, part in parts]
    return Decomposition(summands, [lemma for _, part in parts for lemma in part.lemmas])


def _support(start: Sequence[Powers], knowns: Sequence[Known], reach: Reach) -> list[Powers]:
    support = dict.fromkeys(start)
    for _ in range(reach.rounds):
        before = list(support)
        for known in knowns:
            quotients = dict.fromkeys(quotient_of(m, t) for m in before for t in known.polynomial)
            multiples = (q for q in quotients if q is not None)
            support |= dict.fromkeys(
                powers_product(q, t) for q in multiples for t in known.polynomial
            )
            if len(support) > reach.size:
                return before
    return (reach.squares and monomials_within(list(support), reach.size)) or list(support)


def _cofactors(known: Known, support: dict[Powers, None]) -> list[Powers]:
    first, *others = known.polynomial
    quotients = (q for powers in support if (q := quotient_of(powers, first)) is not None)
    return [q for q in quotients if all(powers_product(q, t) in support for t in others)]


def _bases(
    orthant: Orthant, knowns: Sequence[Known], support: dict[Powers, None], squares: bool
) -> list[tuple[Known, list[Powers]]]:
    """Weights, each a constraint times distinct signed variables, with the monomials to square."""
    bases = []
    for known in knowns:
        classes: dict[Powers, list[Powers]] = {}
        for powers in _cofactors(known, support):
            if orthant.is_nonnegative({powers: _ONE}):
                odd = tuple((i, 1) for i, e in powers if e % 2) if squares else powers
                half = tuple((i, e // 2) for i, e in powers if e > 1) if squares else ()
                classes.setdefault(odd, []).append(half)
        bases += [(times(orthant.monomial(odd), known), half) for odd, half in classes.items()]
    return bases


def _end_products(orthant: Orthant, support: dict[Powers, None], most: int) -> list[Known]:
    """The products of upper ends that fit the support: a Bernstein basis for each monomial."""
    found = [UNITY]
    for _, _, end in orthant.upper_ends():
        for known in found:  # it grows, which gives the powers
            product = times(known, end)
            if len(found) < most and all(powers in support for powers in product.polynomial):
                found.append(product)
    return found[1:]


def decomposed(
    orthant: Orthant, multiplier: Known, is_strict: bool, reach: Reach, failures: set[int]
) -> Decomposition | None:
    """For the orthant's goal times the multiplier. `failures` has the hashes of programs that were
    not solved, since different reaches often give the same one."""
    target = multiplied(orthant.goal, multiplier.polynomial)
    equations = [known for known in orthant.knowns if known.relation == "="]
    orders = [known for known in orthant.knowns if known.relation != "="]
    start = list(target) or [(), *(p for known in orthant.knowns for p in known.polynomial)]
    support = dict.fromkeys(_support(start, orthant.knowns, reach))
    if reach.products:
        orders += [times(*pair) for pair in combinations(orders[:12], 2)]
    if not reach.squares:
        orders = distinct(orders + _end_products(orthant, support, reach.size))
    bases = _bases(orthant, [UNITY, *orders], support, reach.squares)
    multiples = [(known, q) for known in equations for q in _cofactors(known, support)]
    if sum(len(basis) ** 2 for _, basis in bases) // 2 + len(multiples) > reach.size:
        return None
    blocks: list[list[list[Vector]]] = [
        [[shifted(weight.polynomial, powers_product(u, v), _ONE) for v in basis] for u in basis]
        for weight, basis in bases
    ]
    goal: Vector = target
    if is_strict:
        # scale * target = squares + witnesses, where the weights of the witnesses add up to 1.
        witnesses = [times(witness, multiplier) for witness in orthant.witnesses]
        witnesses += [w for w, basis in bases if w.relation == ">" and () in basis]
        bases += [(witness, [()]) for witness in witnesses]
        blocks += [[[{**witness.polynomial, _MARGIN: _ONE}]] for witness in witnesses]
        blocks.append([[shifted(target, (), -_ONE)]] if target else [])
        goal = {_MARGIN: _ONE}
    free = [shifted(known.polynomial, q, _ONE) for known, q in multiples]
    shapes = ((tuple(weight.polynomial.items()), tuple(basis)) for weight, basis in bases)
    key = hash((is_strict, *(tuple(vector.items()) for vector in (target, *free)), *shapes))
    solution = None if key in failures else solve(goal, blocks, free)
    if solution is None:
        failures.add(key)
        return None
    scale = (
        sum((w * v[0] ** 2 for w, v in solution.squares[-1]), Fraction(0)) if is_strict else _ONE
    )
    found = Decomposition([], [], scale)
    for (weight, basis), squares in zip(bases, solution.squares, strict=False):
        for c, vector in squares:
            root = {powers: x for powers, x in zip(basis, vector, strict=True) if x}
            factors = (
                [number(c * root[()] ** 2)]
                if list(root) == [()]
                else [number(c), orthant.term(root) ** number(2)]
            )
            found.summands.append(product_of([*factors, weight.term]))
            found.lemmas.extend(weight.lemmas)
    for known in equations:
        pairs = zip(multiples, solution.free, strict=True)
        cofactor: Laurent = {q: c for (other, q), c in pairs if other is known and c}
        if cofactor:
            found.summands.append(orthant.term(cofactor) * known.term)
            found.lemmas.extend(known.lemmas)
    return found
