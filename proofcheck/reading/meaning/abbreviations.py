"""Definitions with parameters, written out."""

from __future__ import annotations

from collections.abc import Sequence

from ..context.knowledge import Abbreviation
from ..context.names import Name, name_of, names
from ..errors import Unread
from ..formulas.tree import Node, Symbol, bare, parts, symbols
from .reading import Reading
from .scripts import unscripted
from .sums import index_of
from .values import Value

_MOST_EXPANSIONS = 200
_WITH_NO_FORMULA = ("E", "min", "max", "sup", "inf", "argmin", "argmax", "lim")


def written_out(reading: Reading, name: Node, count: int) -> Abbreviation | None:
    """The definition of a function of that many arguments."""
    found = reading.known.abbreviations.get((name.data, "call")) if name.op == "symbol" else None
    return found if found and len(found.parameters) == count else None


def is_explicit(abbreviation: Abbreviation) -> bool:
    """Whether it has a gradient that can be worked out."""
    operators = (unscripted(p.args[0]) for p in parts(abbreviation.body) if p.op == "apply")
    return not any(word.data in _WITH_NO_FORMULA for word, _, _ in operators)


def expansion(reading: Reading, abbreviation: Abbreviation, arguments: Sequence[Node]) -> Value:
    reading.expansions += 1
    if len(arguments) != len(abbreviation.parameters) or reading.expansions > _MOST_EXPANSIONS:
        raise Unread(f"the definition on line {abbreviation.place.line}")
    if any(index_of(part) in symbols(*arguments) for part in parts(abbreviation.body)):
        raise Unread(f"an index that the definition on line {abbreviation.place.line} sums over")
    if any(_may_be_an_entry(part, abbreviation) for part in parts(abbreviation.body)):
        call = Node("other", (abbreviation.body, *arguments), "call")
        return reading.opaque(call, f"the definition on line {abbreviation.place.line}")
    reading.choices.depend_on(abbreviation.body)
    values = dict(zip(abbreviation.parameters, map(grouped, arguments), strict=True))
    return reading.value(with_points(abbreviation.body, values))


def _may_be_an_entry(part: Node, abbreviation: Abbreviation) -> bool:
    """As `x_i` in `h(x) = \\sum_i x_i^2`, where nothing else names the x."""
    if part.op != "sub" or part.args[0].data not in abbreviation.parameters:
        return False
    return Name(part.args[0].data) not in names(abbreviation.body)


def grouped(node: Node) -> Node:
    """Fit to stand in place of a symbol."""
    node = bare(node)
    is_loose = node.op in ("add", "neg", "product", "div", "binary", "apply")
    return Node("fence", (node,), "(") if is_loose else node


def with_points(node: Node, values: dict[Symbol, Node]) -> Node:
    """Only a whole symbol is a point: the `x` of `x_k` is another thing."""
    if node.op == "symbol":
        return values.get(node.data, node)
    is_indexed = node.op == "sub" or (node.op == "sup" and name_of(node))
    if is_indexed and node.args[0].op == "symbol":
        script = with_points(node.args[1], values)
        is_whole = node.args[1].op == "symbol"
        return node._replace(args=(node.args[0], bare(script) if is_whole else script))
    args = tuple(with_points(arg, values) for arg in node.args)
    return node._replace(args=tuple(map(bare, args)) if node.op == "fence" else args)
