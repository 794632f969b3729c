"""The page of a paper's links, with the report's style, filters and policy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from ...reading.tex.document import Document
from ...reading.verdicts import FLAGGED, FOLLOWS, STATUSES, Verdict
from ..html import CERTIFICATES
from ..html.entries import quoted
from ..html.page import asset, script, templates
from .messages import counterexample, counts_text
from .sources import Sources
from .typeset import typeset


class _Entry(NamedTuple):
    verdict: Verdict
    place: str
    reason: str
    source: str  # the line of its sign
    sides: tuple[Markup, ...]
    claim: list[str]
    hypotheses: list[tuple[str, str]]  # the place and the line of each
    counterexample: list[str]
    certificate: str | None  # its address


def page_text(document: Document, verdicts: Sequence[Verdict], sources: Sources, stem: str) -> str:
    """`stem` names the claims file, and the folder of its certificates."""
    counts = Counter(verdict.status for verdict in verdicts)
    template = templates().get_template("links.html")
    return template.render(
        title=document.title or sources.paper.name,
        tally=counts_text(verdicts),
        counts={status: counts[status] for status in STATUSES if counts[status]},
        warnings=[
            f"{sources.name(place)}: {sources.local(text)}" for place, text in document.warnings
        ],
        entries=[_entry(verdict, sources, stem) for verdict in verdicts],
        claims=f"{stem}.claims",
        claims_address=quoted(f"{stem}.claims"),
        style=asset("page.css") + asset("links.css"),
        script=script(),
    )


def _entry(verdict: Verdict, sources: Sources, stem: str) -> _Entry:
    link, attempt, certificate = verdict.link, verdict.attempt, None
    if attempt and verdict.status in (FOLLOWS, FLAGGED):
        certificate = f"{CERTIFICATES}/{quoted(stem)}/{quoted(attempt.name)}.json"
    places = sorted({fact.place for fact in attempt.facts}) if attempt else []
    return _Entry(
        verdict,
        sources.name(link.place),
        sources.local(verdict.reason),
        sources.line(link.place),
        typeset(link),
        sources.annotated(attempt) if attempt else [],
        [(sources.name(place), sources.line(place)) for place in places],
        counterexample(verdict),
        certificate,
    )
