"""`init`, `derive`, `report` and `ledger`: what an author writes and hands on."""

from __future__ import annotations

from pathlib import Path

import click

from ..errors import BadInput
from .console import emit
from .shared import (
    SUCCESS,
    UNEXPECTED,
    Writers,
    certificates_option,
    chosen_claims,
    jobs_option,
    json_option,
    only_option,
    out_folder,
    run_with_progress,
    status_of,
    targets_argument,
    timeout_option,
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
@only_option
@timeout_option
@jobs_option
@click.option("--full", is_flag=True, help="Give every step of each certificate.")
@click.option("--check", is_flag=True, help="Write nothing; fail if the files are out of date.")
def derive(
    targets: tuple[str, ...],
    out: str,
    certificates: str,
    only: tuple[str, ...],
    timeout: float,
    jobs: int | None,
    full: bool,
    check: bool,
) -> int:
    """Write derivations as LaTeX: DIR/<name>.tex, DIR/values.tex and DIR/main.tex.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates are not stored.
    """
    from ..report.latex import stale_files, write_derivations
    from ..report.terminal import report_text
    from ..running.runner import Options
    from ..running.store import Store

    folder = Path(out_folder(out))
    options = Options(Store(Path(certificates), False), timeout=timeout, jobs=jobs, is_brief=True)
    results, writers = run_with_progress(chosen_claims(targets, only), options), Writers(options)
    if check:
        faults = stale_files(results, folder, writers, full) + writers.faults
        emit("\n".join([report_text(results), *(faults or [f"{folder} is up to date"])]))
        return UNEXPECTED if faults else status_of(results)
    write_derivations(results, folder, writers, full)
    ending = f"The derivations are in {folder / 'main.tex'}"
    emit("\n".join([report_text(results), *writers.faults, ending]))
    return UNEXPECTED if writers.faults else status_of(results)


@click.command()
@targets_argument
@click.option("--out", metavar="DIR", required=True, help="Folder for the page.")
@certificates_option
@only_option
@timeout_option
@jobs_option
def report(
    targets: tuple[str, ...],
    out: str,
    certificates: str,
    only: tuple[str, ...],
    timeout: float,
    jobs: int | None,
) -> int:
    """Write one page that works offline: DIR/index.html, with DIR/certificates beside it.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates go only to DIR.
    """
    from ..chaining import Settled
    from ..report.html import CERTIFICATES, require_own_folder, write_page
    from ..report.terminal import printable, report_text
    from ..running.ledgers import audits, read_ledgers
    from ..running.runner import Options
    from ..running.store import Store, write_certificate

    folder = Path(out_folder(out))
    require_own_folder(folder, Path(certificates))
    options = Options(Store(Path(certificates), False), timeout=timeout, jobs=jobs)
    claims, settled, writers = chosen_claims(targets, only), Settled(), Writers(options)
    ledgers = [] if only else read_ledgers(targets, claims)  # a ledger speaks of a whole paper
    results = run_with_progress(claims, options, settled)
    page = write_page(results, folder, audits(ledgers, results), writers)
    for place, certificate in settled.certificates(results).items():
        write_certificate(folder / CERTIFICATES / place, certificate)
    ending = f"The report is {printable(str(page))}"
    emit("\n".join([report_text(results), *writers.faults, ending]))
    return UNEXPECTED if writers.faults else status_of(results)


@click.command()
@targets_argument
@click.option("--all", "is_whole", is_flag=True, help="List every row, with its claims and needs.")
@certificates_option
@click.option(
    "--only",
    metavar="NAME",
    multiple=True,
    help="Only the row with this label or claim, and the rows that it needs. Repeatable.",
)
@timeout_option
@jobs_option
@json_option
def ledger(
    targets: tuple[str, ...],
    is_whole: bool,
    certificates: str,
    only: tuple[str, ...],
    timeout: float,
    jobs: int | None,
    as_json: bool,
) -> int:
    """Show where each numbered statement of a paper stands.

    A TARGET is a bundled paper, or a folder with claim files and a ledger.toml.
    """
    from ..report.ledger_text import ledger_text, ledgers_json
    from ..report.terminal import report_text
    from ..running.ledgers import audits, narrowed, read_ledgers
    from ..running.runner import Options
    from ..running.store import Store

    claims = chosen_claims(targets)
    ledgers = read_ledgers(targets, claims)
    if not ledgers:
        raise BadInput("there is no ledger: name a folder with claim files and a ledger.toml")
    if only:
        ledgers, claims = narrowed(ledgers, claims, only)
    options = Options(Store(Path(certificates), False), timeout=timeout, jobs=jobs, is_brief=True)
    results = run_with_progress(claims, options)
    audited = audits(ledgers, results)
    texts = (ledger_text(audit, is_whole) for audit in audited)
    emit(ledgers_json(audited) if as_json else "\n\n".join(texts))
    if surprises := [result for result in results if not result.is_expected]:
        emit(f"\n{report_text(surprises)}", err=as_json)
    return status_of(results)
