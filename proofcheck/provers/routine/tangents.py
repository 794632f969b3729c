"""Adds up premises and tangent inequalities, with the weights that the goal itself shows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ...kernel.language.terms import TAKES_FUNCTION, ZERO, Term, gap, make, subterms
from ..dispatch import ORDERS
from ..interpolation.gathering import has_function
from ..matching import Instance, Lemma, is_quick
from ..proof import Proof
from ..sums.differences import with_gap
from ..sums.named import note_last_terms, note_signs_of_totals
from ..sums.pieces import Piece, multiplied_out, pieces_of, total

_MOST_FACTS = 3


def prove_by_tangents(proof: Proof, goal: Term) -> bool:
    """Where the weights are terms of sequences, a search for multipliers is dear."""
    if goal.op in ("<", ">") or goal.binders or goal.is_random or not has_function(goal):
        return False
    if not any(t.op == "apply" and t.is_scalar for t in subterms(goal)) or not proof.define(goal):
        return False
    note_signs_of_totals(proof, goal)
    note_last_terms(proof, goal)
    stated = (p for p in proof.premises() if p.op in ORDERS and p.args[0].is_scalar)
    facts = [*(Lemma(p) for p in stated if has_function(p)), *_tangents(proof, goal)]
    rest, used = gap(goal), list[Term]()
    while len(used) < _MOST_FACTS and (step := _best_step(proof, rest, facts)):
        if not step[0].justify():
            return False
        used.append(step[1] * gap(step[0].formula))
        rest = multiplied_out(proof, rest - used[-1])
    if not used:
        return False
    with proof.without(lambda premise: premise.op == "forall" or premise.op in TAKES_FUNCTION):
        closings = (make("=", rest, ZERO), with_gap(goal, rest))
        is_left = any(is_quick(proof, closing) for closing in closings)
    return is_left and proof.algebra(goal, make("add", rest, *used))


def _tangents(proof: Proof, goal: Term) -> Iterator[Lemma]:
    parts = list(subterms(goal))
    for slope, value in product(*([t for t in parts if t.op == op] for op in ("grad", "call"))):
        (function, x), y = slope.args, value.args[1]
        if function is value.args[0] and x is not y and proof.holds(make("convex", function)):
            yield from Instance(proof, "convex_gradient", f=function, x=x, y=y).facts()


def _best_step(proof: Proof, rest: Term, facts: list[Lemma]) -> tuple[Lemma, Term] | None:
    """The fact and the weight that leave fewest terms, if that is fewer than there are."""
    pieces = pieces_of(proof, rest)
    options = [
        (len(pieces_of(proof, rest - weight * gap(fact.formula))), fact, weight)
        for fact in facts
        for weight in _weights(proof, pieces, gap(fact.formula))
    ]
    for count, fact, weight in sorted(options, key=lambda option: option[0]):
        if count < len(pieces) and is_quick(proof, make(">=", weight, ZERO)):
            return fact, weight
    return None


def _weights(proof: Proof, pieces: list[Piece], slack: Term) -> Iterator[Term]:
    """Each that cancels one of the function's values in the slack."""
    for own in pieces_of(proof, slack):
        if len(own.powers) == 1 and own.powers[0][0].op == "call":
            (value,) = own.powers
            if found := [piece for piece in pieces if value in piece.powers]:
                others = (tuple(p for p in piece.powers if p != value) for piece in found)
                scaled = (
                    Piece(piece.scale / own.scale, powers)
                    for piece, powers in zip(found, others, strict=True)
                )
                yield total(scaled, slack.shape)
