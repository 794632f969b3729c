"""What `x \\in S` and `f : S \\to \\mathbb{R}` say."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..formulas.indices import is_index
from ..formulas.parser import DOTS
from ..formulas.tree import Node, Symbol, number, parts, symbols
from .classes import minimized
from .knowledge import Declaration, Knowledge
from .names import relation

_LETTER = re.compile(r"mu|alpha|beta|.")
# By the letter, the number of constants, and the order of the derivative that is Lipschitz.
_CLASSES = {
    ("C", 0, ""): (),
    ("C", 1, "1"): ("smooth",),
    ("F", 0, ""): ("convex",),
    ("F", 1, "1"): ("convex", "smooth"),
    ("F", 2, "1"): ("strongly_convex", "smooth"),
    ("S", 1, ""): ("strongly_convex",),
    ("S", 2, "1"): ("strongly_convex", "smooth"),
}


class Membership(NamedTuple):
    declaration: Declaration | None
    formulas: list[Node]


def _unscripted(space: Node) -> tuple[Symbol | None, Node | None, str]:
    """Its letter, its size, and the signs below it."""
    size, signs = None, ""
    while space.op in ("sub", "sup"):
        if space.op == "sup" and space.args[1].op != "other":
            size = space.args[1]
        else:
            signs += _spelling(space.args[1])
        space = space.args[0]
    return space.data if space.op == "symbol" else None, size, signs


def _sides(size: Node | None) -> tuple[Node, ...]:
    return () if size is None else size.args[:2] if size.op == "binary" else (size,)


def membership(element: Node, space: Node, known: Knowledge) -> Membership | None:
    """None if the space is not understood."""
    if space.op == "fence":
        declared = known.declarations.get(element.data) if element.op == "symbol" else None
        if any(s.is_bold for s in symbols(space)) or (declared and declared.kind == "vector"):
            return None  # a segment
        return _in_brackets(element, space)
    if space.op == "binary" and space.data == "\\setminus":
        whole, removed = membership(element, space.args[0], known), space.args[1]
        if whole and removed.data == "\\{" and len(removed.args) == 1:
            return whole._replace(formulas=[relation(element, "\\neq", removed.args[0])])
    if function := minimized(space, ("argmin",)):
        return Membership(None, [Node("property", (element, function), "minimizer")])
    if classes := _in_a_class(element, space):
        return classes
    letter, size, signs = _unscripted(space)
    if letter is None:
        return None
    declared = known.declarations.get(letter)
    if declared and declared.kind == "domain" and size is None:
        return Membership(Declaration("vector", declared.sizes) if declared.sizes else None, [])
    is_standard = bool(letter.marks or size) or letter.is_bold or declared is None
    return _in_a_standard_set(element, letter, size, signs) if is_standard else None


def _in_a_class(function: Node, space: Node) -> Membership | None:
    """`C^2(R^n)`, and Nesterov's `C_L^{1,1}`, `F_L^{1,1}` and `S_{mu,L}^{1,1}`."""
    call = space.op == "product" and len(space.args) == 2 and space.args[1].data == "("
    name = space.args[0] if call else space
    scripts = {}
    while name.op in ("sub", "sup"):
        scripts[name.op], name = name.args[1], name.args[0]
    below, above = scripts.get("sub"), scripts.get("sup")
    if name.op != "symbol" or function.op != "symbol" or function.data.letter not in "fFghr":
        return None
    orders = "".join(str(p.data) for p in parts(above or name) if p.op == "number")
    marks = [mark for mark in name.data.marks if mark != "cal"]
    constants = [Node("symbol", data=Symbol(x)) for x in _LETTER.findall("".join(marks))]
    constants += [] if below is None else below.args if below.data == "," else [below]
    if not orders and (name.data.letter, len(constants)) == ("F", 2):
        orders = "11"
    words = _CLASSES.get((name.data.letter, len(constants), orders[1:]))
    if words is None or orders[:1] not in ("1", "2"):
        return None
    if call and any(
        _unscripted(arg)[0] != Symbol("R", marks=("bb",)) for arg in space.args[1].args
    ):
        return None
    formulas = [Node("property", (function,), "differentiable")]
    for word in words:
        own = () if word == "convex" else (constants.pop(0),)
        formulas.append(Node("property", (function, *own), word))
        formulas += (relation(constant, "\\geq", number(0)) for constant in own)
    return Membership(None, formulas)


def _in_brackets(element: Node, space: Node) -> Membership | None:
    opening, ends = space.data, space.args
    if opening in ("(", "[", "(]", "[)") and len(ends) == 2:
        bounds = [
            relation(ends[0], "<" if opening[0] == "(" else "\\leq", element),
            relation(element, "<" if opening in ("(", "[)") else "\\leq", ends[1]),
        ]
        finite = [b for b in bounds if not any(p.data == "\\infty" for p in parts(b))]
        return Membership(None, finite)
    if opening == "[" and len(ends) == 1:
        ends = (number(1), DOTS, ends[0])
    elif opening != "\\{" or DOTS not in ends[1:]:
        return None
    bounds = [relation(element, "\\geq", ends[0])]
    bounds += [] if ends[-1] == DOTS else [relation(element, "\\leq", ends[-1])]
    if ends[0].op != "number" and ends[-1].op == "number":
        bounds = [relation(element, "\\geq", ends[-1]), relation(element, "\\leq", ends[0])]
    return Membership(Declaration("integer"), bounds) if all(map(is_index, ends[:1])) else None


def _in_a_standard_set(
    element: Node, letter: Symbol, size: Node | None, signs: str
) -> Membership | None:
    if letter.letter == "R":
        kind = ("scalar", "vector", "matrix")[len(_sides(size))]
        if signs and kind != "scalar":
            return None
        sign = ">" if signs in ("++", ">0") or "star" in letter.marks else "\\geq"
        bounds = [relation(element, sign, number(0))] * bool(signs)
        return Membership(Declaration(kind, _sides(size)), bounds)
    if letter.letter in ("N", "Z") and (letter.marks or letter.is_bold) and size is None:
        is_natural = letter.letter == "N" or bool(signs)
        bounds = [relation(element, "\\geq", number(0))] * is_natural
        return Membership(Declaration("integer"), bounds)
    if letter.letter == "S" and size is not None and "-" not in _spelling(size):
        word = {"": "symmetric", "+": "semidefinite"}.get(signs, "definite")
        return Membership(Declaration("matrix", (size, size)), [Node("property", (element,), word)])
    return None


def _spelling(node: Node) -> str:
    return "".join("-" if part.op == "neg" else str(part.data or "") for part in parts(node))


def signature(domain: Node, values: Node, known: Knowledge) -> Declaration:
    """Of `f : domain \\to values`."""
    inside, outside = (membership(number(0), space, known) for space in (domain, values))
    sizes = inside.declaration.sizes if inside and inside.declaration else ()
    is_map = outside and outside.declaration and outside.declaration.kind == "vector"
    is_a_region = domain.op == "symbol" and domain.data.letter not in ("R", "E", "H", "V")
    region = domain.data if is_a_region and "bb" not in domain.data.marks else None
    return Declaration("map" if is_map else "function", sizes[:1], region=region)
