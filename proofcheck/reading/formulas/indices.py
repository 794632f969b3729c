"""Indices, which are mostly a letter plus a number."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .tree import Node, Symbol, bare, number, parts, rebuilt, substituted

INDEX_LETTERS = (*"ijklmnrstKNT", "ell")
# Small letters that name points and directions, whose superscript is seldom a power.
_POINTS = (*"xyzuvwgmd", "theta")


def offset_form(index: Node) -> tuple[Symbol | None, int] | None:
    """`k + 1` as `(k, 1)`, and `0` as `(None, 0)`."""
    index = bare(index)
    if index.op == "number":
        return (None, int(index.data)) if index.data.isdecimal() and len(index.data) < 10 else None
    if index.op == "symbol":
        return None if index.data.is_bold else (index.data, 0)
    forms = [offset_form(arg) for arg in index.args]
    known = [form for form in forms if form is not None]
    letters = [letter for letter, _ in known if letter]
    if index.op == "neg" and known and not letters:
        return None, -known[0][1]
    if index.op == "add" and len(known) == len(forms) and len(letters) <= 1:
        return next(iter(letters), None), sum(offset for _, offset in known)
    return None


def index_node(letter: Symbol | None, offset: int) -> Node:
    constant = number(offset) if offset >= 0 else Node("neg", (number(-offset),))
    if letter is None:
        return constant
    return (
        Node("add", (Node("symbol", data=letter), constant))
        if offset
        else Node("symbol", data=letter)
    )


def is_index(node: Node) -> bool:
    """Whether it is made of numbers and of letters that usually count."""
    return all(
        part.op in ("add", "neg", "product", "fence", "given", "number")
        or (part.op == "symbol" and part.data.letter in INDEX_LETTERS and not part.data.is_bold)
        for part in parts(node)
    )


def at_indices(node: Node, values: Mapping[Symbol, Node]) -> Node:
    def tidied(part: Node) -> Node:
        form = offset_form(part) if part.op == "add" else None
        return index_node(*form) if form else part

    return rebuilt(substituted(node, values), tidied)


def indexed_symbols(node: Node) -> Iterator[tuple[Symbol, int, Symbol | None, int]]:
    """Each indexed symbol, with the place of an index among its indices, and that index's form."""
    for part in parts(node):
        if counts_above_and_below(part):
            below = part.args[0]
            if form := offset_form(part.args[1]):
                yield below.args[0].data, len(indices_of(below.args[1])), *form
        elif part.op in ("sub", "sup") and part.args[0].op == "symbol":
            script = part.args[1]
            if part.op == "sup" and not (is_index(script) and _may_count_above(part)):
                continue
            for place, index in enumerate(indices_of(script)):
                if form := offset_form(index):
                    yield part.args[0].data, place, *form


def counts_above_and_below(node: Node) -> bool:
    """As `x_i^k` does, and `\\beta_1^k` does not."""
    if node.op != "sup" or node.args[0].op != "sub" or node.args[0].args[0].op != "symbol":
        return False
    (base, below), above = node.args[0].args, node.args[1]
    if not (is_index(below) and is_index(above) and _may_count_above(node)):
        return False
    return above.op == "fence" or (is_a_point(base) and offset_form(above) is not None)


def is_a_point(node: Node) -> bool:
    if node.op != "symbol":
        return False
    return bool(node.data.letter in _POINTS or (node.data.is_bold and node.data.letter.islower()))


def is_drawn_index(node: Node) -> bool:
    """As the `i_k` of `f_{i_k}` is."""
    return node.op in ("sub", "sup") and node.args[0].op == "symbol" and is_index(node.args[1])


def _may_count_above(power: Node) -> bool:
    script = power.args[1]
    letters = {part.data.letter for part in parts(script) if part.op == "symbol"}
    return script.op == "fence" or bool(letters - {"T"}) or script.data == "0"


def indices_of(script: Node) -> list[Node]:
    """The two of `t, i`, of `ij` and of `n | n - 1`."""
    if script.op == "given":
        return [index for side in script.args for index in side.args]
    is_list = script.op == "fence" and script.data in (",", "(")
    is_pair = script.op == "product" and all(arg.op == "symbol" for arg in script.args)
    return list(script.args) if is_list or is_pair else [script]
