"""What a formula speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ..context.knowledge import Knowledge
from ..formulas.indices import indexed_symbols
from ..formulas.means import mean_of, without_conditions
from ..formulas.tree import Node, Symbol, parts, symbols
from ..meaning.abbreviations import grouped, with_points
from ..meaning.sums import index_of

_REMEMBERED = 20_000  # formulas; each link asks about those of all the facts before it
_EXPANSIONS = 20


@lru_cache(_REMEMBERED)
def indices_in(node: Node) -> frozenset[tuple[Symbol, int, Symbol | None, int]]:
    return frozenset(indexed_symbols(without_conditions(node)))


@lru_cache(_REMEMBERED)
def summed_over(node: Node) -> frozenset[Symbol]:
    return frozenset(filter(None, (index_of(part) for part in parts(node) if part.op == "apply")))


@lru_cache(_REMEMBERED)
def subjects(node: Node) -> frozenset[Symbol]:
    """Its symbols, but for indices and marks of transposition."""
    indices = {letter for _, _, letter, _ in indices_in(node)} | summed_over(node)
    return frozenset(
        symbol for symbol in _without_marks(without_conditions(node)) if symbol not in indices
    )


def _without_marks(node: Node) -> Iterator[Symbol]:
    if node.op == "symbol":
        yield node.data
    is_marked = node.op == "sup" and node.args[1] == Node("symbol", data=Symbol("T"))
    for arg in node.args[:1] if is_marked else node.args:
        yield from _without_marks(arg)


@lru_cache(_REMEMBERED)
def terms(node: Node) -> frozenset[Node]:
    """Each symbol, with its indices."""
    is_indexed = node.op in ("sub", "sup") and node.args[0].op == "symbol" and indices_in(node)
    if is_indexed or node.op == "symbol":
        return frozenset([node])
    mean = mean_of(node)
    return frozenset().union(*map(terms, mean.operands if mean else node.args))


@lru_cache(_REMEMBERED)
def calls(node: Node) -> tuple[Node, ...]:
    """Each factor with the brackets after it, such as `f(x)`, as a product of the two."""
    found = []
    for part in parts(node):
        for head, after in pairwise(part.args if part.op == "product" else ()):
            fence = after.args[0] if after.op == "sup" else after
            if fence.op == "fence" and fence.data == "(" and head.op not in ("number", "fence"):
                found.append(Node("product", (head, fence)))
    return tuple(dict.fromkeys(found))


def with_expansions(formulas: Sequence[Node], known: Knowledge) -> list[Node]:
    """The formulas, and the bodies of the abbreviations that they use."""
    found = list(formulas)
    for formula in found if known.abbreviations else ():
        uses = [(call.args[0], "call", call.args[1].args) for call in calls(formula)]
        uses += [
            (part.args[0], "sub", part.args[1:]) for part in parts(formula) if part.op == "sub"
        ]
        for head, kind, arguments in uses:
            meaning = known.abbreviations.get((head.data, kind)) if head.op == "symbol" else None
            if meaning and len(meaning.parameters) == len(arguments):
                values = dict(zip(meaning.parameters, map(grouped, arguments), strict=True))
                body = with_points(meaning.body, values)
                if body not in found and len(found) < len(formulas) + _EXPANSIONS:
                    found.append(body)
    return found


def head_of(term: Node) -> Symbol | None:
    return next(iter(symbols(term)), None)
