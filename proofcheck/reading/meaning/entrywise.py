"""Operations that adaptive methods apply to each entry of a vector, with no sign of their own."""

from __future__ import annotations

from collections.abc import Callable

from ...printing import PRODUCT, SIGN, TRANSPOSE
from ..formulas.tree import Symbol
from .reading import OWN, Reading
from .values import Side, Value, alike, called, times

_ENTRY = Symbol("i", marks=(OWN,))
_COST = 0.7
_SMALL = ("epsilon", "varepsilon", "delta", "eps")


def each(reading: Reading, change: Callable[..., Value], *vectors: Value) -> Value:
    reading.choices.strain(_COST, "entrywise")
    shape = alike(*vectors)
    with reading.binding(_ENTRY, True) as index:
        entry = change(*(Value(f"{v.at(TRANSPOSE)}[{index}]", binding=TRANSPOSE) for v in vectors))
    value = called("entries", entry, index, reading.variables.size(shape[0]), shape=shape)
    reading.require(f"defined({value.text})")
    return value._replace(is_entrywise=True)


def paired(left: Value, sign: str, right: Value) -> Value:
    return Value(f"{left.at(PRODUCT)} {sign} {right.at(SIGN + 1)}", alike(left, right), PRODUCT)


def squared(reading: Reading, vector: Value) -> Value:
    reading.choices.strain(_COST, "entrywise")
    return paired(vector, ".*", vector)._replace(is_entrywise=True)


def divided(reading: Reading, above: Value, below: Value) -> Value:
    """A scalar over a vector goes on to multiply another vector entry by entry."""
    reading.choices.strain(_COST if below.is_entrywise else 2 * _COST, "entrywise")
    value = paired(filled(reading, above, below.shape[0]), "./", below)
    reading.require(f"defined({value.text})")
    return value._replace(is_entrywise=above.is_scalar or above.is_entrywise)


def filled(reading: Reading, value: Value, size: Side) -> Value:
    ones = called("ones", reading.variables.size(size), shape=(size, None))
    return value if not value.is_scalar else ones if value.text == "1" else times(value, ones)


def broadcast(reading: Reading, summands: list[Value]) -> list[Value]:
    """As the epsilon of `\\sqrt{v} + \\epsilon` is added to each entry."""
    vectors = [value for value in summands if value.is_vector]
    if not vectors or not all(v.is_vector or v.text in _SMALL for v in summands):
        return summands
    if len(vectors) < len(summands):
        reading.choices.strain(_COST, "entrywise")
    return [filled(reading, value, vectors[0].shape[0]) for value in summands]
