"""Projections and proximal points."""

from __future__ import annotations

from ..context.names import call_of
from ..formulas.tree import Node, Symbol, number, symbols
from .families import Member, function_of
from .reading import Reading
from .scripts import unscripted
from .values import Value, alike, called, scalar

_PROJECTORS = (Symbol("Pi"), Symbol("P", marks=("cal",)), Symbol("P"), Symbol("pi"))


def set_of(name: Node) -> Symbol | None:
    """The C of `\\Pi_C`, whose subscript the parser may have taken into the name."""
    if name.op == "sub" and name.args[0].data in _PROJECTORS and name.args[1].op == "symbol":
        found: Symbol = name.args[1].data
        return found if found.letter[0].isupper() else None
    if name.op != "symbol" or not name.data.marks or not name.data.marks[-1][0].isupper():
        return None
    letter, *marks = name.data.marks[-1].split("_")
    is_projector = name.data._replace(marks=name.data.marks[:-1]) in _PROJECTORS
    return Symbol(letter, marks=tuple(marks)) if is_projector else None


def projection(reading: Reading, name: Node, fence: Node) -> Value | None:
    onto = set_of(name)
    is_usual = symbols(name)[0].letter == "Pi" and onto not in reading.known.declarations
    is_known = onto and (is_usual or is_a_set(reading, Node("symbol", data=onto)))
    return projected(reading, onto, fence) if onto and is_known else None


def is_a_set(reading: Reading, node: Node) -> bool:
    if node.op != "symbol":
        return False
    declared = reading.known.declarations.get(node.data)
    return declared.kind in ("set", "domain") if declared else "cal" in node.data.marks


def by_name(reading: Reading, node: Node) -> Value | None:
    """`proj_C(x)`."""
    _, below, above = unscripted(node.args[0])
    if below is None or below.op != "symbol" or above:
        return None
    return projected(reading, below.data, node.args[1])


def projected(reading: Reading, onto: Symbol, operand: Node) -> Value:
    point = reading.value(operand)
    if not point.is_vector:
        reading.choices.strain(0.5)
        return reading.opaque(
            Node("sub", (operand, Node("symbol", data=onto))), "`proj`", point.shape
        )
    if reading.goal.data != ("=",) and any("star" in s.marks for s in symbols(reading.goal)):
        reading.doubt(f"whether the optimum lies in `{onto}`")
    return called("proj", set_variable(reading, onto, point), point, shape=point.shape)


def set_variable(reading: Reading, symbol: Symbol, point: Value) -> str:
    table, key = reading.variables.by_key, (symbol, "set")
    variable = table.get(key) or reading.variables.add(key, symbol.letter, "set", point.shape)
    alike(point, Value("", variable.shape))
    return variable.name


def proximal_point(reading: Reading, node: Node) -> Value | None:
    """`prox_{t h}(x)`, of a function that the paper calls convex."""
    _, below, above = unscripted(node.args[0])
    value = None
    if below and not above:
        is_scaled = below.op == "product" or below.data == "\\cdot"
        *step, function = below.args if is_scaled else (number(1), below)
        value = proximal(reading, function, Node("product", tuple(step)), node.args[1])
    return value or reading.opaque(node, "`prox`", reading.value(node.args[1]).shape)


def proximal(reading: Reading, function: Node, step: Node, operand: Node) -> Value | None:
    point = reading.value(operand)
    if point.shape[1] or not _is_convex(reading, function):
        return None
    size = scalar(reading.value(step), "prox")
    variable = function_of(reading, Member(function.data, function), point)
    variable.is_convex = True
    reading.require(f"{size.text} > 0")
    return called("prox", variable.name, size, point, shape=point.shape)


def _is_convex(reading: Reading, function: Node) -> bool:
    properties = (fact.formula for fact in reading.known.facts if fact.formula.op == "property")
    return function.op == "symbol" and any(
        each.data == "convex" and (call_of(each.args[0]) or each.args)[0] == function
        for each in properties
    )
