"""The arguments, the run and the exit status that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..errors import BadInput
from ..running import defaults

if TYPE_CHECKING:
    from ..chaining import Settled
    from ..claims.memo import Memo
    from ..claims.model import Claim
    from ..results import Result
    from ..running.runner import Options

SUCCESS, UNEXPECTED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
_Part = TypeVar("_Part")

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
only_option = click.option(
    "--only", metavar="NAME", multiple=True, help="Run only this claim. Repeatable."
)
timeout_option = click.option(
    "--timeout",
    metavar="SECONDS",
    default=defaults.TIMEOUT,
    show_default=True,
    help="Time limit for each claim.",
)
jobs_option = click.option(
    "--jobs", metavar="N", type=int, help="Claims run at once.  [default: the cores]"
)
github_option = click.option(
    "--github/--no-github",
    default=lambda: os.environ.get("GITHUB_ACTIONS") == "true",
    help="Print GitHub annotations.  [default: under GitHub Actions]",
)
_LEAST_WRITING_SECONDS = 120.0  # a short --timeout is meant for searches


def watch_option(command: Callable[..., int]) -> Callable[..., int]:
    @click.option("--watch", is_flag=True, help="Run again whenever an input is saved.")
    @wraps(command)
    def once_or_watching(watch: bool, **arguments: Any) -> int:
        if not watch:
            return command(**arguments)
        from .watching import keep_running

        keep_running(partial(command, **arguments))

    return once_or_watching


def out_folder(path: str) -> str:
    if not path:
        raise BadInput("--out is empty; name a folder")
    if os.path.exists(path) and not os.path.isdir(path):
        raise BadInput(f"{path}: this is not a folder; name another with --out")
    return path


def chosen_claims(
    targets: Sequence[str],
    only: Sequence[str] = (),
    assignments: Sequence[str] = (),
    memo: Memo | None = None,
) -> list[Claim]:
    from ..running.targets import read_targets, selected

    values = {}
    for assignment in assignments:
        name, _, value = (part.strip() for part in assignment.partition("="))
        if not name or not value:
            raise BadInput(f"--set {assignment}: write NAME=EXPR, such as alpha=0.6")
        values[name] = value
    return selected(lambda settings: read_targets(targets, settings, memo), only, values)


def run_with_progress(
    claims: Sequence[Claim], options: Options, settled: Settled | None = None
) -> list[Result]:
    from ..report.terminal import progress
    from ..running.runner import run

    with progress(len(claims)) as advance:
        return run(claims, options, advance, settled)


class Writers:
    """Worker processes that write out results, with a progress bar."""

    def __init__(self, options: Options) -> None:
        self._jobs, self._seconds = options.jobs, max(options.timeout, _LEAST_WRITING_SECONDS)
        self.faults: list[str] = []

    def __call__(
        self, work: Callable[..., _Part], tasks: Sequence[tuple[Any, ...]]
    ) -> list[_Part | str]:
        from ..report.terminal import progress
        from ..running.pool import Lost, in_workers

        parts: dict[int, _Part | str] = {}
        with progress(len(tasks)) as advance:
            for index, part in in_workers(work, dict(enumerate(tasks)), self._jobs, self._seconds):
                result = tasks[index][0]
                parts[index] = part.reason if isinstance(part, Lost) else part
                if isinstance(part, Lost):
                    self.faults.append(f"{result.name} is not written out: {part.reason}")
                advance(result)
        return [parts[index] for index in range(len(tasks))]


def status_of(results: Sequence[Result]) -> int:
    return SUCCESS if all(result.is_expected for result in results) else UNEXPECTED
