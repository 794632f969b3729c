"""A tree as claim text: each kind of node goes to the file that reads it."""

from __future__ import annotations

from ..errors import Unread
from ..formulas.tree import Node
from .brackets import by_cases, fenced, written_matrix
from .calculus import awaits_a_point
from .entrywise import added
from .fractions import fraction
from .indexing import of_symbol
from .operators import applied
from .products import binary, product
from .reading import Reading
from .relations import formula
from .scripted import subscripted, superscripted
from .sums import with_sums_extended
from .values import Value, negative

_READERS = {
    "symbol": of_symbol,
    "div": fraction,
    "binary": binary,
    "fence": fenced,
    "sub": subscripted,
    "sup": superscripted,
    "matrix": written_matrix,
    "cases": by_cases,
}
_FAULTS = {"relation": "a relation inside a formula", "given": "`|`"}


class Translation(Reading):
    def formula(self, node: Node) -> str:
        outer, self.choices.focus = self.choices.focus, node
        text = formula(self, node)
        self.choices.focus = outer
        return text

    def value(self, node: Node) -> Value:
        """After a `Misfit`, the focus stays on the part that raised it."""
        outer, self.choices.focus = self.choices.focus, node
        value = self._value(node)
        self.choices.focus = outer
        return value

    def _value(self, node: Node) -> Value:
        op, args = node.op, node.args
        if op in _READERS:
            return _READERS[op](self, node)
        if op == "number":
            return Value(node.data, is_zero=not float(node.data))
        if op == "add":
            return added(self, [self.value(arg) for arg in with_sums_extended(self, args)])
        if op == "neg":
            return negative(self.value(args[0]))
        if op == "apply" and not awaits_a_point(node):
            return applied(self, node)
        if op in ("product", "apply"):
            return product(self, args if op == "product" else [node])
        raise Unread(_FAULTS.get(op, f"`{node.data}`"))
