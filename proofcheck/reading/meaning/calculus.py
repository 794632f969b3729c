"""Gradients and integrals."""

from __future__ import annotations

from ..formulas.tree import Node, Symbol
from .calls import function_of
from .choices import Misfit
from .reading import Reading
from .scripts import unscripted
from .sums import limit_of
from .values import (
    Value,
    called,
    scalar,
)


def awaits_a_point(application: Node) -> bool:
    """As `\\nabla f` does."""
    word = unscripted(application.args[0])[0].data
    return word == "nabla" and unscripted(application.args[1])[0].op == "symbol"


def at_point(reading: Reading, gradient: Node, fence: Node) -> Value:
    (_, _, above), function = unscripted(gradient.args[0]), gradient.args[1]
    whole = Node("product", (gradient, fence))
    if above or function.op != "symbol" or len(fence.args) != 1:
        return reading.opaque(
            whole, "a gradient of this form", ("matrix",) if above else ("vector", "matrix")
        )
    point = reading.value(fence.args[0])
    reading.choices.cost += 0.5 * point.is_scalar
    if abbreviation := reading.known.abbreviations.get((function.data, "call")):
        with reading.binding(abbreviation.parameters[0], False, point.shape) as name:
            body = scalar(reading.value(abbreviation.body), "a gradient")
        reading.expanded.append(abbreviation.place)
        value = called("diff_at", body, name, point, shape=point.shape)
        reading.require(f"defined({value.text})")
        return value
    if point.shape[1]:
        return reading.opaque(whole, "the gradient of a function of a matrix", ("matrix",))
    variable = function_of(reading, function, point)
    if variable.sort != "function":
        raise Misfit("a map has no gradient")
    variable.is_differentiable = True
    return called("grad", variable.name, point, shape=(variable.shape[1], None))


def derivative(reading: Reading, node: Node) -> Value | None:
    variable, operand = unscripted(node.args[0])[1], node.args[1]
    if variable is None or variable.op != "symbol":
        return None
    point = reading.value(variable)
    with reading.binding(variable.data, False, point.shape) as name:
        body = scalar(reading.value(operand), "a gradient")
    value = called("diff_at", body, name, point, shape=point.shape)
    reading.require(f"defined({value.text})")
    return value


def integral(reading: Reading, node: Node) -> Value:
    _, below, above = unscripted(node.args[0])
    operand = node.args[1]
    *factors, d, variable = (
        operand.args if operand.op == "product" and len(operand.args) > 1 else (operand, operand)
    )
    if (
        below is None
        or above is None
        or variable.op != "symbol"
        or d != Node("symbol", data=Symbol("d"))
    ):
        return reading.opaque(node, "an integral of this form")
    low, high = (
        limit_of(reading, below.args[1] if below.op == "relation" else below),
        limit_of(reading, above),
    )
    with reading.binding(variable.data, False) as name:
        body = reading.value(Node("product", tuple(factors))) if factors else Value("1")
    if not body.is_scalar:
        reading.choices.cost += 0.5
        return reading.opaque(node, "an integral of a matrix or a vector")
    value = called("integral", body, name, low, high)
    reading.require(f"defined({value.text})")
    return value
