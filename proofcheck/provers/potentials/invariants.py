"""What holds at every step, and so may be used in each: signs of scalars, and membership."""

from __future__ import annotations

from functools import partial

from ...kernel.language.binding import fresh, shifted
from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ..induction.families import RECURRENCES, at, index_of, partners_of, start_of, tidied
from ..induction.invariants import note_invariants
from ..induction.principle import attempt, directly, note_by_induction, over_range
from ..proof import Proof
from .iterates import Iterate
from .theorem import Theorem


def note_signs(theorem: Theorem) -> None:
    """Of the scalar recurrences in the updates, and of the sums that the goal divides by."""
    proof, k = theorem.proof, fresh("integer")
    for part in (part for x in theorem.iterates for part in subterms(x.after(theorem.horizon))):
        if part.op in RECURRENCES and part.is_scalar and not theorem.is_of_run(part):
            note_invariants(proof, part)
    for total in theorem.dividing_sums:
        if not proof.holds(make(">", total, ZERO)):
            general = over_range(k, total.args[1], None, make(">", at(total, k), ZERO))
            if attempt(proof, partial(note_by_induction, proof, general, index_of(total)), 0.2):
                proof.note(general)
                if not theorem.sums and not any(t.op == "inf" for t in subterms(theorem.goal)):
                    note_invariants(proof, total)  # as a weight, it is also read while empty


def note_definedness(theorem: Theorem) -> None:
    """Once for every step, so that each iterate does not need its own proof."""
    proof, k = theorem.proof, fresh("integer")
    for x in theorem.iterates:
        general = _always_defined(x.origin, k)
        if x.origin.op in RECURRENCES and not proof.holds(general):
            attempt(proof, partial(proof.generalise, general), 0.3)


def _always_defined(value: Term, k: Term) -> Term:
    return over_range(k, start_of(value), None, make("defined", at(value, k)))


def prove_iterates_defined(proof: Proof, goal: Term) -> bool:
    """From what `note_definedness` has shown."""
    values = (t for t in subterms(goal) if t.op in RECURRENCES and not t.is_scalar)
    for value in (partner for term in values for partner in partners_of(term)):
        if not proof.scope.is_defined(value):
            general = _always_defined(value, fresh("integer"))
            if general in proof.scope.facts:
                proof.specialise(general, index_of(value))
    return proof.holds(goal)


def note_membership(theorem: Theorem) -> None:
    """A projected iterate is in its set, from the start if the first point is."""
    proof, k = theorem.proof, fresh("integer")
    for x in theorem.iterates:
        if x.update.op == "call" and x.update.args[0].data[1] == "set":
            region = x.update.args[0]
            is_inside = proof.holds(_member(x.first, region))
            start = x.start if is_inside else tidied(proof, shifted(x.start, 1))
            general = over_range(k, start, None, _member(x.at(k), region))
            if attempt(
                proof, partial(proof.generalise, general, partial(_projected, x, start)), 0.2
            ):
                proof.note(general)


def _member(point: Term, region: Term) -> Term:
    return make("=", make("call", region, point), point)


def _projected(x: Iterate, start: Term, proof: Proof, goal: Term) -> bool:
    point, region = goal.args[1], x.update.args[0]
    index = point.args[-1]

    def solve(case: Proof) -> bool:
        is_later = case.holds(is_past)
        value = x.after(shifted(index, -1)) if is_later else x.first
        if not (is_later or case.establish(make("=", index, x.start))):
            return False
        same = make("=", point, value)
        if not (
            case.define(same) and (case.step("unfold", same, term=point) or directly(case, same, 1))
        ):
            return False
        if is_later and not case.textbook("projection_in_set", C=region, x=value.args[1]):
            return False
        moved = make("=", goal.args[0], make("call", region, value))
        form = make("add", gap(moved), gap(_member(value, region)), -gap(same))
        return case.step("congruence", moved) and case.algebra(goal, form)

    is_past = make(">", index, x.start)
    if start is not x.start:
        return proof.establish(is_past) and solve(proof)
    return proof.cases(is_past, goal, solve)
