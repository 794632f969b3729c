"""From a `value` to its Result."""

from __future__ import annotations

import time

from ...claims.model import Claim
from ...enclosures import stored_result
from ...kernel import limits
from ...kernel.errors import Rejected
from ...kernel.language.statement import Statement
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Undefined
from ...printing import plain_text
from ...results import Result
from ...sampling.precise.errors import NoEstimate
from ..proof import Proof, Search
from ..trace import traced
from ..work import MILLION, until, within
from .enclose import certificate_for, enclose
from .hypotheses import find_example, require_hypotheses
from .precision import Divergent, NoEnclosure

_MOST_DIGITS = limits.LITERAL_DIGITS - 50
_ENCLOSURE_WORK = 150 * MILLION  # the kernel counts long recurrences at ten times their time
_ESTIMATE_WORK = 20 * MILLION
_TIME_FOR_ESTIMATE = 0.2  # the share of the time limit that the search for an enclosure leaves


def decide_value(claim: Claim, digits: int, search: Search, seconds: float) -> Result:
    """Raises `BadInput` if a hypothesis fails."""
    started = time.monotonic()
    try:
        deadline = started + (1 - _TIME_FOR_ESTIMATE) * seconds
        result = until(started + seconds, lambda: _decided(claim, digits, search, deadline))
    except NoEstimate as error:
        result = Result(claim, "open", notes=[str(error)])
    result = result or Result(claim, "open", notes=[f"no value was found in {seconds:.3g} s"])
    result.seconds = time.monotonic() - started
    return result


def _decided(claim: Claim, digits: int, search: Search, deadline: float) -> Result:
    is_certain = require_hypotheses(claim, _seems_true)
    statement = Statement(claim.statement()[:-1])
    term = statement.names.term(claim.shows[0])
    example = find_example(statement, search) if statement.hypotheses and is_certain else None
    if statement.hypotheses and example is None:
        reason = "no point was found at which the kernel confirms the hypotheses"
        return _estimated(claim, term, digits, reason)
    asked, proof = min(digits, _MOST_DIGITS), Proof.of(statement, search)
    try:
        found = until(deadline, lambda: enclose(proof, term, asked, _ENCLOSURE_WORK))
        certificate = found and certificate_for(claim, proof, found, asked, example)
    except Undefined as error:
        culprit = plain_text(error.term, statement.names) if not error.term.free else None
        why = f"`{culprit}` is undefined" if culprit else f"{error} at some index"
        return Result(claim, "open", notes=[f"it has no value: {why}"])
    except Divergent as error:
        return Result(claim, "open", notes=[str(error)])
    except (NoEnclosure, Rejected) as error:
        return _estimated(claim, term, digits, str(error))
    enclosed = certificate and stored_result(claim, certificate, asked)
    return enclosed or _estimated(claim, term, digits, "no enclosure was found in time")


def _seems_true(formula: Term) -> bool:
    from .estimate import seems_true

    return seems_true(formula)


def _estimated(claim: Claim, term: Term, digits: int, reason: str) -> Result:
    from .estimate import estimate  # closed forms need neither mpmath nor numpy

    try:
        found = within(
            _ESTIMATE_WORK, lambda: traced("estimate", lambda: estimate(term, digits), "found")
        )
        if found is None:
            raise NoEstimate("no estimate was found in time")
    except NoEstimate as error:
        return Result(claim, "open", notes=[str(error), f"it was not enclosed: {reason}"])
    note = f"an estimate, not a proof: {reason}"
    return Result(claim, "tested", notes=[note], estimate=found.text, digits=found.digits)
