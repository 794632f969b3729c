"""What each named relation says. The rule `definition` passes between the two.

A function is a variable or a lambda. A closed convex set is held as its projection.
"""

from __future__ import annotations

from collections.abc import Callable

from .binding import apply, between, bind, forall, fresh, value_at
from .terms import ONE, TRUE, ZERO, Term, input_shape, make, number


def inner(left: Term, right: Term) -> Term:
    return left * right if left.is_scalar else make("transpose", left) * right


def length(term: Term) -> Term:
    return make("abs" if term.is_scalar else "norm", term)


def _everywhere(f: Term, body: Callable[[Term], Term]) -> Term:
    y = fresh("real", input_shape(f))
    return forall(y, TRUE, body(y))


def _at_all_pairs(f: Term, body: Callable[[Term, Term], Term]) -> Term:
    return _everywhere(f, lambda x: _everywhere(f, lambda y: body(x, y)))


def _below_chords(f: Term, mu: Term | None) -> Term:
    def body(x: Term, y: Term) -> Term:
        t = fresh("real")
        chord = t * value_at(f, x) + (ONE - t) * value_at(f, y)
        if mu is not None:
            chord = chord - mu / number(2) * t * (ONE - t) * inner(x - y, x - y)
        below = make("<=", value_at(f, t * x + (ONE - t) * y), chord)
        return forall(t, between(ZERO, t, ONE), below)

    return _at_all_pairs(f, body)


def convex(f: Term) -> Term:
    return _below_chords(f, None)


def strongly_convex(f: Term, mu: Term) -> Term:
    return _below_chords(f, mu)


def differentiable(f: Term) -> Term:
    return _everywhere(f, lambda y: make("defined", make("grad", f, y)))


def smooth(f: Term, bound: Term) -> Term:
    at_pair = PAIRWISE["lipschitz"]
    return _at_all_pairs(
        f, lambda x, y: at_pair(x, make("grad", f, x), y, make("grad", f, y), bound)
    )


def subgradient(g: Term, f: Term, x: Term) -> Term:
    return _everywhere(f, lambda y: make(">=", value_at(f, y), value_at(f, x) + inner(g, y - x)))


def minimizer(x: Term, f: Term) -> Term:
    return _everywhere(f, lambda y: make(">=", value_at(f, y), value_at(f, x)))


# What a class of maps asks of any two points x and y, with values u and v.
PAIRWISE: dict[str, Callable[..., Term]] = {
    "lipschitz": lambda x, u, y, v, c: make("<=", length(u - v), c * length(x - y)),
    "monotone": lambda x, u, y, v: make(">=", inner(u - v, x - y), ZERO),
    "strongly_monotone": lambda x, u, y, v, c: make(
        ">=", inner(u - v, x - y), c * inner(x - y, x - y)
    ),
    "cocoercive": lambda x, u, y, v, c: make(">=", inner(u - v, x - y), c * inner(u - v, u - v)),
    # Such a map projects onto the closed convex hull of its range, whose points it fixes.
    "projection": lambda x, u, y, v: make("<=", inner(x - u, v - u), ZERO),
}


def pairwise(name: str) -> Callable[..., Term]:
    def definition(f: Term, *constants: Term) -> Term:
        return _at_all_pairs(
            f, lambda x, y: PAIRWISE[name](x, value_at(f, x), y, value_at(f, y), *constants)
        )

    return definition


def eventually(formula: Term) -> Term:
    start, k = fresh("integer"), fresh("integer")
    return make("exists", bind([start], forall(k, make(">=", k, start), apply(formula, k))))


def _dominated(small: Term, large: Term, factor: Term) -> Term:
    k = fresh("integer")
    bound = make("<=", length(apply(small, k)), factor * make("abs", apply(large, k)))
    return make("eventually", bind([k], bound))


def big_o(small: Term, large: Term) -> Term:
    factor = fresh("real")
    return make("exists", bind([factor], _dominated(small, large, factor)))


def little_o(small: Term, large: Term) -> Term:
    factor = fresh("real")
    return forall(factor, make(">", factor, ZERO), _dominated(small, large, factor))


def first(condition: Term, low: Term, high: Term) -> Term:
    k = fresh("integer")
    candidate = make("if", make("!=", apply(condition, k), ZERO), k, high)
    return make("inf", bind([k], candidate), low, high)
