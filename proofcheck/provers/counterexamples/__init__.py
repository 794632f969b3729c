"""The search for points: counterexamples, and examples that show that hypotheses can hold.

`hunt` tries the ways of `sampling` in turn, cheapest first and in rising dimensions: simple values,
the edges of domains, evolution, extreme scalars, and z3 (`smt`). Each float point that fails is
made exact and put to the kernel's evaluator (`evidence`). What evaluation cannot settle, such as a
hypothesis on every term of a sequence, gets a short proof (`arguments`, `spectra`). A find is then
moved to lower dimensions, and shrunk.

A question about functions is asked once for each choice of families (`sampling.functions`). The
evidence then cites the library for their classes and gradients (`members`).
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ...sampling.drawing import SEED
from ...sampling.question import for_counterexample, for_example
from ..proof import Effort, Search
from ..work import MILLION, within
from .hunt import Hunt

__all__ = ["Sampling", "find_counterexample", "find_example"]
_MOST_WORK = 15 * MILLION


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
) -> Sampling:
    """`hinted` are functions, each with the formula that it must have."""
    hunt = Hunt([replace(one, hinted=hinted) for one in for_counterexample(statement)], search)
    within(units, lambda: hunt.run(effort))
    return Sampling(hunt.find.evidence if hunt.find else None, hunt.samples, SEED)


def find_example(statement: Statement, search: Search, units: float) -> dict[str, Any] | None:
    """A point at which the hypotheses hold, as the `example` of a proof."""
    hunt = Hunt([for_example(statement)], search)
    within(units, lambda: hunt.run(Effort.FULL))
    return hunt.find.evidence if hunt.find else None
