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

_LOOSE = ("or", "for", "forall", "exists", "eigall", "eventually", "asymptotic")  # than `and`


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
    text = inner.node(node) + words("for all" if op == "forall" else "for some")
    text += r", \allowbreak ".join(ranges)
    return text + words("with") * bool(guards) + words("and").join(guards)
