"""Terms as polynomials in their exponentials and logarithms."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from ...kernel.language.terms import ZERO, Term, make
from ...sampling.rewriting import outside_means
from ..identities.free_algebra import Ring, product_of, raised
from ..identities.rational_functions import Ratio
from ..proof import Effort, Proof
from ..work import within, work_left
from .angles import CIRCULAR
from .samples import Samples, values


def is_transcendental(term: Term) -> bool:
    if term.op == "pow":
        return term.is_scalar and bool(term.args[1].free)
    return term.op in ("exp", "log", *CIRCULAR)


def varying_calls(term: Term) -> list[Term]:
    return [part for part in outside_means(term) if part.free and is_transcendental(part)]


def contains(term: Term, part: Term) -> bool:
    return part in outside_means(term)


def order(term: Term, is_strict: bool) -> Term:
    return make(">" if is_strict else ">=", term, ZERO)


def ring_of(proof: Proof) -> Ring:
    return Ring(proof.scope.normal)


def tidied(proof: Proof, term: Term) -> Term:
    ring = ring_of(proof)
    return ring.ratio_term(ring.ratio(term))


def product(factors: list[tuple[Term, int]]) -> Term:
    return product_of([raised(base, exponent) for base, exponent in factors])


def factors_of(proof: Proof, term: Term) -> tuple[Fraction, list[tuple[Term, int]]]:
    """A number and irreducible factors with their exponents; each is positive at the samples if it
    has one sign there."""
    ring = ring_of(proof)
    value = ring.ratio(term)
    if not value:
        return Fraction(0), []
    scale, found = value.factors()
    factors = []
    for part, exponent in found:
        factor = ring.polynomial_term(part.top)
        if values(proof, factor).sign < 0:
            factor, scale = ring.polynomial_term((-part).top), -scale if exponent % 2 else scale
        factors.append((factor, exponent))
    return scale, factors


def collected(proof: Proof, term: Term, is_chosen: Callable[[Term], bool]) -> dict[Term, Term]:
    """The coefficient of each product of chosen atoms in the numerator, over the denominator."""
    ring = ring_of(proof)
    value = ring.ratio(term)
    ordered = Ratio(dict(sorted(value.top.items())), value.bottom)
    return {
        product([(ring.atom_term(atom), e) for atom, e in chosen]): ring.ratio_term(coefficient)
        for chosen, coefficient in ordered.collected(lambda a: is_chosen(ring.atom_term(a))).items()
    }


def has_sign(proof: Proof, term: Term, is_strict: bool = True) -> bool:
    """Whether the term is shown positive, or not negative. A side condition, so it gets no long
    search."""
    wanted = order(term, is_strict)
    if proof.holds(wanted):
        return True
    if not proof.kept(Samples).cover(term):
        return proof.establish(wanted, Effort.QUICK)
    seen = values(proof, term)
    is_exact = (seen.error == 0) | (term.op == "log")  # log(1) carries its argument's error
    if seen.negative.any() or (is_strict and ((seen.value == 0) & is_exact).any()):
        return False
    effort = Effort.QUICK if is_strict and seen.sign < 1 else Effort.NORMAL
    return bool(within(work_left() / 5, lambda: proof.establish(wanted, effort)))
