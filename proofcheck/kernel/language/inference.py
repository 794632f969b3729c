"""Finds the shapes of `I` and `0` by unification.

It only proposes: `terms.make` checks every shape again when the term is built.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .. import limits
from ..errors import InputError
from . import signatures
from .shapes import SCALAR, Shape, join
from .terms import OPERATORS, ZERO, Term, identity, make, rows_of, zeros

_ALIKE = (signatures.summands, signatures.branches, signatures.equation, signatures.order)
_SQUARE = (signatures.order, signatures.square, signatures.square_to_scalar, signatures.power)
_LIKE_FIRST = (
    signatures.summands, signatures.branches, signatures.like_first, signatures.quotient,
    signatures.square, signatures.power,
)  # fmt: skip
_TO_SCALAR = (
    signatures.scalars, signatures.any_to_scalar, signatures.square_to_scalar,
    signatures.equation, signatures.order, signatures.over_spectrum, signatures.pair_to_scalar,
)  # fmt: skip


class Unknown:
    """An axis that nothing has decided yet."""

    def __init__(self) -> None:
        self.value: Any = None
        self.among_scalars = False  # then it is 1 unless something else decides it


class Unshaped(InputError):
    """A shape is still unknown."""


class Pending:
    """A term that cannot be built until its unknown axes are decided."""

    def __init__(self, shape: tuple[Any, Any], build: Callable[[bool], Term]) -> None:
        limits.spend(60)
        self.shape = shape
        self.build = build
        self.term: Term | None = None


Draft: TypeAlias = "Term | Pending"


def resolved(axis: Any) -> Any:
    if axis == SCALAR:
        limits.spend(3)
        return axis
    limits.spend(1)
    while isinstance(axis, Unknown) and axis.value is not None:
        limits.spend(1)
        axis = axis.value
    return tuple(map(resolved, axis)) if isinstance(axis, tuple) else axis


def _flat(axis: Any) -> list[Any]:
    return [leaf for part in axis for leaf in _flat(part)] if isinstance(axis, tuple) else [axis]


def _unknowns(axis: Any) -> list[Unknown]:
    return [leaf for leaf in _flat(resolved(axis)) if isinstance(leaf, Unknown)]


def unify(first: Any, second: Any) -> None:
    """Make two axes, or two shapes, equal where an unknown allows it."""
    first, second = resolved(first), resolved(second)
    if isinstance(second, Unknown):
        first, second = second, first
    if isinstance(first, Unknown):
        if first not in _unknowns(second):
            first.value = second
            if isinstance(second, Unknown):
                second.among_scalars |= first.among_scalars
    elif isinstance(first, tuple) and isinstance(second, tuple):
        for left, right in ((first, second), (_flat(first), _flat(second))):
            if len(left) == len(right):
                for pair in zip(left, right, strict=True):
                    unify(*pair)
                return


def built(draft: Draft, final: bool = True) -> Term:
    if isinstance(draft, Term):
        return draft
    if draft.term is None:
        draft.term = draft.build(final)
    return draft.term


def placeholder(shape: tuple[Any, Any], build: Callable[[Shape], Term], position: int) -> Pending:
    def build_when_known(final: bool) -> Term:
        for unknown in _unknowns(shape):
            if not (final and unknown.among_scalars):
                message = "nothing decides the shape here; write I(n) or zeros(n, k)"
                raise Unshaped(message, position)
            unknown.value = 1
        return build(resolved(shape))

    return Pending(shape, build_when_known)


def any_identity(position: int) -> Pending:
    axis = Unknown()
    return placeholder((axis, axis), lambda shape: identity(shape[0]), position)


def any_zeros(position: int) -> Pending:
    return placeholder((Unknown(), Unknown()), zeros, position)


def lifted(
    shape: tuple[Any, Any], args: Sequence[Draft], build: Callable[..., Term], position: int
) -> Draft:
    """`build(*args)`, now if the shapes are known and otherwise later."""

    def located(final: bool) -> Term:
        try:
            return build(*(built(arg, final) for arg in args))
        except InputError as error:
            error.position = position if error.position is None else error.position
            raise

    if not any(_unknowns(arg.shape) for arg in args if isinstance(arg, Pending)):
        try:
            return located(False)
        except Unshaped:
            pass
    return Pending(shape, located)


def combined(op: str, args: Sequence[Draft], position: int, data: Any = None) -> Draft:
    """The draft of `op(args)`. A `0` that is added, compared or a block takes any shape."""
    for arg in args:
        if arg is ZERO or type(arg) is Pending:
            return _combined_loosely(op, list(args), position, data)
    try:
        return make(op, *args, data=data)  # type: ignore[arg-type]
    except InputError as error:
        error.position = position if error.position is None else error.position
        raise


def _combined_loosely(op: str, args: list[Draft], position: int, data: Any) -> Draft:
    start = 1 if op == "if" else 0
    takes_any_zeros = OPERATORS[op].shape in (*_ALIKE, signatures.grid)
    if takes_any_zeros and any(arg is not ZERO for arg in args[start:]):
        args = [any_zeros(position) if arg is ZERO else arg for arg in args]
    shape = SCALAR
    if any(isinstance(arg, Pending) for arg in args):
        shape = _inferred(op, [resolved(arg.shape) for arg in args[start:]], data)
        if shape is None:
            args = [built(arg) for arg in args]
    return lifted(shape, args, lambda *terms: make(op, *terms, data=data), position)


def _inferred(op: str, shapes: list[Any], data: Any) -> Any:
    """None if the arguments must have their shapes first."""
    signature = OPERATORS[op].shape
    if signature is signatures.grid:
        return _inferred_blocks(shapes, data)
    if signature in (*_ALIKE, signatures.pair_to_scalar):
        for shape in shapes[1:]:
            unify(shapes[0], shape)
    if signature in _SQUARE:
        unify(*shapes[0])
    if signature is signatures.product:
        if SCALAR in shapes:
            return shapes[1] if shapes[0] == SCALAR else shapes[0]
        unify(shapes[0][1], shapes[1][0])
        return shapes[0][0], shapes[1][1]
    if op in ("transpose", "inv", "pinv"):
        return shapes[0][::-1]
    return shapes[0] if signature in _LIKE_FIRST else SCALAR if signature in _TO_SCALAR else None


def _inferred_blocks(shapes: list[Any], width: int) -> Any:
    grid = rows_of(shapes, width)
    only_scalars = all(s == SCALAR or len(set(_unknowns(s))) == 2 for s in shapes)
    for row in grid:
        for cell, top in zip(row, grid[0], strict=True):
            unify(cell, (row[0][0], top[1]))
    shape = join([row[0][0] for row in grid]), join([cell[1] for cell in grid[0]])
    for unknown in _unknowns(shape):
        unknown.among_scalars |= only_scalars and SCALAR in shapes
    return shape
