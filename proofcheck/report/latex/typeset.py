"""Formulas as LaTeX mathematics.

It sets syntax trees, so a statement appears as its author typed it, and a term as `Printer` writes
it. Brackets have fixed sizes, which leaves TeX free to break a line inside them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

from ...kernel.errors import KernelError
from ...kernel.language.inference import resolved
from ...kernel.language.names import FUNCTIONS, Names
from ...kernel.language.shapes import SCALAR, Axis, Shape, extent, factors
from ...kernel.language.syntax import Node, Parser, bracketed_mean
from ...kernel.language.terms import (
    RANDOM_RELATIONS,
    TAKES_FUNCTION,
    Term,
    conjuncts,
    make,
    rows_of,
    variable,
)
from ...printing import NOTATION, Printer
from .classes import CLASSES
from .text import Symbols
from .widths import MATRIX, UNBREAKABLE, width

# How tightly each form binds. An OPERATOR, such as a sum over k, takes in all that follows it.
RELATION, SUM, OPERATOR, PRODUCT, FRACTION, POWER, ATOM = range(7)
_SCALAR_SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_MATRIX_SIGNS = {"<": r"\prec", "<=": r"\preceq", ">": r"\succ", ">=": r"\succeq"}
_LOOSE = ("or", "for", "forall", "exists", "eigall", "eventually", "asymptotic")  # than `and`
_ENTRYWISE = {".*": r"\odot", "./": r"\oslash"}
_OVER_REALS = ("integral", "root")
_MATRIX_COLUMNS = 10  # amsmath's limit
Form = tuple[str, int]


def parsed(text: str, declared: Container[str] = ()) -> Node:
    with suppress(KernelError):  # the line may stand above the declaration of a name `not`
        return Parser(text, declared).formula()
    return Parser(text).formula()


def sign(comparison: str, of_matrices: bool) -> str:
    return (_SCALAR_SIGNS | _MATRIX_SIGNS if of_matrices else _SCALAR_SIGNS)[comparison]


def decimal(text: str) -> str:
    """A decimal string, such as `-1.5e-7`, digit for digit. A long one may break."""
    digits, _, exponent = text.lower().partition("e")
    digits = re.sub(r"(\d{10})(?=\d)", r"\1\\allowbreak ", digits) if len(digits) > 36 else digits
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent and int(exponent) else digits


def fenced(inner: str, left: str = "(", right: str = ")") -> str:
    if r"\begin" in inner and width(inner) <= UNBREAKABLE:
        return rf"\left{left} {inner} \right{right}"
    is_tall = re.search(r"\\(frac|binom|sum|prod|int|begin)", inner)
    size = "Big" if is_tall else "big" if "(" in inner or r"\tfrac" in inner else ""
    return rf"\{size}l{left} {inner} \{size}r{right}" if size else f"{left} {inner} {right}"


def matrix(rows: Sequence[Sequence[str]]) -> str:
    between = r" \\[3pt] " if any("frac{" in cell for row in rows for cell in row) else r" \\ "
    lines = (" & ".join(f"{{}}{c}" if c[0] == "[" else c for c in row) for row in rows)
    return rf"\begin{{pmatrix}} {between.join(lines)} \end{{pmatrix}}"


def fits_in_a_line(rows: Sequence[Sequence[str]]) -> bool:
    return max(len(rows), len(rows[0])) <= _MATRIX_COLUMNS and width(matrix(rows)) <= MATRIX


def position(row: int, column: int) -> str:
    return f"{row}{',' * (max(row, column) > 9)}{column}"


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
        self._texts: dict[Term, str] = {}
        self._forms: dict[int, tuple[Node, Form]] = {}  # the node keeps its id from being reused
        self.symbols: Symbols = outer.symbols if outer else Symbols()
        self.large_matrices: dict[str, list[list[str]]] = outer.large_matrices if outer else {}

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self.names, plain=True, spellings=self.spellings)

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

    def function(self, function: Term) -> str:
        name, arrow, body = self._printer.function_text(function).partition(" -> ")
        if not arrow:
            return self.symbols[name]
        inner = self.binding(name, "real", function.args[0].shape)
        return rf"{self.symbols[name]} \mapsto {inner.node(inner.parsed(body))}"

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
        is_order = any(token.text in _MATRIX_SIGNS for token in node.data)
        of_matrices = is_order and any(map(self._is_matrix, node.args))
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

    def _shape(self, node: Node) -> Any:
        try:
            return resolved(Names(self.names).draft(node).shape)
        except KernelError:  # in the body of a `let`, a parameter has no shape yet
            return None

    def _is_matrix(self, node: Node) -> bool:
        return self._shape(node) not in (None, SCALAR)

    def _is_column(self, node: Node) -> bool:
        shape = self._shape(node)
        return shape is not None and shape != SCALAR and shape[1] == 1

    def _word(self, node: Node) -> str | None:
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
            return _number(node.data)
        if op == "name":
            return r"\infty" if node.data == "oo" else self.symbols[node.data], ATOM
        if op == "add":
            first = self.node(args[0], OPERATOR if args[0].op == "add" else SUM)
            return first + "".join(map(self._summand, args[1:])), SUM
        if op == "neg":
            return f"-{self.node(args[0], OPERATOR)}", SUM
        if op in ("mul", "div") and (positive := _without_sign(node)):
            return f"-{self.node(positive, OPERATOR)}", SUM
        if op == "mul":
            is_scaled = self._is_scaled(args[1]) and self._is_matrix(args[0])
            is_scaled = is_scaled or (self._is_inner(args[1]) and self._is_matrix(args[0]))
            is_inner = self._is_inner(args[0]) and self._is_matrix(args[1])
            left = self.node(args[0], ATOM if is_inner else PRODUCT)
            if args[0].op == "div" and left.startswith(r"\frac") and self._is_matrix(args[1]):
                left = _small(left)
            return self._product(left, args[1], is_scaled)
        if op == "div":
            return self._quotient(*args)
        if op == "pow":
            return self._power(args[0], self.node(_slashed(args[1])).replace(r"\tfrac", r"\frac"))
        if op == "transpose":
            if (args[0].op, args[0].data) == ("call", "inv"):
                return self._power(args[0].args[0], r"-\top")
            return self._power(args[0], r"\top")
        if op in _ENTRYWISE:
            left = self.node(args[0], SUM if args[0].op == op == ".*" else FRACTION)
            return f"{left} {_ENTRYWISE[op]} {self.node(args[1], FRACTION)}", SUM
        if op == "entry":
            base = self.node(args[0], ATOM)
            base = fenced(base, "[", "]") if re.search(r"[_^]", base) and base[-1] != ")" else base
            return f"{base}_{{{', '.join(self.node(_slashed(i)) for i in args[1:])}}}", POWER
        if op == "lambda":
            inner = self.binding(node.data, "real", (self.names.axis(args[0]), 1))
            return rf"{self.symbols[node.data]} \mapsto {inner.node(args[1])}", RELATION
        if op == "slash":
            return f"{self.node(args[0], OPERATOR)}/{self.node(args[1], POWER)}", OPERATOR
        if op == "blocks":
            return self.matrix(rows_of([self.node(cell) for cell in args], node.data)), ATOM
        return self._call(node.data, args) if op == "call" else (self._relation(node), RELATION)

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
        positive = _without_sign(node)
        place = SUM if self._word(positive or node) == "kron" else OPERATOR
        return f" {'-' if positive else '+'} {self.node(positive or node, place)}"

    def _is_scaled(self, node: Node) -> bool:
        """Whether it is a matrix that is set with a scalar in front."""
        first = node
        while first.op == "mul":
            first = first.args[0]
        if node.op not in ("mul", "div") or not self._is_matrix(node):
            return False
        return first.op == "div" or not self._is_matrix(first)

    def _is_inner(self, node: Node) -> bool:
        """Whether it is a scalar such as x'*y, which beside a matrix would seem not to fit."""
        if node.op != "mul":
            return self._word(node) == "dot" and self._is_column(node.args[0])
        is_product = self._is_matrix(node.args[1]) or any(map(self._is_inner, node.args))
        return is_product and not self._is_matrix(node)

    def _product(self, left: str, factor: Node, needs_brackets: bool = False) -> Form:
        right, binding = self._form(factor)
        right = right if binding >= OPERATOR and not needs_brackets else fenced(right)
        is_word = re.search(r"\\(mathrm|text)\{[^{}]*\}$", left) or right.startswith(r"\mathrm")
        space = r" \, " if is_word else " "
        if re.match(r"\d", right) or (re.match(r"\\t?frac", right) and left[-1].isdigit()):
            space = r" \cdot "
        if width(left) + width(right) > UNBREAKABLE / 2:
            space += r"\allowbreak "
        return left + space + right, OPERATOR if binding == OPERATOR else PRODUCT

    def _quotient(self, numerator: Node, denominator: Node) -> Form:
        below = self.node(denominator)
        if width(below) <= UNBREAKABLE:
            if self._is_matrix(numerator) or width(above := self.node(numerator)) > UNBREAKABLE:
                return self._product(_small(rf"\frac{{1}}{{{below}}}"), numerator)
            fraction = rf"\frac{{{above}}}{{{below}}}".replace(r"\tfrac", r"\frac")
            is_literal = numerator.op == denominator.op == "number"
            return _small(fraction) if is_literal else fraction, FRACTION
        above, below = self.node(numerator, PRODUCT), self.node(denominator, POWER)
        return rf"{above} \big/ \allowbreak {below}", OPERATOR

    def _power(self, base: Node, exponent: str) -> Form:
        if width(exponent) > UNBREAKABLE:
            return rf"\operatorname{{pow}}{fenced(f'{self.node(base)}, {exponent}')}", PRODUCT
        return f"{self.node(base, ATOM)}^{{{exponent}}}", POWER

    def _call(self, name: str, args: tuple[Node, ...]) -> Form:
        if name in self.names.meanings and name not in FUNCTIONS:
            return self._applied(self.symbols[name], args)
        name = name.removeprefix("@")
        latex = NOTATION[name].latex if name in NOTATION else None
        if name in (*TAKES_FUNCTION, "proj"):
            return self._of_function(name, args)
        if name in ("E", "Pr", "first", *RANDOM_RELATIONS):
            return self._of_probability(name, args)
        if name == "if" and self._has_randomness and [arg.data for arg in args[1:]] == [1, 0]:
            return rf"\mathbf{{1}}{fenced(self.node(args[0]), '[', ']')}", ATOM
        if name == "unit":
            return rf"\mathbf{{e}}_{{{self.node(_slashed(args[0]))}}}", POWER
        if name == "entries":
            bound, size = self.symbols[args[1].data], self.node(args[2])
            body = fenced(self.binding(args[1].data, "integer").node(args[0]))
            return f"{body}_{{{bound} = 1}}^{{{size}}}", POWER
        if name in ("diff", "diff_at", "jacobian"):
            return self._derivative(name, args)
        if form := self._of_matrices(name, args):
            return form
        if name == "binomial":
            top, bottom = (self.node(_slashed(arg)) for arg in args)
            if max(width(top), width(bottom)) <= UNBREAKABLE:
                return rf"{{\binom{{{top}}}{{{bottom}}}}}", ATOM  # MathML needs the group
        if name == "inv":
            return self._power(args[0], "-1")
        if name == "sqrt":
            if self._is_matrix(args[0]) or width(inner := self.node(args[0])) > UNBREAKABLE:
                return self._power(args[0], "1/2")
            return rf"\sqrt{{{inner}}}", FRACTION
        if isinstance(latex, tuple):
            return fenced(self.node(args[0]), *latex), ATOM
        if name == "factorial":
            return f"{self.node(args[0], ATOM)}!", POWER
        if name == "block":
            where = position(int(args[1].data), int(args[2].data))
            return f"{fenced(self.node(args[0]), '[', ']')}_{{{where}}}", POWER
        if name in ("I", "zeros"):
            size = r" \times ".join(self.node(arg) for arg in args)
            return f"{'I' if name == 'I' else '0'}_{{{size}}}", ATOM
        if name in ("invertible", "defined"):
            return rf"{self.node(args[0])} \ \allowbreak \text{{is {name}}}", RELATION
        if name in ("sum", "prod", "sup", "inf", "integral", "limit", "root"):
            if operator := self._operator(name, args):
                return operator, OPERATOR
        if name == "if" and (cases := self._cases(args)):
            return cases, OPERATOR
        if name == "det" and args[0].op == "blocks" and self.node(args[0]).startswith(r"\begin"):
            return rf"\det {self.node(args[0])}", ATOM
        head = r"\operatorname{eig}" if name == "eig" else latex
        return self._applied(head or self.symbols[name], args)

    def _of_matrices(self, name: str, args: tuple[Node, ...]) -> Form | None:
        if name == "dot" and self._is_column(args[0]):
            row = self.node(Node("transpose", 0, args[:1]))
            return self._product(row, args[1], self._is_scaled(args[1]))
        if name == "dot":
            return fenced(
                r", \allowbreak ".join(map(self.node, args)), r"\langle", r"\rangle"
            ), ATOM
        if name == "fro":
            return fenced(self.node(args[0]), r"\lVert", r"\rVert") + r"_{\mathrm{F}}", ATOM
        if name in ("eigmin", "eigmax"):
            return self._applied(rf"\lambda_{{\{name.removeprefix('eig')}}}", args)
        if name == "pinv":
            return self._power(args[0], r"\dagger")
        if name == "kron":
            return r" \otimes ".join(self.node(arg, FRACTION) for arg in args), SUM
        if name == "ones":
            size = r" \times ".join(map(self.node, args))
            return rf"\mathbf{{1}}_{{{size}}}", ATOM
        return None

    def _derivative(self, name: str, args: tuple[Node, ...]) -> Form:
        """A gradient has a nabla, and a Jacobian a row in its denominator."""
        body, x, inner = args[0], self.symbols[args[1].data], self
        if args[2:]:
            shape = SCALAR
            with suppress(KernelError):
                shape = Names(self.names).term(args[2]).shape
            inner = self.binding(args[1].data, "real", shape)
        is_scalar, order = inner._shape(args[1]) == SCALAR, 1
        while inner._word(body) == "diff" and body.args[1].data == args[1].data:
            is_hessian = order == 1 and inner._shape(body.args[0]) == SCALAR
            if not (is_scalar or is_hessian):
                break
            body, order = body.args[0], order + 1
        power = f"^{{{order}}}" * (order > 1)
        is_gradient = inner._shape(body) == SCALAR and (name != "jacobian" or order > 1)
        if not inner._is_matrix(args[1]):
            head = rf"\frac{{\partial{power}}}{{\partial {{{x}}}{power}}}"
        elif is_gradient:
            head = rf"\nabla_{{{x}}}{power}"
        else:
            head = rf"\frac{{\partial}}{{\partial {{{x}}}^{{\top}}}}"
        text = f"{head} {inner.node(body, ATOM)}"
        if not args[2:]:
            return text, OPERATOR
        point = self.node(_slashed(args[2]))
        if width(point) > UNBREAKABLE:
            return fenced(f"{text}{_words('at')}{x} = {point}"), ATOM
        return f"{fenced(text, '[', ']')}_{{{x} = {point}}}", POWER

    @cached_property
    def _has_randomness(self) -> bool:
        meanings = self.names.meanings.values()
        return any(isinstance(meaning, Term) and meaning.is_random for meaning in meanings)

    def _past(self, time: Node) -> str:
        return rf"\mathcal{{F}}_{{{self.node(_slashed(time))}}}"

    def _of_probability(self, name: str, args: tuple[Node, ...]) -> Form:
        if name in ("E", "Pr"):
            body, *time = args[0].args if args[0].op == "given" else args
            inside = r" \mid ".join([self.node(body), *map(self._past, time)])
            return rf"\mathbb{{{name[0]}}}{fenced(inside, *('[]' if name == 'E' else '()'))}", ATOM
        if name == "first":
            low, high = (self.node(_slashed(arg)) for arg in args[2:])
            where = rf"{low} \le {self.symbols[args[1].data]} \le {high}"
            condition = fenced(self.binding(args[1].data, "integer").node(args[0]))
            if width(where) > UNBREAKABLE:
                return rf"\operatorname{{first}}{fenced(where)} \allowbreak {condition}", PRODUCT
            return rf"\operatorname{{first}}_{{{where}}}{condition}", ATOM
        subject = self.node(args[0])
        if name == "known":
            return subject + _words("is known at time") + self.node(args[1]), RELATION
        if len(args) == 1:
            words = _words("is, from time 1 on,") + r"\allowbreak \text{independent of the past}"
            return subject + words, RELATION
        other = self.node(args[1]) if name == "independent" else self._past(args[1])
        return subject + _words("is independent of") + other, RELATION

    def _of_function(self, name: str, args: tuple[Node, ...]) -> Form:
        f = self.node(args[TAKES_FUNCTION[name][0] if name != "proj" else 0], ATOM)
        if name == "grad":
            return self._applied(rf"\nabla {f}", args[1:])
        if name == "least_subgradient":
            return self._applied(rf"\partial^{{0}} {f}", args[1:])
        if name == "proj":
            return self._applied(rf"\operatorname{{proj}}_{{{f}}}", args[1:])
        if name == "prox":
            step = self.node(_slashed(args[1]), PRODUCT)
            if width(step + f) > UNBREAKABLE:
                return self._applied(r"\operatorname{prox}", args)
            scaled = f if step == "1" else f"{step} {f}"
            return self._applied(rf"\operatorname{{prox}}_{{{scaled}}}", args[2:])
        if name == "subgradient":
            slopes, _ = self._applied(rf"\partial {f}", args[2:])
            return rf"{self.node(args[0])} \in {slopes}", RELATION
        if name == "minimizer":
            return self.node(args[0]) + _words("minimizes") + f, RELATION
        adjective = CLASSES[name].adjective
        if name == "projection" and not self._is_set(args[0]):
            adjective = "a projection"
        return f"{f}{_words('is')}{self.constants(args[1:])}\\text{{{adjective}}}", RELATION

    def constants(self, nodes: Sequence[Node]) -> str:
        """The L of `L-smooth`."""
        return "".join(self.node(node, FRACTION) for node in nodes)

    def _is_set(self, node: Node) -> bool:
        meaning = self.names.meanings.get(node.data) if node.op == "name" else None
        return isinstance(meaning, Term) and meaning.op == "var" and meaning.data[1] == "set"

    def _applied(self, head: str, args: tuple[Node, ...]) -> Form:
        texts = [self.node(arg) for arg in args]
        is_long = sum(map(width, texts)) > UNBREAKABLE / 4
        return head + fenced((r", \allowbreak " if is_long else ", ").join(texts)), ATOM

    def _cases(self, args: tuple[Node, ...]) -> str | None:
        """An `if`, with those in its last branch, unless that is too large."""
        lines: list[str] = []
        while True:
            word = "else if" if lines else "if"
            lines.append(rf"{self.node(args[1])} & \text{{{word} }} {self.node(args[0])}")
            if (args[2].op, args[2].data) != ("call", "if"):
                break
            args = args[2].args
        cases = r" \\ ".join([*lines, rf"{self.node(args[2])} & \text{{otherwise}}"])
        fits = len(lines) < _MATRIX_COLUMNS and width(cases) <= UNBREAKABLE + 6
        return rf"\begin{{cases}} {cases} \end{{cases}}" if fits else None

    def _operator(self, name: str, args: tuple[Node, ...]) -> str | None:
        """A large operator, unless its limits are too wide to stand under it."""
        limits = [self.node(_slashed(arg)) for arg in args[2:]]
        if sum(map(width, limits)) > UNBREAKABLE:
            return None
        sort = "complex" if len(args) == 3 else "real" if name in _OVER_REALS else "integer"
        bound = self.symbols[args[1].data]
        body = self.binding(args[1].data, sort).node(args[0], OPERATOR)
        if name == "limit":
            return rf"\lim_{{{bound} \to \infty}} {body}"
        if name == "integral":
            return rf"\int_{{{limits[0]}}}^{{{limits[1]}}} {body} \, \mathrm{{d}}{{{bound}}}"
        if len(limits) == 1:
            return rf"\{name}_{{{bound} \in {limits[0]}}} {body}"
        if name in ("sum", "prod"):
            return rf"\{name}_{{{bound} = {limits[0]}}}^{{{limits[1]}}} {body}"
        where = rf"{limits[0]} \le {bound} \le {limits[1]}"
        if limits[1] == r"\infty":
            where = rf"{bound} \ge {limits[0]}"
        if limits[0] == r"-\infty":
            is_whole_line = limits[1] == r"\infty"
            where = rf"{bound} \in \mathbb{{Z}}" if is_whole_line else rf"{bound} \le {limits[1]}"
        head = NOTATION[name].latex if name == "root" else f"\\{name}"
        return f"{head}_{{{where}}} {body}"

    def _relation(self, node: Node) -> str:
        op, args = node.op, node.args
        if op == "chain":
            return " ".join(self.links(node))
        if op == "and":
            parts = (self.node(arg, SUM if arg.op in _LOOSE else RELATION) for arg in args)
            return _words("and").join(parts) or r"\text{true}"
        if op == "or":
            parts = (self.node(arg, SUM if arg.op == "and" else RELATION) for arg in args)
            return _words("or").join(parts)
        if op == "not":
            return rf"\text{{not}} \ {self.node(args[0], SUM)}"
        if op == "for":
            return self.node(args[0]) + _words("for integers") + self.node(args[1])
        if op == "member":
            return rf"{self.node(args[0])} \in {self.node(args[1])}"
        if op in ("eventually", "asymptotic"):
            body, k = self.binding(node.data, "integer").node(args[0]), self.symbols[node.data]
            if op == "eventually":
                return body + _words("for all large") + k
            return rf"{body}{_words('as')}{k} \to \infty"
        if op == "eigall":
            region = self.names.meanings.get(args[1].data) if args[1].op == "name" else None
            shape = (region.shape[1], 1) if isinstance(region, Term) else SCALAR
            body = self.binding(node.data, "real" if region else "complex", shape).node(args[0])
            return rf"{body}{_words('for all')}{self.symbols[node.data]} \in {self.node(args[1])}"
        inner, ranges, guards = self, [], []
        while node.op == op:
            name, sort = node.data
            shape = self.names.axis(node.args[2]), self.names.axis(node.args[3])
            inner = inner.binding(name, "integer" if sort == "integer" else "real", shape)
            space = r"\mathbb{Z}" if sort == "integer" else self.space(shape)
            ranges.append(rf"{self.symbols[name]} \in {space}")
            node, guard = node.args[:2]
            if guard.args and inner.node(guard) != "1 > 0":  # as `differentiate` says "everywhere"
                guards.append(inner.node(guard, SUM if guard.op in _LOOSE else RELATION))
        text = inner.node(node) + _words("for all" if op == "forall" else "for some")
        text += r", \allowbreak ".join(ranges)
        return text + _words("with") * bool(guards) + _words("and").join(guards)


def _small(coefficient: str) -> str:
    """A short fraction at the height of the line. The text starts with that fraction."""
    is_short = width(coefficient) < 7 and coefficient.count("frac{") == 1
    return rf"\t{coefficient[1:]}" if is_short else coefficient


def _words(text: str) -> str:
    return rf" \ \allowbreak \text{{{text}}} \ "


def _number(value: Fraction) -> Form:
    """A literal of the language, which is never negative and always a finite decimal."""
    places = next(
        n for n in range(value.denominator.bit_length()) if 10**n % value.denominator == 0
    )
    digits = str(value * 10**places)
    significant = digits.rstrip("0")
    exponent = len(digits) - len(significant) - places
    if significant and (exponent > 5 or len(significant) + exponent < -4):
        point = f"{significant[0]}.{significant[1:]}".rstrip(".")
        scaled = decimal(f"{point}e{exponent + len(significant) - 1}")
        return (f"10^{{{exponent}}}", POWER) if significant == "1" else (scaled, OPERATOR)
    digits = digits.rjust(places + 1, "0")
    return decimal(f"{digits[:-places]}.{digits[-places:]}" if places else digits), ATOM


def _without_sign(node: Node) -> Node | None:
    """The x of -x, and the x*y of (-x)*y."""
    if node.op == "neg":
        return node.args[0]
    if node.op in ("mul", "div") and (first := _without_sign(node.args[0])):
        return node._replace(args=(first, node.args[1]))
    return None


def _slashed(node: Node) -> Node:
    """A quotient in a superscript reads better on one line."""
    if node.op in ("add", "neg"):
        return node._replace(args=tuple(map(_slashed, node.args)))
    if node.op != "div":
        return node
    positive = _without_sign(node)
    return Node("neg", 0, (_slashed(positive),)) if positive else node._replace(op="slash")
