"""The working that the kernel's normal form hides in a step about determinants.

Each chain is of terms whose differences pass the test of the kernel's algebra rule.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ...kernel.errors import Undecided
from ...kernel.language.shapes import fits
from ...kernel.language.terms import Term, subterms
from ...kernel.scope import Scope
from .expansion import Expander
from .narration import Ground, Narrator, equalities
from .outline import silent_products
from .page import listed
from .replay import Deduction
from .wording import reason


def write_determinant(
    out: Narrator,
    step: Deduction,
    grounds: Sequence[Ground],
    goals: Sequence[Term],
    others: Sequence[Term],
) -> None:
    """`others` are what the other steps of the proof show."""

    def show(opening: str, chains: list[list[Term]]) -> None:
        for terms in chains:
            if (chain := equalities([out.setter.term(term) for term in terms]))[1:]:
                out.page.say(opening)
                out.page.display(*chain)

    sides, commuting = step.shows.args, _commutations(step)
    show("In blocks,", _matches(step, sides[0], goals))
    for product, *_ in commuting:
        blocks = listed([f"${out.setter.term(block)}$" for block in product.args])
        out.page.say(f"The blocks {blocks} commute.")
    show("Indeed,", commuting)
    out.infer(reason(step.record, step.scope.names), grounds, [step.shows])
    show("Multiplying out,", _matches(step, sides[-1], [*goals, *others]))


def _commutations(step: Deduction) -> list[list[Term]]:
    sides = (equation.args for equation in silent_products(step))
    return [[left, *_expansion(step.scope, left), right] for left, right in sides]


def _matches(step: Deduction, side: Term, goals: Sequence[Term]) -> list[list[Term]]:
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
