"""Translates `oo` and `-oo`, which are no terms: a range from `-oo`, and a relation with either."""

from __future__ import annotations

from ..errors import InputError
from .binding import apply, bind, forall, fresh
from .syntax import Node
from .terms import INFINITY, ONE, TRUE, ZERO, Term, make

_JOINTS = {"sum": "add", "integral": "add", "prod": "mul", "sup": "max", "inf": "min"}


def direction(node: Node) -> int:
    """1 for `oo`, -1 for `-oo`, and otherwise 0."""
    if node.op == "neg":
        return -direction(node.args[0])
    return int((node.op, node.data) == ("name", "oo"))


def from_below(op: str, function: Term, high: Term) -> Term:
    """A range from -oo is its mirror image. One over the whole line is its two halves."""
    x = fresh(function.args[0].data[1])
    mirrored = bind([x], apply(function, -x))
    if high is not INFINITY:
        half = make(op, mirrored, -high, INFINITY)
        return -half if op == "root" else half
    if op == "root":
        raise InputError("a `root` needs one finite end")
    below = make(op, mirrored, ZERO if op == "integral" else ONE, INFINITY)
    return make(_JOINTS[op], below, make(op, function, ZERO, INFINITY))


def compared(term: Term, sign: str, towards: int) -> Term:
    """`term < oo` and `term > -oo` say that it is defined, and `term = oo` that it diverges so."""
    if sign == ("<" if towards > 0 else ">") and term.is_scalar:
        return make("defined", term)
    is_endless = term.op in ("sum", "prod", "integral") and term.args[2] is INFINITY
    if sign != "=" or not term.is_scalar or not (is_endless or term.op == "limit"):
        raise InputError(
            "write `e < oo` or `e > -oo`; only a limit or a range up to `oo` may equal `oo`"
        )
    level, end = fresh("real"), fresh("real" if term.op == "integral" else "integer")
    value = make(term.op, *term.args[:2], end) if is_endless else apply(term.args[0], end)
    is_past = make(">=" if towards > 0 else "<=", value, level)
    if term.op != "integral":
        return forall(level, TRUE, make("eventually", bind([end], is_past)))
    start = fresh("real")
    return forall(
        level, TRUE, make("exists", bind([start], forall(end, make(">=", end, start), is_past)))
    )
