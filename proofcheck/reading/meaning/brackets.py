"""Brackets, bars and written-out matrices."""

from __future__ import annotations

from ..errors import Unread
from ..formulas.parser import DOTS
from ..formulas.tree import Node, parts
from .norms import inner_product, norm
from .reading import Reading
from .values import Axis, Value, alike, called, match


def fenced(reading: Reading, node: Node) -> Value:
    if node.data == "\\langle":
        is_parted = len(node.args) == 1 and node.args[0].op == "given"
        pair = [arg for side in node.args[0].args for arg in side.args] if is_parted else node.args
        if len(pair) != 2:
            return reading.opaque(node, "these angle brackets")
        return inner_product(reading, *map(reading.value, pair))
    if node.data == "\\lVert":
        return norm(reading, node)
    if len(node.args) != 1:
        return reading.opaque(node, "a list")
    if node.data in ("\\lvert", "\\lfloor", "\\lceil"):
        inside = reading.value(node.args[0])
        if not inside.is_scalar:
            reading.choices.strain(2)
            return reading.opaque(node, "bars round a vector or a matrix", ("scalar",))
        return called({"\\lvert": "abs", "\\lfloor": "floor", "\\lceil": "ceil"}[node.data], inside)
    return reading.value(node.args[0])


def by_cases(reading: Reading, node: Node) -> Value:
    """Its last case must be all that is left."""
    values, (*conditions, last) = node.args[::2], node.args[1::2]
    try:
        if last != Node("other", data="otherwise"):
            raise Unread("cases that may leave a gap")
        tests = [reading.formula(condition) for condition in conditions]
    except Unread:
        return reading.opaque(node, "these cases")
    *branches, value = map(reading.value, values)
    shape = alike(*branches, value)
    for test, branch in zip(reversed(tests), reversed(branches), strict=True):
        value = called("if", test, branch, value, shape=shape)
    return value


def written_matrix(reading: Reading, node: Node) -> Value:
    if any(part == DOTS for cell in node.args for part in parts(cell)):
        return reading.opaque(node, "a matrix with dots", ("matrix", "vector"))
    cells = [reading.value(cell) for cell in node.args]
    rows = [cells[start : start + node.data] for start in range(0, len(cells), node.data)]
    sides = []
    columns = [list(column) for column in zip(*rows, strict=True)]
    for side, lines in enumerate((rows, columns)):
        sizes = [
            [cell.shape[side] for cell in line if not cell.is_zero] or [None] for line in lines
        ]
        for size in sizes:
            for other in size[1:]:
                match(size[0], other, "the blocks of a matrix do not fit")
        firsts = tuple(size[0] for size in sizes)
        sides.append(
            firsts[0]
            if len(firsts) == 1
            else Axis(parts=firsts)
            if any(firsts)
            else Axis(len(firsts))
        )
    text = "; ".join(", ".join(cell.text for cell in row) for row in rows)
    return Value(f"[{text}]", (sides[0], sides[1]))
