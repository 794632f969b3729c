"""From a float point to evidence that the kernel accepts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...kernel.errors import KernelError
from ...kernel.instances import is_total, where_read
from ...kernel.language.binding import apply, bind, fresh, substitute
from ...kernel.language.terms import FALSE, Term, conjuncts, is_function, make
from ...kernel.numerics.evaluate import DEFAULT_DIGITS
from ...kernel.rules.enclosure import evaluator_for
from ...sampling.exact import exact_values, root_guesses
from ...sampling.floats import Batch, shape_of
from ...sampling.question import Question
from ...sampling.rewriting import tidied
from ...sampling.sorts import sort_of
from ...sampling.space import Space
from ..enclosures.derivation import long_parts
from ..proof import Proof, Search, renumbered
from . import arguments, members
from .trees import evidence_on_tree
from .verdicts import Miss, truth_of, value_text


def evidence_at(
    question: Question, space: Space, point: Batch, search: Search, digits: int = DEFAULT_DIGITS
) -> dict[str, Any] | Miss:
    """`point` is a batch of one."""
    if not all(np.isfinite(value).all() for value in point.values()):
        return Miss.OUTSIDE
    try:
        values, roots = exact_values(space, point), root_guesses(question, space, point)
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
        build = evidence_on_tree if question.spread else _evidence
        return build(question, completed(question, values, sizes), sizes, search, settings)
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
    proof, laws = Proof.from_nothing(search), list[Term]()
    goal = substitute(question.goal, values, sizes)
    if question.realisation:
        if evaluator.fails(substitute(question.hypotheses, values, sizes)):
            return Miss.OUTSIDE
        if truth_of(evaluator, goal):
            return Miss.HOLDS
        if not members.use_lemmas(proof, question.realisation, values, sizes):
            return Miss.UNDECIDED
        laws = members.laws(proof)
        evaluator = evaluator_for(settings, laws)
    unproved = []
    for hypothesis in conjuncts(substitute(make("and", *statement.hypotheses), values, sizes)):
        truth = truth_of(evaluator, hypothesis)
        if truth is False:
            return Miss.OUTSIDE
        unproved += [hypothesis] * (truth is None)
    is_rewritten = question.formulas or question.realisation
    stated = make("and", *statement.conclusions) if is_rewritten else question.goal
    at = [values[x] for x in question.witnesses]
    extra: dict[str, Any] = {}

    def assuming_conclusion() -> tuple[Proof, Term]:
        whole = substitute(question.quantified or stated, values, sizes)
        return proof.assuming(whole), whole

    if question.is_closed and not question.realisation and long_parts(goal):
        inner, whole = assuming_conclusion()
        truth = arguments.truth_by_enclosures(inner, whole, at)
        if truth:
            return Miss.HOLDS
        if truth is False:
            extra["contradiction"] = inner.steps_for(FALSE)
    if not extra:
        truths = [truth_of(evaluator, part) for part in conjuncts(goal)]
        if all(truths):
            return Miss.HOLDS
        if question.quantified or False not in truths:
            inner, whole = assuming_conclusion()
            if not arguments.contradict(inner, whole, at, settings, laws):
                return Miss.UNDECIDED
            extra["contradiction"] = inner.steps_for(FALSE)
    pinned = question.realisation.sequences if question.realisation else {}
    total = [is_total(v) for x, v in values.items() if v.op == "lambda" and x not in pinned]
    lines = make("and", *statement.hypotheses, *statement.conclusions)
    read = [substitute(where_read(lines, [x]), values, sizes) for x in pinned]
    needed = make("and", *total, *unproved, *read)
    if question.realisation:
        if not members.show(proof, needed, question.realisation, values, sizes):
            return Miss.UNDECIDED
    elif not arguments.show(proof, needed):
        return Miss.UNDECIDED
    steps = proof.steps_for(make("and", needed, *laws))
    tidy = renumbered([*steps, *extra.get("contradiction", [])])
    parts = {"steps": tidy[: len(steps)], "contradiction": tidy[len(steps) :]}
    texts = {x.data[0]: value_text(x, values, sizes) for x in statement.variables}
    return {"point": texts, **settings, **{k: v for k, v in parts.items() if v or k in extra}}


def completed(
    question: Question, given: Mapping[Term, Term], sizes: Mapping[str, int]
) -> dict[Term, Term]:
    """With zero for each variable that does not matter, and the formulas for sequences."""
    values = dict(given)
    for x in (*question.statement.variables, *question.witnesses, *question.helpers):
        if x not in values and x.data[1] != "dim" and not is_function(x):
            values[x] = sort_of(x).literal(sort_of(x).zero(*shape_of(x, sizes)))
    k = fresh("integer")
    for x, formula in question.formulas:
        values[x] = bind([k], tidied(apply(substitute(formula, values, sizes), k)))
    return values | (question.realisation.values(values, sizes) if question.realisation else {})
