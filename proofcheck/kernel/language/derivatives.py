"""Symbolic derivatives of scalar terms.

The one invariant: on an interval where a term is defined, it is differentiable at each point where
its derivative, as a term, is defined, and that term gives the slope.
"""

from __future__ import annotations

from functools import cache

from .. import limits
from ..errors import Undecided
from .binding import shifted
from .terms import ONE, ZERO, Term, make, number, subterms


def _times(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return ZERO
    return right if left is ONE else left if right is ONE else left * right


def _total(*summands: Term) -> Term:
    kept = [summand for summand in summands if summand is not ZERO]
    return make("add", *kept) if kept else ZERO


def derivative(term: Term, x: Term) -> Term:
    @cache
    def slope(node: Term) -> Term:
        limits.spend(10)
        if node is x or x not in node.free:
            return ONE if node is x else ZERO
        op, args = node.op, node.args
        smooth = ("add", "neg", "mul", "div", "inv", "pow", "sqrt", "exp", "log", "abs")
        if op not in smooth or not all(arg.is_scalar for arg in args):
            raise Undecided(f"`{op}` cannot be differentiated here")
        u, v = args[0], args[-1]
        if op == "add":
            return _total(*map(slope, args))
        if op == "neg":
            return -slope(u)
        if op == "mul":
            return _total(_times(slope(u), v), _times(u, slope(v)))
        if op == "div":
            return _total(_times(slope(u), ONE / v), -_times(slope(v), node / v))
        if op == "pow" and x in v.free:
            return _times(node, _total(_times(slope(v), make("log", u)), _times(slope(u), v / u)))
        if op == "pow":
            lower = u if v is number(2) else u ** shifted(v, -1)
            return _times(_times(v, lower), slope(u))
        outer = {
            "inv": -node / u,
            "sqrt": ONE / (number(2) * node),
            "exp": node,
            "log": ONE / u,
            "abs": u / node,
        }
        return _times(outer[op], slope(u))

    return slope(term)


def continuity_conditions(term: Term, x: Term) -> list[Term]:
    """With these, a term that has a derivative is continuous wherever it is defined.

    Only a varying exponent needs one, since 0^x jumps at 0.
    """
    powers = (part for part in subterms(term) if part.op == "pow" and x in part.args[1].free)
    return [make(">", power.args[0], ZERO) for power in powers]
