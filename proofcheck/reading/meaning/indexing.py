"""Symbols with their indices: terms of a sequence, and entries."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..context.names import names
from ..errors import Unread
from ..formulas.indices import indexed_symbols, indices_of, is_index, offset_form
from ..formulas.tree import Node, Symbol, parts, symbols
from .choices import Misfit
from .reading import Reading
from .values import SCALAR, Axis, Value, alike, called, new_shape, scalar

_COORDINATES = ("i", "j")


def of_symbol(reading: Reading, node: Node) -> Value:
    symbol: Symbol = node.data
    if symbol in reading.bound:
        return reading.bound[symbol]
    if symbol.letter == "I" and all(len(mark) == 1 for mark in symbol.marks):
        return called("I", reading.variables.size(axis := Axis()), shape=(axis, axis))
    if symbol == Symbol("one", True):
        return called("ones", reading.variables.size(axis := Axis()), shape=(axis, None))
    if symbol == Symbol("pi") and not _is_introduced(reading, symbol):
        if symbol in reading.known.usage.counted:
            reading.doubt("whether `pi` is the number")
        return Value("pi")
    if index := _index_in_name(reading, symbol):
        stem = symbol._replace(marks=tuple(m for m in symbol.marks if m != str(index)))
        return term_of(reading, stem, "", Node("symbol", data=index), named=symbol)
    if any(reading.depends_on(node, bound) for bound in reading.bound):
        return reading.opaque(node, f"how `{symbol}` varies", (reading.kind_of(symbol, "plain"),))
    variable = reading.plain(symbol)
    return Value(variable.name, variable.shape)


def _is_introduced(reading: Reading, symbol: Symbol) -> bool:
    return symbol in reading.known.declarations or _is_defined(reading, symbol)


def _is_defined(reading: Reading, symbol: Symbol) -> bool:
    return any(fact.defines == symbol for fact in reading.known.facts)


def _index_in_name(reading: Reading, symbol: Symbol) -> Symbol | None:
    """The e of `b_e` under a sum over e."""
    found = [index for index in reading.counting if str(index) in symbol.marks]
    if len(found) != 1:
        return None
    others = (bound for bound in reading.bound if bound != found[0])
    if any(reading.depends_on(Node("symbol", data=symbol), bound) for bound in others):
        return None
    reading.doubt(f"how `{symbol}` varies")
    return found[0]


def indexed(reading: Reading, node: Node, symbol: Symbol, script: Node) -> Value:
    indices, usage = indices_of(script), reading.known.usage
    if not all(_is_counted(reading, index) for index in indices):
        if script.op == "symbol" and script.data not in reading.bound:
            return of_symbol(reading, Node("symbol", data=symbol.marked(str(script.data))))
        return _some_term(reading, node, symbol)
    if script.op == "number" and symbol not in usage.counted | usage.counted_above:
        if node.op == "sub":
            return _numbered(reading, symbol, script.data)
    if node.op == "sub" and script.op != "given" and _is_an_entry(reading, symbol, indices):
        return entry(reading, of_symbol(reading, node.args[0]), script)
    if script.op == "given":
        first, *others = indices
        return term_of(reading, symbol, "_".join(_name(reading, o, first) for o in others), first)
    if len(indices) > 1:
        return with_two_indices(reading, node, symbol, indices)
    if symbol.letter == "e" and _is_coordinate(indices[0]) and not _is_defined(reading, symbol):
        reading.doubt("whether `e` is a basis vector")
    return term_of(reading, symbol, "", indices[0])


def _is_counted(reading: Reading, index: Node) -> bool:
    is_arithmetic = all(p.op in ("add", "neg", "number", "symbol", "product") for p in parts(index))
    return is_index(index) or (is_arithmetic and set(symbols(index)) <= reading.counting)


def _some_term(reading: Reading, node: Node, symbol: Symbol) -> Value:
    """As `a_{i_k}` is, since the language has no sequence of integers."""
    shape = new_shape(reading.kind_of(symbol, "sequence"))
    return reading.opaque(node, f"the subscript of `{symbol}`", shape, is_inert=True)


def _numbered(reading: Reading, symbol: Symbol, digits: str) -> Value:
    """`x_1` is a name, unless it is an entry of a vector x that stands beside it."""
    if reading.stands_alone(symbol) and reading.plain(symbol).shape != SCALAR:
        if reading.kind_of(symbol, digits) == "scalar":
            reading.doubt(f"whether `{symbol}_{digits}` is an entry")
    if (symbol, digits) not in reading.variables.by_key:
        shape = reading.shape_of(symbol, digits)
        reading.variables.add((symbol, digits), f"{symbol}{digits}", "real", shape)
    variable = reading.variables.by_key[symbol, digits]
    return Value(variable.name, variable.shape)


def _is_coordinate(index: Node) -> bool:
    form = offset_form(index)
    return bool(form and form[0] and form[0].letter in _COORDINATES)


def _is_an_entry(reading: Reading, symbol: Symbol, indices: list[Node]) -> bool:
    if len(indices) > 2:
        return False
    is_usual = all(map(_is_coordinate, indices))
    whole = reading.variables.by_key.get((symbol, "plain"))
    is_beside = whole.shape != SCALAR if whole else reading.stands_alone(symbol)
    cost = 4 if not is_usual else -0.3 if is_beside else 1
    return reading.choices.choose(("entry", len(indices), symbol), [(False, 0), (True, cost)])


def with_two_indices(reading: Reading, node: Node, symbol: Symbol, indices: list[Node]) -> Value:
    """One index runs, and the others name the sequence; or one picks an entry of the term."""
    forms = [offset_form(index) for index in indices]
    varying = {form[0] for form in forms if form and form[0] in reading.bound}
    steps = [index for index in indices if not _is_coordinate(index)]
    if len(indices) == 2 and len(steps) == 1:
        cost = -0.3 if _has_single_index(reading, symbol) else 0.3 if len(varying) > 1 else 1
        if reading.choices.choose(("coordinate", symbol), [(False, 0), (True, cost)]):
            coordinate = next(filter(_is_coordinate, indices))
            return entry(reading, term_of(reading, symbol, "", steps[0]), coordinate)
    if None in forms:
        return _some_term(reading, node, symbol)
    if len(varying) > 1:
        raise Unread("a symbol with two indices that vary")
    options = [
        (place, 0.01 * _is_coordinate(index) + 0.02 * (not symbols(index)))
        for place, index in enumerate(indices)
    ]
    place = reading.choices.choose(("running", len(indices), symbol), options)
    others = indices[:place] + indices[place + 1 :]
    if not varying <= set(symbols(indices[place])):
        raise Misfit("a symbol has two indices that vary")
    if _has_single_index(reading, symbol):
        reading.doubt(f"how the two indices of `{symbol}` bear on the one")
    family = "_".join(_name(reading, other, indices[place]) for other in others)
    value = term_of(reading, symbol, family, indices[place])
    variable = reading.variables.by_key[symbol, "sequence", family]
    if _is_coordinate(indices[place]) and len(steps) == 1:
        variable.step = steps[0]
    return value


def _has_single_index(reading: Reading, symbol: Symbol) -> bool:
    """In the goal, where some term of it lacks a second index."""
    terms = sum(name == (symbol, True) for name in names(reading.goal))
    seconds = sum(own == symbol and place == 1 for own, place, *_ in indexed_symbols(reading.goal))
    return terms > seconds


def term_of(
    reading: Reading, symbol: Symbol, family: str, index: Node, named: Symbol | None = None
) -> Value:
    table, key = reading.variables.by_key, (symbol, "sequence", family)
    if key not in table:
        shape = reading.shape_of(named or symbol, "sequence")
        for other, variable in table.items():
            if isinstance(other, tuple) and other[:2] == key[:2]:
                alike(Value("", variable.shape), Value("", shape))
        reading.variables.add(key, f"{symbol}_{family}".rstrip("_"), "sequence", shape)
    reading.count_with(index)
    variable = table[key]
    return called(variable.name, scalar(reading.value(index), "an index"), shape=variable.shape)


def _name(reading: Reading, index: Node, running: Node) -> str:
    """A further index names a sequence of its own, as the `n - 1` of `x_{n | n - 1}` does."""
    own, base = offset_form(index), offset_form(running)
    if own is None or base is None or (own[0] != base[0] and own[0] in reading.bound):
        raise Unread("a symbol with two indices")
    if own[0] == base[0]:
        gap = own[1] - base[1]
        return {0: "same", -1: "prior"}.get(gap, f"by{gap}".replace("-", "m"))
    return f"{own[0] or ''}{own[1] or ''}".replace("-", "m") or "0"


def entry(reading: Reading, whole: Value, script: Node) -> Value:
    indices = indices_of(script)
    sides = [side for side in whole.shape if side]
    if len(sides) != len(indices):
        raise Misfit("an entry has the wrong number of indices")
    reading.count_with(script)
    texts = [scalar(reading.value(index), "an index").text for index in indices]
    for index, text, side in zip(indices, texts, sides, strict=True):
        extent = reading.extents.get(index.data) if index.op == "symbol" else None
        if extent and side.root.size is None and (size := reading.size(extent)):
            side.unite(size)  # a sum over entries covers them all
        reading.require(f"1 <= {text} <= {reading.variables.size(side)}")
    return Value(f"{whole.at(TRANSPOSE)}[{', '.join(texts)}]", SCALAR, TRANSPOSE)
