"""`verify`: the kernel's own check of each file, on every core when there is much to check."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.__main__ import outcome_of
from ..kernel.certificate import Accepted
from ..kernel.errors import Rejected

# With fewer files than this, starting workers costs more than it saves.
_FILES_FOR_WORKERS = 24


class Verified(NamedTuple):
    path: str
    outcome: Accepted | Rejected
    seconds: float

    @property
    def name(self) -> str:
        if isinstance(self.outcome, Accepted):
            return self.outcome.name
        return os.path.basename(self.path).removesuffix(".json")


def verified_files(paths: Sequence[str]) -> list[Verified]:
    if len(paths) < _FILES_FOR_WORKERS:
        return [_verified(path) for path in paths]
    from .pool import Lost, in_workers

    answers = dict(in_workers(_verified, {index: (path,) for index, path in enumerate(paths)}))
    return [
        Verified(paths[index], Rejected(answer.reason), 0.0) if isinstance(answer, Lost) else answer
        for index, answer in sorted(answers.items())
    ]


def _verified(path: str) -> Verified:
    started = time.monotonic()
    return Verified(path, outcome_of(path), time.monotonic() - started)
