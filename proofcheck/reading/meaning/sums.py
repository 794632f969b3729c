"""Sums, products and extremes over a range."""

from __future__ import annotations

from collections.abc import Sequence

from ..context.names import free_symbols
from ..formulas.indices import index_node, indexed_symbols, is_index, offset_form
from ..formulas.parser import DOTS
from ..formulas.tree import Node, Symbol, number, parts, symbols
from .reading import Reading
from .scripts import unscripted
from .values import Value, called, scalar

_EXTREMES = {"min": "inf", "inf": "inf", "max": "sup", "sup": "sup"}
_RANGING = ("sum", "prod", *_EXTREMES)
_SIZES = tuple("nmdpN")
_Range = tuple[Node, Node]
_MAY_BE_UNDEFINED = ("/", "inv(", "log(", "sqrt(", "oo", "[", "^(", "inf(", "sup(")


def index_of(application: Node, words: Sequence[str] = ("sum", "prod")) -> Symbol | None:
    if application.op != "apply":
        return None
    operator, below, _ = unscripted(application.args[0])
    if operator.data not in words or below is None:
        return None
    below = below.args[0] if below.data == "," and DOTS in below.args else below
    first = below.args[len(below.args) // 3] if below.op == "relation" else below
    return first.data if first.op == "symbol" else None


def with_sums_extended(reading: Reading, summands: Sequence[Node]) -> list[Node]:
    """A sum takes in the later summands that have its index, and so does a minimum."""
    result: list[Node] = []
    for place, summand in enumerate(summands):
        index = _last_index(result[-1], _RANGING) if result else None
        # A minimum also takes in what stands between those.
        is_extreme = index is not None and _last_index(result[-1], tuple(_EXTREMES))
        later = summands[place:] if is_extreme else [summand]
        if index is None or not any(index in free_symbols(each) for each in later):
            result.append(summand)
        elif result[-1].op == "neg":  # the sign may or may not be meant for all of it
            reading.doubt("how far a sum reaches")
            result.append(summand)
        else:
            if result[-1].op == "product":
                reading.doubt("how far a sum reaches")
            result[-1] = _extended(result[-1], summand)
    return result


def _extended(last: Node, summand: Node) -> Node:
    *before, end = last.args
    longer = Node("add", (end, summand)) if last.op == "apply" else _extended(end, summand)
    return last._replace(args=(*before, longer))


def _last_index(summand: Node, words: Sequence[str]) -> Symbol | None:
    while summand.op in ("neg", "product"):
        summand = summand.args[-1]
    return index_of(summand, words)


def limit_of(reading: Reading, node: Node) -> str:
    if any(part.data == "\\infty" or part == Node("other", data="inf") for part in parts(node)):
        return "-oo" if node.op == "neg" else "oo"
    return scalar(reading.value(node), "a limit").text


def ranged(reading: Reading, node: Node) -> Value | None:
    (operator, below, above), index = unscripted(node.args[0]), index_of(node)
    if index is None or below is None:
        return None
    limits = _limits(below, above) or _guessed_limits(reading, below, above, node.args[1])
    return _over(reading, operator.data, node, index, limits) if limits else None


def extreme(reading: Reading, node: Node) -> Value | None:
    """Over a range of integers."""
    (operator, below, above), index = unscripted(node.args[0]), index_of(node, tuple(_EXTREMES))
    if index is None or below is None or not is_index(Node("symbol", data=index)):
        return None
    is_an_index = any(
        p.op in ("sub", "sup") and index in symbols(p.args[1]) for p in parts(node.args[1])
    )
    limits = _limits(below, above) if is_an_index else None
    return _over(reading, _EXTREMES[operator.data], node, index, limits) if limits else None


def _limits(below: Node, above: Node | None) -> _Range | None:
    if below.data == "," and DOTS in below.args and below.args[0].data == ("=",):
        return below.args[0].args[1], below.args[-1]
    signs = below.data if below.op == "relation" else ()
    if signs == ("=",) and above is not None:
        return below.args[1], above
    if signs == ("\\geq",):
        return below.args[1], above or Node("other", data="\\infty")
    if len(signs) == 2 and set(signs) <= {"\\leq", "<"}:
        first, last = (sign == "<" for sign in signs)
        return _moved(below.args[0], first), _moved(below.args[2], -last)
    space = below.args[1] if signs == ("\\in",) else below
    if space.op == "fence" and space.data == "[" and len(space.args) == 1:
        return number(1), space.args[0]
    is_run = space.data == "\\{" and len(space.args) == 3 and space.args[1] == DOTS
    return (space.args[0], space.args[-1]) if is_run else None


def _moved(limit: Node, step: int) -> Node:
    one = number(1) if step > 0 else Node("neg", (number(1),))
    return Node("add", (limit, one)) if step else limit


def _guessed_limits(reading: Reading, below: Node, above: Node | None, body: Node) -> _Range | None:
    signs = below.data if below.op == "relation" else ()
    if signs in (("\\leq",), ("<",)) or (above and not signs):
        terms = {symbol for symbol, *_ in indexed_symbols(body)}
        if not terms or not terms <= reading.known.usage.from_zero:
            reading.doubt("where a sum starts")
        return number(0), above or _moved(below.args[1], -(signs == ("<",)))
    # A finite set, which is counted from 1.
    extent = Node("other", tuple(below.args[1:]), ("count", signs))
    if any(reading.depends_on(extent, bound) for bound in reading.bound):
        return None
    if signs or any(symbol.letter in (*_SIZES, "T", "K") for symbol in symbols(reading.goal)):
        reading.doubt("the range of a sum")
    marks = ("".join(signs), *(str(part.data) for part in parts(extent) if part is not extent))
    return number(1), Node("symbol", data=Symbol("count", marks=marks if signs else ()))


def _require_order(reading: Reading, first: Node, last: Node, may_be_empty: bool) -> None:
    start, end = offset_form(first), offset_form(last)
    if start and end:
        first, last = index_node(start[0], start[1] - end[1] - may_be_empty), index_node(end[0], 0)
    else:
        first = _moved(first, -may_be_empty)
    reading.require(f"{limit_of(reading, last)} >= {limit_of(reading, first)}")


def _over(reading: Reading, word: str, node: Node, index: Symbol, limits: _Range) -> Value | None:
    first, last = limits
    is_a_set = last.op == "symbol" and last.data.letter == "count"
    if is_a_set:
        reading.size(last)
    for limit in limits:
        reading.count_with(limit, is_any_letter=limit.op in ("symbol", "add"))
    low, high = limit_of(reading, first), limit_of(reading, last)
    with reading.binding(index, True) as name:
        if low == "1" and last.op == "symbol" and (is_a_set or last.data.letter in _SIZES):
            reading.extents[index] = last
        body = reading.value(node.args[1])
    if word != "sum" and not body.is_scalar:
        reading.choices.strain(0.5)
        return reading.opaque(node, f"`{word}` of matrices or vectors", body.shape)
    if "oo" not in (low.lstrip("-"), high) and symbols(first, last) and not is_a_set:
        _require_order(reading, first, last, may_be_empty=word in ("sum", "prod"))
    value = called(word, body, name, low, high, shape=body.shape)
    if any(mark in value.text for mark in _MAY_BE_UNDEFINED):
        reading.require(f"defined({value.text})")
    return value
