"""A counterexample's function, map or set, as a reader would write it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..kernel.language.binding import apply, substitute
from ..kernel.language.names import Names
from ..kernel.language.terms import ONE, ZERO, Term, make, number, subterms, variable
from ..kernel.numerics.evaluate import Evaluator
from ..kernel.numerics.intervals import bounds
from ..kernel.rules.lemmas import textbook_fact
from ..printing import Printer, number_text

_QUADRATIC = ("num", "var", "add", "neg", "mul", "div", "transpose")
TABLES = {
    "smooth": "a differentiable function of curvature between {} and {}",
    "strongly_convex": "a function of curvature at least {}",
    "convex_lipschitz": "a convex, {}-Lipschitz function",
    "lipschitz": "a {}-Lipschitz map",
    "strongly_monotone": "a {}-strongly monotone map",
    "cocoercive": "a {}-cocoercive map",
    "projection": "a closed convex set",
}


def table_lines(x: Term, table: Mapping[str, Any]) -> list[str]:
    name, kind = x.data[0], TABLES[table["class"]].format(*table.get("constants", []))
    lines = [f"{name} is {kind}; one exists with these values:"]
    for at, value, *slope in table["rows"]:
        if not slope:
            rest = ""
        elif table["class"] == "smooth":
            rest = f", grad({name}, {at}) = {slope[0]}"
        else:
            rest = f", with the subgradient {slope[0]}"
        lines.append(f"  {_head(x, at)} = {value}{rest}")
    return lines


def formula_line(x: Term, function: Term, evidence: Mapping[str, Any]) -> str:
    return marked_formula(x, function, evidence).replace("`", "")


def marked_formula(x: Term, function: Term, evidence: Mapping[str, Any]) -> str:
    """Words, with formulas in the variable y between backticks."""
    if function.op != "lambda":
        return f"`{x.data[0]} = {function.data[0]}`"
    y = variable("y", "real", function.args[0].shape)
    body, used = apply(function, y), _family(function, evidence)
    if used and used[0] == "slab":
        return f"`{x.data[0]}` is {_slab(y, used[1])}"
    if used and used[0] == "huber" and y.is_scalar:
        return _huber(_head(x, "y"), y, **{k: _number(used[1][k]) for k in "ahu"})
    kind = (
        "" if not used else ", a Huber function" if used[0] == "huber" else _rotation(used[1]["A"])
    )
    return f"`{_head(x, 'y')} = {_text(body, y)}`{kind}"


def _head(x: Term, at: str) -> str:
    return f"proj({x.data[0]}, {at})" if x.data[1] == "set" else f"{x.data[0]}({at})"


def _family(function: Term, evidence: Mapping[str, Any]) -> tuple[str, dict[str, Term]] | None:
    """Its family and parameters, if a step cites a lemma of `library/families.claims` for it."""
    for step in evidence.get("steps", []):
        family = step.get("name", "").partition("_")[0]
        if step["rule"] == "textbook" and family in ("huber", "slab", "affine"):
            fact = textbook_fact(step["name"])
            given = {
                x: Names().term(step["with"][x.data[0]])
                for x in fact.variables
                if x.data[1] != "dim"
            }
            sizes = {
                x.data[0]: Names().axis(step["with"][x.data[0]])
                for x in fact.variables
                if x not in given
            }
            member = Names(fact.names).function("y -> F(y)", "real", ("n", 1))
            if substitute(member, given, sizes) is function:
                return family, {x.data[0]: value for x, value in given.items()}
    return None


def _number(term: Term) -> Fraction:
    value = Evaluator().number(term)
    return value if isinstance(value, Fraction) else Fraction(bounds(value)[0])


def _huber(head: str, y: Term, a: Fraction, h: Fraction, u: Fraction) -> str:
    square = y ** number(2)
    inside = _combination(((a + h * u * u) / 2, square))
    if not h * u:
        return f"`{head} = {inside}`"
    outside = _combination((a / 2, square), (h * abs(u), make("abs", y)), (-h / 2, ONE))
    edge = number_text(1 / abs(u))
    return f"`{head} = {inside}` where `abs(y) <= {edge}`, and `{outside}` beyond: a Huber function"


def _slab(y: Term, values: Mapping[str, Term]) -> str:
    u, low, high = values["u"], _number(values["low"]), _number(values["high"])
    if y.is_scalar:
        ends = sorted([low / _number(u), high / _number(u)])
        return f"the interval from `{number_text(ends[0])}` to `{number_text(ends[1])}`"
    return f"the set where `{number_text(low)} <= {Printer().text(u)}'*y <= {number_text(high)}`"


def _rotation(matrix: Term) -> str:
    rows = Evaluator().matrix(matrix)
    if len(rows) == len(rows[0]) == 2 and all(isinstance(x, Fraction) for row in rows for x in row):
        (a, b), (c, d) = ([Fraction(bounds(x)[0]) for x in row] for row in rows)
        if a == d and b == -c != 0:
            return f", a {'' if a * a + b * b == 1 else 'scaled '}rotation"
    return ""


def _text(body: Term, y: Term) -> str:
    if y.is_scalar and body.is_scalar and all(t.op in _QUADRATIC for t in subterms(body)):
        below, c, above = (_number(substitute(body, {y: number(at)})) for at in (-1, 0, 1))
        parts = ((above + below) / 2 - c, y ** number(2)), ((above - below) / 2, y), (c, ONE)
        if _degree(body, y) <= 2:
            return _combination(*parts)
    return Printer().text(_plain(body))


def _combination(*parts: tuple[Fraction, Term]) -> str:
    text = ""
    for factor, term in (part for part in parts if part[0]):
        top = number(abs(factor.numerator))
        product = top if term is ONE else term if top is ONE else top * term
        product = product if factor.denominator == 1 else product / number(factor.denominator)
        sign = (" - " if factor < 0 else " + ") if text else "-" * (factor < 0)
        text += sign + Printer().text(product)
    return text or "0"


def _degree(term: Term, y: Term) -> float:
    degrees = [_degree(arg, y) for arg in term.args]
    if term.op == "div":
        return math.inf if degrees[1] else degrees[0]
    return sum(degrees) if term.op == "mul" else max(degrees, default=term is y)


def _plain(term: Term) -> Term:
    """Without summands that are zero, factors that are one, or transposed numbers."""
    if not term.args or term.op in ("lambda", "blocks"):
        return term
    args = [_plain(arg) for arg in term.args]
    if term.op == "transpose" and term.is_scalar:
        return args[0]
    if term.op in ("add", "mul"):
        kept = [a for a in args if not (_is_zero(a) if term.op == "add" else a is ONE)] or args[:1]
        return kept[0] if len(kept) == 1 else make(term.op, *kept)
    return make(term.op, *args, data=term.data)


def _is_zero(term: Term) -> bool:
    if term.op in ("mul", "div", "transpose"):
        return any(map(_is_zero, term.args))
    return (
        term is ZERO
        or term.op == "zeros"
        or (term.op == "blocks" and all(map(_is_zero, term.args)))
    )
