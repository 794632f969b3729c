"""Bounds on `eigmin` and `eigmax`, as Loewner orders."""

from __future__ import annotations

from ...kernel.language.terms import Term, gap, identity, make
from ..dispatch import ORDERS
from ..matching import Instance, is_quick
from ..norms.methods import follows_from_bound, upper_bound
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .laws import calls

EXTREMES = ("eigmin", "eigmax")
_BOUND = {"eigmin": "eigmin_below", "eigmax": "eigmax_above"}
_FROM_ORDER = {
    ("eigmin", False): "eigmin_at_least",
    ("eigmin", True): "eigmin_exceeds",
    ("eigmax", False): "eigmax_at_most",
    ("eigmax", True): "eigmax_under",
}


def _outward(call: Term, term: Term) -> Term:
    """A lower bound on `eigmin` is an upper bound on its negative."""
    return term if call.op == "eigmax" else -term


def note_bounds(proof: Proof, formula: Term, is_premise: bool) -> None:
    """Rayleigh's bounds for each such eigenvalue, and the order that a premise on it implies."""
    for call in filter(proof.scope.is_defined, calls(formula, EXTREMES)):
        matrix = call.args[0]
        rayleigh = Instance(proof, _BOUND[call.op], X=matrix)
        symmetry = make("=", make("transpose", matrix), matrix)
        if not (proof.holds(symmetry) or proof.step("domain", symmetry, term=call)):
            continue
        if not proof.scope.signs.nonnegative(matrix):
            proof.note(symmetry)
        if rayleigh.note() and is_premise and formula.op in (*ORDERS, "="):
            if formula.args[0].is_scalar:
                _note_order(proof, formula, call, gap(rayleigh.conclusions[0]))


def _note_order(proof: Proof, premise: Term, call: Term, slack: Term) -> None:
    size, relation = _outward(call, call), "<" if premise.op in ("<", ">") else "<="
    for order in [
        make(op, *premise.args) for op in (("<=", ">=") if premise.op == "=" else (premise.op,))
    ]:
        bound = upper_bound(proof, order, size)
        if bound and is_quick(proof, make(relation, size, bound)):
            unit = identity(call.args[0].shape[0])
            implied = make(relation, _outward(call, call.args[0]), bound * unit)
            if proof.algebra(implied, slack + (bound - size) * unit):
                proof.note(implied)


def prove_by_order(proof: Proof, goal: Term) -> bool:
    """From the order that says the same. An equation is two bounds."""
    extremes = calls(goal, EXTREMES)
    if extremes and goal.op == "=":
        return proof.textbook("antisymmetry", x=goal.args[0], y=goal.args[1])
    for call in sorted(extremes, key=lambda call: -call.depth):
        size = _outward(call, call)
        if bound := upper_bound(proof, goal, size):
            name = _FROM_ORDER[call.op, goal.op in ("<", ">")]
            lemma = Instance(proof, name, X=call.args[0], c=_outward(call, bound))
            if is_plausible(proof, lemma.hypotheses[0]) and lemma.show():
                return follows_from_bound(proof, goal, size, bound)
    return False
