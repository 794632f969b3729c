"""The ledgers of a run's targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..claims.model import Claim
from ..errors import BadInput, suggestion
from ..inputs import note_input
from ..ledger.rows import FILE_NAME, Ledger, Row, read_ledger
from ..ledger.standing import Audit, audit
from ..results import Result
from .targets import bundled_papers, visible_files


def read_ledgers(targets: Sequence[str], claims: Sequence[Claim]) -> list[Ledger]:
    """A ledger speaks of the claim files in its folder, so only a whole folder brings one."""
    papers = bundled_papers()
    folders = (papers.get(target, Path(target)) for target in targets or papers)
    paths = {
        path.resolve(): path
        for folder in folders
        if folder.is_dir()
        for path in visible_files(folder, FILE_NAME)
        if path.name == FILE_NAME
    }
    for path in paths.values():
        note_input(path)
    bundled = {folder.resolve(): name for name, folder in papers.items()}
    return [
        read_ledger(
            path, (c.name for c in claims if _is_beside(c, real)), bundled.get(real.parent, "")
        )
        for real, path in paths.items()
    ]


def narrowed(
    ledgers: Sequence[Ledger], claims: Sequence[Claim], only: Sequence[str]
) -> tuple[list[Ledger], list[Claim]]:
    """The rows that have these labels or claims, the rows that they need, and their claims."""
    known = {name for x in ledgers for label in x.rows for name in (label, *_names(x.rows[label]))}
    for name in only:
        if name not in known:
            raise BadInput(
                f"--only {name}: no row has that label or claim{suggestion(name, known)}"
            )
    kept = []
    for ledger in ledgers:
        labels = {label for label, row in ledger.rows.items() if {label, *_names(row)} & {*only}}
        for label in reversed(ledger.in_order_of_need()):
            if label in labels:
                labels.update(ledger.rows[label].needs, ledger.rows[label].needs_repaired)
        if rows := {label: row for label, row in ledger.rows.items() if label in labels}:
            kept.append(replace(ledger, rows=rows, headlines=()))
    names = {name for ledger in kept for row in ledger.rows.values() for name in _names(row)}
    return kept, [claim for claim in claims if claim.name in names]


def _names(row: Row) -> tuple[str, ...]:
    return (*row.claims, *row.lines, *row.repairs)


def audits(ledgers: Sequence[Ledger], results: Sequence[Result]) -> list[Audit]:
    return [
        audit(ledger, (r for r in results if _is_beside(r.claim, ledger.path)))
        for ledger in ledgers
    ]


def _is_beside(claim: Claim, ledger: Path) -> bool:
    return Path(claim.path).parent.resolve().is_relative_to(ledger.parent.resolve())
