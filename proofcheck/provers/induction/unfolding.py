"""Writes the last step of each sum and recurrence out, for methods that do not use equations."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...kernel.language.binding import forall, fresh
from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ...sampling.rewriting import replaced
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..identities.methods import algebra_of
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from ..work import within, work_left
from .families import OPAQUE, RECURSIVE, has_opaque, indexed_in, simplified

_MOST_UNKNOWNS = 10
_LONGEST_CHAIN = 8


def by_unfolded_form(proof: Proof, goal: Term) -> bool:
    if goal.op not in ORDERS:
        return False
    terms = [term for term in indexed_in(goal) if term.op in RECURSIVE or not term.is_scalar]
    equations = (p.args for p in proof.premises() if p.op == "=")
    meanings = {left: right for left, right in equations if left in terms}
    if not meanings:
        return False
    if any(not t.is_scalar for t in meanings) or _is_in_exponent(goal, list(meanings)):
        return _by_congruence(proof, goal, replaced(goal, meanings))
    # In an induction step, one of these is the goal at the index before.
    alike = [p for p in proof.premises() if p.op == goal.op and _families(p) == _families(goal)]
    alike = [p for p in alike if not set(meanings) & set(indexed_in(p))]
    alike.sort(key=lambda p: (ZERO in p.args) == (ZERO in goal.args))  # mere signs are tried last
    return goal.args[0].is_scalar and any(
        _by_increment(proof, goal, meanings, before) for before in alike[::-1][:2]
    )


def by_values(
    proof: Proof, goal: Term, finish: Callable[[Proof, Term], bool], rounds: int = _LONGEST_CHAIN
) -> bool:
    """Replace each sum and recurrence by the value that the last premise about it gives."""
    key = proof.scope.normal.call_key
    equations = (p.args for p in proof.premises() if p.op == "=" and p.args[0].op in RECURSIVE)
    values = {key(term): value for term, value in equations if term not in subterms(value)}
    changes = {
        term: value
        for term in indexed_in(goal)
        if (value := values.get(key(term))) and proof.holds(make("=", term, value))
    }
    if not (changes and rounds):
        return finish(proof, goal)
    return by_rewriting(proof, goal, changes, partial(by_values, finish=finish, rounds=rounds - 1))


def _families(formula: Term) -> list[list[tuple[Term, ...]]]:
    return [[t.args[:-1] for t in indexed_in(side) if t.op == "sum"] for side in formula.args]


def _is_in_exponent(goal: Term, terms: list[Term]) -> bool:
    return any(t in terms for call in subterms(goal) if call.op == "exp" for t in subterms(call))


def _by_congruence(proof: Proof, goal: Term, unfolded: Term) -> bool:
    if not (_by_abstraction(proof, unfolded) or proof.establish(unfolded)):
        return False
    links = [make("=", old, new) for old, new in zip(goal.args, unfolded.args, strict=True)]
    if not all(proof.holds(link) or proof.step("congruence", link) for link in links):
        return False
    left, right = map(gap, links)
    change = right - left if goal.op in ("<", "<=") else left - right
    return proof.algebra(goal, make("add", gap(unfolded), change))


def _by_abstraction(proof: Proof, goal: Term) -> bool:
    """Prove the goal for any reals in place of its indexed terms. Sample points then vary those
    freely, and so tell the search which signs the premises really give."""
    premises = [p for p in proof.premises() if p.op in ORDERS and has_opaque(p)]
    whole = [goal, *premises]
    if not all(term.is_scalar for term in (goal.args[0], *indexed_in(*whole))):
        return False
    key = proof.scope.normal.call_key
    terms = [term for term in indexed_in(*whole) if term.op in OPAQUE]
    distinct = {key(term): term for term in terms}
    if len(distinct) > _MOST_UNKNOWNS:
        return False
    unknowns = {own: fresh("real") for own in distinct}
    general, *guards = (replaced(f, {t: unknowns[key(t)] for t in terms}) for f in whole)
    for unknown in reversed(unknowns.values()):
        general, guards = forall(unknown, make("and", *guards), general), []
    return bool(
        within(work_left() / 2, lambda: proof.generalise(general))
        and proof.specialise(general, *distinct.values())
        and proof.holds(goal)
    )


def _by_increment(proof: Proof, goal: Term, meanings: dict[Term, Term], before: Term) -> bool:
    """The gap does not shrink. The sums cancel in that order, so it is a smaller problem."""
    calls = [t for t in subterms(goal) if t.op in ("log", "sqrt", "abs", "pow", "min", "max")]
    sums = {t: meaning for t, meaning in meanings.items() if t.op == "sum"}
    if not (sums and before.args[0].is_scalar and proof.define(goal)):
        return False
    increment = simplified(proof, replaced(gap(goal), sums | {c: c for c in calls}) - gap(before))
    outer = [t for t in indexed_in(before) if t.op == "sum" and t in indexed_in(increment)]
    if len(outer) == sum(t.op == "sum" for t in indexed_in(before)):
        return False
    rises = make(">=", increment, ZERO)
    return (
        is_plausible(proof, rises)
        and proof.establish(rises)
        and algebra_of(proof).conclude(goal, gap(before) + increment)
    )
