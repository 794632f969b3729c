"""LaTeX's escapes and accents as the characters that they stand for."""

from __future__ import annotations

import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

_MISSING = {
    "textless": "<", "textgreater": ">", "textbar": "|", "textasciicircum": "^",
    "textasciitilde": "~", "allowbreak": "", "texttt": "%s",
}  # fmt: skip
_context = get_default_latex_context_db()
_context.add_context_category(
    "missing", macros=[MacroTextSpec(*entry) for entry in _MISSING.items()], prepend=True
)
_reader = LatexNodes2Text(_context, strict_latex_spaces=True)


@lru_cache(maxsize=4096)
def plain(latex: str) -> str:
    """This also undoes the `[U+4E2D]` that stands for a character beyond pdflatex's fonts."""
    text = str(_reader.latex_to_text(latex.replace(r"\char34", '"')))
    return re.sub(r"\[U\+([0-9A-F]{4,5})\]", _character, text)


def _character(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if character.isprintable() else found[0]
