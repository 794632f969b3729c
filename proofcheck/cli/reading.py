"""`read`: the links of a paper, from its LaTeX."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import BadInput
from ..report.github import annotations_text
from .console import emit, write
from .shared import (
    SUCCESS,
    UNEXPECTED,
    github_option,
    jobs_option,
    json_option,
    out_folder,
    watch_option,
)

if TYPE_CHECKING:
    from ..reading.tex.document import Document
    from ..reading.verdicts import Verdict
    from ..report.links.folder import Written
    from ..report.links.sources import Sources
    from ..running.runner import Options

_TIMEOUT = 30.0  # counted work ends a search long before, unless the machine is very busy
# Every claim that was tried is kept here. Most are weaker than their link, and say nothing of it.
_CACHE = ".cache"


@click.command()
@click.argument(
    "paper", metavar="PAPER.tex", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--out",
    metavar="DIR",
    default="proofcheck-read",
    show_default=True,
    help="Folder for the page, the claims and the certificates.",
)
@json_option
@click.option(
    "--timeout",
    metavar="SECONDS",
    default=_TIMEOUT,
    show_default=True,
    help="Time limit for each claim; a link may take several.",
)
@jobs_option
@click.option("--all", "is_full", is_flag=True, help="List every link, not only the flagged ones.")
@github_option
@watch_option
def read(
    paper: Path,
    out: str,
    as_json: bool,
    timeout: float,
    jobs: int | None,
    is_full: bool,
    github: bool,
) -> int:
    """Check a paper from its LaTeX: does each step of each displayed formula follow?

    A link is one relation sign, with the member on each side. The exit status is 1 if any link
    does not follow.
    """
    from ..claims.filenames import portable
    from ..reading.tex.document import read_document
    from ..reading.verdicts import FLAGGED
    from ..report.findings import error_finding
    from ..report.links.folder import require_own_page
    from ..report.links.messages import link_findings, links_json, links_text
    from ..report.links.sources import Sources
    from ..report.terminal import printable
    from ..running.runner import Options
    from ..running.store import Store

    try:
        folder = Path(out_folder(out))
        cache = Store(folder / _CACHE / portable(paper.stem), is_writable=True)
        options = Options(cache, timeout=timeout, jobs=jobs)
        require_own_page(folder)
        document, sources = read_document(paper), Sources(paper)
        verdicts = _settled(document, options)
        emit(links_json(verdicts) if as_json else links_text(verdicts, sources, is_full))
        if github:
            findings = list(link_findings(verdicts, document.warnings))
            write(annotations_text(findings), err=as_json)
        written = _written(folder, sources, document, verdicts)
    except BadInput as error:
        if github:
            write(annotations_text([error_finding(error)]), err=as_json)
        raise
    for path in written.kept:
        emit(printable(f"kept {path}, which is yours"), err=as_json)
    if not as_json:
        emit(printable(f"wrote {written.page} and {written.claims}"))
    return UNEXPECTED if any(verdict.status == FLAGGED for verdict in verdicts) else SUCCESS


def _settled(document: Document, options: Options) -> list[Verdict]:
    """The warnings come first, since the author may want to stop and mend them."""
    from ..reading.context.walk import links_of
    from ..report.links.messages import warnings_text
    from ..report.terminal import progress_bar
    from ..running.links import settle

    links = links_of(document)
    emit(warnings_text(document.warnings), err=True)
    if not links:
        emit("warning: no displayed formula has a relation sign, so nothing is checked", err=True)
    with progress_bar(len(links)) as advance:
        return settle(links, options, lambda v: advance(f"line {v.link.place.line}: {v.status}"))


def _written(
    out: Path, sources: Sources, document: Document, verdicts: Sequence[Verdict]
) -> Written:
    from ..report.links.folder import certificates_folder, write_outputs
    from ..running.store import write_certificate

    written = write_outputs(out, sources, document, verdicts)
    for verdict in verdicts:
        if verdict.attempt and verdict.result and verdict.result.certificate:
            path = certificates_folder(written.claims) / f"{verdict.attempt.name}.json"
            write_certificate(path, verdict.result.certificate)
    return written
