"""Derivatives of terms of any shape."""

from __future__ import annotations

from ..errors import Rejected
from ..language.binding import apply, forall, fresh
from ..language.derived import dot
from ..language.differentials import differential
from ..language.shapes import fits
from ..language.terms import ONE, TRUE, ZERO, Term, make
from ..steps import Step, field


def slope_premise(term: Term, function: Term, value: Term, kinks: bool) -> Term:
    """That along every direction, `function` changes as it would with this derivative."""
    point, h = term.args[1], fresh("real", term.args[1].shape)
    if point.is_scalar and not kinks:
        return make("=", differential(function, point, ONE, kinks), value)
    change = dot(value, h) if term.op == "diff" and function.is_scalar else value * h
    return forall(h, TRUE, make("=", differential(function, point, h, kinks), change))


def nearby_premises(term: Term, function: Term, margin: Term) -> dict[str, Term]:
    """That `function` agrees near the point with what is differentiated."""
    point, y = term.args[1], fresh("real", term.args[1].shape)
    alike = make("=", apply(term.args[0], y), apply(function, y))
    return {
        "that `near` is positive at the point": make(">", apply(margin, point), ZERO),
        "that `near` is continuous": forall(
            y, TRUE, make("defined", differential(margin, point, y, kinks=True))
        ),
        "that `like` agrees near the point": forall(y, make(">", apply(margin, y), ZERO), alike),
    }


def differentiate(step: Step) -> Term:
    """A term whose differential is linear in the direction has that derivative."""
    scope = step.scope
    term, value = scope.names.term(field(step.record, "term", str)), step.term("as")
    if term.op not in ("diff", "jacobian") or not fits(term.shape, value.shape):
        raise Rejected("`term` must be a derivative, and `as` must have its shape")
    function, point = term.args
    scope.require_defined(point)
    if "like" in step.record:
        function, margin = (step.function(name, "real", point.shape) for name in ("like", "near"))
        if term.is_random or function.is_random or margin.is_random or not margin.is_scalar:
            raise Rejected("`like` takes nothing random, and `near` is a scalar")
        for name, premise in nearby_premises(term, function, margin).items():
            scope.require(premise, name)
    scope.require_defined(apply(function, point))
    kinks = bool(field(step.record, "kinks", int, 0))
    scope.require(slope_premise(term, function, value, kinks), "the differential")
    return make("=", term, value)
