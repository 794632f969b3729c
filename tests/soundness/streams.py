"""A seeded stream of distinct trials, and how far it has come."""

import hashlib
import random
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from soundness.oracle import Untrue, judge
from soundness.oracle_numbers import CannotTell

FAULT = "FAULT"
APART = "apart"  # begins an outcome that does not count towards the goal
ANSWER_SECONDS, ORACLE_SECONDS = 10, 0.25  # of CPU


class Stream(NamedTuple):
    share: int  # of its part's count
    trials: Callable  # of a generator and `is_new`; yields pairs of an outcome and an input


class Overtime(BaseException):
    pass


def _interrupt(_, frame):
    """Python drops what a weak reference's callback raises, so there it waits for the next tick."""
    if frame.f_code.co_name not in ("_forget", "remove"):
        raise Overtime


@contextmanager
def cpu_limit(seconds):
    if signal.getsignal(signal.SIGPROF) is not _interrupt:
        signal.signal(signal.SIGPROF, _interrupt)
    outer, _ = signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, outer)


def guarded(outcome_of, *args):
    """An untrue verdict, a traceback and a hang are faults."""
    try:
        with cpu_limit(ANSWER_SECONDS):
            return outcome_of(*args)
    except Untrue as error:
        return f"{FAULT}, accepted and untrue: {error}"
    except (Exception, Overtime):
        return f"{FAULT}, no clean answer: {traceback.format_exc(-5)}"


def judged(record):
    """What the oracle says of an accepted certificate. Raises `Untrue`."""
    try:
        with cpu_limit(ORACLE_SECONDS):
            return "true at under 3 points" if judge(record) else "true"
    except (CannotTell, Overtime):
        return "not evaluated"


@dataclass
class Progress:
    rounds: int = 0
    counted: int = 0
    seconds: float = 0
    seen: list = field(default_factory=list)  # digests of the inputs
    outcomes: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)

    def advance(self, stream, seed, goal):
        """Each round has a seed of its own, so where a run was stopped makes no difference."""
        seen, started = set(self.seen), time.process_time()

        def is_new(content):
            count = len(seen)
            seen.add(hashlib.blake2b(content, digest_size=6).hexdigest())
            return len(seen) > count

        while self.counted < goal:
            for outcome, content in stream.trials(random.Random(f"{seed} {self.rounds}"), is_new):
                kind = outcome.partition(":")[0]
                self.outcomes[kind] = self.outcomes.get(kind, 0) + 1
                self.counted += not kind.startswith(APART)
                if kind.startswith(FAULT):
                    self.faults.append(f"{outcome.removeprefix(f'{FAULT}, ')}\n{content!r}")
            self.rounds += 1
        self.seen, self.seconds = list(seen), self.seconds + time.process_time() - started
        return self
