"""The inequalities that say: the hypotheses hold, the tables fit their classes, the goal fails."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations, count, islice, product
from typing import NamedTuple

from ...kernel.interpolation import CLASSES
from ...kernel.language.binding import apply, fresh, integer_range
from ...kernel.language.terms import (
    COMPARISONS,
    NAMED_RELATIONS,
    Term,
    conjuncts,
    gap,
    number,
    subterms,
)
from ...sampling.question import Question
from .forms import Combination, Scalar, Unsuited, combined
from .kinks import sufficient
from .lower_bounds import LowerBound, lower_bound
from .tables import Row, Table, kind_of
from .unrolling import Bound, Unrolling, Value, as_scalar, exact

_MOST_CHOICES = 6
_ORDERS = ("<", "<=", ">", ">=")


class Minimum(NamedTuple):
    """At `point`, a weighted sum of subgradients is zero, or normal to the region."""

    bound: LowerBound
    point: Combination
    rows: dict[Term, Row]
    weights: dict[Term, Fraction]


def is_class(formula: Term) -> bool:
    is_of_point = formula.op in ("subgradient", "minimizer")
    return formula.op in NAMED_RELATIONS and not is_of_point and formula.args[0].op == "var"


class Program(Unrolling):
    def __init__(self, question: Question, parameters: Mapping[Term, Fraction]) -> None:
        super().__init__(parameters)
        self.minima: dict[Term, Minimum] = {}
        self.with_endless_subgradients: list[Term] = []
        self._gaps: list[Scalar] = []
        hypotheses = conjuncts(question.hypotheses)
        bounds = {h: bound for h in hypotheses if (bound := lower_bound(h))}
        for f in question.variables:
            if f.data[1] in ("function", "set"):
                is_minimized = any(f in bound.weights for bound in bounds.values())
                self._add_table(f, hypotheses, is_minimized)
        self.minima = {h: self._minimum(bound) for h, bound in bounds.items()}
        others = [h for h in hypotheses if h not in bounds and not is_class(h)]
        for hypothesis in (h for h in others if h.op != "forall"):
            self._assume(hypothesis, {})
        self._failures = [f for part in conjuncts(question.goal) for f in self._ways_to_fail(part)]
        last_read = max((k for terms in self.sequences.values() for k in terms), default=0)
        for hypothesis in (h for h in others if h.op == "forall"):
            self._assume_on_range(hypothesis, last_read)
        while any([table.merge() for table in self.tables.values()]):  # noqa: C419
            pass
        for f, table in self.tables.items():
            self._interpolate(f, table)

    def choices(self) -> Iterator[tuple[list[Scalar], list[Scalar]]]:
        """What must be nonnegative for the hypotheses, and positive for the goal to fail."""
        ways = [sufficient(one, self.scalars) for one in self._gaps]
        failures = [way for one in self._failures for way in sufficient(one, self.scalars)]
        for *chosen, failure in islice(product(*ways, failures), _MOST_CHOICES):
            yield [one for way in chosen for one in way], failure

    def _add_table(self, f: Term, hypotheses: tuple[Term, ...], is_minimized: bool) -> None:
        if f.shape[1] == 1 or f.shape[0] not in (1, f.shape[1]):
            raise Unsuited("a function of one number, or a map between two spaces")
        declared = {
            h.op: exact(self.value(h.args[1], {})) if h.args[1:] else Fraction(0)
            for h in hypotheses
            if is_class(h) and h.args[0] is f
        }
        self.tables[f] = Table(f, kind_of(f, declared, is_minimized), self.vectors, self.scalars)

    def _minimum(self, bound: LowerBound) -> Minimum:
        weights = {f: exact(self.value(weight, {})) for f, weight in bound.weights.items()}
        if not weights or min(weights.values()) <= 0:
            raise Unsuited("a lower bound on what may not be convex")
        point = self.vector(bound.point, {}) if bound.point else self.vectors.new()
        rows = {f: self.tables[f].sloped_at(point) for f in weights}
        slope = combined(*((weights[f], row.slope) for f, row in rows.items()))
        if bound.region:
            outside = combined((1, point), (-1, slope))
            self.vectors.equate(self.tables[bound.region].row_at(outside).slope, point)
        else:
            self.vectors.equate(slope, {})
        y = fresh("real", bound.formula.args[0].args[0].shape)
        self._gaps.append(as_scalar(self.value(bound.gap_at(y), {y: point})))
        return Minimum(bound, point, rows, weights)

    def _assume(self, formula: Term, bound: Bound) -> None:
        if formula.op == "subgradient" and formula.args[1] in self.tables:
            slope, f, point = formula.args
            given = self.vector(slope, bound)
            self.vectors.equate(self.tables[f].sloped_at(self.vector(point, bound)).slope, given)
        elif formula.op in COMPARISONS:
            self._compare(formula, self.value(gap(formula), bound), bound)
        elif formula.op != "defined":
            raise Unsuited(f"a hypothesis with `{formula.op}`")

    def _compare(self, formula: Term, difference: Value, bound: Bound) -> None:
        if isinstance(difference, Fraction | float):
            if not self.holds(formula, bound):
                raise Unsuited("a hypothesis fails at these parameters")
        elif formula.op in _ORDERS:
            self._gaps.append(as_scalar(difference))
        elif formula.op == "!=":  # it holds almost everywhere
            return
        elif isinstance(difference, dict):
            self.vectors.equate(difference, {})
        elif difference.kinks or difference.gram.any():
            raise Unsuited("rounding would break an equation between inner products")
        else:
            weights = enumerate(difference.linear)
            self.scalars.equate({i: Fraction(w).limit_denominator() for i, w in weights if w}, {})

    def _assume_on_range(self, formula: Term, last_read: int) -> None:
        """An endless range is followed as far as the goal reads the sequences."""
        low, high = integer_range(formula)
        k = fresh("integer")
        body = apply(formula.args[0], k).args[1]
        indices = [t.args[1] for t in subterms(body) if t.op == "apply" and k in t.free]
        if not (high or indices):
            raise Unsuited("a hypothesis on endlessly many iterates")
        if not high:
            sloped = (part.args[1] for part in conjuncts(body) if part.op == "subgradient")
            self.with_endless_subgradients += [f for f in sloped if f in self.tables]
        for index in count(self.integer(low, {})):
            bound = {k: Fraction(index)}
            reach = index if high else max(self.integer(i, bound) for i in (*indices, k))
            if reach > (self.integer(high, {}) if high else last_read):
                return
            for part in conjuncts(body):
                self._assume(part, bound)

    def _ways_to_fail(self, goal: Term) -> list[Scalar]:
        if goal.op not in (*_ORDERS, "="):
            return []
        difference = self.value(gap(goal), {})
        if isinstance(difference, dict):
            return [Scalar.inner(difference, difference)]
        signs = (1, -1) if goal.op == "=" else (-1,)
        return [as_scalar(difference).times(sign) for sign in signs]

    def _interpolate(self, f: Term, table: Table) -> None:
        """The kernel's own conditions on two rows, at each pair."""
        _, width, theorem = CLASSES[table.kind.name]
        point = (f.shape[1], 1)
        shapes = (point, point) if width == 2 else (point, (1, 1), point)
        pair = [[fresh("real", shape) for shape in shapes] for _ in range(2)]
        conditions = theorem(f, pair, *map(number, table.kind.constants)).conditions
        gaps = [gap(c) for c in conditions if c.free and c.op in _ORDERS]
        if not table.rows:
            table.row_at({})
        rows = [self._cells(row, width) for row in table.rows]
        for first, second in combinations(rows, 2) if rows[1:] else [rows * 2]:
            bound = dict(zip((*pair[0], *pair[1]), (*first, *second), strict=True))
            self._gaps += [as_scalar(self.value(one, bound)) for one in gaps]

    def _cells(self, row: Row, width: int) -> list[Value]:
        point, slope = map(self.vectors.resolved, (row.point, row.slope))
        return [point, slope] if width == 2 else [point, Scalar.of(row.value), slope]
