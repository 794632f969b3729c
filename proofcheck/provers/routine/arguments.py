"""Compares two values of one function by their arguments."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.language.shapes import fits
from ...kernel.language.terms import FORMULAS, Term, make, negation
from ..dispatch import mirrored
from ..proof import Effort, Proof
from ..sums.applying import applied

_Pair = tuple[Term, Term]
_ARITHMETIC = ("add", "neg", "mul", "div", "transpose")


def prove_by_arguments(proof: Proof, goal: Term) -> bool:
    left, right = goal.args
    if _are_products(left, right):
        return proof.define(goal) and _by_factors(proof, goal)
    if goal.op != "=":
        return False
    pairs = list(dict.fromkeys(_differences(left, right)))
    if pairs == [(left, right)] or not proof.define(goal):
        return False
    return all(_equate(proof, *pair) for pair in pairs) and proof.step("congruence", goal)


def _differences(left: Term, right: Term) -> Iterator[_Pair]:
    """The arguments that differ, just inside the innermost functions that the sides share."""
    if left is right:
        return
    is_alike = (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args))
    pairs = [p for p in zip(left.args, right.args, strict=False) if p[0] is not p[1]]
    is_open = is_alike and pairs and all(_may_be_equal(*pair) for pair in pairs)
    if is_open and (left.op not in _ARITHMETIC or all(map(_is_one_function, pairs))):
        yield from (each for pair in pairs for each in _differences(*pair))
    else:
        yield left, right


def _may_be_equal(left: Term, right: Term) -> bool:
    return fits(left.shape, right.shape) and not {left.op, right.op} & {*FORMULAS, "lambda", "oo"}


def _is_one_function(pair: _Pair) -> bool:
    left, right = pair
    return left.op == right.op and left.op not in (*_ARITHMETIC, "var", "num", "apply")


def _equate(proof: Proof, left: Term, right: Term) -> bool:
    equation = make("=", left, right)
    if left.op == right.op == "if" and left.args[1:] == right.args[1:]:
        return proof.cases(left.args[0], equation, partial(_in_one_case, equation))
    return proof.establish(equation, Effort.QUICK) or proof.establish(equation)


def _in_one_case(equation: Term, case: Proof) -> bool:
    """The second condition holds or fails with the first."""
    first, second = (side.args[0] for side in equation.args)
    wanted = second if case.holds(first) else negation(second)
    if wanted is None or not case.establish(wanted):
        return False
    case.note(wanted)
    return case.algebra(equation) or case.establish(equation)


def _are_products(left: Term, right: Term) -> bool:
    return left.op == right.op == "prod" and left.is_scalar and left.args[1:] == right.args[1:]


def _by_factors(proof: Proof, goal: Term) -> bool:
    ordered = mirrored(goal) if goal.op == ">=" else goal
    name = {"=": "product_of_equals", "<=": "product_monotone"}.get(ordered.op)
    (a, m, n), (b, *_) = (side.args for side in ordered.args)
    return name is not None and applied(proof, name, a=a, b=b, m=m, n=n)
