"""One run: keep the stored certificates that still hold, and search for the rest.

A claim waits for the lemmas that its stored certificate cites or, if it must be searched for, for
all that it uses. A lemma that was not asked for is settled only when some claim waits for it.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from ..chaining import Settled
from ..claims.memo import Memo
from ..claims.misreadings import misreadings
from ..claims.model import BadInput, Claim, with_lemmas
from ..kernel.citations import BrokenCitation, Citation, citations
from ..kernel.errors import Rejected
from ..results import Result
from .defaults import DIGITS, MOST_DIGITS, MOST_SECONDS, TIMEOUT
from .pool import Lost, available_cores, in_workers
from .recalling import Recollection
from .store import Store
from .stored import Unusable, follow_on_disk, stored
from .verifying import verified_files

# The provers stop themselves at the time limit. A worker that does not is ended this much later.
GRACE_SECONDS = 1.5


@dataclass(frozen=True)
class Options:
    store: Store | None = None
    mode: Literal["keep", "fresh", "check"] = "keep"
    digits: int = DIGITS
    timeout: float = TIMEOUT
    jobs: int | None = None  # every core
    is_traced: bool = False
    is_brief: bool = False  # whether to leave out which hypotheses a stored proof does not use
    memo: Memo | None = None  # of certificates that need no second replay; `check` ignores it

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
    claims: Sequence[Claim],
    options: Options,
    on_result: Callable[[Result], None] = lambda _: None,
    settled: Settled | None = None,
) -> list[Result]:
    """A result for each claim, in order. Each certificate is stored as soon as it is found.

    Runs over the claims of one reading may share `settled`, and then settle no claim twice.
    """
    return _Run(claims, options, on_result, settled or Settled()).results()


def _salvaged(claim: Claim, lost: Lost, interim: Path) -> Result | Lost:
    """The tests that a claim passed still count when a later search had to be killed."""
    note = interim.read_text() if interim.exists() else ""
    return (
        Result(claim, "tested", seconds=lost.seconds, notes=[note, lost.reason]) if note else lost
    )


class _Run:
    def __init__(
        self,
        asked: Sequence[Claim],
        options: Options,
        on_result: Callable[[Result], None],
        settled: Settled,
    ) -> None:
        self._asked = {claim.key: claim for claim in asked}
        self._on_result, self._settled = on_result, settled
        # Everything below is by index into this list.
        self._claims = [c for c in with_lemmas(asked) if c.key not in settled.results]
        if options.store and options.mode == "keep":
            options = replace(options, store=options.store.with_shipped(self._claims))
        self._options = options
        self._indices = {claim.key: index for index, claim in enumerate(self._claims)}
        self._results: dict[int, Result] = {}
        self._replayed: dict[
            int, Result | Lost
        ] = {}  # stored; their citations are not followed yet
        self._unusable: dict[int, Unusable] = {}
        self._needed = {index for index, c in enumerate(self._claims) if c.key in self._asked}
        self._agenda = deque(sorted(self._needed))
        self._waiting: dict[int, list[int]] = defaultdict(list)  # for each lemma, who waits for it
        self._searchable: list[int] = []

    def results(self) -> list[Result]:
        store, mode = self._options.store, self._options.mode
        clashes = store.case_clashes(self._claims) if store else {}
        if mode != "fresh":
            for index, outcome in self._stored(range(len(self._claims))):
                if isinstance(outcome, Unusable):
                    self._unusable[index] = outcome
                else:
                    self._replayed[index] = outcome
        self._advance()
        if self._searchable:
            with TemporaryDirectory(prefix="proofcheck-") as folder:
                self._search(Path(folder))
            self._remove_obsolete()
        for index in clashes.keys() & self._results.keys():
            self._results[index].warnings.append(clashes[index])
        return [self._settled.results[key] for key in self._asked]

    def _stored(self, indices: Iterable[int]) -> list[tuple[int, Result | Unusable | Lost]]:
        options, store = self._options, self._options.store
        is_brief = options.is_brief or options.mode == "check"
        outcomes: list[tuple[int, Result | Unusable | Lost]] = []
        tasks, pasts = {}, {}
        for index in self._values_first(indices):
            claim = self._claims[index]
            if not (store and store.has(claim)):
                continue
            path = store.path(claim)
            if options.memo and options.mode != "check":
                pasts[index] = Recollection(options.memo, claim, path, options.digits, is_brief)
                if result := pasts[index].result():
                    outcomes.append((index, result))
                    continue
            tasks[index] = (
                replace(claim, lemmas=()),
                path,
                options.digits,
                options.timeout,
                is_brief,
            )
        limit = options.timeout + GRACE_SECONDS
        with closing(in_workers(stored, tasks, options.jobs, limit)) as replays:
            for index, outcome in replays:
                if isinstance(outcome, Result) and index in pasts:
                    pasts[index].keep(outcome)
                outcomes.append((index, outcome))
        return outcomes

    def _values_first(self, indices: Iterable[int]) -> list[int]:
        """They take longest, and must not be left for the end, when other workers fall idle."""
        return sorted(indices, key=lambda index: self._claims[index].kind != "value")

    def _advance(self) -> None:
        """Take each claim on the agenda as far as it goes without a search."""
        while self._agenda:
            index = self._agenda.popleft()
            if index in self._replayed and index not in self._unusable:
                self._keep_stored(index)
            elif self._options.mode == "check":
                self._report_unsettled(index)
            elif not self._waits(index, self._claims[index].lemmas):
                self._searchable.append(index)

    def _waits(self, index: int, lemmas: Iterable[Claim]) -> bool:
        open_ones = [self._indices[c.key] for c in lemmas if c.key not in self._settled.results]
        self._agenda.extend(lemma for lemma in open_ones if lemma not in self._needed)
        self._needed.update(open_ones)
        if open_ones:
            self._waiting[open_ones[-1]].append(index)
        return bool(open_ones)

    def _keep_stored(self, index: int) -> None:
        claim, outcome = self._claims[index], self._replayed[index]
        if isinstance(outcome, Lost):
            self._settled.faults[claim.key] = f"could not be checked: {outcome.reason}"
            reason = f"while its stored certificate was being checked, {outcome.reason}"
            self._finish(index, outcome._replace(reason=reason))
            return
        cited = [self._cited(index, c) for c in citations(outcome.own_certificate or {})]
        if self._waits(index, filter(None, cited)):
            return
        try:
            if not all(cited):
                follow_on_disk(outcome)
            self._finish(index, outcome)
        except Rejected as rejection:
            self._settled.faults[claim.key] = (
                rejection if isinstance(rejection, BrokenCitation) else f"is rejected: {rejection}"
            )
            self._unusable[index] = Unusable(f"{outcome.path} is stale: {rejection}", False)
            self._agenda.append(index)

    def _cited(self, index: int, citation: Citation) -> Claim | None:
        """A certificate outlasts its hints, so it may cite a claim that is no lemma any more.

        Only an earlier claim will do, or stored certificates could wait for each other.
        """
        claim = self._claims[index]
        other = self._indices.get((citation.folder or claim.group, citation.name), index)
        earlier = self._claims[other] if other < index else None
        return next((lemma for lemma in claim.lemmas if lemma.name == citation.name), earlier)

    def _report_unsettled(self, index: int) -> None:
        claim, store = self._claims[index], self._options.store
        path = store.path(claim) if store else "its certificate"
        reason = self._unusable.get(index, Unusable(f"{path} is missing")).reason
        self._settled.faults.setdefault(claim.key, reason.removeprefix(f"{path} "))
        self._finish(index, Lost(reason))

    def _finish(self, index: int, outcome: Result | Lost) -> None:
        claim = self._claims[index]
        if isinstance(outcome, Lost):
            outcome = Result(claim, "open", seconds=outcome.seconds, notes=[outcome.reason])
        self._results[index] = self._settled.admit(claim, outcome)
        if outcome is not self._replayed.get(index):  # which has these warnings already
            outcome.warnings += misreadings(claim.statement(), outcome.verdict)
        self._settled.faults.setdefault(claim.key, "no longer proves it")
        self._agenda.extend(self._waiting.pop(index, ()))
        if claim.key in self._asked:
            self._on_result(outcome)

    def _search(self, interim: Path) -> None:
        from .search import searched

        options, store = self._options, self._options.store
        used = {lemma.key for claim in self._claims for lemma in claim.lemmas}

        def released() -> dict[int, tuple[Any, ...]]:
            self._advance()
            ready = {i: self._claims[i] for i in self._values_first(self._searchable)}
            claims = {i: self._settled.for_search(c, c.key in used) for i, c in ready.items()}
            self._searchable.clear()
            return {
                i: (c, options.timeout, options.digits, interim / str(i), options.is_traced)
                for i, c in claims.items()
            }

        jobs = min(options.jobs or available_cores(), len(self._claims) - len(self._results))
        limit = options.timeout + GRACE_SECONDS
        with closing(in_workers(searched, released(), jobs, limit, released)) as outcomes:
            for index, outcome in outcomes:
                claim = self._claims[index]
                if isinstance(outcome, Lost):
                    outcome = _salvaged(claim, outcome, interim / str(index))
                if isinstance(outcome, Result):
                    if outcome.own_certificate and store and store.is_writable:
                        store.write(claim, outcome.own_certificate)
                        outcome.path = str(store.path(claim))
                    outcome.warnings += self._unseen_failures(claim) if outcome.failed_hints else []
                self._finish(index, outcome)

    def _unseen_failures(self, claim: Claim) -> list[str]:
        """The failed hints of its unproved lemmas, where their own results are not shown."""
        lemmas = (self._settled.results[c.key] for c in claim.lemmas if c.key not in self._asked)
        return [
            warning
            for lemma in lemmas
            for warning in lemma.warnings
            if lemma.verdict != "proved"
            and any(warning.startswith(h.text) for h in lemma.failed_hints)
        ]

    def _remove_obsolete(self) -> None:
        """Left in place, the old certificate of an undecided claim would pass for its proof."""
        store = self._options.store
        if not store or not store.is_writable:
            return
        undecided = [i for i, result in self._results.items() if not result.own_certificate]
        # These are of the right statement, and hold if the files that they cite do.
        doubtful = {
            i: str(store.path(self._claims[i]))
            for i in undecided
            if isinstance(self._replayed.get(i), Result)
        }
        if self._options.mode == "fresh":
            for index, outcome in self._stored(undecided):
                if isinstance(outcome, Unusable):
                    self._unusable[index] = outcome
                elif isinstance(outcome, Result):
                    doubtful[index] = str(outcome.path)
        for index in undecided:
            if index in self._unusable and self._unusable[index].is_obsolete:
                self._remove(store, index, self._unusable[index].reason)
        files = verified_files(list(doubtful.values()))
        for index, file in zip(doubtful, files, strict=True):
            if isinstance(file.outcome, Rejected):
                self._remove(store, index, f"{file.path} is rejected: {file.outcome}")
            else:
                self._results[index].notes.append(f"{file.path} still holds, and is kept")

    def _remove(self, store: Store, index: int, reason: str) -> None:
        store.remove(self._claims[index])
        self._results[index].notes.append(f"{reason}; it has been removed")
