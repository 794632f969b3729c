"""Bounds on eigenvalues, from the numerical range in a weighted inner product.

If a + ib has the eigenvector u + iv of M, then for any symmetric W, with q(X) = u'*X*u + v'*X*v:
a*q(W) = q(W*M), (a^2 + b^2)*q(W) = q(M'*W*M), and b*q(W) = 0 when W*M is symmetric.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.language.shapes import fits
from ...kernel.language.spectra import as_real_formula
from ...kernel.language.terms import (
    ZERO,
    Term,
    blocks,
    conjuncts,
    gap,
    identity,
    make,
    number,
    subterms,
    zeros,
)
from ..dispatch import ORDERS
from ..identities.free_algebra import sum_of
from ..identities.methods import algebra_of
from ..identities.rational_functions import NOUGHT, Ratio
from ..proof import Effort, Proof

_TWO = number(2)


def prove_over_eigenvalues(proof: Proof, goal: Term) -> bool:
    if not proof.define(goal.args[1]):
        return False
    weights = list(_weights(proof, goal.args[1]))
    known = list(_known_of_eigenvalues(proof, goal.args[1]))

    def solve(inner: Proof, body: Term) -> bool:
        eigenpair = _Eigenpair(inner, goal.args[1], weights, known)
        return all(eigenpair.prove(part) for part in conjuncts(body))

    real_form = as_real_formula(goal)
    return proof.generalise(real_form, solve, "abuv") and proof.step("eigenvalues", goal, of=goal)


def _known_of_eigenvalues(proof: Proof, matrix: Term) -> Iterator[Term]:
    for fact in proof.premises():
        if fact.op == "eigall" and fact.args[1] is matrix:
            real_form = as_real_formula(fact)
            if real_form in proof.scope.facts or proof.step("eigenvalues", real_form, of=fact):
                yield real_form


def _weights(proof: Proof, matrix: Term) -> Iterator[Term]:
    yield identity(matrix.shape[0])
    definite = [gap(fact) for fact in proof.premises() if fact.op in ("<", ">")]
    definite = [term for term in definite if fits(term.shape, matrix.shape)]
    yield from definite
    yield from (make("inv", term) for term in definite)


class _Eigenpair:
    def __init__(self, proof: Proof, matrix: Term, weights: list[Term], known: list[Term]) -> None:
        self._proof, self._algebra = proof, algebra_of(proof)
        self._matrix, self._weights = matrix, weights
        # The variables that `generalise` has just declared.
        declared = proof.scope.names.meanings.maps[0].values()
        fixed = [term for term in declared if isinstance(term, Term) and term.op == "var"]
        self._a, self._b, self._u, self._v = fixed[:4]
        a, b, u, v = fixed[:4]
        self._images = a * u - b * v, b * u + a * v
        self._zeros = matrix * u - self._images[0], matrix * v - self._images[1]
        for fact in known:
            if (instance := proof.specialise(fact, a, b, u, v)) is not None:
                proof.note(instance)
        self._find_if_real()

    def _form(self, matrix: Term) -> Term:
        u, v = self._u, self._v
        return make("transpose", u) * matrix * u + make("transpose", v) * matrix * v

    def _make_positive(self, matrix: Term) -> bool:
        positive = make(">", self._form(matrix), ZERO)
        pair = blocks([[self._u, self._v]])
        return self._proof.textbook("definite_form", positive, P=matrix, X=pair)

    def _find_if_real(self) -> None:
        for weight in self._weights:
            weighted = weight * self._matrix
            if self._algebra.equate(make("transpose", weighted), weighted, Effort.QUICK):
                u, v, size = self._u, self._v, self._form(weight)
                vanishing = make("=", self._b * size, ZERO)
                first, second = self._zeros
                form = (
                    make("transpose", v) * weight * first - make("transpose", u) * weight * second
                )
                is_real = make("=", self._b, ZERO)
                if self._make_positive(weight) and self._algebra.conclude(vanishing, form):
                    if self._proof.algebra(is_real, self._b * size / size):
                        self._proof.note(is_real)
                        self._weights = [weight, *self._weights]
                        return

    def prove(self, goal: Term) -> bool:
        if self._proof.establish(goal, Effort.QUICK):
            return True
        if goal.op == "=" and goal.args[0].is_scalar and self._equation(goal):
            return True
        if goal.op in ORDERS and goal.args[0].is_scalar:
            small, large = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
            op = goal.op.replace(">", "<")
            if small.op == "sqrt":
                squared = make(op, small.args[0], large**_TWO)
                name = "root_below" if op == "<" else "root_at_most"
                if self._by_two_sides(squared, op, large) or self._by_numerical_range(squared):
                    return self._proof.textbook(name, x=small.args[0], c=large)
            elif self._by_numerical_range(goal):
                return True
        return self._proof.establish(goal)

    def _by_two_sides(self, squared: Term, op: str, bound: Term) -> bool:
        """For a real eigenvalue, a^2 <= c^2 follows from the linear bounds -c <= a <= c."""
        sides = make(op, self._a, bound), make(op, -bound, self._a)
        return (
            self._proof.holds(make("=", self._b, ZERO))
            and all(map(self._by_numerical_range, sides))
            and self._algebra.conclude(squared, gap(sides[0]) * gap(sides[1]), Effort.QUICK)
        )

    def _equation(self, goal: Term) -> bool:
        left, right = goal.args
        if left.op == right.op == "sqrt":
            under_roots = make("=", left.args[0], right.args[0])
            if self._equation(under_roots) and self._proof.define(goal):
                return self._proof.step("congruence", goal)
        if left.op == "sqrt":
            squared = make("=", right * right, left.args[0])
            return self._equation(squared) and self._proof.textbook(
                "square_root_unique", X=left.args[0], R=right
            )
        if self._by_numerical_range(goal):
            return True
        # A polynomial that annihilates the matrix vanishes at each eigenvalue.
        algebra, size = self._algebra, self._form(identity(self._matrix.shape[0]))
        algebra.remainder(self._u)
        for _, zero in list(algebra.words.doubtful):
            for vector in (self._u, self._v) if zero.shape == self._u.shape else ():
                algebra.add_equation(make("=", make("transpose", vector) * zero.term(), ZERO))
        return algebra.equate(gap(goal) * size, ZERO) and self._proof.algebra(
            goal, gap(goal) * size / size
        )

    def _coefficients(self, subject: Term) -> list[Ratio] | None:
        """c0, c1 and c2, where the subject is c0 + c1*a + c2*(a^2 + b^2)."""
        ring = self._algebra.ring
        a, b = ring.ratio(self._a), ring.ratio(self._b)
        value = ring.ratio(subject)
        if any(part.op == "sqrt" and self._a in part.free for part in subterms(subject)):
            value = self._algebra.value(subject)  # abs(lam)^2
        parts = value.by_degree(b.atoms()[0]).get(0, NOUGHT).by_degree(a.atoms()[0])
        found = [parts.get(degree, NOUGHT) for degree in range(3)]
        rest = value - found[0] - found[1] * a - found[2] * (a * a + b * b)
        return None if self._algebra.reduced({(): rest} if rest else {}) else found

    def _by_numerical_range(self, goal: Term) -> bool:
        coefficients = self._proof.define(goal) and self._coefficients(gap(goal))
        if not coefficients:
            return False
        matrix, mirror, ring = self._matrix, make("transpose", self._matrix), self._algebra.ring
        is_strict = goal.op in ("<", ">")
        relation = "=" if goal.op == "=" else ">" if is_strict else ">="

        def combination(parts: tuple[Term, Term, Term]) -> Term:
            pairs = zip(coefficients, parts, strict=True)
            return sum_of([ring.multiple(c, [part]) for c, part in pairs if c], parts[0].shape)

        # Every weight gets a glance before any gets a search.
        for effort, weight in product((Effort.QUICK, Effort.NORMAL), dict.fromkeys(self._weights)):
            halves = (weight * matrix + mirror * weight) / _TWO
            total = combination((weight, halves, mirror * weight * matrix))
            order = make(relation, total, zeros(total.shape))
            if self._proof.establish(order, effort) and self._make_positive(weight):
                if not is_strict or self._make_positive(total):
                    top = self._form(total) - combination((ZERO, *self._defects(weight)))
                    return self._algebra.conclude(goal, top / self._form(weight))
        return False

    def _defects(self, weight: Term) -> tuple[Term, Term]:
        """q(W*M) - a*q(W) and q(M'*W*M) - (a^2 + b^2)*q(W), in forms that are plainly zero."""
        linear, quadratic = [], []
        for vector, image, zero in zip((self._u, self._v), self._images, self._zeros, strict=True):
            linear.append(make("transpose", vector) * weight * zero)
            quadratic.append(make("transpose", self._matrix * vector + image) * weight * zero)
        return make("add", *linear), make("add", *quadratic)
