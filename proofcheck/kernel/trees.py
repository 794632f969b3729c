"""The probability space of a point: a table of outcomes, and a draw that repeats for ever."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from . import limits
from .errors import Rejected
from .language.binding import forall, fresh, shifted
from .language.shapes import fits
from .language.terms import ONE, ZERO, Term, indicator, make, number, variable
from .numerics.evaluate import Evaluator
from .numerics.outcomes import Tree, exact
from .scope import Scope
from .steps import defined_term, field, typed


def declare_tree(scope: Scope, record: Mapping[str, Any]) -> None:
    """Name the tree's random variables in the scope, and add what is known of them."""
    variables = [typed(entry, dict, "a variable") for entry in field(record, "variables", list, [])]
    probabilities, columns = _table(scope, field(record, "outcomes", list, [["1"]]), len(variables))
    tree = Tree(probabilities, {}, {})
    for entry, column in zip(variables, columns, strict=True):
        x = _declared(scope, entry, "random", column)
        tree.columns[x] = list(map(Evaluator().matrix, column))
        if "time" in entry:
            tree.times[x] = field(entry, "time", int)
            scope.add(make("known", x, number(tree.times[x])))
    if "repeats" in record:
        tree = _with_draws(scope, tree, field(record, "repeats", dict))
    scope.tree = tree


def _table(scope: Scope, rows: list[Any], width: int) -> tuple[list[Fraction], list[list[Term]]]:
    """The probabilities, which begin the rows, and the other columns."""
    _require_small(len(rows))
    terms = [[defined_term(scope, text) for text in typed(row, list, "a row")] for row in rows]
    if any(len(row) != width + 1 or row[0].op != "num" or row[0].data <= 0 for row in terms):
        raise Rejected("a row is a positive probability, then a value for each variable")
    if sum(row[0].data for row in terms) != 1:
        raise Rejected("the probabilities do not add up to 1")
    return [row[0].data for row in terms], [[row[i + 1] for row in terms] for i in range(width)]


def _require_small(outcomes: int) -> None:
    if outcomes > limits.OUTCOMES:
        raise Rejected(f"a tree has at most {limits.OUTCOMES} outcomes")


def _declared(scope: Scope, entry: Mapping[str, Any], sort: str, values: list[Term]) -> Term:
    name = field(entry, "name", str)
    if not name.isidentifier() or not all(fits(x.shape, values[0].shape) for x in values):
        raise Rejected("a random variable needs a plain name, and values of one shape")
    scope.names.declare(name, declared := variable(name, sort, values[0].shape))
    return declared


def _with_draws(scope: Scope, tree: Tree, record: Mapping[str, Any]) -> Tree:
    """From time 1 on, each term is a new, independent draw. The first `depth` can be evaluated."""
    weights, (values,) = _table(scope, field(record, "values", list), 1)
    w, numbers = _declared(scope, record, "process", values), list(map(Evaluator().matrix, values))
    if not 2 <= len(set(map(exact, numbers))) == len(values):
        raise Rejected("a draw has two or more values, all different")
    for time in range(1, field(record, "depth", int) + 1):
        count = len(tree.probabilities)
        _require_small(count * len(values))
        limits.spend(count * len(values) * (5 + len(tree.columns)))
        columns = {name: column * len(values) for name, column in tree.columns.items()}
        columns[w, time] = [value for value in numbers for _ in range(count)]
        probabilities = [p * weight for weight in weights for p in tree.probabilities]
        tree = Tree(probabilities, columns, {**tree.times, (w, time): time})
    k = fresh("integer")
    events = [indicator(make("=", make("apply", w, k), value)) for value in values]
    law = [make("=", make("E", e), number(p)) for e, p in zip(events, weights, strict=True)]
    for fact in (*law, make("=", make("add", *events), ONE)):
        scope.add(forall(k, make(">=", k, ONE), fact))
    is_new = make("independent_of", make("apply", w, shifted(k, 1)), k)
    scope.add(forall(k, make(">=", k, ZERO), is_new))
    return tree
