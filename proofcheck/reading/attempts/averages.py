"""What a link that sums or averages over a family of functions can use of it."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from ..context.classes import inequalities_of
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


@lru_cache(1000)
def pointwise(said: Fact) -> list[Fact]:
    """The class of every `f_i`, which no claim can state, as inequalities at any two points."""
    formulas, points = inequalities_of(said.formula)
    return [replace(said, formula=formula, universal=points) for formula in formulas]


def _gradient(call: Node) -> Node:
    function, point = call.args
    return call._replace(args=(Node("apply", (Node("word", data="nabla"), function)), point))
