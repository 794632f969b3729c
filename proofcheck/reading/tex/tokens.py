"""The tokens of a paper's files, each with its place."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from ...errors import BadInput
from .. import limits

PARAGRAPH, ANNOTATION, FAULT = "\\par", "%proofcheck:", "%fault:"
_ANNOTATION = re.compile(r"[%\s]*proofcheck:(.*)", re.IGNORECASE)
_VERBATIM = re.compile(r"\\begin\s*\{(verbatim\*?|lstlisting|minted|comment)\}")
_VERB = re.compile(r"\\verb\*?([^a-zA-Z*\s]).*?\1|\\(?:url|href)\{[^{}]*\}")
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
    for number, line in enumerate(text.split("\n"), 1):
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
    walker, position = LatexWalker(f"{line.strip()} ", _NO_SPECIALS), 0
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
        if token.arg == "$$":
            yield from (Token("$", place, is_spaced), Token("$", place))
        else:
            yield Token("\\" * (token.tok == "macro") + token.arg, place, is_spaced)
        is_spaced = token.tok == "macro" and bool(token.post_space)


class Files:
    """A paper's files. None outside the main file's folder is opened."""

    def __init__(self, main: Path) -> None:
        self._folder = main.parent
        self._bytes = 0

    def find(self, name: str, suffix: str = ".tex") -> Path | None:
        """Raises `BadInput` for a file outside the folder."""
        for path in (self._folder / f"{name}{suffix}", self._folder / name):
            if not path.resolve().is_relative_to(self._folder.resolve()):
                raise BadInput(f"`{name}` is outside the paper's folder, and is not read")
            if path.is_file():
                return path
        return None

    def tokens(self, path: Path) -> Iterator[Token]:
        self._bytes += path.stat().st_size
        if self._bytes > limits.SOURCE_BYTES:
            raise BadInput(f"{path}: a paper's files have at most {limits.SOURCE_BYTES} bytes")
        return tokens_of(path.read_text("utf-8-sig", errors="replace"), path.as_posix())
