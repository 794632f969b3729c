"""Enclosing a sum, product, integral, `sup` or `inf` piece by piece, ever more closely."""

from contextlib import suppress
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from ..errors import require
from ..language.binding import opened, replaced
from ..language.terms import INFINITY, fresh, is_integer, is_polynomial, make, number, subterms
from . import intervals as real
from . import ranges
from .intervals import Interval, Unsettled

_SINGLY = 32
_SPLITS = 400


class Piece(NamedTuple):
    """Integers from `low` to just before `high`, or the reals between. `value` may be None."""

    low: object
    high: object
    value: object


def literal(x):
    return number(int(x.p)) / int(x.q)


def enclosures(evaluator, term, cuts, order):
    """Yields intervals that hold the term's value, as its widest piece is split again and again."""
    var = fresh(term.args[0].data)
    body, op = opened(term.args[0], var), term.op
    low, high = (None if end is INFINITY else evaluator.number(end) for end in term.args[1:])
    require(high is not None or cuts, "an infinite range needs a cut")
    if op == "integral":
        require(high is not None or cuts[-1] >= 16, "a tail starts at 16 or later")
        yield from _integrals(evaluator, body, var, low, high, cuts, order)
        return
    low, high = fmpq(real.integer(low)), None if high is None else fmpq(real.integer(high) + 1)
    require(all(cut.q == 1 for cut in cuts), "a cut is no integer")
    if high is not None and high <= low and not cuts and op in ("sum", "prod"):
        yield fmpq(op == "prod")
        return
    if high is None:
        paired = _in_pairs(evaluator, body, var, low, cuts, order) if op == "sum" else body
        tail, body = cuts[-1] if paired is body else 2 * cuts[-1] - low, paired
        require(tail >= 16, "a tail starts at 16 or later")
    body = {"prod": make("log", body), "inf": -body}.get(op, body)
    kind = _Supremum if op in ("sup", "inf") else _Sum
    for value in kind(evaluator, body, var, order).refined([low, *cuts, high]):
        yield real.exp(value) if op == "prod" else -value if op == "inf" else value


def _integrals(evaluator, body, var, low, high, cuts, order):
    if high is not None and real.sign(high - low) == -1:
        yield from (-value for value in _integrals(evaluator, body, var, high, low, cuts, order))
        return
    slivers, ends = fmpq(0), []
    for end, is_low in ((low, True), (high, False)):
        if end is not None and not real.is_exact(end):
            slivers += evaluator.at({var: [[end]]}).number(body) * real.hull(
                0, Interval(real.width(end))
            )
            end = real.exact_end(end.high if is_low else end.low)
        ends.append(end)
    pieces = _Integral(evaluator, body, var, order)
    pieces.ends = [end if end is not None and real.is_exact(end) else None for end in (low, high)]
    yield from (value + slivers for value in pieces.refined([ends[0], *cuts, ends[1]]))


def _in_pairs(evaluator, body, var, low, cuts, order):
    """The sum of two neighbours, if the body has signs that alternate; else the body."""

    def is_sign(part):
        if part.op != "pow" or part.args[0] is not number(-1):
            return False
        return (
            part.free == var.free
            and is_polynomial(part.args[1], ["pow"])
            and is_integer(part.args[1])
        )

    signs = [*filter(is_sign, subterms(body))]
    if not signs:
        return body

    def half(offset):
        at = evaluator.at({var: [[low + offset]]})
        fixed = _with_parts(body, {sign: literal(at.number(sign)) for sign in signs})
        return replaced(fixed, var, 2 * var + literal(offset - low))

    start = max([*cuts, abs(low), 16]) * 4
    first = ranges.expansion(evaluator, half(0), var, start, order)
    if not real.is_exactly(first.limit(), 0):
        raise Unsettled("the terms are not shown to tend to 0")
    return half(0) + half(1)


def _with_parts(term, parts):
    if term in parts or not term.args:
        return parts.get(term, term)
    return make(term.op, *(_with_parts(arg, parts) for arg in term.args), data=term.data)


class _Pieces:
    def __init__(self, evaluator, body, var, order):
        self.evaluator, self.body, self.var, self.order = evaluator, body, var, max(order, 10)

    def refined(self, points):
        finite = [point for point in points if point is not None]
        require(all(a < b for a, b in pairwise(finite)), "the cuts do not rise inside the range")
        pieces = [self.piece(*ends) for ends in pairwise(points)]
        for _ in range(_SPLITS):
            worst = next((piece for piece in pieces if piece.value is None), None)
            if worst is None:
                yield self.joined([piece.value for piece in pieces])
                worst = self.worst(pieces)
            middle = worst and self.middle(worst.low, worst.high)
            if middle is None:
                return
            pieces = [piece for piece in pieces if piece is not worst]
            pieces += [self.piece(worst.low, middle), self.piece(middle, worst.high)]

    def piece(self, low, high):
        found = []
        for method in [self.tail] if high is None else self.methods(low, high):
            with suppress(Unsettled):
                found.append(method(low) if high is None else method(low, high))
        return Piece(low, high, reduce(real.intersection, found) if found else None)

    def middle(self, low, high):
        if high is None:
            return max(2 * low, fmpq(16))
        if low >= 1 and high > 8 * low:
            return fmpq((low * high).floor().isqrt())
        return (low + high) / 2

    def joined(self, values):
        return sum(values)

    def worst(self, pieces):
        return max(pieces, key=lambda piece: real.width(piece.value))

    def plainly(self, low, high):
        return ranges.plainly(self.evaluator, self.body, {self.var: (low, high)})

    def model(self, low, high):
        return ranges.model(self.evaluator, self.body, self.var, low, high, self.order)

    def expansion(self, start, body=None):
        order = min(self.order, 24)
        return ranges.expansion(self.evaluator, body or self.body, self.var, start, order)


class _Integral(_Pieces):
    ends = (None, None)

    def methods(self, low, high):
        yield lambda low, high: self.plainly(low, high) * (high - low)
        yield lambda low, high: self.model(low, high).mean() * (high - low)
        for end, own, side in zip(self.ends, (low, high), (1, -1), strict=True):
            if end is not None and end == own and high - low <= fmpq(1, 16):
                yield lambda low, high, end=end, side=side: self._improper(end, side, high - low)

    def _improper(self, end, side, length):
        body = replaced(self.body, self.var, literal(end) + side / self.var) / self.var**2
        return self.expansion(1 / length, body).total(1 / length, is_sum=False)

    def tail(self, start):
        return self.expansion(start).total(start, is_sum=False)


class _Sum(_Pieces):
    def methods(self, low, high):
        return [self._singly] if high - low <= _SINGLY else [self._roughly, self._by_model]

    def middle(self, low, high):
        if high is not None and high - low <= _SINGLY:
            return None
        return fmpq(super().middle(low, high).floor())

    def _singly(self, low, high):
        indices = range(int(low.p), int(high.p))
        return self.joined([self.plainly(fmpq(k), fmpq(k)) for k in indices])

    def _roughly(self, low, high):
        return self.plainly(low, high - 1) * (high - low)

    def _by_model(self, low, high):
        half = fmpq(1, 2)
        return self.model(low - half, high - half).mean(int((high - low).p)) * (high - low)

    def tail(self, start):
        return self.expansion(start).total(start, is_sum=True)


class _Supremum(_Sum):
    def joined(self, values):
        return reduce(real.maximum, values)

    def worst(self, pieces):
        return max(pieces, key=lambda piece: arb(real.upper(piece.value)).upper())

    def _roughly(self, low, high):
        return self._attained(self.plainly(low, high - 1), low, high - 1)

    def _by_model(self, low, high):
        return self._attained(self.model(low, high - 1).range(), low, high - 1)

    def _attained(self, bounds, *indices):
        return self.joined([bounds, *(self.plainly(k, k) for k in indices)])

    def tail(self, start):
        expansion = self.expansion(start)
        with suppress(Unsettled):
            limit = expansion.limit()
            if (expansion.constant(limit) - expansion).is_nonnegative():
                return limit
            return real.maximum(self._attained(expansion.range(), start), limit)
        with suppress(Unsettled):
            return self._attained(expansion.range(), start)
        return real.hull(self.plainly(start, start), expansion.upper_bound())
