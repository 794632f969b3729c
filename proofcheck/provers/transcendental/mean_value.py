"""Moves by the mean value theorem: the term grows as one unknown leaves an anchor."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ...kernel.errors import Undecided
from ...kernel.language.binding import bind, fresh
from ...kernel.language.derivatives import derivative
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number
from ...kernel.rules.analysis import monotone_premises
from ...sampling.rewriting import replaced
from ..proof import Proof
from .anchors import ends, unknowns, zeros_of
from .exp_polynomials import collected, contains, factors_of, product, varying_calls
from .inversion import is_exp, is_log
from .laws import canonical
from .sign_goal import Attempt, Goal

_STOPS = [Fraction(percent, 100) for percent in (2, 30, 70, 100)]  # of the way from the anchor


def slope_of(term: Term, x: Term) -> Term | None:
    moving = fresh("real")
    try:
        return replaced(derivative(replaced(term, {x: moving}), moving), {moving: x})
    except Undecided:
        return None


def _divisors(goal: Goal, x: Term) -> list[Term]:
    """Dividing by the coefficient of a log, or by an exp, makes that drop out of the derivative."""
    proof = goal.proof
    logs = collected(proof, goal.term, lambda atom: is_log(atom) and contains(atom, x))
    exps = collected(proof, goal.term, lambda atom: is_exp(atom) and contains(atom, x))
    found = []
    for coefficient in (c for atom, c in logs.items() if atom is not ONE):
        found.append(product([f for f in factors_of(proof, coefficient)[1] if contains(f[0], x)]))
    return list(dict.fromkeys([*found, ONE, *exps]))[:4]


def _grows_from(goal: Goal, slope: Term, x: Term, anchor: Term) -> bool:
    for stop in map(number, _STOPS):
        place = anchor * (ONE - stop) + x * stop
        seen = goal.values(replaced(slope * (x - anchor), {x: place}))
        if seen.negative.any() or not seen.defined_count:
            return False
    return True


def _anchors(goal: Goal, slope: Term, x: Term) -> Iterator[Term]:
    """Constants come first, and points that make the term vanish before others."""
    proof = goal.proof
    found = [ZERO, ONE, *ends(proof, x), *(y for y in unknowns(goal.term) if y is not x)]
    if goal.values(slope).is_mixed:
        found += zeros_of(proof, slope, x)
    for call in varying_calls(goal.term):
        if call.op == "log" and contains(call, x):
            found += zeros_of(proof, call.args[0] - ONE, x)
    yield from (anchor for anchor in dict.fromkeys(found) if not contains(anchor, x))


def follow_slope(goal: Goal) -> Iterator[Attempt]:
    found = []
    for x in unknowns(goal.term):
        for rank, divisor in enumerate(_divisors(goal, x)):
            function = goal.term if divisor is ONE else goal.term / divisor
            slope = slope_of(function, x)
            if slope is None or goal.values(divisor).sign < 1:
                continue
            for anchor in _anchors(goal, slope, x):
                start = replaced(function, {x: anchor})
                if goal.allows(start) and _grows_from(goal, slope, x, anchor):
                    left = factors_of(goal.proof, canonical(goal.proof, slope))[1]
                    calls = sum(len(varying_calls(f)) for f, e in left if e > 0 and not is_exp(f))
                    cost = calls + len(varying_calls(start)) * (goal.values(start).sign > 0), rank
                    found.append((cost, partial(_from_anchor, goal, divisor, x, anchor)))
                    break
    yield from (attempt for _, attempt in sorted(found, key=lambda pair: pair[0])[:3])


def _from_anchor(goal: Goal, divisor: Term, x: Term, anchor: Term) -> bool:
    proof, function = goal.proof, goal.term if divisor is ONE else goal.term / divisor
    start = replaced(function, {x: anchor})
    if not (goal.shows(divisor, True) and proof.define(anchor) and proof.define(start)):
        return False
    is_clear = goal.is_strict and goal.values(start).sign > 0 and goal.shows(start)
    if not (is_clear or goal.shows(start, False)):
        return False
    is_strict = goal.is_strict and not is_clear

    def towards(case: Proof, sign: int) -> bool:
        moving = fresh("real")
        body = replaced(function, {x: moving})
        rising = bind([moving], body if sign > 0 else -body)
        low, high = (anchor, x)[::sign]
        ordered, continuous, signed = monotone_premises(rising, low, high, is_strict).values()
        rise = make(">" if is_strict else ">=", function, start)
        return (
            case.establish(ordered)
            and case.establish(continuous)
            and case.generalise(
                signed, lambda inner, body: goal.shows(gap(body), is_strict, inner), ["s"]
            )
            and case.step("monotone", rise, function=rising, low=low, high=high)
            and case.algebra(goal.formula, divisor * (gap(rise) + start))
        )

    side = goal.values(x - anchor).sign
    if side and proof.establish(make("<=", *(anchor, x)[::side])):
        return towards(proof, side)
    above = make("<=", anchor, x)
    return proof.cases(above, goal.formula, lambda c: towards(c, 1 if c.holds(above) else -1))
