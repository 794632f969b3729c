"""A tree as claim text: each kind of node goes to the file that reads it."""

from __future__ import annotations

from ...printing import PRODUCT, SIGN
from ..context.usage import is_transposition
from ..errors import Unread
from ..formulas.indices import is_index
from ..formulas.tree import Node, Symbol
from .brackets import fenced, written_matrix
from .calculus import awaits_a_point
from .functions import of_scalar
from .indexing import indexed, of_symbol, subscripted
from .operators import applied
from .powers import with_superscript
from .products import binary, product
from .reading import Reading
from .relations import formula
from .sums import with_sums_extended
from .values import (
    Value,
    negative,
    scalar,
    total,
)


class Translation(Reading):
    def formula(self, node: Node) -> str:
        return formula(self, node)

    def value(self, node: Node) -> Value:
        op, args = node.op, node.args
        if op == "number":
            return Value(node.data, is_zero=not float(node.data))
        if op == "symbol":
            return of_symbol(self, node)
        if op == "add":
            return total([self.value(arg) for arg in with_sums_extended(args)])
        if op == "neg":
            return negative(self.value(args[0]))
        if op == "div":
            above, below = self.value(args[0]), scalar(self.value(args[1]), "a denominator")
            if args[1].op != "number":
                self.require(f"{below.text} != 0")
            return Value(f"{above.at(PRODUCT)}/{below.at(SIGN + 1)}", above.shape, PRODUCT)
        if op == "apply" and not awaits_a_point(node):
            return applied(self, node)
        if op in ("product", "apply"):
            return product(self, args if op == "product" else [node])
        if op == "binary":
            return binary(self, node)
        if op == "fence":
            return fenced(self, node)
        if op == "sub":
            return subscripted(self, node)
        if op == "sup":
            return superscripted(self, node)
        if op == "matrix":
            return written_matrix(self, node)
        raise Unread(
            {"relation": "a relation inside a formula", "given": "`|`"}.get(op, f"`{node.data}`")
        )


def superscripted(reading: Reading, node: Node) -> Value:
    base, script = node.args
    if base.op == "symbol" and base.data in reading.known.usage.counted_above and is_index(script):
        if not is_transposition(script) and (script.op != "number" or script.data in ("0", "1")):
            return indexed(reading, node, base.data, script)
    if base == Node("symbol", data=Symbol("e")) and not is_transposition(script):
        return of_scalar(reading, "exp", script, node)
    return with_superscript(reading, reading.value(base), script, node)
