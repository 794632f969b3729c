"""A symbol before brackets."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise

from ...printing import TRANSPOSE
from ..context.usage import head
from ..errors import Unread
from ..formulas.indices import is_index
from ..formulas.parser import GREEK
from ..formulas.tree import Node, Symbol, parts, symbols
from .abbreviations import expansion, is_explicit, written_out
from .families import function_of, is_usual_function, member_of, varies
from .indexing import entry, term_of
from .kinds import KINDS
from .projections import projection, set_of
from .reading import Reading
from .values import Value, called, square

_ORDERS = ("O", "o", "Omega", "Theta")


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
    if is_name or _is_lone(fence):
        is_factor = declared is not None and declared.kind == "scalar" and node.op == "symbol"
        options = [(True, 0), (False, -1 if is_factor else 3)]
        return reading.choices.choose(("call", "lone", symbol), options)
    was_called = (symbol, "function") in reading.variables.by_key or symbol in _lone(reading.goal)
    is_usual = is_usual_function(reading, symbol) or symbol.letter in ("O", "o", "E")
    is_usual &= symbol.letter != "P" or symbol not in reading.known.usage.transposed
    is_usual &= not declared and not (symbol.is_bold and symbol.letter in ("O", "o", "E"))
    is_likely = is_usual or was_called or "cal" in symbol.marks or set_of(node) is not None
    if symbol.letter == "lambda" and symbol.marks in (("min",), ("max",)):
        is_likely = any(s.letter[0].isupper() for s in symbols(fence))
    return reading.choices.choose(("call", symbol), [(True, 0), (False, 1 if is_likely else -3)])


def _is_lone(fence: Node) -> bool:
    """No product needs brackets round one symbol."""
    is_single = fence.data == "(" and len(fence.args) == 1
    return is_single and (head(fence.args[0]) is not None or fence.args[0].op == "number")


@lru_cache(16)
def _lone(formula: Node) -> frozenset[Symbol | None]:
    pairs = (
        pair for part in parts(formula) if part.op == "product" for pair in pairwise(part.args)
    )
    return frozenset(head(name) for name, fence in pairs if fence.op == "fence" and _is_lone(fence))


def call(reading: Reading, node: Node, fence: Node) -> Value:
    whole, symbol, arguments = Node("product", (node, fence)), head(node), fence.args
    if symbol is None or not arguments:
        raise Unread("empty brackets")
    if symbol.letter in _ORDERS and symbol not in reading.known.declarations:
        raise Unread(f"the order of growth `{symbol.letter}(...)`")
    abbreviation = written_out(reading, node, len(arguments))
    if abbreviation and (is_explicit(abbreviation) or not is_usual_function(reading, symbol)):
        return expansion(reading, abbreviation, arguments)
    if value := _known_call(reading, node, fence) or projection(reading, node, fence):
        return value
    what = f"what `{symbol}` means"
    if symbol.is_bold and all(map(_may_be_an_index, arguments)):
        kinds = KINDS if len(arguments) == 2 or symbol.letter.islower() else KINDS[::-1]
        return reading.opaque(whole, what, kinds, is_inert=True)
    member = member_of(node, arguments)
    is_usual = is_usual_function(reading, symbol)
    if member is None or varies(reading, member) or not (is_usual or _is_a_letter(symbol)):
        return reading.opaque(whole, what, KINDS if is_usual else (), _is_a_letter(symbol))
    point = reading.value(arguments[0])
    reading.choices.strain(1 * (bool(point.shape[1]) and not point.shape[0]))
    if point.shape[1] or (symbol.is_bold and symbol.letter[0].isupper()):
        return reading.opaque(whole, what, KINDS if is_usual else (), is_inert=True)
    if not is_usual and reading.choices.choose(("matrices", symbol), [(False, 0), (True, 0.3)]):
        return reading.opaque(whole, what, ("matrix",), is_inert=True)
    if not (is_usual or _is_spoken_of(reading, symbol)) or {"star", "prime"} & set(symbol.marks):
        reading.doubt(what)
    function = function_of(reading, member, point)
    return called(function.name, point, shape=(function.shape[0], None))


def _known_call(reading: Reading, node: Node, fence: Node) -> Value | None:
    """An extreme eigenvalue, an entry, or a term of a sequence."""
    if node.op != "symbol":
        return None
    symbol, arguments = node.data, fence.args
    if symbol.letter == "lambda" and symbol.marks in (("min",), ("max",)) and len(arguments) == 1:
        matrix = square(reading.value(arguments[0]), "an eigenvalue")
        reading.require(f"{matrix.at(TRANSPOSE)}' = {matrix.text}")
        return called(f"eig{symbol.marks[0]}", matrix)
    if not all(map(is_index, arguments)):
        return None
    letters = set(symbols(*arguments))
    if symbol.is_bold and len(arguments) <= 2:
        cost = 1 if {letter.letter for letter in letters} <= {"i", "j"} else -1
        if reading.choices.choose(("entry", symbol), [(True, 0), (False, cost)]):
            return entry(reading, reading.value(node), fence)
    counters = {*reading.counting, *map(Symbol, "ijkn")}
    is_sequence = (symbol, "sequence", "") in reading.variables.by_key and not letters
    if len(arguments) == 1 and (is_sequence or (letters and letters <= counters)):
        return term_of(reading, symbol, "", arguments[0])
    return None


def _may_be_an_index(argument: Node) -> bool:
    """As the edge of `w(e)` is."""
    return argument.op == "number" or (
        argument.op == "symbol" and not argument.data.is_bold and argument.data.letter in "eijuv"
    )


def _is_a_letter(symbol: Symbol) -> bool:
    is_greek = bool(GREEK.fullmatch(f"\\{symbol.letter}"))
    return len(symbol.letter) == 1 or is_greek or symbol.letter == "nabla"


def _is_spoken_of(reading: Reading, symbol: Symbol) -> bool:
    """As a function: the goal has its gradient, or the paper gives its class."""
    gradients = (p.args[1] for p in parts(reading.goal) if p.op == "apply")
    classes = (f.formula.args[0] for f in reading.known.facts if f.formula.op == "property")
    return symbol in map(head, (*gradients, *classes))
