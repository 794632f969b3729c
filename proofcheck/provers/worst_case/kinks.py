"""Replaces an inequality with roots, minima and maxima by linear ones that imply it."""

from __future__ import annotations

from itertools import pairwise

from .forms import CONSTANT, Scalar, Unknowns

_MOST_CHOICES = 4
_KNOTS = (0.0, *(1.15**power for power in range(-30, 18)))  # chords miss a root by 0.25% at most


def sufficient(gap: Scalar, scalars: Unknowns) -> list[list[Scalar]]:
    """`gap` is nonnegative if all the scalars in any one of these lists are."""
    if not gap.kinks:
        return [[gap]]
    if (squares := _squared(gap)) is not None:
        return sufficient(squares, scalars)
    (weight, op, args), rest = gap.kinks[0], Scalar(gap.linear, gap.gram, gap.kinks[1:])
    if op == "sqrt" and weight < 0:  # its tangent at 1: most bounds can be scaled to be tight there
        return sufficient(rest + (args[0] + Scalar.constant(1)).times(weight / 2), scalars)
    if op == "sqrt":
        chords = (
            (args[0] + Scalar.constant(a * b)).times(1 / (a + b)) for a, b in pairwise(_KNOTS)
        )
        op, args = "min", (*chords, Scalar.constant(_KNOTS[-1]))
    if (op == "max") == (weight > 0):  # any one piece will do
        pieces = (rest + piece.times(weight) for piece in reversed(args))
        return [way for piece in pieces for way in sufficient(piece, scalars)][:_MOST_CHOICES]
    bound = Scalar.of(scalars.new())
    ways: list[list[Scalar]] = [[]]
    for part in (rest + bound, *(piece.times(weight) - bound for piece in args)):
        more = sufficient(part, scalars)
        ways = [way + other for way in ways for other in more][:_MOST_CHOICES]
    return ways


def _squared(gap: Scalar) -> Scalar | None:
    """The difference of the squares of the sides, if each is one root or a constant."""
    if not gap.is_constant or any(kink.op != "sqrt" for kink in gap.kinks):
        return None
    sides = [(kink.weight, kink.args[0]) for kink in gap.kinks]
    sides += [(gap.linear[CONSTANT], Scalar.constant(1))] if gap.linear[CONSTANT] else []
    if len(sides) != 2 or sides[0][0] * sides[1][0] > 0:
        return None
    (a, first), (b, second) = sides
    return first.times(a * abs(a)) + second.times(b * abs(b))
