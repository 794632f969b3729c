"""How each function of the language is set."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from ...kernel.errors import KernelError
from ...kernel.language.names import FUNCTIONS, Names
from ...kernel.language.shapes import SCALAR
from ...kernel.language.syntax import Node
from ...kernel.language.terms import RANDOM_RELATIONS, TAKES_FUNCTION, Term
from ...printing import NOTATION
from .classes import CLASSES
from .forms import (
    ATOM,
    FRACTION,
    MATRIX_COLUMNS,
    OPERATOR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    Form,
    fenced,
    position,
    slashed,
    words,
)
from .widths import UNBREAKABLE, width

if TYPE_CHECKING:
    from .typeset import Typesetter

_OVER_REALS = ("integral", "root")


def call_form(setter: Typesetter, name: str, args: tuple[Node, ...]) -> Form:
    if name in setter.names.meanings and name not in FUNCTIONS:
        return _applied(setter, setter.symbols[name], args)
    name = name.removeprefix("@")
    latex = NOTATION[name].latex if name in NOTATION else None
    if name in (*TAKES_FUNCTION, "proj"):
        return _of_function(setter, name, args)
    if name in ("E", "Pr", "first", *RANDOM_RELATIONS):
        return _of_probability(setter, name, args)
    if name == "if" and [arg.data for arg in args[1:]] == [1, 0]:
        return rf"\mathbf{{1}}{fenced(setter.node(args[0]), '[', ']')}", ATOM
    if name == "unit":
        return rf"\mathbf{{e}}_{{{setter.node(slashed(args[0]))}}}", POWER
    if name == "entries":
        bound, size = setter.symbols[args[1].data], setter.node(args[2])
        body = fenced(setter.binding(args[1].data, "integer").node(args[0]))
        return f"{body}_{{{bound} = 1}}^{{{size}}}", POWER
    if name in ("diff", "diff_at", "jacobian"):
        return _derivative(setter, name, args)
    if form := _of_matrices(setter, name, args):
        return form
    if name == "binomial":
        top, bottom = (setter.node(slashed(arg)) for arg in args)
        if max(width(top), width(bottom)) <= UNBREAKABLE:
            return rf"{{\binom{{{top}}}{{{bottom}}}}}", ATOM  # MathML needs the group
    if name == "inv":
        return setter.power(args[0], "-1")
    if name == "sqrt":
        if setter.is_matrix(args[0]) or width(inner := setter.node(args[0])) > UNBREAKABLE:
            return setter.power(args[0], "1/2")
        return rf"\sqrt{{{inner}}}", FRACTION
    if isinstance(latex, tuple):
        return fenced(setter.node(args[0]), *latex), ATOM
    if name == "factorial":
        return f"{setter.node(args[0], ATOM)}!", POWER
    if name == "block":
        where = position(int(args[1].data), int(args[2].data))
        return f"{fenced(setter.node(args[0]), '[', ']')}_{{{where}}}", POWER
    if name in ("I", "zeros"):
        size = r" \times ".join(setter.node(arg) for arg in args)
        return f"{'I' if name == 'I' else '0'}_{{{size}}}", ATOM
    if name in ("invertible", "defined"):
        return rf"{setter.node(args[0])} \ \allowbreak \text{{is {name}}}", RELATION
    if name in ("sum", "prod", "sup", "inf", "integral", "limit", "root"):
        if operator := _operator(setter, name, args):
            return operator, OPERATOR
    if name == "if" and (cases := _cases(setter, args)):
        return cases, OPERATOR
    if name == "if":  # too wide for a brace
        condition, value, other = (setter.node(arg) for arg in args)
        return fenced(f"{value}{words('if')}{condition},{words('and otherwise')}{other}"), ATOM
    if name == "det" and args[0].op == "blocks" and setter.node(args[0]).startswith(r"\begin"):
        return rf"\det {setter.node(args[0])}", ATOM
    head = r"\operatorname{eig}" if name == "eig" else latex
    return _applied(setter, head or setter.symbols[name], args)


def _of_matrices(setter: Typesetter, name: str, args: tuple[Node, ...]) -> Form | None:
    if name == "dot" and setter.is_column(args[0]):
        row = setter.node(Node("transpose", 0, args[:1]))
        return setter.product(row, args[1], setter.is_scaled(args[1]))
    if name == "dot":
        return fenced(r", \allowbreak ".join(map(setter.node, args)), r"\langle", r"\rangle"), ATOM
    if name == "fro":
        return fenced(setter.node(args[0]), r"\lVert", r"\rVert") + r"_{\mathrm{F}}", ATOM
    if name in ("eigmin", "eigmax"):
        return _applied(setter, rf"\lambda_{{\{name.removeprefix('eig')}}}", args)
    if name == "pinv":
        return setter.power(args[0], r"\dagger")
    if name == "kron":
        return r" \otimes ".join(setter.node(arg, FRACTION) for arg in args), SUM
    if name == "ones":
        size = r" \times ".join(map(setter.node, args))
        return rf"\mathbf{{1}}_{{{size}}}", ATOM
    return None


def _derivative(setter: Typesetter, name: str, args: tuple[Node, ...]) -> Form:
    """A gradient has a nabla, and a Jacobian a row in its denominator."""
    body, x, inner = args[0], setter.symbols[args[1].data], setter
    if args[2:]:
        shape = SCALAR
        with suppress(KernelError):
            shape = Names(setter.names).term(args[2]).shape
        inner = setter.binding(args[1].data, "real", shape)
    is_scalar, order = inner.shape(args[1]) == SCALAR, 1
    while inner.word(body) == "diff" and body.args[1].data == args[1].data:
        is_hessian = order == 1 and inner.shape(body.args[0]) == SCALAR
        if not (is_scalar or is_hessian):
            break
        body, order = body.args[0], order + 1
    power = f"^{{{order}}}" * (order > 1)
    is_gradient = inner.shape(body) == SCALAR and (name != "jacobian" or order > 1)
    if not inner.is_matrix(args[1]):
        head = rf"\frac{{\partial{power}}}{{\partial {{{x}}}{power}}}"
    elif is_gradient:
        head = rf"\nabla_{{{x}}}{power}"
    else:
        head = rf"\frac{{\partial}}{{\partial {{{x}}}^{{\top}}}}"
    text = f"{head} {inner.node(body, ATOM)}"
    if not args[2:]:
        return text, OPERATOR
    point = setter.node(slashed(args[2]))
    if width(point) > UNBREAKABLE:
        return fenced(f"{text}{words('at')}{x} = {point}"), ATOM
    return f"{fenced(text, '[', ']')}_{{{x} = {point}}}", POWER


def _past(setter: Typesetter, time: Node) -> str:
    return rf"\mathcal{{F}}_{{{setter.node(slashed(time))}}}"


def _of_probability(setter: Typesetter, name: str, args: tuple[Node, ...]) -> Form:
    if name in ("E", "Pr"):
        body, *time = args[0].args if args[0].op == "given" else args
        inside = r" \mid ".join([setter.node(body), *(_past(setter, t) for t in time)])
        return rf"\mathbb{{{name[0]}}}{fenced(inside, *('[]' if name == 'E' else '()'))}", ATOM
    if name == "first":
        low, high = (setter.node(slashed(arg)) for arg in args[2:])
        where = rf"{low} \le {setter.symbols[args[1].data]} \le {high}"
        condition = fenced(setter.binding(args[1].data, "integer").node(args[0]))
        if width(where) > UNBREAKABLE:
            return rf"\operatorname{{first}}{fenced(where)} \allowbreak {condition}", PRODUCT
        return rf"\operatorname{{first}}_{{{where}}}{condition}", ATOM
    subject = setter.node(args[0])
    if name == "known":
        return subject + words("is known at time") + setter.node(args[1]), RELATION
    if len(args) == 1:
        phrase = words("is, from time 1 on,") + r"\allowbreak \text{independent of the past}"
        return subject + phrase, RELATION
    other = setter.node(args[1]) if name == "independent" else _past(setter, args[1])
    return subject + words("is independent of") + other, RELATION


def _of_function(setter: Typesetter, name: str, args: tuple[Node, ...]) -> Form:
    f = setter.node(args[TAKES_FUNCTION[name][0] if name != "proj" else 0], ATOM)
    if name == "grad":
        return _applied(setter, rf"\nabla {f}", args[1:])
    if name == "least_subgradient":
        return _applied(setter, rf"\partial^{{0}} {f}", args[1:])
    if name == "proj":
        return _applied(setter, rf"\operatorname{{proj}}_{{{f}}}", args[1:])
    if name == "prox":
        step = setter.node(slashed(args[1]), PRODUCT)
        if width(step + f) > UNBREAKABLE:
            return _applied(setter, r"\operatorname{prox}", args)
        scaled = f if step == "1" else f"{step} {f}"
        return _applied(setter, rf"\operatorname{{prox}}_{{{scaled}}}", args[2:])
    if name == "subgradient":
        slopes, _ = _applied(setter, rf"\partial {f}", args[2:])
        return rf"{setter.node(args[0])} \in {slopes}", RELATION
    if name == "minimizer":
        return setter.node(args[0]) + words("minimizes") + f, RELATION
    adjective = CLASSES[name].adjective
    if name == "projection" and not _is_set(setter, args[0]):
        adjective = "a projection"
    return f"{f}{words('is')}{setter.constants(args[1:])}\\text{{{adjective}}}", RELATION


def _is_set(setter: Typesetter, node: Node) -> bool:
    meaning = setter.names.meanings.get(node.data) if node.op == "name" else None
    return isinstance(meaning, Term) and meaning.op == "var" and meaning.data[1] == "set"


def _applied(setter: Typesetter, head: str, args: tuple[Node, ...]) -> Form:
    texts = [setter.node(arg) for arg in args]
    is_long = sum(map(width, texts)) > UNBREAKABLE / 4
    return head + fenced((r", \allowbreak " if is_long else ", ").join(texts)), ATOM


def _cases(setter: Typesetter, args: tuple[Node, ...]) -> str | None:
    """An `if`, with those in its last branch, unless that is too large."""
    lines: list[str] = []
    while True:
        word = "else if" if lines else "if"
        lines.append(rf"{setter.node(args[1])} & \text{{{word} }} {setter.node(args[0])}")
        if (args[2].op, args[2].data) != ("call", "if"):
            break
        args = args[2].args
    cases = r" \\ ".join([*lines, rf"{setter.node(args[2])} & \text{{otherwise}}"])
    fits = len(lines) < MATRIX_COLUMNS and width(cases) <= UNBREAKABLE + 6
    return rf"\begin{{cases}} {cases} \end{{cases}}" if fits else None


def _operator(setter: Typesetter, name: str, args: tuple[Node, ...]) -> str | None:
    """A large operator, unless its limits are too wide to stand under it."""
    limits = [setter.node(slashed(arg)) for arg in args[2:]]
    if sum(map(width, limits)) > UNBREAKABLE:
        return None
    sort = "complex" if len(args) == 3 else "real" if name in _OVER_REALS else "integer"
    bound = setter.symbols[args[1].data]
    body = setter.binding(args[1].data, sort).node(args[0], OPERATOR)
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
