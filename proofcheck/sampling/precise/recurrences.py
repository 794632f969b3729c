"""Recurrences, over very many steps where they are linear with smooth coefficients.

The map of L steps from t is then a smooth function of t, held at Chebyshev points of a segment.
The map of 2L steps is that from t + L after that from t, so L doubles until few jumps cross it.
"""

from __future__ import annotations

import numpy as np
from mpmath import mp

from ...kernel import limits
from ...kernel.language.terms import Term
from ..plan import is_affine
from .affine import AffineStep, Array
from .errors import NoEstimate, UndefinedAt
from .numeric import Bindings, Numeric, is_smooth, shaped
from .series import MOST_TERMS, one_by_one
from .values import Value, as_array

_SHORTEST_SEGMENT = 256
_FEWEST_JUMPS = 32
_GROWTH_BITS = 400  # fixed point cannot hold a jump that grows much more


def recurrence(numeric: Numeric, term: Term, bindings: Bindings) -> Value:
    function, start, first, index = term.args
    time, unknown, body = function.args
    now, end = numeric.integer(start, bindings), numeric.integer(index, bindings)
    if end < now:
        raise UndefinedAt(f"a recurrence at {end}, before its start at {now}")
    state = numeric.value(first, bindings)
    if end - now > _SHORTEST_SEGMENT and is_affine(body, unknown) and is_smooth(body, time):
        step = AffineStep(numeric, function, bindings)
        state = as_array(state).reshape(step.shape)
        if time not in body.free:
            return shaped(term, _by_squaring(step, state, end - now))
        try:
            return shaped(term, _by_segments(step, state, now, end, numeric.digits))
        except UndefinedAt:  # perhaps only between integers
            state = numeric.value(first, bindings)
    for t in one_by_one(now, end - 1):
        state = numeric.value(body, {**bindings, time: mp.mpf(t), unknown: state})
    return state


def _by_squaring(step: AffineStep, state: Array, count: int) -> Array:
    with mp.extraprec(2 * count.bit_length()):
        jump = step.at(0)
        for bit in reversed(bin(count)[2:]):
            state = step.applied(jump, state) if bit == "1" else state
            jump = step.composed(jump, jump)
    return state


def _by_segments(step: AffineStep, state: Array, now: int, end: int, digits: int) -> Array:
    # Rounding errors add up over the steps, and a recurrence may sum them several times over.
    with mp.workprec(4 * digits + 64 + 4 * end.bit_length()):
        grid, length = _Grid(digits), max(now, _SHORTEST_SEGMENT)
        while now < end:
            length = min(2 * length, now, end - now)
            crossed = None
            while length >= _SHORTEST_SEGMENT and crossed is None:
                crossed = _crossed(step, grid, state, now, length)
                length //= 2 if crossed is None else 1
            if crossed is None:
                length, crossed = min(_SHORTEST_SEGMENT, end - now), state
                for t in range(now, now + length):
                    crossed = step.applied(step.at(t), crossed)
            state, now = crossed, now + length
    return state


class _Grid:
    """Chebyshev points of [0, 1] in fixed point, and interpolation between them."""

    def __init__(self, digits: int) -> None:
        self.bits, self._scale = mp.prec, 10**digits
        # On [a, 2a], each point gains three quarters of a digit for a power of t.
        last = digits * 4 // 3 + 4
        points = [(1 - mp.cospi(mp.mpf(j) / last)) / 2 for j in range(last + 1)]
        self.points = _fixed(np.array(points), self.bits)
        weights = [(-1) ** j * (2 if 0 < j < last else 1) for j in range(last + 1)]
        self._weights = np.array(weights, dtype=object)

    def interpolated(self, samples: Array, places: Array) -> Array:
        limits.charge(len(places) * (len(self.points) + samples.size // 4))
        gaps = (places[:, None] - self.points) | 1  # never zero, and off by a rounding at most
        weights = (self._weights << 2 * self.bits) // gaps
        sums = weights @ samples.reshape(len(samples), -1)
        return (sums // weights.sum(axis=1)[:, None]).reshape(-1, *samples.shape[1:])

    def resolves(self, samples: Array) -> bool:
        """Whether the last two Chebyshev coefficients of each entry are negligible."""
        entries = samples.reshape(len(samples), -1)
        second = (self._weights * self.points) @ entries >> self.bits
        tails = (abs(self._weights @ entries) + abs(second)) // len(samples)
        spreads = entries.max(axis=0) - entries.min(axis=0)
        return bool(np.all(tails <= spreads // self._scale + (1 << self.bits // 4)))


def _fixed(array: Array, bits: int) -> Array:
    return np.frompyfunc(lambda x: int(mp.ldexp(x, bits)), 1, 1)(array)


def _crossed(step: AffineStep, grid: _Grid, state: Array, start: int, length: int) -> Array | None:
    """The state `length` steps on, or None if the coefficients vary too quickly there."""
    exact = np.array([step.at(start + mp.ldexp(u * length, -grid.bits)) for u in grid.points])
    sizes = [mp.mag(x) for x in exact.flat if x] or [0]
    if max(map(abs, sizes)) > 10 * grid.bits:
        return None
    bits = grid.bits + max(0, -min(sizes))
    levels = [_fixed(exact, bits)]  # levels[k] holds the maps of 2^k steps
    if not grid.resolves(levels[0] >> bits - grid.bits):
        return None
    while _FEWEST_JUMPS << len(levels) <= length:
        shift = (1 << len(levels) - 1 + grid.bits) // length
        later = grid.interpolated(levels[-1], grid.points + shift)
        doubled = step.composed(later, levels[-1], bits)
        if not _fits(step, doubled, bits) or not grid.resolves(doubled >> bits - grid.bits):
            break
        levels.append(doubled)
    if length >> len(levels) - 1 > MOST_TERMS:
        raise NoEstimate("the recurrence grows, shrinks or turns too quickly to take long jumps")
    done, floating = 0, np.frompyfunc(lambda x: mp.ldexp(x, -bits), 1, 1)
    while done < length:
        level = min(len(levels), (length - done).bit_length()) - 1
        place = np.array([(done << grid.bits) // length], dtype=object)
        state = step.applied(floating(grid.interpolated(levels[level], place)[0]), state)
        done += 1 << level
    return state


def _fits(step: AffineStep, maps: Array, bits: int) -> bool:
    """Whether fixed point holds the maps. A row may shrink to nothing only if it is driven."""
    linear, offset = (abs(part).max(axis=(0, 2)) for part in step.split(maps))
    is_kept = all(max(pair) >> bits // 2 for pair in zip(linear, offset, strict=True))
    return is_kept and not linear.max() >> bits + _GROWTH_BITS
