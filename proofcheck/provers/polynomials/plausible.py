"""A quick look at sample points, so that no time goes into proving what is false."""

from __future__ import annotations

from ...kernel.language.terms import Term
from ..proof import Proof
from ..sampled import sampled

_POINTS = 48


def is_plausible(proof: Proof, formula: Term) -> bool:
    """False only if the formula clearly fails at a point where the assumptions hold."""
    return proof.kept(_Samples).admit(formula)


class _Samples:
    def __init__(self, proof: Proof) -> None:
        self._known, self._points = sampled(proof, _POINTS)

    def admit(self, formula: Term) -> bool:
        if self._points is None or not formula.free <= self._known:
            return True
        return not self._points.clearly_fails(formula)
