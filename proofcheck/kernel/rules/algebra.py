"""Identities of normal forms, replacing equals by equals, and the meaning of recursive terms."""

from __future__ import annotations

from functools import cache

from ..errors import Rejected
from ..language.binding import apply, shifted
from ..language.domains import whole
from ..language.shapes import fits
from ..language.spectra import as_matrix_function
from ..language.terms import (
    COMPARISONS,
    FORMULAS,
    INFINITY,
    ONE,
    OPERATORS,
    OVER_OUTCOMES,
    Term,
    gap,
    make,
    number,
    system_of,
    zeros,
)
from ..scope import Scope
from ..steps import Step, field


def algebra(step: Step) -> Term:
    """The gap between the sides equals the term `as`, whose form shows the sign that is needed.

    Known zeros with cofactors give an equation; weighted squares added to them give an order.
    """
    scope, shows = step.scope, step.shows
    if shows.op not in (*COMPARISONS, "invertible"):
        raise Rejected("algebra shows one comparison, or that a matrix is invertible")
    scope.require_defined(shows)
    subject = shows.args[0] if shows.op == "invertible" else gap(shows)
    form = step.term("as") if "as" in step.record else zeros(subject.shape)
    if not scope.normal.vanishes(subject - form):
        raise Rejected("the two sides do not expand to the same polynomial")
    signs = scope.signs
    if not (signs.invertible(form) if shows.op == "invertible" else signs.compares(shows.op, form)):
        raise Rejected("the form of `as` does not show the relation")
    return shows


def congruence(step: Step) -> Term:
    """One function at equal arguments has equal values."""
    scope, shows = step.scope, step.shows

    @cache
    def are_equal(left: Term, right: Term) -> bool:
        if left is right:
            return True
        if {left.op, right.op} & {*FORMULAS, "lambda", "oo"} or not fits(left.shape, right.shape):
            return False
        if scope.holds(make("=", left, right)):
            return True
        if left.op in OVER_OUTCOMES and scope.sure is not scope:
            return False  # the arguments are known to be equal only in some outcomes
        alike = (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args))
        return alike and bool(left.args) and all(map(are_equal, left.args, right.args))

    if shows.op != "=" or not are_equal(*shows.args):
        raise Rejected("the sides are not one function of arguments that are known to be equal")
    scope.require_defined(shows.args[0])
    scope.require_defined(shows.args[1])
    return shows


def unfold(step: Step) -> Term:
    """An operator that has one equals its definition, and is defined where that is."""
    term = step.scope.names.term(field(step.record, "term", str))
    meaning = definition(step.scope, term)
    step.scope.require_defined(meaning)
    return make("=", term, meaning)


def definition(scope: Scope, term: Term) -> Term:
    """What a term comes to in one step, in the case that the facts select."""
    op, args = term.op, term.args
    if meaning := OPERATORS[op].definition:
        for arg in args:
            scope.require_defined(arg)
        return meaning(*args)
    if op in ("eigsum", "eigprod"):
        scope.require_defined(args[1])
        return as_matrix_function(term)
    if op == "if":
        scope.require_defined(args[0])
        branch = scope.branch_taken(term)
        if branch is None:
            raise Rejected("neither the condition nor its negation has been shown")
        return branch
    if op == "coupled":
        return _coupled_step(scope, term)
    if op not in ("sum", "prod", "recurrence") or args[-1] is INFINITY:
        raise Rejected("this term has no definition to unfold")
    function, first, last = args[0], args[1], args[-1]
    for limit in (first, last):
        scope.require(make("=", make("floor", limit), limit), "that an index is an integer")
    earlier = make(op, *args[:-1], shifted(last, -1))
    if op == "recurrence":
        if scope.holds(make("=", last, first)):
            return args[2]
        scope.require(make(">", last, first), "that the index is past the start")
        scope.require_defined(earlier)
        return apply(function, shifted(last, -1), earlier)
    if scope.holds(make("<", last, first)):
        return zeros(term.shape) if op == "sum" else ONE
    scope.require(make("<=", first, last), "whether the range is empty")
    return make("add" if op == "sum" else "mul", earlier, apply(function, last))


def _coupled_step(scope: Scope, term: Term) -> Term:
    steps, firsts, which = system_of(term)
    start, index = term.args[-3], term.args[-1]
    scope.require(make("and", *whole(start, index)), "that an index is an integer")
    for argument in (*firsts, start, index):
        scope.require_defined(argument)
    if scope.holds(make("=", index, start)):
        return firsts[which]
    scope.require(make(">", index, start), "that the index is past the start")
    before = shifted(index, -1)
    earlier = [make("coupled", *term.args[:-2], number(i + 1), before) for i in range(len(steps))]
    for value in earlier:
        scope.require_defined(value)
    return apply(steps[which], before, *earlier)
