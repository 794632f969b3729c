"""GitHub Actions obeys commands that it finds in a job's output. This writes ours, and no other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .findings import Finding

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}
_LEADING_COLONS = re.compile(r"^((?:[^\S\n]|\x1b\[[\d;]*m)*):(?=:)", re.MULTILINE)


def defused(text: str) -> str:
    """A command is a line that starts with `::`, or has `##[` anywhere.

    The escapes are JSON's, so a JSON text keeps its meaning.
    """
    return _LEADING_COLONS.sub(r"\1\\u003a", text).replace("##[", r"##\u005b")


def annotations_text(findings: Sequence[Finding]) -> str:
    """An error for each failure and input error, and a warning for each claim that has any."""
    return "\n".join(line for finding in findings for line in _annotations(finding))


def _annotations(finding: Finding) -> Iterator[str]:
    if finding.status == "failure":
        yield _command("error", finding, finding.headline, finding.text)
    elif finding.status == "error":
        yield _command("error", finding, "proofcheck: bad input", finding.text)
    elif finding.warnings:
        yield _command("warning", finding, finding.headline, "\n".join(finding.warnings))


def _command(level: str, finding: Finding, title: str, message: str) -> str:
    path = finding.path and _from_workspace(finding.path)
    given = {"file": path, "line": finding.line, "col": finding.column, "title": title}
    properties = [
        f"{key}={_escaped(str(value), _IN_PROPERTY)}" for key, value in given.items() if value
    ]
    return f"::{level} {','.join(properties)}::{_escaped(message, _IN_MESSAGE)}"


def _from_workspace(path: str) -> str:
    """GitHub reads a path from the top of the repository, wherever the step runs."""
    top = os.path.join(os.path.abspath(os.environ.get("GITHUB_WORKSPACE", "")), "")
    return os.path.abspath(path).removeprefix(top).replace(os.sep, "/")


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return "".join(escapes.get(c, c if c.isprintable() else ascii(c)[1:-1]) for c in text)
