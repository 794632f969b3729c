"""Scalars that are known to be non-zero, factor by factor."""

from __future__ import annotations

from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ..proof import Effort, Proof
from .free_algebra import Ring, product_of, raised
from .laurent import Laurent, factored
from .rational_functions import Ratio


def nonzero(term: Term) -> Term:
    return make("!=", term, ZERO)


def _has_iterate(term: Term) -> bool:
    indexed = (t for t in subterms(term) if t.op in ("recurrence", "coupled", "apply"))
    return any(t.shape[0] != 1 and t.shape[1] == 1 for t in indexed)


class Units:
    def __init__(self, proof: Proof, ring: Ring) -> None:
        self._proof, self._ring = proof, ring
        self._waiting: dict[Term, bool] = {}  # non-zero terms, and whether they are factored yet
        self._multiples: dict[Term, Term] = {}  # a non-zero multiple of each factor

    def note(self, term: Term) -> None:
        """Remember a scalar that is non-zero, or that something defined divides by."""
        self._waiting.setdefault(term, False)

    def factor_terms(self, polynomial: Laurent) -> list[Term]:
        return [
            self._ring.polynomial_term(f.top) for f, e in Ratio(polynomial).factors()[1] if e > 0
        ]

    def factored_term(self, value: Ratio) -> Term:
        scale, powers, factors = factored(value.top)
        rest = self._ring.ratio_term(Ratio({powers: scale}, value.bottom))
        return product_of(
            [rest, *(raised(self._ring.polynomial_term(dict(f)), e) for f, e in factors)]
        )

    def is_unit(self, value: Ratio, effort: Effort = Effort.QUICK) -> bool:
        if value.value is not None:
            return bool(value)
        factors = self.factor_terms(value.top)
        if max(effort, self._proof.effort) < Effort.FULL and any(map(self._is_hopeless, factors)):
            return False
        return all(self._proof.establish(nonzero(factor), effort) for factor in factors)

    def _is_hopeless(self, factor: Term) -> bool:
        """An algorithm's iterates may all be zero, unless a premise keeps them from it."""
        if not _has_iterate(factor) or self._proof.holds(nonzero(factor)):
            return False
        return not any(p.op in ("<", ">", "!=") and _has_iterate(p) for p in self._proof.premises())

    def prove_as_divisor(self, factor: Term) -> bool:
        """Show that one of the `factor_terms` is non-zero because a multiple of it is."""
        for premise in self._proof.premises():
            if premise.op in ("<", ">", "!=") and premise.args[0].is_scalar:
                self.note(gap(premise))
        for term in [term for term, is_done in self._waiting.items() if not is_done]:
            self._waiting[term] = True
            value = self._ring.ratio(term)
            for divisor in self.factor_terms(value.top) if value else ():
                self._multiples.setdefault(divisor, term)
        multiple = self._multiples.get(factor)
        if multiple is None or not self._proof.holds(nonzero(multiple)):
            return False
        # The cofactor keeps the multiple's own denominators, which are known to be non-zero.
        cofactor = self._ring.ratio_term(self._ring.ratio(multiple) / self._ring.ratio(factor))
        if cofactor.op == "num":
            return self._proof.algebra(nonzero(factor), multiple / cofactor)
        return self._proof.algebra(nonzero(factor * cofactor), multiple) and self._proof.textbook(
            "invertible_factors", nonzero(factor), X=factor, Y=cofactor
        )
