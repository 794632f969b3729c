"""Results and input errors as test outcomes, for pytest, JUnit XML and annotations."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import Literal

from ..claims.model import Claim
from ..errors import BadInput
from ..results import Result
from .terminal import printable, value_text

_END_OF_PATH = re.compile(r"(?::(\d+))?(?::(\d+))?: ")


@dataclass(frozen=True)
class Finding:
    """Every text but `path` is one line of printable characters."""

    status: Literal["passed", "failure", "error", "skipped"]
    group: str
    name: str
    headline: str
    details: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    path: str | None = None
    line: int | None = None
    column: int | None = None
    seconds: float = 0.0

    @property
    def text(self) -> str:
        lines = [*self.details, *(f"warning: {warning}" for warning in self.warnings)]
        place = f" ({printable(self.path)}:{self.line})" if self.path and self.details else ""
        return "\n  ".join([self.headline + place, *lines])


def result_finding(result: Result) -> Finding:
    claim = result.claim
    surprise = "" if result.is_expected else f", expected {claim.expected}"
    facts = {
        "covers": result.covers,
        "source": claim.source,
        "value": value_text(result),
        "form": result.form,
    }
    details = [
        *(f"{claim.kind} {claim.name}: {text}" for text in claim.shows),
        *(f"{label}: {text}" for label, text in facts.items() if text),
        *(line for note in result.notes for line in note.splitlines()),
    ]
    return Finding(
        "passed" if result.is_expected else "failure",
        printable(claim.group),
        printable(claim.name),
        printable(f"{claim.name} is {result.verdict}{surprise}"),
        tuple(map(printable, details)),
        tuple(map(printable, result.warnings)),
        claim.path,
        claim.line,
        seconds=result.seconds,
    )


def skipped_finding(claim: Claim) -> Finding:
    reason = f"`expect {claim.expected}` needs no certificate"
    group, name = printable(claim.group), printable(claim.name)
    return Finding("skipped", group, name, reason, path=claim.path, line=claim.line)


def error_finding(error: BadInput) -> Finding:
    """The place is read from a message that starts `FILE:LINE:COLUMN: `, or with a part of that."""
    message = str(error)
    path = line = column = None
    # A file's name may itself hold a colon, so only the file system can tell where it ends.
    for end in _END_OF_PATH.finditer(message):
        if os.path.isfile(message[: end.start()]):
            path = message[: end.start()]
            line, column = (int(number) if number else None for number in end.groups())
            break
    headline = printable(message)
    return Finding("error", "proofcheck", "input", headline, path=path, line=line, column=column)
