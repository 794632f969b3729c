"""The norm of a sum of matrices is at most the sum of bounds on the norms of its terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.terms import ZERO, Term, make, subterms
from ...sampling.rewriting import replaced
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .families import at, index_of, indexed_in, is_indexed, start_of
from .principle import attempt, directly, induct, note_by_induction, over_range


def by_majorants(proof: Proof, goal: Term, solve: Callable[[Proof, Term], bool]) -> bool:
    """`solve` gets the goal with a scalar sum in place of the norm."""
    for size in subterms(goal):
        if size.op == "norm" and size.args[0].op == "sum" and is_indexed(size.args[0]):
            term, k = size.args[0], fresh("integer")
            summand = apply(term.args[0], k)
            above = make("sum", bind([k], _majorant(proof, summand)), *term.args[1:])
            scalar_goal = replaced(goal, {size: above})
            if is_plausible(proof, scalar_goal) and solve(proof, scalar_goal):
                if attempt(proof, partial(_bounded, proof, term, above)):
                    proof.note(scalar_goal)
                    return attempt(proof, partial(directly, proof, goal))
    return False


def _majorant(proof: Proof, term: Term) -> Term:
    if term.is_scalar:
        return term if proof.holds(make(">=", term, ZERO)) else make("abs", term)
    if term.op == "pow":
        return _majorant(proof, term.args[0]) ** term.args[1]
    if term.op == "mul":
        return make("mul", *(_majorant(proof, factor) for factor in term.args))
    size = make("norm", term)
    bounds = (p.args[1] for p in proof.premises() if p.op in ("<", "<=") and p.args[0] is size)
    return next(bounds, size)


def _bounded(proof: Proof, term: Term, above: Term) -> bool:
    k = fresh("integer")
    for power in indexed_in(apply(term.args[0], k)):
        if power.op == "pow" and not power.is_scalar:
            bound = make("<=", make("norm", at(power, k)), _majorant(proof, at(power, k)))
            if induct(proof, general := over_range(k, ZERO, None, bound)):
                proof.note(general)
    general = over_range(
        k, start_of(term), None, make("<=", make("norm", at(term, k)), at(above, k))
    )
    return note_by_induction(proof, general, index_of(term))
