"""What the definition of a function as a sum or a mean of others says of its gradient."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from ..context.knowledge import Fact
from ..context.names import relation
from ..formulas.tree import Node, rebuilt
from ..meaning.families import term_of_total


@lru_cache(1000)
def gradient_of(total: Fact) -> Fact | None:
    """That the terms have gradients is taken for granted, where a link writes them."""
    term = term_of_total(total)
    if term is None:
        return None
    left, right = total.formula.args
    gradients = rebuilt(right, lambda part: _gradient(part) if part == term else part)
    return replace(total, formula=relation(_gradient(left), "=", gradients))


def _gradient(call: Node) -> Node:
    function, point = call.args
    return call._replace(args=(Node("apply", (Node("word", data="nabla"), function)), point))
