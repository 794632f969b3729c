"""The grammar of one line of the claim language: text to an untyped tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from .. import limits
from ..errors import InputError
from .terms import COMPARISONS

_TOKEN = re.compile(
    r"(?P<name>[^\W\d]\w*|@\w+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<sign><=|>=|!=|->|\.[*/]|[-+*/^'()\[\],;:=<>|])|(?P<other>[^ ])|(?P<end>\Z)"
)
_ONLY_TOKENS = re.compile(r"[-+*/^'()\[\],;:=<>| A-Za-z0-9_]*")  # each such character starts one
_SHORT = 1_000
_PRODUCTS = {"*": "mul", "/": "div", ".*": ".*", "./": "./"}
_SORTS = ("integer", "real", "vector", "matrix")
_BETWEEN_OPERANDS = ("and", "or", "for", "in", "as")
_OFTEN_BARE = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "log", "ln", "exp", "det", "tr")
_Item = TypeVar("_Item")


class Token(NamedTuple):
    kind: str
    text: str
    position: int


class Node(NamedTuple):
    op: str
    position: int
    args: tuple[Node, ...] = ()
    data: Any = None


class _Line:
    """A text in tokens, the last of which is empty, and the trees that have been read from it."""

    def __init__(self, text: str) -> None:
        self.matches = list(_TOKEN.finditer(text))
        self.texts = [match[0] for match in self.matches]
        # By first token and the words for `not`: the tree, the token after it, and its numbers.
        self.trees: dict[tuple[int, tuple[str, ...]], tuple[Node, int, list[Fraction]]] = {}
        for match in () if _ONLY_TOKENS.fullmatch(text) else self.matches:
            kind, word = match.lastgroup, match[0]
            if kind == "other" or (kind == "name" and not word.replace("@", "_").isidentifier()):
                raise InputError(f"{word!r} is not part of the language", match.start())


_short_line = lru_cache(maxsize=2_000)(_Line)  # proofs repeat their formulas


def _literal(text: str, position: int) -> Fraction:
    if len(text) > limits.LITERAL_DIGITS:
        raise InputError(f"a number has more than {limits.LITERAL_DIGITS} digits", position)
    exponent = "" if text.isdigit() else text.lower().partition("e")[2]
    if exponent and abs(int(exponent)) > limits.LITERAL_EXPONENT:
        message = f"an exponent after `e` is at most {limits.LITERAL_EXPONENT}; write a power of 10"
        raise InputError(message, position)
    value = _fraction(text)
    limits.spend_on(value)
    return value


_fraction = lru_cache(maxsize=1024)(Fraction)


def _starts_relation(token: Token) -> bool:
    is_operand = token.kind in ("name", "number") or token.text in ("(", "[", "-", "+")
    return is_operand and token.text not in (*_BETWEEN_OPERANDS, "where")


class Parser:
    """Recursive descent, loosest operator first. Words such as `and` are special only between
    operands, so they remain free as names. `not` is a name if it is `declared`, or if it stands
    as one anywhere in the line."""

    def __init__(self, text: str, declared: Container[str] = ()) -> None:
        limits.spend(8 * len(text))
        line = _short_line(text) if len(text) < _SHORT else _Line(text)
        self._matches, self._texts, self._trees = line.matches, line.texts, line.trees
        self._numbers: list[Fraction] = []
        self._index = 0
        self._depth = 0
        nots = [i for i, word in enumerate(self._texts) if word == "not"] if "not" in text else []
        is_taken = "not" in declared or not all(_starts_relation(self.peek(i + 1)) for i in nots)
        self._denials = ("@not",) if is_taken else ("@not", "not")

    def peek(self, ahead: int = 0) -> Token:
        match = self._matches[min(self._index + ahead, len(self._matches) - 1)]
        return Token(str(match.lastgroup), match[0], match.start())

    def accept(self, *texts: str) -> Token | None:
        if self._texts[self._index] not in texts:
            return None
        token = self.peek()
        self._index += 1
        return token

    def _skips(self, text: str) -> bool:
        """As `accept`, where the token itself is of no use."""
        is_next = self._texts[self._index] == text
        self._index += is_next
        return is_next

    def _passed(self) -> int:
        """Moves past the next token, and gives its position."""
        self._index += 1
        return self._matches[self._index - 1].start()

    def _close(self, bracket: str) -> None:
        if not self._skips(bracket):
            self.expect(bracket)

    def expect(self, *texts: str) -> Token:
        token = self.accept(*texts)
        if token is None:
            raise self._unexpected(" or ".join(f"`{text}`" for text in texts))
        return token

    def name(self) -> Token:
        token = self.peek()
        if token.kind != "name":
            raise self._unexpected("a name")
        self._index += 1
        return token

    def finish(self) -> None:
        if self._texts[self._index]:
            raise self._unexpected("the end of the line")

    def separated(self, item: Callable[[], _Item], separator: str = ",") -> list[_Item]:
        items = [item()]
        while self._skips(separator):
            items.append(item())
        return items

    def _unexpected(self, wanted: str) -> InputError:
        token = self.peek()
        found = f"`{token.text}`" if token.text else "the end of the line"
        return InputError(f"expected {wanted}, found {found}", token.position)

    def _nested(self, rule: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > limits.BRACKET_DEPTH:
            message = f"brackets, signs and powers nest more than {limits.BRACKET_DEPTH} deep"
            raise InputError(message, self.peek().position)
        node = rule()
        self._depth -= 1
        return node

    def formula(self) -> Node:
        """A formula or an expression: which one is wanted is checked later."""
        key = self._index, self._denials
        if key in self._trees:
            node, self._index, numbers = self._trees[key]
            for value in numbers:  # so that the work counted does not depend on what is known
                limits.spend_on(value)
            return node
        self._numbers = []
        node = self._formula()
        self._trees[key] = node, self._index, self._numbers.copy()
        return node

    def _formula(self) -> Node:
        node = self._disjunction()
        if self._texts[self._index] == "as":
            node = Node("asymptotic", self._passed(), (node,), self.name().text)
            self.expect("->")
            self.expect("oo")
        while self._texts[self._index] == "for":
            node = self._quantified(node, self._passed())
        return node

    def _quantified(self, body: Node, position: int) -> Node:
        if self.peek(1).text == "in":
            name = self.name().text
            self.expect("in")
            return Node("eigall", position, (body, self.atom()), name)
        if self.peek().text == "large" and self.peek(1).kind == "name":
            self.expect("large")
            return Node("eventually", position, (body,), self.name().text)
        op = "exists" if self.peek(1).text in _SORTS and self.accept("some") else "forall"
        if self.peek().text in _SORTS and self.peek(1).kind == "name":
            sort, name = self.name().text, self.name().text
            one = Node("number", position, data=Fraction(1))
            shape = self.shape(sort) if sort in ("vector", "matrix") else (one, one)
            guard = self._disjunction() if self.accept("where") else Node("and", position)
            return Node(op, position, (body, guard, *shape), (name, sort))
        guard = self._conjunction()
        if self.peek().text == "or":
            message = "`or` after a `for` is ambiguous; write `for integer k where ... or ...`"
            raise InputError(message, self.peek().position)
        if guard.op == "and" and self.peek().text == "for":  # `P for k >= 1 and Q for k >= 1`
            message = "`and` between two `for`s is ambiguous; use brackets, or a line for each"
            raise InputError(message, self.peek().position)
        return Node("for", position, (body, guard))

    def shape(self, keyword: str) -> tuple[Node, Node]:
        """`: n` after a vector's name, or `: n x k` after a matrix's."""
        position = self.expect(":").position
        if keyword == "vector":
            return self.size(), Node("number", position, data=Fraction(1))
        return self.sides()

    def sides(self, may_be_column: bool = False) -> tuple[Node, Node]:
        """`n x k`, where each may be a product. Alone, `n*k` is `n x k`."""
        rows = self._size_factors()
        if self.accept("x"):
            return _size(rows), self.size()
        if len(rows) == 2:
            return rows[0], rows[1]
        if not may_be_column or len(rows) > 2:
            self.expect("x")
        return rows[0], Node("number", rows[0].position, data=Fraction(1))

    def size(self) -> Node:
        return _size(self._size_factors())

    def _size_factors(self) -> list[Node]:
        return self.separated(self.atom, "*")

    def _disjunction(self) -> Node:
        first = self._conjunction()
        if not self._skips("or"):
            return first
        return Node("or", first.position, (first, *self.separated(self._conjunction, "or")))

    def _conjunction(self) -> Node:
        first = self._denial()
        if not self._skips("and"):
            return first
        return Node("and", first.position, (first, *self.separated(self._denial, "and")))

    def _denial(self) -> Node:
        if self._texts[self._index] in self._denials:
            return Node("not", self._passed(), (self._nested(self._denial),))
        first = self.expression()
        if self._texts[self._index] == "in":
            return Node("member", self._passed(), (first, self.atom()))
        return self._chain(first) if self._texts[self._index] in COMPARISONS else first

    def _chain(self, first: Node) -> Node:
        sides, signs = [first], []
        while sign := self.accept(*COMPARISONS):
            signs.append(sign)
            sides.append(self.expression())
        return Node("chain", signs[0].position, tuple(sides), signs)

    def expression(self) -> Node:
        first = self._product()
        if self._texts[self._index] not in ("+", "-"):
            return first
        summands, start = [first], self._matches[self._index].start()
        while (sign := self._texts[self._index]) in ("+", "-"):
            position, summand = self._passed(), self._product()
            summands.append(summand if sign == "+" else Node("neg", position, (summand,)))
        return Node("add", start, tuple(summands))

    def _product(self) -> Node:
        node = self._signed()
        while (text := self._texts[self._index]) in _PRODUCTS:
            node = Node(_PRODUCTS[text], self._passed(), (node, self._signed()))
        match = self._matches[self._index]
        starts_operand = match.lastgroup in ("name", "number") or text in ("(", "[")
        if starts_operand and text not in _BETWEEN_OPERANDS:
            message = f"write `*` before `{text}` for a product"
            head = node.args[0] if node.op == "pow" else node
            if head.op == "name" and head.data in _OFTEN_BARE:
                power = "^2" * (head is not node)
                message += f", or call the function as in `{head.data}(x){power}`"
            raise InputError(message, match.start())
        return node

    def _signed(self) -> Node:
        texts = self._texts
        if (sign := texts[self._index]) in ("-", "+"):
            position, operand = self._passed(), self._nested(self._signed)
            return Node("neg", position, (operand,)) if sign == "-" else operand
        node = self.atom()
        while (mark := texts[self._index]) == "'" or (mark == "[" and self._is_index(node)):
            if mark == "'":
                node = Node("transpose", self._passed(), (node,))
            else:
                node = Node("entry", self._passed(), (node, *self._items()))
                self._close("]")
        if mark == "^":
            position = self._passed()
            bare_t = texts[self._index + (texts[self._index] == "-")] == "T"
            node = Node("pow", position, (node, self._nested(self._signed)), bare_t)
            if texts[self._index - 1] == "'":
                message = "a `'` after a power is ambiguous; write (A^-1)'"
                raise InputError(message, self._matches[self._index - 1].start())
        return node

    def _is_index(self, operand: Node) -> bool:
        """After a number or a space, `[` more likely begins a factor than an index."""
        last, bracket = self._matches[self._index - 1 : self._index + 1]
        return last.end() == bracket.start() and operand.op != "number"

    def atom(self) -> Node:
        match = self._matches[self._index]
        kind, text, position = match.lastgroup, match[0], match.start()
        if kind not in ("name", "number") and text not in ("(", "["):
            raise self._unexpected("an expression")
        self._index += 1
        if kind == "number":
            self._numbers.append(value := _literal(text, position))
            return Node("number", position, (), value)
        if kind == "name":
            if self._texts[self._index] != "(":
                return Node("name", position, (), text)
            self._index += 1
            node = Node("call", position, tuple(self._items()), text)
        elif text == "(":
            node = self._nested(self._formula)
        else:
            return self._blocks(position)
        self._close(")")
        return node

    def _blocks(self, position: int) -> Node:
        rows = self.separated(self._items, ";")
        self._close("]")
        if any(len(row) != len(rows[0]) for row in rows):
            raise InputError("the rows have different numbers of blocks", position)
        return Node("blocks", position, tuple(c for row in rows for c in row), len(rows[0]))

    def _items(self) -> list[Node]:
        items = [self._nested(self._item)]
        while self._skips(","):
            items.append(self._nested(self._item))
        return items

    def _item(self) -> Node:
        if self._texts[self._index + 1 : self._index + 2] != [":"]:
            item = self._formula()
            if self._texts[self._index] != "|":
                return item
            return Node("given", self._passed(), (item, self._formula()))
        name = self.name()
        self.expect(":")
        size = self.size()
        self.expect("->")
        return Node("lambda", name.position, (size, self.expression()), name.text)


def _size(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", factors[0].position, tuple(factors))


def bracketed_mean(node: Node, declared: Container[str]) -> Node:
    """`E[...]` and `Pr[...]` as calls, unless the user has such a name."""
    head = node.args[0] if node.op == "entry" else node
    if node.op == "entry" and head.op == "name" and head.data not in declared:
        if head.data.removeprefix("@") in ("E", "Pr"):
            return Node("call", head.position, node.args[1:], head.data)
    return node


def counted(call: Node, count: int) -> tuple[Node, ...]:
    if len(call.args) != count:
        wanted = f"{count} argument{'s' * (count != 1)}"
        raise InputError(f"`{call.data}` takes {wanted}, not {len(call.args)}", call.position)
    return call.args


def bound_name(node: Node) -> str:
    if node.op != "name":
        raise InputError("expected the name of the variable that ranges", node.position)
    return str(node.data)
