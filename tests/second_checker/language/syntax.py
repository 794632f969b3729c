"""Text to syntax trees. A tree is a tuple that begins with its kind."""

import re
from fractions import Fraction
from functools import lru_cache

from ..errors import Rejected, require
from .shapes import COMPARISONS

_TOKEN = re.compile(
    r"""(?P<space>\s*)(?:
    (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<gap>@[0-9]+)
    |(?P<name>@?[^\W\d]\w*)
    |(?P<sign>->|<=|>=|!=|\.\*|\./|[-+*/^'=<>()\[\],;:|])
    |(?P<end>\Z))""",
    re.VERBOSE,
)
SORTS = {"real", "integer", "vector", "matrix"}


def _literal(text):
    digits, _, exponent = text.lower().partition("e")
    require(len(digits) <= 4000 and len(exponent) < 9, "a number is too long")
    require(abs(int(exponent or 0)) <= 10_000, "a number is too large")
    return int(text) if text.isdigit() else Fraction(text)


def names_in(tree):
    """Every name that a tree reads or calls."""
    if not isinstance(tree, tuple | list):
        return set()
    own = {tree[1]} if tree and tree[0] in ("name", "call") else set()
    return own.union(*map(names_in, tree))


class Parser:
    def __init__(self, text):
        self.tokens, self.place, self.nesting, position = [], 0, 0, 0
        while not self.tokens or self.tokens[-1][0] != "end":
            match = _TOKEN.match(text, position)
            if not match:
                raise Rejected(f"cannot read `{text[position : position + 20]}`")
            self.tokens.append((match.lastgroup, match[match.lastgroup], bool(match["space"])))
            position = match.end()
        self.tokens.append(self.tokens[-1])  # so that one may always look ahead

    def peek(self, ahead=0):
        return self.tokens[self.place + ahead][1]

    def kind(self, ahead=0):
        return self.tokens[self.place + ahead][0]

    def next(self):
        kind, word, _ = self.tokens[self.place]
        require(kind != "end", "the text ends too soon")
        self.place += 1
        return word

    def take(self, *words):
        return self.next() if self.tokens[self.place][1] in words else None

    def expect(self, word):
        if not self.take(word):
            raise Rejected(f"expected `{word}`, found `{self.peek()}`")

    def finish(self, result=None):
        require(self.kind() == "end", f"unexpected `{self.peek()}`")
        return result

    def name(self):
        require(self.kind() == "name" and self.peek().isidentifier(), "expected a name")
        return self.next()

    def listed(self, item, separator=","):
        result = [item()]
        while self.take(separator):
            result.append(item())
        return result

    def nested(self, parse):
        self.nesting += 1
        require(self.nesting <= 100, "brackets are nested too deeply")
        result = parse()
        self.nesting -= 1
        return result

    def size(self):
        tree = self._size_factor()
        while self.take("*"):
            tree = ("*", tree, self._size_factor())
        return tree

    def _size_factor(self):
        if self.take("["):
            parts = self.nested(lambda: self.listed(self.size))
            self.expect("]")
            return ("matrix", [parts])
        if self.kind() == "number":
            return ("number", _literal(self.next()))
        return ("name", self.name())

    def shape(self, kind):
        """The sizes after the colon of a `vector`, a `matrix`, or a `sequence` that is either."""
        rows = self.size()
        if kind != "vector" and self.take("x"):
            return rows, self.size()
        if kind == "matrix":
            require(rows[0] == "*", "a matrix has two sizes")
            return rows[1:]
        return rows, ("number", 1)

    def formula(self):
        tree = self._disjunction()
        while word := self.take("for", "as"):
            if word == "as":
                tree = ("growth", self.name(), tree)
                self.expect("->")
                self.expect("oo")
            else:
                tree = self._quantifier(tree)
        return tree

    def _quantifier(self, body):
        named = self.kind(1) == "name" and self.peek(1) != "in"
        if named and self.take("large"):
            return ("large", self.name(), body)
        op = "some" if named and self.take("some") else "all"
        if op == "some" or (named and self.peek() in SORTS):
            kind, name, shape = self.next(), self.name(), None
            require(kind in SORTS, "expected a sort")
            if kind in ("vector", "matrix"):
                self.expect(":")
                shape = self.shape(kind)
            guard = self._disjunction() if self.take("where") else None
            return ("quantifier", op, kind, name, shape, guard, body)
        if self.peek(1) == "in":
            name = self.name()
            self.next()
            return ("within", name, self.expression(), body)
        return ("range", self._joined("and", self._comparison), body)

    def _joined(self, word, item):
        parts = self.listed(item, word)
        return parts[0] if len(parts) == 1 else ("connective", word, parts)

    def _disjunction(self):
        return self._joined("or", lambda: self._joined("and", self._negation))

    def _negation(self):
        return ("not", self.nested(self._negation)) if self.take("not") else self._comparison()

    def _comparison(self):
        sides, signs = [self.expression()], []
        if self.take("in"):
            return ("member", sides[0], self.expression())
        while self.peek() in COMPARISONS:
            signs.append(self.next())
            sides.append(self.expression())
        return ("chain", signs, sides) if signs else sides[0]

    def expression(self):
        parts = [self._product()]
        while sign := self.take("+", "-"):
            parts.append(self._product() if sign == "+" else ("negative", self._product()))
        return parts[0] if len(parts) == 1 else ("summands", parts)

    def _product(self):
        tree = self._signed()
        while sign := self.take("*", "/", ".*", "./"):
            tree = (sign, tree, self._signed())
        return tree

    def _signed(self, in_exponent=False):
        if sign := self.take("-", "+"):
            tree = self.nested(lambda: self._signed(in_exponent))
            return ("negative", tree) if sign == "-" else tree
        tree = self._primary()
        while True:
            if self.take("'"):
                require(not in_exponent, "a transpose in an exponent needs brackets")
                tree = ("transpose", tree)
            elif self.peek() == "[" and not self.tokens[self.place][2]:
                require(self.tokens[self.place - 1][0] != "number", "a number has no entries")
                self.next()
                tree = ("entry", tree, self._arguments("]"))
            else:
                break
        if self.take("^"):
            is_bare_t = self.peek(self.peek() == "-") == "T"
            return ("^", tree, self.nested(lambda: self._signed(True)), is_bare_t)
        return tree

    def _primary(self):
        kind, word = self.kind(), self.next()
        if kind == "number":
            return ("number", _literal(word))
        if kind == "gap":
            require(len(word) < 100, "no step has that number")
            return ("gap", int(word[1:]))
        if kind == "name":
            return ("call", word, self._arguments(")")) if self.take("(") else ("name", word)
        if word == "(":
            tree = self.nested(self.formula)
            self.expect(")")
            return tree
        if word == "[":
            rows = self.nested(lambda: self.listed(lambda: self.listed(self.expression), ";"))
            self.expect("]")
            return ("matrix", rows)
        raise Rejected(f"unexpected `{word}`")

    def _arguments(self, closer):
        arguments = self.nested(lambda: self.listed(self._argument))
        self.expect(closer)
        return arguments

    def _argument(self):
        if self.peek(1) == ":":
            name = self.name()
            self.next()
            size = self.size()
            self.expect("->")
            return ("function", name, size, self.expression())
        tree = self.formula()
        return ("given", tree, self.expression()) if self.take("|") else tree


@lru_cache(maxsize=4096)
def parse(text):
    parser = Parser(text)
    return parser.finish(parser.formula())
