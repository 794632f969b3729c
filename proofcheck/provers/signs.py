"""The signs of simple terms, with no solver."""

from __future__ import annotations

from ..kernel.language.terms import ZERO, Term, gap, make, number
from .dispatch import ORDERS, Head, Stage
from .identities.free_algebra import product_of, sum_of
from .identities.methods import algebra_of
from .identities.rational_functions import Ratio, factored
from .polynomials.plausible import is_plausible
from .proof import Effort, Method, Proof

_FACTORED_TERMS = 12


def prove_simple_sign(proof: Proof, goal: Term) -> bool:
    """The gap, multiplied out or less one premise, has a form that shows its sign."""
    if goal.args[0].is_scalar and not is_plausible(proof, goal):
        return False
    algebra, subject = algebra_of(proof), gap(goal)
    known = [gap(p) for p in proof.premises() if p.op in ORDERS and p.args[0].is_scalar]
    for part in [[], *([term] for term in known if subject.is_scalar)]:
        rest = subject - part[0] if part else subject
        expanded = algebra.ring.grid_term(algebra.reduced_grid(rest), subject.shape)
        form = sum_of([*part, expanded], subject.shape)
        if proof.scope.signs.compares(goal.op, form):
            return algebra.conclude(goal, form, Effort.QUICK)
    return False


def prove_nonzero_by_sign(proof: Proof, goal: Term) -> bool:
    return any(proof.establish(make(op, *goal.args)) for op in (">", "<"))


def prove_sign_by_factors(proof: Proof, goal: Term) -> bool:
    """A product or quotient of scalars, from the sign of each factor."""
    if not is_plausible(proof, goal):
        return False
    algebra = algebra_of(proof)
    value, ring = algebra.reduced_grid(gap(goal))[0][0].get(()), algebra.ring
    if value is None or len(value.top) > _FACTORED_TERMS:
        return False
    scale, powers, factors = factored(value.top)
    parts = [(Ratio.of(1, ((atom, 1),)), exponent) for atom, exponent in powers]
    parts += [(Ratio(dict(factor)), exponent) for factor, exponent in factors]
    parts += [(Ratio(dict(factor)), -exponent) for factor, exponent in value.bottom.items()]
    if [exponent for _, exponent in parts] == [1] and abs(scale) == 1:
        return False
    above: list[Term] = []
    below: list[Term] = []
    for part, exponent in parts:
        term, is_strict = ring.ratio_term(part), goal.op in ("<", ">") or exponent < 0
        if exponent % 2 == 0:
            if is_strict and not proof.establish(make("!=", term, ZERO), Effort.QUICK):
                return False
        elif not proof.establish(make(">" if is_strict else ">=", term, ZERO), Effort.QUICK):
            term, scale = ring.ratio_term(-part), -scale
            if not proof.establish(make(">" if is_strict else ">=", term, ZERO), Effort.QUICK):
                return False
        power = term if abs(exponent) == 1 else term ** number(abs(exponent))
        (above if exponent > 0 else below).append(power)
    form = product_of([number(scale), *above])
    form = form / product_of(below) if below else form
    return scale > 0 and algebra.conclude(goal, form, Effort.QUICK)


METHODS = (
    Method(prove_simple_sign, Head.ANY_ORDER | Head.ABSURD, Stage.GLANCE, Effort.QUICK),
    Method(prove_sign_by_factors, Head.ORDER, Stage.LINEAR, Effort.QUICK),
    Method(prove_nonzero_by_sign, Head.UNEQUAL, Stage.LINEAR, Effort.QUICK),
)
