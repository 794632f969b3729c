"""Float points at which the assumptions of a proof hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..kernel.language.terms import Term, make
from .proof import Proof

if TYPE_CHECKING:
    from ..sampling.floats import Floats


def sampled(proof: Proof, count: int) -> tuple[frozenset[Term], Floats | None]:
    """The variables that get values, and up to `count` points."""
    from ..sampling.drawing import float_points

    facts, meanings = proof.scope.facts, proof.scope.names.meanings.values()
    assumptions = [fact for fact, origin in facts.items() if isinstance(origin, Term)]
    variables = [term for term in meanings if isinstance(term, Term) and term.op == "var"]
    known = make("and", *assumptions).free.union(variables)
    return known, float_points(assumptions, variables, count)
