"""Bounds on `eigmin` and `eigmax`, as Loewner orders."""

from __future__ import annotations

from itertools import product

from ...kernel.language.entries import unit
from ...kernel.language.shapes import fits, is_square
from ...kernel.language.terms import ZERO, Term, gap, identity, make, zeros
from ..dispatch import ORDERS
from ..matching import Instance, is_quick
from ..norms.methods import follows_from_bound, upper_bound
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .laws import calls, note_rewritten

EXTREMES = ("eigmin", "eigmax")
_VECTORS = 3
_BOUND = {"eigmin": "eigmin_below", "eigmax": "eigmax_above"}
_SIGNS = {
    "eigmin": ("eigmin_positive", "eigmin_nonnegative"),
    "eigmax": ("eigmax_of_definite", "eigmax_nonnegative"),
}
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
        if rayleigh.conclusions[0] not in proof.premises():
            rayleigh.note()
            for name in _SIGNS[call.op]:
                if (sign := Instance(proof, name, X=matrix)).applies():
                    sign.note()
        if is_premise and formula.op in (*ORDERS, "=") and formula.args[0].is_scalar:
            _note_order(proof, formula, call, gap(rayleigh.conclusions[0]))


def _note_order(proof: Proof, premise: Term, call: Term, slack: Term) -> None:
    size, relation = _outward(call, call), "<" if premise.op in ("<", ">") else "<="
    for order in [
        make(op, *premise.args) for op in (("<=", ">=") if premise.op == "=" else (premise.op,))
    ]:
        bound = upper_bound(proof, order, size)
        if bound and is_quick(proof, make(relation, size, bound)):
            one = identity(call.args[0].shape[0])
            implied = make(relation, _outward(call, call.args[0]), bound * one)
            if proof.algebra(implied, slack + (bound - size) * one):
                proof.note(implied)


def note_norms(proof: Proof, goal: Term) -> None:
    """The norm of a symmetric matrix is the larger of its extreme eigenvalues in size."""
    norms = [x for x in calls(goal, ("norm",)) if 1 not in x.args[0].shape]
    subjects = [x.args[0] for x in (*calls(goal, EXTREMES), *norms)] if norms else []
    for x in dict.fromkeys(x for x in subjects if is_square(x.shape) and not x.is_scalar):
        if is_quick(proof, make(">=", x, zeros(x.shape))):
            lemma = Instance(proof, "eigmax_of_semidefinite", X=x)
            if lemma.show():
                note_rewritten(proof, lemma.conclusions[0])
        elif x.op == "var" and (lemma := Instance(proof, "eigenvalues_and_norm", X=x)).applies():
            lemma.note()


def note_forms(proof: Proof, goal: Term) -> None:
    """Rayleigh's bounds at the coordinates of the goal, and at the vectors of equations."""
    entries = calls(goal, ("entry",))
    places = [(x.args[1], x.args[0].shape[0]) for x in entries if x.args[1] is x.args[2]]
    vectors = [unit(i, n) for i, n in places if Instance(proof, "unit_length", n=n, i=i).note()]
    equations = make("and", *(p for p in proof.premises() if p.op == "="))
    vectors += [x for x in calls(equations, ("var",)) if x.shape[1] == 1 and not x.is_scalar]
    for call, v in product(calls(goal, EXTREMES), vectors[:_VECTORS]):
        if fits(v.shape, (call.args[0].shape[0], 1)):
            slack = gap(Instance(proof, _BOUND[call.op], X=call.args[0]).conclusions[0])
            form = make("transpose", v) * slack * v
            if proof.algebra(make(">=", form, ZERO), form):
                proof.note(make(">=", form, ZERO))
            if (length := Instance(proof, "nonzero_square", X=v)).applies():
                length.note()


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
