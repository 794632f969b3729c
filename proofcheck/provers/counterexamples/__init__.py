"""The search for points: counterexamples, and examples that show that hypotheses can hold.

`hunt` tries the ways of `sampling` in turn, cheapest first and in rising dimensions: simple values,
the edges of domains, evolution, extreme scalars, and z3 (`smt`). Each float point that fails is
made exact and put to the kernel's evaluator (`evidence`). What evaluation cannot settle, such as a
hypothesis on every term of a sequence, gets a short proof (`arguments`, `spectra`). A find is then
moved to lower dimensions, and shrunk.

A question about functions is asked once for each choice of families (`sampling.functions`). The
evidence then cites the library for their classes and gradients (`members`).

One about random variables is asked on each of some small trees (`sampling.outcomes`). The evidence
then holds the tree (`trees`), and steps for the hypotheses on all times (`all_times`).
Where the author has named the law of the noise, only the rest is sought (`draws`).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ...sampling.drawing import SEED
from ...sampling.outcomes import on_trees
from ...sampling.question import Question, for_counterexample, for_example
from ..proof import Effort, Search
from ..work import MILLION, within, work_left
from .hunt import Hunt

__all__ = ["Sampling", "find_counterexample", "find_example"]
_MOST_WORK = 15 * MILLION
_SHARE_OF_A_GLANCE = 0.9


class Sampling(NamedTuple):
    evidence: dict[str, Any] | None  # for the verdict `refuted`
    samples: int  # points at which the hypotheses held and the conclusion did not fail
    seed: int


def find_counterexample(
    statement: Statement,
    search: Search,
    effort: Effort,
    units: float = _MOST_WORK,
    hinted: tuple[tuple[Term, Term], ...] = (),
    polish: float = inf,
) -> Sampling:
    """`hinted` are functions, each with the formula that it must have. `polish` is the work that
    may go into making a find simpler."""
    questions = [replace(one, hinted=hinted) for one in for_counterexample(statement)]
    hunts = _hunted(statement, questions, search, effort, units, polish)
    return Sampling(_found(hunts), sum(hunt.samples for hunt in hunts), SEED)


def find_example(
    statement: Statement, search: Search, units: float, hinted: tuple[tuple[Term, Term], ...] = ()
) -> dict[str, Any] | None:
    """A point at which the hypotheses hold, as the `example` of a proof."""
    question = replace(for_example(statement), hinted=hinted)
    return _found(_hunted(statement, [question], search, Effort.FULL, units))


def _found(hunts: Sequence[Hunt]) -> dict[str, Any] | None:
    return next((hunt.find.evidence for hunt in hunts if hunt.find), None)


def _is_certain(question: Question) -> bool:
    spread = question.spread
    return bool(spread and not spread.tree.form.widths and question.is_stepwise)


def _hunted(
    statement: Statement,
    questions: list[Question],
    search: Search,
    effort: Effort,
    units: float,
    polish: float = inf,
) -> list[Hunt]:
    if not any(x.is_random for x in statement.variables):
        hunt = Hunt(questions, search, polish)
        within(units, lambda: hunt.run(effort))
        return [hunt]
    hunts: list[Hunt] = []

    def finds(on_tree: Sequence[Question], share: float, run: Callable[[Hunt], None]) -> bool:
        hunts.append(Hunt(on_tree, search, polish))
        within(share * work_left(), lambda: run(hunts[-1]))
        return hunts[-1].find is not None

    def run() -> None:
        """Every tree gets a glance before any is searched."""
        seen: list[tuple[Question, ...]] = []
        for on_tree in zip(*map(on_trees, questions), strict=True):
            # With one outcome a long run is cheap, and a bias shows only after many steps.
            if effort != Effort.QUICK and seen and _is_certain(seen[-1][0]):
                if not _is_certain(on_tree[0]) and finds(seen[-1], 1 / 2, Hunt.climb):
                    return
            seen.append(on_tree)
            if finds(on_tree, _SHARE_OF_A_GLANCE, Hunt.glance):
                return
        if effort == Effort.QUICK:
            return
        if any(finds(on_tree, 1 / 3, lambda hunt: hunt.glance(6000)) for on_tree in seen):
            return
        for done, on_tree in enumerate(seen):
            if finds(on_tree, min(1, 2 / (len(seen) - done)), lambda hunt: hunt.run(effort)):
                return

    within(units, run)
    return hunts
