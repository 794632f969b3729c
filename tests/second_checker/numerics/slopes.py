"""The value of a derivative, from the differentials along each unit direction."""

from flint import fmpq

from ..errors import Rejected
from ..language.binding import opened
from ..language.shapes import SCALAR
from ..language.terms import fresh
from ..logic.differentials import differential
from . import matrices
from .intervals import Undefined, Unsettled


def value(evaluator, term):
    binder, point = term.args
    evaluator.value(point)
    evaluator.value(opened(binder, point))
    rows, columns = (range(len(size)) for size in point.shape)
    units = [
        [[[fmpq((a, b) == (i, j)) for b in columns] for a in rows] for j in columns] for i in rows
    ]
    h = fresh(binder.data)

    def along(direction, kinks=False):
        try:
            return evaluator.at({h: direction}).value(differential(binder, point, h, kinks))
        except Rejected as error:
            raise Unsettled(f"no differential: {error}") from None

    try:
        slopes = [[along(unit) for unit in row] for row in units]
    except Unsettled:
        sides = [
            (along(u, True), along(matrices.scaled(-1, u), True)) for row in units for u in row
        ]
        if any(matrices.is_nonzero(matrices.add(*pair)) for pair in sides):
            raise Undefined("a kink") from None
        if point.shape != SCALAR:
            raise
        return sides[0][0]
    if term.op == "jacobian":
        return matrices.transpose([matrices.entries(row[0]) for row in slopes])
    if point.shape == SCALAR:
        return slopes[0][0]
    return [[slope[0][0] for slope in row] for row in slopes]
