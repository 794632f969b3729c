"""Counted work, which shares out a search in the same way on every machine.

Loops `spend` units, each roughly a microsecond, and so does the kernel. A call of a library pays
beforehand, by the size of its input. `within` bounds what a piece of the search may spend. The
clock is read only by `until`, which ends a whole search and never chooses between its parts.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar
from fractions import Fraction
from functools import lru_cache, wraps
from math import inf
from typing import TypeVar

from ..kernel import limits
from ..kernel.polynomials import UNITY

MILLION = 1_000_000
_BETWEEN_CLOCK_READINGS = 2_000
_Answer = TypeVar("_Answer")
spend = limits.charge


class OutOfWork(BaseException):
    """Not an Exception, so that no library's `except Exception` swallows it."""


class OutOfTime(BaseException):
    """Passes through every `within`."""


class _Meter:
    def __init__(self) -> None:
        self.spent = 0
        self.limit = self.deadline = inf
        self.shortfalls = 0
        self._next_reading = 0

    def charge(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            self.spent = int(self.limit)  # what could not be paid for is not done
            self.shortfalls += 1
            raise OutOfWork
        if self.spent >= self._next_reading:
            if time.monotonic() > self.deadline:
                self.shortfalls += 1
                raise OutOfTime
            self._next_reading = self.spent + _BETWEEN_CLOCK_READINGS


_meters: ContextVar[_Meter] = ContextVar("meter")


def _meter() -> _Meter:
    """One for each thread. Its counts only rise, so that only their differences mean anything."""
    meter = _meters.get(None)
    if meter is None:
        _meters.set(meter := _Meter())
    return meter


@contextmanager
def _running() -> Iterator[_Meter]:
    """The meter, whose limit and deadline are put back afterwards."""
    meter = _meter()
    bounds = meter.limit, meter.deadline
    token = limits.payer.set(meter.charge)
    try:
        yield meter
    finally:
        meter.limit, meter.deadline = bounds
        limits.payer.reset(token)


def spend_on(values: Collection[Fraction], scale: Fraction = UNITY) -> None:
    """Pay for scaling each value and adding it to another, which is quadratic in their length."""
    length = 1 if values else 0
    for value in values:
        if value is not UNITY:
            length = max(length, limits.bits(value))
    length += 1 if scale is UNITY else limits.bits(scale)
    spend(2 + len(values) * (3 + length // 64 + (length // 500) ** 2))


def spent() -> int:
    """The units spent so far inside any `within` or `until`."""
    return _meter().spent


def work_left() -> float:
    """What the innermost allowance has left; infinite outside any."""
    meter = _meter()
    return meter.limit - meter.spent


def shortfalls() -> int:
    """How often work has been cut short. If it did not rise, more work would not have helped."""
    return _meter().shortfalls


def within(units: float, work: Callable[[], _Answer]) -> _Answer | None:
    """The answer of `work`, or None if it takes more. An enclosing allowance may end it sooner."""
    with _running() as meter:
        if meter.spent + units >= meter.limit:
            return work()
        meter.limit = meter.spent + int(units)
        try:
            return work()
        except OutOfWork:
            return None


def unmetered(work: Callable[[], _Answer]) -> _Answer:
    """For filling a cache that outlives the claim: no count may depend on what ran before."""
    return Context().run(work)


def remembered(function: Callable[..., _Answer]) -> Callable[..., _Answer]:
    """A cache that outlives the claim. An answer costs the same whether or not it is there."""

    @lru_cache(maxsize=256)
    def priced(*args: Hashable) -> tuple[_Answer, int]:
        start = spent()
        return function(*args), spent() - start

    @wraps(function)
    def paid(*args: Hashable) -> _Answer:
        with _running():
            start = spent()
            answer, price = priced(*args)
            spend(price - (spent() - start))
        return answer

    return paid


def until(deadline: float, work: Callable[[], _Answer]) -> _Answer | None:
    """The answer of `work`, or None once `time.monotonic()` has passed the deadline."""
    with _running() as meter:
        if deadline >= meter.deadline:
            return work()
        meter.deadline = deadline
        try:
            return _on_roomy_stack(work)
        except OutOfTime:
            return None


def _on_roomy_stack(work: Callable[[], _Answer]) -> _Answer:
    """CPython keeps frames in blocks of 16 kB, and maps or unmaps one whenever a call crosses an
    edge. This frame asks for just over half a megabyte, so its block has as much again to spare."""
    return work()


_on_roomy_stack.__code__ = _on_roomy_stack.__code__.replace(co_stacksize=2**16)
