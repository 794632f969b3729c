"""The value of a derivative, from its differential along each unit direction."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import product

from ..errors import Undecided
from ..language.binding import fresh
from ..language.differentials import differential
from ..language.terms import Term
from .evaluate import Evaluator, Undefined
from .intervals import bounds, is_zero
from .matrices import Matrix


def derivative(at: Evaluator, term: Term) -> Matrix:
    function, point = term.args[0], at.matrix(term.args[1])
    at.call(function, point)  # where that is undefined, so is its derivative
    rows, columns = range(len(point)), range(len(point[0]))
    with suppress(Undefined):
        along = _directional(at, function, point, kinks=False)
        if term.op == "jacobian":
            slopes = [along(i, 0, 1) for i in rows]
            return [[slope[k][0] for slope in slopes] for k in range(len(slopes[0]))]
        if not function.is_scalar:
            return along(0, 0, 1)
        return [[along(i, j, 1)[0][0] for j in columns] for i in rows]
    # At a kink, the two sides of a line through the point must agree.
    along, mismatches = _directional(at, function, point, kinks=True), []
    try:
        for i, j in product(rows, columns):
            mismatches += [
                x for row in at.numbers.plus(along(i, j, 1), along(i, j, -1)) for x in row
            ]
    except Undefined:
        raise Undecided("it is not known whether there is a derivative here") from None
    if any(bounds(x)[0] > 0 or bounds(x)[1] < 0 for x in mismatches):
        raise Undefined(term)
    if len(rows) == len(columns) == 1 and all(map(is_zero, mismatches)):
        return along(0, 0, 1)
    raise Undecided("a derivative at a kink cannot be evaluated")


def _directional(
    at: Evaluator, function: Term, point: Matrix, kinks: bool
) -> Callable[[int, int, int], Matrix]:
    x, h = (fresh("real", function.args[0].shape) for _ in range(2))
    slope = differential(function, x, h, kinks)

    def along(row: int, column: int, sign: int) -> Matrix:
        direction: Matrix = [
            [Fraction(sign * ((i, j) == (row, column))) for j in range(len(line))]
            for i, line in enumerate(point)
        ]
        at.spend(len(point) * len(point[0]))
        return at.at({x: point, h: direction}).matrix(slope)

    return along
