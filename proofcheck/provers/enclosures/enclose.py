"""An enclosure of a value, at whatever working precision the digits need."""

from __future__ import annotations

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from typing import Any, NamedTuple

from ...claims.model import Claim
from ...enclosures import DIGITS_ASKED, digits_achieved, enclosure_text, rounding_to
from ...kernel import limits
from ...kernel.errors import TooLarge, Undecided
from ...kernel.language.terms import Term
from ..certify import certified
from ..proof import Proof, renumbered
from ..trace import traced
from ..work import MILLION, spent, within
from .derivation import enclosing_facts, long_parts
from .precision import Precision

_SPARE_DIGITS = 2  # in the bounds, beyond those asked for
_WORK_AROUND_ZERO = 2 * MILLION  # an enclosure that keeps containing 0 may never improve
_SMALLEST_EXPONENT = -(10**17)  # a bound near the edge of the decimals could not be read back
_MODEST_DIGITS = 13  # when those asked for take too long
_RETRIES = 2  # with long parts, where each try is dear


class Enclosure(NamedTuple):
    lower: Decimal
    upper: Decimal
    precision: int
    facts: list[Term]  # the enclosures of its long parts


def enclose(proof: Proof, term: Term, digits: int, units: float) -> Enclosure | None:
    """The best enclosure found with that work. Raises `Undefined` for a term that certainly is, and
    `NoEnclosure` for a long part that no rule serves."""
    best, working = None, digits + _SPARE_DIGITS
    is_long, limit = bool(long_parts(term)), spent() + units
    for attempt in range(1 + _RETRIES if is_long else 20):
        left = (limit - spent()) * (0.7 if is_long and digits > _MODEST_DIGITS else 1)
        label = f"enclosure at {working} digits"
        find = partial(_enclosure, proof, term, digits, working)
        try:
            found = within(left, partial(traced, label, find, "found"))
            if found is None:
                break
        except TooLarge:
            break
        except Undecided:
            found = None
        best = found or best
        achieved = digits_achieved(found.lower, found.upper, digits) if found else 0
        if achieved == digits or Precision(working).working == limits.DIGITS:
            break
        if working > 8 * digits + 500 or (attempt and not achieved and is_long):
            limit = min(limit, spent() + _WORK_AROUND_ZERO)
        more = digits - achieved + 4 if is_long else working + 20
        working = min(working + more, limits.DIGITS - Precision(0).working)
    if best is None and is_long and digits > _MODEST_DIGITS:
        return enclose(proof, term, _MODEST_DIGITS, limit - spent())
    return best


def _enclosure(proof: Proof, term: Term, digits: int, working: int) -> Enclosure:
    precision = Precision(working)
    facts = enclosing_facts(proof, term, precision)
    evaluator = precision.evaluator(facts)
    low, high = evaluator.numbers.interval(evaluator.number(term))
    if any(end and end.adjusted() < _SMALLEST_EXPONENT for end in (low, high)):
        raise TooLarge("a number is too small to represent")
    kept = _SPARE_DIGITS + (0 if low < 0 < high else digits)
    lower, upper = rounding_to(kept, ROUND_FLOOR), rounding_to(kept, ROUND_CEILING)
    return Enclosure(lower.plus(low), upper.plus(high), precision.working, facts)


def certificate_for(
    claim: Claim, proof: Proof, found: Enclosure, digits: int, example: dict[str, Any] | None
) -> dict[str, Any]:
    shows = enclosure_text(claim, found.lower, found.upper)
    steps = proof.steps_stating(found.facts)
    cited = [number for number, shown in proof.scope.steps.items() if shown in found.facts]
    last = {"id": next(proof.search.ids), "rule": "evaluate", "from": cited, "shows": shows}
    steps = renumbered([*steps, {**last, "digits": found.precision}])
    evidence: dict[str, Any] = {DIGITS_ASKED: digits, "steps": steps}
    if example is not None:
        evidence["example"] = example
    return certified(claim.name, "proved", claim.statement((shows,)), evidence, proof.search)
