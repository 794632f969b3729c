"""The paper's own lines, and names for them that hold on any machine."""

from __future__ import annotations

import re
from pathlib import Path

from ...reading.attempts import Attempt
from ...reading.tex.files import decoded
from ...reading.tex.tokens import Place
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

    def local(self, message: str) -> str:
        """With the files that it names likewise."""
        folder = re.escape(self.paper.parent.as_posix())
        return printable(re.sub(rf"(?<![\w./]){folder}/", "", message))

    def line(self, place: Place) -> str:
        if place.file not in self._lines:
            self._lines[place.file] = _lines_of(Path(place.file))
        line = "".join(self._lines[place.file][place.line - 1 : place.line]).strip()
        public = _BEFORE_A_COMMENT.findall(line[:_LONGEST_LINE])[0]
        return printable(public).rstrip() + " …" * (len(public) == _LONGEST_LINE < len(line))

    def annotated(self, attempt: Attempt) -> list[str]:
        """Its lines, with a comment on each hypothesis that says where it comes from."""
        origins = {x: "taken for granted" for x in attempt.lines if x.startswith("assume ")}
        for line, places in stated(attempt).items():
            origins[line] = ", ".join(map(self.name, places))
        return [f"{x}  # {origins[x]}" if x in origins else x for x in attempt.lines]


def stated(attempt: Attempt) -> dict[str, list[Place]]:
    """The lines that the paper states, each with its places."""
    places: dict[str, set[Place]] = {}
    for line, fact in attempt.sources:
        places.setdefault(line, set()).add(fact.place)
    return {line: sorted(each) for line, each in places.items()}


def _lines_of(path: Path) -> list[str]:
    try:
        return re.split(r"\r\n?|\n", decoded(path.read_bytes()))
    except OSError:  # it has gone since it was read
        return []
