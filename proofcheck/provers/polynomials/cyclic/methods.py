"""The methods for symmetric and cyclic inequalities, and the goals that they take."""

from __future__ import annotations

from functools import partial

from ....kernel.language.terms import Term, gap, subterms
from ...proof import Effort, Proof
from ...work import MILLION, within, work_left
from ..positivstellensatz import prove_positive
from .points import Points, in_order, is_cyclic
from .roots import Reduction
from .summands import has_roots
from .tangent_line import by_tangent_line

_ALGEBRAIC = {"var", "num", "add", "neg", "mul", "div", "pow", "sqrt"}
_ELEMENTARY = _ALGEBRAIC | {"exp", "log"}
_MOST_VARIABLES = 12
_SHARE = 0.75
_FEWEST_POINTS = 20
_WORK_FOR_SQUARES = MILLION // 5


def _is_made_of(term: Term, operators: set[str]) -> bool:
    return all(
        part.op in operators
        and part.is_scalar
        and (part.op != "var" or part.data[1] == "real")
        and (part.op != "pow" or part.args[1].op == "num")
        for part in subterms(term)
    )


def _points(proof: Proof, goal: Term) -> Points | None:
    points = Points(proof, in_order(goal))
    return points if len(points.rows) >= _FEWEST_POINTS and points.admit(goal) else None


def _has_many_denominators(goal: Term) -> bool:
    below = (part.args[1] for part in subterms(goal) if part.op == "div")
    return len(goal.free) > 2 and len({term for term in below if term.free and term.args}) > 2


def prove_cyclic_fractions(proof: Proof, goal: Term) -> bool:
    """Ahead of the methods that reduce the gap by the equations, which is dear for these."""
    return _has_many_denominators(goal) and _prove_cyclic(proof, goal)


def prove_cyclic(proof: Proof, goal: Term) -> bool:
    return not _has_many_denominators(goal) and _prove_cyclic(proof, goal)


def _prove_cyclic(proof: Proof, goal: Term) -> bool:
    subject = gap(goal)
    if not 3 <= len(goal.free) <= _MOST_VARIABLES or goal.is_random:
        return False
    if not (_is_made_of(subject, _ELEMENTARY) and is_cyclic(subject)):
        return False
    is_algebraic = _is_made_of(subject, _ALGEBRAIC)
    if is_algebraic and not has_roots(subject):  # a sum of squares is the better proof to read
        if within(_WORK_FOR_SQUARES, lambda: prove_positive(proof, goal, Effort.NORMAL)):
            return True
    points = _points(proof, goal)
    if points is None:
        return False
    ways = [partial(Reduction(proof, points).solve, goal)] * is_algebraic
    ways.insert(len(goal.free) <= 3, partial(by_tangent_line, proof, goal, points))
    return any(within(_SHARE * work_left(), way) for way in ways)


def prove_by_differences(proof: Proof, goal: Term) -> bool:
    """The same reductions, for the claim's own goal if it has two variables or no symmetry."""
    subject = gap(goal)
    if not 2 <= len(goal.free) <= 4 or goal.is_random or len(proof.search.open_goals) > 1:
        return False
    if not _is_made_of(subject, _ALGEBRAIC) or (len(goal.free) > 2 and is_cyclic(subject)):
        return False
    points = _points(proof, goal)
    return bool(points and within(work_left() / 2, lambda: Reduction(proof, points).solve(goal)))
