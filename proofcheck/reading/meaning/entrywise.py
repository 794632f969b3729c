"""Operations that adaptive methods apply to each entry of a vector, with no sign of their own."""

from __future__ import annotations

from collections.abc import Callable

from ...printing import PRODUCT, SIGN, TRANSPOSE
from ..formulas.tree import Symbol
from .reading import OWN, Reading
from .values import Value, alike, called, total

ENTRY = Symbol("i", marks=(OWN,))
_COST = 0.7
_SMALL = ("epsilon", "varepsilon", "delta", "eps")


def each(reading: Reading, change: Callable[..., Value], *values: Value) -> Value:
    """A scalar among the values serves for every entry."""
    reading.choices.strain(_COST, "entrywise")
    shape = alike(*(value for value in values if not value.is_scalar))
    with reading.binding(ENTRY, True) as index:
        entry = change(*(_entry(value, index) for value in values))
    vector = called("entries", entry, index, reading.variables.size(shape[0]), shape=shape)
    inner = {f"defined({value.text})" for value in values if value.entry}
    reading.needs[:] = [need for need in reading.needs if need not in inner]
    if any(mark in entry.text for mark in ("/", "sqrt(", "^(")):
        reading.require(f"defined({vector.text})")
    return vector._replace(is_entrywise=True, entry=(entry.text, entry.binding))


def _entry(value: Value, index: str) -> Value:
    if value.entry:
        return Value(value.entry[0], binding=value.entry[1])
    return value if value.is_scalar else Value(f"{value.at(TRANSPOSE)}[{index}]", binding=TRANSPOSE)


def paired(reading: Reading, left: Value, right: Value) -> Value:
    """The product of the entries."""
    if left.entry or right.entry:
        return each(reading, lambda a, b: _joined(a, "*", b), left, right)._replace(
            is_entrywise=False
        )
    return Value(f"{left.at(PRODUCT)} .* {right.at(SIGN + 1)}", alike(left, right), PRODUCT)


def squared(reading: Reading, vector: Value) -> Value:
    reading.choices.strain(_COST, "entrywise")
    return paired(reading, vector, vector)._replace(is_entrywise=True)


def divided(reading: Reading, above: Value, below: Value) -> Value:
    """A scalar over a vector goes on to multiply another vector entry by entry."""
    reading.choices.strain(0 if below.is_entrywise else _COST)
    value = each(reading, lambda a, b: _joined(a, "/", b), above, below)
    return value._replace(is_entrywise=above.is_scalar or above.is_entrywise)


def _joined(left: Value, sign: str, right: Value) -> Value:
    return Value(f"{left.at(PRODUCT)}{sign}{right.at(SIGN + 1)}", binding=PRODUCT)


def added(reading: Reading, summands: list[Value]) -> Value:
    """The epsilon of `\\sqrt{v} + \\epsilon` is added to each entry."""
    others = [value for value in summands if not value.is_vector]
    if others and len(others) < len(summands) and all(value.text in _SMALL for value in others):
        return each(reading, lambda *entries: total(list(entries)), *summands)
    return total(summands)
