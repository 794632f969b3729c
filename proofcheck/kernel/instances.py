"""A statement at given values of its variables: how lemmas are used and points are given."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from .errors import Rejected
from .language.binding import apply, between, bind, forall, fresh, shifted, size_of, substitute
from .language.shapes import Axis, Shape, fits, resized
from .language.statement import Statement
from .language.terms import (
    FALSE,
    FORMULAS,
    INFINITY,
    ONE,
    TRUE,
    Term,
    all_parts,
    held,
    input_shape,
    is_integer,
    make,
    output_shape,
)
from .scope import Scope
from .steps import defined_term, field

_SEQUENCES = ("sequence", "process")


def require_value_for(name: str, sort: str, shape: Shape, value: Term) -> None:
    if not fits(value.shape, shape):
        raise Rejected(f"the value of {name} has the wrong shape")
    if sort == "integer" and not is_integer(value):
        raise Rejected(f"the value of {name} is not an integer")


def is_total(function: Term) -> Term:
    """That the value of a sequence or a function is defined everywhere."""
    if function.op == "var":
        return TRUE
    x = fresh(function.args[0].data[1], function.args[0].shape)
    return forall(x, TRUE, make("defined", apply(function, x)))


def _is_given(sequence: Term, index: Term) -> Term:
    if not sequence.is_random:
        return make("defined", make("apply", sequence, index))
    if not index.is_random:
        return make("known", make("apply", sequence, index), index)
    k = fresh("integer")
    is_stop = index.op == "first" and not any(limit.is_random for limit in index.args[1:])
    guard = between(index.args[1], k, index.args[2]) if is_stop else make("=", k, index)
    return forall(k, guard, _is_given(sequence, k))


def sequence_conditions(statement: Statement, sequence: Term) -> Iterator[Term]:
    """Either of these, at the given values, lets the sequence have its value."""
    k = fresh("integer")
    yield forall(k, TRUE, _is_given(sequence, k))
    yield where_read(make("and", *statement.hypotheses, *statement.conclusions), [sequence])


def where_read(formula: Term, sequences: Collection[Term]) -> Term:
    """That the sequences are defined at each index at which the formula reads them.

    A partial value then says just what a total one says that agrees with it there. A term of a
    random sequence must also be known at its time.
    """

    def in_some_outcomes(body: Term) -> Term:
        """A mean reads in every outcome, so a condition on only some of them will not do."""
        inside = visit(body)
        return FALSE if inside.is_random and not held(body).isdisjoint(sequences) else inside

    def over(bound: Term, guard: Term, body: Term) -> Term:
        inside = in_some_outcomes(body) if guard.is_random else visit(body)
        return TRUE if inside is TRUE else forall(bound, guard, inside)

    def under(function: Term, low: Term | None = None, high: Term = INFINITY) -> Term:
        first, *others = (fresh(x.data[1], x.shape) for x in function.args[:-1])
        is_local = low is not None and (low.is_random or high.is_random)
        inside = (in_some_outcomes if is_local else visit)(apply(function, first, *others))
        if inside is TRUE:
            return TRUE
        for x in others:
            inside = forall(x, TRUE, inside)
        if low is None:
            return forall(first, TRUE, inside)
        guard = make(">=", first, low) if high is INFINITY else between(low, first, high)
        return forall(first, guard, inside)

    @cache
    def visit(term: Term) -> Term:
        op, args = term.op, term.args
        if term.free.isdisjoint(sequences):
            return TRUE
        if op == "apply":
            own = _is_given(*args) if args[0] in sequences else TRUE
            return make("and", visit(args[1]), own)
        if op == "var":
            raise Rejected(f"{term.data[0]} must be defined at every integer")
        if op == "forall":
            x = fresh(args[0].args[0].data[1], args[0].args[0].shape)
            guard, body = apply(args[0], x).args
            return make("and", over(x, TRUE, guard), over(x, guard, body))
        if op in ("eventually", "limit", "big_o", "little_o"):
            k = fresh("integer")
            late = [inside for f in args if (inside := in_some_outcomes(apply(f, k))) is not TRUE]
            return make("and", *(make("eventually", bind([k], inside)) for inside in late))
        ends: tuple[Term, ...] = ()
        if op in ("sum", "prod", "sup", "inf", "first"):
            ends = args[1:]
        elif op == "entries":
            ends = ONE, size_of(term.shape[0])
        elif op in ("recurrence", "coupled"):
            ends = args[-3], shifted(args[-1], -1)
        return make("and", *(under(a, *ends) if a.op == "lambda" else visit(a) for a in args))

    return visit(formula)


def _callable(scope: Scope, variable: Term, shape: Shape, text: str) -> Term:
    name, sort = variable.data
    if sort in _SEQUENCES:
        value = scope.names.function(text, "integer")
        require_value_for(name, sort, shape, value)
    else:
        value = scope.names.function(text, "real", (shape[1], 1))
        if not (
            fits(input_shape(value), (shape[1], 1)) and fits(output_shape(value), (shape[0], 1))
        ):
            raise Rejected(f"the value of {name} has the wrong shape")
        scope.require(is_total(value), f"that {name} is defined everywhere")
    kinds = _SEQUENCES if sort in _SEQUENCES else ("function", sort)
    if value.op == "var" and value.data[1] not in kinds:
        raise Rejected(f"the value of {name} is no {sort}")
    return value


def _holds_its_variable(term: Term) -> bool:
    return term.op == "lambda" and term.args[0] in held(term.args[1])


def _require_pointwise(formula: Term, values: Collection[Term]) -> None:
    """A random formula over a held real holds almost surely for each value in turn, which is less
    than the statement, proved for all values at once, may have used."""
    functions = (
        function
        for part in all_parts(formula)
        if part.is_random and part.op in FORMULAS
        for function in part.args
        if function.op == "lambda" and function.args[0].data[1] == "real"
    )
    if any(map(_holds_its_variable, functions)) and any(map(_holds_its_variable, values)):
        raise Rejected("a value puts the real variable of a random quantifier under a mean")


def instance(statement: Statement, given: Mapping[str, Any], scope: Scope) -> tuple[Term, Term]:
    """The hypotheses and the conclusion, with every variable replaced as `given` says."""
    sizes: dict[str, Axis] = {}
    values: dict[Term, Term] = {}
    for variable in statement.variables:
        name, sort = variable.data
        text = field(given, name, str)
        shape = resized(variable.shape[0], sizes), resized(variable.shape[1], sizes)
        if sort == "dim":
            sizes[name] = scope.names.axis(text)
        elif sort in (*_SEQUENCES, "function", "set"):
            values[variable] = _callable(scope, variable, shape, text)
        else:
            values[variable] = defined_term(scope, text)
            require_value_for(name, sort, shape, values[variable])
    hypotheses, conclusion = make("and", *statement.hypotheses), make("and", *statement.conclusions)
    fixed = hypotheses.free | conclusion.free if statement.is_random else ()
    for x, value in values.items():
        name, sort = x.data
        if x in fixed and value.is_random and not x.is_random:
            raise Rejected(f"{name} is not random, but its value is")
        if sort == "random":
            make("E", value)  # refuses a value that depends on infinitely many times
        if sort in _SEQUENCES:
            ways = (substitute(way, values, sizes) for way in sequence_conditions(statement, x))
            if not any(map(scope.holds, ways)):
                what = "known at its time" if x.is_random else "defined"
                message = f"{name} is {what} at every integer, or wherever it is read,"
                raise Rejected(f"that {message} has not been shown")
    hypotheses, conclusion = (substitute(part, values, sizes) for part in (hypotheses, conclusion))
    for formula in (hypotheses, conclusion):
        if formula.is_random:
            _require_pointwise(formula, values.values())
    return hypotheses, conclusion
