"""Chooses the pieces of a long sum, an integral or a supremum, refining where the width is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import pairwise
from math import ceil, floor, log10

from ...kernel.errors import Undecided
from ...kernel.intervals import Interval, Number, bounds
from ...kernel.rules.pieces import SHORT_RUN, Integrand
from ...kernel.terms import Term, number
from .precision import Found, NoEnclosure, Precision, least, size, width

_MOST_PIECES = 3_000
_FARTHEST = 2**1200
_FAILED = float("inf")


def simple_between(low: Fraction, high: Fraction) -> Fraction:
    """A short decimal near the middle."""
    gap = (high - low) / 16
    unit = Fraction(10) ** floor(log10(gap.numerator) - log10(gap.denominator))
    return round((low + high) / 2 / unit) * unit


def inner_ends(low: Number, high: Number) -> tuple[Fraction, Fraction]:
    return Fraction(bounds(low)[1]), Fraction(bounds(high)[0])


def split_point(low: Number, high: Number, is_discrete: bool = False) -> Fraction:
    """The middle, or on a range of several octaves the middle of its logarithm."""
    a, b = inner_ends(low, high)
    if a >= 0 and b > 8 * max(ceil(a), 1):
        exponent = (log10(max(ceil(a), 1)) + log10(int(b))) / 2
        point = Fraction(10) ** floor(exponent) * floor(10 ** (exponent % 1))
    else:
        point = simple_between(a, b)
    return Fraction(floor(point)) if is_discrete else point


def further(start: Number, rounds: int) -> Fraction:
    """The next place to try a tail from. The strides grow, as a slow tail starts very late."""
    point = max(16, floor(bounds(start)[1]) + 1) * 2 ** (1 + rounds // 8)
    unit = 10 ** max(0, len(str(point)) - 2)
    if point > _FARTHEST:
        raise NoEnclosure("no bound on its tail was found")
    return Fraction(point // unit * unit)


def attempt(work: Callable[[], Number]) -> Number | None:
    try:
        return work()
    except (Undecided, ArithmeticError):
        return None


class _Refinement:
    def __init__(self, term: Term, precision: Precision, facts: Sequence[Term]) -> None:
        self._integrand = Integrand(term, precision.evaluator(facts), precision.order)
        self._numbers, self._digits = self._integrand.numbers, precision.digits
        self._is_total = term.op in ("sum", "integral")
        low, high = self._integrand.ends()
        self._is_infinite, self._tail_rounds = high is None, 0
        self.cuts: list[Number] = [low, further(low, 0) if high is None else high]
        if bounds(self.cuts[0])[1] >= bounds(self.cuts[1])[0]:
            raise NoEnclosure("its range is empty")
        self._piece = cache(lambda a, b: attempt(lambda: self._integrand.piece(a, b)))
        self._tail = cache(lambda start: attempt(lambda: self._beyond(start)))

    def _beyond(self, start: Number) -> Number:
        expansion = self._integrand.beyond(start)
        return (
            expansion.total(self._integrand.is_discrete) if self._is_total else expansion.supremum()
        )

    def _doubts(self, parts: Sequence[Number | None]) -> list[float]:
        """For each part, the logarithm of how far it is from good enough."""
        known = [part for part in parts[: len(self.cuts) - 1] if part is not None]
        if not known:
            return [_FAILED] * len(parts)
        if self._is_total:
            # Until some piece is known well, only the widest are worth refining.
            surest, widest = max(map(least, known)), max(map(width, known))
            allowed = max(surest - self._digits - 1.5, widest - 1 if widest > surest else -_FAILED)
            doubts = [_FAILED if part is None else width(part) - allowed for part in parts]
        else:
            best = self._numbers.interval(reduce(self._numbers.maximum, known)).low
            allowed = size(Interval(best, best)) - self._digits - 1
            doubts = [_FAILED if p is None else self._excess(p, best) - allowed for p in parts]
        return [doubt if doubt == doubt else -1 for doubt in doubts]  # exactly zero, less zero

    def _excess(self, part: Number, best: Decimal) -> float:
        high = self._numbers.interval(part).high
        return width(Interval(best, high)) if high > best else -_FAILED

    def refined(self) -> bool:
        """Splits each doubtful piece, and moves a doubtful tail out. Returns whether it did."""
        spans, is_discrete = list(pairwise(self.cuts)), self._integrand.is_discrete
        parts = [self._piece(*span) for span in spans]
        doubts = self._doubts(parts + [self._tail(self.cuts[-1])] * self._is_infinite)
        cuts = self.cuts[:1]
        for (low, high), doubt in zip(spans, doubts, strict=False):
            a, b = inner_ends(low, high)
            shortest = SHORT_RUN if is_discrete else Fraction(abs(a) + 1, 10**self._digits)
            if doubt > 0 and b - a > shortest:
                cuts.append(split_point(low, high, is_discrete))
            elif doubt == _FAILED:
                raise NoEnclosure("it cannot be enclosed on some part of its range")
            cuts.append(high)
        if self._is_infinite and doubts[-1] > 0:
            self._tail_rounds += 1
            cuts.append(further(cuts[-1], self._tail_rounds))
        if len(cuts) > _MOST_PIECES or len(cuts) == len(self.cuts):
            if _FAILED in doubts:
                raise NoEnclosure("it needs too many pieces")
            return False
        self.cuts = cuts
        return True

    def find_tail(self) -> None:
        """First of all, since it may have none, and the bulk often lies just before it."""
        while self._is_infinite and self._tail(self.cuts[-1]) is None:
            self._tail_rounds += 1
            self.cuts[-1] = further(self.cuts[-1], self._tail_rounds)

    def value(self) -> Number:
        parts = (self._piece(*span) for span in pairwise(self.cuts))
        return self._integrand.joined([part for part in parts if part is not None], self.cuts[-1])


@lru_cache(maxsize=64)  # the values of one file often share their series
def by_pieces(term: Term, precision: Precision, facts: tuple[Term, ...]) -> Found:
    refinement = _Refinement(term, precision, facts)
    refinement.find_tail()
    while refinement.refined():
        pass
    inner = refinement.cuts[1 : None if term.args[2].op == "oo" else -1]
    cuts = [number(cut) for cut in inner if isinstance(cut, Fraction)]
    return Found("pieces", term, refinement.value(), {"order": precision.order, "cuts": cuts})
