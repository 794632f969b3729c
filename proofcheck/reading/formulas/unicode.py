"""Mathematics that is typed in Unicode, as the commands that it stands for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from ..tex.tokens import Token

_SIGNS = {
    "≤": "leq", "⩽": "leq", "≥": "geq", "⩾": "geq", "≠": "neq", "≈": "approx", "≡": "equiv",
    "⪯": "preceq", "≼": "preceq", "⪰": "succeq", "≽": "succeq", "≺": "prec", "≻": "succ",
    "∈": "in", "∉": "notin", "⊂": "subset", "⊆": "subseteq", "∼": "sim", "→": "to",
    "←": "leftarrow", "⇒": "implies", "⟹": "implies", "⇔": "iff", "∀": "forall", "∃": "exists",
    "∇": "nabla", "∂": "partial", "∑": "sum", "∏": "prod", "∫": "int", "√": "sqrt", "∞": "infty",
    "·": "cdot", "⋅": "cdot", "×": "times", "⊙": "odot", "⊗": "otimes", "∘": "circ", "±": "pm",
    "⟨": "langle", "⟩": "rangle", "‖": "|", "∥": "|", "∣": "mid", "⊤": "top", "†": "dagger",
    "…": "ldots", "⋯": "ldots", "ℓ": "ell", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil",
    "⌉": "rceil",
}  # fmt: skip
_CHARACTERS = {"−": "-", "–": "-", "∗": "*", "′": "'", "≔": ":=", "≜": ":="}
_FONTS = {"BOLD": "\\mathbf", "DOUBLE-STRUCK": "\\mathbb", "SCRIPT ": "\\mathcal"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def in_latex(tokens: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    for mark, run in groupby(tokens, _script_mark):
        spelt = [token._replace(text=text) for token in run for text in _spelt(token.text)]
        if mark:
            place = spelt[0].place
            spelt = [Token(mark, place), Token("{", place), *spelt, Token("}", place)]
        result += spelt
    return result


def _script_mark(token: Token) -> str:
    if token.text.isascii() or len(token.text) != 1:
        return ""
    return _SCRIPTS.get(unicodedata.decomposition(token.text).partition(" ")[0], "")


def _spelt(text: str) -> list[str]:
    if text.isascii() or len(text) != 1:
        return [text]
    if text in _SIGNS:
        return [f"\\{_SIGNS[text]}"]
    base, name = unicodedata.normalize("NFKC", text), unicodedata.name(text, "")
    if len(base) != 1:
        return [text]
    fonts = [font for word, font in _FONTS.items() if re.search(rf"\b{word}", name)]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(base, "")):
        letter = greek[2].lower().replace("lamda", "lambda")
        return [*fonts, f"\\{letter.capitalize() if greek[1] == 'CAPITAL' else letter}"]
    return [*fonts, *_CHARACTERS.get(base, base)]
