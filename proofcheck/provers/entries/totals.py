"""A scalar as the total of the entries of a vector."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.language.binding import bind, fresh, size_of
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import ONE, ZERO, Term, identity, make, number, subterms
from ..proof import Proof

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


class Totals:
    def __init__(self, proof: Proof, axis: Axis) -> None:
        self._proof, self._axis = proof, axis
        self.ones = self._entries(bind([fresh("integer")], ONE))

    def _entries(self, function: Term) -> Term:
        return make("entries", function, identity(self._axis))

    def sum_of(self, vector: Term) -> Term:
        return make("transpose", self.ones) * vector

    def _adds_up(self, term: Term) -> bool:
        return any(axis_of(part) == self._axis for part in subterms(term))

    def of(self, term: Term) -> Total:
        op, args = term.op, term.args
        if axis_of(term) == self._axis:
            return self._of_sum(term)
        if self._adds_up(term):
            if op in ("add", "neg"):
                vectors, errors = zip(*map(self.of, args), strict=True)
                return Total(make(op, *vectors), make(op, *errors))
            if op == "div" and self._adds_up(args[0]):
                return Total(*(part / args[1] for part in self.of(args[0])))
            if op == "mul" and args[0].is_scalar:
                factor, rest = args if self._adds_up(args[1]) else args[::-1]
                return Total(*(factor * part for part in self.of(rest)))
        size = size_of(self._axis)
        self._proof.textbook("total_of_ones", n=self._axis)
        return Total(term / size * self.ones, term / size * (size - self.sum_of(self.ones)))

    def _of_sum(self, term: Term) -> Total:
        proof, op, args = self._proof, term.op, term.args
        if op == "pow":
            x = args[0].args[0]
            proof.textbook("vector_norm", v=x)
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
            proof.textbook("total_of_products", x=x, y=column)
            vector = make(".*", x, column)
        elif op == "trace":
            i = fresh("integer")
            proof.textbook("total_of_diagonal", A=args[0])
            vector = self._entries(bind([i], make("entry", args[0], i, i)))
        else:
            proof.textbook("total_of_entries", n=self._axis, a=args[0])
            vector = self._entries(args[0])
        return Total(vector, term - self.sum_of(vector))


def squared(term: Term) -> Term:
    """The square, taken factor by factor, so that squared norms show."""
    if term.op in ("mul", "div") and term.args[0].is_scalar:
        return make(term.op, *map(squared, term.args))
    return term**_TWO
