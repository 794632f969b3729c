"""Tries a claim at random points. The outcome is evidence, never a verdict."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..claims.model import Claim
from ..kernel import limits
from ..kernel.errors import KernelError
from ..kernel.language.binding import substitute
from ..kernel.language.statement import Statement
from ..kernel.language.terms import Term, conjuncts, make, number
from ..kernel.numerics.evaluate import Evaluator
from ..printing import Printer, plain_text
from ..sampling import rationals
from ..sampling.drawing import SMALL, drawn, is_feasible
from ..sampling.floats import Batch, shape_of
from ..sampling.noise import Estimates, Truth
from ..sampling.outcomes import Spread, choices_for
from ..sampling.question import Question, for_counterexample
from ..sampling.sorts import sort_of
from ..sampling.space import taken

_EXACT_CHECKS = 6  # for each batch
_TRIES = 6  # batches for each dimension


class Outcome(NamedTuple):
    word: str  # passed, failed or skipped
    detail: str
    point: tuple[str, ...] = ()


def sample(claim: Claim, seed: int, samples: int, max_dim: int) -> Outcome:
    if claim.kind != "claim":
        return Outcome("skipped", f"a `{claim.kind}` states nothing to test")
    # By name, so that --only repeats what a claim met in the whole file.
    rng = np.random.default_rng([seed, zlib.crc32(claim.name.encode())])
    outcomes = []
    for question in for_counterexample(Statement(claim.statement())):
        outcomes.append(_sampled(question, rng, samples, max_dim))
        if outcomes[-1].word == "failed":
            return outcomes[-1]
    return next((outcome for outcome in outcomes if outcome.word == "skipped"), outcomes[0])


def _sampled(asked: Question, rng: np.random.Generator, samples: int, max_dim: int) -> Outcome:
    passed, reached, was_inside = 0, 0, False
    choices = choices_for(asked)
    rungs = ((q, rung) for q in choices for rung in _ladder(q, samples // len(choices), max_dim))
    for question, (top, wanted) in rungs:
        count, here = max(2, min(4 * wanted, 256, 20_000 // top**2)), 0
        for attempt in range(max(_TRIES if top <= 20 else 2, -(-2 * wanted // count))):
            sizes = _sizes(question, top, rng, is_even=attempt == 0)
            plan = question.plans[attempt // 2 % len(question.plans)]
            if not is_feasible(plan, sizes) or not question.is_faithful(sizes):
                continue
            batch = drawn(plan, question.hypotheses, sizes, rng, count, attempt % 3 != 1)
            if batch is None:
                continue
            was_inside = True
            holding, failure = _judged(question, batch, sizes)
            if failure:
                return failure
            here += holding
            is_varied = attempt >= 2 or top > SMALL or question.spread
            if not question.variables or (here >= wanted and is_varied):
                break
        passed, reached = passed + here, max(top, reached) if here else reached
    if passed:
        dimensions = f", dimensions up to {reached}" if _dimensions(asked) else ""
        return Outcome("passed", f"{passed} point{'s' * (passed > 1)}{dimensions}")
    if was_inside:
        return Outcome("skipped", "floats cannot decide it: a limit, a long range or an overflow")
    return Outcome("skipped", "no point was found that meets the hypotheses")


def _dimensions(question: Question) -> list[str]:
    """Those that matter."""
    return [name for name, size in question.sizes(2, 1)[-1].items() if size > 1]


def _ladder(question: Question, samples: int, max_dim: int) -> Iterator[tuple[int, int]]:
    """Each largest dimension, with its share of the points. Small ones get most."""
    if question.goal.binders > 1 or question.spread:
        max_dim = min(max_dim, 10)  # nested ranges and outcomes multiply the memory
    max_dim = question.largest_dimension(max_dim)
    tops = [top for top in (1, 2, 3, 4, 10, 30) if top < max_dim] + [max_dim]
    tops = tops if _dimensions(question) else [1]
    weights = [1 / max(top, SMALL) for top in tops]
    for top, weight in zip(tops, weights, strict=True):
        yield top, max(1, round(samples * weight / sum(weights)))


def _sizes(question: Question, top: int, rng: np.random.Generator, is_even: bool) -> dict[str, int]:
    names, sizes = _dimensions(question), question.sizes(1, 1)[0]
    for place, index in enumerate(rng.permutation(len(names))):
        sizes[names[index]] = top if is_even or not place else int(rng.integers(1, top + 1))
    return sizes


def _judged(question: Question, batch: Batch, sizes: dict[str, int]) -> tuple[int, Outcome | None]:
    """How many points pass, and a failure if there is one."""
    if not batch:  # numbers alone, which may differ by less than floats can show
        exactly = _exact_truth(question, batch, sizes)
        if exactly in (Truth.FAILS, Truth.HOLDS):
            return (1, None) if exactly else (0, _failure(question, batch, sizes))
    estimates = Estimates(batch, sizes)
    truth = estimates.truth(question.goal)
    is_usable = ~estimates.is_rough
    holding = int((is_usable & (truth == Truth.HOLDS)).sum())
    # A point that nearly solves a system may be far from a solution, so floats alone cannot tell.
    is_trusted = not any(
        p.linear or (p.unmet and question.has_unsolved_equations)
        for plan in question.plans
        for p in plan
    )
    for kind in (Truth.FAILS, Truth.DOUBTFUL):
        for row in np.flatnonzero(is_usable & (truth == kind))[:_EXACT_CHECKS]:
            point = taken(batch, [row])
            exactly = _exact_truth(question, point, sizes)
            is_clear = (
                is_trusted and kind is Truth.FAILS and _is_well_inside(question, point, sizes)
            )
            if exactly is Truth.FAILS or (exactly is Truth.DOUBTFUL and is_clear):
                return holding, _failure(question, point, sizes)
            holding += exactly is Truth.HOLDS
    return holding, None


def _is_well_inside(question: Question, point: Batch, sizes: Mapping[str, int]) -> bool:
    """A^2 >= B^2 may hold up to rounding where A >= B fails by far more. A bound on a variable
    itself is safe, since the noise on that variable covers it."""
    strict = [
        make(h.op[0], *h.args)
        for h in conjuncts(question.hypotheses)
        if h.op in ("<=", ">=") and all(side.op != "var" for side in h.args)
    ]
    return bool(Estimates(point, sizes).truth(make("and", *strict))[0] == Truth.HOLDS)


def _exact_truth(question: Question, point: Batch, sizes: Mapping[str, int]) -> Truth | None:
    """At the nearest simple fractions. None if a hypothesis fails there."""
    if max(sizes.values(), default=1) > SMALL or any(x.data[1] == "sequence" for x in point):
        return Truth.DOUBTFUL
    try:
        with limits.metered():
            values = {x: rationals.literal(value[0]) for x, value in point.items()}
            evaluator = Evaluator()
            hypotheses = conjuncts(substitute(question.hypotheses, values, sizes))
            if any(map(evaluator.fails, hypotheses)):
                return None
            goal = substitute(question.goal, values, sizes)
            if evaluator.fails(goal):
                return Truth.FAILS if all(map(evaluator.holds, hypotheses)) else None
            return Truth.HOLDS if evaluator.holds(goal) else Truth.DOUBTFUL
    except (KernelError, ValueError):
        return Truth.DOUBTFUL


def _failure(question: Question, point: Batch, sizes: dict[str, int]) -> Outcome:
    estimates = Estimates(point, sizes)
    part = min(conjuncts(question.goal), key=lambda part: int(estimates.truth(part)[0]))
    if estimates.truth(part)[0] != Truth.FAILS:
        part = question.goal  # floats cannot tell which part it is
    is_false = all(
        estimates.truth(make("defined", side))[0] == Truth.HOLDS
        for relation in conjuncts(part)
        for side in relation.args
        if side.op != "lambda"
    )
    lines = [f"{name} = {sizes[name]}" for name in _dimensions(question)]
    original = question.spread.original if question.spread else question
    own = (*original.statement.variables, *question.witnesses)
    shown = [x for x in question.variables if x in own]
    lines += [f"{_name(x, question)} = {_text(point[x][0])}" for x in shown]
    if question.realisation:
        part = make("and", *question.statement.conclusions)
        values = {
            x: sort_of(x).literal(
                point[x][0] if x in point else sort_of(x).zero(*shape_of(x, sizes))
            )
            for x in question.realisation.unknowns(question.statement.variables)
            if x.data[1] != "dim"
        }
        for x, value in question.realisation.values(values, sizes).items():
            is_short = max(sizes.values(), default=1) <= SMALL
            lines.append(f"{x.data[0]} = {Printer().function_text(value) if is_short else '...'}")
    if question.spread:
        part = original.goal
        lines += _outcome_lines(question, question.spread, point, sizes)
    text = plain_text(question.quantified or part, question.statement.names)
    return Outcome("failed", f"{text} is false{'' if is_false else ' or undefined'}", tuple(lines))


def _outcome_lines(
    question: Question, spread: Spread, point: Batch, sizes: dict[str, int]
) -> Iterator[str]:
    form, unknowns = spread.tree.form, question.statement.variables
    unused = (x for x in unknowns if x not in point and x.data[1] == "real")
    estimates = Estimates(
        {**point, **{x: np.zeros((1, *shape_of(x, sizes))) for x in unused}}, sizes
    )
    randoms = [x for x in spread.original.variables if x.is_random]
    times = range(max(0, form.start - 1), form.end + 1)

    def text(term: Term) -> str:
        plain = question.realisation.plain(term) if question.realisation else term
        return _text(estimates.value(plain)[0])

    for outcome in form.outcomes:
        values = []
        for x in randoms:
            if x.data[1] == "random":
                values.append(f"{x.data[0]} = {text(spread.at(x, outcome))}")
            else:
                terms = (spread.at(make("apply", x, number(time)), outcome) for time in times)
                values.append(f"{x.data[0]}(0, 1, ...) = {', '.join(map(text, terms))}, ...")
        yield f"with probability {text(spread.tree.probability(outcome))}: {'; '.join(values)}"


def _name(x: Term, question: Question) -> str:
    if x in question.witnesses:
        return "the index"
    return f"{x.data[0]}{'(0, 1, ...)' * (x.data[1] == 'sequence')}"


def _text(value: np.typing.NDArray[np.float64]) -> str:
    if value.size > 36:
        return f"a {value.shape[0]} x {value.shape[1]} matrix"
    text = "; ".join(", ".join(f"{entry + 0.0:.12g}" for entry in row) for row in value)
    return text if value.size == 1 else f"[{text}]"
