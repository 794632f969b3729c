"""Words and big operators: sums, integrals, norms, gradients and the usual functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import Unread
from ..formulas.tree import Node, Symbol, parts, symbols
from .choices import Misfit
from .values import Value, called, scalar, square

if TYPE_CHECKING:
    from .translation import Translation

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


def unscripted(node: Node) -> tuple[Node, Node | None, Node | None]:
    """An operator, with what stands below and above it."""
    below = above = None
    if node.op == "sup":
        node, above = node.args
    if node.op == "sub":
        node, below = node.args
    return node, below, above


def awaits_a_point(application: Node) -> bool:
    """As `\\nabla f` does."""
    word = unscripted(application.args[0])[0].data
    return word == "nabla" and unscripted(application.args[1])[0].op == "symbol"


def at_point(reading: Translation, gradient: Node, fence: Node) -> Value:
    (_, _, above), function = unscripted(gradient.args[0]), gradient.args[1]
    whole = Node("product", (gradient, fence))
    if above or function.op != "symbol" or len(fence.args) != 1:
        return reading.opaque(
            whole, "a gradient of this form", ("matrix",) if above else ("vector", "matrix")
        )
    point = reading.value(fence.args[0])
    reading.choices.cost += 0.5 * point.is_scalar
    if abbreviation := reading.known.abbreviations.get((function.data, "call")):
        with reading.binding(abbreviation.parameters[0], False, point.shape) as name:
            body = scalar(reading.value(abbreviation.body), "a gradient")
        reading.expanded.append(abbreviation.place)
        value = called("diff_at", body, name, point, shape=point.shape)
        reading.require(f"defined({value.text})")
        return value
    if point.shape[1]:
        return reading.opaque(whole, "the gradient of a function of a matrix", ("matrix",))
    variable = reading.function(function, point)
    if variable.sort != "function":
        raise Misfit("a map has no gradient")
    variable.is_differentiable = True
    return called("grad", variable.name, point, shape=(variable.shape[1], None))


def of_scalar(reading: Translation, word: str, operand: Node, whole: Node) -> Value:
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


def norm(reading: Translation, node: Node) -> Value:
    fence, kind, _ = unscripted(node)
    if len(fence.args) != 1:
        raise Unread("a list in a norm")
    inside = reading.value(fence.args[0])
    reading.choices.cost += 2 * inside.is_scalar
    name = str(kind.data) if kind and kind.op in ("number", "symbol", "other") else None
    if kind is None or name in ("2", "op"):
        return called("abs" if inside.is_scalar else "norm", inside)
    if name == "F":
        return called("fro", inside)
    is_weight = kind.op != "number" and any(s.letter[0].isupper() for s in symbols(kind))
    if is_weight and inside.shape[0] and not inside.shape[1]:
        weight = square(reading.value(kind), "a weighted norm")
        if weight.shape[0]:
            weight.shape[0].unite(inside.shape[0])
            form = f"({inside.text})'*({weight.text})*({inside.text})"
            reading.require(f"{form} >= 0")
            return called("sqrt", form)
    value = reading.opaque(node, "this norm", ("scalar",))
    reading.require(f"{value.text} >= 0")
    return value


def applied(reading: Translation, node: Node) -> Value:
    (operator, below, above), operand = unscripted(node.args[0]), node.args[1]
    word = operator.data
    if word in ("sum", "prod"):
        return _ranged(reading, node, word, below, above)
    if word == "int":
        return _integral(reading, node, below, above)
    if word == "nabla" and below is not None and below.op == "symbol":
        return _derivative(reading, operand, below)
    if below is None and (
        value := _function(reading, word, operand, node._replace(args=(operator, operand)))
    ):
        return reading.with_superscript(value, above, node) if above else value
    is_scalar = word in ("Pr", "min", "max", "sup", "inf")
    return reading.opaque(node, f"`{word}`", ("scalar",) if is_scalar else ())


def _function(reading: Translation, word: str, operand: Node, whole: Node) -> Value | None:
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


def _derivative(reading: Translation, operand: Node, variable: Node) -> Value:
    point = reading.value(variable)
    with reading.binding(variable.data, False, point.shape) as name:
        body = scalar(reading.value(operand), "a gradient")
    value = called("diff_at", body, name, point, shape=point.shape)
    reading.require(f"defined({value.text})")
    return value


def index_of(application: Node) -> Symbol | None:
    operator, below, _ = unscripted(application.args[0])
    if application.op != "apply" or operator.data not in ("sum", "prod") or below is None:
        return None
    first = below.args[len(below.args) // 3] if below.op == "relation" else below
    return first.data if first.op == "symbol" else None


def with_sums_extended(summands: Sequence[Node]) -> list[Node]:
    """A sum takes in the later summands that have its index."""
    result: list[Node] = []
    for summand in summands:
        index = index_of(result[-1]) if result and result[-1].op == "apply" else None
        if index and _is_free(index, summand):
            operator, body = result[-1].args
            result[-1] = Node("apply", (operator, Node("add", (body, summand))))
        else:
            result.append(summand)
    return result


def _is_free(index: Symbol, node: Node) -> bool:
    if node.op == "apply" and index_of(node) == index:
        return False
    return node.data == index or any(_is_free(index, arg) for arg in node.args)


def _limit(reading: Translation, node: Node) -> str:
    if any(part.data == "\\infty" for part in parts(node)):
        return "-oo" if node.op == "neg" else "oo"
    return scalar(reading.value(node), "a limit").text


def _ranged(
    reading: Translation, node: Node, word: str, below: Node | None, above: Node | None
) -> Value:
    index = index_of(node)
    if index is None or below is None:
        return reading.opaque(node, "the range of a sum")
    signs = below.data if below.op == "relation" else ()
    for limit in (*below.args, above or below) if "\\in" not in signs else ():
        reading.count_with(limit) if limit.data != index and limit is not below else None
    if signs == ("=",) and above is not None:
        low, high = _limit(reading, below.args[1]), _limit(reading, above)
    elif signs == ("\\leq", "\\leq"):
        low, high = _limit(reading, below.args[0]), _limit(reading, below.args[2])
    elif signs in (("\\leq",), ("<",)):
        reading.doubts.append("where a sum starts")
        low, high = "0", _limit(reading, below.args[1]) + " - 1" * (signs == ("<",))
    else:  # a finite set, which is counted from 1
        extent = Node("other", tuple(below.args[1:]), ("count", signs))
        if any(reading.depends_on(extent, bound) for bound in reading.bound):
            return reading.opaque(node, "the range of a sum")
        reading.doubts += ["the range of a sum"] * bool(signs)
        count = reading.variables.by_key.get(extent) or reading.variables.add(
            extent, "count", "dim"
        )
        low, high = "1", count.name
    len(reading.needs)
    with reading.binding(index, True) as name:
        body = reading.value(node.args[1])
    if word == "prod" and not body.is_scalar:
        raise Misfit("a product over a range takes scalars")
    value = called(word, body, name, low, high, shape=body.shape)
    if any(mark in value.text for mark in ("/", "inv(", "log(", "sqrt(", "oo", "[", "^(")):
        reading.require(f"defined({value.text})")
    return value


def _integral(reading: Translation, node: Node, below: Node | None, above: Node | None) -> Value:
    operand = node.args[1]
    *factors, d, variable = (
        operand.args if operand.op == "product" and len(operand.args) > 1 else (operand, operand)
    )
    if (
        below is None
        or above is None
        or variable.op != "symbol"
        or d != Node("symbol", data=Symbol("d"))
    ):
        return reading.opaque(node, "an integral of this form")
    low, high = (
        _limit(reading, below.args[1] if below.op == "relation" else below),
        _limit(reading, above),
    )
    with reading.binding(variable.data, False) as name:
        body = reading.value(Node("product", tuple(factors))) if factors else Value("1")
    if not body.is_scalar:
        reading.choices.cost += 0.5
        return reading.opaque(node, "an integral of a matrix or a vector")
    value = called("integral", body, name, low, high)
    reading.require(f"defined({value.text})")
    return value
