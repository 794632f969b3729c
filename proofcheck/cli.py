"""The `proofcheck` command. Each subcommand imports what it needs, so that `verify` starts fast."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

import click

from .errors import BadInput
from .papers.experiments.command import experiment
from .report.github import annotations_text, defused
from .running import defaults
from .testing.command import sample_claims

if TYPE_CHECKING:
    from .claims.model import Claim
    from .report.findings import Finding
    from .results import Result
    from .running.runner import Options

SUCCESS, UNEXPECTED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

_targets = click.argument("targets", nargs=-1, metavar="[TARGET]...")
_certificates = click.option(
    "--certificates",
    metavar="DIR",
    default=defaults.CERTIFICATES,
    show_default=True,
    help="Folder of stored certificates.",
)
_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofcheck-toolkit")
def commands() -> None:
    """Prove or refute formulas in every dimension, with certificates that anyone can recheck.

    Exit status: 0 if every verdict is the expected one, 1 if not, 2 for bad input.
    """


@commands.command()
@_targets
@click.option("--out", metavar="DIR", help="Folder of certificates.  [default: certificates]")
@click.option("--only", metavar="NAME", multiple=True, help="Run only this claim. Repeatable.")
@click.option(
    "--set",
    "assignments",
    metavar="NAME=EXPR",
    multiple=True,
    help="Replace a number given by an unindented `let`. Repeatable. "
    "Certificates are then written only if --out is given.",
)
@click.option(
    "--digits",
    metavar="N",
    default=defaults.DIGITS,
    show_default=True,
    help="Significant digits asked of a value.",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    default=defaults.TIMEOUT,
    show_default=True,
    help="Time limit for each claim.",
)
@click.option("--jobs", metavar="N", type=int, help="Claims run at once.  [default: the cores]")
@click.option("--fresh", is_flag=True, help="Search even where a stored certificate holds.")
@click.option("--check", is_flag=True, help="Only check stored certificates; for CI.")
@click.option(
    "--junit",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False, writable=True),
    help="Also write the results as JUnit XML.",
)
@click.option(
    "--github/--no-github",
    default=lambda: os.environ.get("GITHUB_ACTIONS") == "true",
    help="Print GitHub annotations.  [default: under GitHub Actions]",
)
@_json
def prove(
    targets: tuple[str, ...],
    out: str | None,
    only: tuple[str, ...],
    assignments: tuple[str, ...],
    digits: int,
    timeout: float,
    jobs: int | None,
    fresh: bool,
    check: bool,
    junit: str | None,
    github: bool,
    as_json: bool,
) -> int:
    """Prove or refute claims, and enclose values.

    A TARGET is a .claims file, a folder of them, or the name of a bundled paper. With none, every
    bundled paper is run.
    """
    from pathlib import Path

    from .report.findings import error_finding, result_finding, skipped_finding
    from .report.json_output import json_text, result_record
    from .report.terminal import remarks_text, report_text
    from .running.runner import Options, needs_certificate
    from .running.store import Store

    if fresh and check:
        raise click.UsageError("--fresh searches and --check does not; give one of them")
    if junit is not None and (not junit or junit.lower().endswith(".claims")):
        raise click.UsageError("--junit takes the file to write, such as report.xml")
    is_writable = not check and (out is not None or not assignments)
    try:
        store = Store(Path(_folder(defaults.CERTIFICATES if out is None else out)), is_writable)
        options = Options(
            store, "check" if check else "fresh" if fresh else "keep", digits, timeout, jobs
        )
        claims = _claims(targets, only, assignments)
        results = _run([c for c in claims if not check or needs_certificate(c)], options)
    except BadInput as error:
        try:
            _tell_ci([error_finding(error)], junit, github, as_json)
        except BadInput as second:
            raise BadInput(f"{error}; and {second}") from None
        raise
    skipped = [claim for claim in claims if check and not needs_certificate(claim)]
    if as_json:
        _emit(remarks_text(results), err=True)
        _emit(json_text(map(result_record, results)))
    else:
        _emit(report_text(results, skipped=len(skipped)))
    findings = [*map(result_finding, results), *map(skipped_finding, skipped)]
    _tell_ci(findings, junit, github, as_json)
    return _status(results)


@commands.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@_json
def verify(paths: tuple[str, ...], as_json: bool) -> int:
    """Recheck certificates, and print the statement of each.

    A PATH is a certificate, or a folder that is searched for .json files.
    """
    from .kernel.__main__ import certificate_paths, outcome_text
    from .kernel.errors import InputError, Rejected
    from .report.json_output import json_text, verification_record
    from .running.verifying import verified_files

    try:
        found = certificate_paths(paths)
    except InputError as error:
        raise BadInput(str(error)) from None
    files = verified_files(found)
    rejections = sum(isinstance(file.outcome, Rejected) for file in files)
    if as_json:
        _emit(json_text(verification_record(file.name, *file) for file in files))
    else:
        _emit("\n".join(outcome_text(file.path, file.outcome) for file in files))
        _emit(f"{len(files) - rejections} accepted, {rejections} rejected")
    return UNEXPECTED if rejections else SUCCESS


@commands.command()
@_targets
@click.option("--out", metavar="DIR", required=True, help="Folder for the LaTeX files.")
@_certificates
@click.option("--check", is_flag=True, help="Write nothing; fail if the files are out of date.")
def derive(targets: tuple[str, ...], out: str, certificates: str, check: bool) -> int:
    """Write derivations as LaTeX: DIR/<name>.tex, DIR/values.tex and DIR/main.tex.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates are not stored.
    """
    from pathlib import Path

    from .report.latex import stale_files, write_derivations
    from .report.terminal import report_text
    from .running.runner import Options
    from .running.store import Store

    folder = Path(_folder(out))
    results = _run(_claims(targets), Options(Store(Path(certificates), False)))
    if check:
        faults = stale_files(results, folder)
        _emit("\n".join([report_text(results), *(faults or [f"{folder} is up to date"])]))
        return UNEXPECTED if faults else _status(results)
    write_derivations(results, folder)
    _emit(f"{report_text(results)}\nThe derivations are in {folder / 'main.tex'}")
    return _status(results)


@commands.command()
@click.argument("folder", default=".", metavar="[DIR]")
def init(folder: str) -> int:
    """Start a project: write DIR/paper.claims, with one example. Nothing is overwritten."""
    import shlex
    from pathlib import Path

    from .report.terminal import printable
    from .starter import start_project

    path = start_project(Path(folder))
    enter = "" if path.parent == Path() else f"cd {shlex.quote(folder)} && "
    _emit(printable(f"Wrote {path}. Next: {enter}proofcheck prove {path.name}"))
    return SUCCESS


@commands.command()
@_targets
@click.option("--out", metavar="DIR", required=True, help="Folder for the page.")
@_certificates
def report(targets: tuple[str, ...], out: str, certificates: str) -> int:
    """Write one page that works offline: DIR/index.html, with DIR/certificates beside it.

    Stored certificates are used where they hold. The other claims are proved now, and
    their certificates go only to DIR.
    """
    from pathlib import Path

    from .report.html import CERTIFICATES, require_own_folder, write_page
    from .report.terminal import printable, report_text
    from .running.runner import Options
    from .running.store import Store

    folder = Path(_folder(out))
    require_own_folder(folder, Path(certificates))
    results = _run(_claims(targets), Options(Store(Path(certificates), False)))
    page = write_page(results, folder)
    copies = Store(folder / CERTIFICATES, True)
    for result in results:
        if result.certificate:
            copies.write(result.claim, result.certificate)
    _emit(f"{report_text(results)}\nThe report is {printable(str(page))}")
    return _status(results)


@commands.command()
@_targets
@click.option("--all", "is_whole", is_flag=True, help="List every row, with its claims and needs.")
@_certificates
def ledger(targets: tuple[str, ...], is_whole: bool, certificates: str) -> int:
    """Show where each numbered statement of a paper stands.

    A TARGET is a bundled paper, or a folder with claim files and a ledger.toml.
    """
    from pathlib import Path

    from .report.ledger_text import ledger_text
    from .report.terminal import report_text
    from .running.ledgers import audits, read_ledgers
    from .running.runner import Options
    from .running.store import Store

    claims = _claims(targets)
    ledgers = read_ledgers(targets, claims)
    if not ledgers:
        raise BadInput("there is no ledger: name a folder with claim files and a ledger.toml")
    results = _run(claims, Options(Store(Path(certificates), False)))
    _emit("\n\n".join(ledger_text(audit, is_whole) for audit in audits(ledgers, results)))
    if surprises := [result for result in results if not result.is_expected]:
        _emit(f"\n{report_text(surprises)}")
    return _status(results)


commands.add_command(sample_claims)
commands.add_command(experiment)


def _folder(path: str) -> str:
    if not path:
        raise BadInput("--out is empty; name a folder")
    if os.path.exists(path) and not os.path.isdir(path):
        raise BadInput(f"{path}: this is not a folder; name another with --out")
    return path


def _claims(
    targets: Sequence[str], only: Sequence[str] = (), assignments: Sequence[str] = ()
) -> list[Claim]:
    from .claims.reader import Settings
    from .running.targets import read_targets, selected

    values = {}
    for assignment in assignments:
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise BadInput(f"--set {assignment}: write NAME=EXPR, such as alpha=0.6")
        values[name] = value
    settings = Settings(values)
    return selected(read_targets(targets, settings), only, settings)


def _run(claims: Sequence[Claim], options: Options) -> list[Result]:
    from .report.terminal import progress
    from .running.runner import run

    with progress(len(claims)) as advance:
        return run(claims, options, advance)


def _status(results: Sequence[Result]) -> int:
    return SUCCESS if all(result.is_expected for result in results) else UNEXPECTED


def _tell_ci(findings: Sequence[Finding], junit: str | None, github: bool, as_json: bool) -> None:
    if github:
        _write(annotations_text(findings), err=as_json)
    if junit:
        from pathlib import Path

        from .report.junit import write_junit

        write_junit(findings, Path(junit))


def _emit(text: str, err: bool = False) -> None:
    _write(defused(text), err)


def _write(text: str, err: bool) -> None:
    """A reader that has left, as `head` does, changes neither the work nor the exit status."""
    if not text:
        return
    try:
        click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)
    except OSError as error:
        # Otherwise Python would flush the stream again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())
        if not err and not isinstance(error, BrokenPipeError):
            raise BadInput(f"the output cannot be written: {error.strerror}") from None


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(_exit_status())


def _exit_status() -> int:
    try:
        return int(commands.main(prog_name="proofcheck", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        _emit("interrupted", err=True)
        return INTERRUPTED
    except BadInput as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "out of memory"
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        message = f"this is a bug: {error!r}; set PYTHONDEVMODE=1 for a traceback"
    _emit(f"error: {message if message.isprintable() else ascii(message)[1:-1]}", err=True)
    return BAD_INPUT
