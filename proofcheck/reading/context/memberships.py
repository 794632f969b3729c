"""What `x \\in S` and `f : S \\to \\mathbb{R}` say."""

from __future__ import annotations

from typing import NamedTuple

from ..formulas.tree import Node, Symbol, number, parts, symbols
from .knowledge import Declaration, Knowledge


class Membership(NamedTuple):
    declaration: Declaration | None
    formulas: list[Node]


def _relation(left: Node, sign: str, right: Node) -> Node:
    return Node("relation", (left, right), (sign,))


def _unscripted(space: Node) -> tuple[Symbol | None, Node | None, str]:
    """Its letter, its size, and the signs below it."""
    size, signs = None, ""
    while space.op in ("sub", "sup"):
        if space.op == "sup" and space.args[1].op != "other":
            size = space.args[1]
        else:
            signs += "".join(str(part.data) for part in parts(space.args[1]) if part.data)
        space = space.args[0]
    return space.data if space.op == "symbol" else None, size, signs


def _sides(size: Node | None) -> tuple[Node, ...]:
    return () if size is None else size.args if size.op == "binary" else (size,)


def membership(element: Node, space: Node, known: Knowledge) -> Membership | None:
    """None if the space is not understood."""
    if space.op == "fence" and space.data in ("(", "[", "(]", "[)") and len(space.args) == 2:
        low, high = space.args
        bounds = [_relation(low, "<" if space.data[0] == "(" else "\\leq", element)]
        bounds.append(_relation(element, "<" if space.data in ("(", "[)") else "\\leq", high))
        finite = [b for b in bounds if not any(p.data == "\\infty" for p in parts(b))]
        return Membership(None, finite)
    if space.op == "fence" and space.data == "[" and len(space.args) == 1:
        bounds = [
            _relation(number(1), "\\leq", element),
            _relation(element, "\\leq", space.args[0]),
        ]
        return Membership(Declaration("integer"), bounds)
    if space.op == "apply" and any(p.data == "argmin" for p in parts(space.args[0])):
        functions = symbols(space.args[1])[:1]
        if space.args[1].op == "product" and len(space.args[1].args) == 2 and functions:
            function = Node("symbol", data=functions[0])
            return Membership(None, [Node("property", (element, function), "minimizer")])
    letter, size, signs = _unscripted(space)
    if letter is None:
        return None
    if letter.letter == "R" and (
        letter.marks or letter.is_bold or letter not in known.declarations
    ):
        kind = ("scalar", "vector", "matrix")[len(_sides(size))]
        if signs and kind != "scalar":
            return None
        sign = ">" if signs in ("++", ">0") else "\\geq"
        return Membership(
            Declaration(kind, _sides(size)), [_relation(element, sign, number(0))] * bool(signs)
        )
    if letter.letter in "NZ" and letter.marks and size is None:
        is_natural = letter.letter == "N" or bool(signs)
        return Membership(
            Declaration("integer"), [_relation(element, "\\geq", number(0))] * is_natural
        )
    if letter.letter == "S" and size is not None:
        word = {"": "symmetric", "+": "semidefinite"}.get(signs, "definite")
        return Membership(Declaration("matrix", (size, size)), [Node("property", (element,), word)])
    if (declared := known.declarations.get(letter)) and declared.kind == "set":
        return Membership(Declaration("vector", declared.sizes) if declared.sizes else None, [])
    return None


def signature(domain: Node, values: Node, known: Knowledge) -> Declaration:
    """Of `f : domain \\to values`."""
    inside, outside = (membership(number(0), space, known) for space in (domain, values))
    sizes = inside.declaration.sizes if inside and inside.declaration else ()
    is_map = outside and outside.declaration and outside.declaration.kind == "vector"
    return Declaration("map" if is_map else "function", sizes[:1])
