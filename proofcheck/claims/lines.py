"""Splits a file into logical lines in plain spelling, remembering where each character was."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat

from .model import BadInput
from .spellings import composed

LINE_CHARACTERS = 50_000
_SPELLINGS = {
    "**": "^", "==": "=", "≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "≠": "!=",
    "−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "∞": "oo",
    "‐": "-", "‑": "-", "∗": "*", "÷": "/", "⁻ᵀ": "'^-1", "ʼ": "'",
    "ᵀ": "'", "’": "'", "‘": "'", "′": "'", "ln": "log", "tr": "trace",
    "→": "->", "⊙": ".*", "⊘": "./", "∈": "in", "∧": "and", "∨": "or",
}  # fmt: skip
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_PIECE = re.compile(
    r"(?P<comment>#.*)|(?P<space>[\s\u200b\ufeff]+)|(?P<superscript>⁻?[⁰¹²³⁴-⁹]+)"
    r"|(?P<gradient>∇\s*(?P<of>[^\W\d]\w*)\s*\()|(?<!\w)(?P<mean>[𝔼ℙ])\s*[(\[]"
    r"|(?<!\w)(?:ln|tr)(?=\s*\()|\*\*|==|⁻ᵀ|."
)
# Most lines are ASCII with single spaces and nothing to respell, and are taken whole.
_ORDINARY = re.compile(r'( *)([!"$-~]+(?: [!"$-~]+)*)( *(?:#.*)?)')
_RESPELT = re.compile(r"\*\*|==|(?:ln|tr) ?\(")
_BRACKET = re.compile(r"[][()]")
_RUNS_ON = re.compile(r"[\w.]|[\s\u200b\ufeff]*(?:\^|\*\*|[⁻⁰¹²³⁴-⁹])")  # after a superscript
_OWN_NAMES = re.compile(
    r"[\s\u200b\ufeff]*(?:let\W+\w+|(?:(?:random\s+)?sequence|function|map)\W[^#:]*)"
)
_BARE_WORD = re.compile(r"\b(?:grad|E|Pr)\b(?!\s*\()|\bnot\b|\b[𝔼ℙ]\b(?!\s*[(\[])")
_MEANS = {"𝔼": "E", "ℙ": "Pr"}
_QUOTED = re.compile(r'\s*(source|import)\s*["“”„](.*?)["“”]\s*(?:#.*)?$')
_LATEX = re.compile(r'\s*(latex\s+\w+\s*".*?")\s*(?:#.*)?$')


@dataclass
class Line:
    path: str
    is_indented: bool
    text: str = ""
    places: list[tuple[int, int]] = field(default_factory=list)  # line and column, from 1

    @property
    def number(self) -> int:
        return self.places[0][0]

    def append(self, text: str, number: int, column: int) -> None:
        if text != " " or self.text[-1:] not in ("", " "):
            self.text += text
            self.places += [(number, column)] * len(text)
        self._require_short()

    def extend(self, text: str, number: int, column: int) -> None:
        """With text that stands in the file just so, from this column on."""
        self.text += text
        self.places += zip(repeat(number), range(column, column + len(text)))
        self._require_short()

    def _require_short(self) -> None:
        if len(self.text) > LINE_CHARACTERS:
            limit = f"a line has at most {LINE_CHARACTERS} characters"
            raise self.error(f"{limit}, and it goes on while a bracket is open")

    def tail(self, start: int, prefix: str = "") -> Line:
        """The line from `start` on, behind a prefix that the author did not have to write."""
        places = self.places[start:] or self.places[-1:]
        text = prefix + self.text[start:]
        return Line(self.path, self.is_indented, text, places[:1] * len(prefix) + places)

    def error(self, message: object, position: int | None = 0) -> BadInput:
        index = position or 0
        number, column = self.places[min(index, len(self.places) - 1)]
        return BadInput(f"{self.path}:{number}:{column + (index >= len(self.places))}: {message}")


def logical_lines(text: str, path: str) -> Iterator[Line]:
    line: Line | None = None
    open_brackets: list[int] = []
    rounded: set[int] = set()  # the depths at which `𝔼[` has become `E(`
    physical = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    heads = (head[0] for raw in physical if (head := _OWN_NAMES.match(raw)))
    own_names = {n for head in heads for n in re.findall(r"\b(?:ln|tr|grad|E|Pr|𝔼|ℙ)\b", head)}
    taken = own_names.union(_BARE_WORD.findall(re.sub('[#"].*', "", text)))
    built_in = {word: "@" * (word in taken) + word for word in ("grad", "not", *_MEANS.values())}
    for number, raw in enumerate(physical, 1):
        line = line or Line(path, raw.lstrip("\u200b\ufeff")[:1].isspace())
        if not line.text and (quoted := _QUOTED.match(raw)):
            line.append(f'{quoted[1]} "{quoted[2]}"', number, len(raw) - len(raw.lstrip()) + 1)
            raw = ""
        elif not line.text and (latex := _LATEX.match(composed(raw))):
            for column, character in enumerate(latex[1], latex.start(1) + 1):
                line.append(" " if character.isspace() else character, number, column)
            raw = ""
        elif (plain := _ORDINARY.fullmatch(raw)) and not (rounded or _RESPELT.search(plain[2])):
            for found in _BRACKET.finditer(plain[2]):
                if found[0] in "([":
                    open_brackets.append(len(line.text) + found.start())
                elif open_brackets:
                    open_brackets.pop()
            line.extend(plain[2], number, plain.start(2) + 1)
            if open_brackets or plain[3]:
                line.append(" ", number, plain.end(2) + 1)
            raw = ""
        raw = composed(raw)
        for piece in _PIECE.finditer(raw):
            if piece[0] == "\x1b":  # its `[` would otherwise be reported as a bracket left open
                message = "this is a terminal's colour code; save the text without colours"
                raise BadInput(f"{path}:{number}:{piece.start() + 1}: {message}")
            if piece["gradient"]:
                word = " " * line.text[-1:].isalnum() + built_in["grad"]
                open_brackets.append(len(line.text) + len(word))
                line.append(f"{word}(", number, piece.start() + 1)
                line.append(f"{piece['of']}, ", number, piece.start("of") + 1)
                continue
            if symbol := piece["mean"]:
                word, bracket = (
                    (symbol, piece[0][-1]) if symbol in taken else (built_in[_MEANS[symbol]], "(")
                )
                line.append(word + " " * (len(piece[0]) > 2), number, piece.start() + 1)
                if bracket != piece[0][-1]:
                    rounded.add(len(open_brackets))
                open_brackets.append(len(line.text))
                line.append(bracket, number, piece.end())
                continue
            if piece[0] in ")]" and len(open_brackets) - 1 in rounded:
                if piece[0] == ")":
                    raise line.error("this `[` is closed by `)`", open_brackets[-1])
                open_brackets.pop()
                rounded.remove(len(open_brackets))
                line.append(")", number, piece.start() + 1)
                continue
            if piece[0] in "∈⊙⊘∧∨¬":  # a letter or a number must not run into it
                for text in (" ", _SPELLINGS.get(piece[0], built_in["not"]), " "):
                    line.append(text, number, piece.start() + 1)
                continue
            if piece[0] in "([":
                open_brackets.append(len(line.text))
            elif piece[0] in ")]" and open_brackets:
                open_brackets.pop()
            line.append(
                piece[0] if piece[0] in own_names else _plain(piece), number, piece.start() + 1
            )
            is_raised = piece.lastgroup == "superscript" or piece[0] == "⁻ᵀ"
            if is_raised and _RUNS_ON.match(raw, piece.end()):
                message = "what follows would join this exponent; bracket the power, or write `*`"
                raise line.error(message, len(line.text) - 1)
        if open_brackets:
            line.append(" ", number, len(raw) + 1)
            continue
        line.text = line.text.rstrip(" ")
        del line.places[len(line.text) :]
        if line.text:
            yield line
        line = None
    if line is not None:
        raise line.error("this bracket is never closed", open_brackets[0])


def _plain(piece: re.Match[str]) -> str:
    if piece.lastgroup == "superscript":
        return "^" + piece[0].translate(_SUPERSCRIPTS)
    return " " if piece.lastgroup else _SPELLINGS.get(piece[0], piece[0])
