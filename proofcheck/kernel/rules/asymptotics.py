"""Limits, and orders that hold for all large indices, from asymptotic expansions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from ..errors import Rejected
from ..language.binding import apply, fresh, integer_range, shifted
from ..language.shapes import fits
from ..language.terms import Term, conjuncts, gap, is_polynomial, make, number, subterms, zeros
from ..numerics.calculus import Calculus, minus, mirrored, plus, times
from ..numerics.evaluate import Evaluator
from ..numerics.expansions import Expansion, Tail
from ..scope import Scope
from ..steps import Step, field
from .enclosure import evaluator_for, order_of, require_given, whole_number
from .recurrences import linear_form, step_is_defined

Expansions: TypeAlias = "list[list[Expansion]]"


def _require_definite(matrix: Expansions, what: str) -> None:
    """For a symmetric matrix: each pivot of its elimination is positive."""
    matrix = [[entry.roughly() for entry in row] for row in matrix]
    while matrix:
        (pivot, *top), *rest = matrix
        if pivot.sign() <= 0:
            raise Rejected(f"{what} is not positive definite")
        reciprocal = pivot.power(Fraction(-1)) if rest else pivot
        factors = [entry * reciprocal for entry in top]
        matrix = [[x - row[0] * y for x, y in zip(row[1:], factors, strict=True)] for row in rest]


def _require_between(bound: Expansions, matrix: Expansions, what: str) -> None:
    _require_definite(plus(bound, matrix), what)
    _require_definite(minus(bound, matrix), what)


def _require_tracking(
    scope: Scope,
    calculus: Calculus[Expansion],
    n: Term,
    recurrence: Term,
    functions: Sequence[Term],
) -> None:
    """If -K*W <= X - Y <= K*W at one index of the tail, with K >= 1, then at the next too.

    The step keeps the order of symmetric matrices, and W(n + 1) exceeds the image of W(n) by more
    than Y misses the recurrence.
    """
    factor, form, bound = functions
    linear = linear_form(scope, recurrence, factor, n)
    scope.require(step_is_defined(recurrence), "that the step is defined")
    matrix = calculus.matrix(linear.factor)
    if not (linear.is_congruence or (recurrence.is_scalar and matrix[0][0].sign() >= 0)):
        raise Rejected("the step must be F*X*F' + G, or f*x + g with f >= 0")

    def surplus(function: Term) -> Expansions:
        if function.free or not fits(function.shape, recurrence.shape):
            raise Rejected("`form` and `bound` have no variables, and the shape of the recurrence")
        now, later = (calculus.matrix(apply(function, index)) for index in (n, shifted(n, 1)))
        moved = times(matrix, now)
        return minus(later, times(moved, mirrored(matrix)) if linear.is_congruence else moved)

    defect = minus(surplus(form), calculus.matrix(linear.forcing))
    _require_between(surplus(bound), defect, "what the bound gains over the defect")
    calculus.matrix(recurrence.args[2])  # the first value is defined
    following = apply(recurrence.args[0], n, fresh("symmetric", recurrence.shape))
    matrices = recurrence.args[2], following, apply(form, n), apply(bound, n)
    if not all(scope.normal.vanishes(m - make("transpose", m)) for m in matrices):
        raise Rejected("the recurrence, its `form` and its `bound` must be symmetric")


def expanded(
    scope: Scope,
    evaluator: Evaluator,
    order: int,
    functions: Sequence[Term],
    n: Term,
    body: Term,
    start: int,
    is_explicit: bool,
) -> Calculus[Expansion]:
    """Expansions in which each recurrence of the body is its form Y, give or take its bound W.

    They hold for all n >= start if `is_explicit`, and otherwise for all large n: some K serves at
    the start, and sooner or later log(n) exceeds it.
    """
    variable = Tail(evaluator.numbers, Fraction(start), order).variable
    plain, known = Calculus(evaluator, n, variable), {}
    slack = variable.varying(evaluator.numbers.hull(Fraction(-1), Fraction(1)))
    slack = slack if is_explicit else slack * variable.log()
    for term in (part for part in subterms(body) if part.op == "recurrence" and n in part.free):
        index = term.args[3]
        offset = scope.normal.value(index - n) if is_polynomial(index) else None
        if not functions or offset is None or offset < 0 or offset.denominator != 1:
            raise Rejected("a recurrence needs a `form`, and the index n plus a natural number")
        _require_tracking(scope, plain, n, term, functions)
        if start < whole_number(evaluator.number(term.args[1])):
            raise Rejected("the tail starts before the recurrence does")
        form, bound = (apply(function, number(start)) for function in functions[1:])
        miss = make("recurrence", *term.args[:3], number(start)) - form
        first = plain.matrix(miss if is_explicit else zeros(term.shape))
        _require_between(plain.matrix(bound), first, "the bound at the start")
        centre, reach = (plain.matrix(apply(function, index)) for function in functions[1:])
        roots = [row[i].power(Fraction(1, 2)) for i, row in enumerate(reach)]
        known[term] = plus(centre, [[slack * a * b for b in roots] for a in roots])
    return Calculus(evaluator, n, variable, known)


def asymptotic(step: Step) -> Term:
    """Encloses the limit `term`; or, without one, shows orders `for n >= start`."""
    names, record, n = step.scope.names, step.record, fresh("integer")
    evaluator = evaluator_for(record, step.cited)
    fields = ("F", "form", "bound") if "form" in record else ()
    functions = [step.function(name, "integer") for name in fields]
    term = names.term(field(record, "term", str)) if "term" in record else step.shows
    if term.free or not term.is_scalar or ("term" in record) != (term.op == "limit"):
        raise Rejected("it takes a scalar limit `term`, or orders, without variables")
    is_limit = term.op == "limit"
    low = names.term(field(record, "start", str)) if is_limit else integer_range(term)[0]
    body = apply(term.args[0], n) if is_limit else apply(term.args[0], n).args[1]
    start, order = whole_number(evaluator.number(low)), order_of(record)
    calculus = expanded(step.scope, evaluator, order, functions, n, body, start, not is_limit)
    if is_limit:
        return require_given(step, term, calculus.scalar(body).limit())
    for part in conjuncts(body):
        if part.op not in ("<", "<=", ">", ">=") or not part.args[0].is_scalar:
            raise Rejected("only orders between scalars are shown")
        if calculus.scalar(gap(part)).sign() < (part.op in ("<", ">")):
            raise Rejected("the expansion does not show the order")
    return step.shows
