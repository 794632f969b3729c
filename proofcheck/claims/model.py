"""A claim as plain text, which can be sent to another process."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from ..errors import BadInput
from ..kernel.citations import Citation

__all__ = ["BadInput", "Claim", "Hint", "with_lemmas"]

_NAME = re.compile(r"[^\W\d]\w*")
_LET = re.compile(r"let\W+(\w+)")


@dataclass(frozen=True)
class Hint:
    """A `have`, `use`, `cases` or `try`. It guides the search, and is no part of the claim."""

    text: str  # the whole line
    line: int
    lemma: str | None = None  # the claim or textbook fact that a `use` names

    @property
    def is_split(self) -> bool:
        return self.text.startswith("cases")

    @property
    def relation(self) -> str:
        """Of a `have` or a `cases`."""
        return self.text.removeprefix("cases" if self.is_split else "have").strip()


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
    # The claims that its hints name. Each has its own in turn.
    lemmas: tuple[Claim, ...] = field(default=(), repr=False, compare=False)
    form: str | None = None  # what a `simplify` has been proved to equal
    notation: tuple[tuple[str, str], ...] = ()  # names, and the LaTeX that the author gave them
    # What a search gets in place of `lemmas`: by name, how to cite each, or else its verdict.
    given: Mapping[str, Citation | str] = field(default_factory=dict, repr=False, compare=False)
    tries: tuple[Hint, ...] = ()  # where to look for a counterexample
    is_lemma: bool = field(default=False, compare=False)  # another claim of the run uses it

    @property
    def key(self) -> tuple[str, str]:
        """No two claims of a run share it."""
        return self.group, self.name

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


def with_lemmas(claims: Iterable[Claim]) -> list[Claim]:
    """The claims and all that they rest on, each once and after its lemmas."""
    order: list[Claim] = []
    seen: set[int] = set()
    stack = [(claim, False) for claim in claims][::-1]
    while stack:
        claim, is_ready = stack.pop()
        if is_ready:
            order.append(claim)
        elif id(claim) not in seen:
            seen.add(id(claim))
            stack += [(claim, True), *((lemma, False) for lemma in reversed(claim.lemmas))]
    return order


@lru_cache(maxsize=100_000)  # every claim of a file asks about the same lines
def _defined_name(line: str) -> str | None:
    let = _LET.match(line)
    return let[1] if let else None
