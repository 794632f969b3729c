"""The least and the greatest of finitely many terms."""

from __future__ import annotations

from ...kernel.terms import INFINITY, ONE, Term, make, subterms
from ..proof import Effort, Proof
from ..scalar.plausible import is_plausible
from ..scalar.positivity import is_scalar_order
from .families import replaced


def prove_extreme(proof: Proof, goal: Term) -> bool:
    """Bound every term, or else their mean."""
    for term in subterms(goal) if is_scalar_order(goal) and goal.free else ():
        if term.op in ("inf", "sup") and term.args[2] is not INFINITY:
            return _by_each(proof, goal, term) or _by_mean(proof, goal, term)
    return False


def _by_each(proof: Proof, goal: Term, term: Term) -> bool:
    small, large = goal.args if goal.op in ("<", "<=") else goal.args[::-1]
    name, side, bound = (
        ("supremum_at_most", small, large)
        if term.op == "sup"
        else ("infimum_at_least", large, small)
    )
    function, low, high = term.args
    return side is term and proof.textbook(name, a=function, m=low, n=high, c=bound)


def _by_mean(proof: Proof, goal: Term, term: Term) -> bool:
    function, low, high = term.args
    mean = make("sum", *term.args) / make("add", high, -low, ONE)
    of_mean = replaced(goal, {term: mean})
    order = make("<=", term, mean) if term.op == "inf" else make("<=", mean, term)
    if not (is_plausible(proof, of_mean) and proof.establish(of_mean, Effort.NORMAL)):
        return False
    if not proof.textbook("mean_between_extremes", order, a=function, m=low, n=high):
        return False
    proof.note(make("and", of_mean, order))
    return proof.holds(goal)  # later methods join the two
