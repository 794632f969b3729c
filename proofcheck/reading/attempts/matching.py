"""The values of a general fact's symbols at which a piece of it is a piece of some formulas."""

from __future__ import annotations

from collections.abc import Sequence, Set
from functools import lru_cache

from ..formulas.indices import index_node, is_drawn_index, offset_form
from ..formulas.tree import Node, Symbol, bare, parts
from .terms import calls

Values = dict[Symbol, Node]


def matches(
    formula: Node,
    formulas: Sequence[Node],
    points: Set[Symbol],
    indices: Set[Symbol],
    are_calls: bool = False,
) -> list[Values]:
    """One for each pair of a call, a norm or a side of the formula and one of the formulas'."""
    found = []
    for target in dict.fromkeys(piece for each in formulas for piece in _pieces(each)):
        for pattern in calls(formula) if are_calls else _pieces(formula):
            values: Values = {}
            if _Matcher(points, indices, values).fits(pattern, target) and values:
                found.append(values)
    return found


@lru_cache(20_000)
def _pieces(formula: Node) -> tuple[Node, ...]:
    brackets = (part for part in parts(formula) if part.op == "fence" and part.data not in "([")
    sides = (side for side in formula.args if side.args) if formula.op == "relation" else ()
    return *sides, *calls(formula), *brackets


class _Matcher:
    def __init__(self, points: Set[Symbol], indices: Set[Symbol], values: Values) -> None:
        self._points, self._indices, self._values = points, indices, values

    def fits(self, pattern: Node, target: Node) -> bool:
        if pattern.op == "symbol" and pattern.data in self._points:
            return self._gives(pattern.data, bare(target))
        form = offset_form(pattern) if self._indices and pattern.op in ("symbol", "add") else None
        if form and form[0] and form[0] in self._indices:
            if other := offset_form(target):
                return self._gives(form[0], index_node(other[0], other[1] - form[1]))
            return not form[1] and is_drawn_index(target) and self._gives(form[0], target)
        if (pattern.op, pattern.data) != (target.op, target.data):
            return False
        if len(pattern.args) != len(target.args):
            return False
        if pattern.op == "sub" and pattern.args[0].op == "symbol":  # the x of `x_k` is no point
            return pattern.args[0] == target.args[0] and self.fits(pattern.args[1], target.args[1])
        return all(map(self.fits, pattern.args, target.args))

    def _gives(self, symbol: Symbol, value: Node) -> bool:
        return self._values.setdefault(symbol, value) == value
