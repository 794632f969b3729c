"""`verify`: the kernel's own check of each file, on every core when there is much to check."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.certificate import Accepted, Replayed
from ..kernel.chain import Chain, canonical, replay_file
from ..kernel.errors import Rejected

# With fewer files than this, starting workers costs more than it saves.
_FILES_FOR_WORKERS = 24


class Verified(NamedTuple):
    path: str
    outcome: Accepted | Rejected
    seconds: float  # without those of the certificates that it cites

    @property
    def name(self) -> str:
        if isinstance(self.outcome, Accepted):
            return self.outcome.name
        return os.path.basename(self.path).removesuffix(".json")


def verified_files(paths: Sequence[str]) -> list[Verified]:
    """The files are replayed side by side, and then their citations are followed."""
    replays = _replays(list(dict.fromkeys(map(canonical, paths))))

    def replayed(path: str) -> Replayed:
        answer = replays[path][0] if path in replays else replay_file(path)
        if isinstance(answer, Rejected):
            raise answer
        return answer

    chain = Chain(replayed)
    return [Verified(path, chain.outcome(path), replays[canonical(path)][1]) for path in paths]


def _replays(paths: list[str]) -> dict[str, tuple[Replayed | Rejected, float]]:
    if len(paths) < _FILES_FOR_WORKERS:
        return {path: _timed_replay(path) for path in paths}
    from .pool import Lost, in_workers

    answers = in_workers(_timed_replay, {index: (path,) for index, path in enumerate(paths)})
    return {
        paths[index]: (Rejected(answer.reason), 0.0) if isinstance(answer, Lost) else answer
        for index, answer in answers
    }


def _timed_replay(path: str) -> tuple[Replayed | Rejected, float]:
    started = time.monotonic()
    try:
        return replay_file(path), time.monotonic() - started
    except Rejected as rejection:
        return rejection, time.monotonic() - started
