"""Functions that a point gives by a table, and that exist by an interpolation theorem.

Functions: Taylor, Hendrickx and Glineur (2017). Lipschitz and cocoercive maps: Kirszbraun's
theorem. Monotone maps: Debrunner and Flor (1964). A set is the convex hull of the table's values.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from . import limits
from .errors import Rejected
from .language.relations import PAIRWISE, inner
from .language.terms import ZERO, Term, make, number, variable
from .numerics.evaluate import Evaluator
from .scope import Scope
from .steps import defined_term, field, typed

Row = Sequence[Term]  # a point, its value, and for a function its gradient or a subgradient


class Theorem(NamedTuple):
    """If the conditions hold, some function has the table's values and these facts."""

    conditions: list[Term]
    facts: list[Term]


def _excess(first: Row, second: Row, mu: Term) -> Term:
    """How far the first value is above the parabola that touches at the second point."""
    (x, fx, _), (y, fy, gy) = first, second
    return fx - fy - inner(gy, x - y) - mu / number(2) * inner(x - y, x - y)


def _smooth(f: Term, rows: list[Row], mu: Term, bound: Term) -> Theorem:
    conditions = [make("<", mu, bound)]
    for first, second in permutations(rows, 2):
        change = first[2] - second[2] - mu * (first[0] - second[0])
        scaled = number(2) * (bound - mu) * _excess(first, second, mu)
        conditions.append(make(">=", scaled, inner(change, change)))
    constant = bound if Evaluator().holds(make(">=", bound + mu, ZERO)) else -mu
    gradients = [make("=", make("grad", f, x), g) for x, _, g in rows]
    classes = [make("strongly_convex", f, mu), make("smooth", f, constant)]
    return Theorem(conditions, [*classes, *gradients])


def _strongly_convex(f: Term, rows: list[Row], mu: Term) -> Theorem:
    above = [make(">=", _excess(*pair, mu), ZERO) for pair in permutations(rows, 2)]
    subgradients = [make("subgradient", g, f, x) for x, _, g in rows]
    return Theorem([make(">=", mu, ZERO), *above], [make("strongly_convex", f, mu), *subgradients])


def _convex_lipschitz(f: Term, rows: list[Row], bound: Term) -> Theorem:
    conditions, facts = _strongly_convex(f, rows, ZERO)
    short = [make("<=", inner(g, g), bound * bound) for _, _, g in rows]
    return Theorem(
        [*conditions, *short, make(">=", bound, ZERO)], [*facts, make("lipschitz", f, bound)]
    )


def _of_maps(name: str, sign: str | None) -> Callable[..., Theorem]:
    def theorem(f: Term, rows: list[Row], *constants: Term) -> Theorem:
        conditions = [make(sign, c, ZERO) for c in constants if sign]
        for (x, u), (y, v) in permutations(rows, 2):
            conditions.append(make("!=", x, y))
            if name == "lipschitz":  # squared, so that it can be evaluated exactly
                square = constants[0] * constants[0] * inner(x - y, x - y)
                conditions.append(make("<=", inner(u - v, u - v), square))
            else:
                conditions.append(PAIRWISE[name](x, u, y, v, *constants))
        return Theorem(conditions, [make(name, f, *constants)])

    return theorem


# Each class with the number of its constants, the length of a row, and its theorem.
CLASSES: dict[str, tuple[int, int, Callable[..., Theorem]]] = {
    "smooth": (2, 3, _smooth),
    "strongly_convex": (1, 3, _strongly_convex),
    "convex_lipschitz": (1, 3, _convex_lipschitz),
    "lipschitz": (1, 2, _of_maps("lipschitz", ">=")),
    "strongly_monotone": (1, 2, _of_maps("strongly_monotone", None)),
    "cocoercive": (1, 2, _of_maps("cocoercive", ">")),
    "projection": (0, 2, _of_maps("projection", None)),
}


def declare_table(scope: Scope, name: str, table: Mapping[str, Any]) -> None:
    """Give the name to a function that fits the table, and add what is known of it."""

    def terms(texts: object, count: int) -> list[Term]:
        found = [defined_term(scope, text) for text in typed(texts, list, "a row")]
        if len(found) != count:
            raise Rejected(f"a table has {len(found)} terms where it needs {count}")
        return found

    if not name.isidentifier() or field(table, "class", str) not in CLASSES:
        raise Rejected("a table needs a plain name, and a class with an interpolation theorem")
    constant_count, width, theorem = CLASSES[table["class"]]
    if not 1 <= len(field(table, "rows", list)) <= limits.TABLE_ROWS:
        raise Rejected(f"a table has from 1 to {limits.TABLE_ROWS} rows")
    rows = [terms(row, width) for row in table["rows"]]
    f = variable(name, "function", (rows[0][1].shape[0], rows[0][0].shape[0]))
    values = [make("=", make("call", f, row[0]), row[1]) for row in rows]
    conditions, facts = theorem(f, rows, *terms(table.get("constants", []), constant_count))
    if not Evaluator().holds(make("and", *conditions)):
        raise Rejected(f"no function of the class `{table['class']}` fits the table of {name}")
    scope.names.declare(name, f)
    scope.add(make("and", *values, *facts))
