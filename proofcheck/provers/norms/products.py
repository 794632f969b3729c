"""Scalar goals as sums of products of known facts, found by a linear program."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from ...kernel.language.terms import FALSE, ONE, ZERO, Term, gap, make, number
from ...kernel.polynomials import Powers
from ..identities.free_algebra import product_of, sum_of
from ..identities.methods import algebra_of
from ..identities.rational_functions import Laurent, common_powers, multiplied, quotient_of, shifted
from ..proof import Proof
from ..sdp import solve

ORDERS = ("<", "<=", ">", ">=")
_STRICT = ("<", ">")
_PRODUCTS = (60, 500)
_PAIRED_FACTS = 24
_UNIT = Fraction(1)


class Fact(NamedTuple):
    """A scalar relation. `justify` makes it hold, and is called only if a proof needs it."""

    formula: Term
    justify: Callable[[], bool] = lambda: True


class _Product(NamedTuple):
    value: Laurent
    factors: tuple[Term, ...]
    facts: tuple[Fact, ...]
    relation: str  # to zero: "=", ">=" or ">"
    monomial: Powers = ()  # one more factor

    def times(self, other: _Product) -> _Product:
        relation = ">" if self.relation == other.relation == ">" else ">="
        value = multiplied(self.value, other.value)
        return _Product(value, self.factors + other.factors, self.facts + other.facts, relation)


def scalar_premises(proof: Proof) -> list[Fact]:
    return [Fact(p) for p in proof.premises() if p.op in (*ORDERS, "=") and p.args[0].is_scalar]


def follows_from_premises(proof: Proof, goal: Term) -> bool:
    if proof.scope.normal.value(gap(goal)) is not None:
        return proof.holds(goal)
    return proof.holds(goal) or (
        proof.define(goal) and Products(proof, scalar_premises(proof)).prove(goal, is_quick=True)
    )


class Products:
    def __init__(self, proof: Proof, facts: Sequence[Fact]) -> None:
        self._proof, self._ring = proof, algebra_of(proof).ring
        self._signs: dict[int, str] = {}
        self._known: list[_Product] = []
        # Facts without denominators come first: they decide the signs of the others'.
        for fact in sorted(facts, key=lambda f: bool(self._denominators(gap(f.formula)))):
            product = self._cleared(fact)
            if (
                product
                and product.value
                and all(
                    (product.value, product.relation) != (p.value, p.relation) for p in self._known
                )
            ):
                self._known.append(product)

    def _denominators(self, term: Term) -> list[Term]:
        ratio = self._ring.ratio(term)
        below = [(dict(factor), power) for factor, power in sorted(ratio.bottom.items())]
        below += [({((a, 1),): _UNIT}, -e) for a, e in common_powers(ratio.top) if e < 0]
        return [self._ring.polynomial_term(p) for p, power in below for _ in range(power)]

    def _cleared(self, fact: Fact) -> _Product | None:
        """The fact's gap times positive terms that leave a polynomial."""
        subject, op = gap(fact.formula), fact.formula.op
        factors = [subject]
        for term in self._denominators(subject):
            signed = (t for t in (term, -term) if self._is_linear_consequence(make(">", t, ZERO)))
            positive = term if op == "=" else next(signed, None)
            if positive is None:
                return None
            factors.append(positive)
        value = self._ring.ratio(subject)
        for factor in factors[1:]:
            value *= self._ring.ratio(factor)
        relation = "=" if op == "=" else ">" if op in _STRICT else ">="
        return None if value.bottom else _Product(value.top, tuple(factors), (fact,), relation)

    def _is_linear_consequence(self, goal: Term) -> bool:
        if self._proof.holds(goal):
            return True
        value = self._ring.ratio(gap(goal))
        if value.bottom or not any(value.top.keys() & p.value.keys() for p in self._known):
            return False
        target = _Product(value.top, (gap(goal),), (), ">=")
        return self._solved(goal, [target], self._known)

    def _sign(self, atom: int) -> str:
        if atom not in self._signs:
            term = self._ring.atom_term(atom)
            self._signs[atom] = ""  # while the question is open
            for relation in (">", ">="):
                if self._proof.holds(make(relation, term, ZERO)):
                    self._signs[atom] = relation
                    break
        return self._signs[atom]

    def _monomial_sign(self, powers: Powers) -> str:
        if all(self._sign(atom) == ">" for atom, _ in powers):
            return ">"
        return ">=" if all(e % 2 == 0 or self._sign(atom) for atom, e in powers) else ""

    def prove(self, goal: Term, is_quick: bool = False) -> bool:
        target = self._cleared(Fact(goal))
        if target is None:
            return False
        if self._solved(goal, [target], self._known):
            return True
        for atom in sorted({a for p in (target, *self._known) for m in p.value for a, _ in m}):
            if not is_quick and not self._sign(atom):
                for relation in (">", ">="):
                    if self._is_linear_consequence(
                        make(relation, self._ring.atom_term(atom), ZERO)
                    ):
                        self._signs[atom] = relation
                        break
        for limit in _PRODUCTS[: 1 if is_quick else None]:
            products = self._known + self._multiples([target], limit)
            if self._solved(goal, [target], products):
                return True
        orders = [p for p in self._known if p.relation != "="][:_PAIRED_FACTS]
        targets = [target, *(target.times(p) for p in orders if p.relation == ">")]
        products += [p.times(q) for p, q in combinations_with_replacement(orders, 2)]
        if not is_quick:
            products += self._squares(target)
            products += self._multiples(targets[1:], _PRODUCTS[-1] // 2)
        return self._solved(goal, targets, products)

    def _multiples(self, targets: list[_Product], limit: int) -> list[_Product]:
        """Facts times monomials that cancel a term of a target, or one that such a product left."""
        wanted = dict.fromkeys((m, c > 0) for target in targets for m, c in target.value.items())
        degree = 2 + max((_degree(m) for m, _ in wanted), default=0)
        waiting, found = deque(wanted), dict[tuple[int, Powers, int], _Product]()
        while waiting and len(found) < limit:
            monomial, is_positive = waiting.popleft()
            for index, product in enumerate(self._known):
                for own, coefficient in product.value.items():
                    sign = 1 if (coefficient > 0) == is_positive else -1
                    if not own or (sign < 0 and product.relation != "="):
                        continue
                    scale = quotient_of(monomial, own)
                    if scale is None or (index, scale, sign) in found:
                        continue
                    relation = "=" if product.relation == "=" else self._monomial_sign(scale)
                    value = shifted(product.value, scale, _UNIT)
                    if not relation or max(map(_degree, value)) > degree:
                        continue
                    relation = product.relation if relation == ">" else relation
                    found[index, scale, sign] = _Product(value, *product[1:3], relation, scale)
                    for need in ((m, c * sign < 0) for m, c in value.items() if m != monomial):
                        if need not in wanted:
                            wanted[need] = None
                            waiting.append(need)
        return [product for (_, scale, _), product in found.items() if scale]

    def _squares(self, target: _Product) -> Iterator[_Product]:
        atoms = sorted({a for p in (target, *self._known) for m in p.value for a, _ in m})
        roots = [ONE, *(t for t in map(self._ring.atom_term, atoms) if t.op in ("norm", "abs"))]
        for first, second in combinations(roots[:6], 2):
            square = (first - second) ** number(2)
            yield _Product(self._ring.ratio(square).top, (square,), (), ">=")

    def _solved(self, goal: Term, targets: list[_Product], products: list[_Product]) -> bool:
        """Look for a sum of targets that equals a sum of products, with something strict in it."""
        monomials = dict.fromkeys([(), *(m for p in (*targets, *products) for m in p.value)])
        signs = ((m, self._monomial_sign(m)) for m in monomials)
        orders = [p for p in products if p.relation != "="]
        orders += [_Product({m: _UNIT}, (), (), sign, m) for m, sign in signs if sign]
        equations = [p for p in products if p.relation == "="]
        columns: list[dict[Powers | None, Fraction]] = []
        for target in targets:
            columns.append({m: -c for m, c in target.value.items()})
            if goal.op not in _STRICT:
                columns[-1][None] = _UNIT
        for product in orders:
            columns.append(dict(product.value.items()))
            if product.relation == ">":
                columns[-1][None] = _UNIT
        solution = solve({None: _UNIT}, [[[c]] for c in columns], [p.value for p in equations])
        if solution is None:
            return False
        weights = [sum((w * v[0] ** 2 for w, v in s), Fraction(0)) for s in solution.squares]
        weights += solution.free
        scales = [(w, p) for w, p in zip(weights, targets, strict=False) if w]
        rest = zip(weights[len(targets) :], orders + equations, strict=True)
        return self._conclude(goal, scales, [(w, p) for w, p in rest if w])

    def _conclude(
        self,
        goal: Term,
        scales: list[tuple[Fraction, _Product]],
        used: list[tuple[Fraction, _Product]],
    ) -> bool:
        proof = self._proof
        for fact in (f for _, p in scales + used for f in p.facts if f.formula is not goal):
            if not (proof.holds(fact.formula) or (fact.justify() and proof.holds(fact.formula))):
                return False
        unit = scales[0][0] if scales else _UNIT
        summands = [
            product_of([number(w / unit), *self._monomial_factors(p.monomial), *p.factors])
            for w, p in used
        ]
        form = sum_of(summands, ONE.shape)
        if not scales:
            return proof.algebra(FALSE, form)
        below = make("add", *(product_of([number(w / unit), *p.factors[1:]]) for w, p in scales))
        return proof.algebra(goal, form if below is ONE else form / below)

    def _monomial_factors(self, powers: Powers) -> list[Term]:
        terms = ((self._ring.atom_term(atom), power) for atom, power in powers)
        return [term if power == 1 else term ** number(power) for term, power in terms]


def _degree(powers: Powers) -> int:
    return sum(power for _, power in powers)
