"""Orders with roots and absolute values, by comparing squares or higher powers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from math import lcm

from ...kernel.language.terms import ZERO, Term, gap, make, number
from ...kernel.polynomials import Powers, powers_product, powers_raised
from ..identities.free_algebra import product_of
from ..identities.laurent import Laurent, atoms_of, common_powers
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, Ratio
from ..matching import Lemma
from ..proof import Effort, Proof
from .knowledge import Knowledge
from .plausible import is_plausible
from .positivstellensatz import prove_positive

_TWO = number(2)
_ROOTS = ("sqrt", "abs")
_HIGHEST_POWER = 6
_MOST_PAIRS = 60
_MOST_COMPARISONS = 8


def _squared_order(proof: Proof, relation: str, large: Ratio, small: Ratio) -> tuple[Ratio, Term]:
    algebra = algebra_of(proof)
    squares = algebra.reduced({(): large * large - small * small}).get((), NOUGHT)
    return squares, make(relation, algebra.ring.ratio_term(squares), ZERO)


def _by_squares(proof: Proof, y: Term, x: Term, squared: Term) -> bool:
    """y exceeds x, given that y is not negative and that the order `squared` holds."""
    name = "less_by_squares" if squared.op == ">" else "at_most_by_squares"
    is_shown = algebra_of(proof).conclude(make(squared.op, y**_TWO, x**_TWO), gap(squared))
    return is_shown and proof.textbook(name, x=x, y=y)


def prove_by_squaring(proof: Proof, goal: Term) -> bool:
    """A + B*r >= 0, for a root or absolute value r, compares the squares of A and B*r."""
    cleared = is_plausible(proof, goal) and proof.kept(Knowledge).cleared(gap(goal))
    if not cleared:
        return False
    algebra, relation = algebra_of(proof), goal.op.replace("<", ">")
    ring = algebra.ring
    top = algebra.reduced({(): Ratio(cleared[0])}).get((), NOUGHT)
    terms = {atom: ring.atom_term(atom) for atom in atoms_of(top.top)}
    roots = [atom for atom, term in terms.items() if term.op in _ROOTS]
    for atom in sorted(roots, key=lambda root: -terms[root].depth)[:3]:
        with_root = Ratio({p: c for p, c in top.top.items() if atom in dict(p)}, top.bottom)
        for large, small in ((with_root, with_root - top), (top - with_root, -with_root)):
            squares, squared = _squared_order(proof, relation, large, small)
            x, y = ring.ratio_term(small), ring.ratio_term(large)
            needed = [make(">=", y, ZERO), squared]
            if atom not in squares.atoms() and all(is_plausible(proof, n) for n in needed):
                return (
                    all(map(proof.establish, needed))
                    and _by_squares(proof, y, x, squared)
                    and algebra.conclude(goal, (y - x) / product_of(cleared[1]))
                )
    return False


def prove_by_raising(proof: Proof, goal: Term) -> bool:
    """Raise both sides to the power that removes the fractional exponents of one of them."""
    if not is_plausible(proof, goal):
        return False
    x, y = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
    degree = max(_root_degree(proof, x), _root_degree(proof, y))
    summands = (a for side in (x, y) if side.op == "add" for a in side.args)
    if not 1 < degree <= _HIGHEST_POWER or any(_root_degree(proof, a) > 1 for a in summands):
        return False
    k, relation = number(degree), goal.op.replace("<", ">")
    needed = [make(">=", y, ZERO), make(relation, y**k, x**k)]
    name = "less_by_powers" if relation == ">" else "at_most_by_powers"
    return all(is_plausible(proof, n) for n in needed) and proof.textbook(name, x=x, y=y, k=k)


def _root_degree(proof: Proof, term: Term) -> int:
    """The common denominator of the exponents in a product."""
    if term.op in ("mul", "div", "neg"):
        return lcm(*(_root_degree(proof, factor) for factor in term.args))
    exponent = proof.scope.normal.value(term.args[1]) if term.op == "pow" else None
    return exponent.denominator if exponent else 1


def prove_by_root_pairs(proof: Proof, goal: Term) -> bool:
    """With several roots, squaring the whole brings in more. Compare single summands instead."""
    cleared = is_plausible(proof, goal) and proof.kept(Knowledge).cleared(gap(goal))
    if not cleared:
        return False
    ring = algebra_of(proof).ring
    roots = {atom for atom in atoms_of(cleared[0]) if ring.atom_term(atom).op == "sqrt"}
    if len(roots) < 2:
        return False
    pairs = islice(_pairs(cleared[0], roots), _MOST_PAIRS)
    compared = filter(None, (_compared(proof, *pair) for pair in pairs))
    lemmas = list(islice(compared, _MOST_COMPARISONS))
    return bool(lemmas) and prove_positive(proof, goal, Effort.QUICK, lemmas)


def _pairs(polynomial: Laurent, roots: set[int]) -> Iterator[tuple[Ratio, Ratio]]:
    """A positive and a negative summand without their common factor, the shortest first."""
    above, below = ([(p, c) for p, c in polynomial.items() if c * s > 0] for s in (1, -1))
    found: dict[tuple[Powers, Powers, Fraction], None] = {}
    for (p, c), (q, d) in product(above, below):
        common = powers_raised(common_powers({p: c, q: d}), -1)
        u, v = powers_product(p, common), powers_product(q, common)
        if roots.intersection(dict(u)) and roots.intersection(dict(v)):
            found |= dict.fromkeys([(u, v, Fraction(1)), (u, v, -c / d)])
    for u, v, scale in sorted(found, key=lambda pair: len(pair[0]) + len(pair[1])):
        yield Ratio.of(scale, u), Ratio.of(1, v)


def _compared(proof: Proof, large: Ratio, small: Ratio) -> Lemma | None:
    y, x = map(algebra_of(proof).ring.ratio_term, (large, small))
    formula = make("<=", x, y)
    if not (proof.holds(make(">=", y, ZERO)) and is_plausible(proof, formula)):
        return None
    _, squared = _squared_order(proof, ">=", large, small)
    if not proof.establish(squared, Effort.QUICK):
        return None
    return Lemma(formula, lambda: _by_squares(proof, y, x, squared))
