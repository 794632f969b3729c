"""Orders that follow from the concavity of `log(det(X))` on definite matrices."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.language.shapes import fits
from ...kernel.language.terms import Term, make, zeros
from ..congruence import by_rewriting
from ..matching import Instance, Lemma, is_quick
from ..norms.facts import by_products
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .laws import calls

_MOST_MATRICES = 4


def prove_by_tangents(proof: Proof, goal: Term) -> bool:
    determinants = [
        d for d in calls(goal, ("det",)) if d.args[0].free and proof.scope.is_defined(d)
    ]
    logarithms = [x for x in calls(goal, ("log",)) if calls(x, ("det",))]
    if not (0 < len(determinants) <= _MOST_MATRICES):
        return False
    if not (logarithms or len(determinants) > 2 or calls(goal, ("trace",))):
        return False
    matrices = [d.args[0] for d in determinants]
    orders = [make(">", x, zeros(x.shape)) for x in matrices]
    if not (is_plausible(proof, goal) and all(is_plausible(proof, order) for order in orders)):
        return False
    if not all(proof.establish(order, Effort.NORMAL) for order in orders):
        return False
    facts = [fact for lemma in _tangents(proof, matrices) for fact in lemma.facts()]
    if logarithms:
        return _by_logarithms(proof, goal, facts)
    if by_products(proof, goal, facts):
        return True
    small, large = goal.args if goal.op[0] == "<" else goal.args[::-1]
    lemma = Instance(proof, "at_most_by_logs", x=small, y=large)
    *signs, order = lemma.hypotheses
    is_ready = all(is_quick(proof, sign) for sign in signs)
    return is_ready and _by_logarithms(proof, order, facts) and lemma.show()


def _tangents(proof: Proof, matrices: list[Term]) -> Iterator[Instance]:
    for x in matrices:
        yield Instance(proof, "log_det_below_trace", X=x)
        yield Instance(proof, "log_det_above_trace", X=x)
        yield Instance(proof, "log_det_below_mean", X=x)
    for x, y in permutations(matrices, 2):
        if fits(x.shape, y.shape):
            yield Instance(proof, "log_det_tangent", X=x, Y=y)


def _by_logarithms(proof: Proof, goal: Term, facts: list[Lemma]) -> bool:
    """Once each logarithm of a product of determinants is a sum."""
    for call in calls(goal, ("log",)):
        if call.args[0].op != "div" or calls(call, ("det",)):
            law = _law_for(proof, call.args[0])
            if law and law.applies() and law.show():
                changes = {call: law.conclusions[0].args[1]}
                return by_rewriting(proof, goal, changes, lambda p, g: _by_logarithms(p, g, facts))
    return by_products(proof, goal, facts)


def _law_for(proof: Proof, argument: Term) -> Instance | None:
    op, args = argument.op, argument.args
    if op in ("mul", "div"):
        return Instance(
            proof, f"log_of_{'product' if op == 'mul' else 'quotient'}", x=args[0], y=args[1]
        )
    if op == "pow":
        return Instance(proof, "log_of_power", x=args[0], a=args[1])
    if op == "exp":
        return Instance(proof, "log_of_exp", x=args[0])
    return Instance(proof, "log_of_root", x=args[0]) if op == "sqrt" else None
