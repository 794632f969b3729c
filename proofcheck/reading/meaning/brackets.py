"""Brackets, bars and written-out matrices."""

from __future__ import annotations

from ..formulas.parser import DOTS
from ..formulas.tree import Node, parts
from .norms import norm
from .reading import Reading
from .values import (
    SCALAR,
    Axis,
    Value,
    alike,
    called,
    match,
    times,
    transposed,
)


def fenced(reading: Reading, node: Node) -> Value:
    if node.data == "\\langle" and len(node.args) == 2:
        left, right = map(reading.value, node.args)
        shape = alike(left, right)
        reading.choices.cost += 3 * (shape == SCALAR)
        return called("dot", left, right) if shape[1] else times(transposed(left), right)
    if node.data == "\\lVert":
        return norm(reading, node)
    if len(node.args) != 1:
        return reading.opaque(node, "a list")
    if node.data in ("\\lvert", "\\lfloor", "\\lceil"):
        inside = reading.value(node.args[0])
        if not inside.is_scalar:
            reading.choices.cost += 2
            return reading.opaque(node, "bars round a vector or a matrix", ("scalar",))
        return called({"\\lvert": "abs", "\\lfloor": "floor", "\\lceil": "ceil"}[node.data], inside)
    return reading.value(node.args[0])


def written_matrix(reading: Reading, node: Node) -> Value:
    if any(part == DOTS for cell in node.args for part in parts(cell)):
        return reading.opaque(node, "a matrix with dots", ("matrix", "vector"))
    cells = [reading.value(cell) for cell in node.args]
    rows = [cells[start : start + node.data] for start in range(0, len(cells), node.data)]
    sides = []
    for side, lines in enumerate((rows, list(zip(*rows, strict=True)))):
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
