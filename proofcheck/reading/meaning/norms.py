"""Norms."""

from __future__ import annotations

from ..errors import Unread
from ..formulas.tree import Node, symbols
from .reading import Reading
from .scripts import unscripted
from .values import (
    Value,
    called,
    square,
)


def norm(reading: Reading, node: Node) -> Value:
    fence, kind, _ = unscripted(node)
    if len(fence.args) != 1:
        raise Unread("a list in a norm")
    inside = reading.value(fence.args[0])
    reading.choices.cost += 2 * inside.is_scalar
    name = str(kind.data) if kind and kind.op in ("number", "symbol", "other") else None
    if kind is None or name in ("2", "op"):
        return called("abs" if inside.is_scalar else "norm", inside)
    if name == "F":
        return called("fro", inside)
    is_weight = kind.op != "number" and any(s.letter[0].isupper() for s in symbols(kind))
    if is_weight and inside.shape[0] and not inside.shape[1]:
        weight = square(reading.value(kind), "a weighted norm")
        if weight.shape[0]:
            weight.shape[0].unite(inside.shape[0])
            form = f"({inside.text})'*({weight.text})*({inside.text})"
            reading.require(f"{form} >= 0")
            return called("sqrt", form)
    value = reading.opaque(node, "this norm", ("scalar",))
    reading.require(f"{value.text} >= 0")
    return value
