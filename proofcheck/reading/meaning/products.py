"""Factors side by side, and the signs between two factors."""

from __future__ import annotations

from collections.abc import Sequence

from ...printing import PRODUCT, SIGN
from ..formulas.tree import Node
from .calculus import at_point, awaits_a_point
from .calls import call, is_called
from .indexing import entry
from .powers import with_superscript
from .reading import Reading
from .values import (
    Value,
    alike,
    called,
    can_multiply,
    scalar,
    times,
    transposed,
)


def binary(reading: Reading, node: Node) -> Value:
    left, right = map(reading.value, node.args)
    if node.data == "\\cdot":
        is_inner = left.shape[0] and right.shape[0] and not (left.shape[1] or right.shape[1])
        return times(transposed(left) if is_inner else left, right)
    if node.data in ("\\odot", "\\oslash", "\\circ") and not left.is_scalar:
        sign = "./" if node.data == "\\oslash" else ".*"
        return Value(f"{left.at(PRODUCT)} {sign} {right.at(SIGN + 1)}", alike(left, right), PRODUCT)
    if node.data in ("\\wedge", "\\vee"):
        return called(
            "min" if node.data == "\\wedge" else "max",
            scalar(left, "min"),
            scalar(right, "max"),
        )
    return reading.opaque(node, f"`{node.data}`")


def product(reading: Reading, factors: Sequence[Node]) -> Value:
    groups: list[Value] = []
    rest = list(factors)
    while rest:
        value = _next_factor(reading, rest)
        while groups and can_multiply(groups[-1], value):
            value = times(groups.pop(), value)
        groups.append(value)
    return times(*groups[:2]) if len(groups) > 1 else groups[0]


def _next_factor(reading: Reading, rest: list[Node]) -> Value:
    """Takes it off the list, with the brackets that hold its arguments."""
    node = rest.pop(0)
    if node.op == "apply" and not awaits_a_point(node):
        return reading.value(node)
    fence, scripts = rest[0] if rest else node, []
    while rest and fence.op in ("sup", "sub"):
        fence, scripts = fence.args[0], [fence, *scripts]
    has_brackets = bool(rest) and fence.op == "fence" and fence.data in ("(", "[", "\\{")
    if not has_brackets or not (node.op == "apply" or is_called(reading, node, fence)):
        return (
            reading.opaque(node, "a gradient with no point", ("vector",))
            if node.op == "apply"
            else reading.value(node)
        )
    whole = Node("product", (node, fence))
    rest.pop(0)
    value = at_point(reading, node, fence) if node.op == "apply" else call(reading, node, fence)
    for scripted in scripts:
        whole = scripted._replace(args=(whole, scripted.args[1]))
        value = (
            with_superscript(reading, value, scripted.args[1], whole)
            if scripted.op == "sup"
            else entry(reading, value, scripted.args[1])
        )
    return value
