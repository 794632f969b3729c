"""The tokens of a paper's files, each with its place."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

PARAGRAPH, ANNOTATION, FAULT = "\\par", "%proofcheck:", "%fault:"
MISSING = "\\missinginput"  # in place of a file that is not read
_ANNOTATION = re.compile(r"[%\s]*proofcheck:(.*)", re.IGNORECASE)
_VERBATIM = re.compile(r"\\begin\s*\{(verbatim\*?|lstlisting|minted|comment)\}")
_VERB = re.compile(r"\\verb\*?([^a-zA-Z*\s]).{0,300}?\1|\\(?:url|href)\{[^{}]*\}")
_INTERNAL = re.compile(r"\\([a-zA-Z]*@[a-zA-Z@]+)")  # a name after `\makeatletter`
_NO_SPECIALS = LatexContextDb()


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """A character, a command with its backslash, or an `ANNOTATION` or `FAULT` with its text."""

    text: str
    place: Place
    is_spaced: bool = False  # whether white space stands before it
    is_final: bool = False  # a built-in command, whatever its name has come to mean
    is_made: bool = False  # it comes from the body of a macro
    is_unclosed: bool = False  # an opening whose closing has been sought in vain


def source_text(tokens: Iterable[Token]) -> str:
    """LaTeX that reads as these tokens."""
    pieces, is_after_word = [], False
    for token in tokens:
        if not token.text.startswith((ANNOTATION, FAULT)):
            is_parted = token.is_spaced or (is_after_word and token.text.isalpha())
            pieces.append(" " * is_parted + token.text)
            is_after_word = token.text.startswith("\\") and token.text[-1].isalpha()
    return "".join(pieces).strip()


def tokens_of(text: str, file: str) -> Iterator[Token]:
    is_spaced, verbatim = False, ""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        place = Place(file, number)
        if verbatim:
            verbatim = "" if f"\\end{{{verbatim}}}" in line else verbatim
        elif (begun := _VERBATIM.search(line)) and "%" not in line[: begun.start()]:
            verbatim = "" if f"\\end{{{begun[1]}}}" in line else begun[1]
        elif not line.strip():
            yield Token(PARAGRAPH, place)
        else:
            is_spaced = yield from _line_tokens(_VERB.sub(" ", line), place, is_spaced)


def _line_tokens(line: str, place: Place, is_spaced: bool) -> Generator[Token, None, bool]:
    """Returns whether the line ends in white space."""
    line = f"{line.strip()} "
    walker, position = LatexWalker(line, _NO_SPECIALS), 0
    state = walker.make_parsing_state()
    while True:
        try:
            token = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return True
        position, is_spaced = token.pos + token.len, is_spaced or bool(token.pre_space)
        if token.tok == "comment":
            if annotation := _ANNOTATION.match(token.arg):
                yield Token(ANNOTATION + annotation[1].strip(), place)
            return is_spaced
        if token.tok == "macro" and (internal := _INTERNAL.match(line, token.pos)):
            position, token.arg, token.post_space = internal.end(), internal[1], ""
        if token.arg == "$$":
            yield from (Token("$", place, is_spaced), Token("$", place))
        else:
            yield Token("\\" * (token.tok == "macro") + token.arg, place, is_spaced)
        is_spaced = token.tok == "macro" and bool(token.post_space)
