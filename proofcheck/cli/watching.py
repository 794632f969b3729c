"""`--watch`: runs a command again whenever a file that it read has changed."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import click
import watchfiles

from ..inputs import Input, noting_inputs
from ..report.terminal import printable
from .console import emit, emit_error

_LOOK_MILLISECONDS = 500


def keep_running(command: Callable[[], int]) -> NoReturn:
    """Until Ctrl-C. An error ends it only if no change to a file could mend that."""
    inputs: dict[Input, object] = {}
    while True:
        before = {each: each.state() for each in inputs}
        with noting_inputs() as inputs:
            try:
                command()
            except (click.ClickException, click.Abort):
                raise
            except Exception as error:
                inputs |= before | inputs  # it may have stopped short of some
                if not inputs:
                    raise
                emit_error(error)
        emit("watching for changes; Ctrl-C stops", err=True)
        emit("\n" + printable(f"{_changed(inputs)} has changed"), err=True)


def _changed(inputs: Mapping[Input, object]) -> Path:
    """Events only say when to look. Looking at intervals as well finds a change that came during
    the run, or on a disk that sends no events."""
    # Folders are watched, since many editors save by renaming a new file over the old one.
    folders = {os.path.dirname(os.path.realpath(each.path)) for each in inputs}
    events = watchfiles.watch(
        *filter(os.path.isdir, folders),
        watch_filter=None,
        debounce=_LOOK_MILLISECONDS,
        rust_timeout=_LOOK_MILLISECONDS,
        yield_on_timeout=True,
        recursive=False,
        ignore_permission_denied=True,
    )
    with closing(events):
        while True:
            next(events)
            for each, state in inputs.items():
                if each.state() != state:
                    return each.path
