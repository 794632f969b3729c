"""Textbook definitions and minima, recognised as the properties that the claim language has."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..formulas.tree import Node, Symbol, bare, number, symbols
from .names import call_of, node_of, operator_of, relation

# A formula is spelt with one letter for each symbol, so that a regular expression can match it.
# In a template, a letter's first use names a symbol and its later uses repeat it.
_SLOPE = r"(<∇f[(]x[)],y-x>|<y-x,∇f[(]x[)]>|∇f[(]x[)]'[(]y-x[)])"
_DISTANCE = r"[‖|](x-y|y-x)[‖|]"
_CURVE = rf"([(]c/2[)]|c/2){_DISTANCE}\^2"
_TEMPLATES = (
    ("smooth", rf"[‖|]∇f[(]x[)]-∇f[(]y[)][‖|]≤c{_DISTANCE}"),
    ("smooth", rf"‖∇f[(]x[)]-∇f[(]y[)]‖\^2≤c\^2{_DISTANCE}\^2"),
    ("lipschitz", rf"[|]f[(]x[)]-f[(]y[)][|]≤c{_DISTANCE}"),
    ("convex", rf"f[(]x[)]\+{_SLOPE}≤f[(]y[)]"),
    ("convex", rf"{_SLOPE}≤f[(]y[)]-f[(]x[)]"),
    ("convex", r"f[(]tx\+[(]1-t[)]y[)]≤tf[(]x[)]\+[(]1-t[)]f[(]y[)]"),
    ("convex", r"f[(][(]1-t[)]x\+ty[)]≤[(]1-t[)]f[(]x[)]\+tf[(]y[)]"),
    ("strongly_convex", rf"f[(]x[)]\+{_SLOPE}\+{_CURVE}≤f[(]y[)]"),
    ("strongly_convex", rf"{_SLOPE}\+{_CURVE}≤f[(]y[)]-f[(]x[)]"),
    ("minimizer", r"f[(]c[)]≤f[(]x[)]"),
)
_FIRST_LETTER = 0x4E00
_BRACKETS = {"\\lVert": "‖‖", "\\lvert": "||", "\\langle": "<>", "(": "()", "frac": "()"}


def _compiled(template: str) -> re.Pattern[str]:
    named: set[str] = set()

    def group(match: re.Match[str]) -> str:
        letter, is_known = match[0], match[0] in named
        named.add(letter)
        return f"(?P={letter})" if is_known else f"(?P<{letter}>[{chr(_FIRST_LETTER)}-\u9fff])"

    # A letter is named outside any alternative, by looking ahead to the first `f(y)`.
    start = r"(?=.*≤f[(]y[)])" if "≤f[(]y" in template else ""
    start += r"(?=.*∇f[(]x[)])" if start else ""
    return re.compile(re.sub("[fxyct]", group, start + template))


_PATTERNS = [(word, _compiled(template)) for word, template in _TEMPLATES]
_BY_HESSIAN = [
    (word, _compiled(template.replace("H", r"∇\^2f[(]x[)]")))
    for word, template in (
        ("convex", "0≤H"), ("strongly_convex", "ct≤H"), ("smooth", "H≤ct"), ("smooth", "‖H‖≤c"),
    )
]  # fmt: skip


def class_of(formula: Node, universal: Collection[Symbol]) -> list[Node]:
    """The properties that an inequality for all points amounts to, if any."""
    sign = formula.data[0] if formula.op == "relation" else ""
    if sign not in ("\\leq", "\\geq") or not universal:
        return []
    leaves: list[Node] = []
    low, high = formula.args if sign == "\\leq" else formula.args[::-1]
    text = f"{_spelt(low, leaves)}≤{_spelt(high, leaves)}"
    for word, pattern in _PATTERNS:
        if match := pattern.fullmatch(text):
            found = {k: leaves[ord(v) - _FIRST_LETTER] for k, v in match.groupdict().items()}
            varying = {key for key, leaf in found.items() if leaf.data in universal}
            if varying != set(found) - set("fc") or len(set(found.values())) < len(found):
                continue
            subjects = [
                found[key] for key in ("cf" if word == "minimizer" else "fc") if key in found
            ]
            slope = [Node("property", (found["f"],), "differentiable")] * ("∇" in text)
            return [*slope, Node("property", tuple(subjects), word)]
    return []


def class_by_hessian(
    formula: Node, universal: Collection[Symbol], convex: Collection[Node]
) -> Node | None:
    """What a bound on the Hessian at all points gives. One from above needs a `convex` function."""
    sign = formula.data[0] if formula.op == "relation" else ""
    if sign not in ("\\preceq", "\\succeq", "\\leq", "\\geq"):
        return None
    leaves: list[Node] = []
    low, high = formula.args if sign in ("\\preceq", "\\leq") else formula.args[::-1]
    text = f"{_spelt(low, leaves)}≤{_spelt(high, leaves)}"
    for word, pattern in _BY_HESSIAN:
        if match := pattern.fullmatch(text):
            found = {k: leaves[ord(v) - _FIRST_LETTER] for k, v in match.groupdict().items()}
            is_scaled = "t" not in found or symbols(found["t"])[0].letter == "I"
            is_enough = word != "smooth" or "t" not in found or found["f"] in convex
            if is_scaled and is_enough and found["x"].data in universal:
                return Node("property", tuple(found[key] for key in "fc" if key in found), word)
    return None


def _spelt(node: Node, leaves: list[Node]) -> str:
    op, args = node.op, node.args
    if op == "symbol" or (op == "sub" and args[0].op == "symbol"):
        leaves += [node] * (node not in leaves)
        return chr(_FIRST_LETTER + leaves.index(node))
    if op == "sup" and (args[1].data in ("\\top", Symbol("T"))):
        return f"{_spelt(args[0], leaves)}'"
    inner = [_spelt(arg, leaves) for arg in args]
    if op == "sub" and inner[1] == "2":
        return inner[0]
    if op == "fence" and node.data in _BRACKETS:
        return ",".join(inner).join(_BRACKETS[node.data])
    if op == "add":
        return "+".join(inner).replace("+-", "-")
    if op in ("product", "apply") or (op == "binary" and node.data == "\\cdot"):
        return "".join(inner)
    if op in ("neg", "div", "sup"):
        return f"-{inner[0]}" if op == "neg" else {"div": "/", "sup": "^"}[op].join(inner)
    return node.data if op == "number" else "∇" if node.data == "nabla" else "?"


def minimized(node: Node, words: Collection[str]) -> Node | None:
    """The f of `min_x f(x)`, if the operator is one of `words` and x is unconstrained."""
    word, below = operator_of(node)
    if word not in words or (below is not None and not _is_everywhere(below)):
        return None
    operand = bare(node.args[1])
    if operand.op == "symbol":
        return operand
    call = call_of(operand)
    is_plain = call and len(call[1]) == 1 and call[1][0].op == "symbol"
    return call[0] if call and is_plain and call[0].op == "symbol" else None


def _is_everywhere(below: Node) -> bool:
    if below.op != "relation":
        return below.op == "symbol"
    space = below.args[1]
    base = space.args[0] if space.op == "sup" else space
    return below.data == ("\\in",) and base.op == "symbol" and base.data.letter == "R"


def lower_bound(value: Node, function: Node) -> tuple[Node, Symbol]:
    """`value <= f(x)`, and its x."""
    point = next(Symbol(x) for x in "xyzuvw" if Symbol(x) not in symbols(value, function))
    return relation(value, "\\leq", applied(function, node_of(point))), point


def subgradient(element: Node, space: Node) -> tuple[Node, Symbol] | None:
    """`f(x) + <g, y - x> <= f(y)` for `g \\in \\partial f(x)`, and its y."""
    operator, *arguments = space.args if space.op == "product" else (space,)
    if operator_of(operator) != ("partial", None):
        return None
    call = call_of(
        Node("product", (operator.args[1], *arguments)) if arguments else operator.args[1]
    )
    if call is None or len(call[1]) != 1:
        return None
    function, (at,) = call
    is_bold = any(symbol.is_bold for symbol in symbols(at))
    used = {symbol.letter for symbol in symbols(element, space)}
    point = next((Symbol(x, is_bold) for x in "yzuvwx" if x not in used), None)
    if point is None:
        return None
    step = Node("add", (node_of(point), Node("neg", (Node("fence", (at,), "("),))))
    tangent = Node("add", (applied(function, at), Node("fence", (element, step), "\\langle")))
    return relation(tangent, "\\leq", applied(function, node_of(point))), point


def monotone(operator: Node, *modulus: Node) -> tuple[Node, tuple[Symbol, ...]]:
    """`<F(x) - F(y), x - y> >= mu |x - y|^2`, and its points."""
    x, y = points = _points(operator, *modulus)
    step = _minus(node_of(x), node_of(y))
    change = _minus(applied(operator, node_of(x)), applied(operator, node_of(y)))
    least = Node("product", (*modulus, _squared_norm(step))) if modulus else number(0)
    return relation(Node("fence", (change, step), "\\langle"), "\\geq", least), points


def inequalities_of(said: Node) -> tuple[list[Node], tuple[Symbol, ...]]:
    """What a class says of any two points, and those points."""
    function, *constants = said.args
    points = _points(said)
    x, y = map(node_of, points)
    slope_x, slope_y = (
        applied(Node("apply", (Node("word", data="nabla"), function)), point) for point in (x, y)
    )
    tangent = (applied(function, x), Node("fence", (slope_x, _minus(y, x)), "\\langle"))
    half = [Node("fence", (Node("div", (c, number(2))),), "frac") for c in constants]
    curve = [Node("product", (each, _squared_norm(_minus(y, x)))) for each in half]
    model, value = Node("add", (*tangent, *curve)), applied(function, y)
    if said.data in ("convex", "strongly_convex"):
        return [relation(model, "\\leq", value)], points
    if said.data != "smooth":
        return [], points
    change, step = (
        Node("fence", (d,), "\\lVert") for d in (_minus(slope_x, slope_y), _minus(x, y))
    )
    bound = Node("product", (Node("fence", (constants[0],), "frac"), step))
    return [relation(change, "\\leq", bound), relation(value, "\\leq", model)], points


def _points(*nodes: Node) -> tuple[Symbol, ...]:
    used = {symbol.letter for symbol in symbols(*nodes)}
    return tuple(Symbol(x, True, ("any",)) for x in "xyzuvwabc" if x not in used)[:2]


def _minus(left: Node, right: Node) -> Node:
    return Node("add", (left, Node("neg", (right,))))


def _squared_norm(node: Node) -> Node:
    return Node("sup", (Node("fence", (node,), "\\lVert"), number(2)))


def applied(function: Node, point: Node) -> Node:
    return Node("product", (function, Node("fence", (point,), "(")))
