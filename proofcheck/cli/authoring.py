"""`init`, `derive`, `report` and `ledger`: what an author writes and hands on."""

from __future__ import annotations

from pathlib import Path

import click

from ..errors import BadInput
from .console import emit
from .shared import (
    SUCCESS,
    UNEXPECTED,
    certificates_option,
    chosen_claims,
    json_option,
    out_folder,
    run_with_progress,
    status_of,
    targets_argument,
)


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
def init(folder: str) -> int:
    """Start a project: write DIR/paper.claims, with one example. Nothing is overwritten."""
    import shlex

    from ..report.terminal import printable
    from ..starter import start_project

    path = start_project(Path(folder))
    enter = "" if path.parent == Path() else f"cd {shlex.quote(folder)} && "
    emit(printable(f"Wrote {path}. Next: {enter}proofcheck prove {path.name}"))
    return SUCCESS


@click.command()
@targets_argument
@click.option("--out", metavar="DIR", required=True, help="Folder for the LaTeX files.")
@certificates_option
@click.option("--check", is_flag=True, help="Write nothing; fail if the files are out of date.")
def derive(targets: tuple[str, ...], out: str, certificates: str, check: bool) -> int:
    """Write derivations as LaTeX: DIR/<name>.tex, DIR/values.tex and DIR/main.tex.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates are not stored.
    """
    from ..report.latex import stale_files, write_derivations
    from ..report.terminal import report_text
    from ..running.runner import Options
    from ..running.store import Store

    folder = Path(out_folder(out))
    results = run_with_progress(chosen_claims(targets), Options(Store(Path(certificates), False)))
    if check:
        faults = stale_files(results, folder)
        emit("\n".join([report_text(results), *(faults or [f"{folder} is up to date"])]))
        return UNEXPECTED if faults else status_of(results)
    write_derivations(results, folder)
    emit(f"{report_text(results)}\nThe derivations are in {folder / 'main.tex'}")
    return status_of(results)


@click.command()
@targets_argument
@click.option("--out", metavar="DIR", required=True, help="Folder for the page.")
@certificates_option
def report(targets: tuple[str, ...], out: str, certificates: str) -> int:
    """Write one page that works offline: DIR/index.html, with DIR/certificates beside it.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates go only to DIR.
    """
    from ..report.html import CERTIFICATES, require_own_folder, write_page
    from ..report.terminal import printable, report_text
    from ..running.ledgers import audits, read_ledgers
    from ..running.runner import Options
    from ..running.store import Store

    folder = Path(out_folder(out))
    require_own_folder(folder, Path(certificates))
    claims = chosen_claims(targets)
    ledgers = read_ledgers(targets, claims)
    results = run_with_progress(claims, Options(Store(Path(certificates), False)))
    page = write_page(results, folder, audits(ledgers, results))
    copies = Store(folder / CERTIFICATES, True)
    for result in results:
        if result.certificate:
            copies.write(result.claim, result.certificate)
    emit(f"{report_text(results)}\nThe report is {printable(str(page))}")
    return status_of(results)


@click.command()
@targets_argument
@click.option("--all", "is_whole", is_flag=True, help="List every row, with its claims and needs.")
@certificates_option
@json_option
def ledger(targets: tuple[str, ...], is_whole: bool, certificates: str, as_json: bool) -> int:
    """Show where each numbered statement of a paper stands.

    A TARGET is a bundled paper, or a folder with claim files and a ledger.toml.
    """
    from ..report.ledger_text import ledger_text, ledgers_json
    from ..report.terminal import report_text
    from ..running.ledgers import audits, read_ledgers
    from ..running.runner import Options
    from ..running.store import Store

    claims = chosen_claims(targets)
    ledgers = read_ledgers(targets, claims)
    if not ledgers:
        raise BadInput("there is no ledger: name a folder with claim files and a ledger.toml")
    results = run_with_progress(claims, Options(Store(Path(certificates), False)))
    audited = audits(ledgers, results)
    texts = (ledger_text(audit, is_whole) for audit in audited)
    emit(ledgers_json(audited) if as_json else "\n\n".join(texts))
    if surprises := [result for result in results if not result.is_expected]:
        emit(f"\n{report_text(surprises)}", err=as_json)
    return status_of(results)
