"""From a `value` to its Result."""

from __future__ import annotations

import time
from typing import Any

from ...claims.model import Claim
from ...enclosures import stored_result
from ...kernel import limits
from ...kernel.errors import Rejected
from ...kernel.evaluate import Undefined
from ...kernel.statement import Statement
from ...kernel.terms import Term
from ...printing import plain_text
from ...results import Result
from ..budget import within
from ..proof import Search
from .enclose import certificate_for, enclose
from .errors import NoEstimate
from .hypotheses import find_example, require_hypotheses
from .work import kernel_seconds

_MOST_DIGITS = limits.LITERAL_DIGITS - 50
# The kernel evaluates twice, to find and to check, and an estimate must still fit if it gives up.
_KERNEL_SHARE = 0.3


def decide_value(claim: Claim, digits: int, search: Search, seconds: float) -> Result:
    """Raises `BadInput` if a hypothesis fails."""
    started = time.monotonic()
    try:
        result = within(seconds, lambda: _decided(claim, digits, search, started + seconds))
    except NoEstimate as error:
        result = Result(claim, "open", notes=[str(error)])
    result = result or Result(claim, "open", notes=[f"no value was found in {seconds:.3g} s"])
    result.seconds = time.monotonic() - started
    return result


def _decided(claim: Claim, digits: int, search: Search, deadline: float) -> Result:
    is_certain = require_hypotheses(claim, _seems_true)
    statement = Statement(claim.statement()[:-1])
    term = statement.names.term(claim.shows[0])
    share = _KERNEL_SHARE * (deadline - time.monotonic())
    reason, enclosed = "the kernel has no enclosure for it", None
    if kernel_seconds(term) < share / 2:
        example = find_example(statement, search) if statement.hypotheses and is_certain else None
        if statement.hypotheses and example is None:
            reason = "no point was found at which the kernel confirms the hypotheses"
        else:
            try:
                enclosed = _enclosed(claim, term, digits, example, search, share)
            except Undefined as error:
                culprit = plain_text(error.term, statement.names) if not error.term.free else None
                why = f"`{culprit}` is undefined" if culprit else f"{error} at some index"
                return Result(claim, "open", notes=[f"it has no value: {why}"])
    return enclosed or _estimated(claim, term, digits, reason)


def _enclosed(
    claim: Claim,
    term: Term,
    digits: int,
    example: dict[str, Any] | None,
    search: Search,
    seconds: float,
) -> Result | None:
    digits = min(digits, _MOST_DIGITS)
    found = enclose(term, digits, seconds)
    if found is None:
        return None
    try:
        return stored_result(claim, certificate_for(claim, found, digits, example, search), digits)
    except Rejected:
        return None


def _seems_true(formula: Term) -> bool:
    from .estimate import seems_true

    return seems_true(formula)


def _estimated(claim: Claim, term: Term, digits: int, reason: str) -> Result:
    from .estimate import estimate  # closed forms need neither mpmath nor numpy

    text, agreed = estimate(term, digits)
    note = f"an estimate, not a proof: {reason}"
    return Result(claim, "tested", notes=[note], estimate=text, digits=agreed)
