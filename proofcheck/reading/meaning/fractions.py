"""Fractions, and how far the denominator reaches after a slash."""

from __future__ import annotations

from ...printing import PRODUCT, SIGN
from ..formulas.tree import Node, symbols
from .calls import is_called
from .entrywise import divided
from .reading import Reading
from .values import Value, scalar


def fraction(reading: Reading, node: Node) -> Value:
    if node.data == "/":
        return reading.value(_with_slash_settled(reading, node))
    above, below = map(reading.value, node.args)
    if below.is_vector and not above.shape[1]:
        return divided(reading, above, below)
    scalar(below, "a denominator")
    if node.args[1].op != "number":
        reading.require(f"{below.text} != 0")
    text = f"{above.at(PRODUCT)}/{below.at(SIGN + 1)}"
    return Value(text, above.shape, PRODUCT, is_entrywise=above.is_entrywise)


def _with_slash_settled(reading: Reading, node: Node) -> Node:
    """`1/2L` is `1/(2L)`, but `1/2 f(x)` is half of `f(x)`."""
    above, factors = node.args[0], node.args[1].args
    is_call = len(factors) == 2 and factors[1].op == "fence" and is_called(reading, *factors)
    end = next((n for n, f in enumerate(factors) if n and not _is_parameter(f)), len(factors))
    if is_call or end == len(factors):
        return node._replace(data=None)
    reading.doubt("how far a denominator reaches after `/`")
    if factors[end].op == "fence" and is_called(reading, *factors[end - 1 : end + 1]):
        end += -1 if end > 1 else 1
    first = Node("fence", (Node("div", (above, Node("product", factors[:end]))),), "frac")
    return Node("product", (first, *factors[end:]))


def _is_parameter(factor: Node) -> bool:
    if factor.op == "apply":
        return bool(factor.args[0].data == "sqrt")
    if factor.op == "sup" and factor.args[1].op == "number":
        factor = factor.args[0]
    if (factor.args[0] if factor.op == "sub" else factor).op != "symbol":
        return False
    symbol = symbols(factor)[0]
    return not symbol.is_bold and symbol.letter not in (*"xyzuvwfghFAI", "theta")
