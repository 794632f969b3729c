"""Reduces an order with roots or many fractions to rational ones."""

from __future__ import annotations

from functools import partial
from itertools import islice
from math import lcm

from ....kernel.errors import KernelError
from ....kernel.language.terms import ZERO, Term, gap, make, number
from ....sampling.rewriting import replaced
from ...congruence import by_rewriting
from ...identities.free_algebra import Ring, product_of, quotient_term, raised
from ...identities.methods import algebra_of
from ...identities.rational_functions import Ratio
from ...proof import Effort, Proof
from .hoelder import hoelder, means
from .homogeneous import by_substitution
from .lemmas import used
from .points import Points
from .summands import Summand, has_roots, summands, total, whole_powers
from .weights import shares, weights

_DEPTH = 4
_HIGHEST_POWER = 6
_MOST_WEIGHTS = 3
_MOST_MEANS = 4


class Reduction:
    def __init__(self, proof: Proof, points: Points) -> None:
        self._proof, self._points = proof, points

    def solve(self, goal: Term, depth: int = _DEPTH) -> bool:
        proof = self._proof
        if proof.holds(goal):
            return True
        if not (self._points.admit(goal) and all(map(proof.define, goal.args))):
            return False
        ways = [partial(by_substitution, proof, goal, self._points)]
        ways += [partial(self._by_summands, goal, depth - 1)] * (depth > 0)
        if len(goal.free) > 3 and depth == _DEPTH:  # the orders are many, and the forms long
            ways.reverse()
        for way in ways:
            try:
                if way():
                    return True
            except KernelError:
                continue
        is_side_goal = depth < _DEPTH and not has_roots(goal)
        return is_side_goal and proof.establish(goal, Effort.QUICK)

    def _has_sign(self, term: Term, relation: str = ">=") -> bool:
        sign = make(relation, term, ZERO)
        return self._proof.establish(sign, Effort.QUICK) or self.solve(sign, 1)

    def _by_summands(self, goal: Term, depth: int) -> bool:
        proof, parts = self._proof, summands(gap(goal))
        relation = goal.op.replace("<", ">")
        written, changes = whole_powers(proof, parts)
        if changes:
            order = make(relation, written, ZERO)
            return by_rewriting(proof, order, changes, lambda _, new: self.solve(new, depth + 1))
        rational = [part for part in parts if not part.roots]
        radical = [part for part in parts if part.roots]
        signs = [self._points.sign(part.term) for part in radical or rational]
        above, below = (
            [part for part, sign in zip(radical or rational, signs, strict=True) if sign == wanted]
            for wanted in (1, -1)
        )
        if radical and 0 not in signs:
            if self._by_raising(relation, above, below, rational, depth):
                return True
        if not (radical or depth == _DEPTH - 1):
            return False
        for side, is_lower in ((above, True), (below if radical else [], False)):
            chosen = [
                p for p in side if (any(r.free for r in p.roots) if radical else p.factor.free)
            ]
            rest = [part for part in parts if not any(part is other for other in chosen)]
            if len(chosen) > 1:
                if is_lower:
                    bound = total([part.negated() for part in rest])
                else:
                    chosen, bound = [part.negated() for part in chosen], total(rest)
                if is_lower and relation == ">=" and self._by_means(chosen, bound, depth):
                    return True
                if self._by_hoelder(relation, chosen, bound, is_lower, depth):
                    return True
                if self._by_shares(goal, [part.term for part in chosen], bound, is_lower, depth):
                    return True
        return False

    def _by_raising(
        self,
        relation: str,
        above: list[Summand],
        below: list[Summand],
        rational: list[Summand],
        depth: int,
    ) -> bool:
        """Where that leaves fewer roots: a square of two summands has one."""
        k = lcm(*(part.degree for part in above + below))
        joined = [Summand(total(rational), {})] if rational else []
        for large, small in ((above + joined, below), (above, below + joined)):
            longest = max(len(large), len(small))
            is_progress = longest == 1 or (k == 2 and longest == 2)
            if not (large and small and is_progress and k <= _HIGHEST_POWER):
                continue
            y, x = total(large), total([part.negated() for part in small])
            powers = make(relation, y ** number(k), x ** number(k))
            if self._points.sign(y) > 0 and self._points.admit(powers):
                name = "less_by_powers" if relation == ">" else "at_most_by_powers"
                return (
                    self._has_sign(y)
                    and self.solve(powers, depth)
                    and self._proof.textbook(name, x=x, y=y, k=number(k))
                )
        return False

    def _by_shares(
        self, goal: Term, terms: list[Term], bound: Term, is_lower: bool, depth: int
    ) -> bool:
        """Each term is compared with a share of the bound."""
        relation = goal.op.replace("<", ">") if is_lower else goal.op.replace(">", "<")
        for parts in shares(self._points, terms, bound):
            orders = [make(relation, *pair) for pair in zip(terms, parts, strict=True)]
            if all(self.solve(order, depth) for order in orders):
                return self._proof.algebra(goal, make("add", *map(gap, orders)))
        return False

    def _by_means(self, parts: list[Summand], bound: Term, depth: int) -> bool:
        proof, terms, size = self._proof, [part.term for part in parts], len(parts)
        n = number(size)
        enough = make(">=", n**n * product_of(terms), bound**n)
        if size > _MOST_MEANS or not (
            self._points.admit(enough) and all(map(self._has_sign, terms))
        ):
            return False
        name = means(proof.search, size) if self.solve(enough, depth) else None
        shown = name and used(proof, name, terms)
        if not shown:
            return False
        powers = make(">=", total(parts) ** n, bound**n)
        return proof.algebra(powers, gap(shown) + gap(enough)) and proof.textbook(
            "at_most_by_powers", x=bound, y=total(parts), k=n
        )

    def _by_hoelder(
        self, relation: str, parts: list[Summand], bound: Term, is_lower: bool, depth: int
    ) -> bool:
        proof, ring = self._proof, algebra_of(self._proof).ring
        terms, k = [part.term for part in parts], lcm(*(part.degree for part in parts))
        if k > _HIGHEST_POWER or self._points.sign(bound) <= 0:
            return False
        written = [whole_powers(proof, [part.power(k)]) for part in parts]
        powers = [replaced(*pair) for pair in written]
        laws = [make("=", old, new) for (old, _), new in zip(written, powers, strict=True)]

        def by(ws: list[Term]) -> bool:
            pairs = [(ring.ratio(w), ring.ratio(p)) for w, p in zip(ws, powers, strict=True)]
            ratios = (w ** (k + 1) / p if is_lower else p / w ** (k - 1) for w, p in pairs)
            us = [_factored(ring, self._points, ratio) for ratio in ratios]
            s, u, m = make("add", *ws), make("add", *us), raised(bound, k)
            enough = (
                make(relation, s ** number(k + 1), m * u)
                if is_lower
                else make(relation, m, raised(s, k - 1) * u)
            )
            if not (all(map(proof.define, ws + us)) and self.solve(enough, depth)):
                return False
            if not (all(map(self._has_sign, terms + ws + us)) and self._has_sign(s, ">")):
                return False
            for t, w, u, law in zip(terms, ws, us, laws, strict=True):
                if not (proof.holds(law) or (proof.define(law) and proof.step("congruence", law))):
                    return False
                if is_lower:
                    link, form = make("=", raised(t, k) * u, w ** number(k + 1)), gap(law) * u
                else:
                    link, form = make("=", u * raised(w, k - 1), raised(t, k)), -gap(law)
                if not (proof.holds(link) or proof.algebra(link, form)):
                    return False
            name = hoelder(proof.search, len(parts), k, is_lower, relation)
            is_signed = self._has_sign(bound, relation if is_lower else ">")
            return is_signed and used(proof, name, [*terms, *ws, *us, bound]) is not None

        options = weights(ring, self._points, terms, powers[0], k, bound, is_lower)
        return any(map(by, islice(options, _MOST_WEIGHTS)))


def _factored(ring: Ring, points: Points, value: Ratio) -> Term:
    """Its factors are written so that they are positive."""
    scale, parts = value.factors()
    factors = []
    for part, exponent in parts:
        if points.sign(ring.ratio_term(part)) < 0:
            part, scale = -part, scale * (-1) ** (exponent % 2)
        factors.append((ring.ratio_term(part), exponent))
    return quotient_term(scale, factors)
