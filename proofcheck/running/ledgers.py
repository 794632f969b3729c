"""The ledgers of a run's targets."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..claims.model import Claim
from ..ledger.rows import FILE_NAME, Ledger, read_ledger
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
    bundled = {folder.resolve(): name for name, folder in papers.items()}
    return [
        read_ledger(
            path, (c.name for c in claims if _is_beside(c, real)), bundled.get(real.parent, "")
        )
        for real, path in paths.items()
    ]


def audits(ledgers: Sequence[Ledger], results: Sequence[Result]) -> list[Audit]:
    return [
        audit(ledger, (r for r in results if _is_beside(r.claim, ledger.path)))
        for ledger in ledgers
    ]


def _is_beside(claim: Claim, ledger: Path) -> bool:
    return Path(claim.path).parent.resolve().is_relative_to(ledger.parent.resolve())
