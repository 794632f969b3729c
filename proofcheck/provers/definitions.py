"""Writes out the operators that the table defines by others, so that no method need know them."""

from __future__ import annotations

from ..kernel.language.terms import COMPARISONS, OPERATORS, Term, all_parts, gap, make, subterms
from ..sampling.rewriting import outside_means, replaced
from .congruence import by_rewriting
from .dispatch import mirrored
from .induction.principle import may_start_induction
from .proof import Effort, Proof

# Their definitions are sums of unit vectors, which help no method. `entries/` has their laws.
_BY_COORDINATES = ("entry", "entries", "diag", ".*", "./")
_BY_MATRIX_LAWS = ("kron", "vec", "eigmin", "eigmax")  # `matrices/` has their laws
_BY_LEMMAS = (*_BY_COORDINATES, *_BY_MATRIX_LAWS, "first")  # `martingales/` has the laws of `first`


def prove_by_definitions(proof: Proof, goal: Term) -> bool:
    if goal.op not in COMPARISONS:
        return False
    are_news = [_note_written_out(proof, p) for p in proof.premises() if p.op in COMPARISONS]
    if meanings := _meanings(proof, goal):
        return by_rewriting(proof, goal, meanings, Proof.establish)
    return any(are_news) and proof.establish(mirrored(goal))


def _meanings(proof: Proof, formula: Term) -> dict[Term, Term]:
    """The innermost such operators, each with the step that says what it equals."""
    found: dict[Term, Term] = {}
    for term in outside_means(formula):
        definition = OPERATORS[term.op].definition
        if term.op == "ones" and not _has_coordinates(proof, formula):
            continue  # it is then a letter, whose length a lemma gives
        if term.op == "binomial" and not (proof.effort == Effort.FULL and may_start_induction()):
            continue  # `binomials/` has its laws, which need no cases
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
