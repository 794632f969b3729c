"""Rational functions of scalar atoms: the coefficients of words.

New atoms appear all through a search, which rules out SymPy's fields with their fixed generators.
Denominators are kept factored, since each factor has to be proved non-zero anyway.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ...kernel.polynomials import Powers, powers_product, powers_raised

Laurent: TypeAlias = "dict[Powers, Fraction]"
# An irreducible polynomial, as its sorted terms: no atom divides it, and its last coefficient is 1.
Factor: TypeAlias = "tuple[tuple[Powers, Fraction], ...]"


def added(first: Laurent, second: Laurent) -> Laurent:
    result = dict(first)
    for powers, coefficient in second.items():
        if total := result.pop(powers, 0) + coefficient:
            result[powers] = total
    return result


def shifted(polynomial: Laurent, powers: Powers, scale: Fraction) -> Laurent:
    return {powers_product(p, powers): c * scale for p, c in polynomial.items()}


def multiplied(first: Laurent, second: Laurent) -> Laurent:
    if len(first) > len(second):
        first, second = second, first
    result: Laurent = {}
    for powers, coefficient in first.items():
        part = shifted(second, powers, coefficient)
        result = added(result, part) if result else part
    return result


def common_powers(monomials: Iterable[Powers]) -> Powers:
    """The least exponent of each atom, counting 0 where a monomial lacks it."""
    exponents = [dict(powers) for powers in monomials]
    atoms = sorted({atom for powers in exponents for atom in powers})
    least = ((atom, min(powers.get(atom, 0) for powers in exponents)) for atom in atoms)
    return tuple(pair for pair in least if pair[1])


def quotient_of(powers: Powers, divisor: Powers) -> Powers | None:
    rest = powers_product(powers, powers_raised(divisor, -1))
    return None if any(exponent < 0 for _, exponent in rest) else rest


def _lexicographic(powers: Powers) -> Powers:
    return powers[::-1]


def _divided(polynomial: Laurent, factor: Factor) -> Laurent | None:
    if len(polynomial) < 2:
        return None
    common, divisor = common_powers(polynomial), dict(factor)
    rest, quotient = shifted(polynomial, powers_raised(common, -1), Fraction(1)), {}
    lead = max(divisor, key=_lexicographic)
    while rest:
        top = max(rest, key=_lexicographic)
        powers, scale = quotient_of(top, lead), rest[top] / divisor[lead]
        if powers is None:
            return None
        quotient[powers_product(powers, common)] = scale
        rest = added(rest, shifted(divisor, powers, -scale))
    return quotient


class Factored(NamedTuple):
    scale: Fraction
    powers: Powers
    factors: tuple[tuple[Factor, int], ...]


def factored(polynomial: Laurent) -> Factored:
    common = common_powers(polynomial)
    rest = shifted(polynomial, powers_raised(common, -1), Fraction(1))
    if len(rest) == 1:
        return Factored(rest[()], common, ())
    scale, factors = Fraction(1), []
    for part, exponent in [(rest, 1)] if _is_plainly_irreducible(rest) else _sympy_factors(rest):
        terms = sorted(part.items())
        scale *= terms[-1][1] ** exponent
        if len(terms) > 1:
            factors.append((tuple((p, c / terms[-1][1]) for p, c in terms), exponent))
    return Factored(scale, common, tuple(sorted(factors)))


def _is_plainly_irreducible(polynomial: Laurent) -> bool:
    """Some atom occurs in one term only, to the first power. This spares the import of SymPy."""
    occurrences: dict[int, int] = {}
    for atom, exponent in (pair for powers in polynomial for pair in powers):
        occurrences[atom] = occurrences.get(atom, 0) + exponent
    return 1 in occurrences.values()


def _sympy_factors(polynomial: Laurent) -> list[tuple[Laurent, int]]:
    from sympy.polys.domains import QQ
    from sympy.polys.rings import ring

    atoms = sorted({atom for powers in polynomial for atom, _ in powers})
    polynomials = ring([f"x{index}" for index in range(len(atoms))], QQ)[0]
    dense = {
        tuple(dict(powers).get(atom, 0) for atom in atoms): QQ(c.numerator, c.denominator)
        for powers, c in polynomial.items()
    }
    scale, parts = polynomials.from_dict(dense).factor_list()

    def sparse(part: dict[tuple[int, ...], Fraction]) -> Laurent:
        return {
            tuple(pair for pair in zip(atoms, exponents, strict=True) if pair[1]): Fraction(
                int(c.numerator), int(c.denominator)
            )
            for exponents, c in part.items()
        }

    return [(sparse(part), exponent) for part, exponent in [(polynomials(scale), 1), *parts]]


class Ratio:
    """`top` over the product of the factors in `bottom`, none of which divides it."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Laurent, bottom: dict[Factor, int] | None = None) -> None:
        self.top = top
        self.bottom = bottom if bottom and top else {}

    @staticmethod
    def of(value: Fraction | int, powers: Powers = ()) -> Ratio:
        return Ratio({powers: Fraction(value)} if value else {})

    @staticmethod
    def cancelled(top: Laurent, bottom: dict[Factor, int]) -> Ratio:
        kept = {}
        for factor, exponent in bottom.items():
            while exponent and (quotient := _divided(top, factor)) is not None:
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
        monomials = [*self.top, *(powers for factor in self.bottom for powers, _ in factor)]
        return sorted({atom for powers in monomials for atom, _ in powers})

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


def common_bottom(ratios: Iterable[Ratio]) -> dict[Factor, int]:
    bottom: dict[Factor, int] = {}
    for factor, exponent in (pair for ratio in ratios for pair in ratio.bottom.items()):
        bottom[factor] = max(bottom.get(factor, 0), exponent)
    return bottom


NOUGHT, UNIT = Ratio({}), Ratio.of(1)
