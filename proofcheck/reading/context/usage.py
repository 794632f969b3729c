"""What the way a symbol is written anywhere in a paper says of it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from ..formulas.indices import indices_of, is_index, offset_form
from ..formulas.parser import TRANSPOSE
from ..formulas.tree import Node, Symbol, bare, parts
from .knowledge import Usage


def head(node: Node) -> Symbol | None:
    """The x of `x`, `x_k` and `x^{(k)}`."""
    while node.op == "sub" or (
        node.op == "sup" and is_index(node.args[1]) and node.args[1].data != "2"
    ):
        node = node.args[0]
    return node.data if node.op == "symbol" else None


def usage_of(formulas: Iterable[Node]) -> Usage:
    usage = Usage()
    for part in (part for formula in formulas for part in parts(formula)):
        if part.op == "sub" and part.args[0].op == "symbol":
            if any(p.op == "symbol" for p in parts(part.args[1])) and is_index(part.args[1]):
                usage.counted.add(part.args[0].data)
            usage.from_zero.update([part.args[0].data] * (part.args[1].data == "0"))
        if part.op == "sup":
            _note_superscript(usage, *part.args)
        for name, fence in pairwise(part.args if part.op == "product" else ()):
            if fence.op == "fence" and fence.data == "(" and len(fence.args) == 1:
                usage.called.update(filter(None, [head(fence.args[0]) and head(name)]))
        if part.op == "div" and part.data != "/":
            below = bare(part.args[1])
            factors = below.args if below.op == "product" else (below,)
            if all(head(f) or f.op == "number" for f in factors):
                usage.scalars.update(s for f in factors if (s := head(f)) and not s.is_bold)
    usage.counted_above -= usage.scalars | usage.counted
    usage.transposed -= usage.scalars
    return usage


def _note_superscript(usage: Usage, base: Node, script: Node) -> None:
    if is_transposition(script) and (symbol := head(base)):
        usage.transposed.add(symbol)
    elif base.op == "symbol" and is_index(script) and len(indices_of(script)) == 1:
        form = offset_form(script)
        is_usual = base.data.letter in "xyzwuvgm" or base.data.letter == "theta"
        if form and form[0] and (script.op == "fence" or (is_usual and form[0].letter in "kt")):
            usage.counted_above.add(base.data)


def is_transposition(script: Node) -> bool:
    return script == TRANSPOSE or (script.op == "symbol" and script.data == Symbol("T"))
