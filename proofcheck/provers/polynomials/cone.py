"""Writes a polynomial as a sum of constraints times squares, with bases chosen from its support."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ...kernel.language.terms import ONE, Term, number
from ...kernel.polynomials import Powers, powers_product
from ..identities.free_algebra import product_of
from ..identities.laurent import Laurent, atoms_of, multiplied, quotient_of, shifted
from ..matching import Lemma
from ..sdp import Block, Solution, Vector, solve
from .knowledge import Known, distinct
from .newton_polytope import monomials_within
from .orthant import Orthant

_ONE = Fraction(1)
UNITY = Known({(): _ONE}, ">", ONE)
_MARGIN = "margin"  # the key of the equation that says how much of the sum is strictly positive
_FEW_BLOCKS = 12


class Reach(NamedTuple):
    """How wide a search is."""

    rounds: int  # of multiplying the constraints to meet the support
    products: bool  # of two constraints
    squares: bool  # of sums, which makes it an SDP
    size: int  # the most unknowns
    chained: bool = False  # in place of rounds, follow the signs of the goal to any depth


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
    if not reach.squares:
        return list(support)
    parts = _separated(list(support), _groups(support, knowns))
    hulls = (monomials_within(part, reach.size) or part for part in parts)
    return [powers for hull in hulls for powers in hull]


def _chained_support(orthant: Orthant, target: Laurent, most: int) -> list[Powers]:
    """Multiples of constraints that cancel a term of the target, or one that such a multiple left.
    A chain of bounds, each on a factor of the last, stays small this way."""
    wanted = list({(m, c > 0): None for m, c in target.items()})
    highest = 2 + max((sum(e for _, e in m) for m in target), default=0)
    for monomial, is_positive in wanted:  # it grows
        for known in orthant.knowns if len(wanted) < most else ():
            for own, c in known.polynomial.items():
                sign, scale = 1 if (c > 0) == is_positive else -1, quotient_of(monomial, own)
                if not own or scale is None:
                    continue
                if known.relation == "=" or orthant.is_nonnegative({scale: Fraction(sign)}):
                    multiple = shifted(known.polynomial, scale, Fraction(sign))
                    if all(sum(e for _, e in m) <= highest for m in multiple):
                        left = [(m, d < 0) for m, d in multiple.items() if m != monomial]
                        wanted += [need for need in left if need not in wanted]
    return [monomial for monomial, _ in wanted]


def _groups(support: Iterable[Powers], knowns: Sequence[Known]) -> dict[int, int]:
    """Labels variables alike if monomials or constraints link them. No square needs two labels."""
    labels: dict[int, int] = {}
    links = [[i for i, _ in powers] for powers in support]
    for link in links + [atoms_of(known.polynomial) for known in knowns]:
        joined = {labels.setdefault(index, index) for index in link}
        if len(joined) > 1:
            labels = {i: min(joined) if label in joined else label for i, label in labels.items()}
    return labels


def _separated(monomials: list[Powers], groups: dict[int, int]) -> list[list[Powers]]:
    """The monomials of each group; a constant goes with all."""
    parts: dict[int, list[Powers]] = {}
    for powers in filter(None, monomials):
        parts.setdefault(groups[powers[0][0]], []).append(powers)
    constant: list[Powers] = [()] if () in monomials else []
    return [part + constant for part in parts.values()] if len(parts) > 1 else [monomials]


def _cofactors(known: Known, support: dict[Powers, None]) -> list[Powers]:
    if not known.polynomial:  # an equation that the substitutions have used up
        return []
    first, *others = known.polynomial
    quotients = (q for powers in support if (q := quotient_of(powers, first)) is not None)
    return [q for q in quotients if all(powers_product(q, t) in support for t in others)]


def _bases(
    orthant: Orthant, knowns: Sequence[Known], support: dict[Powers, None], reach: Reach
) -> list[tuple[Known, list[Powers]]] | None:
    """Weights, each a constraint times distinct signed variables, with the monomials to square.
    None if that makes too many unknowns."""
    squares, unknowns = reach.squares, 0
    groups = _groups(support, orthant.knowns) if squares else {}
    found: list[tuple[Powers, Known, list[Powers]]] = []
    for known in knowns:
        classes: dict[Powers, list[Powers]] = {}
        for powers in _cofactors(known, support):
            if orthant.is_nonnegative({powers: _ONE}):
                odd = tuple((i, 1) for i, e in powers if e % 2) if squares else powers
                half = tuple((i, e // 2) for i, e in powers if e > 1) if squares else ()
                classes.setdefault(odd, []).append(half)
        for odd, halves in classes.items():
            # With the constant last, what is left of it after elimination shows strictness.
            for basis in _separated(sorted(halves, key=lambda half: not half), groups):
                found.append((odd, known, basis))
                unknowns += len(basis) ** 2
        if unknowns > 2 * reach.size:
            return None
    return [(times(orthant.monomial(odd), known), basis) for odd, known, basis in found]


def _end_products(orthant: Orthant, support: dict[Powers, None], most: int) -> list[Known]:
    """The products of upper ends that fit the support: a Bernstein basis for each monomial."""
    found = [UNITY]
    for _, index, end in orthant.upper_ends():
        for known in found:  # it grows, which gives the powers
            raised = (powers_product(powers, ((index, 1),)) for powers in known.polynomial)
            if len(found) < most and all(powers in support for powers in raised):
                found.append(times(known, end))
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
    if reach.chained:
        start = _chained_support(orthant, target, reach.size // 5)
    support = dict.fromkeys(_support(start, orthant.knowns, reach))
    if reach.products:
        orders += [times(*pair) for pair in combinations(orders[:12], 2)]
    if not reach.squares or reach.products:
        orders = distinct(orders + _end_products(orthant, support, reach.size))
    bases = _bases(orthant, [UNITY, *orders], support, reach)
    if bases is None:
        return None
    multiples = [(known, q) for known in equations for q in _cofactors(known, support)]
    if sum(len(basis) ** 2 for _, basis in bases) // 2 + len(multiples) > reach.size:
        return None
    witnesses = [times(witness, multiplier) for witness in orthant.witnesses] if is_strict else []
    witnesses += [w for w, basis in bases if is_strict and w.relation == ">" and () in basis]
    free = [shifted(known.polynomial, q) for known, q in multiples]
    vectors = (target, *free, *(witness.polynomial for witness in witnesses))
    shapes = ((tuple(weight.polynomial.items()), tuple(basis)) for weight, basis in bases)
    key = hash((is_strict, *(tuple(vector.items()) for vector in vectors), *shapes))
    if key in failures:
        return None
    blocks: list[Block] = [
        [[shifted(weight.polynomial, powers_product(u, v)) for v in basis] for u in basis]
        for weight, basis in bases
    ]
    if is_strict:
        solution, scale = _strictly(target, blocks, witnesses, free)
        if solution is None and target and reach.squares and len(blocks) < _FEW_BLOCKS:
            # A tiny margin makes that scale huge. Without it, the numbers stay moderate.
            solution = solve(target, blocks, free, interior=True)
            solution = solution if solution and _shows_margin(bases, solution) else None
    else:
        solution, scale = solve(target, blocks, free), _ONE
    if solution is None:
        failures.add(key)
        return None
    bases += [(witness, [()]) for witness in witnesses]
    return _written(orthant, bases, multiples, solution, scale)


def _strictly(
    target: Laurent, blocks: list[Block], witnesses: list[Known], free: Sequence[Vector]
) -> tuple[Solution | None, Fraction]:
    """scale * target = squares + witnesses, where some witness has a positive weight."""
    weighed: list[Block] = [[[{**witness.polynomial, _MARGIN: _ONE}]] for witness in witnesses]
    scaled: Block = [[shifted(target, (), -_ONE)]] if target else []
    if solution := solve({_MARGIN: _ONE}, [*blocks, *weighed, scaled], free):
        return solution, sum((w * v[0] ** 2 for w, v in solution.squares[-1]), Fraction(0))
    return None, _ONE


def _shows_margin(bases: list[tuple[Known, list[Powers]]], solution: Solution) -> bool:
    return any(
        weight.relation == ">" and not basis[-1] and not any(vector[:-1])
        for (weight, basis), squares in zip(bases, solution.squares, strict=True)
        for _, vector in squares
    )


def _written(
    orthant: Orthant,
    bases: list[tuple[Known, list[Powers]]],
    multiples: list[tuple[Known, Powers]],
    solution: Solution,
    scale: Fraction,
) -> Decomposition:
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
    for known in (known for known in orthant.knowns if known.relation == "="):
        pairs = zip(multiples, solution.free, strict=True)
        cofactor: Laurent = {q: c for (other, q), c in pairs if other is known and c}
        if cofactor:
            found.summands.append(orthant.term(cofactor) * known.term)
            found.lemmas.extend(known.lemmas)
    return found
