"""Weights with which Hölder's inequality loses too little to spoil a bound on a cyclic sum."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import gcd
from typing import TYPE_CHECKING

import numpy as np

from ....kernel.language.terms import ONE, Term, make, number
from ...identities.free_algebra import Ring, product_of, raised
from ...work import spend
from .points import ROUNDING, Points

if TYPE_CHECKING:
    from ....sampling.arrays import Array

_COEFFICIENTS = {2: (0, 1, 2, 3, 4, 5), 3: (0, 1, 2, 3, 4), 4: (0, 1, 2)}
_MOST_FACTORS = 4
_HIGHEST_ROOT = 4
_HIGHEST_SHARE = 6


def _turns(points: Points, terms: list[Term]) -> list[int] | None:
    """How far the variables of the first term are turned in each."""
    turned = [points.values(points.turned(terms[0], i)) for i in range(len(points.variables))]
    found = [
        next((i for i, other in enumerate(turned) if np.allclose(values, other, 1e-7, 0)), -1)
        for values in map(points.values, terms)
    ]
    return None if -1 in found else found


def shares(points: Points, terms: list[Term], bound: Term) -> Iterator[list[Term]]:
    """Parts x^r/(x^r + y^r + ...) of the bound, which touch the terms where x = y."""
    turns, variables = _turns(points, terms), points.variables
    if turns is None or sorted(turns) != list(range(len(variables))):
        return
    slopes = points.elasticities(terms[0] / bound)
    for i in range(len(variables)):
        others = np.delete(slopes, i)
        if np.isfinite(slopes).all() and np.ptp(others) < 1e-5:
            r = Fraction(slopes[i] - others[0]).limit_denominator(_HIGHEST_ROOT)
            if r and abs(r - slopes[i] + others[0]) < 1e-5 and abs(r) <= _HIGHEST_SHARE:
                powers = [
                    raised(raised(y, Fraction(1, r.denominator)), r.numerator) for y in variables
                ]
                share = bound / make("add", *(power / powers[i] for power in powers))
                yield [points.turned(share, turn) for turn in turns]


def _linear_forms(variables: list[Term]) -> Iterator[Term]:
    options = _COEFFICIENTS.get(len(variables), (0, 1) if len(variables) < 7 else ())
    for row in sorted(product(options, repeat=len(variables)), key=sum):
        if gcd(*row) == 1:
            pairs = zip(row, variables, strict=True)
            yield make("add", *(product_of([number(c), x]) for c, x in pairs if c))
    yield from (x + number(c) for x in variables for c in (1, 2, 3))


def weights(
    ring: Ring, points: Points, terms: list[Term], power: Term, k: int, bound: Term, is_lower: bool
) -> Iterator[list[Term]]:
    """The simplest first. `power` is the first term to the `k`, without its roots."""
    turns = _turns(points, terms)
    powers, limit = np.array([points.values(t) for t in terms]) ** k, points.values(bound) ** k

    def suffices(w: Array) -> bool:
        spend(30 + w.size // 40)
        with np.errstate(all="ignore"):
            shares = w / w.sum(0)
            if is_lower:
                ratios = limit * (shares ** (k + 1) / powers).sum(0)
            else:
                ratios = (powers / shares ** (k - 1)).sum(0) / limit
        return not (ratios > 1 + ROUNDING).any()

    if turns is None:
        yield from [[ONE] * len(terms)] * suffices(np.ones_like(powers))
        return
    spread: dict[Term, Array] = {}

    def values(factor: Term) -> Array:
        if factor not in spread:
            spread[factor] = np.array([points.values(points.turned(factor, i)) for i in turns])
        return spread[factor]

    choices = []
    for part, exponent in ring.ratio(power).factors()[1]:
        factor = ring.ratio_term(part)
        if factor.free and (sign := points.sign(factor)):
            exponents = range(min(exponent, 2) + 1) if exponent > 0 else (0, -1)
            choices.append([(factor if sign > 0 else ring.ratio_term(-part), e) for e in exponents])
    bases = [[pair for pair in base if pair[1]] for base in product(*choices[:_MOST_FACTORS])]
    bases.sort(key=lambda base: sum(abs(e) + (e < 0) for _, e in base))
    forms = list(_linear_forms(points.variables))
    extras = [[], *([(form, e)] for e in ((1,) if is_lower else (1, -1)) for form in forms)]
    for extra, base in product(extras, bases):
        w = np.ones_like(powers)
        for factor, e in base + extra:
            w = w * values(factor) ** e
        if suffices(w):
            above = product_of([raised(factor, e) for factor, e in base + extra if e > 0])
            below = [factor for factor, e in base + extra if e < 0]
            weight = above / product_of(below) if below else above
            yield [points.turned(weight, i) for i in turns]
