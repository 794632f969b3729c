"""The signs of simple terms, with no solver."""

from __future__ import annotations

from ..kernel.language.terms import ZERO, Term, gap, make, number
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


def prove_by_chain(proof: Proof, goal: Term) -> bool:
    """Premises lead down from one side to the other, or to a number above it. This comes before
    the methods that take in every premise, which are dear where matrices are about."""
    orders = [p for p in proof.premises() if p.op in ORDERS and p.args[0].is_scalar]
    least, greatest = _rising(goal)
    paths: dict[Term, list[Term]] = {greatest: []}
    waiting = [greatest]
    for reached in waiting:
        rest: list[Term] | None = [] if reached is least else None
        if reached.op == least.op == "num" and reached.data > least.data:
            rest = [number(reached.data - least.data)]
        if rest is not None and paths[reached]:
            return proof.algebra(goal, make("add", *map(gap, paths[reached]), *rest, ZERO))
        for order in orders:
            below, above = _rising(order)
            if above is reached and below not in paths:
                paths[below] = [*paths[reached], order]
                waiting.append(below)
    return False


def _rising(order: Term) -> tuple[Term, Term]:
    left, right = order.args
    return (left, right) if order.op in ("<", "<=") else (right, left)


def _is_about_integers(term: Term) -> bool:
    return bool(term.free) and all(x.data[1] in ("integer", "dim") for x in term.free)


def prove_nonzero_by_sign(proof: Proof, goal: Term) -> bool:
    return any(proof.establish(make(op, *goal.args)) for op in (">", "<"))


METHODS = (
    Method(prove_by_chain, Head.ORDER, Stage.EARLY, Effort.QUICK),
    Method(prove_simple_sign, Head.ANY_ORDER | Head.ABSURD, Stage.GLANCE, Effort.QUICK),
    Method(prove_nonzero_by_sign, Head.UNEQUAL, Stage.LINEAR, Effort.QUICK),
)
