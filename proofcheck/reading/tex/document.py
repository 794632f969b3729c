"""Groups expanded tokens into sentences, displays, and the blocks that hold them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from .macros import Expander
from .stream import Stream, Unbalanced, plain
from .tokens import ANNOTATION, FAULT, PARAGRAPH, Place, Token

_DISPLAYS = (
    "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath",
    "IEEEeqnarray", "dmath",
)  # fmt: skip
_SKIPPED = (
    "figure",
    "table",
    "tabular",
    "tikzpicture",
    "thebibliography",
    "titlepage",
    "wrapfigure",
)
_SECTIONS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection")
_REFERENCES = ("\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\labelcref")
_SILENT = re.compile(
    r"\\(cite\w*|footnote|caption|[vh]space|includegraphics|index|todo|color|rule|tag)"
)
_SENTENCE_ENDS = ("\\item", "\\State", "\\STATE", "\\;", "\\\\", "\\paragraph", "\\For", "\\FOR")
_ABBREVIATIONS = re.compile(
    r"(i\.e|e\.g|s\.t|w\.r\.t|a\.s|i\.i\.d|\b(eqs?|eqn|cf|resp|fig|al|thm|sec|[a-z]))$", re.I
)
# The kind of block that each title or environment makes.
_KINDS = {
    **dict.fromkeys(("theorem", "lemma", "proposition", "corollary", "claim", "fact"), "theorem"),
    **dict.fromkeys(("thm", "lem", "prop", "cor", "observation", "restatable"), "theorem"),
    **dict.fromkeys(("assumption", "assum", "hypothesis", "condition"), "assumption"),
    **dict.fromkeys(("definition", "defn", "def"), "definition"),
    **dict.fromkeys(("remark", "example", "exercise", "conjecture", "problem"), "remark"),
    "proof": "proof",
    "algorithm": "algorithm",
}


class Math(NamedTuple):
    """A formula inside a sentence."""

    tokens: tuple[Token, ...]


class Reference(NamedTuple):
    label: str


@dataclass
class Display:
    tokens: list[Token]
    place: Place
    fault: str = ""  # why it cannot be read at all
    before: list[Token] = field(default_factory=list)  # of the display just before it


Part: TypeAlias = "str | Math | Reference | Display"


@dataclass
class Sentence:
    """Words and marks in lower case, with the formulas among them."""

    place: Place
    parts: list[Part] = field(default_factory=list)


class Opening(NamedTuple):
    kind: str  # section, or one of `_KINDS`
    place: Place
    level: int = 0  # of a section
    references: tuple[str, ...] = ()  # in its title, such as what a proof is of


class Mark(NamedTuple):
    kind: str  # close, label, annotation, paragraph, or missing for an input that is not there
    text: str
    place: Place


Item: TypeAlias = "Sentence | Opening | Mark"


@dataclass
class Document:
    items: list[Item]
    warnings: list[tuple[Place, str]]
    paths: list[Path]
    title: str


def read_document(main: Path) -> Document:
    expander = Expander(main)
    tokens = list(expander)
    grouping = _Grouping(tokens, expander)
    grouping.run()
    return Document(grouping.items, expander.warnings, expander.paths, grouping.title)


def sentence_of(tokens: list[Token], place: Place) -> Sentence:
    """The text that stands inside a formula, as one sentence."""
    grouping = _Grouping(tokens, None)
    grouping.run()
    sentences = (item for item in grouping.items if isinstance(item, Sentence))
    return Sentence(place, [part for sentence in sentences for part in sentence.parts])


class _Grouping:
    def __init__(self, tokens: list[Token], expander: Expander | None) -> None:
        self.items: list[Item] = []
        self.title = ""
        self._theorems = expander.theorems if expander else {}
        self._warnings = expander.warnings if expander else []
        self._in_preamble = any(token.text == "\\begin{document}" for token in tokens)
        self._stream = Stream(tokens)
        self._sentence: Sentence | None = None
        self._word = ""

    def run(self) -> None:
        for token in self._stream:
            if token.text == "\\end{document}":
                break
            try:
                self._take(token)
            except Unbalanced as error:
                self._warnings.append((error.place, str(error)))
        self._end_sentence()

    def _take(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text == "\\title":
            stream.optional()
            self.title = " ".join(
                t
                for t in plain(
                    t for t in stream.argument() if len(t.text) == 1 and t.text not in "{}$"
                ).split()
            )
        elif text.startswith(ANNOTATION):
            self._mark("annotation", text.removeprefix(ANNOTATION), token, ends_sentence=False)
        elif self._in_preamble:
            self._in_preamble = text != "\\begin{document}"
        elif len(text) == 1 and text != "$":
            self._character(token)
        else:
            self._end_word(token)
            self._command(token)

    def _character(self, token: Token) -> None:
        text = token.text
        if token.is_spaced or text in "~,;:()[]-":
            self._end_word(token)
        if text in ",;:()-":
            self._add(text, token)
        elif text in ".?!" and not (text == "." and _ABBREVIATIONS.search(self._word)):
            self._end_word(token)
            self._end_sentence()
        elif text.isalnum() or text in ".'":
            self._word += text.lower()

    def _command(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text in ("$", "\\(", "\\[", "\\mathmode"):
            self._formula(token)
        elif text.startswith(("\\begin{", "\\end{")):
            self._environment(token)
        elif text in _SECTIONS:
            stream.accept("*")
            stream.optional()
            references = _references(stream.argument())
            self._end_sentence()
            self.items.append(Opening("section", token.place, _SECTIONS.index(text), references))
        elif text in _REFERENCES:
            for label in stream.word().split(","):
                self._add(Reference(label.strip()), token)
        elif text == "\\label":
            self._mark("label", stream.word(), token, ends_sentence=False)
        elif text in (PARAGRAPH, "\\missinginput"):
            # Authors often leave an empty line before a display.
            if not self._is_display_next():
                self._mark("paragraph" if text == PARAGRAPH else "missing", "", token)
        elif text in _SENTENCE_ENDS and not self._is_display_next():
            self._end_sentence()
        elif _SILENT.fullmatch(text):
            stream.accept("*")
            while stream.optional() is not None:
                pass
            stream.argument()

    def _is_display_next(self) -> bool:
        following = self._stream.peek().removeprefix("\\begin{").rstrip("*}")
        return following in (*_DISPLAYS, "\\[", PARAGRAPH)

    def _formula(self, opening: Token) -> None:
        stream = self._stream
        if opening.text == "\\mathmode":
            self._add(Math(tuple(stream.argument())), opening)
        elif opening.text == "\\[":
            self._display(opening, "\\]")
        elif opening.text == "$" and stream.accept("$"):
            self._display(opening, "$")
            stream.accept("$")
        else:
            closing = "$" if opening.text == "$" else "\\)"
            self._add(Math(tuple(stream.until(opening, closing, may_span=False))), opening)

    def _display(self, opening: Token, closing: str) -> None:
        """Its end is found whatever its braces are, so that a slip in it costs no other."""
        display, depth = Display([], opening.place), 0
        for token in self._stream:
            if token.text == closing and (
                closing != "$" or depth <= 0 or self._stream.peek() == "$"
            ):
                break
            if token.text in ("\\[", "\\end{document}", *_SECTIONS) or _is_display(token.text):
                self._stream.put_back([token])
                display.fault = f"the display on line {opening.place.line} is never closed"
                break
            depth += (token.text == "{") - (token.text == "}")
            if token.text.startswith(ANNOTATION):
                self._mark("annotation", token.text.removeprefix(ANNOTATION), token, False)
            elif token.text.startswith(FAULT):
                display.fault = token.text.removeprefix(FAULT)
            elif token.text != PARAGRAPH:
                display.tokens.append(token)
        if depth and not display.fault:
            display.fault = f"the braces of the display on line {opening.place.line} do not balance"
        if display.fault and (
            not self._warnings or display.fault not in dict(map(reversed, self._warnings))
        ):  # type: ignore[arg-type]
            self._warnings.append((opening.place, display.fault))
        self._add(display, opening)
        if _ends_in_a_stop(display.tokens):
            self._end_sentence()

    def _environment(self, token: Token) -> None:
        command, _, name = token.text[:-1].partition("{")
        plain_name, stream = name.removesuffix("*"), self._stream
        title = self._theorems.get(name, self._theorems.get(plain_name, plain_name))
        kind = _KINDS.get(title.lower(), "remark" if name in self._theorems else "")
        if command == "\\end":
            if kind:
                self._mark("close", kind, token)
        elif plain_name in _DISPLAYS:
            if plain_name in ("alignat", "IEEEeqnarray"):
                stream.argument()
            self._display(token, f"\\end{{{name}}}")
        elif plain_name in _SKIPPED:
            next((t for t in stream if t.text == f"\\end{{{name}}}"), None)
        elif kind:
            references = _references(stream.optional() or [])
            self._end_sentence()
            self.items.append(Opening(kind, token.place, 0, references))

    def _add(self, part: Part, token: Token) -> None:
        self._sentence = self._sentence or Sentence(token.place)
        self._sentence.parts.append(part)

    def _end_word(self, token: Token) -> None:
        word, self._word = self._word, ""
        if word:
            self._add(word, token)

    def _end_sentence(self) -> None:
        if self._word:
            self._end_word(Token("", self._sentence.place if self._sentence else Place("", 0)))
        if self._sentence:
            self.items.append(self._sentence)
        self._sentence = None

    def _mark(self, kind: str, text: str, token: Token, ends_sentence: bool = True) -> None:
        if ends_sentence:
            self._end_sentence()
        self.items.append(Mark(kind, text, token.place))


def _is_display(text: str) -> bool:
    return text.startswith("\\begin{") and text[7:].rstrip("*}") in _DISPLAYS


def _references(tokens: list[Token]) -> tuple[str, ...]:
    stream = Stream(tokens)
    return tuple(stream.word() for token in stream if token.text in _REFERENCES)


def _ends_in_a_stop(tokens: list[Token]) -> bool:
    text = "".join(token.text for token in tokens[-80:])
    trailing = r"(\\(label|tag\*?)\{[^{}]*\}|\\(nonumber|notag|qedhere|[,;! \\])|\\end\{\w+\}|\})*"
    return bool(re.search(rf"(?<!\\right)\.{trailing}$", text))
