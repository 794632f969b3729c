"""Induction, the mean value theorem, and bisection of a box."""

from __future__ import annotations

from fractions import Fraction

from ..errors import Rejected
from ..language.binding import apply, between, forall, fresh, integer_range, shifted
from ..language.derivatives import continuity_conditions, derivative
from ..language.terms import ZERO, Term, conjuncts, gap, is_integer, make
from ..numerics.boxes import HIGHEST_ORDER, MODEL_LEAF, Box, Ranges, halves
from ..numerics.evaluate import Evaluator
from ..numerics.intervals import bounds
from ..steps import Step, field, typed
from .enclosure import evaluator_for, order_of


def _require_all(step: Step, premises: dict[str, Term]) -> None:
    for name, premise in premises.items():
        step.scope.require(premise, name)


def induction_premises(goal: Term) -> dict[str, Term]:
    """For `P(k) for k >= low`, or `for low <= k <= high`."""
    low, high = integer_range(goal)
    if not is_integer(low):
        raise Rejected("an induction starts at an integer")
    k = fresh("integer")
    guard, body = apply(goal.args[0], k).args
    within = [] if high is None else [make("<=", shifted(k, 1), high)]
    following = apply(goal.args[0], shifted(k, 1)).args[1]
    return {
        "that the start is defined": make("defined", low),
        "the base case": apply(goal.args[0], low).args[1],
        "the induction step": forall(k, make("and", guard, *within, body), following),
    }


def induction(step: Step) -> Term:
    """What holds at the start, and at k + 1 whenever it holds at k, holds over the range."""
    _require_all(step, induction_premises(step.shows))
    return step.shows


def monotone_premises(function: Term, low: Term, high: Term, strict: bool) -> dict[str, Term]:
    x = fresh("real")
    value = apply(function, x)
    if not (value.is_scalar and low.is_scalar and high.is_scalar):
        raise Rejected("only a scalar function of a scalar is monotone")
    continuous = make("and", make("defined", value), *continuity_conditions(value, x))
    rising = make(">" if strict else ">=", derivative(value, x), ZERO)
    return {
        "the order of the ends": make("<" if strict else "<=", low, high),
        "that the function is continuous": forall(x, between(low, x, high), continuous),
        "the sign of the derivative": forall(x, between(low, x, high, "<"), rising),
    }


def monotone(step: Step) -> Term:
    """A function that is continuous on [low, high], and rises inside it, is greater at high."""
    function = step.function("function", "real")
    low, high, strict = step.term("low"), step.term("high"), step.shows.op in ("<", ">")
    _require_all(step, monotone_premises(function, low, high, strict))
    return make("<" if strict else "<=", apply(function, low), apply(function, high))


def _opened_box(formula: Term) -> tuple[list[Term], Box, Term]:
    """The variables, box and order of `ORDER for real x where a <= x <= b for real y ...`."""
    variables: list[Term] = []
    sides: list[tuple[Fraction, Fraction]] = []
    while formula.op == "forall" and formula.args[0].args[0].is_scalar:
        variables.append(fresh("real"))
        guard, formula = apply(formula.args[0], variables[-1]).args
        terms = [side for part in conjuncts(guard) if part.op == "<=" for side in part.args]
        if len(terms) != 4 or guard is not between(terms[0], variables[-1], terms[3]):
            raise Rejected("each guard must read `a <= x <= b`")
        ends = [Evaluator().number(end) for end in (terms[0], terms[3])]
        if not (isinstance(ends[0], Fraction) and isinstance(ends[1], Fraction)):
            raise Rejected("the ends of a box must be rational")
        sides.append((min(ends[0], ends[1]), ends[1]))
    if formula.op not in ("<", "<=", ">", ">=") or not formula.args[0].is_scalar:
        raise Rejected("a box shows one order between scalars")
    return variables, tuple(sides), formula


def box(step: Step) -> Term:
    """An order holds on a box if intervals show it on each piece.

    `tree` lists the pieces depth first: -1 - i halves side i, and n >= 0 is a leaf of order n.
    In one variable, `MODEL_LEAF` is a leaf for a Taylor model of degree `order`.
    """
    if step.shows.free:
        raise Rejected("a box has no variables but those that range over it")
    variables, whole, order = _opened_box(step.shows)
    ranges, pieces = Ranges(evaluator_for(step.record, step.cited), variables), [whole]
    for entry in field(step.record, "tree", list):
        is_model = typed(entry, int, "an entry") == MODEL_LEAF and len(variables) == 1
        if not pieces or not (is_model or -len(variables) <= entry <= HIGHEST_ORDER):
            raise Rejected("the tree is malformed")
        piece = pieces.pop()
        if entry < 0:
            pieces += halves(piece, -1 - entry)[::-1]
            continue
        if is_model:
            lowest = bounds(ranges.by_model(gap(order), piece, order_of(step.record)))[0]
        else:
            lowest = bounds(ranges.lower_bound(gap(order), piece, entry))[0]
        if lowest < 0 or (lowest == 0 and order.op in ("<", ">")):
            raise Rejected("intervals do not show the order on a piece")
    if pieces:
        raise Rejected("the tree leaves out a piece")
    return step.shows
