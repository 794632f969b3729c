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
    values: tuple[tuple[str, str], ...] = ()  # each `A = EXPR` or `a(k) = EXPR`, split at the `=`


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

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def statement(self, shows: tuple[str, ...] | None = None) -> list[str]:
        """The lines of a certificate's statement, without the `let`s that nothing uses.

        The certificate of a `value` or a `simplify` shows a relation about its expression, given as `shows`.
        """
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
