"""The methods for goals with entries, and for those that hold coordinate by coordinate."""

from __future__ import annotations

from ...kernel.language.binding import apply, between, forall, fresh, size_of
from ...kernel.language.entries import unit
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    conjuncts,
    gap,
    make,
    number,
    subterms,
)
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..dispatch import Head, Stage
from ..induction.families import has_opaque
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Preparation, Proof
from .laws import ENTRYWISE, all_parts, cell, is_entrywise, pushed
from .moments import prove_square_of_quotient, prove_square_of_update
from .premises import note_at_coordinates
from .scalars import by_scalar_lemma
from .totals import Totals, axes_in, squared


def prove_entry_defined(proof: Proof, goal: Term) -> bool:
    """By its parts, before an induction is tried on the whole."""
    term = goal.args[0]
    return any(t.op in ENTRYWISE for t in subterms(term)) and proof.meet_conditions(term)


def prove_sign_of_entry(proof: Proof, goal: Term) -> bool:
    """From a premise that compares every entry with 0. Each sum of roots or quotients of entries
    asks this at an index of its own, where a search would take all premises to that coordinate."""
    entry, zero = goal.args
    if entry.op != "entry" or zero is not ZERO:
        return False
    for premise in proof.premises():
        if premise.op == "forall" and premise.args[0].args[0].data[1] == "integer":
            guard, body = apply(premise.args[0], entry.args[1]).args
            if any(part.args == goal.args for part in conjuncts(body)) and proof.holds(guard):
                proof.specialise(premise, entry.args[1])
    return proof.holds(goal)


def prove_at_coordinate(proof: Proof, goal: Term) -> bool:
    if not (goal.op in COMPARISONS and goal.free and _has_entry(goal)):
        return False
    if not all(map(proof.define, goal.args)):
        return False
    plain = make(goal.op, *(pushed(side, proof) for side in goal.args))
    if plain is not goal:
        return proof.establish(plain) and proof.algebra(goal, gap(plain) + _change(goal, plain))
    if proof.effort > Effort.QUICK and has_opaque(goal) and by_scalar_lemma(proof, goal):
        return True
    return _by_position(proof, goal)


def _has_entry(goal: Term) -> bool:
    """Outside binders, or at a fixed coordinate within them."""
    return any(t.op == "entry" and t.args[1].free <= goal.free for t in all_parts(goal))


def _change(old: Term, new: Term) -> Term:
    left, right = (a - b for a, b in zip(old.args, new.args, strict=True))
    return right - left if old.op in ("<", "<=") else left - right


def _by_position(proof: Proof, goal: Term) -> bool:
    """An entry of a unit vector is 1 or 0."""
    entry = next((t for t in subterms(goal) if t.op == "entry" and t.args[0].op == "unit"), None)
    if entry is None:
        return False
    i, j = entry.args[1], entry.args[0].args[0]
    if not proof.holds(make("=", i, j)):
        return not proof.holds(make("!=", i, j)) and proof.cases(make("=", i, j), goal)
    moved = replaced(goal, {j: i}) if j.op == "var" else replaced(goal, {i: j})
    return moved is not goal and by_rewriting(
        proof, goal, {j: i} if j.op == "var" else {i: j}, Proof.establish
    )


def _is_its_kind(proof: Proof, goal: Term) -> bool:
    """Entries are spoken of in the goal, or in a premise on every coordinate."""
    general = [p for p in proof.premises() if p.op == "forall" and p.free & goal.free]
    return bool(goal.free) and is_entrywise(goal, *general) and is_plausible(proof, goal)


def _everywhere(axis: Axis, i: Term, body: Term) -> Term:
    return forall(i, between(ONE, i, size_of(axis)), body)


def prove_equal_by_entries(proof: Proof, goal: Term) -> bool:
    if not _is_its_kind(proof, goal):
        return False
    (left, right), (rows, columns), i = goal.args, goal.args[0].shape, fresh("integer")
    if columns == 1:
        each = _everywhere(rows, i, make("=", cell(left, i), cell(right, i)))
        return proof.establish(each) and proof.textbook("equal_by_entries", x=left, y=right)
    turned = {
        t: t.args[0] for t in subterms(goal) if t.op == "transpose" and t.args[0].op == "diag"
    }
    if turned and all(proof.textbook("diag_is_symmetric", x=d.args[0]) for d in turned.values()):
        return by_rewriting(proof, goal, turned, Proof.establish)
    each = _everywhere(columns, i, make("=", left * unit(i, columns), right * unit(i, columns)))
    return proof.establish(each) and proof.textbook("equal_by_columns", A=left, B=right)


def prove_by_totals(proof: Proof, goal: Term) -> bool:
    axis = next(axes_in(goal), None)
    if axis is None or goal.op in ("<", ">") or not _is_its_kind(proof, goal):
        return False
    if _has_entry(goal) or not all(map(proof.define, goal.args)):
        return False
    totals, i = Totals(proof, axis), fresh("integer")
    vector, error = totals.of(gap(goal))
    if not proof.establish(
        _everywhere(axis, i, make("=" if goal.op == "=" else ">=", cell(vector, i), ZERO))
    ):
        return False
    lemma = "vanishing_total" if goal.op == "=" else "nonnegative_total"
    return proof.textbook(lemma, x=vector) and proof.algebra(goal, totals.sum_of(vector) + error)


def prove_by_squared_norms(proof: Proof, goal: Term) -> bool:
    small, large = goal.args if goal.op == "<=" else goal.args[::-1]
    if goal.op in ("<", ">") or small.op != "norm" or not _is_its_kind(proof, goal):
        return False
    return (
        small.args[0].shape[1] == 1
        and proof.establish(make(">=", large, ZERO))
        and prove_by_totals(proof, make("<=", small ** number(2), squared(large)))
        and proof.textbook("at_most_by_squares", x=small, y=large)
    )


def prove_by_form(proof: Proof, goal: Term) -> bool:
    """A Loewner order with diagonal matrices."""
    diagonals = [t for t in subterms(goal) if t.op == "diag"]
    if not (diagonals and is_plausible(proof, goal)):
        return False
    matrix = gap(goal)
    if goal.op in ("<", ">"):
        return matrix.op == "diag" and proof.textbook("diag_is_definite", x=matrix.args[0])
    for diagonal in diagonals:
        if proof.textbook("diag_is_symmetric", x=diagonal.args[0]):
            proof.note(make("=", make("transpose", diagonal), diagonal))
    return proof.textbook("semidefinite_by_forms", X=matrix)


def prove_diagonal_invertible(proof: Proof, goal: Term) -> bool:
    matrix = goal.args[0]
    return matrix.op == "diag" and proof.textbook("diag_is_invertible", x=matrix.args[0])


METHODS = (
    Method(prove_sign_of_entry, Head.ORDER | Head.UNEQUAL, Stage.EARLY, Effort.QUICK),
    Preparation(note_at_coordinates, Head.RELATION, Stage.EARLY, Effort.QUICK),
    Method(prove_entry_defined, Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_square_of_quotient, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_at_coordinate, Head.RELATION, Stage.EARLY, Effort.QUICK),
    Method(prove_square_of_update, Head.ORDER, Stage.FORM, Effort.NORMAL),
    Method(prove_equal_by_entries, Head.MATRIX_EQUATION, Stage.GLANCE, Effort.NORMAL),
    Method(prove_by_totals, Head.ORDER | Head.EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_squared_norms, Head.ORDER, Stage.GLANCE, Effort.NORMAL),
    Method(prove_by_form, Head.MATRIX_ORDER, Stage.GLANCE, Effort.NORMAL),
    Method(prove_diagonal_invertible, Head.INVERTIBLE, Stage.GLANCE, Effort.QUICK),
)
