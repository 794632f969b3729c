"""A claim as plain text, which can be sent to another process."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import BadInput

__all__ = ["BadInput", "Claim", "Hint"]

_NAME = re.compile(r"[^\W\d]\w*")
_LET = re.compile(r"let\W+(\w+)")


@dataclass(frozen=True)
class Hint:
    """A `have` or a `use`. It guides the search, and is no part of what is claimed."""

    text: str  # the whole line
    line: int
    lemma: str | None = None  # the claim that a `use` names


@dataclass(frozen=True)
class Claim:
    name: str
    kind: str  # claim, value or simplify
    context: tuple[str, ...]  # every declaration, `assume` and `let` in scope, in order
    shows: tuple[str, ...]  # what follows each `show`: relations, or else one expression
    expected: str = "proved"
    source: str = ""
    group: str = "claims"  # the paper or the file's stem: the folder of its certificate
    path: str = "<text>"
    line: int = 1
    hints: tuple[Hint, ...] = ()
    # Every claim that the hints lead to, in the order of the file; their own `lemmas` are empty.
    lemmas: tuple[Claim, ...] = field(default=(), repr=False)
    form: str | None = None  # what a `simplify` has been proved to equal
    notation: tuple[tuple[str, str], ...] = ()  # names, and the LaTeX that the author gave them

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def statement(self, shows: tuple[str, ...] | None = None) -> list[str]:
        """The lines of a certificate's statement, without the `let`s that nothing uses.

        A value's certificate shows a relation about its expression, given as `shows`.
        Until a `simplify` has its form, it says that its expression is defined.
        """
        if self.kind == "simplify" and not shows:
            (text,) = self.shows
            shows = (f"{text} = {self.form}" if self.form else f"defined({text})",)
        lines = [*self.context, *(f"show {text}" for text in shows or self.shows)]
        defined = [_defined_name(line) for line in lines]
        definitions: dict[str | None, list[str]] = {}
        for line, name in zip(lines, defined, strict=True):
            definitions.setdefault(name, []).append(line)
        unread = definitions.pop(None)
        while unread:
            for used in _NAME.findall(unread.pop()):
                unread += definitions.pop(used, [])
        return [line for line, name in zip(lines, defined, strict=True) if name not in definitions]


@lru_cache(maxsize=100_000)  # every claim of a file asks about the same lines
def _defined_name(line: str) -> str | None:
    let = _LET.match(line)
    return let[1] if let else None
