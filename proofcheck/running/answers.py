"""What the provers said of the claims of a paper, kept from one run to the next.

Nothing in the record is trusted: a proof or a refutation counts only when the kernel has replayed
its certificate. A claim that was not settled is tried again once the provers have changed.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..claims.model import Claim
from ..kernel.certificate import check_certificate, read_certificate
from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..reading.attempts import name_of
from ..results import Result
from .store import Store, write_certificate

GROUP = "links"
_RECORD = ".answers"
_UNSETTLED = ("refuted", "contradictory", "open")
_SEARCHING = ("kernel", "library", "provers", "sampling")


class Question(NamedTuple):
    lines: tuple[str, ...]
    wanted: str  # proved or refuted
    units: float

    @property
    def key(self) -> str:
        return sha256(repr(tuple(self)).encode()).hexdigest()[:20]


class Answer(NamedTuple):
    outcome: str  # proved, refuted, contradictory, open, or why the search was ended
    result: Result | None = None  # if the outcome is the one that was wanted


def claim_from(lines: tuple[str, ...]) -> Claim:
    *context, shown = lines
    return Claim(name_of(lines), "claim", (*context,), (shown.removeprefix("show "),), group=GROUP)


class Answers:
    def __init__(self, store: Store | None, is_fresh: bool = False) -> None:
        self._store = store
        self._folder = store.folder / GROUP if store else None
        self._known: dict[Question, Answer] = {}
        self._record: dict[str, Any] = {}  # by question, an outcome or the name of a certificate
        self._earlier = {} if is_fresh else self._read()

    def _read(self) -> dict[str, Any]:
        with suppress(KernelError, TypeError, KeyError, AttributeError):
            saved = read_certificate(str(self._folder / _RECORD)) if self._folder else {}
            is_current = saved["provers"] == _provers_version()
            return {k: v for k, v in saved["answers"].items() if is_current or v not in _UNSETTLED}
        return {}

    def get(self, question: Question) -> Answer | None:
        entry = self._earlier.get(question.key)
        if question not in self._known and isinstance(entry, str):
            answer = Answer(entry) if entry in _UNSETTLED else self._replayed(question, entry)
            if answer:
                self._known[question], self._record[question.key] = answer, entry
        return self._known.get(question)

    def _replayed(self, question: Question, name: str) -> Answer | None:
        if self._folder is None or not name.isidentifier():
            return None
        path = str(self._folder / f"{name}.json")
        with suppress(KernelError):
            accepted = check_certificate(certificate := read_certificate(path))
            claim = claim_from(tuple(accepted.statement))
            if (accepted.verdict, claim.name) == (question.wanted, name):
                if _settles(tuple(accepted.statement), question):
                    return Answer(
                        question.wanted, Result(claim, question.wanted, certificate, path)
                    )
        return None

    def add(self, question: Question, outcome: str, certificate: dict[str, Any] | None) -> None:
        """A search that the clock ended is not remembered."""
        result = None
        if certificate:
            claim = claim_from(tuple(certificate["statement"]))
            result = Result(claim, outcome, certificate := {**certificate, "name": claim.name})
            if self._store and self._store.is_writable:
                self._store.write(claim, certificate)
                result.path = str(self._store.path(claim))
        if result or outcome in _UNSETTLED:
            self._record[question.key] = result.name if result else outcome
        self._known[question] = Answer(outcome, result)

    def save(self, is_complete: bool) -> None:
        """A complete run removes the certificates of claims that the paper does not make."""
        if not (self._store and self._folder and self._store.is_writable):
            return
        record = self._record if is_complete else self._earlier | self._record
        saved = {"provers": _provers_version(), "answers": dict(sorted(record.items()))}
        write_certificate(self._folder / _RECORD, saved)
        needed = set(self._record.values())
        for path in self._folder.glob(f"link_{'[0-9a-f]' * 10}.json") if is_complete else ():
            if path.stem not in needed:
                with suppress(OSError):
                    path.unlink()


def _settles(lines: tuple[str, ...], question: Question) -> bool:
    """A proof may do with fewer hypotheses and variables."""
    if lines == question.lines or question.wanted == "refuted":
        return lines == question.lines
    own, asked = Statement(lines), Statement(question.lines)
    is_weaker = set(own.hypotheses) <= set(asked.hypotheses)
    return is_weaker and own.conclusions == asked.conclusions


@cache
def _provers_version() -> str:
    package, digest = Path(__file__).parent.parent, sha256()
    for folder in _SEARCHING:
        for path in sorted((package / folder).rglob("*")):
            if path.suffix in (".py", ".claims"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:20]
