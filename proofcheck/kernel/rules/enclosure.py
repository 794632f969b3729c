"""Facts about numbers, by exact or interval arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import Rejected
from ..evaluate import DEFAULT_DIGITS, Evaluator
from ..matrices import Matrix
from ..names import Names
from ..steps import Step, field, typed
from ..terms import FALSE, Term, conjuncts


def evaluator_for(record: Mapping[str, Any], facts: Iterable[Term] = ()) -> Evaluator:
    """An evaluator at the record's `digits` and `roots`, which knows `low <= x <= high` facts."""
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
    return Evaluator(digits, known, roots)


def evaluate(step: Step) -> Term:
    """A formula without variables that evaluates to true; or a known one that `fails`."""
    evaluator = evaluator_for(step.record, step.cited)
    if "fails" in step.record:
        formula = step.formula("fails")
        step.scope.require(formula, "the formula that fails")
        if not evaluator.fails(formula):
            raise Rejected("the formula does not evaluate to false or undefined")
        return FALSE
    if step.shows.free or not evaluator.holds(step.shows):
        raise Rejected("it does not evaluate to true")
    return step.shows
