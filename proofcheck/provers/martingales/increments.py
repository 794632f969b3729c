"""Reads the bounds and the mean of a random term off the premises."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.binding import apply, shifted
from ...kernel.language.terms import ONE, ZERO, Term, conjuncts, make
from ..dispatch import ORDERS
from ..induction.families import limits_of, simplified
from ..matching import is_quick
from ..proof import Proof


def _said_near(proof: Proof, k: Term | None) -> Iterator[Term]:
    """The premises, with those over a range taken at k and just before, whatever their guards."""
    for premise in proof.premises():
        if premise.op != "forall":
            yield premise
        elif k is not None and limits_of(premise):
            for index in (k, shifted(k, -1)):
                yield from conjuncts(apply(premise.args[0], index).args[1])


def _affine(proof: Proof, term: Term, part: Term) -> tuple[Term, Term] | None:
    """Fixed p and q with term = p*part + q, where p is 1 or q is 0."""
    if not part.is_scalar:
        return None
    ratio = simplified(proof, term / part)
    if not ratio.is_random:
        return ratio, ZERO
    offset = simplified(proof, term - part)
    return None if offset.is_random else (ONE, offset)


def bounds_of(proof: Proof, term: Term, k: Term | None = None) -> tuple[Term, Term] | None:
    """Fixed bounds, still to be proved."""
    lows: list[Term] = []
    highs: list[Term] = []
    for fact in (f for f in _said_near(proof, k) if f.op in ORDERS):
        small, large = fact.args if fact.op in ("<", "<=") else fact.args[::-1]
        if small.is_random == large.is_random:
            continue
        part, bound = (small, large) if small.is_random else (large, small)
        is_size = part is small and part.op == "abs"
        if found := _affine(proof, term, part.args[0] if is_size else part):
            scale, offset = found
            if is_size:
                is_plain = proof.holds(make(">=", scale, ZERO))
                radius = (scale if is_plain else make("abs", scale)) * bound
                return offset - radius, offset + radius
            is_turned = not scale.free and is_quick(proof, make("<", scale, ZERO))
            (highs if (part is small) != is_turned else lows).append(scale * bound + offset)
    return (lows[0], highs[0]) if lows and highs else None


def _means_near(proof: Proof, k: Term) -> Iterator[tuple[Term, Term]]:
    for fact in (f for f in _said_near(proof, k) if f.op == "="):
        for mean, value in (fact.args, fact.args[::-1]):
            if mean.op in ("E", "given") and mean.is_scalar and not value.is_random:
                yield mean, value


def stated_means(proof: Proof, k: Term) -> list[Term]:
    """The fixed values that premises give to means at about the time k."""
    return [*dict.fromkeys(value for mean, value in _means_near(proof, k) if k in mean.free)]


def mean_of(proof: Proof, term: Term, k: Term) -> Term | None:
    """A fixed value that a premise gives to its mean, still to be proved."""
    for mean, value in _means_near(proof, k):
        if found := _affine(proof, term, mean.args[0]):
            return simplified(proof, found[0] * value + found[1])
    return None
