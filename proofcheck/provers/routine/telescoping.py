"""Sums a bound on the means of one step, with each mean taken as an unknown.

The summand is a multiple of the bound, plus differences of means, plus a constant. Samples seldom
meet a premise about means, so the general guesses at a potential would not be told apart.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import ZERO, Term, gap, make, subterms
from ..congruence import by_rewriting
from ..dispatch import ORDERS
from ..expectation.laws import has_mean, mean
from ..induction.families import limits_of, simplified, tidied
from ..matching import is_quick
from ..proof import Proof
from ..sums.differences import through_potential
from ..sums.linear import alignments, read
from ..sums.pieces import moved, pieces_of, sums_in, total


def prove_by_telescoping(proof: Proof, goal: Term) -> bool:
    if not any(map(has_mean, sums_in(goal))) or not proof.define(goal):
        return False
    k = fresh("integer")
    for reading in list(alignments(proof, read(proof, gap(goal))))[:1]:
        for rule, weight, rest in _remainders(proof, reading.summand(k), k, goal.op != "="):
            if (potential := _potential(proof, rest, k)) is not None:
                solve = partial(_solved, goal, rule, weight)
                if proof.attempt(
                    partial(through_potential, proof, goal, reading, potential, k, solve)
                ):
                    return True
    return False


def _remainders(
    proof: Proof, summand: Term, k: Term, may_bound: bool
) -> Iterator[tuple[Term | None, Term, Term]]:
    """Each rule, with a multiple that takes one mean off the summand, and what is left."""
    yield None, ZERO, summand
    own = _coefficients(proof, summand)
    for rule in (p for p in proof.premises() if may_bound and limits_of(p) and has_mean(p)):
        bound = apply(rule.args[0], k).args[1]
        if bound.op in ORDERS and bound.args[0].is_scalar and not bound.is_random:
            theirs = _coefficients(proof, gap(bound))
            weights = (simplified(proof, own[key] / theirs[key]) for key in own if key in theirs)
            for weight in dict.fromkeys(w for w in weights if k not in w.free):
                yield rule, weight, summand - weight * gap(bound)


def _coefficients(proof: Proof, term: Term) -> dict[int, Term]:
    found: dict[int, Term] = {}
    for coefficient, unknown in (piece.split(has_mean) for piece in pieces_of(proof, term)):
        if has_mean(unknown):
            key = proof.scope.normal.key(unknown)
            found[key] = found.get(key, ZERO) + coefficient
    return found


def _potential(proof: Proof, term: Term, k: Term) -> Term | None:
    """An F for which the term is F(k) - F(k - 1)."""
    normal, pieces = proof.scope.normal, pieces_of(proof, term)
    present = _coefficients(proof, term)
    means = (piece for piece in pieces if has_mean(piece.term))
    later = [p for p in means if normal.key(moved(p.split(has_mean)[1], k, -1)) in present]
    constant = total([piece for piece in pieces if k not in piece.term.free], term.shape)
    potential = total(later, term.shape) + k * constant
    return potential if normal.vanishes(term - potential + moved(potential, k, -1)) else None


def _solved(whole: Term, rule: Term | None, weight: Term, proof: Proof, goal: Term) -> bool:
    if not proof.define(goal):
        return False
    steps = [x for x in goal.free - whole.free if x.data[1] == "integer"]
    if proof.holds(goal) or not (steps and rule):
        return proof.holds(goal) or _at_the_ends(proof, goal)
    guard, bound = apply(rule.args[0], steps[0]).args
    if not (is_quick(proof, guard) and proof.specialise(rule, steps[0])):
        return False
    return proof.establish(make(">=", weight, ZERO)) and proof.algebra(goal, weight * gap(bound))


def _at_the_ends(proof: Proof, goal: Term) -> bool:
    """Premises may give the first terms, and bound the last in each outcome."""
    for premise in proof.premises():
        if premise.op in ORDERS and sum(side.is_random for side in premise.args) == 1:
            sides = (mean(side, None) if side.is_random else side for side in premise.args)
            if not has_mean(premise) and proof.establish(averaged := make(premise.op, *sides)):
                proof.note(averaged)
    given = {p.args[0]: p.args[1] for p in proof.premises() if p.op == "="}
    terms = (t for t in subterms(goal) if t.op == "apply")
    firsts = {t: make("apply", t.args[0], tidied(proof, t.args[1])) for t in terms}
    changes = {term: given[first] for term, first in firsts.items() if first in given}
    return by_rewriting(proof, goal, changes, Proof.establish, True) or proof.establish(goal)
