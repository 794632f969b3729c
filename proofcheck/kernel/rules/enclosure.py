"""Facts about numbers, by exact or interval arithmetic."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from .. import limits
from ..errors import Rejected, Undecided
from ..language.names import Names
from ..language.terms import FALSE, Term, conjuncts, is_function
from ..numerics.evaluate import DEFAULT_DIGITS, Evaluator
from ..numerics.intervals import Number
from ..numerics.laws import laws_in
from ..numerics.matrices import Matrix
from ..numerics.outcomes import Tree
from ..steps import Step, field, typed


def evaluator_for(
    record: Mapping[str, Any],
    facts: Collection[Term] = (),
    given: Mapping[Term, Matrix] | None = None,
    tree: Tree | None = None,
) -> Evaluator:
    """An evaluator at the record's `digits` and `roots`. It knows laws and `low <= x <= high`."""
    digits = field(record, "digits", int, DEFAULT_DIGITS)
    plain = Evaluator(digits)
    texts = field(record, "roots", list, [])
    roots = [plain.matrix(Names().term(typed(text, str, "a root"))) for text in texts]
    known: dict[Term, Matrix] = {}
    for fact in facts:
        parts = conjuncts(fact)
        if [part.op for part in parts] == ["<=", "<="]:
            (low, term), (again, high) = parts[0].args, parts[1].args
            if term is again and term.is_scalar and not fact.free:
                ends = plain.number(low), plain.number(high)
                known[term] = [[ends[0] if low is high else plain.numbers.hull(*ends)]]
    return Evaluator(digits, {**known, **(given or {})}, roots, list(laws_in(facts)), tree)


def order_of(record: Mapping[str, Any]) -> int:
    order = field(record, "order", int)
    if not 1 <= order <= limits.ORDER:
        raise Rejected(f"`order` must be from 1 to {limits.ORDER}")
    return order


def whole_number(value: Number) -> int:
    if not isinstance(value, Fraction) or value.denominator != 1:
        raise Rejected("an index must be an integer, known exactly")
    return int(value)


def require_given(step: Step, term: Term, value: Number) -> Term:
    """What the step shows, if it evaluates to true given that the term has this value."""
    evaluator = evaluator_for(step.record, step.cited, {term: [[value]]})
    with suppress(Undecided):
        if not step.shows.free and evaluator.holds(step.shows):
            return step.shows
    raise Rejected("the enclosure that the evidence gives does not show it")


def evaluate(step: Step) -> Term:
    """A formula without variables that evaluates to true; or a known one that `fails`."""
    evaluator = evaluator_for(step.record, step.cited, tree=step.scope.tree)
    if "fails" in step.record:
        formula = step.formula("fails")
        step.scope.sure.require(formula, "the formula that fails")
        if not evaluator.fails(formula):
            raise Rejected("the formula does not evaluate to false or undefined")
        return FALSE
    if not all(is_function(x) or x.is_random for x in step.shows.free) or not evaluator.holds(
        step.shows
    ):
        raise Rejected("it does not evaluate to true")
    return step.shows
