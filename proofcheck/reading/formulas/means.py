"""Means, probabilities and covariances in a tree, however they are spelt."""

from __future__ import annotations

from typing import NamedTuple

from .tree import Node, Symbol, parts, rebuilt

WORDS = ("E", "Pr", "Var", "Cov")
_SPELLINGS = {"var": "Var", "cov": "Cov", "ccov": "Cov", "xcov": "Cov", "prob": "Pr"}
_BRACKETS = ("(", "[", "\\{")


class Mean(NamedTuple):
    word: str
    operands: tuple[Node, ...]
    given: tuple[Node, ...]  # what follows the bar
    below: Node | None
    above: Node | None

    @property
    def is_plain(self) -> bool:
        return not self.given and self.below is None


def mean_of(node: Node) -> Mean | None:
    if node.op != "apply":
        return None
    operator, operand = node.args
    scripts = {}
    while operator.op in ("sub", "sup"):
        scripts[operator.op] = operator.args[1]
        operator = operator.args[0]
    if operator.op != "word" or operator.data not in WORDS:
        return None
    operands = operand.args if operand.op == "fence" and operand.data in _BRACKETS else (operand,)
    given: tuple[Node, ...] = ()
    if len(operands) == 1 and operands[0].op == "given":
        operands, given = (side.args for side in operands[0].args)
    return Mean(operator.data, operands, given, scripts.get("sub"), scripts.get("sup"))


def means_in(node: Node) -> list[Mean]:
    return [mean for part in parts(node) if (mean := mean_of(part))]


def mean_node(word: str, operand: Node, given: tuple[Node, ...] = ()) -> Node:
    if given:
        operand = Node("given", (Node("fence", (operand,), ","), Node("fence", given, ",")))
    return Node("apply", (Node("word", data=word), Node("fence", (operand,), "[")))


def without_conditions(node: Node) -> Node:
    """With only the operands of its means."""

    def changed(part: Node) -> Node:
        mean = mean_of(part)
        return Node("fence", mean.operands, "[") if mean and mean.given else part

    return rebuilt(node, changed)


def with_means(factors: list[Node]) -> list[Node]:
    """The factors of a product, where a letter before brackets, as in `E[X]`, is an operator."""
    result: list[Node] = []
    for factor in factors:
        fence = factor
        while fence.op in ("sub", "sup"):
            fence = fence.args[0]
        is_bracket = fence.op == "fence" and fence.data in _BRACKETS and bool(fence.args)
        if is_bracket and result[-2:] == [Node("symbol", data=Symbol(x)) for x in "Pr"]:
            if _is_event(fence):
                result[-2:] = [Node("symbol", data=Symbol("P"))]
        operator = _operator(result[-1], fence) if is_bracket and result else None
        if operator:
            result[-1] = _with_base(factor, Node("apply", (operator, fence)))
        else:
            result.append(factor)
    return result


def _with_base(scripted: Node, base: Node) -> Node:
    if scripted.op not in ("sub", "sup"):
        return base
    return scripted._replace(args=(_with_base(scripted.args[0], base), scripted.args[1]))


def _operator(name: Node, fence: Node) -> Node | None:
    base = name.args[0] if name.op == "sub" else name
    if base.op != "symbol" or set(base.data.marks) - {"bb"}:
        return None
    letter = base.data.letter
    word = _SPELLINGS.get(letter.lower())
    # `E(x)` may be an energy, a set of edges or a matrix times a vector.
    if letter == "E" and (fence.data != "(" or fence.args[0].op == "given"):
        word = "E"
    elif letter == "P" and _is_event(fence):
        word = "Pr"
    elif letter == "V" and base.data.marks:
        word = "Var"
    return _with_base(name, Node("word", data=word)) if word else None


def _is_event(fence: Node) -> bool:
    first = fence.args[0]
    return any(p.op == "relation" for p in parts(first.args[0] if first.op == "given" else first))
