"""Comparisons, and properties of a matrix or a function."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..context.names import call_of
from ..errors import Unread
from ..formulas.tree import Node, Symbol, bare, number
from .abbreviations import expansion, is_explicit, written_out
from .families import function_of, member_of
from .projections import set_variable
from .reading import OWN, Reading
from .values import SCALAR, Value, alike, called, match, scalar, square

_SIGNS = {
    "=": "=", "\\neq": "!=", "<": "<", ">": ">", "\\leq": "<=", "\\geq": ">=",
    "\\prec": "<", "\\succ": ">", "\\preceq": "<=", "\\succeq": ">=",
}  # fmt: skip
_MATRIX_PROPERTIES = {
    "symmetric": "{0}' = {0}", "semidefinite": "{0} >= 0", "definite": "{0} > 0",
    "invertible": "invertible({0})", "orthogonal": "{0}'*{0} = I",
}  # fmt: skip
_INDICATORS = (Symbol("one", True), Symbol("I", marks=("bb",)), Symbol("I"), Symbol("I", True))
_POINT = Symbol("y", marks=(OWN,))


def formula(reading: Reading, node: Node) -> str:
    if node.op == "property":
        return _property(reading, node)
    # Only a set that is projected onto is known to be convex; a refutation may choose any.
    is_in_a_set = node.data == ("\\in",) and node.args[1].op == "symbol"
    if is_in_a_set and (
        reading.is_cautious or (node.args[1].data, "set") in reading.variables.by_key
    ):
        point = reading.value(node.args[0])
        if point.shape[1]:
            raise Unread("a set of matrices")
        return f"{point.text} in {set_variable(reading, node.args[1].data, point)}"
    if node.op != "relation" or any(sign not in _SIGNS for sign in node.data):
        raise Unread("a relation that is no comparison")
    sides = [reading.value(arg) for arg in node.args]
    shape = alike(*sides)
    for sign in node.data:
        if sign not in ("=", "\\neq"):
            match(*shape, "vectors are compared by an order")
            reading.choices.strain(2 * ((shape == SCALAR) == ("prec" in sign or "succ" in sign)))
    links = (
        f" {_SIGNS[sign]} {side.text}" for sign, side in zip(node.data, sides[1:], strict=True)
    )
    return sides[0].text + "".join(links)


def indicator(reading: Reading, name: Node, event: Node) -> Value | None:
    """`1\\{a > b\\}`, with the event below or in brackets."""
    event = event.args[0] if event.op == "fence" and len(event.args) == 1 else bare(event)
    if not (name.data in _INDICATORS or name == number(1)) or event.op != "relation":
        return None
    if any(sign not in _SIGNS for sign in event.data):
        return reading.opaque(event, "this event", SCALAR)
    return called("if", reading.formula(event), "1", "0")


def _property(reading: Reading, node: Node) -> str:
    word, (subject, *constants) = node.data, node.args
    if word in _MATRIX_PROPERTIES:
        return _MATRIX_PROPERTIES[word].format(square(reading.value(subject), word).at(TRANSPOSE))
    if word in ("positive", "nonnegative"):
        sign = ">" if word == "positive" else ">="
        return f"{scalar(reading.value(subject), word).text} {sign} 0"
    if word == "minimizer":
        if not constants:
            raise Unread("a minimizer of no named function")
        point = reading.value(subject)
        functions = (_function(reading, f, point, word) for f in _summands(reading, constants[0]))
        return " and ".join(f"minimizer({point.text}, {function})" for function in functions)
    function = _function(reading, subject, None, word)
    return called(word, function, *(scalar(reading.value(c), word) for c in constants)).text


def _summands(reading: Reading, function: Node) -> list[Node]:
    """A counterexample may minimise `f + g` by minimising both, which is easier to find."""
    whole = written_out(reading, function, 1) if reading.is_cautious else None
    if whole is None or whole.body.op != "add":
        return [function]
    point = (Node("symbol", data=whole.parameters[0]),)
    names = [call[0] for call in map(call_of, whole.body.args) if call and call[1] == point]
    return names if len(names) == len(whole.body.args) else [function]


def _function(reading: Reading, node: Node, point: Value | None, word: str) -> str:
    """Of `f`, `f_i`, `f(x)` or `F(\\cdot, \\xi)`."""
    is_call = node.op == "product" and len(node.args) == 2 and node.args[1].op == "fence"
    name, arguments = (node.args[0], node.args[1].args) if is_call else (node, (node,))
    abbreviation = written_out(reading, name, 1)
    if abbreviation and is_explicit(abbreviation):
        shape = point.shape if point else reading.shape_of(abbreviation.parameters[0], "plain")
        if shape[1]:
            raise Unread("the class of a function of a matrix")
        with reading.binding(_POINT, False, shape) as variable:
            body = expansion(reading, abbreviation, [Node("symbol", data=_POINT)])
        return f"{variable} : {reading.variables.size(shape[0])} -> {body.text}"
    member = member_of(name, arguments) if arguments else None
    if member is None:
        raise Unread("the class of a function of this form")
    function = function_of(reading, member, point)
    function.is_differentiable |= word == "differentiable"
    return function.name
