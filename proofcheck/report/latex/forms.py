"""Pieces of LaTeX mathematics that need no knowledge of the claim's names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from ...kernel.language.syntax import Node
from .widths import MATRIX, UNBREAKABLE, width

# How tightly each form binds. An OPERATOR, such as a sum over k, takes in all that follows it.
RELATION, SUM, OPERATOR, PRODUCT, FRACTION, POWER, ATOM = range(7)
_SCALAR_SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
MATRIX_SIGNS = {"<": r"\prec", "<=": r"\preceq", ">": r"\succ", ">=": r"\succeq"}
MATRIX_COLUMNS = 10  # amsmath's limit
Form = tuple[str, int]


def sign(comparison: str, of_matrices: bool) -> str:
    return (_SCALAR_SIGNS | MATRIX_SIGNS if of_matrices else _SCALAR_SIGNS)[comparison]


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
    return max(len(rows), len(rows[0])) <= MATRIX_COLUMNS and width(matrix(rows)) <= MATRIX


def position(row: int, column: int) -> str:
    return f"{row}{',' * (max(row, column) > 9)}{column}"


def small(coefficient: str) -> str:
    """A short fraction at the height of the line. The text starts with that fraction."""
    is_short = width(coefficient) < 7 and coefficient.count("frac{") == 1
    return rf"\t{coefficient[1:]}" if is_short else coefficient


def words(text: str) -> str:
    return rf" \ \allowbreak \text{{{text}}} \ "


def literal(value: Fraction) -> Form:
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


def without_sign(node: Node) -> Node | None:
    """The x of -x, and the x*y of (-x)*y."""
    if node.op == "neg":
        return node.args[0]
    if node.op in ("mul", "div") and (first := without_sign(node.args[0])):
        return node._replace(args=(first, node.args[1]))
    return None


def slashed(node: Node) -> Node:
    """A quotient in a superscript reads better on one line."""
    if node.op in ("add", "neg"):
        return node._replace(args=tuple(map(slashed, node.args)))
    if node.op != "div":
        return node
    positive = without_sign(node)
    return Node("neg", 0, (slashed(positive),)) if positive else node._replace(op="slash")
