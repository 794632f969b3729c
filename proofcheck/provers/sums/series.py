"""A series of nonnegative terms is bounded by bounding its partial sums."""

from __future__ import annotations

from functools import partial
from operator import is_

from ...kernel.language.terms import INFINITY, ZERO, Term, gap, make, subterms
from ..dispatch import ORDERS
from ..induction.families import index_of, start_of
from ..induction.principle import Solver
from ..proof import Effort, Proof
from .applying import applied, conclusion
from .pieces import multiplied_out, pieces_of, sums_in


def series_in(*terms: Term) -> list[Term]:
    """Those with variables. The others are enclosed."""
    found = (t for whole in terms for t in subterms(whole) if t.op == "sum" and t.is_scalar)
    return list(dict.fromkeys(t for t in found if t.args[2] is INFINITY and t.free))


def note_partial_sums(proof: Proof, goal: Term) -> None:
    """Each series that is known to be defined is above its sums up to the goal's limits."""
    for series in filter(proof.scope.is_defined, series_in(goal, *proof.premises())):
        for high in dict.fromkeys(
            map(index_of, sums_in(goal)) if sums_in(goal) else [start_of(series)]
        ):
            values = {"a": series.args[0], "m": series.args[1], "n": high}
            fact = conclusion("partial_sum_below_series", **values)
            if fact in proof.premises():
                continue
            if not applied(proof, "partial_sum_below_series", **values):
                break
            proof.note(fact)


def by_partial_sums(proof: Proof, goal: Term, solve: Solver) -> bool:
    """For a goal that bounds a multiple of a series from above."""
    for series in series_in(goal) if goal.op in ORDERS and gap(goal).is_scalar else ():
        shares = (piece.split(partial(is_, series)) for piece in pieces_of(proof, gap(goal)))
        weights = [weight for weight, factor in shares if factor is series]
        if not weights:
            continue
        weight = multiplied_out(proof, -make("add", *weights))
        bound = multiplied_out(proof, (gap(goal) + weight * series) / weight)
        if series in subterms(bound) or not proof.establish(make(">", weight, ZERO), Effort.QUICK):
            continue
        values = {"a": series.args[0], "m": series.args[1], "B": bound}
        if proof.define(bound) and applied(proof, "series_at_most", solve, **values):
            if proof.algebra(goal, weight * gap(conclusion("series_at_most", **values))):
                return True
    return False
