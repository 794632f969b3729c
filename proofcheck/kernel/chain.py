"""Accepts a certificate file together with every file that it rests on, replaying each once."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from .certificate import Accepted, Replayed, read_certificate, replay
from .citations import BrokenCitation, Citation
from .errors import Rejected
from .tiers import in_order

LONGEST_CHAIN = 1_000  # certificates, each citing the next


def replay_file(path: str) -> Replayed:
    return replay(read_certificate(path))


def canonical(path: str) -> str:
    """One name for a file, from which its citations are followed."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


class Chain:
    """One run's memory. `replayed` gets each canonical path at most once."""

    def __init__(self, replayed: Callable[[str], Replayed] = replay_file) -> None:
        self._replayed = replayed
        self._outcomes: dict[str, Accepted | Rejected] = {}
        self._lengths: dict[str, int] = {}

    def outcome(self, path: str) -> Accepted | Rejected:
        path = canonical(path)
        # The files being checked, each waiting for the next. A stack, since chains run deep.
        waiting = {} if path in self._outcomes else {path: self._settle(path)}
        while waiting:
            needed = next(waiting[next(reversed(waiting))], None)
            if needed is None:
                waiting.popitem()
            elif needed not in waiting and needed not in self._outcomes:
                waiting[needed] = self._settle(needed)
        return self._outcomes[path]

    def _settle(self, path: str) -> Iterator[str]:
        """Yields each cited path, and goes on once that has its outcome or is found waiting."""
        try:
            claimed, citations = self._replayed(path)
            tiers, length = set(claimed.tiers), 1
            for citation in citations:
                cited = _file_of(citation, path)
                yield cited
                tiers.update(self._lemma(citation, cited).tiers)
                length = max(length, self._lengths[cited] + 1)
            if length > LONGEST_CHAIN:
                raise Rejected(f"it ends a chain of more than {LONGEST_CHAIN} certificates")
        except Rejected as rejection:
            self._outcomes[path] = rejection.with_traceback(None)
        else:
            self._outcomes[path] = claimed._replace(tiers=in_order(tiers))
            self._lengths[path] = length

    def _lemma(self, citation: Citation, path: str) -> Accepted:
        outcome = self._outcomes.get(path)
        if outcome is None:
            raise BrokenCitation(citation, "is part of a cycle of citations")
        if isinstance(outcome, BrokenCitation):
            raise BrokenCitation(outcome.citation, outcome.fault)
        if isinstance(outcome, Rejected):
            raise BrokenCitation(citation, f"is rejected: {outcome}")
        citation.require(outcome.name, outcome.verdict, outcome.statement)
        return outcome


def _file_of(citation: Citation, citing: str) -> str:
    path = citation.path_from(citing)
    if not os.path.isfile(path):
        raise BrokenCitation(citation, "is missing")
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(path):
        raise BrokenCitation(citation, "is reached by a link, which a citation does not follow")
    return path
