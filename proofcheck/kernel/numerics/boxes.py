"""The range of a term over a box, by nested mean value forms or by a Taylor model."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import starmap
from typing import TypeAlias

from .. import limits
from ..errors import Undecided
from ..language.derivatives import derivative
from ..language.terms import Term
from .calculus import Calculus
from .evaluate import Evaluator, Undefined
from .intervals import Interval, Number, bounds
from .models import Model

Box: TypeAlias = "tuple[tuple[Fraction, Fraction], ...]"
HIGHEST_ORDER = 12
MODEL_LEAF = 100


def _middle(low: Fraction, high: Fraction) -> Fraction:
    for end in (low, high):
        limits.spend_on(end)
    return (low + high) / 2


def halves(box: Box, side: int) -> tuple[Box, Box]:
    limits.spend(10 + len(box))
    low, high = box[side]
    middle = _middle(low, high)
    before, after = box[:side], box[side + 1 :]
    return (*before, (low, middle), *after), (*before, (middle, high), *after)


class Ranges:
    def __init__(self, evaluator: Evaluator, variables: Sequence[Term]) -> None:
        self._evaluator, self._variables = evaluator, variables
        self._derivative = cache(derivative)

    def _over(self, box: Box) -> Evaluator:
        limits.spend(10 + 3 * len(box))
        hull = self._evaluator.numbers.hull
        values = (low if low == high else hull(low, high) for low, high in box)
        return self._evaluator.at({x: [[v]] for x, v in zip(self._variables, values, strict=True)})

    def lower_bound(self, term: Term, box: Box, order: int) -> Number:
        """A number whose lower end bounds the term, which is then defined on all of the box.

        From order 1, a side along which the term is monotone first shrinks to its lower end.
        """
        self._over(box).number(term)
        for side, x in enumerate(self._variables if order else ()):
            slope = self._slope(term, x, box, order - 1)
            if slope is not None and (bounds(slope)[0] >= 0 or bounds(slope)[1] <= 0):
                end = box[side][0 if bounds(slope)[0] >= 0 else 1]
                box = (*box[:side], (end, end), *box[side + 1 :])
        return self.enclosure(term, box, order)

    def by_model(self, term: Term, box: Box, degree: int) -> Number:
        """The range of a term in one variable, which is then defined on all of the box."""
        (x,), ((low, high),) = self._variables, box
        values = Model.variable(self._evaluator.numbers, degree, low, high)
        return Calculus(self._evaluator, x, values).scalar(term).range()

    def _slope(self, term: Term, x: Term, box: Box, order: int) -> Number | None:
        try:
            return self.enclosure(self._derivative(term, x), box, order)
        except (Undecided, Undefined):
            return None

    def enclosure(self, term: Term, box: Box, order: int) -> Number:
        """f(box) lies in f(centre) + the sum of f'(box)*(side - centre), and so in turn does f'."""
        numbers = self._evaluator.numbers
        centre = tuple((at, at) for at in starmap(_middle, box))
        everywhere, middle = self._over(box), self._over(centre)
        reaches = [
            (x, numbers.hull(low - at, high - at))
            for x, (low, high), (at, _) in zip(self._variables, box, centre, strict=True)
            if low < high
        ]

        @cache
        def enclosed(part: Term, depth: int) -> Number:
            plain = everywhere.number(part)
            if depth == 0 or isinstance(plain, Fraction):
                return plain
            try:
                total = middle.number(part)
                for x, reach in reaches:
                    limits.spend(10)
                    slope = enclosed(self._derivative(part, x), depth - 1)
                    total = numbers.add(total, numbers.multiply(slope, reach))
            except (Undecided, Undefined):
                return plain
            better = numbers.interval(total)
            return Interval(max(plain.low, better.low), min(plain.high, better.high))

        return enclosed(term, order)
