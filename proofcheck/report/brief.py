"""A long run on one screen: each ledger's headlines and errata, and all that needs attention."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.__main__ import VACUOUS_WARNING
from ..kernel.citations import citations
from ..ledger.standing import GAP, Audit, Standing
from ..results import Result
from .ledger_text import status_text
from .terminal import printable, report_text, summary_text, value_text, warnings_text


def brief_text(results: Sequence[Result], audits: Sequence[Audit], skipped: int = 0) -> str:
    """Claims that no ledger speaks for are listed in full, as are the unexpected ones."""
    spoken_for = {id(result) for audit in audits for result in audit.results.values()}
    listed = [r for r in results if not r.is_expected or id(r) not in spoken_for]
    folded = [r for r in results if r.is_expected and id(r) in spoken_for]
    parts = [
        *map(_paper_text, audits),
        report_text(listed, is_counted=False),
        _folded_warnings(folded, audits),
        summary_text(results, skipped) + ". --full lists every claim and counterexample.",
    ]
    return "\n\n".join(filter(None, parts))


def _folded_warnings(results: Sequence[Result], audits: Sequence[Audit]) -> str:
    """A lemma on the way to a row needs no instance of its own, so those are only counted."""
    stating = {
        id(a.results.get(name)) for a in audits for s in a.standings for name in s.row.claims
    }
    cited = {c.name for result in results for c in citations(result.own_certificate or {})}
    lemmas = {
        id(result)
        for result in results
        if result.warnings == [VACUOUS_WARNING]
        and result.name in cited
        and id(result) not in stating
    }
    lines = [warnings_text([result for result in results if id(result) not in lemmas])]
    lines += [
        f"{len(lemmas)} lemmas that state no row give no instance of their hypotheses."
    ] * bool(lemmas)
    return "\n".join(filter(None, lines))


def _paper_text(audit: Audit) -> str:
    standings = {standing.label: standing for standing in audit.standings}
    headlines = [
        _row_cells(standings[name]) if name in standings else _claim_cells(audit, name)
        for name in audit.ledger.headlines
    ]
    errata = [_erratum_cells(s) for s in audit.standings if s.row.erratum or s.own == "refuted"]
    in_rows = {
        name for standing in audit.standings for name in (*standing.row.claims, *standing.row.lines)
    }
    errata += [
        _claim_cells(audit, name)
        for name, result in audit.results.items()
        if result.verdict == "refuted" and name not in in_rows and result.is_expected
    ]
    counts = ", ".join(f"{count} {status}" for status, count in audit.counts().items())
    lines = [f"{audit.ledger.title}: {len(audit.results)} claims for {len(standings)} rows"]
    lines.append(f"  Rows: {counts}")
    lines += [*_section("Headlines", headlines), *_section("Errata", errata)]
    return "\n".join(map(printable, lines))


def _row_cells(standing: Standing) -> tuple[str, str, str]:
    if standing.status == GAP:
        return standing.label, "has a gap", f"{standing.row.says}; {status_text(standing)}"
    unchecked = "; the theory that it cites is not checked" * (standing.status == "cited")
    return standing.label, standing.status, f"{standing.row.says}{unchecked}"


def _claim_cells(audit: Audit, name: str) -> tuple[str, str, str]:
    if (result := audit.results.get(name)) is None:
        return name, "skipped", ""
    value = value_text(result) or result.form or ""
    # A source may qualify a value, so the two are never parted.
    source = f"({result.claim.source})" if value and result.claim.source else result.claim.source
    return name, result.verdict, f"{value} {source}".strip()


def _erratum_cells(standing: Standing) -> tuple[str, str, str]:
    row = standing.row
    status = "refuted" if standing.own == "refuted" else "not refuted"
    return standing.label, status, row.erratum or row.note or row.says


def _section(title: str, rows: Sequence[tuple[str, str, str]]) -> list[str]:
    if not rows:
        return []
    names, statuses = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = (f"    {name:{names}}  {status:{statuses}}  {text}" for name, status, text in rows)
    return [f"  {title}", *(line.rstrip() for line in lines)]
