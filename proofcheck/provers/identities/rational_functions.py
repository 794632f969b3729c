"""Rational functions of scalar atoms: the coefficients of words.

Denominators are kept factored, since each factor has to be proved non-zero anyway.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from ...kernel.errors import TooLarge
from ...kernel.polynomials import UNITY, Powers, powers_raised
from .laurent import (
    Factor,
    Laurent,
    added,
    atoms_of,
    by_degree,
    collected,
    divided,
    factored,
    multiplied,
    variable,
)

_MOST_TERMS = 4_000


class Ratio:
    """`top` over the product of the factors in `bottom`, none of which divides it."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Laurent, bottom: dict[Factor, int] | None = None) -> None:
        self.top = top
        self.bottom = bottom if bottom and top else {}

    @staticmethod
    def of(value: Fraction | int, powers: Powers = ()) -> Ratio:
        return Ratio({powers: UNITY if value == 1 else Fraction(value)} if value else {})

    @staticmethod
    def cancelled(top: Laurent, bottom: dict[Factor, int]) -> Ratio:
        kept = {}
        for factor, exponent in bottom.items():
            while exponent and (quotient := divided(top, factor)) is not None:
                top, exponent = quotient, exponent - 1
            if exponent:
                kept[factor] = exponent
        return Ratio(top, kept)

    @property
    def value(self) -> Fraction | None:
        """The number that it is, if it has no atom."""
        is_constant = not self.bottom and self.top.keys() <= {()}
        return self.top.get((), Fraction(0)) if is_constant else None

    def atoms(self) -> list[int]:
        return atoms_of([*self.top, *(powers for factor in self.bottom for powers, _ in factor)])

    def factors(self) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        """A number, and irreducible polynomials with their exponents. It must not be zero."""
        scale, powers, above = factored(self.top)
        parts = [(variable(atom), exponent) for atom, exponent in powers]
        parts += [(dict(factor), exponent) for factor, exponent in above]
        parts += [(dict(factor), -exponent) for factor, exponent in self.bottom.items()]
        return scale, [(Ratio(part), exponent) for part, exponent in parts]

    def collected(self, is_chosen: Callable[[int], bool]) -> dict[Powers, Ratio]:
        """The coefficient of each monomial of the numerator in the chosen atoms."""
        parts = collected(self.top, is_chosen)
        return {powers: Ratio.cancelled(top, self.bottom) for powers, top in parts.items()}

    def by_degree(self, atom: int) -> dict[int, Ratio]:
        parts = by_degree(self.top, atom)
        return {exponent: Ratio.cancelled(top, self.bottom) for exponent, top in parts.items()}

    def substituted(self, atom: int, image: Ratio, step: int = 1) -> Ratio:
        """With `image` for the atom's power `step`, which must divide all its exponents."""
        if atom not in self.atoms():
            return self
        parts = by_degree(self.top, atom)
        lowest = min(0, *parts)
        exponents = range(max(parts), lowest - 1, -step)
        result = horner([parts.get(e, {}) for e in exponents], image) * image ** (lowest // step)
        for factor, exponent in self.bottom.items():
            if atom in atoms_of(dict(factor)):
                result *= Ratio(dict(factor)).substituted(atom, image, step) ** -exponent
            else:
                result *= Ratio(UNIT.top, {factor: exponent})
        return result

    def top_over(self, bottom: dict[Factor, int]) -> Laurent:
        """The numerator over a multiple of the denominator."""
        top = self.top
        for factor, exponent in bottom.items():
            for _ in range(exponent - self.bottom.get(factor, 0)):
                top = multiplied(top, dict(factor))
        return top

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and (self.top, self.bottom) == (other.top, other.bottom)

    def __hash__(self) -> int:
        return hash(frozenset(self.top.items()))

    def __neg__(self) -> Ratio:
        return Ratio({powers: -c for powers, c in self.top.items()}, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        if not (self.bottom or other.bottom):
            return Ratio(added(self.top, other.top))
        bottom = common_bottom([self, other])
        return Ratio.cancelled(added(self.top_over(bottom), other.top_over(bottom)), bottom)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if not (self.bottom or other.bottom):
            return Ratio(multiplied(self.top, other.top))
        left, right = (
            Ratio.cancelled(self.top, other.bottom),
            Ratio.cancelled(other.top, self.bottom),
        )
        bottom = dict(left.bottom)
        for factor, exponent in right.bottom.items():
            bottom[factor] = bottom.get(factor, 0) + exponent
        return Ratio(multiplied(left.top, right.top), bottom)

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * other**-1

    def __pow__(self, exponent: int) -> Ratio:
        base, result = self, UNIT
        if exponent < 0:
            scale, powers, factors = factored(self.top)
            top = Ratio({powers_raised(powers, -1): 1 / scale}).top_over(self.bottom)
            base = Ratio(top, dict(factors))
        for _ in range(abs(exponent)):
            result = result * base
        return result


def horner(coefficients: Sequence[Laurent], value: Ratio) -> Ratio:
    """The coefficients stand highest first."""
    result = NOUGHT
    for coefficient in coefficients:
        result = result * value + Ratio(coefficient)
        if len(result.top) > _MOST_TERMS:
            raise TooLarge("a change of variables gives too many terms")
    return result


def common_bottom(ratios: Iterable[Ratio]) -> dict[Factor, int]:
    bottom: dict[Factor, int] = {}
    for factor, exponent in (pair for ratio in ratios for pair in ratio.bottom.items()):
        bottom[factor] = max(bottom.get(factor, 0), exponent)
    return bottom


NOUGHT, UNIT = Ratio({}), Ratio.of(1)
