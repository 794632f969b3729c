"""The sign of a rational function, from the signs of its irreducible factors."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.language.terms import TRUE, ZERO, Term, gap, make
from ..identities.free_algebra import quotient_term
from ..identities.methods import algebra_of
from ..identities.rational_functions import Ratio
from ..proof import Effort, Proof
from .knowledge import Knowledge
from .plausible import is_plausible

_QUICK_TERMS = 12


def prove_by_plain_factors(proof: Proof, goal: Term) -> bool:
    """A short gap, reduced by the equations, whose factors have signs that take no search."""
    if not is_plausible(proof, goal):
        return False
    value = algebra_of(proof).value(gap(goal))
    return len(value.top) <= _QUICK_TERMS and _by_factors(proof, goal, value, [], Effort.QUICK)


def prove_by_factors(proof: Proof, goal: Term) -> bool:
    """The numerator of the gap as it is written, with a search for the sign of each factor."""
    cleared = is_plausible(proof, goal) and proof.kept(Knowledge).cleared(gap(goal))
    return bool(cleared and _by_factors(proof, goal, Ratio(cleared[0]), cleared[1], proof.effort))


def _by_factors(
    proof: Proof, goal: Term, value: Ratio, divisors: Sequence[Term], effort: Effort
) -> bool:
    """The gap is `value` over the positive `divisors`."""
    if not value:
        return False
    algebra, (scale, parts) = algebra_of(proof), value.factors()
    if [exponent for _, exponent in parts] == [1] and (effort > Effort.QUICK or abs(scale) == 1):
        return False
    options = [_orientations(proof, *part, is_strict=goal.op in ("<", ">")) for part in parts]
    if not all(options):
        return False
    factors = [(divisor, -1) for divisor in divisors]
    for (_, exponent), ways in zip(parts, options, strict=True):
        way = next((way for way in ways if proof.establish(way[2], effort)), None)
        if way is None:
            return False
        scale *= way[0]
        factors.append((way[1], exponent))
    return scale > 0 and algebra.conclude(goal, quotient_term(scale, factors), Effort.QUICK)


def _orientations(
    proof: Proof, factor: Ratio, exponent: int, is_strict: bool
) -> list[tuple[int, Term, Term]]:
    """The signs that the samples allow: each with the factor times it, and what is to be shown."""
    ring, is_strict = algebra_of(proof).ring, is_strict or exponent < 0
    term, opposite = ring.ratio_term(factor), ring.ratio_term(-factor)
    if exponent % 2 == 0:
        return [(1, term, make("!=", term, ZERO) if is_strict else TRUE)]
    op = ">" if is_strict else ">="
    ways = [(1, term, make(op, term, ZERO)), (-1, opposite, make(op, opposite, ZERO))]
    return [way for way in ways if is_plausible(proof, way[2])]
