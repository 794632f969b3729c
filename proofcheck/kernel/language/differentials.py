"""Directional derivatives of terms of any shape.

The one invariant: where a term and its differential along h are both defined, the term is defined
near x, and (e(x + t*g) - e(x))/t tends to the differential as t falls to 0 and g tends to h. Such
derivatives obey the chain rule, and one that is linear in h is the derivative of e. So no rule
may drop a factor that could be undefined.
"""

from __future__ import annotations

from collections.abc import Callable

from .. import limits
from ..errors import Undecided
from .binding import apply, bind, fresh, only_if, shifted
from .derived import dot
from .entries import summed, unit
from .terms import (
    COMPARISONS,
    INFINITY,
    ONE,
    OPERATORS,
    ZERO,
    Differential,
    Term,
    gap,
    is_integer,
    make,
    number,
    zeros,
)

_NEVER_NEGATIVE = ("abs", "norm", "fro")


class Along:
    """Differentiates in `x` along `h`. Without `kinks`, a differential is undefined at each kink,
    and so is linear in `h`."""

    def __init__(self, x: Term, h: Term, kinks: bool) -> None:
        self._x, self._kinks = x, kinks
        self._done = {x: h}

    def varies(self, term: Term) -> bool:
        return self._x in term.free

    def __call__(self, term: Term) -> Term:
        if not self.varies(term):
            return zeros(term.shape)
        if term not in self._done:
            limits.spend(10)
            rule = OPERATORS[term.op].differential
            if rule is None:
                raise Undecided(f"`{term.op}` cannot be differentiated")
            self._done[term] = rule(term, self)
        return self._done[term]

    def with_kink(self, tie: Term, at_tie: Term, elsewhere: Term) -> Term:
        """`elsewhere` is undefined just where `tie` is zero."""
        is_tied = make("=", tie, zeros(tie.shape))
        return make("if", is_tied, at_tie, elsewhere) if self._kinks else elsewhere

    def require_fixed(self, *terms: Term) -> None:
        if any(map(self.varies, terms)):
            raise Undecided("an index or a function that varies cannot be differentiated")


def differential(function: Term, point: Term, direction: Term, kinks: bool) -> Term:
    x = fresh("real", function.args[0].shape)
    return apply(bind([x], Along(x, direction, kinks)(apply(function, x))), point)


def _given(needed: Term, value: Term) -> Term:
    return only_if(make("defined", needed), value)


def linear(term: Term, d: Along) -> Term:
    parts = [d(arg) for arg in term.args if term.op != "add" or d.varies(arg)]
    return make(term.op, *parts, data=term.data)


def bilinear(term: Term, d: Along) -> Term:
    u, v = term.args
    left = [make(term.op, d(u), v)] if d.varies(u) else []
    return make("add", *left, *([make(term.op, u, d(v))] if d.varies(v) else []))


def linear_in_first(term: Term, d: Along) -> Term:
    """An entry, or a finite sum or vector of terms."""
    first, *rest = term.args
    d.require_fixed(*rest)
    if INFINITY in rest:
        raise Undecided("a series cannot be differentiated term by term")
    if first.op != "lambda":
        return make(term.op, d(first), *rest)
    k = fresh("integer")
    return make(term.op, bind([k], d(apply(first, k))), *rest)


def product(term: Term, d: Along) -> Term:
    function, low, high = term.args
    d.require_fixed(low, high)
    if high is INFINITY:
        raise Undecided("an infinite product cannot be differentiated factor by factor")
    k = fresh("integer")
    before = make("prod", function, low, shifted(k, -1))
    after = make("prod", function, shifted(k, 1), high)
    return make("sum", bind([k], before * d(apply(function, k)) * after), low, high)


def chain(outer: Callable[[Term, Term], Term]) -> Differential:
    """For `outer(u, f(u))` the derivative f'(u), undefined on the boundary of the domain."""

    def rule(term: Term, d: Along) -> Term:
        if not term.is_scalar:
            raise Undecided(f"`{term.op}` of a matrix cannot be differentiated")
        return outer(term.args[0], term) * d(term.args[0])

    return rule


def quotient(term: Term, d: Along) -> Term:
    u, v = term.args
    above = [d(u) / v] if d.varies(u) else []
    return make("add", *above, *([-(d(v) / v * term)] if d.varies(v) else []))


def inverse(term: Term, d: Along) -> Term:
    return -(term * d(term.args[0]) * term)


def determinant(term: Term, d: Along) -> Term:
    (u,) = term.args
    return term * make("trace", make("inv", u) * d(u))


def power(term: Term, d: Along) -> Term:
    u, v = term.args
    if not u.is_scalar:
        return _matrix_power(u, v, d)
    if d.varies(v):
        return term * (d(v) * make("log", u) + v * d(u) / u)
    if v is number(2) and u.op in _NEVER_NEGATIVE:
        return v * dot(_euclidean(u), d(u.args[0]))
    slope = v * (u if v is number(2) else u ** shifted(v, -1)) * d(u)
    is_inside = is_integer(v) or u.op in _NEVER_NEGATIVE
    return slope if is_inside else only_if(make(">", u, ZERO), slope)


def _matrix_power(u: Term, v: Term, d: Along) -> Term:
    d.require_fixed(v)
    if v.op == "num" and v.data < 0:
        return d(make("inv", u) ** -v)
    if v.op == "num" and 1 <= v.data <= 8:
        return d(u if v is ONE else u * u ** shifted(v, -1))
    k = fresh("integer")
    total = make("sum", bind([k], u**k * d(u) * u ** (shifted(v, -1) - k)), ZERO, shifted(v, -1))
    return only_if(make("and", make(">=", v, ZERO), make("defined", d(u))), total)


def _euclidean(length: Term) -> Term:
    if length.op == "norm" and 1 not in length.args[0].shape:
        raise Undecided("the spectral norm cannot be differentiated")
    return length.args[0]


def length(term: Term, d: Along) -> Term:
    u = _euclidean(term)
    return d.with_kink(u, make(term.op, d(u)), dot(u, d(u)) / term)


def extreme(term: Term, d: Along) -> Term:
    u, v = term.args
    chosen = make("if", make(">" if term.op == "max" else "<", u, v), d(u), d(v))
    # The branch that is not taken must be continuous too.
    apart = make("and", make("!=", u, v), make("defined", d(u) + d(v)))
    return d.with_kink(u - v, make(term.op, d(u), d(v)), only_if(apart, chosen))


def floor(term: Term, d: Along) -> Term:
    (u,) = term.args
    return only_if(make("!=", term, u), _given(d(u), ZERO))


def choice(term: Term, d: Along) -> Term:
    condition, u, v = term.args
    chosen = make("if", condition, d(u), d(v))
    if not d.varies(condition):
        return chosen
    if condition.op not in COMPARISONS or not condition.args[0].is_scalar:
        raise Undecided("only an `if` on one comparison of scalars can be differentiated")
    tie = gap(condition)
    glued = only_if(make("and", make("=", u, v), make("=", d(u), d(v))), d(u))
    return _given(d(tie), d.with_kink(tie, glued, only_if(make("!=", tie, ZERO), chosen)))


def derivative(term: Term, d: Along) -> Term:
    """A derivative is made of the differentials along the unit directions, where they exist."""
    function, point = term.args
    rows, columns = point.shape

    def part(i: Term, j: Term) -> Term:
        direction = unit(i, rows) * make("transpose", unit(j, columns))
        slope = differential(function, point, direction, kinks=False)
        return slope * (make("transpose", direction) if term.op == "jacobian" else direction)

    whole = summed(rows, lambda i: summed(columns, lambda j: part(i, j)))
    # These must stay defined near x. Unlike a guard, a factor can be differentiated again.
    inner, moved = d(apply(function, point)), d(point)
    return d(whole) + ZERO * dot(inner, inner) * dot(moved, moved) * whole


def call(term: Term, d: Along) -> Term:
    function, u = term.args
    if function.data[1] != "function" or not term.is_scalar:
        raise Undecided("a map or a projection cannot be differentiated")
    return dot(make("grad", function, u), d(u))
