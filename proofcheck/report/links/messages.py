"""The verdicts as `file:line:` messages, as JSON, and as findings for CI."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence

import click

from ...reading.attempts import Attempt
from ...reading.tex.tokens import Place
from ...reading.verdicts import DEFINITION, FLAGGED, FOLLOWS, STATUSES, Verdict
from ..findings import Finding
from ..terminal import printable
from .claims_file import claim_text
from .sources import Sources, stated

_PLURALS = {FOLLOWS: "follow", FLAGGED: "do not follow", DEFINITION: "definitions"}


def links_text(verdicts: Sequence[Verdict], sources: Sources, is_full: bool) -> str:
    """The flags, then every other link if `is_full`, then the counts. Colours are ANSI codes."""
    flags = [_flag_text(verdict, sources) for verdict in verdicts if verdict.status == FLAGGED]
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
            "claim": verdict.attempt and claim_text(verdict.attempt.name, verdict.attempt.lines),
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
    shown = verdict.attempt.lines[-1].removeprefix("show ") if verdict.attempt else ""
    lines = (line for note in notes for line in note.splitlines())
    return [printable(line) for line in lines if line != f"this fails: {shown}"]


def _headline(verdict: Verdict) -> str:
    return printable(f"{verdict.link.place}: {verdict.status}: {verdict.reason}")


def _flag_text(verdict: Verdict, sources: Sources) -> str:
    place = verdict.link.place
    headline = click.style(printable(f"{place}: {FLAGGED}:"), "red", bold=True)
    return "\n  ".join([f"{headline} {sources.line(place)}", *_evidence(verdict)])


def _evidence(verdict: Verdict) -> tuple[str, ...]:
    reading = _reading(verdict.attempt) if verdict.attempt else ()
    return (*map(printable, reading), *counterexample(verdict))


def _reading(attempt: Attempt) -> Iterator[str]:
    """The whole claim, with its hypotheses gathered by where they come from."""
    *context, shown = attempt.lines
    places = stated(attempt)
    groups: dict[tuple[str, str], list[str]] = {}
    for line in context:
        if line in places:
            words = "given", f" ({', '.join(map(str, places[line]))})"
        else:
            words = "taken for granted" if line.startswith("assume ") else "with", ""
        groups.setdefault(words, []).append(line.removeprefix("assume "))
    yield f"read as: {shown.removeprefix('show ')}"
    yield from (f"{title}: {'; '.join(lines)}{place}" for (title, place), lines in groups.items())
