"""Shapes. An axis is a `dim` name, a fixed size, or a partition into further axes.

A product of `dim`s is named as one is, by its sorted factors: `m*n`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce
from typing import TypeAlias

from .. import limits
from ..errors import InputError, TooLarge

Axis: TypeAlias = "str | int | tuple[Axis, ...]"
Shape: TypeAlias = "tuple[Axis, Axis]"
SCALAR: Shape = (1, 1)


def join(axes: Sequence[Axis]) -> Axis:
    if sum(map(_part_count, axes)) > limits.AXIS_PARTS:
        raise InputError(f"a matrix has more than {limits.AXIS_PARTS} blocks along one side")
    return axes[0] if len(axes) == 1 else tuple(axes)


def _part_count(axis: Axis) -> int:
    limits.spend(1)
    return sum(map(_part_count, axis)) if isinstance(axis, tuple) else 1


def factors(size: str) -> list[str]:
    return size.split("*")


def times(outer: Axis, inner: Axis) -> Axis:
    """The axis of `outer` copies of `inner`. A fixed number of copies is a partition."""
    if isinstance(outer, tuple):
        return join([times(part, inner) for part in outer])
    if isinstance(outer, int) and isinstance(inner, int):
        if outer * inner > limits.FIXED_SIZE:
            raise InputError(f"a size is at most {limits.FIXED_SIZE}")
        return outer * inner
    if isinstance(outer, int):
        return join([inner] * min(outer, limits.AXIS_PARTS + 1))
    if not isinstance(inner, str):
        return times(inner, outer)
    names = sorted(factors(outer) + factors(inner))
    if len(names) > limits.SIZE_FACTORS:
        raise InputError(f"a size is a product of at most {limits.SIZE_FACTORS} `dim`s")
    return "*".join(names)


def dimensions(axis: Axis) -> set[str]:
    return {name for size in extent(axis) if isinstance(size, str) for name in factors(size)}


def parts(axis: Axis) -> tuple[Axis, ...]:
    return axis if isinstance(axis, tuple) else (axis,)


@lru_cache(maxsize=4096)
def extent(axis: Axis) -> tuple[str | int, ...]:
    """The axis without its nesting, adjacent fixed sizes added: axes fit when these are equal."""
    if not isinstance(axis, tuple):
        return (axis,)
    sizes: list[str | int] = []
    for size in (size for part in axis for size in extent(part)):
        if sizes and isinstance(size, int) and isinstance(sizes[-1], int):
            sizes[-1] += size
        else:
            sizes.append(size)
    return tuple(sizes)


@lru_cache(maxsize=4096)
def leaves(axis: Axis) -> tuple[str | int, ...]:
    """The finest partition of an axis: `dim` names and ones."""
    if sum(size if isinstance(size, int) else 1 for size in extent(axis)) > limits.EXPLICIT_SIZE:
        raise TooLarge(f"a matrix has more than {limits.EXPLICIT_SIZE} explicit rows or columns")
    runs = ((1,) * size if isinstance(size, int) else (size,) for size in extent(axis))
    return tuple(leaf for run in runs for leaf in run)


def fits(first: Shape, second: Shape) -> bool:
    if first == second:
        return True
    return extent(first[0]) == extent(second[0]) and extent(first[1]) == extent(second[1])


def is_square(shape: Shape) -> bool:
    return shape[0] == shape[1] or extent(shape[0]) == extent(shape[1])


def partitioned(axes: Sequence[Axis]) -> Axis:
    """Of axes that fit each other, the first that has a partition."""
    for axis in axes:
        if isinstance(axis, tuple):
            return axis
    return axes[0]


def resized(axis: Axis, sizes: Mapping[str, Axis]) -> Axis:
    if isinstance(axis, tuple):
        return join([resized(part, sizes) for part in axis])
    if isinstance(axis, int):
        return axis
    if "*" not in axis:
        return sizes.get(axis, axis)
    return reduce(times, (sizes.get(name, name) for name in factors(axis)))


def axis_text(axis: object) -> str:
    return f"[{', '.join(map(axis_text, axis))}]" if isinstance(axis, tuple) else str(axis)


def shape_text(shape: tuple[object, object]) -> str:
    return "a scalar" if shape == SCALAR else f"{axis_text(shape[0])} x {axis_text(shape[1])}"
