"""Tells from the leading term of an expansion that something is infinite, however small that is."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from ...kernel.errors import Undecided
from ...kernel.expansions import Expansion
from ...kernel.intervals import Number, sign
from ...kernel.rules.pieces import Integrand
from .precision import Divergent

_SLOWEST_DIVERGENT = (-1, -1)  # the scale 1/(t*log(t))
_NOUNS = {"sum": "series", "prod": "product", "integral": "integral"}


def require_finite_tail(integrand: Integrand, start: Number) -> None:
    with suppress(Undecided, ArithmeticError):
        expansion = integrand.beyond(start).scalar(integrand.body)
        orientation, scale = _leading_sign(expansion), _scale_text(*expansion.lead)
        if not integrand.is_total:
            if orientation > 0 and expansion.lead > (0, 0):
                raise Divergent(
                    f"`{integrand.op}` is infinite: at a large index t it goes as {scale}"
                )
        # A product whose logarithms add up to -oo is 0.
        elif orientation > 0 or (orientation and integrand.op != "prod"):
            if expansion.lead >= _SLOWEST_DIVERGENT:
                what = {"sum": "terms go", "prod": "logarithms go", "integral": "integrand goes"}
                raise Divergent(
                    f"the {_NOUNS[integrand.op]} diverges: "
                    f"at a large t its {what[integrand.op]} as {scale}"
                )


def require_finite_end(integrand: Integrand, low: Number, high: Number) -> None:
    with suppress(Undecided, ArithmeticError):
        expansion = integrand.near_end(low, high)
        if _leading_sign(expansion) and expansion.lead >= _SLOWEST_DIVERGENT:
            raise Divergent("the integral diverges at an end of its range")


def _leading_sign(expansion: Expansion) -> int:
    return sign(expansion.terms.get(expansion.lead, Fraction(0)))


def _scale_text(degree: Fraction, log_degree: Fraction) -> str:
    powers = (("t", degree), ("log(t)", log_degree))
    factors = [base if power == 1 else f"{base}^({power})" for base, power in powers if power]
    return "*".join(factors) or "a constant"
