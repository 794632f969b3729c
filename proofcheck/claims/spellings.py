"""Names that Unicode can spell in several ways: `é` in one piece or two, and `μ` or the micro sign.

A spelling gives way to another only where it would otherwise name nothing. So a file that declares
both keeps its meaning, and a file with one spelling keeps its certificates.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection
from typing import TypeVar

from ..errors import BadInput

_ACCENTED = re.compile(r".[\u0300-\u036f\u3099\u309a]+")
_WORD = re.compile(r"\w+")
_Read = TypeVar("_Read")


def composed(text: str) -> str:
    """With each accent joined to its letter. A loose accent is never part of a name."""
    return _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)


def canonical(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}")


def as_known(name: str, known: Collection[str]) -> str:
    """The name as it is spelt among the known ones, or else as it is."""
    if name in known:
        return name
    return min((other for other in known if canonical(other) == canonical(name)), default=name)


def in_one_spelling(read: Callable[[str], _Read], text: str) -> _Read:
    """`read(text)`, or if that fails, with each name spelt as it is where it first stands."""
    try:
        return read(text)
    except BadInput as error:
        unified = _unified(composed(text))
        if unified == composed(text):
            raise
        as_written = error
    try:
        return read(unified)
    except BadInput as error:
        # If both spellings are declared, the author means two names, and the fault is elsewhere.
        is_ours = "declared twice" in str(error) or "already the name" in str(error)
        raise (as_written if is_ours else error) from None


def _unified(text: str) -> str:
    first: dict[str, str] = {}
    for word in _WORD.findall(re.sub("#.*", "", text)):
        first.setdefault(canonical(word), word)
    return _WORD.sub(lambda word: first.get(canonical(word[0]), word[0]), text)
