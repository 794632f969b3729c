"""Norms and inner products."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..context.conventions import NORM
from ..errors import Unread
from ..formulas.tree import Node, parts, symbols
from .entrywise import ENTRY
from .reading import Reading
from .scripts import unscripted
from .values import SCALAR, Value, alike, called, match, raised, square, times, transposed


def inner_product(reading: Reading, left: Value, right: Value) -> Value:
    shape = alike(left, right)
    if left.is_zero or right.is_zero:
        return Value("0", is_zero=True)
    reading.choices.strain(3 * (shape == SCALAR))
    return called("dot", left, right) if shape[1] else times(transposed(left), right)


def weighted_product(reading: Reading, node: Node) -> Value:
    fence, kind = node.args
    left, right = map(reading.value, fence.args)
    if _name(kind) in ("2", "F"):
        return inner_product(reading, left, right)
    return _form(reading, left, kind, right) or reading.opaque(node, "this product", SCALAR)


def norm(reading: Reading, node: Node, is_squared: bool = False) -> Value:
    fence, kind, _ = unscripted(node)
    if len(fence.args) != 1:
        raise Unread("a list in a norm")
    inside = reading.value(fence.args[0])
    reading.choices.strain(2 * inside.is_scalar)
    if kind and _name(kind) != "F" and (form := _form(reading, inside, kind, inside)):
        reading.require(f"{form.text} >= 0")
        return form if is_squared else called("sqrt", form)
    convention = reading.known.declarations.get(NORM)
    is_general = not kind and inside.is_vector and convention and convention.kind == "general"
    value = None if is_general else _named_norm(reading, inside, _name(kind) if kind else "")
    if value is None:
        value = reading.opaque(node, "this norm", SCALAR)
        reading.require(f"{value.text} >= 0")
    return raised(value, Value("2")) if is_squared else value


def _name(kind: Node) -> str:
    return str(kind.data) if kind.op in ("number", "symbol", "other") else "?"


def _named_norm(reading: Reading, inside: Value, name: str) -> Value | None:
    if name in ("F", "Fro", "fro"):
        return called("fro", inside)
    if name in ("", "2", "op"):
        if not name and all(inside.shape) and _has_inner_product(reading.goal):
            reading.doubt("whether the norm of a matrix is spectral or Frobenius")
        return called("abs" if inside.is_scalar else "norm", inside)
    if name in ("1", "inf") and inside.is_vector:
        with reading.binding(ENTRY, True) as index:
            entry = f"abs({inside.at(TRANSPOSE)}[{index}])"
        size = reading.variables.size(inside.shape[0])
        return called("sum" if name == "1" else "sup", entry, index, "1", size)
    return None


def _has_inner_product(formula: Node) -> bool:
    return any(part.data in ("\\langle", "trace") for part in parts(formula))


def _form(reading: Reading, left: Value, kind: Node, right: Value) -> Value | None:
    """`left' A right`, if the subscript is a matrix A."""
    capitals = [s for s in symbols(kind) if s.letter[0].isupper() or s.letter == "nabla"]
    is_hessian = any(part.data == "nabla" for part in parts(kind))
    is_space = any({"cal", "bb"} & set(symbol.marks) for symbol in capitals)
    if not (capitals or is_hessian) or is_space or not (left.is_vector and right.is_vector):
        return None
    weight = square(reading.value(kind), "a weighted norm")
    match(weight.shape[0], left.shape[0], "the weight of a norm is a matrix")
    reading.require(f"{weight.at(TRANSPOSE)}' = {weight.text}")
    return times(times(transposed(left), weight), right)
