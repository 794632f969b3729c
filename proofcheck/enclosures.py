"""The bounds of a value: in a certificate's statement, and in a Result."""

from __future__ import annotations

import decimal
import re
from decimal import Decimal
from typing import Any

from .claims.model import Claim
from .kernel.language.statement import Statement
from .results import Result

DIGITS_ASKED = "digits_asked"  # the key in a certificate's evidence
_LITERAL = r"-?[0-9]+(?:\.[0-9]+)?(?:\*10\^-?[0-9]{1,18})?"
_PLAIN_EXPONENTS = range(-6, 21)


def rounding_to(digits: int, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX, traps=[])


def decimal_text(value: Decimal) -> str:
    """Such as `0.25` or `1.23e+308583`."""
    if not value:
        return "0"
    value = rounding_to(len(value.as_tuple().digits)).normalize(value)
    return format(value, "f" if value.adjusted() in _PLAIN_EXPONENTS else "e")


def literal_text(value: Decimal) -> str:
    """In the claim language, such as `1.23*10^308583`."""
    return decimal_text(value).replace("e+", "e").replace("e", "*10^")


def enclosure_text(claim: Claim, lower: Decimal, upper: Decimal) -> str:
    return f"{literal_text(lower)} <= {claim.shows[0]} <= {literal_text(upper)}"


def digits_achieved(lower: Decimal, upper: Decimal, most: int) -> int:
    """The greatest n, up to `most`, for which the width is at most one unit of the n-th digit."""
    if lower == upper:
        return most
    if lower <= 0 <= upper:
        return 0
    width = rounding_to(5, decimal.ROUND_CEILING).subtract(upper, lower)
    leading = min(lower.copy_abs(), upper.copy_abs()).adjusted()
    return max(0, min(most, leading - width.adjusted()))


def stored_result(claim: Claim, certificate: dict[str, Any], digits: int) -> Result | None:
    """The Result of an accepted certificate, if it encloses this value to `digits` as asked."""
    statement, evidence = certificate["statement"], certificate["evidence"]
    pattern = f"show ({_LITERAL}) <= {re.escape(claim.shows[0])} <= ({_LITERAL})"
    bounds, asked = re.fullmatch(pattern, statement[-1]), evidence.get(DIGITS_ASKED)
    if not bounds or type(asked) is not int or asked < digits:
        return None
    if certificate["verdict"] != "proved" or certificate["name"] != claim.name:
        return None
    if statement != claim.statement((statement[-1].removeprefix("show "),)):
        return None
    if "example" not in evidence and Statement(statement[:-1]).hypotheses:
        return None
    reading = rounding_to(len(statement[-1]))
    lower, upper = (reading.create_decimal(text.replace("*10^", "e")) for text in bounds.groups())
    if reading.flags[decimal.Inexact]:  # past the range of a decimal
        return None
    result = Result(claim, "proved", certificate, digits=digits_achieved(lower, upper, asked))
    result.lower, result.upper = decimal_text(lower), decimal_text(upper)
    if lower <= 0 <= upper and lower != upper:
        result.notes.append("the enclosure contains 0, so no digit is significant")
    return result
