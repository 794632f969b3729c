"""Which hypothesis is met by solving for which variable, and in what order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..kernel.language.binding import fresh, substitute
from ..kernel.language.terms import (
    COMPARISONS,
    ONE,
    ZERO,
    Term,
    gap,
    is_integer,
    make,
    number,
    subterms,
    zeros,
)
from .rewriting import replaced
from .sorts import sort_of


class Bound(NamedTuple):
    """The hypothesis compares `slope*(x - value)` with zero: by `=`, `>` or `>=`."""

    op: str
    slope: Term
    value: Term


class Placement(NamedTuple):
    """How a variable meets the hypotheses whose other variables come before it."""

    variable: Term
    solution: Term | None  # what an equation makes it
    bounds: list[Bound]
    linear: list[Term]  # gaps that must vanish, and are affine in its entries
    own: list[Term]  # hypotheses on it alone, which are met by choice
    unmet: int  # how many hypotheses are left to chance
    hypotheses: Sequence[Term]  # all that it answers for

    @property
    def solves_equation(self) -> bool:
        return self.solution is not None or bool(self.linear)


def placements(variables: Sequence[Term], hypotheses: Sequence[Term]) -> list[Placement]:
    """Built from the end: last comes a variable that can answer for all its hypotheses. Among
    equals, that is the later in `variables`."""
    left, waiting, order = list(variables), list(hypotheses), []
    while left:
        options = [_placement(x, [h for h in waiting if x in h.free]) for x in reversed(left)]
        best = max(options, key=lambda p: (p.solution is not None, p.solves_equation, -p.unmet))
        order.append(best)
        left.remove(best.variable)
        waiting = [h for h in waiting if best.variable not in h.free]
    return order[::-1]


def _placement(x: Term, hypotheses: Sequence[Term]) -> Placement:
    solution, bounds, linear, own, unmet = None, [], [], [], 0
    for hypothesis in hypotheses:
        is_own = all(other is x or other.data[1] == "dim" for other in hypothesis.free)
        is_equation = hypothesis.op == "="
        is_solvable = hypothesis.op in COMPARISONS and hypothesis.op != "!="
        is_solvable &= sort_of(x).is_matrix and not _states_symmetry(hypothesis, x)
        bound = _bound(hypothesis, x) if is_solvable else None
        if bound and is_equation and solution is None:
            solution = bound.value
        elif bound and not is_equation and (x.is_scalar or not _is_sign(hypothesis, x)):
            bounds.append(bound)
        elif is_solvable and is_equation and is_affine(gap(hypothesis), x):
            linear.append(gap(hypothesis))
        elif is_solvable and is_equation and solution is None and _is_quadratic(hypothesis, x):
            solution = _larger_root(gap(hypothesis), x)
        elif is_solvable and is_equation and solution is None and _inverted(hypothesis, x):
            solution = _inverted(hypothesis, x)
        elif is_own:
            own.append(hypothesis)
        else:
            unmet += 1
    return Placement(x, solution, bounds, linear, own, unmet, hypotheses)


def solved_for(comparison: Term, x: Term) -> Term | None:
    """The value of x that makes the sides equal, if they are affine in it."""
    bound = _bound(comparison, x) if comparison.op in COMPARISONS else None
    return bound.value if bound else None


def _inverted(equation: Term, x: Term) -> Term | None:
    """Solves an equation in which x stands under one logarithm, exponential, root or power."""
    for term in subterms(equation):
        op, y = term.op, fresh("real")
        is_power = op == "pow" and term.args[1].op == "num" and term.args[1] is not ZERO
        if term.is_scalar and x in term.free and (op in ("log", "exp", "sqrt") or is_power):
            outer = replaced(equation, {term: y})
            value = None if x in outer.free else solved_for(outer, y)
            if value is None:
                continue
            if op in ("log", "exp"):
                value = make("exp" if op == "log" else "log", value)
            elif is_power and term.args[1] is number(2):
                value = make("sqrt", value)
            else:
                value = value ** (ONE / term.args[1] if is_power else number(2))
            inner = make("=", term.args[0], value)
            return solved_for(inner, x) or _inverted(inner, x)
    return None


def _states_symmetry(hypothesis: Term, x: Term) -> bool:
    return hypothesis.op == "=" and set(hypothesis.args) == {x, make("transpose", x)}


def _is_sign(hypothesis: Term, x: Term) -> bool:
    return gap(hypothesis) is x


def _is_quadratic(equation: Term, x: Term) -> bool:
    return x.is_scalar and equation.args[0].is_scalar and degree(gap(equation), x) == 2


def _larger_root(polynomial: Term, x: Term) -> Term:
    below, c, above = (substitute(polynomial, {x: number(at)}) for at in (-1, 0, 1))
    two = number(2)
    a = (above + below) / two - c
    centre = (below - above) / (number(4) * a)
    return centre + make("sqrt", centre**two - c / a)


def _bound(hypothesis: Term, x: Term) -> Bound | None:
    difference = gap(hypothesis)
    slope = _slope(difference, x)
    if slope is None or slope is ZERO:
        return None
    value = -substitute(difference, {x: zeros(x.shape)}) / slope
    for side, other in (hypothesis.args, hypothesis.args[::-1]):
        if side is x and x not in other.free:
            value = other  # as the author wrote it, since it may stand in the evidence
    return Bound(hypothesis.op.replace("<", ">"), slope, value)


def _slope(term: Term, x: Term) -> Term | None:
    """The scalar c, if the term is plainly c*x plus something without x."""
    if term is x or x not in term.free:
        return ONE if term is x else ZERO
    op, args = term.op, term.args
    if op in ("add", "neg"):
        slopes = [_slope(arg, x) for arg in args if x in arg.free]
        return None if None in slopes else make(op, *(s for s in slopes if s))
    if op in ("mul", "div"):
        inner, factor = args if x in args[0].free or op == "div" else args[::-1]
        if x not in factor.free and factor.is_scalar and (slope := _slope(inner, x)):
            return make(op, slope, factor)
    return None


def is_affine(term: Term, x: Term) -> bool:
    return degree(term, x) <= 1


def degree(term: Term, x: Term) -> float:
    """A bound on the degree in the entries of x; infinite if the term is no polynomial in them."""

    @cache
    def of(node: Term) -> float:
        if node is x or x not in node.free:
            return node is x
        op, args = node.op, node.args
        if op in ("add", "neg", "transpose", "blocks", "trace", "vec", "diag"):
            return max(map(of, args))
        if op == "if" and x not in args[0].free:
            return max(map(of, args[1:]))
        if op in ("mul", "dot", "kron", ".*"):
            return of(args[0]) + of(args[1])
        if op == "div" and x not in args[1].free:
            return of(args[0])
        if op == "pow" and args[1].op == "num" and is_integer(args[1]) and 0 < args[1].data < 99:
            return of(args[0]) * int(args[1].data)
        return math.inf

    return of(term)
