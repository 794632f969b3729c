"""Polynomials with rational coefficients, in commuting scalars and non-commuting letters.

A monomial is (powers, word): sorted pairs (scalar atom, non-zero integer exponent), and a tuple of
letters. An empty word is an identity matrix or 1. No stored coefficient is zero.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from . import limits
from .errors import TooLarge

Powers: TypeAlias = "tuple[tuple[int, int], ...]"
Word: TypeAlias = "tuple[int, ...]"
Monomial: TypeAlias = "tuple[Powers, Word]"
Polynomial: TypeAlias = "dict[Monomial, Fraction]"
UNIT: Monomial = ((), ())
UNITY = Fraction(1)  # most coefficients are this very object, and a product with it is skipped


def constant(value: Fraction | int) -> Polynomial:
    if value == 1:
        return {UNIT: UNITY}
    return {UNIT: value if type(value) is Fraction else Fraction(value)} if value else {}


def constant_value(polynomial: Polynomial) -> Fraction | None:
    if not polynomial:
        return Fraction(0)
    return polynomial.get(UNIT) if len(polynomial) == 1 else None


def collected(pairs: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    result: Polynomial = {}
    has_zeros = False
    for monomial, value in pairs:
        units = 3 + 2 * len(monomial[0]) + len(monomial[1]) // 3
        if monomial in result:
            value += result[monomial]
        result[monomial] = value
        if value is UNITY:
            limits.spend(units + 3)
            continue
        limits.spend(units)
        if limits.spend_on(value) > limits.COEFFICIENT_BITS:
            raise TooLarge(f"a coefficient has more than {limits.COEFFICIENT_BITS} bits")
        has_zeros = has_zeros or not value
    return {monomial: c for monomial, c in result.items() if c} if has_zeros else result


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    return collected(chain.from_iterable(map(dict.items, polynomials)))


def negated(polynomial: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in polynomial.items()}


def powers_product(first: Powers, second: Powers) -> Powers:
    if not first or not second:
        return first or second
    limits.spend((len(first) + len(second)) // 2)
    if first[-1][0] < second[0][0]:
        return first + second
    if second[-1][0] < first[0][0]:
        return second + first
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted([pair for pair in exponents.items() if pair[1]]))


def powers_raised(powers: Powers, exponent: int) -> Powers:
    return tuple([(atom, power * exponent) for atom, power in powers if exponent])
