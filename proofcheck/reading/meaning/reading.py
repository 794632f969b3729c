"""One reading of the symbols of a claim."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

from ..context.knowledge import Knowledge
from ..context.names import Name, free_symbols, names
from ..errors import Unread
from ..formulas.indices import INDEX_LETTERS
from ..formulas.tree import Node, Symbol, bare, rebuilt, substituted, symbols
from .choices import Choices
from .kinds import KINDS, kinds_of, speaks_of_matrices
from .values import SCALAR, Axis, Shape, Side, Value, alike, called, new_shape
from .variables import Variable, Variables

OWN = "own"  # marks a bound variable that the paper does not write
_HOLE = Node("other", data="hole")


class Part(NamedTuple):
    """What an opaque variable stands for."""

    node: Node
    what: str
    is_inert: bool  # no law ties it to what multiplies it, as one does for a projection


class Reading:
    """A `cautious` one takes the narrowest shapes, for a refutation; any other takes the widest."""

    def __init__(self, known: Knowledge, goal: Node, choices: Choices, is_cautious: bool) -> None:
        self.known, self.goal, self.choices, self.is_cautious = known, goal, choices, is_cautious
        self.variables = Variables()
        self.bound: dict[Symbol, Value] = {}
        self.counting: set[Symbol] = set()  # those of `bound` that are integers
        self.extents: dict[Symbol, Node] = {}  # the n of those that run from 1 to n
        self.needs: list[str] = []  # that terms are defined
        self.doubts: list[str] = []  # why a counterexample would show nothing
        self.parts: dict[str, Part] = {}
        self.alike: set[Symbol] = set()  # families of functions that are taken to be all one
        self.expansions = 0
        self._sizes: dict[Symbol, Axis] = {}
        self._bound_names: dict[Symbol, str] = {}

    def value(self, node: Node) -> Value:
        raise NotImplementedError

    def formula(self, node: Node) -> str:
        raise NotImplementedError

    def require(self, condition: str) -> None:
        if not self.bound and condition not in self.needs:
            self.needs.append(condition)

    def doubt(self, what: str) -> None:
        self.doubts.append(what)

    @contextmanager
    def binding(self, symbol: Symbol, is_integer: bool, shape: Shape = SCALAR) -> Iterator[str]:
        outer = self.bound, self.counting, self.extents
        wish = symbol.letter if OWN in symbol.marks else str(symbol)
        name = self._bound_names.get(symbol) or self.variables.name(wish)
        self._bound_names[symbol] = name
        self.bound = {**self.bound, symbol: Value(name, shape)}
        self.counting = self.counting | {symbol} if is_integer else self.counting - {symbol}
        self.extents = {other: n for other, n in self.extents.items() if other != symbol}
        try:
            yield name
        finally:
            self.bound, self.counting, self.extents = outer

    def size(self, size: Node | None) -> Side:
        if size is not None and size.op == "number" and size.data.isdecimal():
            return Axis(int(size.data)) if int(size.data) > 1 else None
        if size is None or size.op != "symbol":
            return Axis()
        if size.data not in self._sizes:
            variable = self.variables.by_key.get((size.data, "plain"))
            is_index = self._is_an_index(size.data) or (
                variable and variable.sort not in ("dim", "real", "integer")
            )
            if variable is None or is_index or variable.shape != SCALAR:
                variable = self.variables.add((size.data, "size"), str(size.data), "dim")
            variable.sort = "dim"
            self._sizes[size.data] = Axis(variable.name)
        return self._sizes[size.data]

    def _is_an_index(self, symbol: Symbol) -> bool:
        return symbol.letter in tuple("ijkt")

    def kind_of(self, symbol: Symbol, role: str) -> str:
        kinds = kinds_of(symbol, self.known, self.is_cautious, _speaks_of_matrices(self.goal))
        return self.choices.choose(("shape", role, symbol), kinds)

    def shape_of(self, symbol: Symbol, role: str) -> Shape:
        declared, kind = self.known.declarations.get(symbol), self.kind_of(symbol, role)
        if declared and declared.kind == kind and declared.sizes:
            rows, *columns = map(self.size, declared.sizes)
            return rows, next(iter(columns), None)
        return new_shape(kind)

    def stands_alone(self, symbol: Symbol) -> bool:
        """Whether the goal has it with no index."""
        return symbol in _unindexed(self.goal)

    def plain(self, symbol: Symbol, is_whole: bool = False) -> Variable:
        table, key = self.variables.by_key, (symbol, "plain")
        if (symbol, "size") in table and key not in table and not self._is_an_index(symbol):
            table[key] = table.pop((symbol, "size"))
        if key not in table:
            declared = self.known.declarations.get(symbol)
            is_usual = symbol.letter in tuple("ijknN") and not symbol.is_bold
            is_whole |= declared.kind == "integer" if declared else is_usual
            shape = SCALAR if is_whole else self.shape_of(symbol, "plain")
            self.variables.add(key, str(symbol), "integer" if is_whole else "real", shape)
        return table[key]

    def count_with(self, index: Node, is_any_letter: bool = False) -> None:
        """The letters of an index are integers."""
        for symbol in symbols(index):
            is_whole = (is_any_letter or symbol.letter in INDEX_LETTERS) and not symbol.is_bold
            if is_whole and symbol not in self.bound:
                variable = self.plain(symbol, is_whole=True)
                if variable.sort == "real" and variable.shape == SCALAR:
                    variable.sort = "integer"

    def opaque(
        self, node: Node, what: str, kinds: tuple[str, ...] | Shape = (), is_inert: bool = False
    ) -> Value:
        """A variable for a part that the language lacks. It is the same wherever the part is.

        `kinds` is its shape, or the kinds that it may be of, the likeliest first.
        """
        self.doubt(what)
        varying = [symbol for symbol in self.bound if self.depends_on(node, symbol)]
        if len(varying) > 1 or any(not self.bound[symbol].is_scalar for symbol in varying):
            raise Unread(what)
        key = rebuilt(substituted(node, dict.fromkeys(varying, _HOLE)), bare)
        role = "real" if not varying else "sequence" if varying[0] in self.counting else "map"
        shape = self._opaque_shape(key, kinds, role)
        if (key, role) not in self.variables.by_key:
            if role == "map" and shape[1]:
                raise Unread(what)
            sort = "function" if role == "map" and shape == SCALAR else role
            name = self.variables.add((key, role), "part", sort, shape).name
            self.parts[name] = Part(node, what, is_inert or shape == SCALAR)
        variable = self.variables.by_key[key, role]
        alike(Value("", variable.shape), Value("", shape))
        if varying:
            return called(variable.name, self.bound[varying[0]], shape=variable.shape)
        return Value(variable.name, variable.shape)

    def _opaque_shape(self, key: Node, kinds: tuple[str, ...] | Shape, role: str) -> Shape:
        if len(kinds) == 2 and not isinstance(kinds[0], str) and not isinstance(kinds[1], str):
            return kinds[0], kinds[1]
        is_wide = any(s.is_bold or s in self.known.usage.transposed for s in symbols(key))
        words = [str(kind) for kind in kinds] or KINDS[:: -1 if is_wide else 1]
        words = [kind for kind in words if role != "map" or kind != "matrix"] or words
        options = [(kind, 0.02 * place) for place, kind in enumerate(words)]
        return new_shape(self.choices.choose(("opaque", key, *symbols(key)[:1]), options))

    def depends_on(self, node: Node, bound: Symbol) -> bool:
        """Also through a name such as `b_e`, or through a definition."""
        found = set(_free_names(node))
        if Name(bound) not in found:
            for fact in reversed(self.known.facts):
                is_own = bound in (*fact.general, *fact.universal)
                if fact.defines and not is_own and next(names(fact.formula), None) in found:
                    found |= _free_names(fact.formula)
        return Name(bound) in found or any(_is_marked_by(name.symbol, bound) for name in found)


def _is_marked_by(symbol: Symbol, bound: Symbol) -> bool:
    return any(
        mark == str(bound) or (len(mark) == 2 and bound.letter in mark and mark != "bb")
        for mark in symbol.marks
    )


_speaks_of_matrices = lru_cache(16)(speaks_of_matrices)


@lru_cache(20_000)
def _free_names(node: Node) -> frozenset[Name]:
    free = free_symbols(node)
    return frozenset(name for name in names(node) if name.symbol in free)


@lru_cache(16)
def _unindexed(formula: Node) -> frozenset[Symbol]:
    return frozenset(name.symbol for name in names(formula) if not name.is_indexed)
