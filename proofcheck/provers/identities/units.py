"""Scalars that are known to be non-zero, factor by factor."""

from __future__ import annotations

from ...kernel.language.terms import ZERO, Term, gap, make
from ..proof import Effort, Proof
from .free_algebra import Ring, product_of, raised
from .laurent import Laurent, factored
from .rational_functions import Ratio


def nonzero(term: Term) -> Term:
    return make("!=", term, ZERO)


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
        return all(self._proof.establish(nonzero(factor), effort) for factor in factors)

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
