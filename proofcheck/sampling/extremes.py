"""Scalar points beyond the range of floats: huge, tiny, or very near an end. They are terms, and
the kernel's evaluator judges them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping

from ..kernel import limits
from ..kernel.errors import KernelError
from ..kernel.language.binding import substitute
from ..kernel.language.terms import ONE, ZERO, Term, conjuncts, make, number
from ..kernel.numerics.evaluate import Evaluator
from .plan import Placement
from .question import Question
from .rewriting import tidied
from .sorts import sort_of

_DECADES = (3, 6, 12, 20, 50, 100, 300, 1000, 5000, 10**5, 10**9)
_LENGTHS = (2000, 5000, 10_000, 20_000, 50_000)  # of sums and recurrences


def failing_points(question: Question, sizes: Mapping[str, int]) -> Iterator[dict[Term, Term]]:
    """Points where the goal fails and no hypothesis does, the least extreme first."""
    if not all(x.is_scalar and sort_of(x).is_matrix for x in question.variables):
        return
    rng, seen = random.Random(1), set()
    is_long = any(t.args and t.args[0].op == "lambda" for t in question.terms if t.op != "forall")
    scales = [*map(number, _LENGTHS)] if is_long else [number(10) ** number(e) for e in _DECADES]
    for level in range(len(scales)):
        for _ in range(6 if is_long else 20):
            values: dict[Term, Term] = {}
            try:
                with limits.metered():
                    for placement in question.plans[0]:
                        scale = scales[rng.choice([level, level, rng.randint(0, level)])]
                        options = _options(placement, values, sizes, scale, is_long)
                        values[placement.variable] = rng.choice(options)
                    if (key := tuple(values.values())) in seen:
                        continue
                    seen.add(key)
                    fails = _fails(question, values, sizes)
            except KernelError:
                continue
            if fails:
                yield {x: tidied(value) for x, value in values.items()}


def _fails(question: Question, values: dict[Term, Term], sizes: Mapping[str, int]) -> bool:
    evaluator = Evaluator()
    hypotheses = conjuncts(substitute(question.hypotheses, values, sizes))
    return not any(map(evaluator.fails, hypotheses)) and evaluator.fails(
        substitute(question.goal, values, sizes)
    )


def _options(
    placement: Placement,
    values: dict[Term, Term],
    sizes: Mapping[str, int],
    scale: Term,
    is_long: bool,
) -> list[Term]:
    is_whole = placement.variable.data[1] == "integer"
    if placement.solution is not None:
        solution = substitute(placement.solution, values, sizes)
        return [_rounded_down(solution) if is_whole else solution]
    low, high = _ends(placement, values, sizes)
    if is_whole:
        ends = [_rounded_down(end) for end in (low, high) if end]
        return [*ends, *[scale] * 3 * (high is None), *[-scale] * (low is None)] or [scale]
    if low and high:
        # An interval keeps the terms of a long sum short, where a fraction's powers would grow.
        most = make("exp", -ONE / scale) if is_long else ONE - ONE / scale
        places = [ONE / scale, most, ONE / number(2)]
        width = high if low is ZERO else high - low
        return [_from(low, place if width is ONE else width * place) for place in places]
    if low:
        return [_from(low, step) for step in (scale, ONE / scale, ONE)] + [scale]
    if high:
        return [_from(high, -step) for step in (scale, ONE / scale, ONE)] + [-scale]
    return [scale, -scale, ONE / scale, -ONE / scale, ONE, ZERO]


def _rounded_down(value: Term) -> Term:
    return value if value.op == "num" and value.data.denominator == 1 else make("floor", value)


def _from(end: Term, step: Term) -> Term:
    return step if end is ZERO else end + step


def _ends(
    placement: Placement, values: dict[Term, Term], sizes: Mapping[str, int]
) -> tuple[Term | None, Term | None]:
    evaluator, ends = Evaluator(), dict[bool, Term]()
    for bound in placement.bounds:
        edge, slope = (substitute(term, values, sizes) for term in (bound.value, bound.slope))
        is_lower = evaluator.holds(make(">", slope, ZERO))
        tighter = ">" if is_lower else "<"
        if is_lower not in ends or evaluator.holds(make(tighter, edge, ends[is_lower])):
            ends[is_lower] = edge
    return ends.get(True), ends.get(False)
