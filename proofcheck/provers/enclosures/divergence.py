"""Tells from the leading term of an expansion that something is infinite, however small that is."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from ...kernel.errors import Undecided
from ...kernel.language.binding import bind
from ...kernel.language.terms import make, number
from ...kernel.numerics.expansions import Expansion
from ...kernel.numerics.intervals import Number, bounds, sign
from ...kernel.rules.pieces import Integrand
from .precision import Divergent

_STEADY = Fraction(0), Fraction(0)
_SLOWEST_DIVERGENT = Fraction(-1), Fraction(-1)  # the scale 1/(t*log(t))
_SUBJECTS = {
    "sum": "the series diverges: at a large t its terms",
    "prod": "the product diverges: at a large t the logarithms of its factors",
    "integral": "the integral diverges: at a large t the values of its integrand",
    "sup": "`sup` is infinite: at a large t its terms",
    "inf": "`inf` is infinite: at a large t its terms",
}
_POLE_DENOMINATOR = 10**6
_POLE_REACH = Fraction(1, 10**9)


def require_finite_tail(integrand: Integrand, start: Number) -> None:
    calculus, subject = integrand.beyond(start), _SUBJECTS[integrand.op]

    def counts(orientation: int | None) -> bool:
        """A supremum ignores a fall, and a product whose logarithms add up to -oo is 0."""
        return orientation == 1 or (orientation == -1 and integrand.op in ("sum", "integral"))

    for half in integrand.pair or ():
        with suppress(Undecided, ArithmeticError):
            expansion = calculus.scalar(half)
            if expansion.lead >= _STEADY and _leading_sign(expansion):
                raise Divergent(f"{subject} do not tend to 0")
    with suppress(Undecided, ArithmeticError):
        expansion = calculus.scalar(integrand.body)
        lead = expansion.lead
        is_large = lead >= _SLOWEST_DIVERGENT if integrand.is_total else lead > _STEADY
        if is_large and counts(_leading_sign(expansion)):
            raise Divergent(f"{subject} go as {_scale_text(*lead)}")
    with suppress(Undecided, ArithmeticError):
        orientation, logarithm = calculus.logarithm(integrand.body)
        if counts(orientation) and logarithm.lead > _STEADY and _leading_sign(logarithm) > 0:
            raise Divergent(f"{subject} grow without bound")


def require_no_pole(integrand: Integrand, near: Fraction) -> None:
    """Looks on both sides of the simplest number near a point where an integral has no bound."""
    pole, (first, last) = near.limit_denominator(_POLE_DENOMINATOR), integrand.ends()
    sides = (pole - _POLE_REACH, pole), (pole, pole + _POLE_REACH)
    for low, high in sides if integrand.op == "integral" else ():
        if bounds(first)[1] <= low and (last is None or high <= bounds(last)[0]):
            # The side goes on past its far end, so that only the pole is an end of the range.
            ends = (low - 1, high) if high == pole else (low, high + 1)
            side = make("integral", bind([integrand.x], integrand.body), *map(number, ends))
            with suppress(Undecided, ArithmeticError):
                expansion = Integrand(side, integrand.evaluator, 1).near_end(low, high)
                if _leading_sign(expansion) and expansion.lead >= _SLOWEST_DIVERGENT:
                    raise Divergent(f"the integral diverges at {pole}")


def _leading_sign(expansion: Expansion) -> int:
    return sign(expansion.terms.get(expansion.lead, Fraction(0)))


def _scale_text(degree: Fraction, log_degree: Fraction) -> str:
    powers = (("t", degree), ("log(t)", log_degree))
    factors = [base if power == 1 else f"{base}^({power})" for base, power in powers if power]
    return "*".join(factors) or "a constant"
