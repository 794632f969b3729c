"""Facts from independence: of the past, and between the factors of a product."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ...kernel.language.terms import Term, make
from ..identities.free_algebra import product_of, quotient_term
from ..matching import Instance
from ..proof import Proof
from .expansion import Expansion, leaves_of
from .hypotheses import Fact, deviation
from .laws import concluded, equated, mean, moved, signed
from .monomials import Future, Monomial

_MOST_FACTORS = 5


def is_assumed(proof: Proof) -> bool:
    return any(fact.op in ("independent", "independent_of") for fact in proof.scope.facts)


def conditioned(proof: Proof, fact: Fact, time: Term) -> Fact | None:
    """A plain mean is the conditional one, where the term is independent of the past."""
    if fact.time or fact.is_sure or not proof.holds(make("independent_of", fact.term, time)):
        return None

    def justify() -> bool:
        plain, given = mean(fact.term, None), mean(fact.term, time)
        is_same = fact.justify() and proof.textbook("independent_of_the_past", X=fact.term, k=time)
        return is_same and concluded(proof, signed(given, fact.op), [plain], [(given, plain)])

    return Fact(fact.body, fact.op, time, justify)


def products(proof: Proof, expansion: Expansion, future: Future, term: Term) -> Iterator[Fact]:
    """For each monomial that splits into independent factors: it has the mean of their means'
    product."""
    for monomial in future.rows(term):
        for left, right in _splits(future, monomial):
            if left.is_random and right.is_random and proof.holds(make("independent", left, right)):
                yield _product(proof, expansion, left, right)
                break


def of_the_past(proof: Proof, expansion: Expansion, future: Future, term: Term) -> Iterator[Fact]:
    """Each monomial that is independent of the past has its plain mean."""
    for monomial in filter(future.letters, future.rows(term)):
        for part in dict.fromkeys([future.term(monomial), *leaves_of(future.term(monomial))]):
            if future.time and future.has(part):
                if proof.holds(make("independent_of", part, future.time)):
                    plain = deviation(proof, expansion, part, None)
                    yield from filter(None, [conditioned(proof, plain, future.time)])


def _splits(future: Future, monomial: Monomial) -> Iterator[tuple[Term, Term]]:
    ring, powers, word = future.ring, monomial.powers, monomial.word
    closed = [ring.atoms[atom] for atom, _ in powers]
    if not word and [(ring.atoms[a].kind, e) for a, e in powers] == [("inner", 1)]:
        powers, word = (), closed[0].source
    letters = ring.word_factors(word)
    for cut in range(1, len(word)) if not powers else ():
        yield product_of(letters[:cut]), product_of(letters[cut:])
    scalars = [(ring.atom_term(atom), exponent) for atom, exponent in powers]
    for size in range(1, len(scalars) + 1) if not word and len(scalars) <= _MOST_FACTORS else ():
        for some in combinations(scalars, size):
            others = [pair for pair in scalars if pair not in some]
            yield quotient_term(Fraction(1), some), quotient_term(Fraction(1), others)


def _product(proof: Proof, expansion: Expansion, left: Term, right: Term) -> Fact:
    law = Instance(proof, "independent_product", X=left, Y=right)
    joint, apart = law.conclusions[0].args
    # The means of the factors are moved inward, which is the form that other means come to.
    inward = [moved(proof, factor) or factor for factor in apart.args]
    body = joint.args[0] - inward[0] * inward[1]

    def justify() -> bool:
        average = mean(body, None)
        whole, own = moved(proof, average), moved(proof, joint)
        if not (whole and own and law.show() and equated(proof, apart, inward[0] * inward[1])):
            return False
        links = [(average, whole), (own, joint), (joint, apart), (apart, inward[0] * inward[1])]
        return concluded(proof, signed(average, "="), [], links)

    return Fact(expansion.of(body), "=", None, justify)
