"""Worker processes that can be ended at a time limit, and whose death harms no other task."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from pebble import CONSTS, ProcessExpired, ProcessPool

from ..errors import BadInput
from .memory import tune_memory

_Answer = TypeVar("_Answer")
_TRIAL = "proofcheck-trial"
_UNGUARDED = (
    "a worker process could not start. With the spawn start method, each one runs the main script "
    'again, so the script must call proofcheck under `if __name__ == "__main__":`'
)
CONSTS.sleep_unit = 0.02  # a pool takes this long to close; the default is a tenth of a second
_daemon_lock = threading.Lock()
_daemon_flags: list[bool] = []  # as each open pool found it; the first is restored last


class Lost(NamedTuple):
    """Stands for the answer of a task that gave none."""

    reason: str
    seconds: float = 0.0


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_workers(
    work: Callable[..., _Answer],
    tasks: Mapping[int, tuple[Any, ...]],
    jobs: int | None = None,
    seconds: float | None = None,
    released: Callable[[], Mapping[int, tuple[Any, ...]]] | None = None,
) -> Generator[tuple[int, _Answer | Lost], None, None]:
    """Each task's key and `work(*task)`, as they finish. Closing this ends the workers.

    After each answer is taken, `released` gives the further tasks that it made possible.
    """
    if not tasks:
        return
    # A forked worker starts with the modules loaded, and does not run the user's script again.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    workers = jobs or available_cores()
    workers = workers if released else min(workers, len(tasks))
    with _allowed_children():
        if context.get_start_method() == "spawn":
            _require_main_guard(context)
        pool = ProcessPool(workers, initializer=prepare_worker, context=context)
        try:
            keys: dict[futures.Future[_Answer], int] = {}
            finished: SimpleQueue[futures.Future[_Answer]] = SimpleQueue()
            while keys or tasks:
                for key, task in tasks.items():
                    keys[future := _scheduled(pool, work, task, seconds)] = key
                    future.add_done_callback(finished.put)
                yield keys.pop(future := _next(finished)), _answer(future, seconds)
                tasks = released() if released else {}
        finally:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()


def _scheduled(
    pool: ProcessPool, work: Callable[..., _Answer], task: tuple[Any, ...], seconds: float | None
) -> futures.Future[_Answer]:
    try:
        return pool.schedule(work, task, timeout=seconds)
    except RuntimeError:  # the pool broke under an earlier task
        failed: futures.Future[_Answer] = futures.Future()
        failed.set_exception(BrokenProcessPool())
        return failed


def _next(queue: SimpleQueue[_Answer]) -> _Answer:
    while True:
        with suppress(Empty):  # on Windows, Ctrl-C does not end a wait that has no limit
            return queue.get(timeout=1)


@contextmanager
def _allowed_children() -> Iterator[None]:
    """A daemon, such as a worker of `multiprocessing.Pool`, may start no process, lest it leave
    orphans. Ours end with their parent, so the ban is lifted while any thread has a pool."""
    process = multiprocessing.current_process()
    with _daemon_lock:
        _daemon_flags.append(process.daemon)
        process.daemon = False
    try:
        yield
    finally:
        with _daemon_lock:
            process.daemon = _daemon_flags.pop()


@cache
def _require_main_guard(context: Any) -> None:
    """Starts one idle process. If the script has no guard, that process arrives here too."""
    process = multiprocessing.current_process()
    if process.name == _TRIAL:
        os._exit(1)
    if getattr(process, "_inheriting", False):  # a process of the user's is importing the script
        raise BadInput(_UNGUARDED)
    trial = context.Process(name=_TRIAL)
    trial.start()
    trial.join()
    if trial.exitcode:
        raise BadInput(_UNGUARDED)


def _answer(future: futures.Future[_Answer], seconds: float | None) -> _Answer | Lost:
    try:
        return future.result()
    except futures.TimeoutError:
        return Lost("the time limit was reached", seconds or 0.0)
    except ProcessExpired as error:
        return Lost(f"the worker process died (status {error.exitcode}), perhaps out of memory")
    except BrokenProcessPool:
        return Lost("the worker processes could not be kept running")


def prepare_worker() -> None:
    # Pebble's own handler is Python code, which would wait for a long multiplication to end.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores already
    gc.freeze()  # a collection would copy every page that is shared with the parent
    tune_memory()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
