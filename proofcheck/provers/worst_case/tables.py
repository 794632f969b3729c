"""The rows of one function's table, and the class that they are held to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from ...kernel.language.terms import Term
from .forms import Combination, Unknowns, Unsuited, combined

_STEEP = Fraction(20)  # stands in for a constant that the claim leaves unbounded


class Kind(NamedTuple):
    name: str  # a class of `kernel/interpolation.py`
    constants: tuple[Fraction, ...]


def kind_of(f: Term, declared: Mapping[str, Fraction], is_minimized: bool) -> Kind:
    """The widest class with an interpolation theorem that lies within all the declared ones."""
    if "projection" in declared:
        return Kind("projection", ())
    if f.shape[0] != 1:
        return _kind_of_map(declared)
    mu = declared.get("strongly_convex", Fraction(0))
    if "smooth" in declared or "differentiable" in declared:
        bound = declared.get("smooth", _STEEP * (1 + mu))
        # Only convexity makes a stationary point a minimizer.
        is_convex = is_minimized or "convex" in declared or "strongly_convex" in declared
        if "lipschitz" in declared or bound <= mu:
            raise Unsuited("no table is known to give such a function")
        return Kind("smooth", (mu if is_convex else -bound, bound))
    if "lipschitz" in declared:
        return Kind("convex_lipschitz", (declared["lipschitz"],))
    return Kind("strongly_convex", (mu,))


def _kind_of_map(declared: Mapping[str, Fraction]) -> Kind:
    if "strongly_monotone" in declared and len(declared) > 1:
        raise Unsuited("no table is known to give such a map")
    if "cocoercive" in declared or len(declared) > 1:
        bound = declared.get("lipschitz")
        beta = declared.get("cocoercive", 1 / bound if bound else Fraction(0))
        if bound is not None and beta * bound < 1:
            raise Unsuited("no table is known to give such a map")
        return Kind("cocoercive", (beta,))
    if "monotone" in declared or "strongly_monotone" in declared:
        return Kind("strongly_monotone", (declared.get("strongly_monotone", Fraction(0)),))
    return Kind("lipschitz", (declared.get("lipschitz", _STEEP),))


@dataclass
class Row:
    point: Combination
    value: Combination  # of scalar unknowns; empty for a map
    slope: Combination  # a gradient, a subgradient, or a map's value
    is_read: bool  # or else any subgradient would do


class Prox(NamedTuple):
    step: Fraction
    start: Combination
    row: Row


class Table:
    def __init__(self, f: Term, kind: Kind, vectors: Unknowns, scalars: Unknowns) -> None:
        self.kind, self.is_map = kind, f.shape[0] != 1
        self.rows: list[Row] = []
        self.proxes: list[Prox] = []
        self._vectors, self._scalars = vectors, scalars
        self._has_one_slope = self.is_map or kind.name == "smooth"

    def row_at(self, point: Combination) -> Row:
        known = next((row for row in self.rows if self._is_same(row.point, point)), None)
        return known or self._added(point, self._vectors.new(), is_read=False)

    def sloped_at(self, point: Combination) -> Row:
        """A row whose subgradient is not yet bound to be any other."""
        row = self.row_at(point)
        if row.is_read and not self._has_one_slope:
            return self._added(point, self._vectors.new(), is_read=True)
        row.is_read = True
        return row

    def prox(self, step: Fraction, start: Combination) -> Combination:
        for known in self.proxes:
            if known.step == step and self._is_same(known.start, start):
                return known.row.point
        slope = self._vectors.new()
        row = self._added(combined((1, start), (-step, slope)), slope, is_read=True)
        self.proxes.append(Prox(step, start, row))
        return row.point

    def merge(self) -> bool:
        """Make rows agree whose points the equations have made one. Says whether that was news."""
        is_news = False
        for a, b in combinations(self.proxes, 2):
            if a.step == b.step and self._is_same(a.start, b.start):
                is_news |= self._vectors.equate(a.row.slope, b.row.slope)
        for first, second in combinations(self.rows, 2):
            if self._is_same(first.point, second.point):
                is_news |= self._scalars.equate(first.value, second.value)
                if self._has_one_slope or not (first.is_read and second.is_read):
                    is_news |= self._vectors.equate(first.slope, second.slope)
                    first.is_read = second.is_read = first.is_read or second.is_read
        return is_news

    def _added(self, point: Combination, slope: Combination, is_read: bool) -> Row:
        self.rows.append(Row(point, {} if self.is_map else self._scalars.new(), slope, is_read))
        return self.rows[-1]

    def _is_same(self, first: Combination, second: Combination) -> bool:
        return self._vectors.resolved(first) == self._vectors.resolved(second)
