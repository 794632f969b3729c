"""Time slices that interrupt any Python code, so that one method cannot starve the others.

They need SIGALRM and the main thread. The hard limit, which also stops compiled code, is the
runner's: it ends the worker process.
"""

from __future__ import annotations

import signal
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

_Answer = TypeVar("_Answer")
_RETRY_SECONDS = 0.02
_deadlines: list[float] = []


class OutOfTime(BaseException):
    """Not an Exception, so that no library's `except Exception` swallows it."""


def seconds_left() -> float:
    return min(_deadlines, default=float("inf")) - time.monotonic()


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    if seconds_left() <= 0 and frame and _may_interrupt(frame):
        raise OutOfTime


def _may_interrupt(frame: FrameType) -> bool:
    """Not in a finaliser, a weak reference's callback or a conversion for ctypes, where Python
    discards or wraps exceptions, nor in an import or the making of an object with a finaliser,
    which would stay half done. The timer comes again."""
    if frame.f_code.co_filename.endswith(("weakref.py", __file__)):
        return False
    return not any(_is_delicate(outer) for outer, _ in traceback.walk_stack(frame))


def _is_delicate(frame: FrameType) -> bool:
    code = frame.f_code
    if code.co_name == "__init__":
        return hasattr(type(frame.f_locals.get("self")), "__del__")
    return "importlib" in code.co_filename or code.co_name in ("__del__", "from_param")


def _arm() -> None:
    delay = max(seconds_left(), _RETRY_SECONDS) if _deadlines else 0
    signal.setitimer(signal.ITIMER_REAL, min(delay, 1e6), _RETRY_SECONDS)


def within(seconds: float, work: Callable[[], _Answer]) -> _Answer | None:
    """The answer of `work`, or None if it takes longer. An enclosing slice may end it sooner."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        return work()
    previous = signal.signal(signal.SIGALRM, _interrupt)
    _deadlines.append(time.monotonic() + seconds)
    _arm()
    try:
        return work()
    except OutOfTime:
        if min(_deadlines[:-1], default=float("inf")) <= time.monotonic():
            raise
        return None
    finally:
        _deadlines.pop()
        _arm()
        signal.signal(signal.SIGALRM, previous)
