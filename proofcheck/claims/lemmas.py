"""What a `use` may name: an earlier claim of its file, an imported one, or a textbook fact."""

from __future__ import annotations

from collections.abc import Iterable

from ..kernel.chain import LONGEST_CHAIN
from ..kernel.language.statement import Statement
from ..kernel.rules.lemmas import textbook_fact, textbook_names
from .lines import Line
from .memo import digest
from .model import Claim, Hint


class Lemmas:
    def __init__(
        self,
        names: set[str],
        chain_lengths: dict[tuple[str, str], int],
        statements: dict[tuple[tuple[str, ...], ...], Statement],
    ) -> None:
        self._names = names  # of the whole file
        self._chain_lengths = chain_lengths  # of every file, by path and name
        self._statements = statements  # likewise, by context and `show`s, where they have been read
        self._above: dict[str, Claim] = {}

    def add(self, claim: Claim, line: Line) -> None:
        """`line` is the claim's head, or the `import` that brings it."""
        first = self._above.setdefault(claim.name, claim)
        if first is not claim:
            place = f"line {first.line}" if first.path == line.path else first.place
            raise line.error(f"`{claim.name}` is already the name of a claim, at {place}")
        below = (self._chain_lengths[lemma.path, lemma.name] for lemma in claim.lemmas)
        length = self._chain_lengths[claim.path, claim.name] = 1 + max(below, default=0)
        if length > LONGEST_CHAIN:
            raise line.error(f"a chain of claims, each using the last, has at most {LONGEST_CHAIN}")

    def statement(self, name: str, use: Line) -> Statement:
        if claim := self._above.get(name):
            if claim.kind != "claim":
                raise use.error(f"`{name}` is a `{claim.kind}`; `use` takes a claim", len("use "))
            if (claim.context, claim.shows) not in self._statements:
                self._statements[claim.context, claim.shows] = Statement(claim.statement())
            return self._statements[claim.context, claim.shows]
        if name not in self._names and name in textbook_names():
            return textbook_fact(name)
        reason = "does not stand above" if name in self._names else "is no claim of this file"
        advice = "`use` takes an earlier or imported claim"
        raise use.error(f"`{name}` {reason}; {advice}", len("use "))

    def meaning(self, name: str) -> str:
        """A digest of all that decides what `statement` does."""
        claim = self._above.get(name)
        return digest(claim.kind, claim.context, claim.shows) if claim else str(name in self._names)

    def used_by(self, hints: Iterable[Hint]) -> tuple[Claim, ...]:
        names = dict.fromkeys(hint.lemma for hint in hints)
        return tuple(self._above[name] for name in names if name in self._above)
