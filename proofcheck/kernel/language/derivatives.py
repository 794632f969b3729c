"""Symbolic derivatives of scalar terms.

The one invariant: on an interval where a term is defined, it is differentiable at each point where
its derivative, as a term, is defined, and that term gives the slope.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from .. import limits
from ..errors import Undecided
from .binding import shifted
from .terms import ONE, OPERATORS, ZERO, Derivative, Slope, Term, make, number, subterms


def derivative(term: Term, x: Term) -> Term:
    @cache
    def slope(node: Term) -> Term:
        limits.spend(10)
        if node is x or x not in node.free:
            return ONE if node is x else ZERO
        rule = OPERATORS[node.op].derivative
        if rule is None or not all(arg.is_scalar for arg in node.args):
            raise Undecided(f"`{node.op}` cannot be differentiated here")
        return rule(node, slope, x)

    return slope(term)


def continuity_conditions(term: Term, x: Term) -> list[Term]:
    """With these, a term that has a derivative is continuous wherever it is defined.

    Only a varying exponent needs one, since 0^x jumps at 0.
    """
    powers = (part for part in subterms(term) if part.op == "pow" and x in part.args[1].free)
    return [make(">", power.args[0], ZERO) for power in powers]


def _times(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return ZERO
    return right if left is ONE else left if right is ONE else left * right


def _total(*summands: Term) -> Term:
    kept = [summand for summand in summands if summand is not ZERO]
    return make("add", *kept) if kept else ZERO


def chain_rule(outer: Callable[[Term, Term], Term]) -> Derivative:
    """For a continuous f, with `outer(u, f(u))` the derivative f'(u)."""
    return lambda node, slope, _: _times(outer(node.args[0], node), slope(node.args[0]))


def sum_rule(node: Term, slope: Slope, x: Term) -> Term:
    return _total(*map(slope, node.args))


def negative_rule(node: Term, slope: Slope, x: Term) -> Term:
    return -slope(node.args[0])


def product_rule(node: Term, slope: Slope, x: Term) -> Term:
    u, v = node.args
    return _total(_times(slope(u), v), _times(u, slope(v)))


def quotient_rule(node: Term, slope: Slope, x: Term) -> Term:
    u, v = node.args
    return _total(_times(slope(u), ONE / v), -_times(slope(v), node / v))


def power_rule(node: Term, slope: Slope, x: Term) -> Term:
    u, v = node.args
    if x in v.free:
        return _times(node, _total(_times(slope(v), make("log", u)), _times(slope(u), v / u)))
    lower = u if v is number(2) else u ** shifted(v, -1)
    return _times(_times(v, lower), slope(u))
