"""`prove`, `verify` and `export`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import BadInput
from ..report.github import annotations_text
from ..running import defaults
from .console import emit, write
from .shared import (
    SUCCESS,
    UNEXPECTED,
    chosen_claims,
    github_option,
    jobs_option,
    json_option,
    only_option,
    out_folder,
    run_with_progress,
    status_of,
    targets_argument,
    timeout_option,
    watch_option,
)

if TYPE_CHECKING:
    from ..report.findings import Finding


@click.command()
@targets_argument
@click.option("--out", metavar="DIR", help="Folder of certificates.  [default: certificates]")
@only_option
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
@timeout_option
@jobs_option
@click.option("--fresh", is_flag=True, help="Search even where a stored certificate holds.")
@click.option("--check", is_flag=True, help="Only check stored certificates; for CI.")
@click.option("--trace", is_flag=True, help="List the methods tried, and where each stopped.")
@click.option(
    "--junit",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False, writable=True),
    help="Also write the results as JUnit XML.",
)
@github_option
@click.option(
    "--brief/--full",
    default=None,
    help="Print only a ledger's headlines and errata, and what needs attention.  "
    "[default: when no target, --only or --set is given]",
)
@json_option
@watch_option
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
    trace: bool,
    junit: str | None,
    github: bool,
    brief: bool | None,
    as_json: bool,
) -> int:
    """Prove or refute claims, and enclose values.

    A TARGET is a .claims file, a folder of them, or the name of a bundled paper. With none, every
    bundled paper is run.
    """
    from ..report.brief import brief_text
    from ..report.findings import error_finding, result_finding, skipped_finding
    from ..report.json_output import json_text, result_record
    from ..report.terminal import remarks_text, report_text, trace_text
    from ..running.cache import user_cache
    from ..running.ledgers import audits, read_ledgers
    from ..running.runner import Options, needs_certificate
    from ..running.store import Store

    if fresh and check:
        raise click.UsageError("--fresh searches and --check does not; give one of them")
    if junit is not None and (not junit or junit.lower().endswith(".claims")):
        raise click.UsageError("--junit takes the file to write, such as report.xml")
    if brief and only:
        raise click.UsageError("--brief speaks of a whole paper, so it takes no --only")
    if brief is None:
        brief = not (targets or only or assignments)
    is_writable = not check and (out is not None or not assignments)
    try:
        store = Store(Path(out_folder(defaults.CERTIFICATES if out is None else out)), is_writable)
        options = Options(
            store, "check" if check else "fresh" if fresh else "keep", digits, timeout, jobs, trace
        )
        with nullcontext() if check or fresh else user_cache(store.folder) as memo:
            claims = chosen_claims(targets, only, assignments, memo)
            ledgers = read_ledgers(targets, claims) if brief and not as_json else []
            # Brief output has no place for the hypotheses that a bundled proof does not use.
            is_brief = bool(ledgers) and not (targets or junit or github)
            results = run_with_progress(
                [c for c in claims if not check or needs_certificate(c)],
                replace(options, memo=memo, is_brief=is_brief),
            )
    except BadInput as error:
        try:
            _tell_ci([error_finding(error)], junit, github, as_json)
        except BadInput as second:
            raise BadInput(f"{error}; and {second}") from None
        raise
    skipped = [claim for claim in claims if check and not needs_certificate(claim)]
    if trace:
        emit("\n".join(map(trace_text, results)), err=as_json)
    if as_json:
        emit(remarks_text(results), err=True)
        emit(json_text(map(result_record, results)))
    elif ledgers:
        emit(brief_text(results, audits(ledgers, results), len(skipped)))
    else:
        emit(report_text(results, skipped=len(skipped)))
    if junit or github:
        findings = [*map(result_finding, results), *map(skipped_finding, skipped)]
        _tell_ci(findings, junit, github, as_json)
    return status_of(results)


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@json_option
def verify(paths: tuple[str, ...], as_json: bool) -> int:
    """Recheck certificates, and print the statement of each.

    A PATH is a certificate, or a folder that is searched for .json files.
    """
    from ..kernel.__main__ import certificate_paths
    from ..kernel.errors import InputError, Rejected
    from ..report.json_output import json_text, verification_record
    from ..report.verification import verification_text
    from ..running.verifying import verified_files

    try:
        found = certificate_paths(paths)
    except InputError as error:
        raise BadInput(str(error)) from None
    files = verified_files(found)
    rejections = sum(isinstance(file.outcome, Rejected) for file in files)
    if as_json:
        emit(json_text(verification_record(file.name, *file) for file in files))
    else:
        emit("\n".join(verification_text(file.path, file.outcome) for file in files))
        emit(f"{len(files) - rejections} accepted, {rejections} rejected")
    return UNEXPECTED if rejections else SUCCESS


@click.command()
@click.argument("certificate", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--out", metavar="FILE", required=True, type=click.Path(dir_okay=False), help="File to write."
)
def export(certificate: str, out: str) -> int:
    """Write one certificate that stands alone, with every lemma that CERTIFICATE rests on."""
    from ..exporting import read_chain
    from ..kernel import limits
    from ..kernel.certificate import check_certificate
    from ..kernel.errors import Rejected
    from ..report.verification import verification_text
    from ..running.store import certificate_text

    if not out.endswith(".json"):
        raise click.UsageError("--out takes the file to write, such as theorem.json")
    try:
        _, whole = read_chain(certificate)
    except Rejected as rejection:
        emit(verification_text(certificate, rejection))
        return UNEXPECTED
    content = certificate_text(whole).encode(errors="backslashreplace")  # as JSON escapes
    try:
        if len(content) > limits.CERTIFICATE_BYTES:
            raise Rejected(f"it is larger than {limits.CERTIFICATE_BYTES} bytes")
        accepted = check_certificate(whole)
    except Rejected as rejection:
        reason = f"as one file it passes a limit, so share its folder instead: {rejection}"
        raise BadInput(f"{certificate}: {reason}") from None
    Path(out).write_bytes(content)
    emit(verification_text(out, accepted))
    return SUCCESS


def _tell_ci(findings: Sequence[Finding], junit: str | None, github: bool, as_json: bool) -> None:
    if github:
        write(annotations_text(findings), err=as_json)
    if junit:
        from ..report.junit import write_junit

        write_junit(findings, Path(junit))
