"""Superscripts: powers, inverses and transposes."""

from __future__ import annotations

from ..context.usage import is_transposition
from ..formulas.parser import PSEUDOINVERSE
from ..formulas.tree import Node, symbols
from .entrywise import each, squared
from .kinds import RATES
from .reading import Reading
from .values import Value, called, raised, scalar, square, transposed


def with_superscript(reading: Reading, base: Value, script: Node, whole: Node) -> Value:
    is_prime = script == Node("other", data="prime") and not base.is_scalar
    if is_prime or (is_transposition(script) and not (base.is_scalar and script.op == "symbol")):
        reading.choices.strain(3 * base.is_scalar)
        return transposed(base)
    if script.op == "neg" and is_transposition(script.args[0]) and not base.is_scalar:
        return transposed(_inverse(reading, base))
    if script.data == "+" and base.is_scalar and whole.args[0].op == "fence":
        return called("max", base, "0")
    if script == PSEUDOINVERSE or script.data == "+":
        reading.choices.strain(0.5 * (not all(base.shape)))
        if script.data == "+":
            reading.doubt("what `+` means as a superscript")
        return called("pinv", base, shape=base.shape[::-1])
    if script.data in ("+/2", "\\dagger/2"):
        reading.require(f"{square(base, 'a root').text} >= 0")
        return called("sqrt", called("pinv", base), shape=base.shape)
    if script.op == "other":
        return reading.opaque(whole, f"the superscript `{script.data}`")
    is_growth = is_transposition(script) and _is_a_rate(whole.args[0])
    reading.choices.strain(2 * (is_transposition(script) and not is_growth))
    exponent = scalar(reading.value(script), "an exponent")
    if base.is_vector and script.op != "symbol":
        if exponent.text == "2":
            return squared(reading, base)
        if not any(map(str.isalpha, exponent.text)):
            return each(reading, lambda entry: raised(entry, exponent), base)
    if square(base, "a power").is_scalar:
        if not exponent.text.isdecimal():
            _count_steps(reading, script)
            reading.require(f"defined({raised(base, exponent).text})")
        return raised(base, exponent)
    if exponent.text == "-1":
        return _inverse(reading, base)
    if not exponent.text.isdecimal():
        reading.count_with(script)
        reading.require(f"defined({raised(base, exponent).text})")
    return raised(base, exponent)


def _is_a_rate(base: Node) -> bool:
    """Then `T` above it is the horizon, as in `(1 - \\mu/L)^T`."""
    if base.op == "fence" and len(base.args) == 1:
        inside = base.args[0]
        return inside.op == "div" or (inside.op == "add" and inside.args[0].op == "number")
    base = base.args[0] if base.op == "sub" else base
    is_greek = base.op == "symbol" and base.data.letter in RATES
    return base.op == "number" or (is_greek and not base.data.is_bold)


def _count_steps(reading: Reading, script: Node) -> None:
    """The exponent of a rate is a number of steps, if the paper indexes by that letter."""
    letters = {s for fact in reading.known.facts for s in fact.general}
    for symbol in letters.intersection(symbols(script)):
        reading.count_with(Node("symbol", data=symbol))


def _inverse(reading: Reading, base: Value) -> Value:
    reading.require(f"invertible({square(base, 'an inverse').text})")
    return called("inv", base, shape=base.shape)
