"""What is written of a function with no point: `(f + g)(x)`, and the `inf f` of a gap."""

from __future__ import annotations

from .tree import Node, Symbol

LEAST = "least"  # marks the least value of a function
_OBJECTIVES = ("f", "F")
_FUNCTIONS = (*_OBJECTIVES, *"ghrR", "phi", "psi", "Phi", "Psi")


def with_sums_called(factors: list[Node]) -> list[Node]:
    """`(f + g)(x)` as `(f(x) + g(x))`."""
    result: list[Node] = []
    for factor in factors:
        if result and factor.op == "fence" and factor.data == "(" and _adds_functions(result[-1]):
            calls = tuple(Node("product", (each, factor)) for each in result[-1].args[0].args)
            result[-1] = factor._replace(args=(Node("add", calls),))
        else:
            result.append(factor)
    return result


def _adds_functions(node: Node) -> bool:
    if node.op != "fence" or node.data != "(" or [arg.op for arg in node.args] != ["add"]:
        return False
    first, *others = node.args[0].args
    return _is_among(first, _OBJECTIVES) and all(_is_among(each, _FUNCTIONS) for each in others)


def _is_among(node: Node, letters: tuple[str, ...]) -> bool:
    return node.op == "symbol" and node.data in map(Symbol, letters)


def least_value(node: Node, is_last: bool) -> Node:
    """`inf f`, and a `min_x f(x)` that nothing follows, as one symbol."""
    operator, operand = node.args if node.op == "apply" else (node, node)
    if operator.op == "sub" and is_last and operand.op == "product":
        operator, below = operator.args
        variable, *spaces = below.args if below.data == ("\\in",) else (below,)
        if operand.args[1:] != (Node("fence", (variable,), "("),) or not all(
            map(_is_whole, spaces)
        ):
            return node
        operand = operand.args[0] if variable.op == "symbol" else operand
    if operator.op == "word" and operator.data in ("min", "inf") and _is_among(operand, _FUNCTIONS):
        return operand._replace(data=operand.data.marked(LEAST))
    return node


def _is_whole(space: Node) -> bool:
    return space.op == "sup" and space.args[0].data == Symbol("R", marks=("bb",))
