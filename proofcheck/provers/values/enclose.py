"""An enclosure by the kernel's evaluator, at whatever working precision the digits need."""

from __future__ import annotations

import time
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any, NamedTuple

from ...claims.model import Claim
from ...enclosures import DIGITS_ASKED, digits_achieved, enclosure_text, rounding_to
from ...kernel import limits
from ...kernel.errors import TooLarge, Undecided
from ...kernel.evaluate import Evaluator
from ...kernel.terms import Term
from ..budget import within
from ..certify import certified
from ..proof import Search

_GUARD_DIGITS = 15
_SPARE_DIGITS = 2  # in the bounds, beyond those asked for
_SECONDS_AROUND_ZERO = 2  # for an enclosure that keeps containing 0, and so may never improve
_SMALLEST_EXPONENT = -(10**17)  # a bound near the edge of the decimals could not be read back


class Enclosure(NamedTuple):
    lower: Decimal
    upper: Decimal
    precision: int


def enclose(term: Term, digits: int, seconds: float) -> Enclosure | None:
    """The best enclosure found in time. Raises `Undefined` for a term that certainly is."""
    best, precision = None, digits + _GUARD_DIGITS
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        try:
            found = within(left, lambda: _enclosure(term, digits, precision))  # noqa: B023
        except TooLarge:
            break
        except Undecided:
            found = None
        best = found or best
        if found and digits_achieved(found.lower, found.upper, digits) == digits:
            break
        if precision == limits.DIGITS:
            break
        if precision > 8 * digits + 500:
            deadline = min(deadline, time.monotonic() + _SECONDS_AROUND_ZERO)
        precision = min(2 * precision, limits.DIGITS)
    return best


def _enclosure(term: Term, digits: int, precision: int) -> Enclosure:
    evaluator = Evaluator(precision)
    low, high = evaluator.numbers.interval(evaluator.number(term))
    if any(end and end.adjusted() < _SMALLEST_EXPONENT for end in (low, high)):
        raise TooLarge("a number is too small to represent")
    kept = _SPARE_DIGITS + (0 if low < 0 < high else digits)
    lower, upper = rounding_to(kept, ROUND_FLOOR), rounding_to(kept, ROUND_CEILING)
    return Enclosure(lower.plus(low), upper.plus(high), precision)


def certificate_for(
    claim: Claim, found: Enclosure, digits: int, example: dict[str, Any] | None, search: Search
) -> dict[str, Any]:
    shows = enclosure_text(claim, found.lower, found.upper)
    step = {"id": 1, "rule": "evaluate", "from": [], "shows": shows, "digits": found.precision}
    evidence: dict[str, Any] = {DIGITS_ASKED: digits, "steps": [step]}
    if example is not None:
        evidence["example"] = example
    return certified(claim.name, "proved", claim.statement((shows,)), evidence, search)
