"""The verdicts as `file:line:` messages, as JSON, and as findings for CI."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from ...reading.tex.tokens import Place
from ...reading.verdicts import DEFINITION, FLAGGED, FOLLOWS, STATUSES, Verdict
from ..findings import Finding
from ..terminal import printable
from .claims_file import claim_text
from .sources import hypothesis_places

_PLURALS = {FOLLOWS: "follow", FLAGGED: "do not follow", DEFINITION: "definitions"}


def links_text(verdicts: Sequence[Verdict], is_full: bool) -> str:
    """The flags, then every other link if `is_full`, then the counts. Colours are ANSI codes."""
    flags = [_flag_text(verdict) for verdict in verdicts if verdict.status == FLAGGED]
    others = "\n".join(_headline(v) for v in verdicts if is_full and v.status != FLAGGED)
    return "\n\n".join(filter(None, [*flags, others, counts_text(verdicts)]))


def counts_text(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    parts = (
        f"{counts[status]} {status if counts[status] == 1 else _PLURALS.get(status, status)}"
        for status in STATUSES
        if counts[status]
    )
    total = "1 link" if len(verdicts) == 1 else f"{len(verdicts)} links"
    return f"{total}: {', '.join(parts)}" if verdicts else total


def warnings_text(warnings: Sequence[tuple[Place, str]]) -> str:
    return "\n".join(printable(f"{place}: warning: {text}") for place, text in warnings)


def links_json(verdicts: Sequence[Verdict]) -> str:
    records = [
        {
            "file": verdict.link.place.file,
            "line": verdict.link.place.line,
            "status": verdict.status,
            "claim": claim_text(verdict),
            "reason": verdict.reason,
        }
        for verdict in verdicts
    ]
    return json.dumps({"links": records}, indent=1)


def link_findings(
    verdicts: Sequence[Verdict], warnings: Sequence[tuple[Place, str]]
) -> Iterator[Finding]:
    for verdict in verdicts:
        if verdict.status == FLAGGED:
            file, line = verdict.link.place
            headline = f"this step {FLAGGED}"
            yield Finding("failure", "read", "link", headline, _evidence(verdict), (), file, line)
    for (file, line), text in warnings:
        yield Finding("passed", "read", "paper", "proofcheck", (), (printable(text),), file, line)


def counterexample(verdict: Verdict) -> list[str]:
    """Only a flag has one. Another link may be refuted for want of a hypothesis."""
    notes = verdict.result.notes if verdict.result and verdict.status == FLAGGED else []
    return [printable(line) for note in notes for line in note.splitlines()]


def _headline(verdict: Verdict) -> str:
    return printable(f"{verdict.link.place}: {verdict.status}: {verdict.reason}")


def _flag_text(verdict: Verdict) -> str:
    return "\n  ".join([click.style(_headline(verdict), "red", bold=True), *_evidence(verdict)])


def _evidence(verdict: Verdict) -> tuple[str, ...]:
    claim = verdict.attempt.lines if verdict.attempt else ()
    places = hypothesis_places(verdict)
    is_scattered = any(place.file != verdict.link.place.file for place in places)
    lines = [
        "read as:",
        *(f"  {line}" for line in claim),
        *([f"hypotheses from {', '.join(map(str, places))}"] if is_scattered else []),
        *counterexample(verdict),
    ]
    return tuple(map(printable, lines))
