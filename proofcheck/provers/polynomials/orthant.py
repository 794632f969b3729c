"""Changes variables until most constraints only say that a variable is not negative.

Equations are solved and put in. A constraint that is linear in some variable becomes a variable
itself. An interval 0 <= a <= w may become the pair a and w - a, in which all is made homogeneous;
that is Bernstein's basis. Many true inequalities then have no negative coefficient left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count
from math import prod

from ...kernel.language.terms import ONE, Term, number
from ...kernel.polynomials import Powers, powers_raised
from ..identities.free_algebra import Ring, product_of, raised
from ..identities.laurent import (
    Laurent,
    added,
    atoms_of,
    by_degree,
    degree,
    denominator,
    graded,
    multiplied,
    shifted,
    variable,
)
from ..identities.rational_functions import Ratio, horner
from ..matching import Lemma
from .knowledge import Known

_ONE = Fraction(1)


class Orthant:
    """`goal` is the original goal times the positive `divisors`.

    Variables are the ring's atoms, and negative numbers for constraints. `signed` holds those that
    are not negative. `witnesses` are positive, for the proof of a strict goal.
    """

    def __init__(self, ring: Ring, goal: Laurent, knowns: Sequence[Known], is_bold: bool) -> None:
        self.goal = goal
        self.divisors: list[Term] = []
        self.knowns = list(knowns)
        self.signed: dict[int, Known] = {}
        self.witnesses: list[Known] = []
        self.retired: list[Lemma] = []  # those of the variables that divisors are made of
        self.ones: list[Laurent] = []  # for each interval, its pair's combination that is 1
        self._ring, self._new = ring, count(-1, -1)
        self._note_signs()
        while self._solve_equation() or self._solve_for_power() or self._absorb_constraint(is_bold):
            self._note_signs()
        self.witnesses += [k for k in self.knowns if k.relation == ">"]
        self.witnesses += self._positive_monomials()

    # Terms

    def factors(self, powers: Powers) -> list[Term]:
        terms = (
            self.signed[i].term if i in self.signed else self._ring.atom_term(i) for i, _ in powers
        )
        return [raised(t, e) for t, (_, e) in zip(terms, powers, strict=True)]

    def term(self, polynomial: Laurent) -> Term:
        return self._ring.polynomial_term(polynomial, self.factors)

    def monomial(self, powers: Powers) -> Known:
        """A monomial whose odd powers are all of signed variables."""
        lemmas = (x for i, _ in powers if i in self.signed for x in self.signed[i].lemmas)
        relation = ">" if self.is_positive(powers) else ">="
        return Known({powers: _ONE}, relation, product_of(self.factors(powers)), tuple(lemmas))

    # Signs

    def is_positive(self, powers: Powers) -> bool:
        return all(i in self.signed and self.signed[i].relation == ">" for i, _ in powers)

    def is_nonnegative(self, polynomial: Laurent) -> bool:
        return all(
            c > 0 and all(i in self.signed or e % 2 == 0 for i, e in powers)
            for powers, c in polynomial.items()
        )

    def _note_signs(self) -> None:
        """Take out the constraints `x >= 0` and those that follow from them."""
        rest = []
        for known in sorted(self.knowns, key=lambda k: k.relation != ">"):
            (powers, c), *others = known.polynomial.items() or [((), Fraction(0))]
            if known.relation != "=" and not others and c > 0 and [e for _, e in powers] == [1]:
                index, old = powers[0][0], self.signed.get(powers[0][0])
                if old is None or (old.relation, known.relation) == (">=", ">"):
                    term = known.term if c == 1 else known.term / number(c)
                    self.signed[index] = known._replace(polynomial=variable(index), term=term)
            else:
                rest.append(known)
        self.knowns = []
        for known in rest:
            if known.relation == "=" or not self.is_nonnegative(known.polynomial):
                self.knowns += [known] if known.polynomial else []
            elif known.relation == ">" and not any(map(self.is_positive, known.polynomial)):
                self.witnesses.append(known)

    def _positive_monomials(self) -> list[Known]:
        monomials = dict.fromkeys([(), *self.goal, *(p for k in self.knowns for p in k.polynomial)])
        return [self.monomial(powers) for powers in monomials if self.is_positive(powers)]

    # Changes of variable

    def _linear(self, polynomial: Laurent) -> Iterator[tuple[int, Powers, Fraction, Laurent]]:
        """Each x, m, c and rest such that it is c*m*x + rest, for a positive monomial m."""
        for index in reversed(atoms_of(polynomial)):
            parts = by_degree(polynomial, index)
            if parts.keys() <= {0, 1} and len(parts[1]) == 1:
                ((powers, c),) = parts[1].items()
                if self.is_positive(powers):
                    yield index, powers, c, parts.get(0, {})

    def _put(self, index: int, value: Laurent, step: int = 1) -> None:
        def changed(polynomial: Laurent) -> tuple[Laurent, list[Term]]:
            result = Ratio(polynomial).substituted(index, Ratio(value), step).top
            below = denominator(result)
            self.retired += self.monomial(below).lemmas
            return shifted(result, below), self.factors(below)

        def moved(known: Known) -> Known:
            polynomial, factors = changed(known.polynomial)
            return known._replace(polynomial=polynomial, term=product_of([known.term, *factors]))

        if index in self.signed or step % 2 == 0:
            self.knowns.append(self.monomial(((index, step),)))
            self.signed.pop(index, None)
        self.goal, factors = changed(self.goal)
        self.divisors += factors
        self.knowns, self.witnesses = (
            list(map(moved, self.knowns)),
            list(map(moved, self.witnesses)),
        )

    def _solve_equation(self) -> bool:
        options = []
        for known in (known for known in self.knowns if known.relation == "="):
            for index, powers, c, rest in self._linear(known.polynomial):
                value = shifted(rest, powers_raised(powers, -1), -1 / c)
                loses_sign = index in self.signed and not self.is_nonnegative(value)
                options.append(((len(powers) + len(rest), loses_sign), known, index, value))
        if options:
            _, known, index, value = min(options, key=lambda option: option[0])
            self.knowns.remove(known)
            self._put(index, value)
        return bool(options)

    def _solve_for_power(self) -> bool:
        """An equation c*x^k + rest, where x stands elsewhere only in powers of x^k."""
        everywhere = [self.goal, *(k.polynomial for k in (*self.knowns, *self.witnesses))]
        for known in (known for known in self.knowns if known.relation == "="):
            for index in reversed(atoms_of(known.polynomial)):
                parts, step = by_degree(known.polynomial, index), degree(known.polynomial, index)
                if parts.keys() == {0, step} and list(parts[step]) == [()]:
                    if all(e % step == 0 for p in everywhere for e in by_degree(p, index)):
                        self.knowns.remove(known)
                        self._put(index, shifted(parts[0], (), -1 / parts[step][()]), step)
                        return True
        return False

    def homogenise(self) -> bool:
        """Trade an equation `form = 1` for `form > 0`, if that can make everything homogeneous."""
        for known in (known for known in self.knowns if known.relation == "="):
            indices = atoms_of(known.polynomial)
            parts = graded(known.polynomial, indices)
            if len(indices) < 2 or len(parts) != 2 or 0 not in parts:
                continue
            step, others = max(parts), [other for other in self.knowns if other is not known]
            polynomials = (self.goal, *(other.polynomial for other in others))
            if all(len({e % step for e in graded(p, indices)}) == 1 for p in polynomials):
                one = shifted(parts[step], (), -1 / parts[0][()])
                self.goal = _homogeneous(self.goal, indices, one, step)
                self.knowns = [Known(one, ">", ONE)] + [
                    k._replace(polynomial=_homogeneous(k.polynomial, indices, one, step))
                    for k in others
                ]
                self.witnesses = [k for k in self.knowns if k.relation == ">"]
                self.witnesses += self._positive_monomials()
                return True
        return False

    def _absorb_constraint(self, is_bold: bool) -> bool:
        """Unless `is_bold`, only constraints of the first degree become variables."""
        by_size = sorted(
            self.knowns, key=lambda k: (len(k.polynomial), -k.polynomial.get((), 0) > 0)
        )
        for known in by_size:
            is_affine = all(sum(e for _, e in powers) <= 1 for powers in known.polynomial)
            if known.relation == "=" or not (is_bold or is_affine):
                continue
            options = sorted(self._linear(known.polynomial), key=lambda option: option[2] < 0)
            for index, powers, c, rest in options:
                bound = shifted(rest, powers_raised(powers, -1), -1 / c)
                if index not in self.signed or (c > 0 and self.is_nonnegative(bound)):
                    slack = self._as_variable(known)
                    self._put(index, added(shifted(slack, powers_raised(powers, -1), 1 / c), bound))
                    return True
        return False

    def _as_variable(self, known: Known) -> Laurent:
        index = next(self._new)
        self.knowns.remove(known)
        self.signed[index] = known._replace(polynomial=variable(index))
        return variable(index)

    def upper_ends(self) -> list[tuple[Fraction, int, Known]]:
        """The constraints that bound a signed variable by a number: the number comes first."""
        ends = [
            (-known.polynomial[()] / c, index, known)
            for known in self.knowns
            if known.relation != "="
            and len(known.polynomial) == 2
            and known.polynomial.get((), 0) > 0
            for index, powers, c, _ in self._linear(known.polynomial)
            if c < 0 and not powers and index in self.signed
        ]
        return sorted(ends, key=lambda end: end[:2])

    def paired_size(self) -> int:
        """About how many terms the goal has in Bernstein's basis; 0 if it has no interval."""
        bounded = {index for _, index, _ in self.upper_ends() if degree(self.goal, index)}
        return prod(degree(self.goal, index) + 1 for index in bounded) if bounded else 0

    def pair_intervals(self) -> None:
        paired = set()
        for width, index, known in self.upper_ends():
            if index in paired or not degree(self.goal, index):
                continue
            paired.add(index)
            other = shifted(self._as_variable(known), (), 1 / known.polynomial[()])
            one = added(shifted(variable(index), (), 1 / width), other)
            top = max(degree(p, index) for p in (self.goal, *(k.polynomial for k in self.knowns)))
            self.goal = _homogeneous(self.goal, [index], one, least=top)
            self.knowns = [
                k._replace(polynomial=_homogeneous(k.polynomial, [index], one)) for k in self.knowns
            ]
            self.witnesses = [
                k._replace(polynomial=_homogeneous(k.polynomial, [index], one, least=top))
                for k in self.witnesses
            ]
            self.ones.append(one)

    def elevated(self, polynomial: Laurent) -> Laurent:
        """The same value, one degree higher in each interval."""
        return reduce(multiplied, self.ones, polynomial)


def _homogeneous(
    polynomial: Laurent, indices: Sequence[int], one: Laurent, step: int = 1, least: int = 0
) -> Laurent:
    """Lower parts are multiplied by `one`, of degree `step`, up to the top degree or `least`."""
    parts = graded(polynomial, indices)
    top = max([least, *parts])
    return horner([parts.get(e, {}) for e in range(top % step, top + 1, step)], Ratio(one)).top
