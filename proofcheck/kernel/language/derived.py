"""Operators that are defined by others. An identity stands for its size."""

from __future__ import annotations

from .binding import bind, fresh, only_if, size_of
from .domains import whole
from .entries import summed, unit
from .shapes import Axis, times
from .terms import ONE, ZERO, Term, identity, make, number

_TWO = number(2)


def tanh(x: Term) -> Term:
    return ONE - _TWO / (make("exp", _TWO * x) + ONE)


def sinh(x: Term) -> Term:
    return (make("exp", x) - make("exp", -x)) / _TWO


def cosh(x: Term) -> Term:
    return (make("exp", x) + make("exp", -x)) / _TWO


def tan(x: Term) -> Term:
    return make("sin", x) / make("cos", x)


def ceiling(x: Term) -> Term:
    return -make("floor", -x)


def sign(x: Term) -> Term:
    return make("if", make(">", x, ZERO), ONE, make("if", make("<", x, ZERO), -ONE, ZERO))


def by_factorials(n: Term, k: Term) -> Term:
    return make("factorial", n) / (make("factorial", k) * make("factorial", n - k))


def binomial(n: Term, k: Term) -> Term:
    is_inside = make("and", make("<=", ZERO, k), make("<=", k, n))
    value = make("if", is_inside, by_factorials(n, k), ZERO)
    return only_if(make("and", *whole(n, k), make(">=", n, ZERO)), value)


def dot(x: Term, y: Term) -> Term:
    product = make("transpose", x) * y
    return product if product.is_scalar else make("trace", product)


def frobenius(matrix: Term) -> Term:
    return make("sqrt", dot(matrix, matrix))


def ones(size: Term) -> Term:
    return make("entries", bind([fresh("integer")], ONE), size)


def least_eigenvalue(matrix: Term) -> Term:
    radius = make("norm", matrix)
    value = radius - make("norm", radius * identity(matrix.shape[0]) - matrix)
    return only_if(make("=", make("transpose", matrix), matrix), value)


def greatest_eigenvalue(matrix: Term) -> Term:
    return -make("eigmin", -matrix)


def _embedding(part: Term, parts: Axis, each: Axis) -> Term:
    """Puts a vector of size `each` in the given one of `parts` places, and zeros elsewhere."""

    def column(k: Term) -> Term:
        place = unit((part - ONE) * size_of(each) + k, times(parts, each))
        return place * make("transpose", unit(k, each))

    return summed(each, column)


def kronecker(left: Term, right: Term) -> Term:
    (rows, columns), (height, width) = left.shape, right.shape

    def block(i: Term, j: Term) -> Term:
        placed = (
            _embedding(i, rows, height) * right * make("transpose", _embedding(j, columns, width))
        )
        return make("entry", left, i, j) * placed

    return summed(rows, lambda i: summed(columns, lambda j: block(i, j)))


def stacked(matrix: Term) -> Term:
    rows, columns = matrix.shape
    return summed(columns, lambda j: _embedding(j, columns, rows) * matrix * unit(j, columns))
