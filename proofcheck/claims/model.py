"""A claim as plain text, which can be sent to another process."""

from __future__ import annotations

import re
from dataclasses import dataclass

_NAME = re.compile(r"[^\W\d]\w*")


class BadInput(Exception):
    """Something that the user must mend. The message names the cause and the place."""


@dataclass(frozen=True)
class Claim:
    name: str
    kind: str  # claim or value
    context: tuple[str, ...]  # every declaration, `assume` and `let` in scope, in order
    shows: tuple[str, ...]  # what follows each `show`: relations, or for a value one expression
    expected: str = "proved"
    source: str = ""
    group: str = "claims"  # the paper or the file's stem: the folder of its certificate
    path: str = "<text>"
    line: int = 1

    def statement(self, shows: tuple[str, ...] | None = None) -> list[str]:
        """The lines of a certificate's statement, without the `let`s that nothing uses.

        A value's certificate shows a relation about its expression, given as `shows`.
        """
        lines = [*self.context, *(f"show {text}" for text in shows or self.shows)]
        needed: set[str] = set()
        kept: list[str] = []
        defines = [_NAME.findall(line)[1] if line.startswith("let ") else None for line in lines]
        for _ in range(2):  # the step of a recurrence may stand after the first use of it
            kept = []
            for line, name in zip(reversed(lines), reversed(defines), strict=True):
                if name is None or name in needed:
                    needed.update(_NAME.findall(line))
                    kept.append(line)
        return kept[::-1]
