"""How wide each series or integral in a value may be, from rough enclosures of them all.

A part that adds 10^-400 of the value needs no digit, and one under a logarithm needs fewer.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from ...enclosures import rounding_to
from ...kernel.errors import KernelError
from ...kernel.language.terms import Term
from ...kernel.numerics.evaluate import Evaluator
from ...kernel.numerics.intervals import Interval, Number
from .precision import Precision, least, size, width

_NUDGE = 6  # a part is moved in this digit, to see how far the value follows
_OVERSIZES = (300, 20, 0)  # a part may be negligible even at 10^this times its size


def nested(term: Term) -> Iterator[Term]:
    """Each distinct subterm, also under binders, inner ones first."""
    seen: set[Term] = set()

    def visit(node: Term) -> Iterator[Term]:
        if node not in seen:
            seen.add(node)
            for arg in node.args:
                yield from visit(arg)
            yield node

    return visit(term)


def allowed_widths(
    term: Term, rough: Mapping[Term, Number], wanted: Sequence[Term], precision: Precision
) -> dict[Term, float]:
    """The logarithm of a width for each wanted part, or nothing if the value may be zero.

    `rough` has every long part of the term, inner ones first.
    """
    try:
        response = _Response(term, rough, precision)
        target = least(response.value(rough)) - precision.digits - math.log10(len(wanted)) / 2
        if target == -math.inf:
            return {}
        widths = {part: response.allowed(part, target) for part in wanted}
    except (KernelError, ArithmeticError):
        return {}
    return {part: allowed for part, allowed in widths.items() if math.isfinite(allowed)}


class _Response:
    def __init__(self, term: Term, rough: Mapping[Term, Number], precision: Precision) -> None:
        self._term, self._digits = term, precision.working
        self._numbers = Evaluator(self._digits).numbers
        self._points = {part: self._middle(value) for part, value in rough.items()}
        self._base = self._evaluator(self._points)

    def _middle(self, value: Number) -> Interval:
        context = rounding_to(self._digits)
        middle = context.divide(context.add(*self._numbers.interval(value)), 2)
        return Interval(middle, middle)

    def _evaluator(self, values: Mapping[Term, Number]) -> Evaluator:
        return Evaluator(self._digits, {part: [[value]] for part, value in values.items()})

    def value(self, values: Mapping[Term, Number]) -> Number:
        return self._evaluator(values).number(self._term)

    def allowed(self, part: Term, target: float) -> float:
        point = self._points[part]
        nudge = math.floor(size(point)) - _NUDGE if point.low else 0
        linear = nudge + target - self._spread(part, nudge)
        if linear < nudge + _NUDGE - 1:
            return linear
        room = math.floor(0.9 * (max(map(size, self._points.values())) - nudge))
        for oversize in (room, *_OVERSIZES) if room > _OVERSIZES[0] else _OVERSIZES:
            try:
                if self._spread(part, nudge + _NUDGE + oversize) < target:
                    return nudge + _NUDGE + oversize
            except KernelError:
                continue
        return nudge + _NUDGE - 1

    def _spread(self, part: Term, exponent: int) -> float:
        """The width of the value, when the part alone is uncertain by 10^exponent."""
        values: dict[Term, Number] = {**self._points, part: self._around(part, exponent)}
        for root in self._points:
            if root.op == "root" and part in nested(root):
                values[root] = self._moved(root, values)
        return width(self.value(values))

    def _around(self, part: Term, exponent: int) -> Number:
        reach = Interval(Decimal((1, (1,), exponent)), Decimal((0, (1,), exponent)))
        return self._numbers.add(self._points[part], reach)

    def _moved(self, root: Term, values: Mapping[Term, Number]) -> Number:
        """To first order, a root moves by the change in its function over the slope."""
        numbers, point, function = self._numbers, self._points[root], root.args[0]
        step = Decimal((0, (1,), point.low.adjusted() - _NUDGE))
        near = numbers.add(point, Interval(step, step))
        here, there = (self._base.call(function, [[x]])[0][0] for x in (point, near))
        change = numbers.subtract(self._evaluator(values).call(function, [[point]])[0][0], here)
        share = numbers.divide(change, numbers.subtract(there, here))
        return numbers.add(point, numbers.multiply(share, Interval(step, step)))
