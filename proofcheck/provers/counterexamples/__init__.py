"""The search for points: counterexamples, and examples that show that hypotheses can hold.

Floats find candidates, in batches; each is rounded to fractions and put to the kernel's evaluator.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term, conjuncts, make
from ...sampling.floats import Floats
from ...sampling.plan import placements
from ...sampling.question import for_counterexample, for_example
from ...sampling.space import Space, taken
from ..proof import Effort, Search
from ..work import MILLION, within
from .hunt import SEED, Hunt

__all__ = ["Floats", "Sampling", "find_counterexample", "find_example", "float_points"]
_MOST_WORK = 15 * MILLION


class Sampling(NamedTuple):
    evidence: dict[str, Any] | None  # for the verdict `refuted`
    samples: int  # points at which the hypotheses held and the conclusion did not fail
    seed: int


def find_counterexample(
    statement: Statement, search: Search, effort: Effort, units: float = _MOST_WORK
) -> Sampling:
    hunt = Hunt(for_counterexample(statement), search)
    within(units, lambda: hunt.run(effort))
    return Sampling(hunt.find.evidence if hunt.find else None, hunt.samples, SEED)


def find_example(statement: Statement, search: Search, units: float) -> dict[str, Any] | None:
    """A point at which the hypotheses hold, as the `example` of a proof."""
    hunt = Hunt([for_example(statement)], search)
    within(units, lambda: hunt.run(Effort.FULL))
    return hunt.find.evidence if hunt.find else None


def float_points(
    formulas: Sequence[Term], about: Sequence[Term] = (), count: int = 8, dimension: int = 2
) -> Floats | None:
    """An evaluator at up to `count` points where the formulas hold, or None if none is found.

    It also gives values to the variables of the terms in `about`.
    """
    wanted = make("and", *formulas)
    free = sorted(wanted.free.union(*(term.free for term in about)), key=lambda x: x.data)
    variables = [x for x in free if x.data[1] != "dim"]
    sizes: Mapping[str, int] = _Everywhere(dimension)
    space, rng = Space(placements(variables, conjuncts(wanted)), sizes), np.random.default_rng(SEED)
    for factor in (16, 256):
        batch = space.draw(rng, factor * count)
        rows = np.flatnonzero(space.floats(batch).holds(wanted))[:count]
        if len(rows):
            return space.floats(taken(batch, rows))
    return None


class _Everywhere(dict[str, int]):
    """One size for every `dim` name."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __missing__(self, name: str) -> int:
        return self._size
