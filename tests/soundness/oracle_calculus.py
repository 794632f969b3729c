"""The oracle's derivatives, from a function's values alone."""

from fractions import Fraction
from itertools import product

from mpmath import mp
from soundness import oracle_numbers as on
from soundness.oracle_numbers import ZERO, CannotTell, Undefined


def _largest(a):
    return max(abs(on.inexact(x)) for row in a for x in row)


def _slope(f, x, direction, step):
    """Both one-sided quotients must settle, and agree. `f` must be defined on both sides."""
    centre = f(x)

    def quotient(h):
        return on.scaled(1 / h, on.minus(f(on.plus(x, on.scaled(h, direction))), centre))

    right, left, near_right, near_left = map(quotient, (step, -step, step**2, -(step**2)))
    noise = mp.sqrt(on.inexact(step)) * (_largest(right) + _largest(left) + 1)
    if _largest(near_right) + _largest(near_left) > 1 / on.inexact(step):
        raise Undefined  # a jump, or a vertical tangent
    if _largest(on.minus(right, near_right)) + _largest(on.minus(left, near_left)) > noise:
        raise CannotTell("difference quotients that do not settle")
    if _largest(on.minus(near_right, near_left)) > noise:
        raise Undefined
    return on.scaled(Fraction(1, 2), on.plus(near_right, near_left))


def partial_derivatives(f, x):
    """One for each entry of `x`, row by row, to the precision of the caller."""
    digits, places = mp.dps, list(product(range(len(x)), range(len(x[0]))))
    step = Fraction(1, 10**digits)

    def direction(weights):
        return [[weights.get((i, j), ZERO) for j in range(len(x[0]))] for i in range(len(x))]

    with mp.workdps(5 * digits):
        slopes = [_slope(f, x, direction({place: Fraction(1)}), step) for place in places]
        if len(places) > 1:  # partial derivatives may exist where no derivative does
            weights = [Fraction(2 + i) for i in range(len(places))]
            mixed = _slope(f, x, direction(dict(zip(places, weights, strict=True))), step)
            scale = 1 + max(map(_largest, slopes))
            for weight, slope in zip(weights, slopes, strict=True):
                mixed = on.minus(mixed, on.scaled(weight, slope))
            if _largest(mixed) > scale * mp.sqrt(on.inexact(step)):
                raise Undefined
    return [[[_rounded(v, step) for v in row] for row in slope] for slope in slopes]


def _rounded(value, step):
    return ZERO if abs(on.inexact(value)) < on.inexact(step) else +on.inexact(value)
