"""The paper's own lines, and names for them that hold on any machine."""

from __future__ import annotations

import re
from pathlib import Path

from ...reading.tex.tokens import Place
from ...reading.verdicts import Verdict
from ..terminal import printable

_LONGEST_LINE = 1000  # characters that are quoted
# An author's comments are private, but for those that speak to us.
_BEFORE_A_COMMENT = re.compile(r"(?:\\.?|[^\\%]|%+\s*proofcheck:)*", re.IGNORECASE)


class Sources:
    def __init__(self, paper: Path) -> None:
        self.paper = paper
        self._lines: dict[str, list[str]] = {}

    def name(self, place: Place) -> str:
        """From the paper's folder."""
        path, folder = Path(place.file), self.paper.parent
        inside = path.relative_to(folder) if path.is_relative_to(folder) else path
        return printable(f"{inside.as_posix()}:{place.line}")

    def line(self, place: Place) -> str:
        if place.file not in self._lines:
            self._lines[place.file] = _lines_of(Path(place.file))
        line = "".join(self._lines[place.file][place.line - 1 : place.line]).strip()
        public = _BEFORE_A_COMMENT.findall(line[:_LONGEST_LINE])[0]
        return printable(public).rstrip() + " …" * (len(public) == _LONGEST_LINE < len(line))


def hypothesis_places(verdict: Verdict) -> list[Place]:
    return sorted({fact.place for fact in verdict.attempt.facts}) if verdict.attempt else []


def _lines_of(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", errors="replace").split("\n")
    except OSError:  # it has gone since it was read
        return []
