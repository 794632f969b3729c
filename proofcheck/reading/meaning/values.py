"""Claim text with a shape, whose sizes are found by unification."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ...printing import ATOM, POWER, PRODUCT, SIGN, SUM, TRANSPOSE
from .choices import Misfit, SizeMisfit


class Axis:
    """A size above 1: a number, a `dim` that the paper names, or one that nothing has fixed."""

    def __init__(self, size: str | int | None = None, parts: tuple[Side, ...] = ()) -> None:
        self.size, self.parts = size, parts
        self._same: Axis | None = None

    @property
    def root(self) -> Axis:
        return self._same.root if self._same else self

    def unite(self, other: Axis) -> None:
        first, second = self.root, other.root
        if first.size is None and not first.parts:
            first, second = second, first
        if first is second:
            return
        if len(first.parts) == len(second.parts) and second.size in (None, first.size):
            for pair in zip(first.parts, second.parts, strict=True):
                match(*pair)
        elif (
            second.parts
            or second.size is not None
            or any(part and part.root is second for part in first.parts)
        ):
            raise SizeMisfit("two sizes differ")
        second._same = first


Side: TypeAlias = "Axis | None"  # None is 1
Shape: TypeAlias = "tuple[Side, Side]"
SCALAR: Shape = (None, None)


class Value(NamedTuple):
    text: str
    shape: Shape = SCALAR
    binding: int = ATOM
    is_zero: bool = False  # a plain 0, which takes any shape
    is_entrywise: bool = False  # a vector that multiplies another entry by entry
    entry: tuple[str, int] | None = None  # the text and binding of each entry, if it is made so

    @property
    def is_vector(self) -> bool:
        return bool(self.shape[0]) and not self.shape[1]

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    def at(self, place: int) -> str:
        return self.text if self.binding >= place else f"({self.text})"


def shape_name(shape: Shape) -> str:
    names = {(0, 0): "a scalar", (1, 0): "a vector", (0, 1): "a row", (1, 1): "a matrix"}
    return names[bool(shape[0]), bool(shape[1])]


def new_shape(kind: str) -> Shape:
    return {"vector": (Axis(), None), "matrix": (Axis(), Axis()), "row": (None, Axis())}.get(
        kind, SCALAR
    )


def match(first: Side, second: Side, fault: str = "two sizes differ") -> None:
    if first and second:
        first.unite(second)
    elif first or second:
        raise Misfit(fault)


def alike(*values: Value) -> Shape:
    shapes = [value.shape for value in values if not value.is_zero] or [SCALAR]
    for shape in shapes[1:]:
        for pair in zip(shapes[0], shape, strict=True):
            match(
                *pair, f"{shape_name(shapes[0])} is added to or compared with {shape_name(shape)}"
            )
    return shapes[0]


def scalar(value: Value, user: str) -> Value:
    if not value.is_scalar:
        raise Misfit(f"{user} takes a scalar, not {shape_name(value.shape)}")
    return value


def square(value: Value, user: str) -> Value:
    match(*value.shape, f"{user} takes a square matrix, not {shape_name(value.shape)}")
    return value


def total(summands: list[Value]) -> Value:
    texts = [summands[0].at(SUM)] + [value.at(PRODUCT) for value in summands[1:]]
    rest = "".join(f" - {text[1:]}" if text.startswith("-") else f" + {text}" for text in texts[1:])
    is_entrywise = any(value.is_entrywise for value in summands)
    return Value(texts[0] + rest, alike(*summands), SUM, is_entrywise=is_entrywise)


def negative(value: Value) -> Value:
    text = value.at(PRODUCT)
    text = f"-({text})" if text[0] == "-" else f"-{text}"
    return value._replace(text=text, binding=PRODUCT, entry=None)


def can_multiply(left: Value, right: Value) -> bool:
    return left.is_scalar or right.is_scalar or bool(left.shape[1]) == bool(right.shape[0])


def times(left: Value, right: Value) -> Value:
    shape = right.shape if left.is_scalar else left.shape
    if not (left.is_scalar or right.is_scalar):
        fault = f"{shape_name(left.shape)} is multiplied by {shape_name(right.shape)}"
        match(left.shape[1], right.shape[0], fault)
        shape = left.shape[0], right.shape[1]
    is_entrywise = left.is_entrywise if right.is_scalar else right.is_entrywise and left.is_scalar
    text = f"{left.at(PRODUCT)}*{right.at(SIGN + 1)}"
    return Value(text, shape, PRODUCT, is_entrywise=is_entrywise)


def transposed(value: Value) -> Value:
    return (
        value if value.is_scalar else Value(f"{value.at(TRANSPOSE)}'", value.shape[::-1], TRANSPOSE)
    )


def raised(base: Value, exponent: Value) -> Value:
    text = exponent.text if exponent.text.isdecimal() else f"({exponent.text})"
    return Value(f"{base.at(ATOM)}^{text}", base.shape, POWER)


def called(word: str, *arguments: Value | str, shape: Shape = SCALAR) -> Value:
    texts = (a if isinstance(a, str) else a.text for a in arguments)
    return Value(f"{word}({', '.join(texts)})", shape)
