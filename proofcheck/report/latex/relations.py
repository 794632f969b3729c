"""How connectives and quantifiers are set."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.language.shapes import SCALAR
from ...kernel.language.syntax import Node
from ...kernel.language.terms import Term
from .forms import (
    RELATION,
    SUM,
    words,
)

if TYPE_CHECKING:
    from .typeset import Typesetter

_UNIVERSAL = ("for", "forall", "eigall", "eventually", "asymptotic")
_LOOSE = ("or", "exists", *_UNIVERSAL)  # than `and`


def relation_text(setter: Typesetter, node: Node) -> str:
    op, args = node.op, node.args
    if op == "chain":
        return " ".join(setter.links(node))
    if op == "and":
        parts = (setter.node(arg, SUM if arg.op in _LOOSE else RELATION) for arg in args)
        return words("and").join(parts) or r"\text{true}"
    if op == "or":
        parts = (setter.node(arg, SUM if arg.op == "and" else RELATION) for arg in args)
        return words("or").join(parts)
    if op == "not":
        return rf"\text{{not}} \ {setter.node(args[0], SUM)}"
    if op == "for" and args[0].op == "exists":
        return rf"\text{{for integers}} \ {setter.node(args[1])}, \ {setter.node(args[0])}"
    if op == "for":
        return setter.node(args[0]) + words("for integers") + setter.node(args[1])
    if op == "member":
        return rf"{setter.node(args[0])} \in {setter.node(args[1])}"
    if op in ("eventually", "asymptotic"):
        body, k = setter.binding(node.data, "integer").node(args[0]), setter.symbols[node.data]
        if op == "eventually":
            return body + words("for all large") + k
        return rf"{body}{words('as')}{k} \to \infty"
    if op == "eigall":
        region = setter.names.meanings.get(args[1].data) if args[1].op == "name" else None
        shape = (region.shape[1], 1) if isinstance(region, Term) else SCALAR
        body = setter.binding(node.data, "real" if region else "complex", shape).node(args[0])
        return rf"{body}{words('for all')}{setter.symbols[node.data]} \in {setter.node(args[1])}"
    inner, ranges, guards = setter, [], []
    while node.op == op:
        name, sort = node.data
        shape = setter.names.axis(node.args[2]), setter.names.axis(node.args[3])
        inner = inner.binding(name, "integer" if sort == "integer" else "real", shape)
        space = r"\mathbb{Z}" if sort == "integer" else setter.space(shape)
        ranges.append(rf"{setter.symbols[name]} \in {space}")
        node, guard = node.args[:2]
        if guard.args and inner.node(guard) != "1 > 0":  # as `differentiate` says "everywhere"
            guards.append(inner.node(guard, SUM if guard.op in _LOOSE else RELATION))
    where = (
        r", \allowbreak ".join(ranges) + words("with") * bool(guards) + words("and").join(guards)
    )
    # Quantifiers of two kinds stand in front, where their order is plain.
    if op == "forall" and node.op == "exists":
        return rf"\text{{for all}} \ {where}, \ \allowbreak {inner.node(node)}"
    if op == "exists" and node.op in _UNIVERSAL:
        return rf"\text{{there is}} \ {where}{words('such that')}{inner.node(node)}"
    return inner.node(node) + words("for all" if op == "forall" else "for some") + where
