"""Linearity of the mean, with what is known taken out. The other laws are in `axioms/`."""

from __future__ import annotations

from .. import limits
from ..errors import Rejected
from ..language.binding import apply, between, bind, fresh
from ..language.terms import Term, make
from ..randomness import is_known
from ..scope import Scope
from ..steps import Step


def linearity(step: Step) -> Term:
    """A mean equals the same form with the mean moved inward as far as it goes."""
    mean = step.term("term")
    if mean.op not in ("E", "given"):
        raise Rejected("`term` must be a mean")
    return make("=", mean, moved_inward(step.scope.sure, mean))


def moved_inward(scope: Scope, mean: Term) -> Term:
    time = mean.args[1:]

    def is_fixed(term: Term, scope: Scope) -> bool:
        return is_known(scope, term, *time) if time else not term.is_random

    def moved(term: Term, scope: Scope) -> Term:
        limits.spend(5)
        op, args = term.op, term.args
        if is_fixed(term, scope):
            return term
        if op in ("add", "neg", "transpose", "trace", "blocks"):
            return make(op, *(moved(arg, scope) for arg in args), data=term.data)
        if op in ("mul", "div", "entry") and all(is_fixed(arg, scope) for arg in args[1:]):
            return make(op, moved(args[0], scope), *args[1:])
        if op == "mul" and is_fixed(args[0], scope):
            return args[0] * moved(args[1], scope)
        if op == "sum" and not (args[1].is_random or args[2].is_random):  # it is a finite one
            k = fresh("integer")
            body = moved(apply(args[0], k), scope.assuming([between(args[1], k, args[2])]))
            return make(op, bind([k], body), *args[1:])
        return make(mean.op, term, *time)

    return moved(mean.args[0], scope)
