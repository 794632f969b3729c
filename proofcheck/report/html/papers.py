"""A ledger as the page shows it, and the rows in which each claim stands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...ledger.standing import GAP, PARTLY, Audit, Standing
from ...results import Result
from . import graphs
from .entries import anchor, quoted

# Each status has a class and a sign, so that none is told by its colour alone.
LOOKS = {
    "proved": ("proved", "✓"), "refuted": ("refuted", "✗"), GAP: ("gap", "!"),
    "cited": ("cited", "†"), PARTLY: ("partly", "½"), "tested": ("tested", "~"),
    "open": ("open", "?"), "definition": ("definition", "≡"),
}  # fmt: skip


class Paper(NamedTuple):
    number: int
    audit: Audit
    rows: dict[str, Standing]
    anchors: dict[str, str]  # of the rows, by label
    users: dict[str, list[str]]  # the rows that rest directly on each
    errata: list[Standing]
    strays: list[Result]  # the refuted claims that stand in no row
    open_rows: list[Standing]
    graphs: list[graphs.Graph]


class Role(NamedTuple):
    paper: Paper
    standing: Standing
    key: str  # claims, lines or repairs


def paper(number: int, audit: Audit) -> Paper:
    rows = {standing.label: standing for standing in audit.standings}
    anchors = {label: f"row-{number}-{quoted(label)}" for label in rows}
    users: dict[str, list[str]] = {label: [] for label in rows}
    for label, standing in rows.items():
        for lower in {*standing.uses, *standing.row.needs, *standing.row.needs_repaired} - {label}:
            users[lower].append(label)
    refuted = {name for name, result in audit.results.items() if result.verdict == "refuted"}
    in_rows = {name for s in rows.values() for name in (*s.row.claims, *s.row.lines)}
    return Paper(
        number,
        audit,
        rows,
        anchors,
        users,
        [s for s in rows.values() if s.row.erratum or refuted & {*s.row.claims, *s.row.lines}],
        [result for name, result in audit.results.items() if name in refuted - in_rows],
        [s for s in rows.values() if {s.own, s.status} & {"open", PARTLY}],
        graphs.of_rows(audit, anchors),
    )


def roles(papers: Sequence[Paper]) -> dict[str, list[Role]]:
    """By the anchor of the claim."""
    found = defaultdict(list)
    for paper in papers:
        for standing in paper.audit.standings:
            for key in ("claims", "lines", "repairs"):
                for name in getattr(standing.row, key):
                    claim = paper.audit.results[name].claim
                    found[anchor(claim)].append(Role(paper, standing, key))
    return dict(found)
