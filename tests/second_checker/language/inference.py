"""Sizes that `I` and `0` take from what surrounds them.

An expression whose size is not fixed yet is an `Open`. Its `build(rows, columns, settle)` takes
the sizes that are known, or None, and gives a term, or None if they are not enough. With `settle`,
a 0 among scalars is a scalar, and any other size that is still unknown is an error.
"""

from typing import NamedTuple

from ..errors import Rejected, require
from .shapes import ONE, SCALAR
from .terms import ZERO, identity, make, zeros


class Open(NamedTuple):
    build: object
    has_identity: bool


def _identity(rows, columns, settle):
    size = rows or columns
    require(size or not settle, "nothing decides the size of an `I`")
    return size and identity(size)


IDENTITY = Open(_identity, True)


def _attempt(value, rows, columns, settle):
    if isinstance(value, Open):
        return value.build(rows, columns, settle)
    return zeros((rows, columns)) if value is ZERO and rows and columns else value


def closed(value, shape=(None, None)):
    """The term, of the given shape if it is free to take that."""
    return _attempt(value, *shape, True)


def likely_shape(value):
    """The shape of a value, which is a scalar's if nothing decides it."""
    try:
        return closed(value).shape
    except Rejected:
        return SCALAR


def _deferred(build, values):
    has_identity = any(isinstance(value, Open) and value.has_identity for value in values)
    return build(None, None, False) or Open(build, has_identity)


def mapped(function, value, transposed=False):
    """An operator that keeps the shape of its argument, or transposes it."""
    if not isinstance(value, Open):
        return function(value)

    def build(rows, columns, settle):
        term = value.build(*((columns, rows) if transposed else (rows, columns)), settle)
        return term and function(term)

    return Open(build, value.has_identity)


def alike(function, values):
    """An operator on arguments of one shape."""

    def build(rows, columns, settle):
        sized = [value for value in values if value is not ZERO] or values
        fixed = [value for value in sized if not isinstance(value, Open)]
        tries = (_attempt(v, rows, columns, last) for last in (False, settle) for v in sized)
        model = fixed[0] if fixed else next(filter(None, tries), None)
        if model is None:
            return None
        require(model.shape, "expected an expression, found a relation")
        return function(*(closed(value, model.shape) for value in values))

    return _deferred(build, values)


def product(left, right):
    is_open = [isinstance(value, Open) for value in (left, right)]
    if not any(is_open):
        return left * right
    if not is_open[0] and left.shape == SCALAR:
        return mapped(lambda term: left * term, right)
    if not is_open[1] and right.shape == SCALAR:
        return mapped(lambda term: term * right, left)
    if not any(isinstance(value, Open) and value.has_identity for value in (left, right)):
        first, second = closed(left), closed(right)
        if first.shape[1] == second.shape[0]:
            return first * second

    def build(rows, columns, settle):
        first = _attempt(left, rows, None, False)
        second = _attempt(right, first and first.shape[1], columns, False)
        first = first or _attempt(left, rows, second and second.shape[0], settle)
        second = second or _attempt(right, first and first.shape[1], columns, settle)
        return first and second and first * second

    return _deferred(build, [left, right])


def _share_out(sizes, total):
    """Gives the unknown sizes what the known ones leave of the total."""
    unknown = sizes.count(None)
    if total and unknown:
        spare = len(total) - sum(len(size) for size in sizes if size)
        if spare > 0 and spare % unknown == 0:
            start = 0
            for i, size in enumerate(sizes):
                sizes[i] = size or total[start : start + spare // unknown]
                start += len(sizes[i])


def block_matrix(grid):
    width = len(grid[0])
    require(all(len(row) == width for row in grid), "the rows of a matrix differ in length")
    cells = [(i, j, cell) for i, row in enumerate(grid) for j, cell in enumerate(row)]

    def build(rows, columns, settle):
        heights, widths = [None] * len(grid), [None] * width

        def spread():
            before = None
            while before != (before := (heights + widths).count(None)):
                for i, j, cell in cells:
                    term = cell is not ZERO and _attempt(cell, heights[i], widths[j], False)
                    if term:
                        require(term.shape, "expected an expression, found a relation")
                        heights[i], widths[j] = (
                            heights[i] or term.shape[0],
                            widths[j] or term.shape[1],
                        )

        spread()
        for sizes, total in ((heights, rows), (widths, columns)):
            _share_out(sizes, total)
            spread()
        if None in heights + widths:
            if not settle:
                return None
            is_scalar = all(getattr(cell, "shape", None) == SCALAR for _, _, cell in cells)
            require(is_scalar, "nothing decides the size of a block")
            heights, widths = [ONE] * len(grid), [ONE] * width
        terms = [closed(cell, (heights[i], widths[j])) for i, j, cell in cells]
        return make("blocks", *terms, data=width)

    return _deferred(build, [cell for _, _, cell in cells])
