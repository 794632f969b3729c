"""A stream of tokens, from which arguments are taken as TeX takes them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...errors import BadInput
from .. import limits
from .tokens import PARAGRAPH, Place, Token


class Unbalanced(Exception):
    def __init__(self, opening: Token) -> None:
        super().__init__(f"the `{opening.text}` on line {opening.place.line} is never closed")
        self.place: Place = opening.place


class Stream:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self._source = iter(tokens)
        self.pending: list[Token] = []  # in reverse
        self._retreated = 0

    def __iter__(self) -> Iterator[Token]:
        return iter(self.take, None)

    def take(self) -> Token | None:
        return self.pending.pop() if self.pending else next(self._source, None)

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.pending += reversed(tokens)

    def peek(self) -> str:
        if (token := self.take()) is None:
            return ""
        self.pending.append(token)
        return token.text

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.peek() in texts else None

    def retreat(self, tokens: Sequence[Token]) -> None:
        """Puts back what was searched in vain. Its limit keeps the time linear in the input."""
        self._retreated += len(tokens)
        if self._retreated > limits.SEARCHED_TOKENS:
            raise BadInput(f"{tokens[0].place}: too many braces, brackets or `$` are never closed")
        self.put_back(tokens)

    def until(self, opening: Token, closing: str, may_span: bool = True) -> list[Token]:
        """The tokens before `closing`, outside braces. If there is none, nothing is taken."""
        if opening.is_unclosed:
            raise Unbalanced(opening)
        taken: list[Token] = []
        braces: list[int] = []  # where the open ones stand
        alike: list[int] = []  # openings that would be searched from with the same result
        for token in self:
            text = token.text
            if text == closing and not braces:
                return taken
            taken.append(token)
            if text == "{":
                braces.append(len(taken) - 1)
                if token.is_unclosed:
                    alike += braces
                    break
            elif text == "}" and braces:
                braces.pop()
            elif text == "}" or (text == PARAGRAPH and not may_span):
                break
            elif text == opening.text and not braces:
                alike.append(len(taken) - 1)
        else:
            alike += braces
        for index in alike:
            taken[index] = taken[index]._replace(is_unclosed=True)
        self.retreat(taken)
        raise Unbalanced(opening)

    def argument(self) -> list[Token]:
        """One token, or what a pair of braces holds."""
        if self.peek() in ("", "}", PARAGRAPH):
            return []
        token = self.pending.pop()
        return self.until(token, "}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        opening = self.accept("[")
        return self.until(opening, "]", may_span=False) if opening else None

    def word(self) -> str:
        return plain(self.argument())


def plain(tokens: Iterable[Token]) -> str:
    return "".join(" " * token.is_spaced + token.text for token in tokens).strip()
