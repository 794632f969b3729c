"""Vectors as exact combinations of unknowns, and scalars as forms in their inner products."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..work import spend

MOST_UNKNOWNS = 32  # of either kind
CONSTANT = 0  # the scalar unknown that stands for 1
NEGLIGIBLE = 1e-11
Array: TypeAlias = NDArray[np.float64]
Constant: TypeAlias = Fraction | float  # a float if it is irrational
Combination: TypeAlias = dict[int, Fraction]


class Unsuited(Exception):
    """The claim, at these parameters, is no semidefinite program."""


def combined(*parts: tuple[Fraction | int, Combination]) -> Combination:
    total: Combination = {}
    for factor, part in parts:
        spend(2 + 4 * len(part))
        for unknown, weight in part.items():
            total[unknown] = total.get(unknown, 0) + factor * weight
    return {unknown: weight for unknown, weight in total.items() if weight}


def dense(combination: Combination) -> Array:
    row = np.zeros(MOST_UNKNOWNS)
    for unknown, weight in combination.items():
        row[unknown] = weight
    return row


class Unknowns:
    """Equations between them are solved exactly, so that rounding cannot break one."""

    def __init__(self) -> None:
        self.count = 1  # CONSTANT has no use among vectors
        self._solved: dict[int, Combination] = {}

    def new(self) -> Combination:
        if self.count == MOST_UNKNOWNS:
            raise Unsuited("there are too many unknowns")
        self.count += 1
        return {self.count - 1: Fraction(1)}

    def resolved(self, combination: Combination) -> Combination:
        if self._solved.keys().isdisjoint(combination):
            return combination
        parts = ((w, self._solved.get(i, {i: Fraction(1)})) for i, w in combination.items())
        return combined(*parts)

    def equate(self, left: Combination, right: Combination) -> bool:
        """Says whether that was news."""
        difference = self.resolved(combined((1, left), (-1, right)))
        if not difference:
            return False
        latest = max(difference)
        if latest == CONSTANT:
            raise Unsuited("the equations contradict each other")
        self._solved[latest] = combined((-1 / difference.pop(latest), difference))
        self._solved = {i: self.resolved(value) for i, value in self._solved.items()}
        return True

    def free(self) -> list[int]:
        return [i for i in range(1, self.count) if i not in self._solved]

    def matrix(self) -> Array:
        """Each unknown, as a row, in terms of the free ones."""
        return np.array([dense(self.resolved({i: Fraction(1)})) for i in range(MOST_UNKNOWNS)])


class Kink(NamedTuple):
    """`weight` times the `sqrt`, `min` or `max` of scalars."""

    weight: float
    op: str
    args: tuple[Scalar, ...]


@dataclass(frozen=True, eq=False)
class Scalar:
    linear: Array  # in the scalar unknowns
    gram: Array  # in the inner products of the vector unknowns
    kinks: tuple[Kink, ...] = ()

    @staticmethod
    def of(combination: Combination, *kinks: Kink) -> Scalar:
        return Scalar(dense(combination), _NO_PRODUCTS, kinks)

    @staticmethod
    def constant(value: Constant) -> Scalar:
        return Scalar.of({CONSTANT: Fraction(value)})

    @staticmethod
    def inner(left: Combination, right: Combination) -> Scalar:
        spend(15 + len(left) + len(right))
        return Scalar(np.zeros(MOST_UNKNOWNS), np.outer(dense(left), dense(right)))

    @property
    def is_constant(self) -> bool:
        """But for its kinks."""
        return not (self.linear[1:].any() or self.gram.any())

    def __add__(self, other: Scalar) -> Scalar:
        spend(5)
        return Scalar(self.linear + other.linear, self.gram + other.gram, self.kinks + other.kinks)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + other.times(-1)

    def times(self, factor: Constant) -> Scalar:
        spend(5)
        c = float(factor)
        kinks = tuple(kink._replace(weight=c * kink.weight) for kink in self.kinks if c)
        return Scalar(c * self.linear, c * self.gram, kinks)

    def squared(self) -> Scalar:
        """Of a multiple of one root."""
        is_one_kink = len(self.kinks) == 1 and self.is_constant and not self.linear[CONSTANT]
        if not (is_one_kink and self.kinks[0].op == "sqrt"):
            raise Unsuited("a product of unknown scalars")
        return self.kinks[0].args[0].times(self.kinks[0].weight ** 2)


_NO_PRODUCTS = np.zeros((MOST_UNKNOWNS, MOST_UNKNOWNS))
