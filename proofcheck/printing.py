"""Terms as claim-language text."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple, TypeAlias

from .kernel.language.binding import apply, forall, fresh, shifted
from .kernel.language.names import CONSTANTS, FUNCTIONS, Names
from .kernel.language.shapes import axis_text, parts, shape_text
from .kernel.language.terms import (
    COMPARISONS,
    ONE,
    RANDOM_RELATIONS,
    RANGE_BINDERS,
    TAKES_FUNCTION,
    TRUE,
    ZERO,
    Term,
    block,
    make,
    rows_of,
    system_of,
)

# How tightly each form binds; an operand that binds less tightly than its place needs brackets.
QUANTIFIER, DISJUNCTION, CONJUNCTION, SUM, PRODUCT, SIGN, POWER, TRANSPOSE, ATOM = range(9)
Form: TypeAlias = "tuple[str, int]"  # a text, and how tightly it binds
_TRIVIAL = ("num", "var", "I", "zeros", "pi")
_RECURRENCES = ("recurrence", "coupled")
_QUANTIFIERS = ("forall", "exists", "eigall", "eventually", "big_o", "little_o")
_USUAL_NAMES = {"integer": "k", "real": "x", "complex": "mu"}


def is_guard(term: Term) -> bool:
    """Whether the term is a value that is defined only if a condition holds."""
    return term.op == "if" and term.args[2].op == "div" and term.args[2].args[1] is ZERO


def as_block(term: Term) -> tuple[Term, int, int] | None:
    """X, i and j, counted from 1, if the term is what `block(X, i, j)` stands for."""
    if term.op != "mul" or "blocks" not in (term.args[0].op, term.args[1].op):
        return None
    left, right = term.args
    for matrix in (*left.args[1:2] * (left.op == "mul"), left, right):
        rows, columns = parts(matrix.shape[0]), parts(matrix.shape[1])
        if matrix.is_scalar or len(rows) * len(columns) == 1:
            continue
        row_selector = left if matrix is right else left.args[0] if left.args else left
        i = _selected(row_selector) if len(rows) > 1 else 0
        j = _selected(right) if len(columns) > 1 else 0
        if i < len(rows) and j < len(columns) and block(matrix, rows, i, columns, j) is term:
            return matrix, i + 1, j + 1
    return None


def _selected(selector: Term) -> int:
    is_chosen = (cell.op != "zeros" and cell is not ZERO for cell in selector.args)
    return next((index for index, chosen in enumerate(is_chosen) if chosen), 0)


def _event_of(term: Term) -> Term | None:
    """The comparisons whose indicator the term is."""
    is_one = term.op == "if" and term.args[1:] == (ONE, ZERO)
    return term.args[0] if is_one and term.args[0].op in (*COMPARISONS, "and", "or") else None


def _independent_sequence(formula: Term) -> Term | None:
    """The z of `independent(z)`."""
    if formula.op != "forall" or formula.args[0].args[1].args[1].op != "independent_of":
        return None
    k = fresh("integer")
    for z in (x for x in formula.free if x.data[1] == "process"):
        is_new = make("independent_of", make("apply", z, shifted(k, 1)), k)
        if formula is forall(k, make(">=", k, ZERO), is_new):
            return z
    return None


def number_text(value: Fraction) -> str:
    """A fraction, or the decimal where that is shorter."""
    places = value.denominator.bit_length()
    scaled = abs(value) * 10**places
    if value.denominator < 100 or scaled.denominator != 1 or places > 1000:
        return str(value)
    digits = str(scaled).rjust(places + 1, "0")
    decimal = f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}".rstrip("0")
    return min(decimal, str(value), key=len)


class Printer:
    """Prints in the abbreviations that `names` has expanded so far.

    The text reads back as the very same term, unless `plain`: that leaves the shapes of I and 0
    out, for people.
    """

    def __init__(
        self,
        names: Names | None = None,
        plain: bool = False,
        spellings: Mapping[Term, str] | None = None,
    ) -> None:
        self._spellings = spellings or {}  # literals and calls, with the text to print for them
        self._names = names or Names()
        self._plain = plain
        self._bound: dict[Term, str] = {}
        self._abbreviations: dict[Term, tuple[str, tuple[Term, ...]]] = {}
        self._recurrences: dict[tuple[Term, ...], tuple[str, tuple[Term, ...]]] = {}
        for (name, arguments), term in self._names.expansions.items():
            if term.op in _TRIVIAL or not all(isinstance(a, Term) for a in arguments):
                continue
            if term.op in _RECURRENCES and getattr(self._names.meanings[name], "step", None):
                self._recurrences.setdefault(term.args[:-1], (name, arguments[:-1]))
            elif all(argument.depth < term.depth for argument in arguments):
                self._abbreviations.setdefault(term, (name, arguments))

    def abbreviate(self, term: Term, name: str) -> None:
        if term.op not in _TRIVIAL:
            self._abbreviations.setdefault(term, (name, ()))

    def abbreviation(self, term: Term) -> tuple[str, tuple[Term, ...]] | None:
        """The `let` and its arguments that the term can be written as."""
        if term.op in _RECURRENCES and term.args[:-1] in self._recurrences:
            name, fixed = self._recurrences[term.args[:-1]]
            return name, (*fixed, term.args[-1])
        return self._abbreviations.get(term)

    def text(self, term: Term, place: int = QUANTIFIER) -> str:
        text, binding = self._form(term)
        return text if binding >= place else f"({text})"

    def function_text(self, function: Term) -> str:
        """A lambda of one variable, as `x -> body`; a sequence or a function by its name."""
        if function.op == "var":
            return self.text(function)
        (name,), (body,) = self._opened(function, function.args[-1:])
        return f"{name} -> {body}"

    def _call(self, name: str, *arguments: Term | str) -> Form:
        texts = (a if isinstance(a, str) else self.text(a) for a in arguments)
        return f"{name}({', '.join(texts)})" if arguments else name, ATOM

    def _opened(
        self, function: Term, bodies: Sequence[Term], variables: Sequence[Term] = ()
    ) -> tuple[list[str], list[str]]:
        """Names for a lambda's variables, and the text of terms under it."""
        outer = self._bound
        self._bound, names = dict(outer), []
        wished = self._names.bound_names.get(function)
        for index, bound in enumerate(variables or function.args[:-1]):
            stem = wished[index] if wished else _USUAL_NAMES[bound.data[1]]
            taken = {*self._bound.values(), *CONSTANTS, *FUNCTIONS}
            letters = "kjim" if self._plain and re.fullmatch("k[0-9]*", stem) else [stem]
            options = chain(letters, (f"{stem}{n}" for n in count(1)))
            name = next(o for o in options if o not in taken and o not in self._names.meanings)
            self._bound[bound] = name
            names.append(name)
        texts = [self.text(body) for body in bodies]
        self._bound = outer
        return names, texts

    def _form(self, term: Term) -> Form:
        if short := self.abbreviation(term):
            return self._call(short[0], *short[1])
        if term in self._spellings:
            return self._spellings[term], ATOM
        return NOTATION[term.op].text(self, term)

    def _number(self, term: Term) -> Form:
        text = number_text(term.data)
        return text, PRODUCT if "/" in text else SIGN if term.data < 0 else ATOM

    def _variable(self, term: Term) -> Form:
        return self._bound.get(term, term.data[0]), ATOM

    def _identity(self, term: Term) -> Form:
        return ("I", ATOM) if self._plain else self._call("I", axis_text(term.shape[0]))

    def _zeros(self, term: Term) -> Form:
        return ("0", ATOM) if self._plain else self._call("zeros", *map(axis_text, term.shape))

    def _sum(self, term: Term) -> Form:
        first, *others = term.args
        return self.text(first, PRODUCT) + "".join(map(self._summand, others)), SUM

    def _negative(self, term: Term) -> Form:
        return f"-{self.text(term.args[0], POWER)}", SIGN

    def _product(self, term: Term) -> Form:
        if selection := as_block(term):
            return self._call("block", selection[0], str(selection[1]), str(selection[2]))
        sign = {"mul": "*", "div": "/"}.get(term.op, f" {term.op} ")
        return f"{self.text(term.args[0], PRODUCT)}{sign}{self.text(term.args[1], POWER)}", PRODUCT

    def _power(self, term: Term) -> Form:
        base = self.text(term.args[0], TRANSPOSE if term.args[0].op == "entry" else ATOM)
        exponent = self.text(term.args[1], ATOM)
        is_ambiguous = exponent.partition("(")[0] == "T" and not term.is_scalar
        return f"{base}^({exponent})" if is_ambiguous else f"{base}^{exponent}", POWER

    def _transpose(self, term: Term) -> Form:
        return f"{self.text(term.args[0], TRANSPOSE)}'", TRANSPOSE

    def _application(self, term: Term) -> Form:
        name, sort = term.args[0].data
        if sort == "set":
            return self._call(self._word("proj"), name, term.args[1])
        return self._call(name, term.args[1])

    def _lambda(self, function: Term) -> Form:
        (name,), (body,) = self._opened(function, function.args[-1:])
        return f"{name} : {axis_text(function.args[0].shape[0])} -> {body}", QUANTIFIER

    def _entry(self, term: Term) -> Form:
        matrix, *indices = term.args
        is_vector = matrix.shape[1] == 1 and indices[1] is ONE
        inside = ", ".join(map(self.text, indices[:1] if is_vector else indices))
        text = self.text(matrix, TRANSPOSE)
        # The reader takes no index after a number, even one in round brackets.
        return f"[{text}][{inside}]" if text[0].isdigit() else f"{text}[{inside}]", TRANSPOSE

    def _unit(self, term: Term) -> Form:
        return self._call(self._word("unit"), term.args[0], axis_text(term.shape[0]))

    def _entries(self, term: Term) -> Form:
        (name,), (body,) = self._opened(term.args[0], term.args[0].args[-1:])
        return self._call(self._word("entries"), body, name, axis_text(term.shape[0]))

    def _coupled(self, term: Term) -> Form:
        steps, firsts, _ = system_of(term)
        (time, *names), bodies = self._jointly_opened(steps)
        members = (part for row in zip(names, firsts, bodies, strict=True) for part in row)
        return self._call(self._word("coupled"), *term.args[-3:], time, *members)

    def _jointly_opened(self, functions: Sequence[Term]) -> tuple[list[str], list[str]]:
        """Lambdas of the same sorts of variables, under one list of names."""
        variables = [fresh(x.data[1], x.shape) for x in functions[0].args[:-1]]
        bodies = [apply(function, *variables) for function in functions]
        return self._opened(functions[0], bodies, variables)

    def _mean(self, term: Term) -> Form:
        body, *time = term.args
        event = _event_of(body)
        inside = " | ".join(map(self.text, (event or body, *time)))
        return self._call(self._word("Pr" if event else "E"), inside)

    def _first(self, term: Term) -> Form:
        function, *limits = term.args
        condition = _event_of(function.args[1]) or function.args[1]
        (name,), (body,) = self._opened(function, [condition])
        return self._call(self._word("first"), body, name, *limits)

    def _eventually(self, term: Term) -> Form:
        (name,), (body,) = self._opened(term.args[0], term.args[0].args[-1:])
        return f"{body} for large {name}", QUANTIFIER

    def _growth(self, term: Term) -> Form:
        (name,), (small, large) = self._jointly_opened(term.args)
        word = self._word("O" if term.op == "big_o" else "o")
        return f"{small} = {'@' * (word == name)}{word}({large}) as {name} -> oo", QUANTIFIER

    def _comparison(self, term: Term) -> Form:
        args = term.args
        if term.op == "=" and args[0].op == "call" and args[0].args[1] is args[1]:
            if (region := args[0].args[0]).data[1] == "set":
                return f"{self.text(args[1])} in {self.text(region)}", CONJUNCTION
        is_plain_zero = (a.op == "zeros" and args[0].shape == args[1].shape for a in args)
        left, right = ("0" if z else self.text(a) for a, z in zip(args, is_plain_zero, strict=True))
        first = self.text(args[0]) if args[0] is args[1] else left
        return f"{first} {term.op} {right}", CONJUNCTION

    def _function(self, term: Term) -> Form:
        return self._call(self._word(term.op), *term.args)

    def _word(self, op: str) -> str:
        """A word that the user has taken keeps its built-in meaning behind `@`."""
        is_taken = op in self._names.meanings or op in self._bound.values()
        return f"@{op}" if is_taken and op not in FUNCTIONS else op

    def _summand(self, term: Term) -> str:
        if (term.op == "neg" and not self.abbreviation(term)) or (
            term.op == "num" and term.data < 0
        ):
            return f" - {self.text(term.args[0] if term.args else -term, PRODUCT)}"
        return f" + {self.text(term, PRODUCT)}"

    def _blocks(self, term: Term) -> Form:
        zero = "0" if self._plain or all(a.is_scalar for a in term.args) else "zeros(1, 1)"
        cells = [zero if cell is ZERO else self.text(cell) for cell in term.args]
        return f"[{'; '.join(', '.join(row) for row in rows_of(cells, term.data))}]", ATOM

    def _conjunction(self, term: Term) -> Form:
        text, previous = "", None
        for formula in term.args:
            is_link = previous is not None and {previous.op, formula.op} <= {"<", "<="}
            if is_link and previous and previous.args[1] is formula.args[0]:
                text += f" {formula.op} {self.text(formula.args[1])}"
            else:
                text += f"{' and ' * bool(text)}{self.text(formula, CONJUNCTION)}"
            previous = formula if formula.args and formula.args[-1].is_scalar else None
        return text, CONJUNCTION

    def _disjunction(self, term: Term) -> Form:
        return " or ".join(self.text(part, CONJUNCTION) for part in term.args), DISJUNCTION

    def _ones(self, term: Term) -> Form:
        return self._call(self._word("ones"), axis_text(term.shape[0]))

    def _derivative(self, term: Term) -> Form:
        function, point = term.args
        is_usual = term.op == "diff" or not (function.is_scalar or point.is_scalar)
        is_variable = point.op == "var" and point.data[1] == "real" and point not in function.free
        if is_usual and is_variable and point not in self._bound:
            return self._call(self._word("diff"), apply(function, point), point)
        (name,), (body,) = self._opened(function, function.args[-1:])
        return self._call(self._word("diff_at" if is_usual else "jacobian"), body, name, point)

    def _binder(self, term: Term) -> Form:
        op, (function, *rest) = term.op, term.args
        if self._plain and (sequence := _independent_sequence(term)):
            return self._call(self._word("independent"), sequence)
        if op in ("forall", "exists"):
            bound, inside = function.args
            condition, formula = inside.args if op == "forall" else (TRUE, inside)
            (name,), (guard, body) = self._opened(function, (condition, formula))
            declaration = f"{bound.data[1]} {name}"
            if bound.shape[1] != 1:
                declaration = f"matrix {name} : {shape_text(bound.shape)}"
            elif not bound.is_scalar:
                declaration = f"vector {name} : {axis_text(bound.shape[0])}"
            if condition.op in _QUANTIFIERS:
                guard = f"({guard})"
            where = "" if condition is TRUE else f" where {guard}"
            return f"{body} for {'some ' * (op == 'exists')}{declaration}{where}", QUANTIFIER
        names, (body,) = self._opened(function, function.args[-1:])
        if op == "eigall":
            return f"{body} for {names[0]} in eig({self.text(rest[0])})", QUANTIFIER
        if op in (*RANGE_BINDERS, "limit", "recurrence"):
            return self._call(op, body, *names, *rest)
        return self._call(op.removeprefix("eig"), body, *names, f"eig({self.text(rest[0])})")


class Notation(NamedTuple):
    text: Callable[[Printer, Term], Form]
    # The command before its bracketed arguments, or the two fences round its one argument. None
    # where `report/latex/typeset.py` has a layout for it.
    latex: str | tuple[str, str] | None


# One row for each operator of the kernel.
NOTATION: dict[str, Notation] = {
    "num": Notation(Printer._number, None),
    "var": Notation(Printer._variable, None),
    "I": Notation(Printer._identity, None),
    "zeros": Notation(Printer._zeros, None),
    "add": Notation(Printer._sum, None),
    "neg": Notation(Printer._negative, None),
    "mul": Notation(Printer._product, None),
    "div": Notation(Printer._product, None),
    "pow": Notation(Printer._power, None),
    "transpose": Notation(Printer._transpose, None),
    "blocks": Notation(Printer._blocks, None),
    "apply": Notation(Printer._application, None),
    "call": Notation(Printer._application, None),
    "lambda": Notation(Printer._lambda, None),
    ".*": Notation(Printer._product, None),
    "./": Notation(Printer._product, None),
    "entry": Notation(Printer._entry, None),
    "unit": Notation(Printer._unit, None),
    "entries": Notation(Printer._entries, None),
    "diag": Notation(Printer._function, r"\operatorname{diag}"),
    "coupled": Notation(Printer._coupled, r"\operatorname{coupled}"),
    "eventually": Notation(Printer._eventually, None),
    "big_o": Notation(Printer._growth, None),
    "little_o": Notation(Printer._growth, None),
    **dict.fromkeys(TAKES_FUNCTION, Notation(Printer._function, None)),
    **dict.fromkeys(("E", "given"), Notation(Printer._mean, None)),
    "first": Notation(Printer._first, None),
    **dict.fromkeys(RANDOM_RELATIONS, Notation(Printer._function, None)),
    "or": Notation(Printer._disjunction, None),
    "ones": Notation(Printer._ones, r"\mathbf{1}"),
    **dict.fromkeys(("diff", "jacobian"), Notation(Printer._derivative, r"\operatorname{diff}")),
    **{
        name: Notation(Printer._function, rf"\operatorname{{{name}}}")
        for name in ("sign", "binomial", "dot", "fro", "eigmin", "eigmax", "pinv", "kron", "vec")
    },
    "atan": Notation(Printer._function, r"\arctan"),
    "ceil": Notation(Printer._function, (r"\lceil", r"\rceil")),
    "and": Notation(Printer._conjunction, None),
    **dict.fromkeys(COMPARISONS, Notation(Printer._comparison, None)),
    **dict.fromkeys(
        ("pi", "oo", "inv", "sqrt", "factorial", "invertible", "defined", "implies"),
        Notation(Printer._function, None),
    ),
    **{
        name: Notation(Printer._function, f"\\{name}")
        for name in ("det", "exp", "log", "min", "max", "sin", "cos", "tan", "sinh", "cosh", "tanh")
    },
    "if": Notation(Printer._function, r"\operatorname{if}"),
    "trace": Notation(Printer._function, r"\operatorname{tr}"),
    "re": Notation(Printer._function, r"\operatorname{Re}"),
    "im": Notation(Printer._function, r"\operatorname{Im}"),
    "abs": Notation(Printer._function, (r"\lvert", r"\rvert")),
    "norm": Notation(Printer._function, (r"\lVert", r"\rVert")),
    "floor": Notation(Printer._function, (r"\lfloor", r"\rfloor")),
    **{
        name: Notation(Printer._binder, rf"\operatorname{{{name}}}")
        for name in (*RANGE_BINDERS, "limit", "recurrence")
    },
    **dict.fromkeys(
        ("forall", "exists", "eigall", "eigsum", "eigprod"), Notation(Printer._binder, None)
    ),
}


def plain_text(term: Term, names: Names | None = None) -> str:
    return Printer(names, plain=True).text(term)
