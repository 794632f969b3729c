"""The author's text and names as LaTeX that is pure ASCII and can run no command."""

from __future__ import annotations

import re
import unicodedata

_GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ϵ": "epsilon",
    "ζ": "zeta", "η": "eta", "θ": "theta", "ϑ": "vartheta", "ι": "iota", "κ": "kappa",
    "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma",
    "τ": "tau", "υ": "upsilon", "φ": "varphi", "ϕ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
    "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma",
    "Υ": "Upsilon", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega", "ℓ": "ell",
}  # fmt: skip
_LETTERS = {
    **_GREEK,
    **{name: name for name in _GREEK.values()},
    **{"lam": "lambda", "Lam": "Lambda", "eps": "varepsilon", "sig": "sigma", "µ": "mu"},
}
_SIGNS = {
    "≤": "le", "≥": "ge", "≠": "ne", "×": "times", "·": "cdot", "∞": "infty", "→": "to",
    "±": "pm", "≈": "approx", "∈": "in", "∇": "nabla",
}  # fmt: skip
_CHARACTERS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"$\\{name}$" for character, name in (_GREEK | _SIGNS).items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "`": "{}`{}", "-": "-{}", "[": "{[}", "]": "{]}", "–": "--{}", "—": "---{}", "−": "$-$",
    "‘": "{}`", "’": "'", "“": "{}``", "”": "''", "§": r"\S{}", "…": r"\dots{}", "ß": r"\ss{}",
    "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "œ": r"\oe{}",
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c",
}  # fmt: skip
_UNBROKEN = 20  # characters; a longer word may break anywhere
_DECORATED = re.compile(r"(.+?)_?(bar|hat|tilde|star)")


def escaped(text: str) -> str:
    """Text for a paragraph. A character that pdflatex's fonts lack shows as its code point."""
    words = (list(map(_character, word)) for word in unicodedata.normalize("NFC", text).split())
    return " ".join(map(_breakable, words))


def _breakable(word: list[str]) -> str:
    """The widest letters of a heading fill a line after 26, and a code point takes four."""
    length = sum(4 if "U+" in character else 1 for character in word)
    return (r"\allowbreak{}" * (length > _UNBROKEN)).join(word)


def _character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character.isascii() and character.isprintable():
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


class Symbols:
    """The symbol of each name in one claim. Two names never share one."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}
        self._given: dict[str, str] = {}

    def give(self, name: str, latex: str) -> None:
        """Braces keep a power off the symbol's own superscript."""
        self._given[name] = f"{{{latex}}}" if re.search(r"[\^']|^\[", latex) else latex
        self._owners.setdefault(self._given[name], name)

    def __getitem__(self, name: str) -> str:
        symbol = self._given.get(name) or _symbol(name)
        return symbol if self._owners.setdefault(symbol, name) == name else _verbatim(name)


def _verbatim(name: str) -> str:
    pieces = (name[start : start + _UNBROKEN] for start in range(0, len(name), _UNBROKEN))
    return r"\allowbreak ".join(rf"\text{{\ttfamily {escaped(piece)}}}" for piece in pieces)


def _symbol(name: str) -> str:
    if len(name) > _UNBROKEN:
        return _verbatim(name)
    if letter := _letter(name):
        return letter
    split = re.fullmatch(r"([^_]+)_(.+)", name) or re.fullmatch(r"(\D+)([0-9]+)", name)
    split = split or re.fullmatch(r"([A-Z])([a-z])", name)
    if not split:
        return _word(name)
    indices = ",".join(_index(part) for part in split[2].split("_"))
    return f"{_letter(split[1]) or _word(split[1])}_{{{indices}}}"


def _index(part: str) -> str:
    return part if re.fullmatch("[0-9]*", part) else _symbol(part)


def _letter(name: str) -> str | None:
    if name in _LETTERS:
        return f"\\{_LETTERS[name]}"
    if re.fullmatch("[A-Za-z]", name):
        return name
    if (decorated := _DECORATED.fullmatch(name)) and (base := _letter(decorated[1])):
        return f"{{{base}^{{\\star}}}}" if decorated[2] == "star" else f"\\{decorated[2]}{{{base}}}"
    return None


def _word(name: str) -> str:
    return rf"\mathrm{{{name}}}" if re.fullmatch("[A-Za-z0-9]+", name) else _verbatim(name)
