"""A scalar as the total of the entries of a vector."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, fresh, size_of
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import ONE, ZERO, Term, identity, make, number, subterms
from ..induction.families import is_indexed
from ..proof import Proof
from ..sums.applying import innermost_index
from ..sums.differences import by_equal_terms
from .laws import is_entrywise

_TWO = number(2)


class Total(NamedTuple):
    """The scalar expands to ones'*vector + error, where the form of the error shows it zero."""

    vector: Term
    error: Term = ZERO


def axis_of(term: Term) -> Axis | None:
    """The coordinates that the term itself adds up, if it does."""
    op, args = term.op, term.args
    if op == "mul" and term.is_scalar and not args[0].is_scalar:
        return args[1].shape[0]
    if op == "pow" and args[1] is _TWO and args[0].op == "norm":
        rows, columns = args[0].args[0].shape
        return rows if columns == 1 and rows != 1 else None
    if op == "trace":
        return args[0].shape[0]
    if op == "sum" and term.is_scalar and args[1] is ONE and args[2].op == "var":
        return str(args[2].data[0]) if args[2].data[1] == "dim" else None
    return None


def axes_in(term: Term) -> Iterator[Axis]:
    """Those of its parts, and of the summands of its finite sums. The outermost come first."""
    for part in reversed(list(subterms(term))):
        if axis := axis_of(part):
            yield axis
        elif part.op == "sum" and part.is_scalar and is_indexed(part):
            summand = apply(part.args[0], fresh("integer"))
            yield from axes_in(summand) if is_entrywise(summand) else ()


class Totals:
    def __init__(self, proof: Proof | None, axis: Axis) -> None:
        """Without a proof, it only finds the vectors."""
        self._proof, self._axis = proof, axis
        self.ones = self._entries(bind([fresh("integer")], ONE))

    def _cite(self, name: str, /, **values: Term | Axis) -> None:
        if self._proof:
            self._proof.textbook(name, None, **values)

    def _over_range(self, whole: Term) -> Total:
        """A sum of totals is the total of the summed vectors."""
        k = fresh("integer")
        each = Totals(None, self._axis).of(apply(whole.args[0], k)).vector
        vector = make("sum", bind([k], each), *whole.args[1:])

        def solve(inner: Proof, goal: Term) -> bool:
            if not inner.define(goal) or inner.algebra(goal):
                return inner.holds(goal)
            summand = apply(whole.args[0], innermost_index(inner))
            return inner.algebra(goal, Totals(inner, self._axis).of(summand).error)

        if self._proof:
            by_equal_terms(self._proof, make("=", whole, self.sum_of(vector)), solve)
        return Total(vector, whole - self.sum_of(vector))

    def _entries(self, function: Term) -> Term:
        return make("entries", function, identity(self._axis))

    def sum_of(self, vector: Term) -> Term:
        return make("transpose", self.ones) * vector

    def _adds_up(self, term: Term) -> bool:
        return self._axis in axes_in(term)

    def of(self, term: Term) -> Total:
        op, args = term.op, term.args
        if axis_of(term) == self._axis:
            return self._of_sum(term)
        if self._adds_up(term):
            if op == "sum":
                return self._over_range(term)
            if op in ("add", "neg"):
                vectors, errors = zip(*map(self.of, args), strict=True)
                return Total(make(op, *vectors), make(op, *errors))
            if op == "div" and self._adds_up(args[0]):
                return Total(*(part / args[1] for part in self.of(args[0])))
            if op == "mul" and args[0].is_scalar:
                factor, rest = args if self._adds_up(args[1]) else args[::-1]
                return Total(*(factor * part for part in self.of(rest)))
        size = size_of(self._axis)
        self._cite("total_of_ones", n=self._axis)
        return Total(term / size * self.ones, term / size * (size - self.sum_of(self.ones)))

    def _of_sum(self, term: Term) -> Total:
        op, args = term.op, term.args
        if op == "pow":
            x = args[0].args[0]
            self._cite("vector_norm", v=x)
            square = make("transpose", x) * x
            vector, error = self.of(square)
            return Total(vector, error + (term - square))
        if op == "mul":
            row, column = args
            if row.op == "mul" and row.args[0].is_scalar:
                return self.of(row.args[0] * (row.args[1] * column))
            if row.op == "mul" and row.args[1].shape == (self._axis, self._axis):
                return self.of(row.args[0] * (row.args[1] * column))
            x = row.args[0] if row.op == "transpose" else make("transpose", row)
            self._cite("total_of_products", x=x, y=column)
            vector = make(".*", x, column)
        elif op == "trace":
            i = fresh("integer")
            self._cite("total_of_diagonal", A=args[0])
            vector = self._entries(bind([i], make("entry", args[0], i, i)))
        else:
            self._cite("total_of_entries", n=self._axis, a=args[0])
            vector = self._entries(args[0])
        return Total(vector, term - self.sum_of(vector))


def squared(term: Term) -> Term:
    """The square, taken factor by factor, so that squared norms show."""
    if term.op in ("mul", "div") and term.args[0].is_scalar:
        return make(term.op, *map(squared, term.args))
    return term**_TWO
