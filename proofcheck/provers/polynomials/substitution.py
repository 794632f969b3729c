"""Substitutions in polynomials."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction

from ...kernel.errors import TooLarge
from ..identities.rational_functions import Laurent, added, multiplied

_ONE = Fraction(1)
_MOST_TERMS = 4_000


def variable(index: int) -> Laurent:
    return {((index, 1),): _ONE}


def degree(polynomial: Laurent, index: int) -> int:
    return max((dict(powers).get(index, 0) for powers in polynomial), default=0)


def by_degree(polynomial: Laurent, index: int) -> dict[int, Laurent]:
    parts: dict[int, Laurent] = {}
    for powers, coefficient in polynomial.items():
        rest = tuple(pair for pair in powers if pair[0] != index)
        parts.setdefault(dict(powers).get(index, 0), {})[rest] = coefficient
    return parts


def horner(coefficients: Sequence[Laurent], value: Laurent) -> Laurent:
    """The coefficients stand highest first."""
    result: Laurent = {}
    for coefficient in coefficients:
        result = added(multiplied(result, value), coefficient)
        if len(result) > _MOST_TERMS:
            raise TooLarge("a change of variables gives too many terms")
    return result


def with_power_put(polynomial: Laurent, index: int, step: int, value: Laurent) -> Laurent:
    """With `value` for the variable's power `step`, which divides all its exponents."""
    parts = by_degree(polynomial, index)
    return horner([parts.get(e, {}) for e in range(max([0, *parts]), -1, -step)], value)


def graded(polynomial: Laurent, indices: Collection[int]) -> dict[int, Laurent]:
    """Its parts, by their total degree in these variables."""
    parts: dict[int, Laurent] = {}
    for powers, c in polynomial.items():
        parts.setdefault(sum(e for i, e in powers if i in indices), {})[powers] = c
    return parts


def homogeneous(
    polynomial: Laurent, indices: Collection[int], one: Laurent, step: int = 1, least: int = 0
) -> Laurent:
    """Lower parts are multiplied by `one`, of degree `step`, up to the top degree or `least`."""
    parts = graded(polynomial, indices)
    top = max([least, *parts])
    return horner([parts.get(e, {}) for e in range(top % step, top + 1, step)], one)
