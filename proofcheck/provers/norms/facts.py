"""The standard facts about the norms in a goal, and about those that these facts bring in."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, permutations, product

from ...kernel.language.binding import substitute
from ...kernel.language.shapes import extent, fits, is_square
from ...kernel.language.terms import Term, identity, make
from ...sampling.rewriting import outside_means
from ..identities.methods import algebra_of
from ..matching import Instance, Lemma, facts_about
from ..polynomials.knowledge import is_scalar_comparison
from ..polynomials.positivstellensatz import CHAINS, prove_positive
from ..proof import Effort, Proof
from .inner_products import about_determinants, about_inner_products
from .ranges import lower_bounds

_SUBJECTS = 48


def norm(term: Term) -> Term:
    return make("norm", term)


def transposed(term: Term) -> Term:
    return term.args[0] if term.op == "transpose" else make("transpose", term)


def norm_facts(proof: Proof, goal: Term) -> list[Lemma]:
    terms = list(outside_means(make("and", goal, *filter(is_scalar_comparison, proof.premises()))))
    facts = list(_Norms(proof, terms).facts.values()) + about_determinants(proof, terms)
    return facts + about_inner_products(proof, goal, facts)


def by_products(proof: Proof, goal: Term, facts: Sequence[Lemma]) -> bool:
    """A scalar order, from products of these facts and the premises."""
    return proof.holds(goal) or prove_positive(proof, goal, Effort.NORMAL, facts, CHAINS)


class _Norms:
    """The lemmas tagged `norm` take a subject apart as it is written. So each is also visited in
    its other useful spellings, and subjects that the known equations make equal are linked."""

    def __init__(self, proof: Proof, terms: Sequence[Term]) -> None:
        self._proof, self._algebra, self._terms = proof, algebra_of(proof), terms
        self._subjects: dict[Term, None] = {}
        self._by_value: dict[Hashable, Term] = {}
        self.facts: dict[Term, Lemma] = {}
        stated = [term.args[0] for term in terms if term.op == "norm"]
        stated = list(dict.fromkeys(stated + self._written_out(stated)))
        inner = [t for t in terms if t.op == "mul" and t.is_scalar and not t.args[0].is_scalar]
        for x in [*stated, *inner, *self._respelt(stated)] if stated else ():
            self._visit(x)
        subjects = [x for x in self._by_value.values() if not x.is_scalar and x.op != "neg"]
        for x in subjects:
            if self._value(-x) in self._by_value:
                self._visit(-x)
        self._by_gram_matrices([x for x in subjects if 1 not in x.shape and x.op != "I"])

    def _value(self, x: Term) -> Hashable:
        """The same for terms that the known equations make equal."""
        cells = (frozenset(cell.items()) for row in self._algebra.reduced_grid(x) for cell in row)
        return extent(x.shape[0]), extent(x.shape[1]), tuple(cells)

    def _add(self, facts: Iterable[Lemma]) -> None:
        for fact in facts:
            self.facts.setdefault(fact.formula, fact)
            for term in outside_means(fact.formula):
                if term.op == "norm":
                    self._visit(term.args[0])

    def _use(self, name: str, **values: Term) -> None:
        self._add(Instance(self._proof, name, **values).facts())

    def _visit(self, x: Term) -> None:
        if x in self._subjects or len(self._subjects) >= _SUBJECTS:
            return
        self._subjects[x] = None
        proof, first = self._proof, self._by_value.setdefault(self._value(x), x)
        if proof.scope.normal.key(first) != proof.scope.normal.key(x):
            link, equate = make("=", norm(first), norm(x)), self._algebra.equate
            self._add([Lemma(link, lambda: equate(first, x) and proof.step("congruence", link))])
        self._add(facts_about(proof, "norm", norm(x)))
        if first is x and 1 not in x.shape and x.op not in ("I", "neg"):
            self._by_order(x)
        if x.op == "inv" and not x.is_scalar:
            self._inverse(x)

    def _by_order(self, x: Term) -> None:
        proof = self._proof
        lows = lower_bounds(proof, x) if is_square(x.shape) else []
        for low, minus_high in product(lows, lower_bounds(proof, -x) if lows else ()):
            self._use("norm_between", X=x, a=low, b=-minus_high)
        if any(term.op == "trace" for term in self._terms):
            self._use("norm_and_trace", X=x)
            if proof.scope.signs.nonnegative(x):
                self._use("semidefinite_norm_and_trace", X=x)

    def _inverse(self, inverse: Term) -> None:
        x, unit = inverse.args[0], identity(inverse.shape[0])
        for bound in lower_bounds(self._proof, x):
            if (found := Instance(self._proof, "norm_inverse", X=x, c=bound)).applies():
                self._add(found.facts())
        if norm(x) in self._terms:
            self._visit(unit)
            self._visit(x * inverse)
        for base, change in perturbations(self._proof, x):
            start = base if base is unit else make("inv", base)
            self._visit(start - (change if base is unit else start * change) * inverse)

    def _written_out(self, subjects: list[Term]) -> list[Term]:
        """The subjects with what a premise such as y = x - H*x says in place of y."""
        equations = [p.args for p in self._proof.premises() if p.op == "="]
        values = {
            x: y for x, y in equations if x.op == "var" and x not in y.free and not x.is_scalar
        }
        return [substitute(x, values, {}) for x in subjects]

    def _respelt(self, stated: list[Term]) -> Iterator[Term]:
        """The stated subjects in terms of each other."""
        for x in stated:
            inverses = [t for t in outside_means(x) if t.op == "inv" and fits(t.shape, x.shape)]
            for p, q in permutations(inverses, 2):
                if self._value(x) == self._value(p - q):
                    yield p * (q.args[0] - p.args[0]) * q
        for z, y in permutations(stated, 2):
            if (factor := self._quotient(z, y)) and self._value(z) == self._value(factor * y):
                yield factor * y
        values = set(map(self._value, stated))
        for x, y in combinations(stated, 2):
            sums = (x + y, x - y, y - x, -x - y) if fits(x.shape, y.shape) else ()
            yield from (total for total in sums if self._value(total) in values)

    def _quotient(self, z: Term, y: Term) -> Term | None:
        """A guess at M, where z = M*y."""
        grids = [self._algebra.ring.elements(term) for term in (z, y)]
        whole, part = (g[0][0] if len(g) == len(g[0]) == 1 else None for g in grids)
        if not whole or not part or z.shape[1] != y.shape[1] or z.is_scalar:
            return None
        end = max(part, key=len)
        left = {w[: -len(end)]: c for w, c in whole.items() if end and w[-len(end) :] == end}
        if not left or part[end].value is None:
            return None
        left = {word: c / part[end] for word, c in left.items()}
        return self._algebra.ring.term(left, (z.shape[0], y.shape[0]))

    def _by_gram_matrices(self, subjects: list[Term]) -> None:
        """X'*X decides the norm of X."""
        owners: dict[Hashable, Term] = {}
        for x in (side for subject in subjects for side in (subject, transposed(subject))):
            gram, unit = make("transpose", x) * x, identity(x.shape[1])
            value = self._value(gram)
            if value in self._by_value or value == self._value(unit):
                self._visit(self._by_value.get(value, unit))
                self._visit(gram)
            other = owners.setdefault(value, x)
            if self._value(x) not in (self._value(other), self._value(-other)):
                self._use("norm_monotone", X=x, Y=other)
                self._use("norm_monotone", X=other, Y=x)


def perturbations(proof: Proof, matrix: Term) -> list[tuple[Term, Term]]:
    """Ways to write a sum as an invertible summand plus the rest."""
    parts = matrix.args if matrix.op == "add" else ()
    return [
        (part, make("add", *parts[:index], *parts[index + 1 :]))
        for index, part in enumerate(parts)
        if proof.holds(make("invertible", part))
    ]
