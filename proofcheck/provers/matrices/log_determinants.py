"""Orders that follow from the concavity of `log(det(X))` on definite matrices."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.language.shapes import fits
from ...kernel.language.terms import ONE, Term, make, zeros
from ..congruence import by_rewriting
from ..matching import Instance, Lemma, is_quick
from ..norms.facts import by_products
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .laws import calls

_MOST_MATRICES = 4


def prove_by_tangents(proof: Proof, goal: Term) -> bool:
    has_logarithm = any(calls(x, ("det",)) for x in calls(goal, ("log",)))
    count = len(calls(goal, ("det",)))
    if goal.op == "=":
        return has_logarithm and _by_logarithms(proof, goal, [])
    if not (has_logarithm or count > 2 or calls(goal, ("trace",))):
        return False
    given = [p for p in proof.premises() if p.op == "=" and p.args[0].op == "det"]
    matrices = list(
        dict.fromkeys(
            x
            for d in calls(make("and", goal, *given), ("det",))
            for x in _factors(d.args[0])
            if x.free
        )
    )
    if not 0 < len(matrices) <= _MOST_MATRICES:
        return False
    orders = [make(">", x, zeros(x.shape)) for x in matrices]
    if not all(is_plausible(proof, order) for order in (goal, *orders)):
        return False
    if not all(proof.establish(order, Effort.NORMAL) for order in orders):
        return False
    facts = [fact for lemma in _tangents(proof, matrices) for fact in lemma.facts()]
    for equation in given:
        logarithms = make("=", *(make("log", side) for side in equation.args))
        if proof.define(logarithms) and proof.step("congruence", logarithms):
            facts.append(Lemma(logarithms))
            facts += Instance(proof, "log_of_one").facts()
    if has_logarithm:
        return _by_logarithms(proof, goal, facts)
    if by_products(proof, goal, facts):
        return True
    small, large = goal.args if goal.op[0] == "<" else goal.args[::-1]
    traces = [f for f in facts if f.formula.op == ">" and calls(goal, ("trace",))]
    for sign in traces:
        sign.justify()
    lemma = Instance(proof, "at_most_by_logs", x=small, y=large)
    *signs, order = lemma.hypotheses
    is_ready = all(is_quick(proof, sign) for sign in signs)
    return is_ready and _by_logarithms(proof, order, facts) and lemma.show()


def _is_product(matrix: Term) -> bool:
    """Of two square matrices."""
    return matrix.op == "mul" and all(fits(x.shape, matrix.shape) for x in matrix.args)


def _factors(matrix: Term) -> list[Term]:
    if _is_product(matrix) or matrix.op == "inv":
        return [x for arg in matrix.args for x in _factors(arg)]
    return [matrix]


def _tangents(proof: Proof, matrices: list[Term]) -> Iterator[Instance]:
    for x in matrices:
        yield Instance(proof, "log_det_below_trace", X=x)
        yield Instance(proof, "log_det_above_trace", X=x)
        yield Instance(proof, "log_det_below_mean", X=x)
    for x, y in combinations(matrices, 2):
        if fits(x.shape, y.shape):
            yield Instance(proof, "log_det_tangent", X=x, Y=y)
            yield Instance(proof, "log_det_tangent", X=y, Y=x)
            yield Instance(proof, "log_dets_below_mean", X=x, Y=y)


def _by_logarithms(proof: Proof, goal: Term, facts: list[Lemma]) -> bool:
    """Once each logarithm of a product of determinants is a sum."""
    for call in calls(goal, ("log",)):
        if step := _expansion(proof, call):
            return by_rewriting(proof, goal, {call: step}, lambda p, g: _by_logarithms(p, g, facts))
    return by_products(proof, goal, facts) if facts else proof.establish(goal, Effort.QUICK)


def _expansion(proof: Proof, call: Term) -> Term | None:
    """What a logarithm equals, by one law of logarithms or of determinants."""
    law = _law_for(proof, call.args[0])
    if not (law and law.applies() and law.show()):
        return None
    value = law.conclusions[0].args[1]
    if call.args[0].op != "det":
        return value
    inner = make("log", value)
    return (
        inner if proof.define(inner) and proof.step("congruence", make("=", call, inner)) else None
    )


def _law_for(proof: Proof, argument: Term) -> Instance | None:
    op, args = argument.op, argument.args
    if op == "det" and _is_product(args[0]):
        return Instance(proof, "det_product", X=args[0].args[0], Y=args[0].args[1])
    if op == "det" and args[0].op == "inv":
        return Instance(proof, "det_of_inverse", X=args[0].args[0])
    if op == "mul" and args[0].is_scalar:
        return Instance(proof, "log_of_product", x=args[0], y=args[1])
    if op == "div" and calls(argument, ("det",)):  # a mean of eigenvalues stays whole
        return Instance(proof, "log_of_quotient", x=args[0], y=args[1])
    if op == "pow":
        return Instance(proof, "log_of_power", x=args[0], a=args[1])
    if op == "exp" or argument is ONE:
        return Instance(proof, "log_of_exp", x=args[0]) if args else Instance(proof, "log_of_one")
    return Instance(proof, "log_of_root", x=args[0]) if op == "sqrt" else None
