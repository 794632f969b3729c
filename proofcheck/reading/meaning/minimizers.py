"""The minimiser of a quadratic model, as a gradient step, a projection or a proximal point.

`argmin_x <g, x> + c |x - v|^2 + t h(x)` is `prox(h, t/(2c), v - g/(2c))`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..context.conventions import NORM
from ..context.names import Name, call_of, name_of, names
from ..context.usage import is_transposition
from ..formulas.tree import Node, bare, number
from .calls import is_called
from .projections import is_a_set, projected, proximal
from .reading import Reading
from .scripts import unscripted
from .values import Value, scalar

_ONE, _TWO = number(1), number(2)
_MINUS_ONE = Node("fence", (Node("neg", (_ONE,)),), "(")


class _Term(NamedTuple):
    weights: tuple[Node, ...]  # that lack the variable
    core: Node  # the one factor that has it

    @property
    def weight(self) -> Node:
        return Node("product", tuple(map(_grouped, self.weights))) if self.weights else _ONE


def minimizer(reading: Reading, node: Node) -> Value | None:
    _, below, above = unscripted(node.args[0])
    convention = reading.known.declarations.get(NORM)
    if below is None or above or (convention and convention.kind == "general"):
        return None
    variable, space = below.args if below.data == ("\\in",) else (below, None)
    is_free = space is None or _is_all_of_space(space)
    if variable.op != "symbol" or not (is_free or (space and is_a_set(reading, space))):
        return None
    squares, slopes, others = [], [], []
    for term in _terms(reading, node.args[1], variable, ()):
        if centre := _centre(term.core, variable):
            squares.append((term.weight, centre))
        elif slope := _slope(term, variable):
            slopes.append(slope)
        else:
            others.append(term)
    if len(squares) != 1 or len(others) > is_free:
        return None
    ((weight, centre),) = squares
    curvature = _grouped(Node("product", (_TWO, _grouped(weight))))
    steps = (Node("neg", (Node("div", (_grouped(slope), curvature)),)) for slope in slopes)
    point = Node("add", (centre, *steps))
    value = None
    if space and not is_free:
        value = projected(reading, space.data, point)
    elif not others:
        value = reading.value(point)
    elif (call := call_of(others[0].core)) and call[1] == (variable,):
        step = Node("div", (_grouped(others[0].weight), curvature))
        value = proximal(reading, call[0], step, point)
    if value is None or value.shape[1]:
        return None
    reading.require(f"{scalar(reading.value(weight), 'a weight').text} > 0")
    return value


def minimum(reading: Reading, node: Node) -> Value | None:
    """The model's value at its minimiser."""
    below = unscripted(node.args[0])[1]
    if below is None or minimizer(reading, node) is None:
        return None
    variable = below.args[0] if below.op == "relation" else below
    point = Node("apply", (Node("sub", (Node("word", data="argmin"), below)), node.args[1]))

    def at_point(part: Node) -> Node:
        if part == variable:
            return _grouped(point)
        return part if name_of(part) else part._replace(args=tuple(map(at_point, part.args)))

    return reading.value(at_point(node.args[1]))


def _is_all_of_space(space: Node) -> bool:
    base, below, above = unscripted(space)
    is_real = base.op == "symbol" and base.data.letter == "R" and not below
    return is_real and above is not None and above.op == "symbol"


def _grouped(node: Node) -> Node:
    return Node("fence", (node,), "frac")


def _has(node: Node, variable: Node) -> bool:
    return Name(variable.data) in names(node)


def _terms(
    reading: Reading, node: Node, variable: Node, weights: tuple[Node, ...]
) -> Iterator[_Term]:
    """The summands that have the variable, with brackets multiplied out."""
    if not _has(node, variable):
        return
    if node.op == "add" or (node.data in ("(", "[", "\\{", "frac") and len(node.args) == 1):
        for arg in node.args:
            yield from _terms(reading, arg, variable, weights)
    elif node.op == "neg":
        yield from _terms(reading, node.args[0], variable, (_MINUS_ONE, *weights))
    elif node.op == "div" and not node.data and not _has(node.args[1], variable):
        share = _grouped(Node("div", (_ONE, node.args[1])))
        yield from _terms(reading, node.args[0], variable, (share, *weights))
    elif node.op == "product" and not _has(Node("product", node.args[:-1]), variable):
        *before, last = node.args
        name = before[-1]
        if last.data == "(" and name.op != "apply" and is_called(reading, name, last):
            yield _Term((*weights, *before[:-1]), Node("product", (name, last)))
        elif name.op == "apply" or (name.op == "sup" and is_transposition(name.args[1])):
            yield _Term(weights, node)
        else:
            yield from _terms(
                reading, last, variable, (*weights, _grouped(Node("product", (*before,))))
            )
    elif node.data == "\\cdot" and _is_a_number(node.args[0]):
        yield from _terms(reading, node.args[1], variable, (*weights, node.args[0]))
    else:
        yield _Term(weights, node)


def _is_a_number(node: Node) -> bool:
    return node.op == "number" or (node.data == "frac" and node.args[0].args[0].op == "number")


def _rest(node: Node, variable: Node) -> tuple[bool, Sequence[Node]] | None:
    """Of `x + a` or `a - x`: whether x is subtracted, and the other summands."""
    node = bare(node)
    summands = node.args if node.op == "add" else (node,)
    own = [each for each in summands if _has(each, variable)]
    if own not in ([variable], [Node("neg", (variable,))]):
        return None
    return own[0] != variable, [each for each in summands if each not in own]


def _centre(core: Node, variable: Node) -> Node | None:
    """The v of `|x - v|^2`."""
    fence, below, above = unscripted(core)
    if fence.data != "\\lVert" or above != _TWO or below not in (None, _TWO):
        return None
    found = _rest(fence.args[0], variable) if len(fence.args) == 1 else None
    if found is None or not found[1]:
        return None
    is_subtracted, rest = found
    flipped = (each.args[0] if each.op == "neg" else Node("neg", (each,)) for each in rest)
    return _grouped(Node("add", tuple(rest if is_subtracted else flipped)))


def _slope(term: _Term, variable: Node) -> Node | None:
    """The g of `<g, x - v>` and of `g^T (x - v)`, with its weight."""
    core = term.core
    if core.data == "\\langle" and len(core.args) == 2:
        slope, point = core.args[::-1] if _has(core.args[0], variable) else core.args
    elif core.op == "product" and core.args[-2].op == "sup":
        *before, row, point = core.args
        if not is_transposition(row.args[1]):
            return None
        slope = Node("product", (*before, row.args[0]))
        if any(each.op == "symbol" and each.data.letter.isupper() for each in before):
            return None
    else:
        return None
    found = _rest(point, variable)
    if found is None or _has(slope, variable):
        return None
    return Node("product", (*[_MINUS_ONE] * found[0], _grouped(term.weight), _grouped(slope)))
