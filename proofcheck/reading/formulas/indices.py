"""Indices, which are mostly a letter plus a number."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .tree import Node, Symbol, bare, number, parts, rebuilt, substituted

INDEX_LETTERS = "ijklmnrstKNT"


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
        if part.op in ("sub", "sup") and part.args[0].op == "symbol":
            script = part.args[1]
            if part.op == "sup" and not (is_index(script) and _may_count_above(part)):
                continue
            for place, index in enumerate(indices_of(script)):
                if form := offset_form(index):
                    yield part.args[0].data, place, *form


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
