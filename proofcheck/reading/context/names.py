"""What a formula is about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..formulas.indices import indexed_symbols, is_index
from ..formulas.tree import Node, Symbol, symbols


class Name(NamedTuple):
    """The point x and the sequence x_k are two things."""

    symbol: Symbol
    is_indexed: bool = False


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node("relation", (left, right), (sign,))


def node_of(symbol: Symbol) -> Node:
    return Node("symbol", data=symbol)


def name_of(node: Node) -> Name | None:
    """Of `x`, `x_k` or `x^{(k)}`, but not of `x^2` or `A^T`."""
    base = node
    while base.op == "sub" or (base.op == "sup" and _counts(base.args[1])):
        base = base.args[0]
    return Name(base.data, base is not node) if base.op == "symbol" else None


def _counts(superscript: Node) -> bool:
    letters = {symbol.letter for symbol in symbols(superscript)}
    return is_index(superscript) and (
        superscript.op == "fence" or superscript.data == "0" or bool(letters - {"T"})
    )


def names(node: Node) -> Iterator[Name]:
    if name := name_of(node):
        yield name
        while node.args:
            yield from names(node.args[1])
            node = node.args[0]
    else:
        for arg in node.args:
            yield from names(arg)


def call_of(node: Node) -> tuple[Node, tuple[Node, ...]] | None:
    """The function and the arguments of `f(x, y)`."""
    if node.op == "product" and len(node.args) == 2:
        function, fence = node.args
        if name_of(function) and fence.op == "fence" and fence.data == "(":
            return function, fence.args
    return None


def operator_of(node: Node) -> tuple[str, Node | None]:
    """The word and the subscript of an operator such as `min_x`."""
    operator, below = node.args[0] if node.op == "apply" else node, None
    while operator.op in ("sub", "sup"):
        below = operator.args[1] if operator.op == "sub" else below
        operator = operator.args[0]
    return (operator.data, below) if node.op == "apply" and operator.op == "word" else ("", None)


def free_symbols(node: Node) -> list[Symbol]:
    """Without the variable of a sum, a minimum and the like."""
    word, below = operator_of(node)
    found = [s for arg in node.args for s in free_symbols(arg)] if node.args else symbols(node)
    if below is not None and word not in ("E", "Pr", "Var", "nabla", "partial", "prox", "proj"):
        found = [symbol for symbol in found if symbol not in symbols(below)[:1]]
    return list(dict.fromkeys(found))


def index_letters(node: Node) -> list[Symbol]:
    """The free letters that stand as an index."""
    letters = {letter for _, _, letter, _ in indexed_symbols(node)}
    return [symbol for symbol in free_symbols(node) if symbol in letters]
