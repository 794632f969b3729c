"""A paper's files. None outside the main file's folder is opened."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from pathlib import Path

from ...errors import BadInput
from ...inputs import note_input
from .. import limits
from .tokens import Token, tokens_of


class NotRead(Exception):
    """Why a file is skipped."""


class Files:
    def __init__(self, main: Path) -> None:
        self._folder = main.parent
        self._bytes = self._count = 0

    def find(self, name: str, suffix: str) -> Path | None:
        for path in (self._folder / f"{name}{suffix}", self._folder / name):
            try:
                if not path.resolve().is_relative_to(self._folder.resolve()):
                    raise NotRead(f"`{name}` is outside the paper's folder, and is not read")
                note_input(path, Path.is_file)
                if path.is_file():
                    return path
            except (OSError, ValueError, RuntimeError):  # too long, a null, or links in a loop
                raise NotRead(f"`{name[:80]}` cannot be opened, and is skipped") from None
        return None

    def tokens(self, path: Path) -> Iterator[Token]:
        note_input(path)
        return tokens_of(self.text(path), path.as_posix())

    def text(self, path: Path) -> str:
        try:
            with path.open("rb") as file:
                data = file.read(limits.SOURCE_BYTES + 1)
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}") from None
        self._bytes += len(data)
        self._count += 1
        if self._bytes > limits.SOURCE_BYTES:
            raise BadInput(f"{path}: a paper's files have at most {limits.SOURCE_BYTES} bytes")
        if self._count > limits.INPUTS:
            raise BadInput(f"{path}: a paper inputs at most {limits.INPUTS} files")
        text = decoded(data)
        if "\0" in text or text.startswith("%PDF-"):
            raise BadInput(f"{path}: this is not LaTeX source")
        return text


def decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    # Line by line, since one pasted name is often all that is not UTF-8.
    lines = []
    for line in data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("latin-1"))
    return "".join(lines)
