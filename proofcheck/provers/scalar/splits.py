"""Reduces a scalar goal to simpler ones: by factors, by squaring, and by cases."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.terms import FALSE, ZERO, Term, gap, is_integer, make, number, subterms
from ..algebra.identities import algebra_of
from ..algebra.ratios import NOUGHT, Ratio, factored
from ..algebra.ring import product_of
from ..algebra.units import nonzero
from ..proof import Effort, Proof
from .atoms import is_quickly
from .knowledge import Knowledge, atoms_of, is_scalar_comparison
from .plausible import is_plausible
from .positivity import is_scalar_order, prove_positive

_TWO = number(2)
_CASE_DEPTH = 8


def is_nested_deeply(proof: Proof, depth: int = _CASE_DEPTH) -> bool:
    return len(proof.scope.facts.maps) > depth + 2


def _is_worth_trying(proof: Proof, goal: Term) -> bool:
    return is_scalar_order(goal) and goal is not FALSE and is_plausible(proof, goal)


def _relation(goal: Term) -> str:
    return goal.op.replace("<", ">")


def prove_by_factors(proof: Proof, goal: Term) -> bool:
    """Each factor of the numerator has one sign."""
    cleared = _is_worth_trying(proof, goal) and proof.kept(Knowledge).cleared(gap(goal))
    if not cleared or not cleared[0]:
        return False
    ring, relation = algebra_of(proof).ring, _relation(goal)
    scale, powers, parts = factored(cleared[0])
    factors = [(ring.atom_term(atom), exponent) for atom, exponent in powers]
    factors += [(ring.polynomial_term(dict(part)), exponent) for part, exponent in parts]
    if sum(exponent for _, exponent in factors) < 2:
        return False
    signed, orders = [], []
    for factor, exponent in factors:
        if exponent % 2 and not is_plausible(proof, make(relation, factor, ZERO)):
            factor, scale = -factor, -scale
        signed.append(factor if exponent == 1 else factor ** number(exponent))
        if exponent % 2 or relation == ">":
            orders.append(make(relation, factor, ZERO) if exponent % 2 else nonzero(factor))
    if scale < 0 or not all(is_plausible(proof, order) for order in orders):
        return False
    form = product_of([number(scale), *signed]) / product_of(cleared[1])
    return all(map(proof.establish, orders)) and proof.algebra(goal, form)


def prove_by_squaring(proof: Proof, goal: Term) -> bool:
    """A + B*r >= 0, for a root or absolute value r, compares the squares of A and B*r."""
    cleared = _is_worth_trying(proof, goal) and proof.kept(Knowledge).cleared(gap(goal))
    if not cleared:
        return False
    algebra, relation = algebra_of(proof), _relation(goal)
    ring = algebra.ring
    top = algebra.reduced({(): Ratio(cleared[0])}).get((), NOUGHT)
    terms = {atom: ring.atom_term(atom) for atom in atoms_of(top.top)}
    roots = [atom for atom, term in terms.items() if term.op in ("sqrt", "abs")]
    for atom in sorted(roots, key=lambda root: -terms[root].depth)[:3]:
        with_root = Ratio({p: c for p, c in top.top.items() if atom in dict(p)}, top.bottom)
        for large, small in ((with_root, with_root - top), (top - with_root, -with_root)):
            squares = algebra.reduced({(): large * large - small * small}).get((), NOUGHT)
            x, y = ring.ratio_term(small), ring.ratio_term(large)
            needed = [make(">=", y, ZERO), make(relation, ring.ratio_term(squares), ZERO)]
            if atom in squares.atoms() or not all(is_plausible(proof, n) for n in needed):
                continue
            if not all(map(proof.establish, needed)):
                return False
            name = "less_by_squares" if relation == ">" else "at_most_by_squares"
            return (
                algebra.conclude(make(relation, y**_TWO, x**_TWO), gap(needed[1]))
                and proof.textbook(name, x=x, y=y)
                and algebra.conclude(goal, (y - x) / product_of(cleared[1]))
            )
    return False


def _kinks(proof: Proof, goal: Term) -> Iterator[Term]:
    """The comparisons on which an abs, min, max or if turns, in the goal or else in a premise."""
    related = [p for p in proof.premises() if goal is FALSE or not p.free.isdisjoint(goal.free)]
    for formula in (goal, *filter(is_scalar_comparison, related)):
        for term in subterms(formula):
            if term.op in ("abs", "min", "max") and term.free:
                left, right = (*term.args, ZERO)[:2]
                if not any(is_quickly(proof, op, left, right) for op in (">=", "<=")):
                    yield make(">=", left, right)
            elif term.op == "if" and proof.scope.branch_taken(term) is None:
                parts = term.args[0].args if term.args[0].op == "and" else term.args[:1]
                yield from (part for part in parts if not proof.holds(part))


def prove_by_kinks(proof: Proof, goal: Term) -> bool:
    if not is_scalar_comparison(goal) or is_nested_deeply(proof):
        return False
    kink = next(_kinks(proof, goal), None)
    if kink is None or not (goal is FALSE or is_plausible(proof, goal)):
        return False
    return proof.cases(kink, goal)


def prove_by_contradiction(proof: Proof, goal: Term) -> bool:
    """The goal's negation, rounded if it is between integers, joins the constraints."""
    if not _is_worth_trying(proof, goal) or is_nested_deeply(proof):
        return False
    effort = proof.effort

    def solve(case: Proof) -> bool:
        efforts = [spent for spent in Effort if spent <= effort]
        return case.holds(goal) or any(prove_positive(case, FALSE, spent) for spent in efforts)

    return proof.cases(goal, goal, solve)


def prove_integer_order(proof: Proof, goal: Term) -> bool:
    is_whole = is_scalar_order(goal) and all(map(is_integer, goal.args))
    return is_whole and prove_by_contradiction(proof, goal)


def prove_by_least_integer(proof: Proof, goal: Term) -> bool:
    """Split off the least value of an integer, where an order may hold only by rounding."""
    if not _is_worth_trying(proof, goal) or is_nested_deeply(proof, 4):
        return False
    for premise in reversed(proof.premises()):
        if is_scalar_order(premise):
            low, k = premise.args if premise.op in ("<", "<=") else premise.args[::-1]
            if low.op == "num" and k in goal.free and is_integer(k):
                least = number(low.data // 1 + (premise.op in ("<", ">") or low.data % 1 != 0))
                if not proof.holds(make("<=", k, least)):
                    return proof.cases(make("<=", k, least), goal)
                return False
    return False


def prove_by_both_orders(proof: Proof, goal: Term) -> bool:
    if goal.op != "=" or not goal.args[0].is_scalar or not is_plausible(proof, goal):
        return False
    return proof.textbook("antisymmetry", x=goal.args[0], y=goal.args[1])
