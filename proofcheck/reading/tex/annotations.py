"""The author's words to us, in `% proofcheck:` comments and in a side file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from ...errors import BadInput
from .files import Files, NotRead
from .tokens import Place, Token

SIDE_SUFFIX = ".proofcheck"
_PLACED = re.compile(r"at\s+(\S+):\s+(.*)", re.IGNORECASE)
_COMMANDS = re.compile(
    r"(?<![\\A-Za-z])(alpha|beta|[gG]amma|[dD]elta|(?:var)?epsilon|zeta|eta|[tT]heta|kappa"
    r"|[lL]ambda|mu|nu|xi|pi|rho|[sS]igma|tau|[pP]hi|chi|[pP]si|[oO]mega|exp|log|min|max)"
    r"(?![A-Za-z])"
)
_CALLS = {
    r"\b(smooth|strongly_convex|lipschitz)\((\S+), ?([^()]+)\)": r"\2 is \3-\1",
    r"\b(convex|differentiable|symmetric|invertible)\(([^()]+)\)": r"\2 is \1",
    r"strongly_convex": "strongly convex",
    r"\bsqrt\(([^()]*)\)": r"\\sqrt{\1}",
    r"\bnorm\(([^()]*)\)": r"\\|\1\\|",
    r"\babs\(([^()]*)\)": r"|\1|",
    r"!=": r"\\neq ",
    r"(?<![\^{])\*": r"\\cdot ",
}
_SHORT_WORDS = ("is", "be", "an", "of", "if", "by", "to", "in")


@dataclass
class Annotation:
    place: Place  # where it is written
    text: str
    at: str = ""  # the line or label that a side file gives it
    tokens: list[Token] = field(default_factory=list)  # of its statement, expanded

    @property
    def verb(self) -> str:
        return self.text.partition(" ")[0].lower().rstrip(".:")

    @property
    def rest(self) -> str:
        return self.text.partition(" ")[2].strip()


def side_annotations(main: Path, files: Files) -> Iterator[Annotation]:
    try:
        path = files.find(main.stem + SIDE_SUFFIX, "")
    except NotRead as error:
        raise BadInput(f"{main}: {error}") from None
    if path is None:
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", files.text(path)), 1):
        text = re.sub(r"^\s*%+\s*proofcheck:", "", line)  # as it is pasted from a message
        text = " ".join(re.split(r"(?<!\\)[%#]", text)[0].split())
        place = Place(path.as_posix(), number)
        if placed := _PLACED.fullmatch(text):
            yield Annotation(place, placed[2], placed[1])
        elif text:
            yield Annotation(place, text)


def as_latex(text: str) -> str:
    """A statement that was typed with no `$`, such as `f is L-smooth and eta <= 1/L`, with them."""
    if "$" in text or "\\(" in text:
        return text
    for pattern, replacement in _CALLS.items():
        text = re.sub(pattern, replacement, text)
    words = re.sub(r"-(?=smooth|strongly|[lL]ipschitz)", " -", _COMMANDS.sub(r"\\\1", text)).split()
    following = [*words[1:], ""]
    is_prose = [
        _is_word(word) or (word == "a" and _is_word(after) and before in ("is", "be"))
        for before, word, after in zip(["", *words], words, following, strict=False)
    ]
    runs = groupby(zip(words, is_prose, strict=True), key=lambda each: each[1])
    texts = ((" ".join(word for word, _ in run), is_words) for is_words, run in runs)
    return " ".join(run if is_words else f"${run}$" for run, is_words in texts)


def _is_word(text: str) -> bool:
    return text in _SHORT_WORDS or bool(re.fullmatch(r"-?[A-Za-z][a-z-]{2,}[,.]?", text))
