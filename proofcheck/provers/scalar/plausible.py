"""A quick look at sample points, so that no time goes into proving what is false."""

from __future__ import annotations

from ...kernel.terms import Term, make
from ..proof import Proof

_POINTS = 48
_CLEARLY_FALSE = -1e-7


def is_plausible(proof: Proof, formula: Term) -> bool:
    """False only if the formula clearly fails at a point where the assumptions hold."""
    return proof.kept(_Samples).admit(formula)


class _Samples:
    def __init__(self, proof: Proof) -> None:
        from ..points import float_points

        facts, meanings = proof.scope.facts, proof.scope.names.meanings.values()
        assumptions = [fact for fact, origin in facts.items() if isinstance(origin, Term)]
        variables = [term for term in meanings if isinstance(term, Term) and term.op == "var"]
        self._known = make("and", *assumptions).free.union(variables)
        self._points = float_points(assumptions, variables, _POINTS)

    def admit(self, formula: Term) -> bool:
        if self._points is None or not formula.free <= self._known:
            return True
        margins = self._points.margin(formula)
        return not ((margins < _CLEARLY_FALSE) & ~self._points.rough).any()
