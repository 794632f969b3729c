"""What the definition of a function as a mean says of its values and its gradients."""

from __future__ import annotations

from functools import lru_cache

from ..context.knowledge import Abbreviation, Fact, Knowledge
from ..context.names import node_of, relation
from ..formulas.tree import Node, Symbol, rebuilt
from ..meaning.families import averaged, averaged_term


def facts_of_averages(known: Knowledge) -> list[Fact]:
    """Such a definition is not written out, so that the function keeps its class."""
    return [
        fact
        for (symbol, how), abbreviation in known.abbreviations.items()
        if how == "call" and averaged(abbreviation)
        for fact in _facts(symbol, abbreviation)
    ]


@lru_cache(1000)
def _facts(symbol: Symbol, abbreviation: Abbreviation) -> tuple[Fact, ...]:
    points, body, place = abbreviation
    value = Node("product", (node_of(symbol), Node("fence", tuple(map(node_of, points)), "(")))
    term = averaged_term(body)
    gradients = rebuilt(body, lambda part: _gradient(part) if part == term else part)
    formulas = relation(value, "=", body), relation(_gradient(value), "=", gradients)
    return tuple(Fact(formula, place, "assumption", universal=points) for formula in formulas)


def _gradient(call: Node) -> Node:
    function, point = call.args
    return call._replace(args=(Node("apply", (Node("word", data="nabla"), function)), point))
