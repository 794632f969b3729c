"""Polynomials in scalar atoms, with rational coefficients and integer exponents.

Every prover computes with these. New atoms appear all through a search, which rules out SymPy's
rings with their fixed generators; the kernel's own polynomials are apart because they are trusted.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ...kernel import limits
from ...kernel.polynomials import UNITY, Powers, powers_product, powers_raised
from ..work import spend, spend_on

Laurent: TypeAlias = "dict[Powers, Fraction]"
# An irreducible polynomial, as its sorted terms: no atom divides it, and its last coefficient is 1.
Factor: TypeAlias = "tuple[tuple[Powers, Fraction], ...]"
_LARGEST_FACTORED = 300  # atoms times degree times the 64-bit words of a coefficient


def variable(atom: int) -> Laurent:
    return {((atom, 1),): UNITY}


def atoms_of(monomials: Iterable[Powers]) -> list[int]:
    return sorted({atom for powers in monomials for atom, _ in powers})


def added(first: Laurent, second: Laurent) -> Laurent:
    spend(1 + len(first) // 50 + 2 * len(second))
    result = dict(first)
    for powers, coefficient in second.items():
        if total := result.pop(powers) + coefficient if powers in result else coefficient:
            result[powers] = total
    return result


def shifted(polynomial: Laurent, powers: Powers, scale: Fraction = UNITY) -> Laurent:
    spend_on(polynomial.values(), scale)
    if scale is UNITY or scale == 1:
        return {powers_product(p, powers): c for p, c in polynomial.items()}
    return {
        powers_product(p, powers): scale if c is UNITY else c * scale for p, c in polynomial.items()
    }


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


def denominator(polynomial: Laurent) -> Powers:
    """The least monomial that clears its negative exponents."""
    return tuple((atom, -exponent) for atom, exponent in common_powers(polynomial) if exponent < 0)


def collected(polynomial: Laurent, is_chosen: Callable[[int], bool]) -> dict[Powers, Laurent]:
    """The coefficient of each monomial in the chosen atoms."""
    parts: dict[Powers, Laurent] = {}
    for powers, coefficient in polynomial.items():
        chosen = tuple([pair for pair in powers if is_chosen(pair[0])])
        rest = tuple([pair for pair in powers if pair not in chosen]) if chosen else powers
        parts.setdefault(chosen, {})[rest] = coefficient
    return parts


def by_degree(polynomial: Laurent, atom: int) -> dict[int, Laurent]:
    """The coefficient of each power of one atom."""
    parts = collected(polynomial, atom.__eq__)
    return {dict(powers).get(atom, 0): part for powers, part in parts.items()}


def graded(polynomial: Laurent, atoms: Collection[int]) -> dict[int, Laurent]:
    """Its parts, by their total degree in these atoms."""
    parts: dict[int, Laurent] = {}
    for powers, c in polynomial.items():
        parts.setdefault(sum(e for atom, e in powers if atom in atoms), {})[powers] = c
    return parts


def degree(polynomial: Laurent, atom: int) -> int:
    return max((dict(powers).get(atom, 0) for powers in polynomial), default=0)


def quotient_of(powers: Powers, divisor: Powers) -> Powers | None:
    rest = powers_product(powers, powers_raised(divisor, -1))
    return None if any(exponent < 0 for _, exponent in rest) else rest


def _lexicographic(powers: Powers) -> Powers:
    return powers[::-1]


def divided(polynomial: Laurent, factor: Factor) -> Laurent | None:
    """The quotient, if there is no remainder."""
    if len(polynomial) < 2:
        return None
    common, divisor = common_powers(polynomial), dict(factor)
    rest, quotient = shifted(polynomial, powers_raised(common, -1)), {}
    lead = max(divisor, key=_lexicographic)
    while rest:
        spend(len(rest) // 4)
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
    rest = shifted(polynomial, powers_raised(common, -1))
    if len(rest) == 1:
        return Factored(rest[()], common, ())
    scale, factors = Fraction(1), []
    for part, exponent in [(rest, 1)] if _is_plainly_irreducible(rest) else _flint_factors(rest):
        terms = sorted(part.items())
        scale *= terms[-1][1] ** exponent
        if len(terms) > 1:
            factors.append((tuple((p, c / terms[-1][1]) for p, c in terms), exponent))
    return Factored(scale, common, tuple(sorted(factors)))


def _is_plainly_irreducible(polynomial: Laurent) -> bool:
    """Some atom occurs in one term only, to the first power."""
    occurrences: dict[int, int] = {}
    for atom, exponent in (pair for powers in polynomial for pair in powers):
        occurrences[atom] = occurrences.get(atom, 0) + exponent
    return 1 in occurrences.values()


def _flint_factors(polynomial: Laurent) -> list[tuple[Laurent, int]]:
    """FLINT cannot be stopped, and may take long on a large polynomial, which so stays whole."""
    atoms = atoms_of(polynomial)
    total_degree = max(sum(exponent for _, exponent in powers) for powers in polynomial)
    words = 1 + max(map(limits.bits, polynomial.values())) // 64
    if len(atoms) * total_degree * words > _LARGEST_FACTORED:
        return [(polynomial, 1)]
    from flint import fmpq, fmpq_mpoly_ctx

    ring = fmpq_mpoly_ctx.get(tuple(f"x{index}" for index in range(len(atoms))), "lex")
    dense = {
        tuple(dict(powers).get(atom, 0) for atom in atoms): fmpq(c.numerator, c.denominator)
        for powers, c in polynomial.items()
    }
    spend(500 + 20 * len(dense) * len(atoms) * total_degree)
    scale, parts = ring.from_dict(dense).factor()

    def sparse(part: Any) -> Laurent:
        return {
            tuple((atom, int(e)) for atom, e in zip(atoms, exponents, strict=True) if e): Fraction(
                int(c.p), int(c.q)
            )
            for exponents, c in part.to_dict().items()
        }

    return [(sparse(part), int(power)) for part, power in [(ring.constant(scale), 1), *parts]]
