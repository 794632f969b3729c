"""Bound variables and substitution.

A lambda's variables are renamed by how deeply binders nest in its body. Terms that differ only in
such names are therefore one object, and no inner binder can capture an outer variable.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import count
from operator import mul

from ..errors import Rejected
from .shapes import SCALAR, Axis, Shape, extent, factors, resized
from .terms import (
    ONE,
    OVER_OUTCOMES,
    ZERO,
    Term,
    conjuncts,
    identity,
    is_integer,
    is_polynomial,
    make,
    number,
    subterms,
    variable,
    zeros,
)

_serial = count()
_TOTAL = ("num", "var", "I", "zeros", "add", "neg", "mul", "transpose", "blocks", "call")


def fresh(sort: str, shape: Shape = SCALAR) -> Term:
    """A variable that no text can name and no existing term contains."""
    # Padded, so that names sort in the order of their making, however many came before.
    return variable(f"?{next(_serial):012}", sort, shape)


def bind(variables: Sequence[Term], body: Term) -> Term:
    done = {
        old: variable(f"#{body.binders + index}", old.data[1], old.shape)
        for index, old in enumerate(variables)
    }
    # A part of an enclosing lambda's body, as an evaluator holds it, may have those names free.
    if not body.free.difference(variables).isdisjoint(done.values()):
        done = {old: fresh(old.data[1], old.shape) for old in variables}
    return make(
        "lambda", *[_renamed(part, frozenset(variables), done) for part in (*variables, body)]
    )


def _renamed(term: Term, variables: frozenset[Term], done: dict[Term, Term]) -> Term:
    if term not in done:
        if term.free.isdisjoint(variables):
            return term
        args = [_renamed(arg, variables, done) for arg in term.args]
        done[term] = make(term.op, *args, data=term.data)
    return done[term]


def apply(function: Term, *values: Term) -> Term:
    """The body of a lambda at the given values."""
    return substitute(function.args[-1], dict(zip(function.args[:-1], values, strict=True)))


def value_at(function: Term, point: Term) -> Term:
    """A function's variable or lambda at a point. It is undefined if the point is."""
    if function.op != "lambda":
        return make("call", function, point)
    value = apply(function, point)
    is_read = function.args[0] in subterms(function.args[1])
    if is_read or all(part.op in _TOTAL for part in subterms(point)):
        return value
    return make("if", make("defined", point), value, value)


def only_if(condition: Term, value: Term) -> Term:
    """The value where the condition holds. Elsewhere it is undefined."""
    return make("if", condition, value, (ONE if value.is_scalar else zeros(value.shape)) / ZERO)


def forall(bound: Term, guard: Term, body: Term) -> Term:
    """`body` is defined and holds for each value of `bound` where `guard` is defined and holds."""
    return make("forall", bind([bound], make("implies", guard, body)))


def between(low: Term, middle: Term, high: Term, comparison: str = "<=") -> Term:
    return make("and", make(comparison, low, middle), make(comparison, middle, high))


def integer_range(formula: Term) -> tuple[Term, Term | None]:
    """The limits of a formula `... for k >= low` or `... for low <= k <= high`."""
    if formula.op == "forall" and formula.args[0].args[0].data[1] == "integer":
        bound, implication = formula.args[0].args
        limits: dict[bool, list[Term]] = {True: [], False: []}
        for guard in conjuncts(implication.args[0]):
            if guard.op not in ("<=", ">="):
                break
            small, large = guard.args if guard.op == "<=" else guard.args[::-1]
            limit = small if large is bound else large
            if bound not in guard.args or bound in limit.free:
                break
            limits[large is bound].append(limit)
        else:
            if len(limits[True]) == 1 and len(limits[False]) <= 1:
                return limits[True][0], next(iter(limits[False]), None)
    raise Rejected("the formula does not range over `k >= low` or `low <= k <= high`")


def shifted(index: Term, offset: int) -> Term:
    """`index + offset`, folded into a literal last summand so that k + 1 - 1 is k."""
    *rest, last = index.args if index.op == "add" else (index,)
    if last.op != "num":
        return index + number(offset)
    total = number(last.data + offset)
    return make("add", *rest) if rest and total is ZERO else make("add", *rest, total)


def size_of(axis: Axis) -> Term:
    def of_part(size: str | int) -> Term:
        if isinstance(size, int):
            return number(size)
        return reduce(mul, (variable(name, "dim") for name in factors(size)))

    return make("add", *map(of_part, extent(axis)))


def _as_when_read(args: list[Term]) -> list[Term]:
    """A recurrence's arguments, with each previous value partitioned as its first value is."""
    count = sum(arg.op == "lambda" for arg in args)
    shapes = [first.shape for first in (args[2:3] if len(args) == 4 else args[count:-3])]
    if shapes == [previous.shape for previous in args[0].args[1:-1]]:
        return args
    variables = [fresh("integer"), *(fresh("real", shape) for shape in shapes)]
    return [*(bind(variables, apply(step, *variables)) for step in args[:count]), *args[count:]]


def substitute(
    term: Term, values: Mapping[Term, Term], sizes: Mapping[str, Axis] | None = None
) -> Term:
    """Replace variables by terms, sequences and functions by lambdas, and `dim` names by axes."""
    axes = sizes or {}
    done = dict(values)

    def reshaped(node: Term) -> Shape:
        return resized(node.shape[0], axes), resized(node.shape[1], axes)

    def replaced(node: Term) -> Term:
        if node.op == "lambda":
            renamed = {old: fresh(old.data[1], reshaped(old)) for old in node.args[:-1]}
            body = substitute(node.args[-1], {**values, **renamed}, axes)
            return bind(list(renamed.values()), body)
        if node.op in OVER_OUTCOMES:
            if any(x in values and values[x].is_random and not x.is_random for x in node.free):
                raise Rejected("a random value cannot stand for a fixed one under a mean")
        if node.op == "call":
            return value_at(*map(visit, node.args))
        if node.op == "apply" and visit(node.args[0]).op == "lambda":
            index = visit(node.args[1])
            value = apply(values[node.args[0]], index)
            bound, body = values[node.args[0]].args
            is_read = index.op == "first" and bound in subterms(body)
            if is_read or (is_integer(index) and is_polynomial(index)):
                return value
            # The index may be undefined or fractional, and then so must the result be.
            return only_if(make("=", make("floor", index), index), value)
        if node.op == "var" and node.data[1] == "dim" and node.data[0] in axes:
            return size_of(axes[node.data[0]])
        if node.op in ("I", "zeros"):
            return identity(reshaped(node)[0]) if node.op == "I" else zeros(reshaped(node))
        if node.op in ("recurrence", "coupled"):
            return make(node.op, *_as_when_read([*map(visit, node.args)]))
        if node.op in ("diff", "jacobian"):  # as when read, the variable has the point's partition
            function, point = map(visit, node.args)
            if function.args[0].shape != point.shape:
                y = fresh("real", point.shape)
                return make(node.op, bind([y], apply(function, y)), point)
        return make(node.op, *map(visit, node.args), data=node.data) if node.args else node

    def visit(node: Term) -> Term:
        if node not in done:
            done[node] = node if not axes and node.free.isdisjoint(values) else replaced(node)
        return done[node]

    result = visit(term)
    done.clear()  # the functions above refer to each other, and so outlive this call
    return result
