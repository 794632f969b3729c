"""Sums and products over a range."""

from __future__ import annotations

from collections.abc import Sequence

from ..formulas.tree import Node, Symbol, parts
from .choices import Misfit
from .reading import Reading
from .scripts import unscripted
from .values import (
    Value,
    called,
    scalar,
)


def index_of(application: Node) -> Symbol | None:
    operator, below, _ = unscripted(application.args[0])
    if application.op != "apply" or operator.data not in ("sum", "prod") or below is None:
        return None
    first = below.args[len(below.args) // 3] if below.op == "relation" else below
    return first.data if first.op == "symbol" else None


def with_sums_extended(summands: Sequence[Node]) -> list[Node]:
    """A sum takes in the later summands that have its index."""
    result: list[Node] = []
    for summand in summands:
        index = index_of(result[-1]) if result and result[-1].op == "apply" else None
        if index and _is_free(index, summand):
            operator, body = result[-1].args
            result[-1] = Node("apply", (operator, Node("add", (body, summand))))
        else:
            result.append(summand)
    return result


def _is_free(index: Symbol, node: Node) -> bool:
    if node.op == "apply" and index_of(node) == index:
        return False
    return node.data == index or any(_is_free(index, arg) for arg in node.args)


def limit_of(reading: Reading, node: Node) -> str:
    if any(part.data == "\\infty" for part in parts(node)):
        return "-oo" if node.op == "neg" else "oo"
    return scalar(reading.value(node), "a limit").text


def ranged(reading: Reading, node: Node) -> Value:
    operator, below, above = unscripted(node.args[0])
    word = operator.data
    index = index_of(node)
    if index is None or below is None:
        return reading.opaque(node, "the range of a sum")
    signs = below.data if below.op == "relation" else ()
    for limit in (*below.args, above or below) if "\\in" not in signs else ():
        reading.count_with(limit) if limit.data != index and limit is not below else None
    if signs == ("=",) and above is not None:
        low, high = limit_of(reading, below.args[1]), limit_of(reading, above)
    elif signs == ("\\leq", "\\leq"):
        low, high = limit_of(reading, below.args[0]), limit_of(reading, below.args[2])
    elif signs in (("\\leq",), ("<",)):
        reading.doubts.append("where a sum starts")
        low, high = "0", limit_of(reading, below.args[1]) + " - 1" * (signs == ("<",))
    else:  # a finite set, which is counted from 1
        extent = Node("other", tuple(below.args[1:]), ("count", signs))
        if any(reading.depends_on(extent, bound) for bound in reading.bound):
            return reading.opaque(node, "the range of a sum")
        reading.doubts += ["the range of a sum"] * bool(signs)
        count = reading.variables.by_key.get(extent) or reading.variables.add(
            extent, "count", "dim"
        )
        low, high = "1", count.name
    len(reading.needs)
    with reading.binding(index, True) as name:
        body = reading.value(node.args[1])
    if word == "prod" and not body.is_scalar:
        raise Misfit("a product over a range takes scalars")
    value = called(word, body, name, low, high, shape=body.shape)
    if any(mark in value.text for mark in ("/", "inv(", "log(", "sqrt(", "oo", "[", "^(")):
        reading.require(f"defined({value.text})")
    return value
