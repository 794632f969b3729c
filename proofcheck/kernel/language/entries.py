"""Entries of vectors and matrices, defined by unit vectors. An identity stands for its size."""

from __future__ import annotations

from collections.abc import Callable

from .binding import apply, bind, fresh, size_of
from .shapes import Axis
from .terms import ONE, Term, identity, make


def unit(index: Term, axis: Axis) -> Term:
    return make("unit", index, identity(axis))


def summed(axis: Axis, summand: Callable[[Term], Term]) -> Term:
    i = fresh("integer")
    return make("sum", bind([i], summand(i)), ONE, size_of(axis))


def entry(matrix: Term, row: Term, column: Term) -> Term:
    selected = make("transpose", unit(row, matrix.shape[0])) * matrix
    is_vector = matrix.shape[1] == 1 and column is ONE
    return selected if is_vector else selected * unit(column, matrix.shape[1])


def entries(function: Term, size: Term) -> Term:
    return summed(size.shape[0], lambda i: apply(function, i) * unit(i, size.shape[0]))


def diagonal(vector: Term) -> Term:
    def part(i: Term) -> Term:
        e = unit(i, vector.shape[0])
        return make("entry", vector, i, ONE) * e * make("transpose", e)

    return summed(vector.shape[0], part)


def entrywise(op: str) -> Callable[[Term, Term], Term]:
    def definition(left: Term, right: Term) -> Term:
        rows, columns = left.shape

        def column(j: Term) -> Term:
            i = fresh("integer")
            cell = make(op, make("entry", left, i, j), make("entry", right, i, j))
            return make("entries", bind([i], cell), identity(rows))

        if columns == 1:
            return column(ONE)
        return summed(columns, lambda j: column(j) * make("transpose", unit(j, columns)))

    return definition
