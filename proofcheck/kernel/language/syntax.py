"""The grammar of one line of the claim language: text to an untyped tree."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from .. import limits
from ..errors import InputError
from .terms import COMPARISONS

_TOKEN = re.compile(
    r" *(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*|@\w+)"
    r"|(?P<sign><=|>=|!=|->|\.[*/]|[-+*/^'()\[\],;:=<>|])|(?P<other>[^ ]))"
)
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


def _tokens(text: str) -> list[Token]:
    limits.spend(8 * len(text))
    tokens = []
    for match in _TOKEN.finditer(text.rstrip(" ")):
        kind = str(match.lastgroup)
        token = Token(kind, match[kind], match.start(kind))
        if kind == "other" or (kind == "name" and not token.text.replace("@", "_").isidentifier()):
            raise InputError(f"{token.text!r} is not part of the language", token.position)
        tokens.append(token)
    return [*tokens, Token("end", "", len(text))]


def _literal(token: Token) -> Fraction:
    exponent = token.text.lower().partition("e")[2]
    if len(token.text) > limits.LITERAL_DIGITS:
        raise InputError(f"a number has more than {limits.LITERAL_DIGITS} digits", token.position)
    if exponent and abs(int(exponent)) > limits.LITERAL_EXPONENT:
        message = f"an exponent after `e` is at most {limits.LITERAL_EXPONENT}; write a power of 10"
        raise InputError(message, token.position)
    value = Fraction(int(token.text) if token.text.isdigit() else token.text)
    limits.spend_on(value)
    return value


def _starts_relation(token: Token) -> bool:
    is_operand = token.kind in ("name", "number") or token.text in ("(", "[", "-", "+")
    return is_operand and token.text not in (*_BETWEEN_OPERANDS, "where")


class Parser:
    """Recursive descent, loosest operator first. Words such as `and` are special only between
    operands, so they remain free as names. `not` is a name if it is `declared`, or if it stands
    as one anywhere in the line."""

    def __init__(self, text: str, declared: Container[str] = ()) -> None:
        self._tokens = _tokens(text)
        is_taken = "not" in declared or any(
            token.text == "not" and not _starts_relation(following)
            for token, following in pairwise(self._tokens)
        )
        self._denials = ("@not",) if is_taken else ("@not", "not")
        self._index = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        index = min(self._index + ahead, len(self._tokens) - 1) if ahead else self._index
        return self._tokens[index]

    def accept(self, *texts: str) -> Token | None:
        token = self._tokens[self._index]
        if token.text not in texts:
            return None
        self._index += 1
        return token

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
        if self.peek().kind != "end":
            raise self._unexpected("the end of the line")

    def separated(self, item: Callable[[], _Item], separator: str = ",") -> list[_Item]:
        items = [item()]
        while self.accept(separator):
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
        node = self._disjunction()
        if token := self.accept("as"):
            node = Node("asymptotic", token.position, (node,), self.name().text)
            self.expect("->")
            self.expect("oo")
        while token := self.accept("for"):
            node = self._quantified(node, token.position)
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
        parts = self.separated(self._conjunction, "or")
        return parts[0] if len(parts) == 1 else Node("or", parts[0].position, tuple(parts))

    def _conjunction(self) -> Node:
        parts = self.separated(self._denial, "and")
        return parts[0] if len(parts) == 1 else Node("and", parts[0].position, tuple(parts))

    def _denial(self) -> Node:
        if word := self.accept(*self._denials):
            return Node("not", word.position, (self._nested(self._denial),))
        return self._chain()

    def _chain(self) -> Node:
        sides, signs = [self.expression()], []
        if word := self.accept("in"):
            return Node("member", word.position, (sides[0], self.atom()))
        while sign := self.accept(*COMPARISONS):
            signs.append(sign)
            sides.append(self.expression())
        return Node("chain", signs[0].position, tuple(sides), signs) if signs else sides[0]

    def expression(self) -> Node:
        summands, position = [self._product()], self.peek().position
        while sign := self.accept("+", "-"):
            summand = self._product()
            summands.append(summand if sign.text == "+" else Node("neg", sign.position, (summand,)))
        return summands[0] if len(summands) == 1 else Node("add", position, tuple(summands))

    def _product(self) -> Node:
        node = self._signed()
        while sign := self.accept("*", "/", ".*", "./"):
            op = {"*": "mul", "/": "div"}.get(sign.text, sign.text)
            node = Node(op, sign.position, (node, self._signed()))
        token = self.peek()
        starts_operand = token.kind in ("name", "number") or token.text in ("(", "[")
        if starts_operand and token.text not in _BETWEEN_OPERANDS:
            message = f"write `*` before `{token.text}` for a product"
            head = node.args[0] if node.op == "pow" else node
            if head.op == "name" and head.data in _OFTEN_BARE:
                power = "^2" * (head is not node)
                message += f", or call the function as in `{head.data}(x){power}`"
            raise InputError(message, token.position)
        return node

    def _signed(self) -> Node:
        if sign := self.accept("-", "+"):
            operand = self._nested(self._signed)
            return Node("neg", sign.position, (operand,)) if sign.text == "-" else operand
        node = self.atom()
        while mark := self._postfix(node):
            if mark.text == "'":
                node = Node("transpose", mark.position, (node,))
            else:
                node = Node("entry", mark.position, (node, *self._items()))
                self.expect("]")
        if caret := self.accept("^"):
            bare_t = self.peek(1 if self.peek().text == "-" else 0).text == "T"
            node = Node("pow", caret.position, (node, self._nested(self._signed)), bare_t)
            last = self._tokens[self._index - 1]
            if last.text == "'":
                raise InputError("a `'` after a power is ambiguous; write (A^-1)'", last.position)
        return node

    def _postfix(self, operand: Node) -> Token | None:
        """After a number or a space, `[` more likely begins a factor than an index."""
        if (token := self.peek()).text != "[":
            return self.accept("'")
        last = self._tokens[self._index - 1]
        is_close = last.position + len(last.text) == token.position
        return self.accept("[") if is_close and operand.op != "number" else None

    def atom(self) -> Node:
        token = self.peek()
        if token.kind == "number":
            self._index += 1
            return Node("number", token.position, data=_literal(token))
        if token.kind == "name":
            self._index += 1
            if not self.accept("("):
                return Node("name", token.position, data=token.text)
            node = Node("call", token.position, tuple(self._items()), token.text)
            self.expect(")")
            return node
        if self.accept("("):
            node = self._nested(self.formula)
            self.expect(")")
            return node
        if not self.accept("["):
            raise self._unexpected("an expression")
        rows = self.separated(self._items, ";")
        self.expect("]")
        if any(len(row) != len(rows[0]) for row in rows):
            raise InputError("the rows have different numbers of blocks", token.position)
        return Node("blocks", token.position, tuple(c for row in rows for c in row), len(rows[0]))

    def _items(self) -> list[Node]:
        return self.separated(lambda: self._nested(self._item))

    def _item(self) -> Node:
        if self.peek(1).text != ":":
            item = self.formula()
            bar = self.accept("|")
            return Node("given", bar.position, (item, self.formula())) if bar else item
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
