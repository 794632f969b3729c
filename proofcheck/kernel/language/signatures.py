"""The shape of an operator's value, from those of its arguments. A misfit raises `InputError`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from .shapes import SCALAR, Shape, extent, fits, is_square, join, partitioned, shape_text, times
from .terms import (
    INFINITY,
    TAKES_FUNCTION,
    Term,
    all_parts,
    held,
    input_shape,
    is_function,
    is_integer,
    output_shape,
    rows_of,
    swaps_axes,
    zeros,
)

_ENDLESS = ("limit", "forall", "exists", "eventually", "big_o", "little_o")


def _common_shape(what: str, args: Sequence[Term]) -> Shape:
    first, is_uniform = args[0].shape, True
    for arg in args:
        if arg.shape == first:
            continue
        is_uniform = False
        if not fits(first, arg.shape):
            mend = "; multiply the scalar by I" if SCALAR in (first, arg.shape) else ""
            raise InputError(f"cannot {what} {shape_text(first)} and {shape_text(arg.shape)}{mend}")
    if is_uniform:
        return first
    return partitioned([a.shape[0] for a in args]), partitioned([a.shape[1] for a in args])


def _require_square(what: str, arg: Term) -> None:
    if not is_square(arg.shape):
        raise InputError(f"{what} needs a square matrix, not {shape_text(arg.shape)}")


def _require_scalars(what: str, args: Sequence[Term]) -> None:
    for arg in args:
        if not arg.is_scalar:
            raise InputError(f"{what} needs a scalar, not {shape_text(arg.shape)}")


def given(op: str, args: Sequence[Term], data: Any) -> Shape:
    raise InputError(f"`{op}` is built with its shape")


def any_to_scalar(op: str, args: Sequence[Term], data: Any) -> Shape:
    return SCALAR


def scalars(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_scalars(f"`{op}`", args)
    return SCALAR


def like_first(op: str, args: Sequence[Term], data: Any) -> Shape:
    """Any further arguments are scalars, such as the limits of a sum."""
    _require_scalars(f"`{op}`", args[1:])
    return args[0].shape


def like_last(op: str, args: Sequence[Term], data: Any) -> Shape:
    return args[-1].shape


def transposed(op: str, args: Sequence[Term], data: Any) -> Shape:
    return args[0].shape[1], args[0].shape[0]


def square(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_square("a power" if op == "pow" else f"`{op}`", args[0])
    return transposed(op, args, data) if swaps_axes(op, args) else args[0].shape


def square_to_scalar(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_square(f"`{op}`", args[0])
    return SCALAR


def summands(op: str, args: Sequence[Term], data: Any) -> Shape:
    return _common_shape("add", args)


def branches(op: str, args: Sequence[Term], data: Any) -> Shape:
    return _common_shape("choose between", args[1:])


def equation(op: str, args: Sequence[Term], data: Any) -> Shape:
    _common_shape("compare", args)
    return SCALAR


def order(op: str, args: Sequence[Term], data: Any) -> Shape:
    _common_shape("compare", args)
    return square_to_scalar(op, args, data)


def product(op: str, args: Sequence[Term], data: Any) -> Shape:
    left, right = args[0].shape, args[1].shape
    if SCALAR in (left, right):
        return right if left == SCALAR else left
    if extent(left[1]) != extent(right[0]):
        raise InputError(f"cannot multiply {shape_text(left)} by {shape_text(right)}")
    return left[0], right[1]


def quotient(op: str, args: Sequence[Term], data: Any) -> Shape:
    if not args[1].is_scalar:
        raise InputError(f"cannot divide by {shape_text(args[1].shape)}; multiply by inv(...)")
    return args[0].shape


def power(op: str, args: Sequence[Term], data: Any) -> Shape:
    if args[0].is_scalar and args[1].is_scalar:
        return SCALAR
    shape = square(op, args, data)
    _require_scalars("an exponent", args[1:])
    if not args[0].is_scalar and not is_integer(args[1]):
        raise InputError("the exponent of a matrix must be an integer, or a number m/2")
    return shape


def grid(op: str, args: Sequence[Term], data: Any) -> Shape:
    rows = rows_of(args, data)
    heights = [partitioned([cell.shape[0] for cell in row]) for row in rows]
    widths = [partitioned([cell.shape[1] for cell in line]) for line in zip(*rows, strict=True)]
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if not fits(cell.shape, (heights[i], widths[j])):
                raise InputError(
                    f"block ({i + 1}, {j + 1}) is {shape_text(cell.shape)}, but its row and "
                    f"column make it {shape_text((heights[i], widths[j]))}"
                )
    return join(heights), join(widths)


def over_spectrum(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_square("`eig`", args[1])
    _require_scalars("a sum or product over eigenvalues", args[:1])
    return SCALAR


def recurrence(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_scalars("the index of a recurrence", (args[1], args[3]))
    _require_free_outcome(args)
    return _common_shape("make one recurrence of", (args[2], args[0], args[0].args[1]))


def coupled(op: str, args: Sequence[Term], data: Any) -> Shape:
    count, which = (len(args) - 3) // 2, args[-2]
    _require_scalars("the index of a recurrence", args[-3:])
    _require_free_outcome(args)
    if which.op != "num" or which.data not in range(1, count + 1):
        raise InputError(f"there are {count} recurrences here, counted from 1")
    shapes = [
        _common_shape("make one recurrence of", (args[count + i], args[i], args[0].args[1 + i]))
        for i in range(count)
    ]
    return shapes[int(which.data) - 1]


def _require_point(what: str, function: Term, point: Term) -> None:
    if not is_function(function) or input_shape(function)[1] != 1 or output_shape(function)[1] != 1:
        raise InputError(f"{what} needs a function from vectors to vectors or scalars")
    if not fits(point.shape, input_shape(function)):
        wanted, found = shape_text(input_shape(function)), shape_text(point.shape)
        raise InputError(f"{what} needs a point that is {wanted}, not {found}")


def call(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_point(f"`{args[0].data[0]}`", *args)
    return output_shape(args[0])


def _of_function(op: str, args: Sequence[Term]) -> Term:
    place, points = TAKES_FUNCTION[op]
    function = args[place]
    for point in [args[i] for i in points] or [zeros(input_shape(function))]:
        _require_point(f"`{op}`", function, point)
    _require_scalars(f"`{op}`", [a for i, a in enumerate(args) if i not in (place, *points)])
    return function


def of_map(op: str, args: Sequence[Term], data: Any) -> Shape:
    _of_function(op, args)
    return SCALAR


def of_square_map(op: str, args: Sequence[Term], data: Any) -> Shape:
    function = _of_function(op, args)
    if not fits(input_shape(function), output_shape(function)):
        raise InputError(f"`{op}` needs a map from a space to itself")
    return SCALAR


def of_function(op: str, args: Sequence[Term], data: Any) -> Shape:
    if output_shape(_of_function(op, args)) != SCALAR:
        raise InputError(f"`{op}` needs a function with scalar values")
    return SCALAR


def point_of_function(op: str, args: Sequence[Term], data: Any) -> Shape:
    of_function(op, args, data)
    return input_shape(args[0])


def entry(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_scalars("the index of an entry", args[1:])
    return SCALAR


def vector_of_size(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_scalars(f"`{op}`", args[:1])
    return args[1].shape[0], 1


def diagonal(op: str, args: Sequence[Term], data: Any) -> Shape:
    if args[0].shape[1] != 1:
        raise InputError(f"`diag` needs a column vector, not {shape_text(args[0].shape)}")
    return args[0].shape[0], args[0].shape[0]


def entrywise(op: str, args: Sequence[Term], data: Any) -> Shape:
    if not fits(args[0].shape, args[1].shape):
        left, right = (shape_text(arg.shape) for arg in args)
        raise InputError(f"`{op}` needs two of one shape, not {left} and {right}")
    return args[0].shape


def pair_to_scalar(op: str, args: Sequence[Term], data: Any) -> Shape:
    entrywise(op, args, data)
    return SCALAR


def kronecker(op: str, args: Sequence[Term], data: Any) -> Shape:
    (rows, columns), (height, width) = args[0].shape, args[1].shape
    return times(rows, height), times(columns, width)


def stacked(op: str, args: Sequence[Term], data: Any) -> Shape:
    return times(args[0].shape[1], args[0].shape[0]), 1


def column_of_size(op: str, args: Sequence[Term], data: Any) -> Shape:
    return args[0].shape[0], 1


def derivative(op: str, args: Sequence[Term], data: Any) -> Shape:
    """A Jacobian is an operator of its own, since with one row it is no gradient."""
    function, point = args
    if not fits(function.args[0].shape, point.shape):
        raise InputError("the point of a derivative has the shape of its variable")
    if op == "diff" and (function.is_scalar or point.is_scalar):
        return point.shape if function.is_scalar else function.shape
    if op == "diff" or function.shape[1] != 1 or point.shape[1] != 1:
        shapes = f"{shape_text(function.shape)} in {shape_text(point.shape)}"
        raise InputError(f"the derivative of {shapes} is no matrix; differentiate an entry")
    return function.shape[0], point.shape[0]


def growth(op: str, args: Sequence[Term], data: Any) -> Shape:
    _require_scalars("an order of growth", args[1:])
    return SCALAR


def _require_free_outcome(args: Sequence[Term]) -> None:
    """A previous value is bound as a fixed one is, so a mean would take it for a constant."""
    if any(arg.is_random for arg in args):
        # One recurrence may hand its value to another inside its step.
        for step in (part for arg in args if arg.op == "lambda" for part in all_parts(arg)):
            is_step = step.op == "lambda" and len(step.args) > 2
            if is_step and not held(step).isdisjoint(step.args[1:-1]):
                message = "the step of a random recurrence cannot take a mean of its own value"
                raise InputError(f"{message}; declare a `random sequence`, and `assume` the step")


def _sweeps_times(function: Term) -> bool:
    """Whether a real variable of a lambda chooses the times that are read, as in z(floor(1/t))."""
    reals = [x for x in function.args[:-1] if x.data[1] != "integer"]
    for part in all_parts(function) if reals else ():
        if part.op in ("apply", "given", "sum", "prod", "sup", "inf", "first"):
            readers, times = part.args[:1], part.args[1:]
        elif part.op in ("recurrence", "coupled"):
            readers, times = tuple(x for x in part.args if x.op == "lambda"), part.args[-1:]
        else:
            continue
        if any(x.is_random for x in readers) and any(t.free.intersection(reals) for t in times):
            return True
    return False


def over_outcomes(op: str, args: Sequence[Term], data: Any) -> Shape:
    terms, times = (args, ()) if op == "independent" else (args[:1], args[1:])
    _require_scalars("a time", times)
    if any(time.is_random for time in times):
        raise InputError("a time that is conditioned on cannot be random")
    for part in (part for term in terms if term.is_random for part in all_parts(term)):
        is_endless = part.op in _ENDLESS or INFINITY in part.args
        if part.is_random and (is_endless or (part.op == "lambda" and _sweeps_times(part))):
            raise InputError("a mean cannot range over infinitely many times or values")
    return args[0].shape if op in ("E", "given") else SCALAR
