"""SymPy's guesses at what a sum comes to. Each is proved by induction before it is used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from operator import mul

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.core.function import AppliedUndef

from ...kernel.errors import Undecided
from ...kernel.language.binding import substitute
from ...kernel.language.terms import ONE, ZERO, Term, make, number, subterms
from ..work import spend
from .families import OPAQUE, at, index_of

_FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "factorial": sympy.factorial}


def paid(expression: sympy.Expr, price: int) -> sympy.Expr:
    """For a call of SymPy, which cannot be stopped. Its work grows faster than its input."""
    size = int(sympy.count_ops(expression))
    spend(price * (2 + size + size**2 // 20))
    return expression


class Bridge:
    """Terms to SymPy and back. A part that is free of `varying` is one symbol."""

    def __init__(self, varying: Sequence[Term]) -> None:
        self._varying = varying
        self._names: dict[Term, str] = {}

    def _name(self, term: Term) -> str:
        return self._names.setdefault(term, f"x{len(self._names)}")

    def expression(self, term: Term) -> sympy.Expr:
        op, args = term.op, term.args
        if op == "num":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        varies = any(part in self._varying for part in subterms(term))
        if op in OPAQUE and varies and term not in self._varying:
            family = at(term, ZERO)
            if family.free.isdisjoint(self._varying):
                return sympy.Function(self._name(family))(self.expression(index_of(term)))
        if op in ("add", "neg", "mul") and all(arg.is_scalar for arg in args):
            parts = list(map(self.expression, args))
            return -parts[0] if op == "neg" else (sympy.Add if op == "add" else sympy.Mul)(*parts)
        if varies and term not in self._varying:
            if op in _FUNCTIONS:
                return _FUNCTIONS[op](self.expression(args[0]))
            if op == "sqrt":
                return sympy.sqrt(self.expression(args[0]))
            if op == "div":
                return self.expression(args[0]) / self.expression(args[1])
            if op == "pow":
                return self._whole(args[0]) ** self.expression(args[1])
            k = self._varying[0]
            return sympy.Function(self._name(term))(self.expression(k))
        if op == "div" and args[1] is not ZERO:
            return self.expression(args[0]) / self.expression(args[1])
        return sympy.Symbol(self._name(term), positive=True)

    def _whole(self, base: Term) -> sympy.Expr:
        """A constant base stays in one piece, so that its powers keep their form."""
        if base.op == "num" or not base.free.isdisjoint(self._varying) or base in self._varying:
            return self.expression(base)
        return sympy.Symbol(self._name(base), positive=True)

    def term(self, expression: sympy.Expr) -> Term:
        if expression.is_Rational:
            return number(Fraction(int(expression.p), int(expression.q)))
        terms = {name: term for term, name in self._names.items()}
        if expression.is_Symbol:
            return terms[expression.name]
        args = [self.term(arg) for arg in expression.args]
        if isinstance(expression, AppliedUndef):
            meaning = terms[expression.name]
            if self._varying[0] in meaning.free:
                return substitute(meaning, {self._varying[0]: args[0]})
            return at(meaning, args[0])
        if expression.is_Add:
            return make("add", *args)
        if expression.is_Mul:
            return reduce(mul, args)
        if expression.is_Pow:
            if expression.base.is_Rational and expression.exp.could_extract_minus_sign():
                return ONE / args[0] ** self.term(-expression.exp)
            if expression.exp.is_Rational and expression.exp < 0:
                return ONE / self.term(1 / expression)
            return make("sqrt", args[0]) if expression.exp == sympy.S.Half else args[0] ** args[1]
        for name, function in _FUNCTIONS.items():
            if isinstance(expression, function):
                return make(name, *args)
        raise Undecided("a guess has a function that the language lacks")


def weights_in(subject: Term, sums: Sequence[Term]) -> list[Term] | None:
    """The coefficient of each sum, if the subject is linear in them."""
    bridge = Bridge(sums)
    whole, symbols = bridge.expression(subject), list(map(bridge.expression, sums))
    slopes = [whole.diff(symbol) for symbol in symbols]
    if any(slope.has(*symbols, AppliedUndef) for slope in slopes):
        return None
    return list(map(bridge.term, slopes))


def ratio_of(summand: Term, other: Term, k: Term) -> Term | None:
    """The factor, free of k, by which the first summand exceeds the second."""
    bridge = Bridge([k])
    quotient = bridge.expression(summand) / bridge.expression(other)
    ratio = sympy.powsimp(sympy.factor(paid(quotient, 400)))
    return None if ratio.has(bridge.expression(k), sympy.nan, sympy.zoo) else bridge.term(ratio)


def integral_of(integrand: Term, x: Term) -> Term | None:
    bridge = Bridge([x])
    area = _integral(bridge.expression(integrand), bridge.expression(x))
    with suppress(Undecided):
        return None if area is None else bridge.term(area)
    return None


def _integral(integrand: sympy.Expr, x: sympy.Expr) -> sympy.Expr | None:
    area = sympy.integrate(paid(integrand, 5000), x, meijerg=False, heurisch=False)
    return None if area.has(sympy.Integral, sympy.Piecewise) else area


def antidifferences(summand: Term, k: Term, known: Sequence[Term]) -> list[tuple[Term, bool]]:
    """Terms F for which F(k) - F(k - 1) may be at most the summand, and whether it equals it.
    `known` are terms in k that are not negative."""
    bridge = Bridge([k])
    index, whole = bridge.expression(k), bridge.expression(summand)
    orders = list(map(bridge.expression, known))
    rests = [whole, *_lessened(whole, orders)]
    rests += [second for first in rests[1:3] for second in _lessened(first, orders, index)]
    guesses: dict[Term, bool] = {}
    for rest in rests:
        for closed, is_exact in _of_expression(rest, index):
            with suppress(Undecided):
                guesses.setdefault(bridge.term(closed), is_exact and rest is whole)
    return list(guesses.items())


def _lessened(
    summand: sympy.Expr, orders: Sequence[sympy.Expr], k: sympy.Expr | None = None
) -> Iterator[sympy.Expr]:
    """The summand less a multiple of an order that cancels one of its unknown parts.
    With `k`, the parts that telescope stay."""
    own = _by_shape(summand, AppliedUndef)
    kept = [] if k is None else [shape.subs(k, k + d) for shape in own for d in (1, -1)]
    for order in orders:
        theirs = _by_shape(order, AppliedUndef)
        shared = [s for s in own if s in theirs and s.has(AppliedUndef) and s not in kept]
        yield from (summand - own[shape] / theirs[shape] * order for shape in shared[:1])


def _by_shape(expression: sympy.Expr, k: sympy.Expr) -> dict[sympy.Expr, sympy.Expr]:
    """The coefficient of each part that depends on k, which may also be a class of functions."""
    parts: dict[sympy.Expr, sympy.Expr] = {}
    for piece in _summands(expression):
        coefficient, shape = piece.as_independent(k, as_Add=False)
        parts[shape] = parts.get(shape, 0) + coefficient
    return {shape: total for shape, total in parts.items() if sympy.cancel(paid(total, 200)) != 0}


def _summands(expression: sympy.Expr) -> list[sympy.Expr]:
    """Multiplies out, but not inside a denominator, an exponent or an argument."""
    if expression.is_Add:
        return [piece for arg in expression.args for piece in _summands(arg)]
    if expression.is_Mul:
        choices = product(*map(_summands, expression.args))
        return [paid(sympy.Mul(*choice), 20) for choice in choices]
    return [expression]


def _of_expression(summand: sympy.Expr, k: sympy.Expr) -> list[tuple[sympy.Expr, bool]]:
    parts = _by_shape(summand, k)
    closed, is_exact, rest = sympy.S.Zero, True, sympy.S.Zero
    for shape in list(parts):
        earlier = shape.subs(k, k - 1)
        if shape in parts and earlier in parts and earlier != shape:
            coefficient = parts.pop(earlier)
            closed -= coefficient * shape
            parts[shape] = sympy.cancel(parts[shape] + coefficient)
    for shape, coefficient in parts.items():
        if coefficient != 0 and shape.has(AppliedUndef):
            is_exact = False
        elif coefficient != 0 and (factor := _gosper(shape, k)) is not None:
            closed += coefficient * sympy.factor(factor.subs(k, k + 1)) * shape.subs(k, k + 1)
        else:
            rest += coefficient * shape
    if rest == 0:
        return [(closed, is_exact)]
    area = _integral(rest, k)
    areas = [] if area is None else [area.subs(k, k + shift) for shift in (0, 1, sympy.S.Half)]
    # The tail of a series that falls fast is below a multiple of its last term.
    tails = [] if areas else [-rest, -rest / k, -2 * rest, -k * rest]
    return [(closed + guess, False) for guess in (*areas, 0, *tails)]


def _gosper(shape: sympy.Expr, k: sympy.Expr) -> sympy.Expr | None:
    if shape == 1:
        return k
    try:
        return gosper_term(paid(shape, 5000), k)
    except sympy.polys.polyerrors.BasePolynomialError:
        return None
