"""Comparisons, and properties of a matrix or a function."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..errors import Unread
from ..formulas.tree import Node
from .calls import function_of
from .reading import Reading
from .values import (
    SCALAR,
    alike,
    called,
    match,
    scalar,
    square,
)

_SIGNS = {
    "=": "=", "\\neq": "!=", "<": "<", ">": ">", "\\leq": "<=", "\\geq": ">=",
    "\\prec": "<", "\\succ": ">", "\\preceq": "<=", "\\succeq": ">=",
}  # fmt: skip


_MATRIX_PROPERTIES = {
    "symmetric": "{0}' = {0}", "semidefinite": "{0} >= 0", "definite": "{0} > 0",
    "invertible": "invertible({0})", "orthogonal": "{0}'*{0} = I",
}  # fmt: skip


def formula(reading: Reading, node: Node) -> str:
    if node.op == "property":
        return _property(reading, node)
    if node.op != "relation" or any(sign not in _SIGNS for sign in node.data):
        raise Unread("a relation that is no comparison")
    sides = [reading.value(arg) for arg in node.args]
    shape = alike(*sides)
    for sign in node.data:
        if sign not in ("=", "\\neq"):
            match(*shape, "vectors are compared by an order")
            reading.choices.cost += 2 * ((shape == SCALAR) == ("prec" in sign or "succ" in sign))
    links = (
        f" {_SIGNS[sign]} {side.text}" for sign, side in zip(node.data, sides[1:], strict=True)
    )
    return sides[0].text + "".join(links)


def _property(reading: Reading, node: Node) -> str:
    word, (subject, *constants) = node.data, node.args
    if word in _MATRIX_PROPERTIES:
        return _MATRIX_PROPERTIES[word].format(square(reading.value(subject), word).at(TRANSPOSE))
    if word in ("positive", "nonnegative"):
        return (
            f"{scalar(reading.value(subject), word).text} {'>' if word == 'positive' else '>='} 0"
        )
    if word == "minimizer":
        if not constants or constants[0].op != "symbol":
            raise Unread("a minimizer of no named function")
        point = reading.value(subject)
        return f"minimizer({point.text}, {function_of(reading, constants[0], point).name})"
    function = function_of(reading, subject, None)
    function.is_differentiable |= word == "differentiable"
    return called(word, function.name, *(scalar(reading.value(c), word) for c in constants)).text
