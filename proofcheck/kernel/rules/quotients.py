"""Limits with variables, from derivatives in t = 1/k at t = 0."""

from __future__ import annotations

from ..errors import Rejected
from ..language.binding import apply, bind, fresh
from ..language.differentials import differential
from ..language.terms import ONE, ZERO, Term, make
from ..steps import Step, field

HIGHEST_ORDER = 6


def _derivatives_at_zero(function: Term, order: int) -> list[Term]:
    """Where all of them are defined, the function is `order` times differentiable at 0."""
    t, values = fresh("real"), [apply(function, ZERO)]
    for _ in range(order):
        function = bind([t], differential(function, t, ONE, kinks=False))
        values.append(apply(function, ZERO))
    return values


def hospital_premises(
    term: Term, above: Term, below: Term, outer: Term, order: int, ratio: Term
) -> dict[str, Term]:
    tops, bottoms = (_derivatives_at_zero(part, max(order, 1)) for part in (above, below))
    slope = differential(outer, ratio, ONE, kinks=False)
    smooth = [*tops, *bottoms, apply(outer, ratio), slope]
    k = fresh("integer")
    form = apply(outer, apply(above, ONE / k) / apply(below, ONE / k))
    lower = [make("=", value, ZERO) for value in tops[:order] + bottoms[:order]]
    return {
        "that the functions are smooth": make("and", *(make("defined", x) for x in smooth)),
        "that the lower derivatives vanish": make("and", *lower),
        "that the last derivative of `below` is not 0": make("!=", bottoms[order], ZERO),
        "the `ratio` of the last derivatives": make("=", tops[order], ratio * bottoms[order]),
        "the form of the terms": make(
            "eventually", bind([k], make("=", apply(term.args[0], k), form))
        ),
    }


def hospital(step: Step) -> Term:
    """A quotient tends to that of the first derivatives that do not vanish, by Taylor's formula."""
    term = step.scope.names.term(field(step.record, "term", str))
    above, below, outer = (step.function(name, "real") for name in ("above", "below", "outer"))
    ratio, order = step.term("ratio"), field(step.record, "order", int)
    parts = term, above, below, outer, ratio
    if term.op != "limit" or any(part.is_random or not part.is_scalar for part in parts):
        raise Rejected("`term` must be a limit, and every field a scalar that is not random")
    if not 0 <= order <= HIGHEST_ORDER:
        raise Rejected(f"`order` must be from 0 to {HIGHEST_ORDER}")
    for name, premise in hospital_premises(term, above, below, outer, order, ratio).items():
        step.scope.require(premise, name)
    return make("=", term, apply(outer, ratio))
