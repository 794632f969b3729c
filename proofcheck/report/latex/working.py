"""The working of an equation: products block by block, then what cancels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...kernel.errors import Undecided
from ...kernel.language.shapes import leaves
from ...kernel.language.terms import Term, make, subterms
from ...kernel.scope import Scope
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
    reasons: list[Term]  # the facts that lead through `forms`
    is_complete: bool  # whether cancelling takes both sides to one form


def working(scope: Scope, equation: Term, facts: Sequence[Term]) -> Working:
    """The working of an equation that follows from `facts`; empty where it would not read well."""
    try:
        return _working(scope, equation, facts)
    except Undecided:
        return Working([], [], [], list(facts), False)


def _working(scope: Scope, equation: Term, facts: Sequence[Term]) -> Working:
    expander, printer = Expander(scope, facts), Printer(scope.names)
    values: dict[Term, Term] = {}
    products: list[Line] = []

    def evaluated(term: Term) -> Line:
        """The term multiplied out from the values of its operands, and then cancelled."""
        product = replaced(term)
        expansion = expander.expanded(product)
        result, reasons = expander.cancelled(expansion)
        is_substitution = term.op == "inv" and bool(reasons)
        forms = [result] if is_substitution else [expansion, result]
        if product.op == "mul" and any(map(_has_blocks, product.args)) and not _is_scaling(product):
            if not _is_selection(term):
                entries = expander.row_by_column(*product.args)
                if any(
                    map(_multiplies_sums, entries.args if entries.op == "blocks" else [entries])
                ):
                    forms.insert(0, entries)
        return Line(term, forms, reasons)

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
    left, right = (evaluated(s) if _is_compound(s) else Line(s, [], []) for s in equation.args)
    forms = [*left.forms, *right.forms[::-1]] if facts else left.forms or right.forms[::-1]
    if equation.args[0].is_scalar:  # a denominator under each term helps no reader
        forms = [form for form in forms if not any(map(_divides_by_sum, subterms(form)))]
    substituted = list(dict.fromkeys(substituted))
    ends = [(line.forms or [line.subject])[-1] for line in (left, right)]
    if not scope.normal.vanishes(ends[0] - ends[1]):  # the facts do more than cancel
        return Working(products, forms, substituted, list(facts), False)
    reasons = [*([] if products else substituted), *left.reasons, *right.reasons]
    return Working(products, forms, substituted, reasons, True)


def _multiplies_sums(entry: Term) -> bool:
    """Whether the entry's expansion will hide which blocks it came from."""

    def is_sum(block: Term) -> bool:
        is_scaled = block.op in ("neg", "div") or _is_scaling(block)
        return (
            any(map(is_sum, block.args)) if is_scaled else block.op == "add" and not block.is_scalar
        )

    return entry.op == "add" and any(is_sum(block) for p in entry.args for block in p.args)


def _divides_by_sum(term: Term) -> bool:
    return term.op == "div" and any(part.op == "add" for part in subterms(term.args[1]))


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
