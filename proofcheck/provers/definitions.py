"""Writes out the operators that the table defines by others, so that no method need know them."""

from __future__ import annotations

from ..kernel.language.terms import (
    COMPARISONS,
    OPERATORS,
    Term,
    all_parts,
    gap,
    make,
    negation,
    subterms,
)
from ..sampling.rewriting import outside_means, replaced
from .binomials.neighbours import polynomial_value
from .congruence import by_rewriting
from .dispatch import mirrored
from .induction.principle import may_start_induction
from .matching import is_quick, open_cases, settling
from .proof import Effort, Proof
from .work import within, work_left

# Their definitions are sums of unit vectors, which help no method. `entries/` has their laws.
_BY_COORDINATES = ("entry", "entries", "diag", ".*", "./")
_BY_MATRIX_LAWS = ("kron", "vec", "eigmin", "eigmax")  # `matrices/` has their laws
_BY_LEMMAS = (*_BY_COORDINATES, *_BY_MATRIX_LAWS, "first")  # `martingales/` has the laws of `first`


def prove_by_definitions(proof: Proof, goal: Term) -> bool:
    if goal.op not in COMPARISONS:
        return False
    if proof.effort > Effort.QUICK and _signs_in(goal):
        if within(work_left() / 2, lambda: proof.attempt(lambda: _by_signs(proof, goal))):
            return True
    are_news = [_note_written_out(proof, p) for p in proof.premises() if p.op in COMPARISONS]
    if meanings := _meanings(proof, goal):
        return by_rewriting(proof, goal, meanings, Proof.establish)
    return any(are_news) and proof.establish(mirrored(goal))


def _signs_in(goal: Term) -> list[Term]:
    """The simplest first, since their cases often settle the others."""
    signs = (term for term in outside_means(goal) if term.op == "sign" and not term.is_random)
    return sorted(signs, key=lambda term: (len(term.free), term.depth))


def _by_signs(proof: Proof, goal: Term) -> bool:
    """Three cases for each `sign`. Its definition would leave cases to be refuted as well."""
    if not (signs := _signs_in(goal)):
        return proof.establish(goal)
    if value := settling(proof, signs[0]):
        changes = {signs[0]: value.formula.args[1]}
        return value.justify() and by_rewriting(proof, goal, changes, _by_signs)
    on = next((case for case in open_cases(proof, signs[0]) if _is_open(proof, case)), None)
    return on is not None and proof.cases(on, goal, lambda case: _by_signs(case, goal))


def _is_open(proof: Proof, case: Term) -> bool:
    return not any(side and is_quick(proof, side) for side in (case, negation(case)))


def _meanings(proof: Proof, formula: Term) -> dict[Term, Term]:
    """The innermost such operators, each with the step that says what it equals."""
    found: dict[Term, Term] = {}
    for term in outside_means(formula):
        definition = OPERATORS[term.op].definition
        if term.op == "ones" and not _has_coordinates(proof, formula):
            continue  # it is then a letter, whose length a lemma gives
        if term.op == "binomial":  # `binomials/` has its laws, so its cases are a last resort
            if proof.effort == Effort.QUICK or not may_start_induction():
                continue
            if value := polynomial_value(proof, term):
                found[term] = value
            if value or proof.effort < Effort.FULL:
                continue
        if definition and term.op not in _BY_LEMMAS and found.keys().isdisjoint(subterms(term)):
            meaning = definition(*term.args)
            equation = make("=", term, meaning)
            if proof.holds(equation) or (
                proof.define(meaning) and proof.step("unfold", equation, term=term)
            ):
                found[term] = meaning
    return found


def _has_coordinates(proof: Proof, formula: Term) -> bool:
    goals = (goal for _, goal in proof.search.open_goals[:1])
    parts = all_parts(make("and", formula, *goals, *proof.premises()))
    return any(part.op in _BY_COORDINATES for part in parts)


def _note_written_out(proof: Proof, premise: Term) -> bool:
    """Whether that gave a premise that was not there."""
    plain = replaced(premise, _meanings(proof, premise))
    if plain in proof.premises():
        return False
    old, new = gap(premise), gap(plain)
    if not (proof.define(plain) and proof.step("congruence", make("=", new, old))):
        return False
    if is_shown := proof.algebra(plain, old + (new - old)):
        proof.note(plain)
        _note_written_out(proof, plain)
    return is_shown
