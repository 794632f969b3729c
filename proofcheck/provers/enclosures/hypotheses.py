"""The hypotheses of a value: none may fail, and a certificate shows a point that meets them all."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from typing import Any

from ...claims.model import BadInput, Claim
from ...kernel.errors import Undecided
from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ..proof import Search
from ..work import MILLION
from .cost import kernel_seconds

_PRECISIONS = (50, 400)
_SECONDS_EACH = 5
_EXAMPLE_WORK = 2 * MILLION


def require_hypotheses(claim: Claim, seems_true: Callable[[Term], bool]) -> bool:
    """Raises `BadInput` for a hypothesis without variables that fails. Returns whether the kernel
    could tell them all; where it cannot, `seems_true` is asked."""
    statement, is_certain = Statement(), True
    for line in claim.context:
        known = len(statement.hypotheses)
        statement.read(line)
        for hypothesis in (h for h in statement.hypotheses[known:] if not h.free):
            holds = _truth(hypothesis)
            is_certain &= holds is not None
            if not (seems_true(hypothesis) if holds is None else holds):
                fails = "fails numerically" if holds is None else "fails"
                raise BadInput(
                    f"{claim.path}:{claim.line}: `{claim.name}` has no value here, because "
                    f"`{line}` {fails}{_settings_in(line, claim)}"
                )
    return is_certain


def _truth(hypothesis: Term) -> bool | None:
    if kernel_seconds(hypothesis) <= _SECONDS_EACH:
        for precision in _PRECISIONS:
            try:
                return Evaluator(precision).holds(hypothesis)
            except Undefined:
                return False
            except Undecided:
                continue
    return None


def _settings_in(line: str, claim: Claim) -> str:
    names = set(re.findall(r"\w+", line))
    lets = (re.fullmatch(r"let ((\w+) ?=[-+*/^().e\d ]+)", other) for other in claim.context)
    settings = [let[1] for let in lets if let and let[2] in names]
    return f" at {', '.join(settings)}" if settings else ""


def find_example(statement: Statement, search: Search) -> dict[str, Any] | None:
    """Given that the kernel confirms each hypothesis without variables. Variables declared for
    the file's other claims need values too."""
    example: dict[str, Any] | None = {"point": {}}
    if statement.variables:
        from .. import counterexamples  # most values need no numpy

        rest = copy(statement)
        rest.hypotheses = [hypothesis for hypothesis in statement.hypotheses if hypothesis.free]
        example = counterexamples.find_example(rest, search, _EXAMPLE_WORK)
    return example and {**example, "digits": _PRECISIONS[-1]}
