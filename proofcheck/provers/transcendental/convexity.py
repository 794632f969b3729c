"""Jensen's inequality, for a sum of powers with one exponent."""

from __future__ import annotations

from ...kernel.language.terms import ONE, ZERO, Term, gap, make
from ..matching import Instance, is_quick
from ..proof import Proof
from .exp_polynomials import collected, has_sign, order, tidied, varying_calls
from .laws import by_laws
from .samples import values

_MOST_POWERS = 8


def prove_by_convex_powers(proof: Proof, goal: Term) -> bool:
    """Puts the power of their weighted mean in place of several powers."""
    key = proof.scope.normal.key
    powers = [call for call in varying_calls(goal) if call.op == "pow" and call.args[0].free]
    if not 2 < len(powers) <= _MOST_POWERS or values(proof, gap(goal)).negative.any():
        return False
    for exponent in dict.fromkeys(power.args[1] for power in powers):
        alike = {key(power) for power in powers if key(power.args[1]) == key(exponent)}
        sign = values(proof, exponent - ONE).sign
        groups = collected(proof, gap(goal), lambda atom, alike=alike: key(atom) in alike)  # type: ignore[misc]
        weights = {
            power: weight if sign > 0 else tidied(proof, -weight)
            for power, weight in groups.items()
            if key(power) in alike and values(proof, weight).sign == sign
        }
        if sign and len(weights) > 1 and _by_tangents(proof, goal, weights, exponent, sign > 0):
            return True
    return False


def _by_tangents(
    proof: Proof, goal: Term, weights: dict[Term, Term], p: Term, is_convex: bool
) -> bool:
    total = make("add", *weights.values())
    mean = tidied(proof, make("add", *(w * power.args[0] for power, w in weights.items())) / total)
    name = "convex_power_tangent" if is_convex else "concave_power_tangent"
    lines = [Instance(proof, name, x=power.args[0], a=mean, p=p) for power in weights]
    slacks = [w * gap(line.conclusions[0]) for w, line in zip(weights.values(), lines, strict=True)]
    rest = tidied(proof, gap(goal) - make("add", *slacks))
    if values(proof, rest).negative.any() or not all(
        has_sign(proof, w, is_strict=False) for w in weights.values()
    ):
        return False
    if not (is_convex or has_sign(proof, mean)):
        is_zero = make("=", mean, ZERO)
        is_open = not (is_quick(proof, is_zero) or proof.holds(make("!=", mean, ZERO)))
        return is_open and proof.define(mean) and proof.cases(is_zero, goal)
    return (
        all(line.show() for line in lines)
        and proof.establish(order(rest, goal.op in ("<", ">")))
        and by_laws(proof, goal, make("add", rest, *slacks))
    )
