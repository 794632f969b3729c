"""Equations between scalars: a commutative Gröbner basis in lexicographic order, with cofactors.

Where the coefficient of an equation's greatest atom is known to be non-zero, the equation is solved
for that atom, so most problems need no completion.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from copy import copy
from fractions import Fraction

from ...kernel.language.shapes import SCALAR
from ...kernel.language.terms import Term, make
from ...kernel.polynomials import Powers, Word, powers_raised
from ..proof import Proof
from ..work import spend
from .free_algebra import Ring
from .laurent import atoms_of, by_degree, common_powers, denominator, quotient_of, shifted
from .rational_functions import NOUGHT, UNIT, Ratio
from .zeros import Multiple, Zero, derived, rescaled, solved_for

_ROUNDS = 200


class ScalarBasis:
    def __init__(
        self,
        proof: Proof,
        ring: Ring,
        rank: Callable[[int], tuple[int, ...]],
        is_unit: Callable[[Ratio], bool],
    ) -> None:
        self.rules: dict[Powers, Zero] = {}
        self.absurdity: list[Multiple] = []  # zeros that sum to 1
        self._proof, self._ring, self._rank, self._is_unit = proof, ring, rank, is_unit
        self._pairs: deque[list[Multiple]] = deque()

    def scratch_copy(self) -> ScalarBasis:
        other = copy(self)
        other.rules, other._pairs = dict(self.rules), deque()
        return other

    def trace_of(self, zero: Zero) -> Zero:
        def justify() -> Term:
            return make("trace", zero.term())

        size = zero.shape[0]
        value = self._ring.trace(zero.element, size if isinstance(size, str) else 1)
        return Zero({(): value} if value else {}, SCALAR, justify)

    def _order(self, powers: Powers) -> list[tuple[tuple[int, ...], int, int]]:
        return sorted(((self._rank(atom), atom, power) for atom, power in powers), reverse=True)

    def reduced(self, value: Ratio, word: Word, used: list[Multiple]) -> Ratio:
        """The remainder of the coefficient of a word. Only its numerator is reduced."""
        for _ in range(_ROUNDS):
            spend(5 + len(self.rules) + 2 * len(value.top))
            below = denominator(value.top)
            top = shifted(value.top, below) if below else value.top
            atoms = set(atoms_of(top))
            usable = [lead for lead in self.rules if all(atom in atoms for atom, _ in lead)]
            for lead in sorted(usable, key=self._order, reverse=True):
                parts = ((quotient_of(powers, lead), c) for powers, c in top.items())
                quotient = {p: c for p, c in parts if p is not None}
                if quotient:
                    quotient = shifted(quotient, powers_raised(below, -1))
                    multiple = Ratio.cancelled(quotient, value.bottom)
                    used.append(Multiple(multiple, word, self.rules[lead]))
                    value -= multiple * self.rules[lead].element[()]
                    break
            else:
                break
        return value

    def add(self, zero: Zero) -> None:
        if zero.element:
            self._insert([Multiple(UNIT, (), zero)])

    def advance(self, pairs: int) -> bool:
        has_work = bool(self._pairs)
        for _ in range(pairs):
            if self._pairs:
                self._insert(self._pairs.popleft())
        return has_work

    def _insert(self, why: list[Multiple]) -> None:
        used: list[Multiple] = []
        start = sum((m.coefficient * m.zero.element[()] for m in why), NOUGHT)
        value = self.reduced(start, (), used)
        if not value:
            return
        # Clear the denominators, and cancel the atoms that are known to be non-zero.
        common = common_powers(value.top)
        units = tuple((a, e) for a, e in common if e < 0 or self._is_unit(Ratio.of(1, ((a, 1),))))
        scale = Ratio(Ratio.of(1, powers_raised(units, -1)).top_over(value.bottom))
        top = (value * scale).top
        lead, coefficient = self._leading(top)
        scale /= coefficient
        sides = solved_for({(): Ratio.of(1, lead)}, {(): value * scale})
        why = rescaled([*why, *rescaled(used, -UNIT)], scale)
        rule = derived(self._proof, self._ring, sides, SCALAR, why)
        if not lead:
            self.absurdity = self.absurdity or why
            return
        for other, known in self.rules.items():
            if not dict(other).keys().isdisjoint(dict(lead)):
                both = powers_raised(common_powers(powers_raised(p, -1) for p in (lead, other)), -1)
                first, second = (Ratio.of(1, quotient_of(both, p) or ()) for p in (lead, other))
                self._pairs.append([Multiple(first, (), rule), Multiple(-second, (), known)])
        self.rules[lead] = rule

    def _leading(self, polynomial: dict[Powers, Fraction]) -> tuple[Powers, Ratio]:
        lead = max(polynomial, key=self._order)
        if lead:
            greatest = self._order(lead)[0][1:]
            top = by_degree(polynomial, greatest[0])[greatest[1]]
            if self._is_unit(Ratio(top)):
                return (greatest,), Ratio(top)
        return lead, Ratio.of(polynomial[lead])
