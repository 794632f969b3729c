"""Chooses the pieces of a long sum, an integral or a supremum, refining where the width is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import pairwise
from math import ceil, floor, log10

from ...enclosures import decimal_text, rounding_to
from ...kernel import limits
from ...kernel.errors import Undecided
from ...kernel.language.terms import Term, number
from ...kernel.numerics.evaluate import Undefined
from ...kernel.numerics.intervals import Interval, Number, bounds
from ...kernel.rules.pieces import SHORT_RUN, Integrand
from ..work import remembered
from .divergence import require_finite_tail, require_no_pole
from .precision import Found, NoEnclosure, Precision, least, size, width

_MOST_PIECES = 3_000
_FARTHEST = 2**1200
_FAILED = float("inf")
_NOISE_DIGITS = 4  # that a Taylor model loses to rounding, beyond what one point does
_MOST_GUARD = 100
_TAIL_DIGITS = 40
_RANGE_ORDER = 12  # enough for an extremum, unless it takes more pieces than
_MOST_RANGES = 120
Span = tuple[Number, Number]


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


def _high_order(precision: Precision) -> int:
    """A high degree pays by making the pieces few."""
    wanted = 16 + 2 * precision.digits if precision.digits else 8
    return min(wanted, precision.order + 40, limits.ORDER)


@remembered
def _start_of_tail(term: Term, facts: tuple[Term, ...]) -> Fraction:
    """Sought first of all, since there may be none, and the bulk often lies just before it."""
    integrand = Integrand(term, Precision(0, _TAIL_DIGITS).evaluator(facts), 1)
    start, rounds = further(integrand.ends()[0], 0), 0
    while attempt(partial(integrand.tail, start)) is None:
        if rounds % 16 == 0:
            require_finite_tail(integrand, start)
        rounds += 4
        start = further(start, rounds)
    return start


class _Refinement:
    def __init__(
        self,
        term: Term,
        precision: Precision,
        facts: tuple[Term, ...],
        allowed: float | None,
        order: int,
    ) -> None:
        self._integrand = Integrand(term, precision.evaluator(facts), order)
        self._numbers, self._digits = self._integrand.numbers, precision.digits
        self._is_total, self._allowed = self._integrand.is_total, allowed
        low, high = self._integrand.ends()
        self._is_infinite, self._tail_rounds = high is None, 0
        self._can_move_tail = True
        self.cuts: list[Number] = [low, _start_of_tail(term, facts) if high is None else high]
        if bounds(self.cuts[0])[1] >= bounds(self.cuts[1])[0]:
            raise NoEnclosure("the ends of its range do not rise")
        self._piece = cache(self._enclosed)
        self._tail = cache(lambda start: attempt(lambda: self._integrand.tail(start)))
        self._before_split: dict[Span, float] = {}  # the width of the piece that each came from
        self.noisy: set[Span] = set()  # pieces whose width is that of rounding

    def _enclosed(self, low: Number, high: Number) -> Number | None:
        try:
            return attempt(lambda: self._integrand.piece(low, high))
        except Undefined as error:
            if self._integrand.op == "prod" and error.term is self._integrand.body:
                raise NoEnclosure(
                    "a long product is enclosed only if its factors are positive"
                ) from None
            raise

    def _doubts(self, parts: Sequence[Number | None]) -> list[float]:
        """For each part, the logarithm of how far it is from good enough."""
        known = [part for part in parts[: len(self.cuts) - 1] if part is not None]
        if None in parts:  # these first, since they may never succeed
            return [_FAILED if part is None else -1 for part in parts]
        if self._is_total:
            widths = [_FAILED if part is None else width(part) for part in parts]
            surest, widest = max(map(least, known)), max(map(width, known))
            scale = 0 if self._integrand.op == "prod" else surest  # these parts are logarithms
            allowed = scale - self._digits if self._allowed is None else self._allowed
            # Until some piece is known well, only the widest are worth refining.
            is_vague = widest > max(surest, allowed + 1)
            most = widest - 1 - abs(widest) / 10**12 if is_vague else _widest_kept(widths, allowed)
            doubts = [each - most for each in widths]
        else:
            best = self._numbers.interval(reduce(self._numbers.maximum, known)).low
            allowed = size(Interval(best, best)) - self._digits - 1
            doubts = [_FAILED if p is None else self._excess(p, best) - allowed for p in parts]
            if self._is_infinite and self._can_move_tail and 0 < doubts[-1] < _FAILED:
                # The supremum may lie in the tail, so only what reaches highest is refined.
                *rest, tail = doubts
                doubts = [*(doubt - tail for doubt in rest), 1 if tail >= max(rest) else -1]
        return [doubt if doubt == doubt else -1 for doubt in doubts]  # exactly zero, less zero

    def _excess(self, part: Number, best: Decimal) -> float:
        high = self._numbers.interval(part).high
        return width(Interval(best, high)) if high > best else -_FAILED

    def _is_noise(self, span: Span, part: Number | None) -> bool:
        """Whether the last split gained nothing, and one point is about as uncertain."""
        if part is None or width(part) < self._before_split.get(span, _FAILED) - 1:
            return False
        integrand, point = self._integrand, split_point(*span, self._integrand.is_discrete)
        value = attempt(lambda: integrand.plainly(integrand.body, point, point))
        length = size(self._numbers.subtract(*span)) if self._is_total else 0
        return value is not None and width(part) < width(value) + length + _NOISE_DIGITS

    def refined(self) -> bool:
        """Splits each doubtful piece, and moves a doubtful tail out. Returns whether it did."""
        spans, is_discrete = list(pairwise(self.cuts)), self._integrand.is_discrete
        parts = [self._piece(*span) for span in spans]
        doubts = self._doubts(parts + [self._tail(self.cuts[-1])] * self._is_infinite)
        cuts = self.cuts[:1]
        for span, part, doubt in zip(spans, parts, doubts, strict=False):
            if doubt > 0 and span not in self.noisy:
                a, b = inner_ends(*span)
                shortest = SHORT_RUN if is_discrete else (abs(a) + 1) / 10 ** (self._digits + 8)
                if b - a <= shortest:
                    if part is None:
                        require_no_pole(self._integrand, a)
                        raise NoEnclosure(f"it is undefined or unbounded near {_roughly(a)}")
                elif self._is_noise(span, part):
                    self.noisy.add(span)
                else:
                    cuts.append(split_point(*span, is_discrete))
                    for half in pairwise((span[0], cuts[-1], span[1])):
                        self._before_split[half] = _FAILED if part is None else width(part)
            cuts.append(span[1])
        if self._is_infinite and doubts[-1] > 0:
            self._tail_rounds += 1
            try:
                cuts.append(further(cuts[-1], self._tail_rounds))
            except NoEnclosure:  # so slow a tail gives fewer digits
                if self._can_move_tail:
                    self._can_move_tail = False
                    return True
        if len(cuts) > _MOST_PIECES or len(cuts) == len(self.cuts):
            if None in parts:
                raise NoEnclosure("it needs too many pieces")
            return False
        self.cuts = cuts
        return True

    def value(self) -> Number:
        parts = (self._piece(*span) for span in pairwise(self.cuts))
        return self._integrand.joined([part for part in parts if part is not None], self.cuts[-1])


def _widest_kept(widths: Sequence[float], allowed: float) -> float:
    """The narrowest parts are kept, as long as their widths add up to what is allowed."""
    total, kept = 0.0, allowed - log10(len(widths))
    for each in sorted(each for each in widths if -_FAILED < each <= allowed):
        total += 10 ** (each - allowed)
        if total <= 1:
            kept = max(kept, each)
    return kept


def _roughly(point: Fraction) -> str:
    return decimal_text(rounding_to(6).divide(point.numerator, point.denominator))


@remembered  # the values of one file often share their series
def by_pieces(
    term: Term, precision: Precision, facts: tuple[Term, ...], allowed: float | None = None
) -> Found:
    """`allowed` is the logarithm of the width to reach, in place of the digits of `precision`."""
    high_order = _high_order(precision)
    order = min(_RANGE_ORDER, high_order) if term.op in ("sup", "inf") else high_order
    refinement = _Refinement(term, precision, facts, allowed, order)
    may_widen = precision.guard < (_TAIL_DIGITS if facts else precision.digits + _MOST_GUARD)
    while refinement.refined() and not (refinement.noisy and may_widen):
        if order < high_order and len(refinement.cuts) > _MOST_RANGES:
            order, refinement = high_order, _Refinement(term, precision, facts, allowed, high_order)
    if refinement.noisy and may_widen:
        wider = precision._replace(guard=2 * precision.guard + precision.digits + 10)
        return by_pieces(term, wider, facts, allowed)
    inner = refinement.cuts[1 : None if term.args[2].op == "oo" else -1]
    cuts = [number(cut) for cut in inner if isinstance(cut, Fraction)]
    fields = {"digits": precision.working, "order": order, "cuts": cuts}
    return Found("pieces", term, refinement.value(), fields)
