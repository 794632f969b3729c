"""One run: keep the stored certificates that still hold, and search for the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from ..claims.model import BadInput, Claim
from ..results import Result
from .defaults import DIGITS, MOST_DIGITS, MOST_SECONDS, TIMEOUT
from .pool import Lost, in_workers
from .store import Store
from .stored import Unusable, stored

# The provers stop themselves at the time limit. A worker that does not is ended this much later.
GRACE_SECONDS = 1.5


@dataclass(frozen=True)
class Options:
    store: Store | None = None
    mode: Literal["keep", "fresh", "check"] = "keep"
    digits: int = DIGITS
    timeout: float = TIMEOUT
    jobs: int | None = None  # every core

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= MOST_DIGITS:
            raise BadInput(f"digits must be from 1 to {MOST_DIGITS}, not {self.digits}")
        if not 0 < self.timeout <= MOST_SECONDS:
            limit = f"above 0 and at most {MOST_SECONDS} seconds"
            raise BadInput(f"timeout must be {limit}, not {self.timeout:g}")
        if self.jobs is not None and self.jobs < 1:
            raise BadInput(f"jobs must be at least 1, not {self.jobs}")


def needs_certificate(claim: Claim) -> bool:
    return claim.expected in ("proved", "refuted")


def run(
    claims: Sequence[Claim], options: Options, on_result: Callable[[Result], None] = lambda _: None
) -> list[Result]:
    """A result for each claim, in order. Each certificate is stored as soon as it is found."""
    return _Run(claims, options, on_result).results()


def _salvaged(claim: Claim, lost: Lost, interim: Path) -> Result | Lost:
    """The tests that a claim passed still count when a later search had to be killed."""
    note = interim.read_text() if interim.exists() else ""
    return (
        Result(claim, "tested", seconds=lost.seconds, notes=[note, lost.reason]) if note else lost
    )


class _Run:
    def __init__(
        self, claims: Sequence[Claim], options: Options, on_result: Callable[[Result], None]
    ) -> None:
        self._claims, self._options, self._on_result = claims, options, on_result
        self._results: dict[int, Result] = {}
        self._unusable: dict[int, Unusable] = {}

    def results(self) -> list[Result]:
        store, mode = self._options.store, self._options.mode
        clashes = store.case_clashes(self._claims) if store else {}
        if mode != "fresh":
            self._keep_stored()
        if mode == "check":
            self._report_unsettled()
        elif self._pending():
            with TemporaryDirectory(prefix="proofcheck-") as folder:
                self._search(Path(folder))
            self._remove_obsolete()
        for index, warning in clashes.items():
            self._results[index].warnings.append(warning)
        return [self._results[index] for index in range(len(self._claims))]

    def _pending(self) -> dict[int, Claim]:
        return {i: claim for i, claim in enumerate(self._claims) if i not in self._results}

    def _finish(self, index: int, outcome: Result | Lost) -> None:
        claim = self._claims[index]
        if isinstance(outcome, Lost):
            outcome = Result(claim, "open", seconds=outcome.seconds, notes=[outcome.reason])
        # A worker's copy would repeat the file's context for every claim.
        outcome.claim = replace(claim, form=outcome.form) if outcome.form else claim
        self._results[index] = outcome
        self._on_result(outcome)

    def _stored(self, claims: dict[int, Claim]) -> list[tuple[int, Result | Unusable | Lost]]:
        options, store = self._options, self._options.store
        is_brief = options.mode == "check"
        tasks = {
            index: (claim, store.path(claim), options.digits, options.timeout, is_brief)
            for index, claim in claims.items()
            if store and store.has(claim)
        }
        return list(in_workers(stored, tasks, options.jobs, options.timeout + GRACE_SECONDS))

    def _keep_stored(self) -> None:
        for index, outcome in self._stored(self._pending()):
            if isinstance(outcome, Unusable):
                self._unusable[index] = outcome
            elif isinstance(outcome, Lost):
                reason = f"while its stored certificate was being checked, {outcome.reason}"
                self._finish(index, outcome._replace(reason=reason))
            else:
                self._finish(index, outcome)

    def _report_unsettled(self) -> None:
        store = self._options.store
        for index, claim in self._pending().items():
            missing = Unusable(f"{store.path(claim) if store else 'its certificate'} is missing")
            self._finish(index, Lost(self._unusable.get(index, missing).reason))

    def _search(self, interim: Path) -> None:
        from .search import searched

        options, store = self._options, self._options.store
        tasks = {
            i: (c, options.timeout, options.digits, interim / str(i))
            for i, c in self._pending().items()
        }
        limit = options.timeout + GRACE_SECONDS
        with closing(in_workers(searched, tasks, options.jobs, limit)) as outcomes:
            for index, outcome in outcomes:
                if isinstance(outcome, Lost):
                    outcome = _salvaged(self._claims[index], outcome, interim / str(index))
                if isinstance(outcome, Result) and outcome.certificate:
                    if store and store.is_writable:
                        store.write(outcome.claim, outcome.certificate)
                        outcome.path = str(store.path(outcome.claim))
                self._finish(index, outcome)

    def _remove_obsolete(self) -> None:
        """Left in place, the old certificate of an undecided claim would pass for its proof."""
        store = self._options.store
        if not store or not store.is_writable:
            return
        undecided = {i: r.claim for i, r in self._results.items() if not r.certificate}
        if self._options.mode == "fresh":
            for index, outcome in self._stored(undecided):
                if isinstance(outcome, Unusable):
                    self._unusable[index] = outcome
                elif isinstance(outcome, Result):
                    self._results[index].notes.append(f"{outcome.path} still holds, and is kept")
        for index, unusable in self._unusable.items():
            if index in undecided and unusable.is_obsolete:
                store.remove(undecided[index])
                self._results[index].notes.append(f"{unusable.reason}; it has been removed")
