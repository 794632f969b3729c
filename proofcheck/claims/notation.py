"""Reads `latex NAME "..."`, the one place where an author's text is LaTeX."""

from __future__ import annotations

import re

from ..kernel.language.names import Names
from .lines import Line

_LINE = re.compile(r'latex ([^\W\d]\w*) ?"(.*\S.*)"')


def notation(line: Line, names: Names | None) -> dict[str, str]:
    """With no `names`, the line is known to be about a declared one."""
    found = _LINE.fullmatch(line.text)
    if not found:
        raise line.error(r'write `latex NAME "..."`, such as `latex Sw "\Sigma_w"`')
    if names and found[1] not in names.meanings:
        raise line.error(f"`{found[1]}` is not declared above", found.start(1))
    opened: list[int] = []
    for token in re.finditer(r"\\.|.", found[2]):
        position = found.start(2) + token.start()
        if token[0] in "$%#&\\" or not token[0].isascii():
            raise line.error(f"`{token[0]}` cannot stand in a LaTeX symbol", position)
        if token[0] == "{":
            opened.append(position)
        elif token[0] == "}":
            if not opened:
                raise line.error("this brace closes nothing", position)
            opened.pop()
    if opened:
        raise line.error("this brace is never closed", opened[0])
    return {found[1]: found[2]}
