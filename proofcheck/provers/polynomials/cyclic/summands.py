"""A term as a sum of rational terms times powers of roots."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import lcm
from typing import NamedTuple

from ....kernel.errors import Undecided
from ....kernel.language.terms import ONE, ZERO, Term, make, number, subterms
from ...identities.free_algebra import product_of, quotient_term, raised, sum_of
from ...proof import Effort, Proof

_HIGHEST_POWER = 12
_MOST_SUMMANDS = 300


def _literal(term: Term) -> Fraction | None:
    return Fraction(term.data) if term.op == "num" else None


def root_of(term: Term) -> tuple[Term, Fraction] | None:
    """Its base and exponent, if it is a root."""
    if term.op == "sqrt":
        return term.args[0], Fraction(1, 2)
    exponent = _literal(term.args[1]) if term.op == "pow" else None
    return (term.args[0], exponent) if exponent and exponent.denominator > 1 else None


def has_roots(term: Term) -> bool:
    return any(map(root_of, subterms(term)))


def _degree(root: Term) -> int:
    return 2 if root.op == "sqrt" else int(root.args[1].data.denominator)


class Summand(NamedTuple):
    factor: Term
    roots: dict[Term, int]

    @property
    def term(self) -> Term:
        return product_of([self.factor, quotient_term(Fraction(1), list(self.roots.items()))])

    @property
    def degree(self) -> int:
        """A power of it that has none of its roots."""
        return lcm(*map(_degree, self.roots))

    def negated(self) -> Summand:
        return Summand(self.factor.args[0] if self.factor.op == "neg" else -self.factor, self.roots)

    def times(self, other: Summand) -> Summand:
        roots = {r: self.roots.get(r, 0) + other.roots.get(r, 0) for r in self.roots | other.roots}
        return Summand(
            product_of([self.factor, other.factor]), {r: e for r, e in roots.items() if e}
        )

    def power(self, exponent: int) -> Summand:
        factor = ONE if self.factor is ONE else raised(self.factor, exponent)
        return Summand(factor, {root: e * exponent for root, e in self.roots.items()})


def total(parts: list[Summand]) -> Term:
    return sum_of([part.term for part in parts], (1, 1))


def summands(term: Term) -> list[Summand]:
    """Those with the same roots are joined. A sum of roots in a denominator stays in a factor."""
    parts = _expanded(term)
    return [part for part in parts if not part.roots] + _joined([p for p in parts if p.roots])


def _joined(parts: list[Summand]) -> list[Summand]:
    alike: dict[frozenset[tuple[Term, int]], list[Summand]] = {}
    for part in parts:
        alike.setdefault(frozenset(part.roots.items()), []).append(part)
    return [
        Summand(make("add", *(p.factor for p in some)), some[0].roots) for some in alike.values()
    ]


def _expanded(term: Term) -> list[Summand]:
    op, args = term.op, term.args
    if op == "add":
        return [part for arg in args for part in _expanded(arg)]
    if op == "neg":
        return [part.negated() for part in _expanded(args[0])]
    if root_of(term):
        return [Summand(ONE, {term: 1})]
    if not has_roots(term):
        return [] if term is ZERO else [Summand(term, {})]
    exponent = _literal(args[1]) if op == "pow" else None
    if op == "mul":
        return _product(*map(_expanded, args))
    if op == "div" and len(below := _joined(_expanded(args[1]))) == 1:
        inverse = Summand(ONE / below[0].factor, below[0].power(-1).roots)
        return _product(_expanded(args[0]), [inverse])
    if op == "div":
        return _product(_expanded(args[0]), [Summand(ONE / args[1], {})])
    if exponent and len(base := _joined(_expanded(args[0]))) == 1:
        return [base[0].power(int(exponent))]
    if exponent and 0 < exponent <= _HIGHEST_POWER:
        return reduce(_product, [base] * int(exponent))
    raise Undecided("a root stands where it cannot be multiplied out")


def _product(left: list[Summand], right: list[Summand]) -> list[Summand]:
    if len(left) * len(right) > _MOST_SUMMANDS:
        raise Undecided("a product of roots has too many summands")
    return _joined([a.times(b) for a in left for b in right])


def whole_powers(proof: Proof, parts: list[Summand]) -> tuple[Term, dict[Term, Term]]:
    """Their sum with powers such as sqrt(x)^2 set apart, and what each is shown to equal."""
    changes, terms = {}, []
    for part in parts:
        factors = []
        for root, exponent in part.roots.items():
            whole = int(exponent / _degree(root))
            if whole:
                power, value = root_law(proof, root)
                changes[power] = value
                factors.append((raised(power, whole), 1))  # a quotient of numbers would be folded
            factors.append((root, exponent - whole * _degree(root)))
        terms.append(product_of([part.factor, quotient_term(Fraction(1), factors)]))
    return sum_of(terms, (1, 1)), changes


def root_law(proof: Proof, root: Term) -> tuple[Term, Term]:
    """Its least power that is no root, and what that is shown to equal."""
    base, degree = root.args[0], number(_degree(root))
    value = base if root.op == "sqrt" else raised(base, root.args[1].data.numerator)
    law = make("=", root**degree, value)
    if root.op == "sqrt":
        is_shown = proof.holds(law) or proof.textbook("square_root", law, X=base)
    else:
        is_positive = proof.establish(make(">", base, ZERO), Effort.QUICK)
        name = "power_of_power" if is_positive else "root_of_nonnegative"
        is_shown = proof.holds(law) or proof.textbook(name, law, x=base, a=root.args[1], b=degree)
    if not is_shown:
        raise Undecided("the base of a root has no known sign")
    return root**degree, value
