"""One reading of the symbols of a claim."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from ..context.knowledge import Knowledge
from ..errors import Unread
from ..formulas.indices import INDEX_LETTERS
from ..formulas.tree import Node, Symbol, bare, rebuilt, substituted, symbols
from ..tex.tokens import Place
from .choices import Choices
from .values import SCALAR, Axis, Shape, Side, Value, called, new_shape
from .variables import Variable, Variables

_GREEK_VECTORS = ("theta", "xi", "zeta", "mu", "delta", "Delta", "phi", "epsilon")
_CAPITAL_SCALARS = "CDGKLMNRT"


class Reading:
    """A `cautious` one takes the narrowest shapes, for a refutation; any other takes the widest."""

    def __init__(self, known: Knowledge, choices: Choices, is_cautious: bool) -> None:
        self.known, self.choices, self.is_cautious = known, choices, is_cautious
        self.variables = Variables()
        self.bound: dict[Symbol, Value] = {}
        self.counting: set[Symbol] = set()  # those of `bound` that are integers
        self.needs: list[str] = []  # that terms are defined
        self.doubts: list[str] = []  # why a counterexample would show nothing
        self.expanded: list[Place] = []  # of the abbreviations that were written out
        self._sizes: dict[Symbol, Axis] = {}
        self._bound_names: dict[Symbol, str] = {}

    def value(self, node: Node) -> Value:
        raise NotImplementedError

    def formula(self, node: Node) -> str:
        raise NotImplementedError

    def require(self, condition: str) -> None:
        if not self.bound and condition not in self.needs:
            self.needs.append(condition)

    @contextmanager
    def binding(self, symbol: Symbol, is_integer: bool, shape: Shape = SCALAR) -> Iterator[str]:
        outer = self.bound, self.counting
        name = self._bound_names.get(symbol) or self.variables.name(str(symbol))
        self._bound_names[symbol] = name
        self.bound = {**self.bound, symbol: Value(name, shape)}
        self.counting = self.counting | {symbol} if is_integer else self.counting - {symbol}
        try:
            yield name
        finally:
            self.bound, self.counting = outer

    def size(self, size: Node | None) -> Side:
        if size is not None and size.op == "number" and size.data.isdecimal():
            return Axis(int(size.data)) if int(size.data) > 1 else None
        if size is None or size.op != "symbol":
            return Axis()
        if size.data not in self._sizes:
            variable = self.variables.by_key.get((size.data, "plain"))
            is_index = size.data.letter in "ijkt" or (
                variable and variable.sort not in ("dim", "real", "integer")
            )
            if variable is None or is_index or variable.shape != SCALAR:
                variable = self.variables.add((size.data, "size"), str(size.data), "dim")
            variable.sort = "dim"
            self._sizes[size.data] = Axis(variable.name)
        return self._sizes[size.data]

    def shape_of(self, symbol: Symbol, role: str) -> Shape:
        declared = self.known.declarations.get(symbol)
        kind = self.choices.choose(("shape", symbol, role), self._kinds(symbol))
        if declared and declared.kind == kind and declared.sizes:
            rows, *columns = map(self.size, declared.sizes)
            return rows, next(iter(columns), None)
        return new_shape(kind)

    def _kinds(self, symbol: Symbol) -> list[tuple[str, float]]:
        declared, usage = self.known.declarations.get(symbol), self.known.usage
        is_capital = symbol.letter[0].isupper() and len(symbol.letter) == 1
        if declared and declared.kind in ("scalar", "integer", "vector", "matrix"):
            first = "scalar" if declared.kind == "integer" else declared.kind
            return [(kind, 0 if kind == first else 6) for kind in ("scalar", "vector", "matrix")]
        if symbol.is_bold or symbol in usage.transposed:
            wide, other = (
                ("matrix", "vector") if symbol.letter[0].isupper() else ("vector", "matrix")
            )
            return [(wide, 0), (other, 2), ("scalar", 5)]
        if symbol in usage.scalars:
            return [("scalar", 0), ("vector", 3), ("matrix", 3)]
        guess = 0.01 if self.is_cautious else -0.01
        if is_capital and symbol.letter not in _CAPITAL_SCALARS:
            return [("scalar", 0.01), ("matrix", 0.01 + guess), ("vector", 1)]
        if symbol.letter in tuple("xyzuvwgb"):
            return [("scalar", 0.01), ("vector", 0.01 + guess), ("matrix", 3)]
        is_greek_scalar = (
            len(symbol.letter) > 1
            and symbol.letter.islower()
            and symbol.letter not in _GREEK_VECTORS
        )
        return [
            ("scalar", 0),
            ("vector", 3 if is_greek_scalar else 1),
            ("matrix", 1 if symbol.letter[0].isupper() else 3),
        ]

    def plain(self, symbol: Symbol) -> Variable:
        table = self.variables.by_key
        if (
            (symbol, "size") in table
            and (symbol, "plain") not in table
            and symbol.letter not in "ijkt"
        ):
            table[symbol, "plain"] = table.pop((symbol, "size"))
        if (symbol, "plain") not in table:
            declared = self.known.declarations.get(symbol)
            is_whole = bool(declared and declared.kind == "integer") or (
                symbol.letter in tuple("ijknN") and not symbol.is_bold and not declared
            )
            shape = SCALAR if is_whole else self.shape_of(symbol, "plain")
            self.variables.add(
                (symbol, "plain"), str(symbol), "integer" if is_whole else "real", shape
            )
        return table[symbol, "plain"]

    def count_with(self, index: Node) -> None:
        """The letters of an index are integers."""
        for symbol in symbols(index):
            if symbol not in self.bound and symbol.letter in INDEX_LETTERS and not symbol.is_bold:
                if (symbol, "plain") not in self.variables.by_key:
                    self.choices.choose(("shape", symbol, "plain"), [("scalar", 0)])
                if (variable := self.plain(symbol)).sort == "real" and variable.shape == SCALAR:
                    variable.sort = "integer"

    def opaque(self, node: Node, what: str, kinds: tuple[str, ...] = ()) -> Value:
        """A variable for a part that the language lacks. It is the same wherever the part is."""
        self.doubts.append(what)
        varying = [symbol for symbol in self.bound if self.depends_on(node, symbol)]
        if len(varying) > 1 or any(not self.bound[symbol].is_scalar for symbol in varying):
            raise Unread(what)
        hole = Node("other", data="hole")
        key: Hashable = rebuilt(substituted(node, dict.fromkeys(varying, hole)), bare)
        is_wide = any(s.is_bold or s in self.known.usage.transposed for s in symbols(node))
        kinds = kinds or (
            ("matrix", "vector", "scalar") if is_wide else ("scalar", "vector", "matrix")
        )
        role = "real" if not varying else "sequence" if varying[0] in self.counting else "map"
        if (key, role) not in self.variables.by_key:
            shape = new_shape(
                self.choices.choose(("opaque", key), [(k, 0.02 * n) for n, k in enumerate(kinds)])
            )
            if role == "map" and shape[1]:
                raise Unread(what)
            sort = "function" if role == "map" and shape == SCALAR else role
            self.variables.add((key, role), "part", sort, shape)
        variable = self.variables.by_key[key, role]
        if varying:
            return called(variable.name, self.bound[varying[0]], shape=variable.shape)
        return Value(variable.name, variable.shape)

    def depends_on(self, node: Node, bound: Symbol) -> bool:
        """Also through a name such as `b_e`, or through a definition."""
        found = set(symbols(node))
        for fact in reversed(self.known.facts):
            if fact.defines in found and bound not in fact.general:
                found.update(fact.symbols)
        return bound in found or any(_is_marked_by(symbol, bound) for symbol in found)


def _is_marked_by(symbol: Symbol, bound: Symbol) -> bool:
    return any(
        mark == str(bound) or (len(mark) == 2 and bound.letter in mark and mark != "bb")
        for mark in symbol.marks
    )
