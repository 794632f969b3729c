"""Which results a picture helps, and the points of that picture. It is never evidence.

The sides of a relation come from the kernel's interval arithmetic, so a small gap between large
sides is no rounding error. The work is counted and not timed, so the load does not change a page.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from ...kernel import limits
from ...kernel.errors import KernelError, TooLarge, Undecided
from ...kernel.language.names import Names
from ...kernel.language.statement import Statement
from ...kernel.language.terms import (
    COMPARISONS,
    INFINITY,
    ZERO,
    Term,
    conjuncts,
    gap,
    make,
    subterms,
)
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import Number, bounds
from ...results import Result
from ..counterexample import failure

_WORK = 600_000  # of the kernel's units, for one picture
_DIGITS = 30
_STEPS = 100  # across the range of a real variable
_TERMS = 30  # across the range of an integer variable
_FEWEST_POINTS = 6
_MOST_CURVES = 4
_VISIBLE = 0.03  # the least gap that the eye sees, as a share of the height
_ZOOMS = 10
_ORDERS = ("<", "<=", ">", ">=")

Point = tuple[float, float | None]  # no height where a term is undefined or a hypothesis fails


class Picture(NamedTuple):
    kind: str  # sides, gap, terms or sums
    terms: Sequence[Term]
    curves: list[list[Point]]  # one for each term
    names: Names
    variable: Term | None = None
    is_discrete: bool = True
    mark: float | None = None  # where the counterexample is
    held: Sequence[tuple[str, str]] = ()  # the other variables, and their values there
    level: float | None = None  # the limit, as it was claimed or found
    exact: Term | None = None  # the same as a term
    is_settled: bool = True


def picture(result: Result) -> Picture | None:
    try:
        with limits.metered(_WORK):
            return _of_value(result) if result.claim.kind == "value" else _of_claim(result)
    except (KernelError, OverflowError):  # too costly, too large, or with nothing to evaluate
        return None


def _of_value(result: Result) -> Picture | None:
    names = Statement(result.claim.statement()[:-1]).names
    found = result.lower or result.estimate
    term = names.term(result.claim.shows[0])
    if not found or not _is_limit(term):
        return None
    return _approach(term, names, float(found), _exact(term, names, result.own_certificate))


def _of_claim(result: Result) -> Picture | None:
    statement = Statement(result.claim.statement())
    if result.verdict == "refuted" and result.certificate and statement.variables:
        return _of_counterexample(result)
    relations = [c for c in statement.conclusions if c.op in COMPARISONS and c.args[0].is_scalar]
    for relation in relations:
        for side, other in (relation.args, relation.args[::-1]):
            if _is_limit(side) and not relation.free:
                level = _height(Evaluator(_DIGITS), other)
                drawn = _approach(side, statement.names, level, other)
                is_the_limit = relation.op == "=" and result.verdict == "proved"
                return drawn and drawn._replace(is_settled=drawn.is_settled or not is_the_limit)
    orders = [relation for relation in relations if relation.op in _ORDERS]
    free = frozenset().union(*(order.free for order in orders))
    if len(free) != 1 or not _is_number(variable := next(iter(free))):
        return None
    if any(variable in h.free and len(h.free) > 1 for h in statement.hypotheses):
        return None
    return _Slice(statement, variable, {}, None).picture(orders)


def _of_counterexample(result: Result) -> Picture | None:
    assert result.certificate
    found = failure(result.certificate)
    statement, relation = found.statement, found.formula
    if relation.op not in COMPARISONS or not all(map(_is_number, statement.variables)):
        return None
    if not relation.args[0].is_scalar or found.undefined is not None:
        return None
    values = {
        x: Evaluator(_DIGITS).number(Names().term(found.point[x.data[0]]))
        for x in statement.variables
    }
    for variable in (x for x in statement.variables if x in relation.free):
        others = {x: value for x, value in values.items() if x is not variable}
        place = Fraction(bounds(values[variable])[0])
        if drawn := _Slice(statement, variable, others, place).picture([relation]):
            held = [(x.data[0], found.point[x.data[0]]) for x in others if x in relation.free]
            return drawn._replace(held=held)
    return None


def _is_number(variable: Term) -> bool:
    return variable.is_scalar and variable.data[1] in ("real", "integer")


def _is_limit(term: Term) -> bool:
    return term.op == "limit" or (term.op == "sum" and term.args[2] is INFINITY)


def _height(evaluator: Evaluator, term: Term) -> float | None:
    try:
        low, high = map(float, bounds(evaluator.number(term)))
    except TooLarge:
        raise
    except (Undefined, Undecided, OverflowError):
        return None
    is_sharp = math.isclose(low, high, rel_tol=1e-6, abs_tol=1e-25)
    return low if is_sharp and abs(low) < 1e100 else None


def _approach(term: Term, names: Names, level: float | None, exact: Term | None) -> Picture | None:
    """The terms of a sequence, or the partial sums of a series, until they settle."""
    if not _is_limit(term) or not term.is_scalar or term.free:
        return None
    if level is None or not abs(level) < 1e100:
        return None
    from .sequences import approach, is_settled  # it loads numpy and mpmath

    points = approach(term, level)
    if len(_heights([points])) < _FEWEST_POINTS:
        return None
    drawn = Picture("sums" if term.op == "sum" else "terms", [term], [points], names)
    return drawn._replace(level=level, exact=exact, is_settled=is_settled(points, level))


def _exact(term: Term, names: Names, certificate: Mapping[str, Any] | None) -> Term | None:
    """What a step of the proof shows the term to equal, before it is rounded to decimals."""
    for step in certificate["evidence"]["steps"] if certificate else ():
        with suppress(KernelError):
            facts = conjuncts(names.formula(step["shows"]))
            for fact in (f for f in facts if f.op in ("=", "<=") and term in f.args):
                other = fact.args[fact.args[0] is term]
                is_equal = fact.op == "=" or make("<=", *fact.args[::-1]) in facts
                if is_equal and not any(map(_is_limit, subterms(other))):
                    return other
    return None


def _heights(curves: Sequence[Sequence[Point]]) -> list[float]:
    return [y for curve in curves for _, y in curve if y is not None]


def vertical_range(curves: Sequence[Sequence[Point]], mark: float | None) -> tuple[float, float]:
    """All the heights, unless a pole would flatten the rest. The counterexample is always in."""
    heights = sorted(_heights(curves))
    cut = len(heights) // 16
    low, high = heights[cut], heights[-1 - cut]
    reach = (high - low) / 2 or math.inf
    marked = [y for curve in curves for x, y in curve if x == mark and y is not None]
    low, high = max(heights[0], low - reach), min(heights[-1], high + reach)
    return min([low, *marked]), max([high, *marked])


class _Slice:
    """A claim along one variable, with the others held."""

    def __init__(
        self,
        statement: Statement,
        variable: Term,
        others: Mapping[Term, Number],
        mark: Fraction | None,
    ) -> None:
        self._names, self._variable, self._mark = statement.names, variable, mark
        self._hypotheses = [h for h in statement.hypotheses if variable in h.free]
        self._evaluator = Evaluator(_DIGITS, {x: [[value]] for x, value in others.items()})
        self._is_discrete = variable.data[1] == "integer"

    def picture(self, relations: Sequence[Term]) -> Picture | None:
        """Both sides; or their difference, magnified, where the eye could not tell them apart."""
        low, high = self._window()
        sides = list(dict.fromkeys(side for relation in relations for side in relation.args))
        drawn = self._drawn("sides", sides[:_MOST_CURVES], low, high)
        if drawn is None or _shows_gap(drawn):
            return drawn
        kind = "sides" if ZERO in relations[0].args else "gap"
        terms = list(relations[0].args) if kind == "sides" else [gap(relations[0]), ZERO]
        for _ in range(_ZOOMS):
            drawn = self._drawn(kind, terms, low, high)
            if drawn is None or self._mark is None or _shows_gap(drawn):
                return drawn
            low, high = (self._mark + (end - self._mark) / 8 for end in (low, high))
        return None

    def _window(self) -> tuple[Fraction, Fraction]:
        floors, ceilings = [], []
        for hypothesis in (h for h in self._hypotheses if h.op in _ORDERS):
            less, more = hypothesis.args if "<" in hypothesis.op else hypothesis.args[::-1]
            if more is self._variable and more not in less.free:
                floors.append(Fraction(bounds(self._evaluator.number(less))[1]))
            elif less is self._variable and less not in more.free:
                ceilings.append(Fraction(bounds(self._evaluator.number(more))[0]))
        if floors and ceilings:
            return max(floors), min(ceilings)
        anchor = max(floors) if floors else min(ceilings, default=Fraction(0))
        centre = anchor if self._mark is None else self._mark
        least = Fraction(_TERMS) if self._is_discrete else max(Fraction(4), abs(anchor))
        width = max(least, abs(centre - anchor) * 2)
        if floors or ceilings:
            return (anchor, anchor + width) if floors else (anchor - width, anchor)
        return centre - width / 2, centre + width / 2

    def _drawn(self, kind: str, terms: list[Term], low: Fraction, high: Fraction) -> Picture | None:
        steps = _TERMS if self._is_discrete else _STEPS
        places = {low + (high - low) * step / steps for step in range(steps + 1)}
        if self._is_discrete:
            places = {Fraction(math.ceil(place)) for place in places}
        if self._mark is not None:
            places.add(self._mark)
        if len(set(map(float, places))) < len(places):
            return None
        curves: list[list[Point]] = [[] for _ in terms]
        for place in sorted(places):
            there = self._evaluator.at({self._variable: [[place]]})
            is_allowed = not any(map(there.fails, self._hypotheses))
            for curve, term in zip(curves, terms, strict=True):
                curve.append((float(place), _height(there, term) if is_allowed else None))
        if any(len(_heights([curve])) < _FEWEST_POINTS for curve in curves):
            return None
        mark = None if self._mark is None else float(self._mark)
        return Picture(kind, terms, curves, self._names, self._variable, self._is_discrete, mark)


def _shows_gap(drawn: Picture) -> bool:
    low, high = vertical_range(drawn.curves, drawn.mark)
    columns = [c for c in zip(*drawn.curves, strict=True) if drawn.mark in (None, c[0][0])]
    spreads = [max(ys) - min(ys) for ys in (_heights([c]) for c in columns) if len(ys) > 1]
    # Sides that meet at a counterexample have no gap to magnify.
    return not any(spreads) or max(spreads) >= _VISIBLE * (high - low)
