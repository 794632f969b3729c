"""The signs of simple terms, with no solver."""

from __future__ import annotations

from ..kernel.language.terms import Term, gap, make
from .dispatch import ORDERS, Head, Stage
from .identities.free_algebra import sum_of
from .identities.methods import algebra_of
from .polynomials.plausible import is_plausible
from .proof import Effort, Method, Proof


def prove_simple_sign(proof: Proof, goal: Term) -> bool:
    """The gap, multiplied out or less one premise, has a form that shows its sign."""
    if goal.args[0].is_scalar and not is_plausible(proof, goal):
        return False
    algebra, subject = algebra_of(proof), gap(goal)
    known = [gap(p) for p in proof.premises() if p.op in ORDERS and p.args[0].is_scalar]
    parts = [[], *([term] for term in known if subject.is_scalar)]
    ways = [(part, algebra.reduced_grid) for part in parts]
    if _is_about_integers(
        subject
    ):  # an index seldom needs the equations, which are dear to take in
        ways[:0] = [(p, algebra.ring.elements) for p in parts if all(map(_is_about_integers, p))]
    for part, expand in ways:
        rest = subject - part[0] if part else subject
        expanded = algebra.ring.grid_term(expand(rest), subject.shape)
        form = sum_of([*part, expanded], subject.shape)
        if proof.scope.signs.compares(goal.op, form):
            return algebra.conclude(goal, form, Effort.QUICK)
    return False


def _is_about_integers(term: Term) -> bool:
    return bool(term.free) and all(x.data[1] in ("integer", "dim") for x in term.free)


def prove_nonzero_by_sign(proof: Proof, goal: Term) -> bool:
    return any(proof.establish(make(op, *goal.args)) for op in (">", "<"))


METHODS = (
    Method(prove_simple_sign, Head.ANY_ORDER | Head.ABSURD, Stage.GLANCE, Effort.QUICK),
    Method(prove_nonzero_by_sign, Head.UNEQUAL, Stage.LINEAR, Effort.QUICK),
)
