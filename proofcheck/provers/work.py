"""Counted work, which shares out a search in the same way on every machine.

Loops `spend` units, each roughly a microsecond, and so does the kernel. A call of a library pays
beforehand, by the size of its input. `within` bounds what a piece of the search may spend. The
clock is read only by `until`, which ends a whole search and never chooses between its parts.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from typing import TypeVar

from ..kernel import limits
from ..kernel.limits import charge as spend

__all__ = ["MILLION", "OutOfWork", "shortfalls", "spend", "spent", "until", "within", "work_left"]
MILLION = 1_000_000
_BETWEEN_CLOCK_READINGS = 2_000
_Answer = TypeVar("_Answer")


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
                raise OutOfTime
            self._next_reading = self.spent + _BETWEEN_CLOCK_READINGS


_IDLE = _Meter()
_meter = ContextVar("meter", default=_IDLE)


@contextmanager
def _running() -> Iterator[_Meter]:
    """The meter, whose limit and deadline are put back afterwards."""
    meter = _meter.get() if _meter.get() is not _IDLE else _Meter()
    bounds = meter.limit, meter.deadline
    mine, kernels = _meter.set(meter), limits.payer.set(meter.charge)
    try:
        yield meter
    finally:
        meter.limit, meter.deadline = bounds
        _meter.reset(mine)
        limits.payer.reset(kernels)


def spent() -> int:
    """The units spent since the outermost `within` or `until` began."""
    return _meter.get().spent


def work_left() -> float:
    """What the innermost allowance has left; infinite outside any."""
    meter = _meter.get()
    return meter.limit - meter.spent


def shortfalls() -> int:
    """How often an allowance has run out. If it did not rise, more work would not have helped."""
    return _meter.get().shortfalls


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


def until(deadline: float, work: Callable[[], _Answer]) -> _Answer | None:
    """The answer of `work`, or None once `time.monotonic()` has passed the deadline."""
    with _running() as meter:
        if deadline >= meter.deadline:
            return work()
        meter.deadline = deadline
        try:
            return work()
        except OutOfTime:
            return None
