"""An estimate, with the digits on which two runs at different tolerances agree."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from mpmath import mp

from ...enclosures import decimal_text, rounding_to
from ...kernel.language.terms import Term
from ...sampling.precise.errors import NoEstimate, UndefinedAt
from ...sampling.precise.limits import limit, settled_exponents
from ...sampling.precise.numeric import Numeric, Routine
from ...sampling.precise.quadrature import integral
from ...sampling.precise.recurrences import recurrence
from ...sampling.precise.scans import extremum, root
from ...sampling.precise.series import product, total
from ...sampling.precise.values import Real
from ..work import within, work_left

_ROUTINES: dict[str, Routine] = {
    "sum": total,
    "prod": product,
    "sup": extremum,
    "inf": extremum,
    "integral": integral,
    "root": root,
    "limit": limit,
    "recurrence": recurrence,
}
_GUARD_DIGITS = 25
_FALLBACK_DIGITS = (30, 12)  # when the digits asked for take too long
_FEWEST_DIGITS = 3


class Estimate(NamedTuple):
    text: str
    digits: int


def estimate(term: Term, digits: int) -> Estimate:
    """Raises `NoEstimate`."""
    for wanted in (digits, *(fewer for fewer in _FALLBACK_DIGITS if fewer < digits)):
        share = 0.75 if wanted > _FALLBACK_DIGITS[-1] else 0.95
        found = within(share * work_left(), partial(_agreed, term, wanted))
        if found:
            return found
    raise NoEstimate("no estimate was found in time")


def seems_true(formula: Term) -> bool:
    """Raises `NoEstimate`."""
    digits = _FALLBACK_DIGITS[0]
    with mp.workdps(digits + _GUARD_DIGITS):
        try:
            return Numeric(digits, _ROUTINES).holds(formula, {})
        except UndefinedAt:
            return False


def growth_exponents(recurrence: Term, decades: int) -> list[Real]:
    """Raises `NoEstimate`."""
    return settled_exponents(Numeric(_FALLBACK_DIGITS[-1], _ROUTINES), recurrence, decades)


def _value(term: Term, digits: int) -> Real:
    with mp.workdps(digits + _GUARD_DIGITS):
        return Numeric(digits, _ROUTINES).value(term, {})


def _agreed(term: Term, digits: int) -> Estimate:
    rough, fine = (_value(term, max(digits, _FALLBACK_DIGITS[-1]) + more) for more in (2, 8))
    if not rough and not fine:
        return Estimate("0", 0)
    with mp.workdps(digits + _GUARD_DIGITS):
        error = abs(rough - fine) / max(abs(rough), abs(fine))
        agreed = min(digits, int(-mp.log10(error))) if error else digits
        if agreed < min(digits, _FEWEST_DIGITS):
            raise NoEstimate("estimates at two precisions disagree: it may be 0, or have no value")
        if abs(mp.mag(fine)) > 10**18:
            raise NoEstimate("it is too large or too small to write; ask for its logarithm")
        rounded = rounding_to(agreed).create_decimal(mp.nstr(fine, agreed + 5))
    return Estimate(decimal_text(rounded), agreed)
