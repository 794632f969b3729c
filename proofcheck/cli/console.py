"""Writes to the terminal, or to whatever stands in for it."""

from __future__ import annotations

import os
import sys

import click

from ..errors import BadInput
from ..report.github import defused


def emit(text: str, err: bool = False) -> None:
    write(defused(text), err)


def emit_error(error: Exception) -> None:
    if isinstance(error, BadInput):
        message = str(error)
    elif isinstance(error, OSError):
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    elif isinstance(error, MemoryError):
        message = "out of memory"
    elif sys.flags.dev_mode:
        raise error
    else:
        message = f"this is a bug: {error!r}; set PYTHONDEVMODE=1 for a traceback"
    emit(f"error: {message if message.isprintable() else ascii(message)[1:-1]}", err=True)


def write(text: str, err: bool) -> None:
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
