"""A statement at given values of its variables: how lemmas are used and points are given."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .errors import Rejected
from .language.binding import apply, forall, fresh, substitute
from .language.shapes import Axis, fits, resized
from .language.statement import Statement
from .language.terms import TRUE, Term, is_integer, make
from .scope import Scope
from .steps import defined_term, field


def require_value_for(name: str, sort: str, shape: tuple[Axis, Axis], value: Term) -> None:
    if not fits(value.shape, shape):
        raise Rejected(f"the value of {name} has the wrong shape")
    if sort == "integer" and not is_integer(value):
        raise Rejected(f"the value of {name} is not an integer")


def is_total(sequence: Term) -> Term:
    k = fresh("integer")
    return forall(k, TRUE, make("defined", apply(sequence, k)))


def instance(statement: Statement, given: Mapping[str, Any], scope: Scope) -> tuple[Term, Term]:
    """The hypotheses and the conclusion, with every variable replaced as `given` says."""
    sizes: dict[str, Axis] = {}
    values: dict[Term, Term] = {}
    for variable in statement.variables:
        name, sort = variable.data
        text = field(given, name, str)
        if sort == "dim":
            sizes[name] = scope.names.axis(text)
            continue
        if sort == "sequence":
            values[variable] = scope.names.function(text, "integer")
            scope.require(is_total(values[variable]), f"that {name} is defined at every integer")
        else:
            values[variable] = defined_term(scope, text)
        shape = resized(variable.shape[0], sizes), resized(variable.shape[1], sizes)
        require_value_for(name, sort, shape, values[variable])
    return (
        substitute(make("and", *statement.hypotheses), values, sizes),
        substitute(make("and", *statement.conclusions), values, sizes),
    )
