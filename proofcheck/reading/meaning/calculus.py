"""Gradients, derivatives and integrals."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..context.names import Name, names
from ..context.usage import head, is_transposition
from ..formulas.tree import Node, Symbol, bare, number
from .abbreviations import expansion, is_explicit, written_out
from .families import function_of, member_of, varies
from .reading import OWN, Reading
from .scripts import unscripted
from .sums import limit_of
from .values import Value, called, scalar, transposed

_POINT = Symbol("y", marks=(OWN,))


def awaits_a_point(application: Node) -> bool:
    """As `\\nabla f` does."""
    word = unscripted(application.args[0])[0].data
    return word == "nabla" and unscripted(application.args[1])[0].op == "symbol"


def without_point(reading: Reading, gradient: Node) -> Value:
    """As in `\\nabla f_k`, where the index tells the point."""
    operator, function = gradient.args
    if function.op == "sup" and is_transposition(function.args[1]):
        plain = gradient._replace(args=(operator, function.args[0]))
        return transposed(without_point(reading, plain))
    kinds = ("matrix",) if operator.op == "sup" else ("vector", "matrix")
    return reading.opaque(gradient, "a gradient with no point", kinds, is_inert=True)


def at_point(reading: Reading, gradient: Node, fence: Node) -> Value:
    (operator, function), whole = gradient.args, Node("product", (gradient, fence))
    _, below, above = unscripted(operator)
    if above and is_transposition(above):
        return transposed(
            at_point(reading, gradient._replace(args=(operator.args[0], function)), fence)
        )
    if function.op == "sup" and is_transposition(function.args[1]):
        return transposed(
            at_point(reading, gradient._replace(args=(operator, function.args[0])), fence)
        )
    member = member_of(function, fence.args) if fence.args else None
    if member is None or (below and not _is_the_argument(below, fence.args)):
        kinds = ("matrix",) if above else ("vector", "matrix", "scalar")
        return reading.opaque(whole, "a gradient of this form", kinds, is_inert=True)
    point = reading.value(fence.args[0])
    reading.choices.strain(0.5 * point.is_scalar if not point.shape[1] else not point.shape[0])
    if above:
        return _hessian(reading, whole, point, above)
    abbreviation = written_out(reading, function, len(fence.args))
    if abbreviation and is_explicit(abbreviation):
        with reading.binding(_POINT, False, point.shape) as name:
            arguments = (Node("symbol", data=_POINT), *fence.args[1:])
            body = scalar(expansion(reading, abbreviation, arguments), "a gradient")
        return _derivative_at(reading, body, name, point)
    if point.shape[1] or varies(reading, member):
        what = "of a function of a matrix" if point.shape[1] else f"of each `{member.symbol}`"
        whole = Node(
            "product", (gradient._replace(args=(Node("word", data="nabla"), function)), fence)
        )
        return reading.opaque(whole, f"the gradient {what}", point.shape, is_inert=True)
    variable = function_of(reading, member, point)
    if variable.sort != "function":
        reading.choices.strain(1)
        return reading.opaque(whole, "the Jacobian of a map", ("matrix",), is_inert=True)
    variable.is_differentiable = True
    return called("grad", variable.name, point, shape=(variable.shape[1], None))


def _is_the_argument(below: Node, arguments: tuple[Node, ...]) -> bool:
    """Not in `\\nabla_i f(x)`, which is partial, nor in `\\nabla_x f(Ax)`, which may be a chain."""
    point = head(bare(arguments[0]))
    if below.op != "symbol" or (len(arguments) > 1 and below.data == head(arguments[1])):
        return False
    if point is not None:
        is_usual = below.data.letter in ("x", "w", "theta")
        return is_usual or below.data.letter == point.letter
    return below.data.letter in ("x", "w", "theta") and Name(below.data) not in names(arguments[0])


def _hessian(reading: Reading, whole: Node, point: Value, order: Node) -> Value:
    if order != number(2) or point.shape[1]:
        return reading.opaque(whole, "a derivative of this order")
    value = reading.opaque(whole, "the Hessian", (point.shape[0], point.shape[0]), is_inert=True)
    if point.shape[0]:
        reading.require(f"{value.at(TRANSPOSE)}' = {value.text}")
    return value


def derivative(reading: Reading, node: Node) -> Value | None:
    """Only of a formula that shows its variable: `dy/dx` is not 0."""
    (_, variable, order), operand = unscripted(node.args[0]), node.args[1]
    if variable is None or variable.op != "symbol" or order:
        return None
    if Name(variable.data) not in names(operand):
        return None
    point = reading.value(variable)
    with reading.binding(variable.data, False, point.shape) as name:
        body = reading.value(operand)
    if not (body.is_scalar or point.is_scalar):
        reading.choices.strain(0.5)
        return None
    return _derivative_at(reading, body, name, point)


def _derivative_at(reading: Reading, body: Value, name: str, point: Value) -> Value:
    value = called(
        "diff_at", body, name, point, shape=point.shape if body.is_scalar else body.shape
    )
    reading.require(f"defined({value.text})")
    return value


def integral(reading: Reading, node: Node) -> Value | None:
    (_, below, above), operand = unscripted(node.args[0]), node.args[1]
    if below is None or above is None or operand.op != "product":
        return None
    *factors, d, variable = operand.args
    if variable.op != "symbol" or d != Node("symbol", data=Symbol("d")):
        return None
    low = limit_of(reading, below.args[1] if below.op == "relation" else below)
    high = limit_of(reading, above)
    with reading.binding(variable.data, False) as name:
        body = reading.value(Node("product", tuple(factors))) if factors else Value("1")
    if not body.is_scalar:
        reading.choices.strain(0.5)
        return reading.opaque(node, "an integral of a matrix or a vector", body.shape)
    value = called("integral", body, name, low, high)
    reading.require(f"defined({value.text})")
    return value
