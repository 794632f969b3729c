"""The arguments, the run and the exit status that several commands share."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ..errors import BadInput
from ..running import defaults

if TYPE_CHECKING:
    from ..claims.model import Claim
    from ..results import Result
    from ..running.runner import Options

SUCCESS, UNEXPECTED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

targets_argument = click.argument("targets", nargs=-1, metavar="[TARGET]...")
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print only JSON on standard output."
)
certificates_option = click.option(
    "--certificates",
    metavar="DIR",
    default=defaults.CERTIFICATES,
    show_default=True,
    help="Folder of stored certificates.",
)


def out_folder(path: str) -> str:
    if not path:
        raise BadInput("--out is empty; name a folder")
    if os.path.exists(path) and not os.path.isdir(path):
        raise BadInput(f"{path}: this is not a folder; name another with --out")
    return path


def chosen_claims(
    targets: Sequence[str], only: Sequence[str] = (), assignments: Sequence[str] = ()
) -> list[Claim]:
    from ..running.targets import read_targets, selected

    values = {}
    for assignment in assignments:
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise BadInput(f"--set {assignment}: write NAME=EXPR, such as alpha=0.6")
        values[name] = value
    return selected(lambda settings: read_targets(targets, settings), only, values)


def run_with_progress(claims: Sequence[Claim], options: Options) -> list[Result]:
    from ..report.terminal import progress
    from ..running.runner import run

    with progress(len(claims)) as advance:
        return run(claims, options, advance)


def status_of(results: Sequence[Result]) -> int:
    return SUCCESS if all(result.is_expected for result in results) else UNEXPECTED
