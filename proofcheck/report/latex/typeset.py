"""Formulas as LaTeX mathematics.

It sets syntax trees, so a statement appears as its author typed it, and a term as `Printer` writes
it. Brackets have fixed sizes, which leaves TeX free to break a line inside them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import Any

from ...kernel.errors import KernelError
from ...kernel.language.inference import resolved
from ...kernel.language.names import FUNCTIONS, Names
from ...kernel.language.shapes import SCALAR, Axis, Shape, extent, factors
from ...kernel.language.syntax import Node, Parser, bracketed_mean
from ...kernel.language.terms import (
    Term,
    conjuncts,
    make,
    rows_of,
    variable,
)
from ...printing import Printer
from .abbreviations import LetPrinter, Lets
from .calls import call_form
from .forms import (
    ATOM,
    FRACTION,
    MATRIX_SIGNS,
    OPERATOR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    Form,
    fenced,
    fits_in_a_line,
    literal,
    matrix,
    sign,
    slashed,
    small,
    without_sign,
)
from .relations import relation_text
from .text import Symbols
from .widths import UNBREAKABLE, width

_ENTRYWISE = {".*": r"\odot", "./": r"\oslash"}


def parsed(text: str, declared: Container[str] = ()) -> Node:
    with suppress(KernelError):  # the line may stand above the declaration of a name `not`
        return Parser(text, declared).formula()
    return Parser(text).formula()


class Typesetter:
    """Sets formulas over the given names. A matrix too large for a line gets a letter, and waits
    in `large_matrices` for the page to list its entries."""

    def __init__(
        self,
        names: Names,
        outer: Typesetter | None = None,
        tidied: Callable[[Term], Term] = lambda term: term,
    ) -> None:
        self.names, self.tidied = names, tidied
        self.spellings: dict[Term, str] = outer.spellings if outer else {}  # as the author typed
        self.lets: Lets | None = outer.lets if outer else None
        self._texts: dict[Term, str] = {}
        self._forms: dict[int, tuple[Node, Form]] = {}  # the node keeps its id from being reused
        self.symbols: Symbols = outer.symbols if outer else Symbols()
        self.large_matrices: dict[str, list[list[str]]] = outer.large_matrices if outer else {}

    @cached_property
    def _printer(self) -> Printer:
        return LetPrinter(self.names, self.spellings, self.lets)

    def parsed(self, text: str) -> Node:
        return parsed(text, self.names.meanings)

    def text(self, text: str) -> str:
        return self.item(self.parsed(text))

    def item(self, node: Node) -> str:
        """For a list, whose "and" must not seem to be part of an `or`."""
        return self.node(node, SUM if node.op == "or" else RELATION)

    def _tree(self, term: Term) -> Node:
        parts = conjuncts(term)
        if [part.op for part in parts] == ["<=", "<="] and parts[0].args == parts[1].args[::-1]:
            term = make("=", *parts[1].args)  # an enclosure whose ends agree
        return self.parsed(self._printer.text(self.tidied(term)))

    def cut(self, formula: Term) -> list[str]:
        return self.links(self._tree(formula))

    def range(self, variable: Term) -> str:
        return r"\mathbb{Z}" if variable.data[1] == "integer" else self.space(variable.shape)

    def term(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self.item(self._tree(term))
        return self._texts[term]

    def node(self, node: Node, place: int = RELATION) -> str:
        text, binding = self._form(node)
        return text if binding >= place else fenced(text)

    def has_name(self, term: Term) -> bool:
        return self._printer.abbreviation(term) is not None

    def name_of(self, term: Term) -> str | None:
        """The symbol of the `let` that it is an instance of."""
        found = self._printer.abbreviation(term)
        return found and self.symbols[found[0]]

    def links(self, node: Node) -> list[str]:
        """A formula cut before each relation of a chain, where a line may break."""
        if node.op != "chain":
            return [self.node(node)]
        is_order = any(token.text in MATRIX_SIGNS for token in node.data)
        of_matrices = is_order and any(map(self.is_matrix, node.args))
        first, *sides = map(self.node, node.args)
        signs = (sign(token.text, of_matrices) for token in node.data)
        return [first, *(f"{mark} {side}" for mark, side in zip(signs, sides, strict=True))]

    def space(self, shape: Shape) -> str:
        sizes = shape[:1] if shape[1] == 1 else shape
        exponent = r" \times ".join(map(self._size, sizes))
        return r"\mathbb{R}" if shape == SCALAR else rf"\mathbb{{R}}^{{{exponent}}}"

    def _size(self, axis: Axis) -> str:
        sizes = [self._dimensions(s) if isinstance(s, str) else str(s) for s in extent(axis)]
        if len(sizes) > 1 and len(set(sizes)) == 1:
            return f"{len(sizes)} {sizes[0]}"
        return sizes[0] if len(sizes) == 1 else f"({' + '.join(sizes)})"

    def _dimensions(self, product: str) -> str:
        counts = ((self.symbols[name], len(list(run))) for name, run in groupby(factors(product)))
        return r" \, ".join(size if n == 1 else f"{{{size}}}^{{{n}}}" for size, n in counts)

    def shape(self, node: Node) -> Any:
        try:
            return resolved(Names(self.names).draft(node).shape)
        except KernelError:  # in the body of a `let`, a parameter has no shape yet
            return None

    def is_matrix(self, node: Node) -> bool:
        return self.shape(node) not in (None, SCALAR)

    def _is_own(self, node: Node) -> bool:
        """A matrix that the claim names."""
        return node.op in ("name", "call") and not self.word(node) and self.is_matrix(node)

    def is_column(self, node: Node) -> bool:
        shape = self.shape(node)
        return shape is not None and shape != SCALAR and shape[1] == 1

    def word(self, node: Node) -> str | None:
        """The built-in word that the node calls."""
        is_own = node.op != "call" or (
            node.data in self.names.meanings and node.data not in FUNCTIONS
        )
        return None if is_own else str(node.data).removeprefix("@")

    def binding(self, name: str, sort: str, shape: Shape = SCALAR) -> Typesetter:
        names = Names(self.names)
        names.meanings[name] = variable(name, sort, shape)
        return Typesetter(names, self)

    def _form(self, node: Node) -> Form:
        """Layouts are tried in turn, which without this memory takes time exponential in depth."""
        if id(node) not in self._forms:
            self._forms[id(node)] = node, self._new_form(node)
        return self._forms[id(node)][1]

    def _new_form(self, node: Node) -> Form:
        node = bracketed_mean(node, self.names.meanings)
        op, args = node.op, node.args
        if op == "number":
            return literal(node.data)
        if op == "name":
            return r"\infty" if node.data == "oo" else self.symbols[node.data], ATOM
        if op == "add":
            first = self.node(args[0], OPERATOR if args[0].op == "add" else SUM)
            return first + "".join(map(self._summand, args[1:])), SUM
        if op == "neg":
            return f"-{self.node(args[0], OPERATOR)}", SUM
        if op in ("mul", "div") and (positive := without_sign(node)):
            return f"-{self.node(positive, OPERATOR)}", SUM
        if op == "mul" and (args[0].op, args[0].data) == ("number", 0) and self._is_own(args[1]):
            return "0", ATOM  # `0*P` is how a claim writes a zero of P's shape
        if op == "mul":
            is_scaled = self.is_scaled(args[1]) and self.is_matrix(args[0])
            is_scaled = is_scaled or (self._is_inner(args[1]) and self.is_matrix(args[0]))
            is_inner = self._is_inner(args[0]) and self.is_matrix(args[1])
            left = self.node(args[0], ATOM if is_inner else PRODUCT)
            if args[0].op == "div" and left.startswith(r"\frac") and self.is_matrix(args[1]):
                left = small(left)
            return self.product(left, args[1], is_scaled)
        if op == "div":
            return self._quotient(*args)
        if op == "pow":
            return self.power(args[0], self.node(slashed(args[1])).replace(r"\tfrac", r"\frac"))
        if op == "transpose":
            if (args[0].op, args[0].data) == ("call", "inv"):
                return self.power(args[0].args[0], r"-\top")
            return self.power(args[0], r"\top")
        if op in _ENTRYWISE:
            left = self.node(args[0], SUM if args[0].op == op == ".*" else FRACTION)
            return f"{left} {_ENTRYWISE[op]} {self.node(args[1], FRACTION)}", SUM
        if op == "entry":
            base = self.node(args[0], ATOM)
            base = fenced(base, "[", "]") if re.search(r"[_^]", base) and base[-1] != ")" else base
            return f"{base}_{{{', '.join(self.node(slashed(i)) for i in args[1:])}}}", POWER
        if op == "lambda":
            inner = self.binding(node.data, "real", (self.names.axis(args[0]), 1))
            return rf"{self.symbols[node.data]} \mapsto {inner.node(args[1])}", RELATION
        if op == "slash":
            return f"{self.node(args[0], OPERATOR)}/{self.node(args[1], POWER)}", OPERATOR
        if op == "blocks":
            return self.matrix(rows_of([self.node(cell) for cell in args], node.data)), ATOM
        return (
            call_form(self, node.data, args)
            if op == "call"
            else (relation_text(self, node), RELATION)
        )

    def matrix(self, rows: list[list[str]]) -> str:
        if fits_in_a_line(rows) and rows not in self.large_matrices.values():
            return matrix(rows)
        return self._letter(rows)

    def give_letter(self, blocks: Term) -> None:
        """For a matrix that would be written out many times, unless it is small."""
        tree = self._tree(blocks)
        if tree.op == "blocks":
            rows = rows_of([self.node(cell) for cell in tree.args], tree.data)
            if width(matrix(rows)) > UNBREAKABLE / 3:
                self._letter(rows)

    def _letter(self, rows: list[list[str]]) -> str:
        new = rf"\mathsf{{M}}_{{{len(self.large_matrices) + 1}}}"
        letter = next((name for name, known in self.large_matrices.items() if known == rows), new)
        self.large_matrices[letter] = rows
        return letter

    def _summand(self, node: Node) -> str:
        positive = without_sign(node)
        place = SUM if self.word(positive or node) == "kron" else OPERATOR
        return f" {'-' if positive else '+'} {self.node(positive or node, place)}"

    def is_scaled(self, node: Node) -> bool:
        """Whether it is a matrix that is set with a scalar in front."""
        first = node
        while first.op == "mul":
            first = first.args[0]
        if node.op not in ("mul", "div") or not self.is_matrix(node):
            return False
        return first.op == "div" or not self.is_matrix(first)

    def _is_inner(self, node: Node) -> bool:
        """Whether it is a scalar such as x'*y, which beside a matrix would seem not to fit."""
        if node.op != "mul":
            return self.word(node) == "dot" and self.is_column(node.args[0])
        is_product = self.is_matrix(node.args[1]) or any(map(self._is_inner, node.args))
        return is_product and not self.is_matrix(node)

    def product(self, left: str, factor: Node, needs_brackets: bool = False) -> Form:
        right, binding = self._form(factor)
        right = right if binding >= OPERATOR and not needs_brackets else fenced(right)
        is_word = re.search(r"\\(mathrm|text)\{[^{}]*\}$", left) or right.startswith(r"\mathrm")
        space = r" \, " if is_word else " "
        ends_in_number = left[-1].isdigit() or re.search(r"frac\{\d+\}\{\d+\}$", left)
        is_repeated = right.startswith(f"{left.rpartition(' ')[2]}^{{") and left[-1].isalpha()
        is_repeated = is_repeated and not self.is_matrix(factor)
        if right[0].isdigit() or is_repeated or (ends_in_number and re.match(r"\\t?frac", right)):
            space = r" \cdot "
        if width(left) + width(right) > UNBREAKABLE / 2:
            space += r"\allowbreak "
        return left + space + right, OPERATOR if binding == OPERATOR else PRODUCT

    def _quotient(self, numerator: Node, denominator: Node) -> Form:
        below = self.node(denominator)
        if width(below) <= UNBREAKABLE:
            if self.is_matrix(numerator) or width(above := self.node(numerator)) > UNBREAKABLE:
                return self.product(small(rf"\frac{{1}}{{{below}}}"), numerator)
            fraction = rf"\frac{{{above}}}{{{below}}}".replace(r"\tfrac", r"\frac")
            is_literal = numerator.op == denominator.op == "number"
            return small(fraction) if is_literal else fraction, FRACTION
        above, below = self.node(numerator, PRODUCT), self.node(denominator, POWER)
        return rf"{above} \big/ \allowbreak {below}", OPERATOR

    def power(self, base: Node, exponent: str) -> Form:
        if width(exponent) > UNBREAKABLE:
            return rf"\operatorname{{pow}}{fenced(f'{self.node(base)}, {exponent}')}", PRODUCT
        return f"{self.node(base, ATOM)}^{{{exponent}}}", POWER

    def constants(self, nodes: Sequence[Node]) -> str:
        """The L of `L-smooth`."""
        return "".join(self.node(node, FRACTION) for node in nodes)
