"""The working that the kernel's normal form hides in a step about determinants.

Each chain is of terms whose differences pass the test of the kernel's algebra rule.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.errors import Undecided
from ...kernel.instances import instance
from ...kernel.rules.lemmas import textbook_fact
from ...kernel.scope import Scope
from ...kernel.shapes import fits
from ...kernel.terms import Term, conjuncts, gap, subterms
from .expansion import Expander
from .replay import Deduction


def commutations(step: Deduction) -> list[list[Term]]:
    """The hypotheses of a textbook step that hold by multiplying out."""
    fact = textbook_fact(step.record["name"])
    hypotheses, _ = instance(fact, step.record.get("with", {}), step.scope)
    return [
        [h.args[0], *_expansion(step.scope, h.args[0]), h.args[1]]
        for h in conjuncts(hypotheses)
        if h.op == "=" and h.args[0].op == "mul" and step.scope.normal.vanishes(gap(h))
    ]


def matches(step: Deduction, side: Term, goals: Sequence[Term]) -> list[list[Term]]:
    """How the matrix of a determinant in the step is that of one in the goals."""
    if side.op != "det":
        return []
    (own,) = side.args
    for other in (t.args[0] for goal in goals for t in subterms(goal) if t.op == "det"):
        is_alike = other is not own and fits(other.shape, own.shape)
        if is_alike and step.scope.normal.vanishes(other - own):
            is_blocks = own.op == "blocks"
            return [[other, own] if is_blocks else [own, *_expansion(step.scope, own), other]]
    return []


def _expansion(scope: Scope, term: Term) -> list[Term]:
    with suppress(Undecided):
        return [Expander(scope, []).expanded(term)]
    return []
