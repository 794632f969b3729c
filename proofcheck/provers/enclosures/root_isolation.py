"""Finds the one zero of a function, and the pieces that show that there is no other."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.language.terms import Term, number
from ...kernel.numerics.evaluate import Undefined
from ...kernel.numerics.intervals import Number, bounds, sign
from ...kernel.rules.pieces import Integrand
from .precision import Found, NoEnclosure, Precision
from .subdivision import attempt, further, inner_ends, simple_between, split_point

_MOST_PIECES = 2_000
_NO_CHANGE = "its one change of sign was not found"


def by_sign_change(term: Term, precision: Precision, facts: Sequence[Term]) -> Found:
    integrand = Integrand(term, precision.evaluator(facts), precision.order)

    def sign_on(low: Number, high: Number) -> Number | None:
        return attempt(lambda: Fraction(sign(integrand.plainly(integrand.body, low, high))))

    first, end = integrand.ends()
    last = _start_of_tail(integrand, first) if end is None else end
    low, high = inner_ends(first, last)
    if low > high:
        raise NoEnclosure("its range is empty")
    try:
        below, above = sign_on(low, low), sign_on(high, high)
    except Undefined as error:
        if not error.term.free:
            raise
        raise NoEnclosure("its function is undefined at an end; move that end inwards") from None
    if below is None or above is None or below == above:
        raise NoEnclosure(_NO_CHANGE)
    if 0 in (below, above):
        low = high = low if below == 0 else high
    for _ in range(20 * precision.digits):
        if (high - low) * 10**precision.digits <= min(abs(low), abs(high)):
            break
        middle = Fraction(0) if low < 0 < high else split_point(low, high)
        found = sign_on(middle, middle)
        if found is None:  # too near the zero to tell, so close in from both sides
            left, right = simple_between(low, middle), simple_between(middle, high)
            ends = low, high
            low = left if sign_on(left, left) == below else low
            high = right if sign_on(right, right) == above else high
            if (low, high) == ends:
                break
            continue
        low, high = (middle if found != above else low), (middle if found != below else high)
    cuts, waiting = [], [(first, last)]
    while waiting:
        a, b = waiting.pop()
        is_holder = bounds(a)[1] <= low and high <= bounds(b)[0]
        if attempt(lambda: Fraction(integrand.is_monotone(a, b))) if is_holder else sign_on(a, b):  # noqa: B023
            cuts.append(b)
            continue
        point = split_point(a, b)
        if low <= point <= high:
            point = simple_between(point, inner_ends(a, b)[1])
        if len(cuts) + len(waiting) > _MOST_PIECES or len(waiting) > 4 * precision.digits + 60:
            raise NoEnclosure("it is not shown to have only one zero")
        waiting += [(point, b), (a, point)]
    inner = cuts if term.args[2].op == "oo" else cuts[:-1]
    fields = {"low": number(low), "high": number(high)}
    numbers = [number(cut) for cut in inner if isinstance(cut, Fraction)]
    value = low if low == high else integrand.numbers.hull(low, high)
    return Found("root", term, value, {**fields, "cuts": numbers})


def _start_of_tail(integrand: Integrand, first: Number) -> Fraction:
    """From where on the function is shown to have one sign."""
    rounds, start = 0, further(first, 0)
    while not attempt(lambda: Fraction(integrand.sign_beyond(start) or 0)):  # noqa: B023
        rounds += 1
        start = further(start, rounds)
    return start
