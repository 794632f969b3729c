"""A macro, and what one use of it comes to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .stream import Stream, plain
from .tokens import Token

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


class Parameter(NamedTuple):
    """With no field set, an ordinary argument."""

    opening: str = ""  # if it is given, the argument is optional
    closing: tuple[str, ...] = ()  # with an opening and no closing, only its presence counts
    default: tuple[Token, ...] | None = None
    environment: str = ""  # if it is given, the argument is all up to its end


class Macro(NamedTuple):
    body: list[Token]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what stands between the name of a `\def` and its first argument
    is_paired: bool = False  # it may take a star or a size first

    def used(self, stream: Stream, use: Token) -> Iterator[list[Token]]:
        """Takes the arguments, and yields the result in pieces, so that it can be cut short."""
        if self.is_paired and not stream.accept("*"):
            stream.optional()
        for text in self.prefix:
            stream.accept(text)
        arguments = {
            str(number): _argument(stream, use, parameter)
            for number, parameter in enumerate(self.parameters, 1)
        }
        body = iter(self.body)
        for token in body:
            following = next(body, token) if token.text == "#" else token
            if token.text == "#" and following.text.isdigit():
                yield arguments.get(following.text, [])
            else:
                yield [Token(following.text, use.place, token.is_spaced, following.is_final, True)]


def _contents(stream: Stream, use: Token, name: str) -> list[Token]:
    taken = stream.until(use, "\\end")
    while plain(inner := stream.argument()) != name:
        end, opening, closing = (Token(text, use.place) for text in ("\\end", "{", "}"))
        taken += [end, opening, *inner, closing, *stream.until(use, "\\end")]
    return taken


def _argument(stream: Stream, use: Token, parameter: Parameter) -> list[Token]:
    if parameter.environment:
        return _contents(stream, use, parameter.environment)
    opening = stream.accept(parameter.opening) if parameter.opening else use
    if not parameter.closing:
        if parameter.opening:
            return [Token(TRUE if opening else FALSE, use.place)]
        return stream.argument()
    if opening is None:
        default = [Token(NO_VALUE, use.place)] if parameter.default is None else parameter.default
        return [token._replace(place=use.place, is_made=True) for token in default]
    if parameter.closing == ("",):  # a script
        return stream.argument()
    argument = stream.until(opening, parameter.closing[0], may_span=False)
    for text in parameter.closing[1:]:
        stream.accept(text)
    return argument
