"""A sum f(x1) + ... + f(xn), by the tangent to f where all the variables are equal.

The tangent is a line in g(x), for a constraint on the sum of the g(xi). A product is such a
constraint with g = log.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from ....kernel.language.binding import substitute
from ....kernel.language.derivatives import derivative
from ....kernel.language.terms import ZERO, Term, gap, make, number
from ....printing import plain_text
from ....sampling.floats import Floats
from ...identities.free_algebra import product_of, sum_of
from ...identities.methods import algebra_of
from ...proof import Effort, Proof
from .lemmas import searched, used
from .points import Points


class _Constraint(NamedTuple):
    """`formula` compares the sum of `share` over the variables with zero."""

    formula: Term
    share: Term


def _pieces(term: Term) -> list[Term]:
    op, args = term.op, term.args
    if len(term.free) > 1 and op == "add":
        return [piece for arg in args for piece in _pieces(arg)]
    if len(term.free) > 1 and op == "neg":
        return [-piece for piece in _pieces(args[0])]
    if len(term.free) > 1 and op in ("mul", "div") and not args[1].free:
        return [make(op, piece, args[1]) for piece in _pieces(args[0])]
    if len(term.free) > 1 and op == "mul" and not args[0].free:
        return [args[0] * piece for piece in _pieces(args[1])]
    return [term]


def _share(term: Term, variables: list[Term]) -> Term | None:
    """The part in the first variable, with its share of the constant, if no piece has two."""
    pieces = _pieces(term)
    if any(len(piece.free) > 1 for piece in pieces) or term.free != {*variables}:
        return None
    constant = sum_of([piece for piece in pieces if not piece.free], (1, 1))
    own = [piece for piece in pieces if variables[0] in piece.free]
    return make("add", *own, constant / number(len(variables)))


def _simple(term: Term) -> Term:
    """The fraction that a term without variables seems to be, or else the term."""
    value = float(Floats({}, {}).value(term)[0, 0, 0])
    near = Fraction(value if np.isfinite(value) else 0).limit_denominator(10**5)
    return number(near) if abs(near - value) <= 1e-13 * abs(value) else term


def _constraints(proof: Proof, points: Points) -> Iterator[_Constraint]:
    variables, ring = points.variables, algebra_of(proof).ring
    for premise in (p for p in points.premises if p.op != "!=" and p.free == {*variables}):
        if share := _share(gap(premise), variables):
            yield _Constraint(premise, share)
        elif premise.op == "=" and ring.ratio(premise.args[0] - product_of(variables)).value == 0:
            logs, level = [make("log", x) for x in variables], make("log", premise.args[1])
            if not level.free and all(proof.holds(make(">", x, ZERO)) for x in variables):
                share = logs[0] - _simple(level / number(len(logs)))
                yield _Constraint(make("=", make("add", *logs), _simple(level)), share)


def _is_shown(proof: Proof, constraint: Term, variables: list[Term]) -> bool:
    """For the sum of the logarithms."""
    if proof.holds(constraint):
        return True
    laws = []
    for i in range(1, len(variables)):
        x, y = product_of(variables[:i]), variables[i]
        if not proof.textbook("log_of_product", x=x, y=y):
            return False
        laws.append(make("log", x) + make("log", y) - make("log", x * y))
    whole = make("=", make("log", product_of(variables)), constraint.args[1])
    return proof.establish(whole) and proof.algebra(
        constraint, reduce(Term.__add__, laws, gap(whole))
    )


def by_tangent_line(proof: Proof, goal: Term, points: Points) -> bool:
    variables = points.variables
    x, own = variables[0], _share(gap(goal), variables)
    if own is None or goal.op in ("<", ">"):
        return False
    for formula, share in _constraints(proof, points):
        centre = _centre(share, x)
        if centre is None:
            continue
        slope = _simple(substitute(derivative(own, x) / derivative(share, x), {x: centre}))
        above = make(">=", own - slope * share, ZERO)
        if not points.admit(above):
            continue
        name = _lemma(proof, above, _range(proof, points, share))
        shown = [used(proof, name, [y]) for y in variables] if name else [None]
        if all(shown) and _is_shown(proof, formula, variables):
            if formula.op == "=" or proof.establish(make(">=", slope, ZERO)):
                gaps = (gap(order) for order in shown if order)
                return proof.algebra(goal, make("add", *gaps, slope * gap(formula)))
    return False


def _centre(share: Term, x: Term) -> Term | None:
    """Its least positive zero, if that is a simple fraction or the root of one."""
    grid = np.geomspace(1e-3, 1e3, 64)
    for _ in range(10):
        signs = np.sign(Floats({x: grid[:, None, None]}, {}).value(share)[:, 0, 0])
        changes = np.flatnonzero(signs[1:] != signs[0])
        if not len(changes):
            break
        grid = np.linspace(grid[changes[0]], grid[changes[0] + 1], 64)
    for power in (1, 2):
        near = Fraction(grid[0] ** power).limit_denominator(200)
        if near and abs(near - grid[-1] ** power) < 1e-9:
            return number(near) if power == 1 else make("sqrt", number(near))
    return None


def _range(proof: Proof, points: Points, share: Term) -> list[Term]:
    """Bounds on the first variable: the stated ones, and what the others leave of the sum."""
    x, others = points.variables[0], number(len(points.variables) - 1)
    bounds = [premise for premise in points.premises if premise.free == {x}]
    rest = share + others * _simple(substitute(share, {x: ZERO}))
    for relation in ("<", ">", "<=", ">="):
        bound = make(relation, rest, ZERO)
        if proof.scope.is_defined(rest) and points.admit(bound):
            if proof.establish(bound, Effort.QUICK):
                return [*bounds, bound]
    return bounds


def _lemma(proof: Proof, order: Term, bounds: list[Term]) -> str | None:
    (x,) = order.free
    lines = [f"real {x.data[0]}", *(f"assume {plain_text(bound)}" for bound in bounds)]
    lines.append(f"show {plain_text(order)}")
    return searched(proof.search, "tangent line", lines, Proof.establish)
