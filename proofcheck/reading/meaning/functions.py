"""The usual functions, such as `log` and `trace`."""

from __future__ import annotations

from ..formulas.tree import Node
from .powers import with_superscript
from .reading import Reading
from .scripts import unscripted
from .values import (
    Value,
    called,
    scalar,
    square,
)

_OF_SCALARS = (
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "sign",
    "factorial",
)


WORDS = (*_OF_SCALARS, "min", "max", "binomial", "sqrt", "trace", "det", "diag")


def applied(reading: Reading, node: Node) -> Value | None:
    (operator, below, above), operand = unscripted(node.args[0]), node.args[1]
    if below is not None:
        return None
    value = usual(reading, operator.data, operand, node._replace(args=(operator, operand)))
    return with_superscript(reading, value, above, node) if value and above else value


def of_scalar(reading: Reading, word: str, operand: Node, whole: Node) -> Value:
    inside = reading.value(operand)
    if not inside.is_scalar:
        reading.choices.cost += 0.5
        value = reading.opaque(
            whole, f"`{word}` of a matrix or a vector", ("matrix" if inside.shape[1] else "vector",)
        )
        for own, other in zip(value.shape, inside.shape, strict=True):
            own.unite(other) if own and other else None
        return value
    value = called(word, inside)
    if word in ("log", "tan", "factorial"):
        reading.require(f"{inside.text} > 0" if word == "log" else f"defined({value.text})")
    return value


def usual(reading: Reading, word: str, operand: Node, whole: Node) -> Value | None:
    arguments = operand.args if operand.op == "fence" and operand.data != "frac" else (operand,)
    if word in _OF_SCALARS:
        return of_scalar(reading, word, operand, whole)
    if word in ("min", "max", "binomial") and len(arguments) > 1:
        value = called(word, *(scalar(reading.value(a), word) for a in arguments))
        if word == "binomial":
            reading.require(f"defined({value.text})")
        return value
    if word == "sqrt":
        inside = square(reading.value(operand), "a root")
        reading.require(f"{inside.text} >= 0")
        return called(word, inside, shape=inside.shape)
    if word in ("trace", "det"):
        inside = square(reading.value(operand), word)
        reading.choices.cost += 3 * inside.is_scalar
        return called(word, inside)
    if word == "diag" and len(arguments) == 1:
        inside = reading.value(operand)
        if inside.shape[0] and not inside.shape[1]:
            return called(word, inside, shape=(inside.shape[0], inside.shape[0]))
    return None
