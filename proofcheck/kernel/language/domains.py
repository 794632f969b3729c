"""Where an operator is defined, given that its arguments are."""

from __future__ import annotations

from collections.abc import Callable

from .binding import apply, between, forall, fresh, shifted, size_of
from .shapes import Axis
from .spectra import as_matrix_function
from .terms import INFINITY, ONE, OPERATORS, TRUE, ZERO, Domain, Term, is_integer, make, zeros


def necessary(term: Term) -> list[Term]:
    """Formulas that hold wherever the term is defined."""
    return OPERATORS[term.op].domain.necessary(*term.args)


def sufficient(term: Term) -> list[list[Term]]:
    """Lists of formulas, any one of which makes the term defined."""
    return OPERATORS[term.op].domain.sufficient(term)


def exactly(conditions: Callable[..., list[Term]]) -> Domain:
    """Defined just where the conditions on the arguments hold."""
    return Domain(conditions, lambda term: [conditions(*term.args)])


def whole(*terms: Term) -> list[Term]:
    return [make("=", make("floor", term), term) for term in terms if not is_integer(term)]


def _invertible(term: Term) -> Term:
    return make("!=", term, ZERO) if term.is_scalar else make("invertible", term)


def _of_literal_power(base: Term, exponent: Term) -> list[Term]:
    if exponent.op != "num":
        return []
    if is_integer(exponent):
        return [] if exponent.data >= 0 else [_invertible(base)]
    return [make(">=" if exponent.data > 0 else ">", base, ZERO)]


def _ways_of_power(term: Term) -> list[list[Term]]:
    base, exponent = term.args
    if exponent.op == "num":
        return [_of_literal_power(base, exponent)]
    natural = make(">=", exponent, ZERO)
    integral = [[*whole(exponent), natural], [*whole(exponent), _invertible(base)]]
    if not base.is_scalar:
        return integral
    return [[make(">", base, ZERO)], [make(">=", base, ZERO), natural], *integral]


def _finite_range(may_be_empty: bool) -> Domain:
    def conditions(function: Term, low: Term, high: Term) -> list[Term]:
        if high is INFINITY:
            return []
        k = fresh("integer")
        each = forall(k, between(low, k, high), make("defined", apply(function, k)))
        return [*whole(low, high), *([] if may_be_empty else [make("<=", low, high)]), each]

    return Domain(conditions, lambda t: [] if INFINITY in t.args else [conditions(*t.args)])


def _past_start(*args: Term) -> list[Term]:
    """The start of a recurrence, alone or coupled, is its third argument from the end."""
    return [*whole(args[-3], args[-1]), make(">=", args[-1], args[-3])]


def _ways_of_recurrence(term: Term) -> list[list[Term]]:
    steps = [arg for arg in term.args if arg.op == "lambda"]
    t, *previous = (fresh(x.data[1], x.shape) for x in steps[0].args[:-1])
    each = make("and", *(make("defined", apply(step, t, *previous)) for step in steps))
    for value in previous:
        each = forall(value, TRUE, each)
    before = between(term.args[-3], t, shifted(term.args[-1], -1))
    return [[*_past_start(*term.args), forall(t, before, each)]]


def _ways_of_gradient(function: Term) -> list[list[Term]]:
    return [[make("differentiable", function)]]


def _in_range(index: Term, axis: Axis) -> list[Term]:
    bounds = make("<=", ONE, index), make("<=", index, size_of(axis))
    return [] if index is ONE else [*whole(index), *bounds]


def _each_entry(function: Term, size: Term) -> list[Term]:
    return RANGE.necessary(function, ONE, size_of(size.shape[0]))


EVERYWHERE = exactly(lambda *_: [])
BY_A_FACT = Domain(lambda *_: [], lambda _: [])  # no condition suffices
INVERTIBLE = exactly(lambda *args: [_invertible(args[-1])])
POSITIVE = exactly(lambda x: [make(">", x, ZERO)])
NONNEGATIVE = exactly(lambda x: [make(">=", x, zeros(x.shape))])
NATURAL = exactly(lambda x: [*whole(x), make(">=", x, ZERO)])
TANGENT = exactly(lambda x: [make("!=", make("cos", x), ZERO)])
BINOMIAL = exactly(lambda n, k: [*whole(n, k), make(">=", n, ZERO)])
SYMMETRIC = exactly(lambda x: [make("=", make("transpose", x), x)])
WHOLE_INDEX = exactly(lambda _, index: whole(index))
POWER = Domain(_of_literal_power, _ways_of_power)
RANGE, NONEMPTY_RANGE = _finite_range(may_be_empty=True), _finite_range(may_be_empty=False)
RECURRENCE = Domain(_past_start, _ways_of_recurrence)
SPECTRAL = Domain(lambda *_: [], lambda term: [[make("defined", as_matrix_function(term))]])
UNIT = exactly(lambda i, size: _in_range(i, size.shape[0]))
ENTRY = exactly(lambda a, i, j: [*_in_range(i, a.shape[0]), *_in_range(j, a.shape[1])])
ENTRIES = exactly(_each_entry)
CONVEX = exactly(lambda f, _: [make("convex", f)])
PROX = exactly(lambda h, t, _: [make("convex", h), make(">", t, ZERO)])
DIFFERENTIABLE = Domain(lambda *_: [], lambda term: _ways_of_gradient(term.args[0]))
