"""The usual functions, such as `log` and `trace`."""

from __future__ import annotations

from ...printing import PRODUCT
from ..formulas.tree import Node
from .entrywise import each
from .powers import with_superscript
from .reading import Reading
from .scripts import unscripted
from .values import Value, alike, called, square

_OF_SCALARS = (
    "exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "sign", "factorial",
)  # fmt: skip
WORDS = (*_OF_SCALARS, "min", "max", "binomial", "sqrt", "trace", "det", "diag")


def applied(reading: Reading, node: Node) -> Value | None:
    (operator, below, above), operand = unscripted(node.args[0]), node.args[1]
    if (below and (operator.data, below.op) != ("log", "number")) or (
        above and above.op != "number"
    ):
        return None
    value = usual(reading, operator.data, operand, node._replace(args=(operator, operand)))
    if value and below:
        value = Value(f"{value.text}/log({below.data})", value.shape, PRODUCT)
    return with_superscript(reading, value, above, node) if value and above else value


def of_scalar(reading: Reading, word: str, operand: Node, whole: Node) -> Value:
    inside = reading.value(operand)
    if not inside.is_scalar:
        reading.choices.strain(0.5, word)
        return reading.opaque(whole, f"`{word}` of a matrix or a vector", inside.shape)
    value = called(word, inside)
    if word == "log" and operand.op == "number" and reading.goal.data == ("=",):
        reading.doubt("the base of `log`")
    if word in ("log", "tan", "factorial"):
        reading.require(f"{inside.text} > 0" if word == "log" else f"defined({value.text})")
    return value


def usual(reading: Reading, word: str, operand: Node, whole: Node) -> Value | None:
    is_list = operand.op == "fence" and operand.data in ("(", "[", "\\{")
    arguments = operand.args if is_list else (operand,)
    if word in _OF_SCALARS:
        return of_scalar(reading, word, operand, whole)
    if word in ("min", "max", "binomial") and len(arguments) > 1:
        values = [reading.value(argument) for argument in arguments]
        if not all(value.is_scalar for value in values):
            reading.choices.strain(1)
            return reading.opaque(whole, f"`{word}` of vectors", alike(*values))
        value = called(word, *values)
        if word == "binomial":
            reading.require(f"defined({value.text})")
        return value
    if word == "sqrt":
        inside = reading.value(operand)
        if inside.is_vector:
            return each(reading, lambda entry: called(word, entry), inside)
        reading.require(f"{square(inside, 'a root').text} >= 0")
        return called(word, inside, shape=inside.shape)
    if word in ("trace", "det"):
        inside = square(reading.value(operand), word)
        reading.choices.strain(3 * inside.is_scalar)
        return called(word, inside)
    if word == "diag" and len(arguments) == 1:
        inside = reading.value(operand)
        if inside.is_vector:
            return called(word, inside, shape=(inside.shape[0], inside.shape[0]))
        reading.choices.strain(1 * inside.is_scalar)
    return None
