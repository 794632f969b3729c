"""SymPy's guesses at antiderivatives and limits. The kernel checks each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import sympy
from sympy.core.function import AppliedUndef
from sympy.polys.polyerrors import BasePolynomialError

from ...kernel.errors import Undecided
from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.terms import ONE, Term, make
from ...kernel.rules.quotients import HIGHEST_ORDER
from ..induction.closed_forms import Bridge, paid

_NAMES = ("exp", "log", "sqrt", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")
_FUNCTIONS = {name: getattr(sympy, name) for name in _NAMES}
_NO_NUMBERS = (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.AccumBounds, sympy.I)
_PRICE = 4000
_MOST_FOR_AN_ANSATZ = 10  # operations; past that, SymPy's heuristic may take minutes


class _Reals(Bridge):
    """Constants are taken apart too, since a guess depends on their form. Each variable is
    positive, which spares SymPy its cases; the kernel's conditions do not assume that."""

    def expression(self, term: Term) -> sympy.Expr:
        if term.op == "pi":
            return sympy.pi
        if all(arg.is_scalar for arg in term.args):
            if term.op in _FUNCTIONS:
                return _FUNCTIONS[term.op](self.expression(term.args[0]))
            if term.op == "pow":
                return self.expression(term.args[0]) ** self.expression(term.args[1])
        return super().expression(term)

    def term(self, expression: sympy.Expr) -> Term:
        if expression is sympy.pi or expression is sympy.E:
            return make("pi") if expression is sympy.pi else make("exp", ONE)
        name = type(expression).__name__
        if name in _FUNCTIONS:
            return make(name, self.term(expression.args[0]))
        if expression.has(*_NO_NUMBERS, sympy.Integral, sympy.Piecewise, sympy.RootSum):
            raise Undecided("a guess has no closed form")
        return super().term(expression)


@contextmanager
def _may_fail() -> Iterator[None]:
    with suppress(Undecided, BasePolynomialError, NotImplementedError, sympy.PoleError):
        yield


def _function(bridge: _Reals, x: Term, expression: sympy.Expr) -> Term:
    return bind([x], bridge.term(expression))


def is_rational(function: Term) -> bool:
    x = fresh("real")
    bridge = _Reals([x])
    return bool(bridge.expression(apply(function, x)).is_rational_function(bridge.expression(x)))


def antiderivative_of(function: Term) -> Term | None:
    x = fresh("real")
    bridge = _Reals([x])
    symbol, body = bridge.expression(x), bridge.expression(apply(function, x))
    if body.has(AppliedUndef):
        return None
    with _may_fail():
        if body.is_rational_function(symbol):
            body = sympy.factor(paid(body, 400))
        ansatz = None if sympy.count_ops(body) <= _MOST_FOR_AN_ANSATZ else False
        area = sympy.integrate(
            paid(body, _PRICE), symbol, meijerg=False, heurisch=ansatz, conds="none"
        )
        return _function(bridge, x, area)
    return None


def limit_at(function: Term, end: Term | None, side: str) -> Term | None:
    """`end` is None for infinity. The limit is taken from above if `side` is `+`."""
    x = fresh("real")
    bridge = _Reals([x])
    symbol, body = bridge.expression(x), bridge.expression(apply(function, x))
    place = sympy.oo if end is None else bridge.expression(end)
    with _may_fail():
        return bridge.term(sympy.limit(paid(body, _PRICE), symbol, place, side))
    return None


class Quotient(NamedTuple):
    """The terms of a limit are outer(above(1/k)/below(1/k))."""

    above: Term
    below: Term
    outer: Term
    order: int
    ratio: Term


def _in_one_fraction(expression: sympy.Expr) -> sympy.Expr:
    """And so is each argument, which clears the 1/t inside it."""
    if expression.is_Atom:
        return expression
    whole = expression.func(*map(_in_one_fraction, expression.args))
    return sympy.together(whole) if whole.is_Add else whole


def quotient_of(limit: Term) -> Quotient | None:
    t = fresh("real")
    bridge = _Reals([t])
    symbol, body = bridge.expression(t), apply(limit.args[0], ONE / t)
    outer: Callable[[Term], Term] = lambda u: u  # noqa: E731
    if body.op == "pow" and t in body.args[1].free:
        body, outer = body.args[1] * make("log", body.args[0]), lambda u: make("exp", u)
    whole = bridge.expression(body)
    if whole.has(AppliedUndef, sympy.factorial):
        return None
    with _may_fail():
        top, bottom = parts = sympy.fraction(_in_one_fraction(paid(whole, 400)))
        for order in range(HIGHEST_ORDER + 1):
            high, low = top.subs(symbol, 0), bottom.subs(symbol, 0)
            if high.has(*_NO_NUMBERS) or low.has(*_NO_NUMBERS):
                return None
            if sympy.expand(low) != 0:
                above, below = (_function(bridge, t, part) for part in parts)
                ratio = bridge.term(sympy.cancel(high / low))
                return Quotient(above, below, bind([t], outer(t)), order, ratio)
            if sympy.expand(high) != 0:
                return None
            top, bottom = (paid(part, 200).diff(symbol) for part in (top, bottom))
    return None
