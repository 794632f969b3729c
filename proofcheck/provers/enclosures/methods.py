"""Proves formulas about series, integrals, limits and long recurrences from their enclosures."""

from __future__ import annotations

from ...kernel.errors import Undecided
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Undefined
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Proof
from .derivation import enclosing_facts, long_parts
from .precision import NoEnclosure, Precision

_DIGITS = {Effort.NORMAL: (8, 30), Effort.FULL: (8, 30, 100)}


def evaluation_with_enclosures(proof: Proof, formula: Term) -> tuple[bool, list[Term], int] | None:
    """Whether a formula without variables is true, from which facts, and at how many digits."""
    for digits in _DIGITS.get(proof.effort, ()) if long_parts(formula) else ():
        precision = Precision(digits)
        try:
            facts = enclosing_facts(proof, formula, precision)
            return precision.evaluator(facts).holds(formula), facts, precision.working
        except (NoEnclosure, Undefined):
            return None
        except Undecided:
            continue
    return None


def prove_by_enclosures(proof: Proof, goal: Term) -> bool:
    if goal.free:
        return False
    if goal.op == "forall":
        from .asymptotes import prove_for_large_indices

        return prove_for_large_indices(proof, goal)
    found = evaluation_with_enclosures(proof, goal)
    return bool(found and found[0] and proof.step("evaluate", goal, found[1], digits=found[2]))


METHODS = (Method(prove_by_enclosures, Head.ANY, Stage.EARLY, Effort.NORMAL),)
