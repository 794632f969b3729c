"""Guesses the sign and the simplest bounds of a sum, product, power or recurrence."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from ...kernel.language.binding import apply, fresh, substitute
from ...kernel.language.terms import ONE, ZERO, Term, make, zeros
from ..polynomials.atoms import is_quickly
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .families import (
    RECURSIVE,
    at,
    family_of,
    has_opaque,
    index_of,
    indexed_in,
    limits_of,
    nested_in,
    start_of,
)
from .principle import attempt, induct, over_range


def _tried(_: Proof) -> set[Hashable]:
    return set()


def _has_bounded_premise(proof: Proof) -> bool:
    return any(limits and limits[1] for limits in map(limits_of, proof.premises()))


def note_invariants(proof: Proof, goal: Term) -> None:
    tried = proof.kept(_tried)
    for term in nested_in(goal):
        key = (family_of(proof, term), proof.effort)
        if (term.op in RECURSIVE or (term.op != "apply" and term.is_scalar)) and key not in tried:
            tried.add(key)
            _note_invariant(proof, term, is_inner=term not in indexed_in(goal))


def _note_invariant(proof: Proof, term: Term, is_inner: bool) -> None:
    k = fresh("integer")
    high = index_of(term) if _has_bounded_premise(proof) else None
    ranged = partial(over_range, k, start_of(term), high)
    value = at(term, k)
    lower, upper = (
        [bound for bound in bounds if is_plausible(proof, ranged(bound))]
        for bounds in _candidates(proof, value)
    )
    guesses = [make("and", low, up) for low in lower[:1] for up in upper[:1]] + lower
    if is_inner and term.op == "sum" and term.is_scalar and not has_opaque(apply(term.args[0], k)):
        from .closed_forms import antidifferences

        closed, is_exact = antidifferences(apply(term.args[0], k), k, [])[0]
        if is_exact:
            guesses.insert(0, make("=", value, closed - substitute(closed, {k: start_of(term)})))
    if term.op == "recurrence" and not proof.scope.is_defined(term):
        guesses.append(make("defined", value))
    for general in map(ranged, guesses):
        if attempt(proof, partial(induct, proof, general), share=0.2):
            proof.note(general)
            return


def _candidates(proof: Proof, value: Term) -> tuple[list[Term], list[Term]]:
    """Lower bounds and upper bounds, strongest first."""
    if not value.is_scalar:
        is_square = value.shape[0] == value.shape[1] and value.op == "recurrence"
        return [make(op, value, zeros(value.shape)) for op in (">", ">=") if is_square], []
    signs = [make(">", value, ZERO), make(">=", value, ZERO)]
    if value.op == "pow" and not is_quickly(proof, ">", value.args[0]):
        return signs[1:], [make("<=", value, ONE)]
    if value.op == "factorial":
        return [make("and", make(">=", value, ONE), make(">=", value, index_of(value)))], []
    if value.op == "sum":
        return signs[1:], []
    if value.op == "recurrence":
        first = value.args[2]
        growing = [make("and", make(">=", value, first), sign) for sign in signs]
        return [*growing[:1], *signs], [make("<=", value, first), make("<=", value, ONE)]
    return [make(">=", value, ONE), *signs], [make("<=", value, ONE)]
