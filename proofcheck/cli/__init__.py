"""The `proofcheck` command. Each subcommand imports what it needs, so that `verify` starts fast."""

from __future__ import annotations

import io
import sys
from typing import NoReturn

import click

from ..papers.experiments.command import experiment
from ..running.memory import tune_memory
from ..testing.command import sample_claims
from .authoring import derive, init, ledger, report
from .console import emit, emit_error
from .proving import export, prove, verify
from .reading import read
from .shared import BAD_INPUT, INTERRUPTED


@click.group(
    commands=[init, read, prove, verify, export, derive, report, ledger, sample_claims, experiment],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="proofcheck-toolkit")
def commands() -> None:
    """Prove or refute formulas in every dimension, with certificates that anyone can recheck.

    Exit status: 0 if every verdict is the expected one, 1 if not, 2 for bad input.
    """


def main() -> NoReturn:
    tune_memory()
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
        emit("interrupted", err=True)
        return INTERRUPTED
    except Exception as error:
        emit_error(error)
        return BAD_INPUT
