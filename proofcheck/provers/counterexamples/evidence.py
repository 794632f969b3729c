"""From a float point to evidence that the kernel accepts."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

import numpy as np

from ...kernel.errors import KernelError, TooLarge, Undecided
from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.terms import FALSE, ZERO, Term, blocks, conjuncts, make, number
from ...kernel.numerics.evaluate import DEFAULT_DIGITS, Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ...kernel.rules.enclosure import evaluator_for
from ...printing import Printer
from ...sampling import rationals
from ...sampling.arrays import Array
from ...sampling.floats import Batch, size
from ...sampling.plan import Placement
from ...sampling.question import Question
from ...sampling.rewriting import tidied
from ...sampling.space import Space
from ..enclosures.derivation import long_parts
from ..proof import Proof, Search, renumbered
from . import arguments


class Miss(Enum):
    HOLDS = "the goal holds there"
    OUTSIDE = "a hypothesis fails there"
    UNDECIDED = "the kernel cannot tell"


def evidence_at(
    question: Question, space: Space, point: Batch, search: Search, digits: int = DEFAULT_DIGITS
) -> dict[str, Any] | Miss:
    """`point` is a batch of one."""
    if not all(np.isfinite(value).all() for value in point.values()):
        return Miss.OUTSIDE
    try:
        values, roots = _values(space, point), _roots(question, space, point)
    except (KernelError, ValueError):
        return Miss.UNDECIDED
    settings: dict[str, Any] = {} if digits == DEFAULT_DIGITS else {"digits": digits}
    settings |= {"roots": roots} if roots else {}
    return evidence_for(question, values, space.sizes, search, settings)


def evidence_for(
    question: Question,
    values: Mapping[Term, Term],
    sizes: Mapping[str, int],
    search: Search,
    settings: Mapping[str, Any],
) -> dict[str, Any] | Miss:
    """`values` are those of the question's variables."""
    try:
        return _evidence(question, _completed(question, values, sizes), sizes, search, settings)
    except (KernelError, ValueError):  # ValueError: an integer too long to print
        return Miss.UNDECIDED


def _evidence(
    question: Question,
    values: Mapping[Term, Term],
    sizes: Mapping[str, int],
    search: Search,
    settings: Mapping[str, Any],
) -> dict[str, Any] | Miss:
    statement = question.statement
    evaluator = evaluator_for(settings)
    unproved = []
    for hypothesis in conjuncts(substitute(make("and", *statement.hypotheses), values, sizes)):
        truth = _truth(evaluator, hypothesis)
        if truth is False:
            return Miss.OUTSIDE
        unproved += [hypothesis] * (truth is None)
    goal = substitute(question.goal, values, sizes)
    stated = make("and", *statement.conclusions) if question.formulas else question.goal
    at = [values[x] for x in question.witnesses]
    proof = Proof.from_nothing(search)
    extra: dict[str, Any] = {}

    def assuming_conclusion() -> tuple[Proof, Term]:
        whole = substitute(question.quantified or stated, values, sizes)
        return proof.assuming(whole), whole

    if question.is_closed and long_parts(goal):
        inner, whole = assuming_conclusion()
        truth = arguments.truth_by_enclosures(inner, whole, at)
        if truth:
            return Miss.HOLDS
        if truth is False:
            extra["contradiction"] = inner.steps_for(FALSE)
    if not extra:
        truths = [_truth(evaluator, part) for part in conjuncts(goal)]
        if all(truths):
            return Miss.HOLDS
        if question.quantified or False not in truths:
            inner, whole = assuming_conclusion()
            if not arguments.contradict(inner, whole, at, settings):
                return Miss.UNDECIDED
            extra["contradiction"] = inner.steps_for(FALSE)
    sequences = [value for value in values.values() if value.op == "lambda"]
    needed = make("and", *map(arguments.totality, sequences), *unproved)
    if not arguments.show(proof, needed):
        return Miss.UNDECIDED
    steps = proof.steps_for(needed)
    tidy = renumbered([*steps, *extra.get("contradiction", [])])
    parts = {"steps": tidy[: len(steps)], "contradiction": tidy[len(steps) :]}
    texts = {x.data[0]: _text(x, values, sizes) for x in statement.variables}
    return {"point": texts, **settings, **{k: v for k, v in parts.items() if v or k in extra}}


def _truth(evaluator: Evaluator, formula: Term) -> bool | None:
    try:
        return evaluator.holds(formula)
    except Undefined:
        return False
    except TooLarge:
        raise
    except Undecided:
        return None


def _text(x: Term, values: Mapping[Term, Term], sizes: Mapping[str, int]) -> str:
    if x.data[1] == "dim":
        return str(sizes[x.data[0]])
    printer = Printer()
    return printer.function_text(values[x]) if x.data[1] == "sequence" else printer.text(values[x])


def _completed(
    question: Question, given: Mapping[Term, Term], sizes: Mapping[str, int]
) -> dict[Term, Term]:
    """With zero for each variable that does not matter, and the formulas for sequences."""
    values = dict(given)
    for x in (*question.statement.variables, *question.witnesses, *question.helpers):
        if x not in values and x.data[1] != "dim":
            values[x] = _literal(x, np.zeros([size(axis, sizes) for axis in x.shape]))
    k = fresh("integer")
    for x, formula in question.formulas:
        values[x] = bind([k], tidied(apply(substitute(formula, values, sizes), k)))
    return values


def _values(space: Space, point: Batch) -> dict[Term, Term]:
    values: dict[Term, Term] = {}
    for placement in space.plan:
        x = placement.variable
        values[x] = _literal(x, point[x][0])
        if placement.solution is not None or (x.is_scalar and x.data[1] == "real"):
            values[x] = _on_the_mark(placement, values, space.sizes)
    return values


def _literal(x: Term, value: Array) -> Term:
    if x.data[1] != "sequence":
        return rationals.literal(value)
    *entries, tail = (number(rationals.fraction(entry)) for entry in value[0])
    k, body = fresh("integer"), tail
    for index in reversed(range(len(entries))):
        if entries[index] is not [*entries, tail][index + 1]:
            body = make("if", make("<=", k, number(index)), entries[index], body)
    return bind([k], body)


def _on_the_mark(placement: Placement, values: dict[Term, Term], sizes: Mapping[str, int]) -> Term:
    """The exact solution of an equation, or the exact bound that rounding has crossed."""
    value, evaluator = values[placement.variable], Evaluator()
    try:
        if placement.solution is not None:
            solution = substitute(placement.solution, values, sizes)
            rows = evaluator.matrix(solution)
            exact = [[number(x) for x in row if isinstance(x, Fraction)] for row in rows]
            is_exact = sum(map(len, exact)) == sum(map(len, rows))
            if placement.variable.data[1] == "integer":
                return value
            return blocks(exact) if is_exact else tidied(solution)
        for bound in placement.bounds:
            if bound.op == ">=" and bound.value.free:
                edge = substitute(bound.value, values, sizes)
                slope = substitute(bound.slope, values, sizes)
                if evaluator.fails(make(">=", slope * (value - edge), ZERO)):
                    is_lower = evaluator.holds(make(">", slope, ZERO))
                    end = bounds(evaluator.number(edge))[is_lower]
                    value = number(Fraction(end))
    except KernelError:
        pass  # the hypotheses are checked next in any case
    return value


def _roots(question: Question, space: Space, point: Batch) -> list[str]:
    texts, floats = [], space.floats(point)
    for term in question.roots:
        root = floats.value(term)[:1]
        if root.shape[-1] > 1 and np.isfinite(root).all():
            root = (root[0] + root[0].T) / 2
            root = np.where(np.abs(root) < 1e-14 * np.abs(root).max(), 0, root)
            guess = rationals.literal(root)
            if Evaluator().fails(make(">=", guess, ZERO * guess)):
                guess = rationals.literal(root + 1e-10 * np.abs(root).max() * np.eye(len(root)))
            texts.append(Printer().text(guess))
    return list(dict.fromkeys(texts))
