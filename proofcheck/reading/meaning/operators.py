"""The table from an operator's word to what reads it."""

from __future__ import annotations

from collections.abc import Callable

from ..formulas.tree import Node
from . import calculus, functions, sums
from .reading import Reading
from .scripts import unscripted
from .sums import index_of as index_of
from .values import Value

# A handler takes the whole `apply` node. With None, the part is opaque.
HANDLERS: dict[str, Callable[[Reading, Node], Value | None]] = {
    **dict.fromkeys(functions.WORDS, functions.applied),
    "sum": sums.ranged,
    "prod": sums.ranged,
    "int": calculus.integral,
    "nabla": calculus.derivative,
}
_SCALAR_VALUED = ("Pr", "min", "max", "sup", "inf")


def applied(reading: Reading, node: Node) -> Value:
    word = unscripted(node.args[0])[0].data
    if word in HANDLERS and (value := HANDLERS[word](reading, node)):
        return value
    return reading.opaque(node, f"`{word}`", ("scalar",) if word in _SCALAR_VALUED else ())
