"""Enclosing a scalar term on a box, and showing its sign there."""

from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from ..errors import GaveUp, Rejected
from ..logic.derivatives import derivative
from . import intervals as real
from .calculus import Calculus
from .expansions import Expansion
from .intervals import Undefined, Unsettled
from .models import Model


@lru_cache(maxsize=4096)
def _slope(term, var):
    try:
        return derivative(term, var)
    except GaveUp:
        raise
    except Rejected:
        return None


def plainly(evaluator, term, box):
    """A box maps each variable to its two rational ends."""
    return evaluator.at({var: [[real.hull(*ends)]] for var, ends in box.items()}).number(term)


def _slopes(evaluator, term, box, order):
    slopes = {var: _slope(term, var) for var, (low, high) in box.items() if low < high}
    if not all(slopes.values()):
        return None
    try:
        return {var: enclosure(evaluator, slope, box, order) for var, slope in slopes.items()}
    except (Undefined, Unsettled):
        return None


def enclosure(evaluator, term, box, order):
    """Plain intervals, intersected with the mean value form."""
    bounds = plainly(evaluator, term, box)
    slopes = order and not real.is_exact(bounds) and _slopes(evaluator, term, box, order - 1)
    if not slopes:
        return bounds
    centre = {var: ((low + high) / 2,) * 2 for var, (low, high) in box.items()}
    changes = [
        slope * real.around_zero(box[var][1] - centre[var][0]) for var, slope in slopes.items()
    ]
    return real.intersection(bounds, sum(changes, plainly(evaluator, term, centre)))


def least_value(evaluator, term, box, order):
    """An interval that holds the least value of a term that is defined on the box."""
    plainly(evaluator, term, box)
    slopes = (order and _slopes(evaluator, term, box, order - 1)) or {}
    for var, slope in slopes.items():
        if real.lower(slope) >= 0 or real.upper(slope) <= 0:
            box = box | {var: (box[var][real.lower(slope) < 0],) * 2}
    return enclosure(evaluator, term, box, order)


def model(evaluator, term, var, low, high, order):
    return Calculus(evaluator, var, Model.across(low, high, order)).of(term)


def expansion(evaluator, term, var, start, order):
    """On the tail from a rational start."""
    if start < 16:
        raise Unsettled("a tail starts at 16 or later")
    return Calculus(evaluator, var, Expansion.beyond(int(fmpq(start).floor()), order)).of(term)


def strict_sign(evaluator, term, var, low, high, splits=10):
    """The sign that a term has from `low` to `high`, which may be None for a tail."""
    with suppress(Unsettled):
        if high is None:
            sign = expansion(evaluator, term, var, low, 4).sign()
        else:
            sign = real.sign(enclosure(evaluator, term, {var: (low, high)}, 1))
        if sign:
            return sign
    if not splits:
        raise Unsettled("a sign is not shown on a piece")
    middle = max(4 * low, fmpq(16)) if high is None else (low + high) / 2
    signs = {
        strict_sign(evaluator, term, var, *ends, splits - 1)
        for ends in ((low, middle), (middle, high))
    }
    if len(signs) > 1:
        raise Unsettled("a sign changes on a piece")
    return signs.pop()
