"""Hypotheses such as `f(y) + h(y) >= low for y in C`, which are shown at a minimizer."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.language import relations
from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import ONE, TRUE, Term, gap, make, subterms


class LowerBound(NamedTuple):
    formula: Term  # with its quantifier
    weights: dict[Term, Term]  # of each function in the sum
    region: Term | None
    point: Term | None  # the minimizer, if the bound names it

    def gap_at(self, point: Term) -> Term:
        return gap(apply(self.formula.args[0], point).args[1])


def lower_bound(hypothesis: Term) -> LowerBound | None:
    formula = relations.minimizer(*hypothesis.args) if hypothesis.op == "minimizer" else hypothesis
    if formula.op != "forall" or formula.args[0].args[0].is_scalar:
        return None
    y = fresh("real", formula.args[0].args[0].shape)
    guard, body = apply(formula.args[0], y).args
    region = guard.args[0].args[0] if guard.op == "=" and guard.args[0].op == "call" else None
    if guard is not (make("=", make("call", region, y), y) if region else TRUE):
        return None
    weights: dict[Term, Term] = {}
    if body.op not in ("<=", ">=") or not _collect(gap(body), ONE, y, weights):
        return None
    calls = (t for t in subterms(body) if t.op == "call" and t.args[0] in weights)
    point = next((t.args[1] for t in calls if y not in t.free), None)
    return LowerBound(formula, weights, region, point)


def _collect(term: Term, weight: Term, y: Term, weights: dict[Term, Term]) -> bool:
    """Whether the term depends on y only through a weighted sum of values there."""
    op, args = term.op, term.args
    if y not in term.free:
        return True
    if op == "call" and args[1] is y and term.is_scalar:
        weights[args[0]] = weights[args[0]] + weight if args[0] in weights else weight
        return True
    if op in ("add", "neg"):
        return all(_collect(arg, -weight if op == "neg" else weight, y, weights) for arg in args)
    if op in ("mul", "div") and args[1].is_scalar and y not in args[1].free:
        return _collect(args[0], make(op, weight, args[1]), y, weights)
    if op == "mul" and args[0].is_scalar and y not in args[0].free:
        return _collect(args[1], weight * args[0], y, weights)
    return False
