"""Translates the words whose arguments are not all expressions: functions, sets, sizes, binders."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from .. import limits
from ..errors import InputError
from . import probability
from .binding import bind, fresh
from .inference import Draft, built, combined, lifted, unify
from .shapes import SCALAR, Shape
from .syntax import Node, bound_name, counted
from .terms import (
    ONE,
    OPERATORS,
    RANDOM_RELATIONS,
    TAKES_FUNCTION,
    ZERO,
    Term,
    identity,
    input_shape,
    make,
    zeros,
)

if TYPE_CHECKING:
    from .names import Locals, Names

_NEEDS = {
    "grad": (("differentiable", "smooth"), "differentiable; add `differentiable` or `smooth(L)`"),
    "prox": (("convex", "strongly_convex"), "convex; add `convex`"),
}


def point(names: Names, node: Node, local: Locals, shape: Shape) -> Draft:
    """An argument of a function, where a plain 0 is the origin."""
    draft = names.expression(node, local)
    unify(draft.shape, shape)
    return zeros(shape) if draft is ZERO else draft


def _variable(names: Names, node: Node, local: Locals, sort: str) -> Term | None:
    meaning = names.meaning(node.data, local) if node.op == "name" else None
    is_one = isinstance(meaning, Term) and meaning.op == "var" and meaning.data[1] == sort
    return meaning if is_one and isinstance(meaning, Term) else None


def _function(names: Names, node: Node, local: Locals, at: Node | None) -> Term:
    """A declared function, a `let` of one parameter, or `y : n -> body`."""
    if declared := _variable(names, node, local, "function"):
        return declared
    shape: Shape
    if node.op == "lambda":
        name, body, shape = node.data, node.args[1], (names.size(node.args[0], local), 1)
    elif node.op == "name" and len(getattr(names.meaning(node.data, local), "parameters", ())) == 1:
        if at is None:
            message = f"nothing gives the size of the argument; write `y : n -> {node.data}(y)`"
            raise InputError(message, node.position)
        name, shape = "y" if node.data != "y" else "x", built(names.expression(at, local)).shape
        body = Node("call", node.position, (Node("name", node.position, data=name),), node.data)
    else:
        raise InputError("expected the name of a function", node.position)
    return built(names.binder([name], [fresh("real", shape)], body, local, names.expression))


def of_function(names: Names, node: Node, local: Locals) -> Draft:
    op, (place, points) = node.data, TAKES_FUNCTION[node.data]
    args = counted(node, OPERATORS[op].arguments or 0)
    function = _variable(names, args[0], local, "set") if op == "projection" else None
    function = function or _function(
        names, args[place], local, args[points[-1]] if points else None
    )
    if op in _NEEDS and function.op == "var" and names.is_of_statement:
        properties, advice = _NEEDS[op]
        if not any((name, function) in names.properties for name in properties):
            message = f"`{function.data[0]}` is not known to be {advice} to its declaration"
            raise InputError(message, node.position)
    drafts: list[Draft] = []
    for index, arg in enumerate(args):
        if index in points:
            drafts.append(point(names, arg, local, input_shape(function)))
        else:
            drafts.append(function if index == place else names.expression(arg, local))
    return combined(op, drafts, node.position)


def _projected(names: Names, region: Node, at: Node, local: Locals) -> tuple[Draft, Draft]:
    projection = _variable(names, region, local, "set")
    if projection is None:
        raise InputError("expected the name of a set", region.position)
    x = point(names, at, local, input_shape(projection))
    return combined("call", [projection, x], at.position), x


def _projection(names: Names, node: Node, local: Locals) -> Draft:
    region, at = counted(node, 2)
    return _projected(names, region, at, local)[0]


def membership(names: Names, node: Node, local: Locals) -> Draft:
    return combined("=", _projected(names, node.args[1], node.args[0], local), node.position)


def entry(names: Names, node: Node, local: Locals) -> Draft:
    matrix, *indices = (built(names.expression(arg, local)) for arg in node.args)
    if len(indices) == 1 and 1 in matrix.shape:
        indices = [indices[0], ONE] if matrix.shape[1] == 1 else [ONE, indices[0]]
    if len(indices) != 2:
        raise InputError("an entry is `x[i]` of a vector, or `A[i, j]`", node.position)
    return combined("entry", [matrix, *indices], node.position)


def _unit(names: Names, node: Node, local: Locals) -> Draft:
    index, size = counted(node, 2)
    drafts = [names.expression(index, local), identity(names.size(size, local))]
    return combined("unit", drafts, node.position)


def _entries(names: Names, node: Node, local: Locals) -> Draft:
    body, index, size = counted(node, 3)
    function = names.binder([bound_name(index)], [fresh("integer")], body, local, names.expression)
    return combined("entries", [function, identity(names.size(size, local))], node.position)


def _ones(names: Names, node: Node, local: Locals) -> Draft:
    sizes = counted(node, 2 if len(node.args) > 1 else 1)
    column, *row = (make("ones", identity(names.size(size, local))) for size in sizes)
    return column * make("transpose", row[0]) if row else column


def _derivative(function: Term, point: Term, is_jacobian: bool = False) -> Term:
    @cache
    def order(term: Term) -> int:
        limits.spend(1 + len(term.args))
        return (term.op in ("diff", "jacobian")) + max(map(order, term.args), default=0)

    if max(order(function), order(point)) >= limits.DERIVATIVES:
        raise InputError(f"derivatives nest at most {limits.DERIVATIVES} deep")
    is_jacobian |= not (function.is_scalar or point.is_scalar)
    return make("jacobian" if is_jacobian else "diff", function, point)


def _diff(names: Names, node: Node, local: Locals) -> Draft:
    if len(node.args) == 3:
        raise InputError("a higher derivative is written `diff(diff(e, x), x)`", node.position)
    body, variable = counted(node, 2)
    name = bound_name(variable)
    x = built(names.expression(variable, local))
    is_free = x.op == "var" and x.data[1] == "real"
    if not (is_free or (name in local and x.op != "var")):
        message = (
            f"the entries of `{name}` must vary freely: declare it `real`, `vector` or `matrix`"
        )
        raise InputError(f"{message}, and not symmetric, definite or random", variable.position)
    if name in local:
        if is_free:  # as in `D(x^2, x)`, after `let D(e, y) = diff(e, y)`
            others = {other: value for other, value in local.items() if other != name}
            names.require_one_dependence(x, ZERO, body, others)
        function = built(
            names.binder([name], [fresh("real", x.shape)], body, local, names.expression)
        )
    else:  # it is bound inside the `let`s too
        value = built(names.expression(body, local))
        names.require_one_dependence(x, value, body, local)
        function = bind([x], value)
        names.bound_names.setdefault(function, [name])
    return lifted(SCALAR, [function, x], _derivative, node.position)


def _diff_at(names: Names, node: Node, local: Locals) -> Draft:
    body, variable, at = counted(node, 3)
    point = built(names.expression(at, local))
    bound = [bound_name(variable)], [fresh("real", point.shape)]
    function = built(names.binder(*bound, body, local, names.expression))
    build = partial(_derivative, is_jacobian=node.data == "jacobian")
    return lifted(SCALAR, [function, point], build, node.position)


def _coupled(names: Names, node: Node, local: Locals) -> Draft:
    """`coupled(start, which, index, t, p1, first1, step1, p2, first2, step2, ...)`"""
    ends, rest = node.args[:3], counted(node, max(7, len(node.args) // 3 * 3 + 1))[4:]
    firsts = [built(names.expression(arg, local)) for arg in rest[1::3]]
    bound = [bound_name(arg) for arg in (node.args[3], *rest[::3])]
    variables = [fresh("integer"), *(fresh("real", first.shape) for first in firsts)]
    steps = [names.binder(bound, variables, step, local, names.expression) for step in rest[2::3]]
    drafts = [*steps, *firsts, *(names.expression(arg, local) for arg in ends)]
    return combined("coupled", drafts, node.position)


def asymptotic(names: Names, node: Node, local: Locals) -> Draft:
    """`e = O(g) as k -> oo`, where the right side may have further summands."""
    body, name, position = node.args[0], node.data, node.position
    if body.op == "and":
        parts = [asymptotic(names, node._replace(args=(part,)), local) for part in body.args]
        return combined("and", parts, position)
    is_equation = body.op == "chain" and [sign.text for sign in body.data] == ["="]
    right = body.args[1] if is_equation else body
    *others, last = right.args if right.op == "add" else (right,)
    word = last.data.removeprefix("@") if last.op == "call" else None
    if not is_equation or word not in ("O", "o"):
        raise InputError(f"write `e = O(g) as {name} -> oo`, or likewise with `o`", position)
    if last.data == name or names.meaning(last.data, local) is not None:
        raise InputError(f"`{word}` is your own name here; write `@{word}`", last.position)
    subtracted = (Node("neg", other.position, (other,)) for other in others)
    small = Node("add", position, (body.args[0], *subtracted))
    k = names.ranging(name, local, position)
    sides = (small, *counted(last, 1))
    functions = [names.binder([name], [k], side, local, names.expression) for side in sides]
    op = "big_o" if word == "O" else "little_o"
    return lifted(SCALAR, functions, lambda *terms: make(op, *terms), position)


def _order_of_growth(names: Names, node: Node, local: Locals) -> Draft:
    message = f"`{node.data}(...)` ends an equation, as in `e = {node.data}(g) as k -> oo`"
    raise InputError(message, node.position)


WORDS: dict[str, Callable[[Names, Node, Locals], Draft]] = {
    **dict.fromkeys(TAKES_FUNCTION, of_function),
    **dict.fromkeys(("O", "o"), _order_of_growth),
    **probability.WORDS,
    **dict.fromkeys(RANDOM_RELATIONS, probability.relation),
    "proj": _projection,
    "unit": _unit,
    "entries": _entries,
    "ones": _ones,
    "diff": _diff,
    "diff_at": _diff_at,
    "jacobian": _diff_at,
    "coupled": _coupled,
}
