"""The table from an operator's word to what reads it."""

from __future__ import annotations

from collections.abc import Callable

from ..errors import Unread
from ..formulas.tree import Node
from . import calculus, functions, minimizers, projections, sums
from .reading import Reading
from .scripts import unscripted
from .values import Value

# A handler takes the whole `apply` node. With None, the part is opaque.
HANDLERS: dict[str, Callable[[Reading, Node], Value | None]] = {
    **dict.fromkeys(functions.WORDS, functions.applied),
    "sum": sums.ranged,
    "prod": sums.ranged,
    "int": calculus.integral,
    "nabla": calculus.derivative,
    "partial": calculus.derivative,
    "prox": projections.proximal_point,
    "argmin": minimizers.minimizer,
    "proj": projections.by_name,
}
_EXTREMES = ("min", "max", "sup", "inf")


def applied(reading: Reading, node: Node) -> Value:
    operator, below, _ = unscripted(node.args[0])
    word, focus = operator.data, reading.choices.focus
    handler = sums.extreme if word in _EXTREMES and below else HANDLERS.get(word)
    try:
        if handler and (value := handler(reading, node)):
            return value
        if word in ("min", "inf") and (value := minimizers.minimum(reading, node)):
            return value
    except Unread:  # as a whole it may still be one variable
        reading.choices.focus = focus
    is_scalar = word in ("Pr", "trace", "det") or (word in _EXTREMES and below)
    return reading.opaque(node, f"`{word}`", ("scalar",) if is_scalar else ())
