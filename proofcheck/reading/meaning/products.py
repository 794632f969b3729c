"""Factors side by side, and the signs between two factors."""

from __future__ import annotations

from collections.abc import Sequence

from ..formulas.tree import Node
from .calculus import at_point, awaits_a_point, without_point
from .calls import call, is_called
from .entrywise import divided, paired
from .norms import inner_product
from .powers import with_superscript
from .reading import Reading
from .relations import indicator
from .scripted import with_subscript
from .values import Value, called, can_multiply, scalar, times, transposed


def binary(reading: Reading, node: Node) -> Value:
    if node.data not in ("\\cdot", "\\odot", "\\oslash", "\\circ", "\\bullet", "\\wedge", "\\vee"):
        return reading.opaque(node, f"`{node.data}`")
    left, right = map(reading.value, node.args)
    if node.data == "\\cdot":
        is_inner = left.is_vector and right.is_vector and not _is_entrywise(left, right)
        return _times(reading, transposed(left) if is_inner else left, right)
    if node.data == "\\bullet":
        return inner_product(reading, left, right)
    if node.data in ("\\wedge", "\\vee"):
        word = "min" if node.data == "\\wedge" else "max"
        return called(word, scalar(left, word), scalar(right, word))
    if left.is_scalar or right.is_scalar:
        reading.choices.strain(1)
        return reading.opaque(node, f"`{node.data}`")
    if node.data == "\\oslash":
        return (
            divided(reading, left, right) if left.is_vector else reading.opaque(node, "`\\oslash`")
        )
    return paired(reading, left, right)


def _is_entrywise(left: Value, right: Value) -> bool:
    return left.is_vector and right.is_vector and (left.is_entrywise or right.is_entrywise)


def _times(reading: Reading, left: Value, right: Value) -> Value:
    if _is_entrywise(left, right):
        if not (left.entry or right.entry):
            reading.doubt("whether the square of a vector is entrywise")
        return paired(reading, left, right)
    if right.is_zero and left.shape[1]:  # the zero vector
        right = called(
            "zeros", reading.variables.size(left.shape[1]), "1", shape=(left.shape[1], None)
        )
    return times(left, right)


def product(reading: Reading, factors: Sequence[Node]) -> Value:
    groups: list[Value] = []
    rest = list(factors)
    while rest:
        value = _next_factor(reading, rest)
        while groups and (can_multiply(groups[-1], value) or _is_entrywise(groups[-1], value)):
            value = _times(reading, groups.pop(), value)
        groups.append(value)
    return times(*groups[:2]) if len(groups) > 1 else groups[0]


def _next_factor(reading: Reading, rest: list[Node]) -> Value:
    """Takes it off the list, with the brackets that hold its arguments."""
    node = rest.pop(0)
    if node.op == "apply" and not awaits_a_point(node):
        return reading.value(node)
    fence = rest[0] if rest else node
    scripts: list[Node] = []
    while rest and fence.op in ("sup", "sub"):
        fence, scripts = fence.args[0], [fence, *scripts]
    has_brackets = bool(rest) and fence.op == "fence" and fence.data in ("(", "[", "\\{")
    if node.op == "apply" and not has_brackets:
        return without_point(reading, node)
    if node.op == "apply":
        value = at_point(reading, node, fence)
    elif has_brackets and (event := indicator(reading, node, fence)):
        value = event
    elif has_brackets and is_called(reading, node, fence):
        value = call(reading, node, fence)
    else:
        return _with_prime(reading, node, rest) or reading.value(node)
    whole = Node("product", (node, fence))
    rest.pop(0)
    for scripted in scripts:
        whole = scripted._replace(args=(whole, scripted.args[1]))
        if scripted.op == "sup":
            value = with_superscript(reading, value, scripted.args[1], whole)
        else:
            value = with_subscript(reading, value, whole)
    return value


def _with_prime(reading: Reading, node: Node, rest: list[Node]) -> Value | None:
    """In `x'Ax` the prime transposes; in `x'^2 + x'` it is part of a name."""
    base = node.args[0] if node.op == "sub" else node
    if not rest or base.op != "symbol" or base.data.marks[-1:] != ("prime",):
        return None
    reading.doubt(f"whether the prime of `{base.data.letter}` transposes")
    base = base._replace(data=base.data._replace(marks=base.data.marks[:-1]))
    is_matrix_next = rest[0].op == "symbol" and rest[0].data.letter.isupper()
    cost = -0.5 if is_matrix_next or base.data.is_bold else 0.5
    if not reading.choices.choose(("prime",), [(False, 0), (True, cost)]):
        return None
    value = reading.value(node._replace(args=(base, *node.args[1:])) if node.args else base)
    reading.choices.strain(3 * value.is_scalar)
    return transposed(value)
