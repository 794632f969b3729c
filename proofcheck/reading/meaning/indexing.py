"""Symbols with their indices: terms of a sequence, and entries."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..errors import Unread
from ..formulas.indices import indices_of, is_index, offset_form
from ..formulas.tree import Node, Symbol, parts, symbols
from .abbreviations import expansion
from .choices import Misfit
from .norms import norm
from .reading import Reading
from .values import (
    SCALAR,
    Axis,
    Value,
    alike,
    called,
    scalar,
)


def of_symbol(reading: Reading, node: Node) -> Value:
    symbol: Symbol = node.data
    if symbol in reading.bound:
        return reading.bound[symbol]
    is_own = symbol in reading.known.declarations or any(
        f.defines == symbol for f in reading.known.facts
    )
    if symbol.letter == "I" and all(len(mark) == 1 for mark in symbol.marks):
        return called("I", reading.variables.size(axis := Axis()), shape=(axis, axis))
    if symbol == Symbol("one", True):
        return called("ones", reading.variables.size(axis := Axis()), shape=(axis, None))
    if symbol == Symbol("pi") and not is_own:
        return Value("pi")
    if any(reading.depends_on(node, bound) for bound in reading.bound):
        return reading.opaque(node, f"how `{symbol}` varies")
    variable = reading.plain(symbol)
    return Value(variable.name, variable.shape)


def subscripted(reading: Reading, node: Node) -> Value:
    base, script = node.args
    if base.op == "fence" and base.data == "\\lVert":
        return norm(reading, node)
    if base.op == "number" and base.data == "0":
        return reading.value(base)
    if base.op != "symbol":
        return (
            entry(reading, reading.value(base), script)
            if is_index(script)
            else reading.opaque(node, "a subscript")
        )
    if base.data.letter in ("I", "one"):
        return reading.value(base)
    if abbreviation := reading.known.abbreviations.get((base.data, "sub")):
        if not is_index(script) or script.op == "number":
            return expansion(reading, abbreviation, [script])
    return indexed(reading, node, base.data, script)


def indexed(reading: Reading, node: Node, symbol: Symbol, script: Node) -> Value:
    indices, usage = indices_of(script), reading.known.usage
    is_counted = all(is_index(i) or set(symbols(i)) <= reading.counting for i in indices)
    if not is_counted or any(p.op in ("relation", "other") for p in parts(script)):
        if script.op == "symbol" and script.data not in reading.bound:
            return of_symbol(reading, Node("symbol", data=symbol.marked(str(script.data))))
        return reading.opaque(node, f"the subscript of `{symbol}`")
    if script.op == "number" and symbol not in usage.counted | usage.counted_above:
        variable = reading.variables.by_key.get((symbol, script.data))
        variable = variable or reading.variables.add(
            (symbol, script.data),
            f"{symbol}{script.data}",
            "real",
            reading.shape_of(symbol, script.data),
        )
        return Value(variable.name, variable.shape)
    if node.op == "sub" and script.op != "given" and len(indices) <= 2:
        is_entry = all(
            (form := offset_form(i)) and form[0] and form[0].letter in "ij" for i in indices
        )
        options = [("sequence", 0), ("entry", 1 if is_entry else 4)]
        if (
            is_entry
            and (symbol, "plain") in reading.variables.by_key
            and reading.plain(symbol).shape != SCALAR
        ):
            options = [("sequence", 1.5), ("entry", 0)]
        if reading.choices.choose(("index", symbol, len(indices)), options) == "entry":
            return entry(reading, of_symbol(reading, node.args[0]), script)
    first, *others = indices
    if (
        len(others) == 1
        and script.op != "given"
        and (form := offset_form(others[0]))
        and form[0]
        and form[0].letter in "ij"
    ):
        if reading.choices.choose(("coordinate", symbol), [(True, 0), (False, 1)]):
            return entry(
                reading, indexed(reading, node._replace(op="sup"), symbol, first), others[0]
            )
    marks = [_relative(reading, node, other, first) for other in others]
    return term_of(reading, symbol, "_".join(marks), first)


def term_of(reading: Reading, symbol: Symbol, family: str, index: Node) -> Value:
    key = symbol, "sequence", family
    if key not in reading.variables.by_key:
        reading.variables.add(
            key, f"{symbol}_{family}".rstrip("_"), "sequence", reading.shape_of(symbol, "sequence")
        )
    reading.count_with(index)
    variable = reading.variables.by_key[key]
    if variable.shape != SCALAR and (
        first := next(
            (
                v
                for k, v in reading.variables.by_key.items()
                if isinstance(k, tuple) and k[:2] == key[:2]
            ),
            None,
        )
    ):
        alike(Value("", first.shape), Value("", variable.shape))
    return called(variable.name, scalar(reading.value(index), "an index"), shape=variable.shape)


def _relative(reading: Reading, node: Node, index: Node, first: Node) -> str:
    """A further index names a sequence of its own, as the `n - 1` of `x_{n | n - 1}` does."""
    own, base = offset_form(index), offset_form(first)
    if own is None or base is None or (own[0] != base[0] and own[0] in reading.bound):
        raise Unread("a symbol with two indices")
    if own[0] == base[0]:
        return {0: "same", -1: "prior"}.get(
            own[1] - base[1], f"by{own[1] - base[1]}".replace("-", "m")
        )
    return f"{own[0] or ''}{own[1] or ''}".replace("-", "m") or "0"


def entry(reading: Reading, whole: Value, script: Node) -> Value:
    indices = indices_of(script)
    sides = [side for side in whole.shape if side]
    if len(sides) != len(indices):
        raise Misfit("an entry has the wrong number of indices")
    reading.count_with(script)
    texts = [scalar(reading.value(index), "an index").text for index in indices]
    for text, side in zip(texts, sides, strict=True):
        reading.require(f"1 <= {text} <= {reading.variables.size(side)}")
    return Value(f"{whole.at(TRANSPOSE)}[{', '.join(texts)}]", SCALAR, TRANSPOSE)
