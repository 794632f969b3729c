"""The terms of a sequence at indices that double, until it has settled or the work is spent.

These are floats from `sampling.precise`, which crosses a long linear recurrence or a smooth sum in
jumps. A recurrence or a sum goes on from where it stood at the index before.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from contextvars import Context

from mpmath import mp

from ...kernel import limits
from ...kernel.language.binding import fresh
from ...kernel.language.terms import ONE, Term, make, system_of
from ...sampling.precise.errors import NoEstimate, UndefinedAt
from ...sampling.precise.numeric import Bindings, Numeric
from ...sampling.precise.quadrature import integral
from ...sampling.precise.recurrences import recurrence
from ...sampling.precise.series import one_by_one, product, total
from ...sampling.precise.values import Value

_WORK = 900_000  # in units of roughly a microsecond
_DIGITS = 4
_EVERY_INDEX = 16  # up to here
_MOST_DOUBLINGS = 50
_SETTLED_POINTS = 5
_CLOSE = 0.02  # as a share of the plot's height

Point = tuple[float, float | None]


class _Spent(Exception):
    pass


def approach(term: Term, level: float) -> list[Point]:
    """Of a `limit`, its terms. Of an infinite `sum`, the sum of its first n terms."""
    left = _WORK

    def pay(units: int) -> None:
        nonlocal left
        left -= units
        if left < 0:
            raise _Spent

    index, body = term.args[0].args
    if term.op == "sum":
        index = fresh("integer")
        body = make("sum", term.args[0], term.args[1], term.args[1] + index - ONE)
    numeric = _Resuming(index)
    points: list[Point] = []

    def walk() -> None:
        limits.payer.set(pay)
        with suppress(_Spent, NoEstimate, ArithmeticError):
            for n in _indices():
                points.append((n, numeric.height(body, n)))
                if n > _EVERY_INDEX and is_settled(points, level, _SETTLED_POINTS):
                    return

    Context().run(walk)  # apart from the caller's allowance
    return points


def is_settled(points: list[Point], level: float, last: int = 2) -> bool:
    """Whether the eye would put the last points on the limit."""
    gaps = [abs(y - level) for _, y in points if y is not None]
    return bool(gaps) and max(gaps[-last:]) <= _CLOSE * max(gaps)


def _indices() -> Iterator[int]:
    """Odd and even in turn, so that an alternating sequence shows both its sides."""
    yield from range(1, _EVERY_INDEX + 1)
    for power in range(_EVERY_INDEX.bit_length(), _MOST_DOUBLINGS + 1):
        yield 2**power - power % 2


class _Resuming(Numeric):
    def __init__(self, index: Term) -> None:
        own = {"recurrence": self._recurrence, "coupled": self._coupled, "sum": self._sum}
        super().__init__(_DIGITS, {**own, "prod": product, "integral": integral})
        self._index = index
        self._reached: dict[Term, tuple[int, Value]] = {}

    def height(self, body: Term, n: int) -> float | None:
        with mp.workprec(100 + 4 * n.bit_length()):  # large terms may cancel
            try:
                value = float(self.value(body, {self._index: mp.mpf(n)}))
            except UndefinedAt:
                return None
        return value if abs(value) < 1e100 else None

    def _earlier(self, term: Term, end: int) -> tuple[int, Value] | None:
        """Where it last stood, if only its end moves with the index."""
        is_fixed = term.free <= {self._index} and not any(arg.free for arg in term.args[:-1])
        earlier = self._reached.get(term) if is_fixed else None
        return earlier if earlier and earlier[0] <= end else None

    def _recurrence(self, _: Numeric, term: Term, bindings: Bindings) -> Value:
        end, rest = self.integer(term.args[3], bindings), term
        if earlier := self._earlier(term, end):
            start, state = fresh("integer"), fresh("real", term.shape)
            rest = make("recurrence", term.args[0], start, state, term.args[3])
            bindings = {**bindings, start: mp.mpf(earlier[0]), state: earlier[1]}
        self._reached[term] = end, recurrence(self, rest, bindings)
        return self._reached[term][1]

    def _sum(self, _: Numeric, term: Term, bindings: Bindings) -> Value:
        low, end = self.integer_range(term, bindings)
        if end is None or end < low:
            return total(self, term, bindings)
        if earlier := self._earlier(term, end):
            start = fresh("integer")
            rest = make("sum", term.args[0], start, term.args[2])
            value = earlier[1] + total(self, rest, {**bindings, start: mp.mpf(earlier[0] + 1)})
        else:
            value = total(self, term, bindings)
        self._reached[term] = end, value
        return value

    def _coupled(self, _: Numeric, term: Term, bindings: Bindings) -> Value:
        steps, firsts, which = system_of(term)
        start, end = (self.integer(term.args[place], bindings) for place in (-3, -1))
        if end < start:
            raise UndefinedAt("a recurrence before its start")
        start, states = self._earlier(term, end) or (
            start,
            [self.value(first, bindings) for first in firsts],
        )
        for time in one_by_one(start, end - 1):
            given = mp.mpf(time), *states
            states = [
                self.value(s.args[-1], {**bindings, **dict(zip(s.args[:-1], given, strict=True))})
                for s in steps
            ]
        self._reached[term] = end, states
        return states[which]
