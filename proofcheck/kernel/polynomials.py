"""Polynomials with rational coefficients, in commuting scalars and non-commuting letters.

A monomial is (powers, word): sorted pairs (scalar atom, non-zero integer exponent), and a tuple of
letters. An empty word is an identity matrix or 1. No stored coefficient is zero.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from . import limits
from .errors import TooLarge

Powers: TypeAlias = "tuple[tuple[int, int], ...]"
Word: TypeAlias = "tuple[int, ...]"
Monomial: TypeAlias = "tuple[Powers, Word]"
Polynomial: TypeAlias = "dict[Monomial, Fraction]"
UNIT: Monomial = ((), ())


def constant(value: Fraction | int) -> Polynomial:
    return {UNIT: Fraction(value)} if value else {}


def constant_value(polynomial: Polynomial) -> Fraction | None:
    return polynomial.get(UNIT, Fraction(0)) if polynomial.keys() <= {UNIT} else None


def collected(pairs: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    result: Polynomial = {}
    for monomial, coefficient in pairs:
        value = result[monomial] + coefficient if monomial in result else coefficient
        limits.spend(3 + 2 * len(monomial[0]) + len(monomial[1]) // 3)
        if limits.spend_on(value) > limits.COEFFICIENT_BITS:
            raise TooLarge(f"a coefficient has more than {limits.COEFFICIENT_BITS} bits")
        result[monomial] = value
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    return collected(pair for polynomial in polynomials for pair in polynomial.items())


def negated(polynomial: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in polynomial.items()}


def powers_product(first: Powers, second: Powers) -> Powers:
    if not first or not second:
        return first or second
    limits.spend((len(first) + len(second)) // 2)
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def powers_raised(powers: Powers, exponent: int) -> Powers:
    return tuple((atom, power * exponent) for atom, power in powers if exponent)
