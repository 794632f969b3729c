"""Notation that only a whole chapter can tell.

A bold E may be a mean, `^t` a transpose, and `f'(x)` a gradient.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .tokens import Token

# The patterns see one character for each token, and no braces.
_LETTERS = {
    "\\mathbf": "𝐁", "\\|": "‖", "\\lVert": "‖", "\\langle": "‖", "\\sim": "∼", "\\top": "⊤",
    "\\nabla": "∇",
}  # fmt: skip
_UNSEEN = ("{", "}", "\\left", "\\mathmode", "\\mathop", "\\big", "\\Big", "\\,", "\\!")
_BOLD_E = re.compile("𝐁E")
_AS_A_MEAN = re.compile(r"𝐁E(_.{1,3}?)?(‖|[fF]\()|𝐁E_.{1,3}∼")
_AS_A_MATRIX = re.compile(r"𝐁E(_.)?(\^[T⊤]|=)")
_T_ABOVE = re.compile(r"(?<=[^e\d])\^t")
_AS_A_TRANSPOSE = re.compile(r"(𝐁.|[A-Z])\^t\1(?![_^])")
_AS_A_NUMBER = re.compile(r"[_^]\(?t[-+]\d|_t|\^[T⊤]|\$t[$=]")
_AS_A_GRADIENT = re.compile(r"(?:‖|(?=.'\([^()]{1,9}\)\^[T⊤]))([fF])(?:_.)?'(?:_.)?\(")


def with_usual_spellings(tokens: list[Token]) -> list[Token]:
    starts = [index for index, token in enumerate(tokens) if token.text == "\\chapter"]
    result: list[Token] = []
    for start, end in pairwise([0, *starts, len(tokens)]):
        chapter = tokens[start:end]
        changes = dict(_changes(chapter))
        for index, token in enumerate(chapter):
            result += (
                (token._replace(text=t) for t in changes[index]) if index in changes else [token]
            )
    return result


def _changes(tokens: Sequence[Token]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where a token stands, and what takes its place."""
    seen = [index for index, token in enumerate(tokens) if token.text not in _UNSEEN]
    texts = (tokens[index].text for index in seen)
    text = "".join(_LETTERS.get(each, each if len(each) == 1 else "?") for each in texts)
    if _AS_A_MEAN.search(text) and not _AS_A_MATRIX.search(text):
        yield from ((seen[match.start()], ("\\mathbb",)) for match in _BOLD_E.finditer(text))
    if _AS_A_TRANSPOSE.search(text) and not _AS_A_NUMBER.search(text):
        for index in (seen[match.end() - 1] for match in _T_ABOVE.finditer(text)):
            around = [token.text for token in tokens[index - 1 : index + 2 : 2]]
            if around[0] == "^" or around == ["{", "}"]:
                yield index, ("\\top",)
    is_nabla_free = "∇" not in text
    for letter in set(_AS_A_GRADIENT.findall(text)) if is_nabla_free else ():
        for match in re.finditer(rf"{letter}(?:_.)?('+)(?:_.)?\(", text):
            if len(match[1]) <= 2:
                yield seen[match.start()], ("\\nabla", *"^2" * (len(match[1]) - 1), letter)
                yield from ((seen[place], ()) for place in range(*match.span(1)))
