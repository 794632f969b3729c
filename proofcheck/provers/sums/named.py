"""Sums that a premise names, as in `A(k) = sum(a(j), j, 0, k)`."""

from __future__ import annotations

from itertools import permutations

from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ..congruence import by_rewriting
from ..induction.families import distance, index_of
from ..matching import is_quick
from ..proof import Proof
from .pieces import summand_of, sums_in


def _names_in(proof: Proof, goal: Term) -> list[Term]:
    """The premises that equate a variable of the goal, or a term of a sequence, with some sums."""
    equations = (p for p in proof.premises() if p.op == "=" and sums_in(p.args[1]))
    named = [p for p in equations if p.args[0].op in ("var", "apply")]
    present = set(subterms(goal)) if named else set()
    return [p for p in named if p.args[0] in present and p.args[0] not in subterms(p.args[1])]


def named_totals(proof: Proof, goal: Term) -> list[Term]:
    return [premise for premise in _names_in(proof, goal) if premise.args[1].op == "sum"]


def note_signs_of_totals(proof: Proof, goal: Term) -> bool:
    for premise in named_totals(proof, goal):
        name, whole = premise.args
        if name.is_scalar and not proof.holds(own := make(">=", name, ZERO)):
            sign = make(">=", whole, ZERO)
            if is_quick(proof, sign) and proof.algebra(own, gap(sign) + gap(premise)):
                proof.note(own)
    return False


def note_last_terms(proof: Proof, goal: Term) -> bool:
    """Two running totals that are one step apart differ by the last term."""
    for later, earlier in permutations(named_totals(proof, goal), 2):
        whole, before = later.args[1], earlier.args[1]
        if (
            whole.args[:2] != before.args[:2]
            or distance(proof, *map(index_of, (whole, before))) != 1
        ):
            continue
        last = summand_of(whole, index_of(whole))
        unfolded = make("=", whole, before + last)
        step = make("=", later.args[0], earlier.args[0] + last)
        if step in proof.premises() or not is_quick(proof, make("<=", *whole.args[1:])):
            continue
        if proof.define(unfolded) and proof.step("unfold", unfolded, term=whole):
            if proof.algebra(step, gap(unfolded) + gap(later) - gap(earlier)):
                proof.note(step)
    return False


def prove_with_sums_for_names(proof: Proof, goal: Term) -> bool:
    changes = {premise.args[0]: premise.args[1] for premise in _names_in(proof, goal)}
    return bool(changes) and by_rewriting(proof, goal, changes, Proof.establish)
