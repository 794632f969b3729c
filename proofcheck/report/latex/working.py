"""The working of an equation: products block by block, then what cancels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.scope import Scope
from ...kernel.shapes import leaves
from ...kernel.terms import Term, make, subterms
from ...printing import Printer, as_block
from .expansion import Expander


class Line(NamedTuple):
    """`subject` equals each of `forms` in turn, by the equations in `reasons`."""

    subject: Term
    forms: list[Term]
    reasons: list[Term]


class Working(NamedTuple):
    products: list[Line]  # the factors and partial products, innermost first
    forms: list[Term]  # what stands between the two sides
    substituted: list[Term]  # the facts that the products used


def working(scope: Scope, equation: Term, facts: Sequence[Term]) -> Working:
    """The working of an equation that follows from `facts`; empty where it would not read well."""
    try:
        return _working(scope, equation, facts)
    except Undecided:
        return Working([], [], [])


def _working(scope: Scope, equation: Term, facts: Sequence[Term]) -> Working:
    expander, printer = Expander(scope, facts), Printer(scope.names)
    values: dict[Term, Term] = {}
    products: list[Line] = []

    def evaluated(term: Term) -> Line:
        """The term multiplied out from the values of its operands, and then cancelled."""
        expansion = expander.expanded(replaced(term))
        result, reasons = expander.cancelled(expansion)
        is_substitution = term.op == "inv" and bool(reasons)
        return Line(term, [result] if is_substitution else [expansion, result], reasons)

    def replaced(term: Term) -> Term:
        if term.op == "mul":
            return operand(term.args[0]) * operand(term.args[1])
        if term.op == "div":
            return replaced(term.args[0]) / term.args[1]
        return term

    def operand(term: Term) -> Term:
        if not _has_blocks(term) or term.op == "blocks" or printer.abbreviation(term):
            return term
        if term.op == "transpose" and term.args[0] in values:
            return expander.expanded(make("transpose", values[term.args[0]]))
        if term not in values:
            line = evaluated(term)
            values[term] = line.forms[-1]
            if term.op in ("mul", "add") and not _is_scaling(term) and not _is_selection(term):
                products.append(line)
            else:
                substituted.extend(line.reasons)
        return values[term]

    substituted: list[Term] = []
    for side in equation.args:  # a sum such as I - eta*L comes before its transpose
        for term in subterms(side):
            if term.op == "transpose" and term.args[0].op == "add":
                operand(term.args[0])
    left, right = (evaluated(side).forms if _is_compound(side) else [] for side in equation.args)
    if not facts:
        right = right[:1] * (not left)
    return Working(products, [*left, *right[::-1]], list(dict.fromkeys(substituted)))


def _has_blocks(term: Term) -> bool:
    return any(len(leaves(axis)) > 1 for axis in term.shape)


def _is_scaling(term: Term) -> bool:
    return term.op == "mul" and any(arg.is_scalar for arg in term.args)


def _is_selection(term: Term) -> bool:
    """A product of `[I, 0]` and a matrix, which is half of what `block` stands for."""
    selector = term.args[0]
    is_selector = selector.op == "blocks" and all(
        c.op in ("I", "zeros", "num") for c in selector.args
    )
    return is_selector or as_block(term) is not None


def _is_compound(term: Term) -> bool:
    """Whether there is something to multiply out."""
    if term.op in ("neg", "div", "transpose", "trace"):
        return _is_compound(term.args[0])
    return term.op in ("mul", "add", "pow")
