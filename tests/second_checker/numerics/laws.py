"""Equations that give values to functions and to the operators on them."""

from ..language.binding import opened
from ..language.shapes import OPERATORS_ON_FUNCTIONS
from ..language.terms import conjuncts, fresh
from . import matrices
from .intervals import Unsettled

_in_use = []


def laws_among(formulas, variables=(), guards=()):
    """For each law: its variables, its guards and its two sides."""
    laws = []
    for formula in (part for whole in formulas for part in conjuncts(whole)):
        if formula.op == "all" and formula.args[0].data.kind == "real":
            var = fresh(formula.args[0].data)
            guard, body = opened(formula.args[0], var).args
            laws += laws_among([body], (*variables, var), (*guards, guard))
        elif formula.op == "=" and formula.args[0].op in ("apply", *OPERATORS_ON_FUNCTIONS):
            left = formula.args[0]
            is_general = all(
                var in left.args and var.data not in left.args[0].free for var in variables
            )
            if is_general and not any(part.random for part in (formula, *guards)):
                laws.append((variables, guards, *formula.args))
    return laws


def by_law(evaluator, term):
    points = [evaluator.value(arg) for arg in term.args[1:]]
    for law in evaluator.laws:
        variables, guards, left, right = law
        if left.op == term.op and left.args[0] is term.args[0] and law not in _in_use:
            places = list(zip(left.args[1:], points, strict=True))
            inner = evaluator.at({arg: point for arg, point in places if arg in variables})
            _in_use.append(law)
            try:
                if _applies(inner, variables, guards, places):
                    return inner.value(right)
            except Unsettled:
                continue
            finally:
                _in_use.pop()
    raise Unsettled("no law gives a value")


def _applies(evaluator, variables, guards, places):
    for arg, point in places:
        value = evaluator.value(arg)
        is_own = arg in variables and value is point
        if not is_own and matrices.is_nonzero(matrices.subtract(value, point)):
            return False
    return all(map(evaluator.is_true, guards))
