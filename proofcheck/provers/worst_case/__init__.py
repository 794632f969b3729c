"""Refutes a claim about functions, maps or sets by the program that finds its worst case.

With the scalars fixed at simple values (`parameters`), every vector is a combination of finitely
many unknowns: starting points, gradients, values of maps (`unrolling`). The hypotheses, the
conditions under which a table extends to a function of its class (`tables`), and the failure of
the goal are then linear in the unknowns' inner products and the functions' values (`program`,
`kinks`). This is the performance estimation of Drori and Teboulle (2014). A semidefinite program
finds the widest margin by which all of them hold; a local search keeps a margin in as few
dimensions as it can; and the margin survives rounding (`solving`). The kernel gets the tables, and
steps from their facts to the hypotheses (`evidence`).
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...kernel.errors import KernelError
from ...kernel.language.statement import Statement
from ...sampling.question import Question, for_counterexample
from ..proof import Effort, Search
from .evidence import Point
from .forms import Unsuited
from .parameters import Setting, settings
from .program import Program
from .solving import System

log = logging.getLogger("proofcheck.search")
# For each effort: horizons, each with the range of its settings. A long one is dear.
_SCHEDULES = (
    ((1, 0, 3), (2, 0, 1), (3, 0, 1)),
    ((2, 1, 3), (4, 0, 1), (1, 3, 16), (0, 0, 2), (3, 1, 3), (6, 0, 1), (2, 3, 10), (9, 0, 1)),
    ((1, 16, 80), (5, 0, 4), (3, 3, 16), (11, 0, 2), (2, 10, 40)),
)
_MOST_REJECTIONS = 3


def find_worst_case(statement: Statement, search: Search, effort: Effort) -> dict[str, Any] | None:
    """Evidence for the verdict `refuted`. Each effort leaves out what the lesser ones try."""
    for question in for_counterexample(statement):
        for point in islice(_points(question, effort), _MOST_REJECTIONS):
            try:
                if evidence := point.evidence(search):
                    return evidence
            except KernelError as error:
                log.debug("a worst case was rejected: %s", error)
    return None


def _points(question: Question, effort: Effort) -> Iterator[Point]:
    fixed = {x.shape[1] for x in question.variables if x.data[1] in ("function", "set")}
    dimension = max((size for size in fixed if isinstance(size, int)), default=None)
    for setting in _settings(question, effort):
        try:
            program = Program(question, setting)
            for held, failed in program.choices():
                system = System(held, failed, program.vectors, program.scalars)
                for solution in islice(system.solutions(dimension), 1):
                    yield Point(question, program, solution)
        except (Unsuited, KernelError) as obstacle:
            log.debug("no worst-case program at %s: %s", setting, obstacle)


def _settings(question: Question, effort: Effort) -> Iterator[Setting]:
    seen: list[Setting] = []
    for horizon, first, last in _SCHEDULES[effort]:
        for setting in islice(settings(question, horizon), first, last):
            if setting not in seen:
                seen.append(setting)
                yield setting
