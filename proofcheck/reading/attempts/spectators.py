"""Opaque parts that a step only carries along, so that it cannot rest on what they mean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ..meaning.reading import Part


def harmless(parts: Mapping[str, Part], statement: Statement) -> set[str]:
    """The doubts that are only about such parts."""
    conclusion = statement.conclusions[0]
    if len(conclusion.args) != 2:
        return set()
    left, right = (list(_summands(side)) for side in conclusion.args)
    carried = _names(*(s for s in left if s in right))
    carried -= _names(*(s for s in (*left, *right) if (s in left) != (s in right)))
    inert = {name for name, part in parts.items() if part.is_inert}
    if conclusion.op == "=":
        sides = [_with_definitions(_names(side), statement) for side in conclusion.args]
        carried |= inert & sides[0] & sides[1] & _names(conclusion)
    doubted = {part.what for name, part in parts.items() if name not in carried}
    return {part.what for part in parts.values()} - doubted


def _summands(term: Term) -> Iterator[Term]:
    if term.op == "add":
        for arg in term.args:
            yield from _summands(arg)
    else:
        yield term


def _names(*terms: Term) -> set[str]:
    return {x.data[0] for term in terms for x in term.free}


def _with_definitions(names: set[str], statement: Statement) -> set[str]:
    """And those in the value of any of them."""
    found = set(names)
    for hypothesis in statement.hypotheses:
        if hypothesis.op == "=" and hypothesis.args[0].op in ("var", "apply"):
            quantities = {x.data[0] for x in hypothesis.args[0].free if x.data[1] != "integer"}
            found |= _names(hypothesis.args[1]) if quantities & names else set()
    return found
