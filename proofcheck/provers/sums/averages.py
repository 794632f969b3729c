"""Weighted averages: a division by the total weight is cleared, and Jensen's inequality applied."""

from __future__ import annotations

from functools import partial

from ...kernel.language.binding import bind, fresh
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, subterms
from ..congruence import by_rewriting
from ..induction.principle import Solver
from ..proof import Proof
from .applying import applied, conclusion
from .differences import Guesses, with_gap
from .estimates import noted
from .named import named_totals
from .pieces import multiplied_out, pieces_of, summand_of, sums_in


def by_clearing(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """Multiplies the goal by a sum that it divides by."""
    divisors = (t.args[1] for t in subterms(goal) if t.op == "div")
    totals = {*sums_in(goal), *(premise.args[0] for premise in named_totals(proof, goal))}
    for divisor in dict.fromkeys(t for t in divisors if t in totals):
        yield partial(_cleared, proof, goal, divisor, solve)


def _cleared(proof: Proof, goal: Term, divisor: Term, solve: Solver) -> bool:
    cleared = with_gap(goal, multiplied_out(proof, divisor * gap(goal)))
    if not proof.establish(make(">", divisor, ZERO)):
        return False
    names = {premise.args[0]: premise.args[1] for premise in named_totals(proof, cleared)}
    is_shown = by_rewriting(proof, cleared, names, solve) or solve(proof, cleared)
    return is_shown and proof.algebra(goal, gap(cleared) / divisor)


def by_jensen(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """For a convex function at a multiple of a sum of points."""
    for value in (t for t in subterms(goal) if t.op == "call" and t.free <= goal.free):
        function, point = value.args
        wholes = [whole for whole in sums_in(point) if whole.shape == point.shape]
        if len(wholes) == 1 and not point.is_scalar and proof.holds(make("convex", function)):
            (whole,), k = wholes, fresh("integer")
            outside, inside = pieces_of(proof, point), pieces_of(proof, summand_of(whole, k))
            if len(outside) == len(inside) == 1:
                factor, _ = outside[0].split(lambda _: False)
                weight, each = inside[0].split(lambda _: False)
                values = {"w": bind([k], weight), "x": bind([k], each), "v": whole.args[0]}
                values |= {"f": function, "m": whole.args[1], "n": whole.args[2]}
                values["s"] = multiplied_out(proof, ONE / factor)
                yield partial(_jensen, proof, goal, values, solve)


def _jensen(proof: Proof, goal: Term, values: dict[str, Term], solve: Solver) -> bool:
    fact = conclusion("jensen", **values)
    weights = make("=", make("sum", values["w"], values["m"], values["n"]), values["s"])
    if fact in proof.premises() or not noted(proof, weights, solve):
        return False
    if not applied(proof, "jensen", **values):
        return False
    proof.note(fact)
    respelled = with_gap(goal, gap(goal))  # the goal itself is open, and would get no guesses
    return solve(proof, respelled) and proof.algebra(goal, gap(goal))
