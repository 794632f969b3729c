"""Float points at which the assumptions of a proof hold."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ..kernel.language.terms import Term, make
from .proof import Proof, Search

if TYPE_CHECKING:
    from ..sampling.floats import Floats

# For one search only, so that no count of work depends on the claims that came before.
_drawn: WeakKeyDictionary[Search, dict[object, Floats | None]] = WeakKeyDictionary()


def sampled(proof: Proof, count: int) -> tuple[frozenset[Term], Floats | None]:
    """The variables that get values, and up to `count` points."""
    from ..sampling.drawing import float_points

    facts, meanings = proof.scope.facts, proof.scope.names.meanings.values()
    assumptions = [fact for fact, origin in facts.items() if isinstance(origin, Term)]
    assumptions = [fact for fact in assumptions if fact not in proof.hidden]
    variables = [term for term in meanings if isinstance(term, Term) and term.op == "var"]
    variables = [x for x in variables if not x.is_random]
    known = make("and", *assumptions).free.union(variables)
    drawn = _drawn.setdefault(proof.search, {})
    if (key := (tuple(assumptions), known, count)) not in drawn:
        drawn[key] = float_points(assumptions, variables, count)
    points = drawn[key]
    return known, points.branched() if points else None
