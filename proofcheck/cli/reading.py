"""`read`: the links of a paper, from its LaTeX."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path

import click

from .console import emit
from .shared import SUCCESS, UNEXPECTED, json_option, out_folder


@click.command()
@click.argument("paper", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", metavar="DIR", default="proofcheck-read", show_default=True)
@json_option
@click.option("--timeout", metavar="SECONDS", type=float, default=5, show_default=True)
@click.option("--jobs", metavar="N", type=int)
def read(paper: Path, out: str, as_json: bool, timeout: float, jobs: int | None) -> int:
    """Say of each relation sign of each displayed formula whether it follows."""
    from ..reading.context.walk import links_of
    from ..reading.tex.document import read_document
    from ..reading.verdicts import FLAGGED
    from ..running.links import settle
    from ..running.runner import Options
    from ..running.store import Store

    store = Store(Path(out_folder(out)) / "certificates", True)
    verdicts = settle(links_of(read_document(paper)), Options(store, timeout=timeout, jobs=jobs))
    records = [
        {
            "file": v.link.place.file,
            "line": v.link.place.line,
            "status": v.status,
            "claim": "\n".join(v.attempt.lines) if v.attempt else None,
            "reason": v.reason,
        }
        for v in verdicts
    ]
    lines = [f"{v.link.place}: {v.status}: {v.reason}" for v in verdicts]
    counts = ", ".join(f"{n} {status}" for status, n in Counter(v.status for v in verdicts).items())
    emit(json.dumps({"links": records}, indent=2) if as_json else "\n".join([*lines, counts]))
    return UNEXPECTED if any(v.status == FLAGGED for v in verdicts) else SUCCESS
