"""The hypotheses of a value: none may fail, and a certificate shows a point that meets them all."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from typing import Any

from ...claims.model import BadInput, Claim
from ...kernel.certificate import check_point
from ...kernel.errors import KernelError, Undecided
from ...kernel.language.shapes import leaves
from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ..proof import Search
from .cost import kernel_seconds

_PRECISIONS = (50, 400)
_SECONDS_EACH = 5
_POINTS_TRIED = 300
_INTEGERS = ("1", "2", "0", "-1", "3", "10", "100")
_REALS = ("1", "1/2", "2", "0", "-1", "1/10", "3/4", "9/10", "1/100", "10")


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
    """Variables declared for the file's other claims need values too; simple ones are tried."""
    generator = random.Random(0)
    for attempt in range(_POINTS_TRIED if statement.variables else 1):
        choose = generator.choice if attempt else lambda options: options[0]
        point = {v.data[0]: _simple_value(v, choose) for v in statement.variables}
        example = {"point": point, "digits": _PRECISIONS[-1]}
        try:
            check_point(search.checker, statement, example)
        except KernelError:
            continue
        return example
    return None


def _simple_value(variable: Term, choose: Callable[[tuple[str, ...]], str]) -> str:
    sort = variable.data[1]
    if sort == "dim":
        return "1"
    entry = choose(_INTEGERS if sort == "integer" else _REALS)
    if sort == "sequence":
        return f"k -> {entry}"
    height, width = (len(leaves(axis)) for axis in variable.shape)
    rows = (", ".join(entry if i == j else "0" for j in range(width)) for i in range(height))
    return entry if height == width == 1 else f"[{'; '.join(rows)}]"
