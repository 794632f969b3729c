"""The files that a run reads or looks for, so that `--watch` can tell when to run again."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple


class Input(NamedTuple):
    path: Path
    look: Callable[[Path], object]  # gives what matters of it

    def state(self) -> object:
        try:
            return self.look(self.path)
        except (OSError, ValueError):
            return None


_noted: ContextVar[dict[Input, object] | None] = ContextVar("inputs", default=None)


def _stamp(path: Path) -> object:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def note_input(path: Path, look: Callable[[Path], object] = _stamp) -> None:
    """Call this before the file is read, so that no later change is missed."""
    if (noted := _noted.get()) is not None and (own := Input(path, look)) not in noted:
        noted[own] = own.state()


@contextmanager
def noting_inputs() -> Iterator[dict[Input, object]]:
    """Gives each input, with the state in which the run found it."""
    noted: dict[Input, object] = {}
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)
