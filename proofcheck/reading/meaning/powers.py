"""Superscripts: powers, inverses and transposes."""

from __future__ import annotations

from ..context.usage import is_transposition
from ..formulas.parser import PSEUDOINVERSE
from ..formulas.tree import Node
from .reading import Reading
from .values import (
    Value,
    called,
    raised,
    scalar,
    square,
    transposed,
)


def with_superscript(reading: Reading, base: Value, script: Node, whole: Node) -> Value:
    if is_transposition(script) and not (base.is_scalar and script.op == "symbol"):
        reading.choices.cost += 3 * base.is_scalar
        return transposed(base)
    if script.op == "neg" and is_transposition(script.args[0]) and not base.is_scalar:
        return transposed(_inverse(reading, base))
    if script == PSEUDOINVERSE or script.data == "+":
        return called("pinv", base, shape=base.shape[::-1])
    if script.op == "other":
        return reading.opaque(whole, f"the superscript `{script.data}`")
    reading.choices.cost += 2 * is_transposition(script)
    exponent = scalar(reading.value(script), "an exponent")
    if square(base, "a power").is_scalar:
        if not exponent.text.isdecimal():
            reading.require(f"defined({raised(base, exponent).text})")
        return raised(base, exponent)
    if exponent.text == "-1":
        return _inverse(reading, base)
    if not exponent.text.isdecimal():
        reading.count_with(script)
        reading.require(f"defined({raised(base, exponent).text})")
    return raised(base, exponent)


def _inverse(reading: Reading, base: Value) -> Value:
    reading.require(f"invertible({square(base, 'an inverse').text})")
    return called("inv", base, shape=base.shape)
