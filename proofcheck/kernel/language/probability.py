"""Translates the words of probability."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..errors import InputError, Rejected
from .binding import apply, bind, forall, fresh, integer_range, shifted
from .inference import Draft, built, combined, lifted
from .shapes import SCALAR
from .syntax import Node, bound_name, counted
from .terms import ZERO, Term, indicator, is_integer, make

if TYPE_CHECKING:
    from .names import Locals, Names

_RELATIONS = (
    "chain", "and", "or", "not", "member", "for", "forall", "exists", "eventually", "asymptotic",
)  # fmt: skip


def _event(formula: Term) -> Term:
    """1 where it holds and 0 elsewhere. A finite `for` becomes a product of these."""
    if formula.op != "forall":
        return indicator(formula)
    try:
        low, high = integer_range(formula)
    except Rejected:
        low, high = ZERO, None
    if high is None:
        raise InputError("an event may range over finitely many times: `for lo <= k <= hi`")
    low = low if is_integer(low) else -make("floor", -low)
    high = high if is_integer(high) else make("floor", high)
    k = fresh("integer")
    return make("prod", bind([k], _event(apply(formula.args[0], k).args[1])), low, high)


def event(names: Names, node: Node, local: Locals) -> Draft:
    return lifted(SCALAR, [names.relation(node, local)], _event, node.position)


def _mean_of(translate: Callable[[Names, Node, Locals], Draft]) -> Callable[..., Draft]:
    def mean(names: Names, node: Node, local: Locals) -> Draft:
        (inside,) = counted(node, 1)
        if inside.op != "given":
            return combined("E", [translate(names, inside, local)], node.position)
        body, time = inside.args
        if time.op in _RELATIONS:
            message = "what follows `|` is a time; for an event, divide by its probability"
            raise InputError(message, time.position)
        drafts = [translate(names, body, local), names.expression(time, local)]
        return combined("given", drafts, inside.position)

    return mean


def _first(names: Names, node: Node, local: Locals) -> Draft:
    """Its condition is a relation, or a number that is to differ from 0."""
    condition, index, *limits = counted(node, 4)
    word = condition.data if condition.op == "call" else None

    def body(node: Node, inner: Locals) -> Draft:
        is_relation = node.op in _RELATIONS or word in ("invertible", "defined")
        return event(names, node, inner) if is_relation else names.expression(node, inner)

    function = names.binder([bound_name(index)], [fresh("integer")], condition, local, body)
    drafts = [function, *(names.expression(limit, local) for limit in limits)]
    return combined("first", drafts, node.position)


def relation(names: Names, node: Node, local: Locals) -> Draft:
    if node.data != "independent" or len(node.args) != 1:
        drafts = [names.expression(arg, local) for arg in counted(node, 2)]
        return combined(node.data, drafts, node.position)
    (sequence,), k = node.args, fresh("integer")
    meaning = names.meaning(sequence.data, local) if sequence.op == "name" else None
    is_value = isinstance(meaning, Term) and not (
        meaning.op == "var" and meaning.data[1] in ("sequence", "process")
    )
    if sequence.op != "name" or is_value:
        raise InputError(
            "write `independent(X, Y)`, or `independent(z)` for a sequence", node.position
        )
    index = Node("name", sequence.position, data="@k")
    call = Node("call", sequence.position, (index,), sequence.data)
    following = built(names.expression(call, {**local, "@k": shifted(k, 1)}))
    return forall(k, make(">=", k, ZERO), make("independent_of", following, k))


WORDS: dict[str, Callable[[Names, Node, Locals], Draft]] = {
    "E": _mean_of(lambda names, node, local: names.expression(node, local)),
    "Pr": _mean_of(event),
    "first": _first,
}
