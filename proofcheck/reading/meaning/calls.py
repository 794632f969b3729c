"""A symbol before brackets."""

from __future__ import annotations

from ...printing import TRANSPOSE
from ..context.usage import head
from ..errors import Unread
from ..formulas.indices import is_index
from ..formulas.parser import GREEK
from ..formulas.tree import Node, Symbol, symbols
from .abbreviations import expansion
from .indexing import entry, term_of
from .reading import Reading
from .values import (
    Axis,
    Value,
    alike,
    called,
    square,
)
from .variables import Variable

_FUNCTION_LETTERS = (*"fghFP", "phi", "varphi", "psi", "Phi", "Psi", "ell")


def is_called(reading: Reading, node: Node, fence: Node) -> bool:
    symbol = head(node)
    if symbol is None or symbol in reading.bound:
        return False
    declared = reading.known.declarations.get(symbol)
    if (symbol, "call") in reading.known.abbreviations or (
        declared and declared.kind in ("function", "map")
    ):
        return True
    if len(fence.args) != 1 or fence.args[0].op in ("given", "relation"):
        return True
    is_name = len(symbol.letter) > 1 and not GREEK.fullmatch(f"\\{symbol.letter}")
    is_lone = fence.data == "(" and (
        head(fence.args[0]) is not None or fence.args[0].op == "number"
    )
    if is_name or is_lone:
        return reading.choices.choose(("call", symbol, "lone"), [(True, 0), (False, 3)])
    is_usual = (
        symbol.letter in (*_FUNCTION_LETTERS, "O", "o", "E") and not symbol.is_bold and not declared
    )
    is_usual = is_usual and (symbol.letter != "P" or symbol not in reading.known.usage.transposed)
    was_called = (symbol, "function") in reading.variables.by_key or reading.choices.made.get(
        ("call", symbol, "lone")
    )
    return reading.choices.choose(
        ("call", symbol),
        [
            (True, 0 if is_usual or was_called else 3),
            (False, 1 if is_usual or was_called else 0),
        ],
    )


def call(reading: Reading, node: Node, fence: Node) -> Value:
    whole, symbol = Node("product", (node, fence)), head(node)
    if (
        symbol
        and symbol.letter in ("O", "o", "Omega", "Theta")
        and symbol not in reading.known.declarations
    ):
        raise Unread(f"the order of growth `{symbol.letter}(...)`")
    if node.op == "symbol" and (
        abbreviation := reading.known.abbreviations.get((node.data, "call"))
    ):
        return expansion(reading, abbreviation, fence.args)
    if (
        symbol
        and symbol.letter == "lambda"
        and symbol.marks in (("min",), ("max",))
        and len(fence.args) == 1
    ):
        matrix = square(reading.value(fence.args[0]), "an eigenvalue")
        reading.require(f"{matrix.at(TRANSPOSE)}' = {matrix.text}")
        return called(f"eig{symbol.marks[0]}", matrix)
    is_entry = symbol and symbol.is_bold and all(map(is_index, fence.args)) and len(fence.args) <= 2
    if (
        is_entry
        and node.op == "symbol"
        and reading.choices.choose(("entry", symbol), [(True, 0), (False, 1)])
    ):
        return entry(reading, reading.value(node), fence)
    if node.op != "symbol" or len(fence.args) != 1 or fence.args[0].op in ("given", "relation"):
        return reading.opaque(whole, f"what `{symbol}` means")
    if (
        is_index(fence.args[0])
        and symbols(fence.args[0])
        and set(symbols(fence.args[0])) <= {*reading.counting, *map(Symbol, "ijkn")}
    ):
        return term_of(reading, node.data, "", fence.args[0])
    point = reading.value(fence.args[0])
    declared = reading.known.declarations.get(node.data)
    is_function = node.data.letter in _FUNCTION_LETTERS or (
        declared and declared.kind in ("function", "map")
    )
    if point.shape[1] or node.data.is_bold or not is_function:
        return reading.opaque(whole, f"what `{symbol}` means")
    function = function_of(reading, node, point)
    return called(function.name, point, shape=(function.shape[0], None))


def function_of(reading: Reading, node: Node, point: Value | None) -> Variable:
    if node.op != "symbol":
        raise Unread("a function with an index")
    key, declared = (node.data, "function"), reading.known.declarations.get(node.data)
    if key not in reading.variables.by_key:
        is_map = bool(declared and declared.kind == "map")
        sort = reading.choices.choose(
            ("values", node.data), [("function", 3 * is_map), ("map", 2 * (not is_map))]
        )
        if declared and declared.sizes:
            size = reading.size(declared.sizes[0])
        else:
            is_wide = reading.choices.choose(
                ("argument", node.data), [(True, 0.01 * reading.is_cautious), (False, 0.005)]
            )
            size = Axis() if is_wide else None
        reading.variables.add(key, str(node.data), sort, (Axis() if sort == "map" else None, size))
    function = reading.variables.by_key[key]
    if point is not None and not point.is_zero:
        alike(point, Value("", (function.shape[1], None)))
    return function
