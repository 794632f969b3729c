"""Groups expanded tokens into sentences, displays, and the blocks that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ...errors import BadInput, suggestion
from . import structure
from .annotations import Annotation
from .delimiting import displayed_formula, inline_formula
from .expansion import Expander
from .spellings import with_usual_spellings
from .stream import Stream, Unbalanced, plain
from .structure import REFERENCES, SECTIONS, environment_of, kind_of, opens_a_display
from .tokens import ANNOTATION, FAULT, MISSING, PARAGRAPH, Place, Token

_ABBREVIATIONS = re.compile(
    r"(i\.e|e\.g|s\.t|w\.r\.t|a\.s|i\.i\.d|\b(eqs?|eqn|cf|resp|fig|al|thm|sec|[a-z]))$"
)
_FINAL_STOP = re.compile(
    r"(?<!\\right)(?<!\\)([.,])"
    r"(\\(label|tag\*?)\{[^{}]*\}|\\(nonumber|notag|qedhere|[,;! \\])|\\end\{\w+\}|\})*$"
)
_LONGEST_WORD = 60
_CITING = ("by", "from", "using", "applying")  # what follows is a reason
# Other words between two displays may give the second a subject of its own.
_CONTINUING = ("and", "continuing", "further", ",")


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
    kind: str  # section, or a `structure.kind_of`
    place: Place
    level: int = 0  # of a section
    references: tuple[str, ...] = ()  # in its title, such as what a proof is of
    title: str = ""  # of a section


class Mark(NamedTuple):
    kind: str  # close, label, paragraph, item, list (its end), qed, or missing (an input)
    text: str
    place: Place


class Correction(NamedTuple):
    """What the author tells us. It stands before the sentence that it is in."""

    verb: str
    rest: str
    sentence: Sentence  # the rest, expanded
    origin: Place  # where it is written
    place: Place | None  # where it acts; None for the whole paper


Item: TypeAlias = "Sentence | Opening | Mark | Correction"


@dataclass
class Document:
    items: list[Item]
    warnings: list[tuple[Place, str]]
    paths: list[Path]
    title: str


def read_document(main: Path) -> Document:
    """Raises `BadInput` for a cycle of inputs, and for a paper past its limits."""
    expander = Expander(main)
    tokens = with_usual_spellings(list(expander))
    grouping = _Grouping(tokens, expander.definitions.theorems, expander.annotations)
    grouping.run()
    for annotation in expander.side_annotations:
        _insert(annotation, grouping.items, expander.paths)
    warnings = list(dict.fromkeys([*expander.warnings, *grouping.warnings]))
    return Document(grouping.items, warnings, expander.paths, grouping.title)


def _correction(annotation: Annotation, place: Place | None) -> Correction:
    sentence = sentence_of(annotation.tokens, annotation.place)
    return Correction(annotation.verb, annotation.rest, sentence, annotation.place, place)


def _insert(annotation: Annotation, items: list[Item], paths: Sequence[Path]) -> None:
    """A line of the side file, as if it were a comment at its place."""
    if not annotation.at:
        items.append(_correction(annotation, None))
        return
    place = _place_of(annotation, items, paths)
    for index, item in enumerate(items):
        if not isinstance(item, Correction) and item.place.file == place.file:
            is_sentence = isinstance(item, Sentence)
            if max(each.line for each in _places_in(item)) + is_sentence > place.line:
                items.insert(index, _correction(annotation, place))
                return
    raise BadInput(f"{annotation.place}: the paper has no text from {place} on")


def _places_in(item: Sentence | Opening | Mark) -> Iterator[Place]:
    yield item.place
    for part in item.parts if isinstance(item, Sentence) else ():
        if isinstance(part, Math | Display):
            yield from (token.place for token in part.tokens[-1:])


def _place_of(annotation: Annotation, items: Sequence[Item], paths: Sequence[Path]) -> Place:
    labels = dict(_labels(items))
    if annotation.at in labels:
        return labels[annotation.at]
    name, _, line = annotation.at.rpartition(":")
    files = [path.as_posix() for path in paths if not name or path == paths[0].parent / name]
    if not (files and line.isdecimal() and len(line) < 10):
        message = f"`{annotation.at}` is no label or line of the paper"
        raise BadInput(f"{annotation.place}: {message}{suggestion(annotation.at, labels)}")
    return Place(files[0], int(line))


def _labels(items: Sequence[Item]) -> Iterator[tuple[str, Place]]:
    for item in items:
        if isinstance(item, Mark) and item.kind == "label":
            yield item.text, item.place
        for part in item.parts if isinstance(item, Sentence) else ():
            stream = Stream(part.tokens if isinstance(part, Display) else ())
            with suppress(Unbalanced):
                yield from ((stream.word(), t.place) for t in stream if t.text == "\\label")


def sentence_of(tokens: list[Token], place: Place) -> Sentence:
    """The text that stands inside a formula, as one sentence."""
    grouping = _Grouping(tokens, {})
    grouping.run()
    sentences = (item for item in grouping.items if isinstance(item, Sentence))
    return Sentence(place, [part for sentence in sentences for part in sentence.parts])


class _Grouping:
    def __init__(
        self, tokens: list[Token], theorems: dict[str, str], annotations: Sequence[Annotation] = ()
    ) -> None:
        self._annotations = annotations
        self.items: list[Item] = []
        self.warnings: list[tuple[Place, str]] = []
        self.title = ""
        self._theorems = theorems
        self._in_preamble = any(token.text == "\\begin{document}" for token in tokens)
        self._stream = Stream(tokens)
        self._sentence: Sentence | None = None
        self._word = ""
        self._place = Place("", 0)
        self._last_display: list[Token] = []  # while a chain could go on from it
        self._shared_label: list[Token] = []  # of `subequations`, for its first display
        self._restatable: set[str] = set()  # the commands that state a theorem again
        self._restated: tuple[str, ...] = ()

    def run(self) -> None:
        for token in self._stream:
            if token.text == "\\end{document}":
                break
            try:
                self._take(token)
            except Unbalanced as error:
                self.warnings.append((error.place, str(error)))
            self._place = token.place
        self._end_sentence()

    def _take(self, token: Token) -> None:
        text = token.text
        if text == "\\title":
            self._stream.optional()
            self.title = _title(self._stream.argument())
        elif text.startswith(ANNOTATION):
            self._annotate(token)
        elif self._in_preamble:
            self._in_preamble = text != "\\begin{document}"
        elif len(text) == 1 and text != "$":
            self._character(token)
        else:
            self._end_word()
            self._command(token)

    def _character(self, token: Token) -> None:
        text = token.text
        last = self._sentence.parts[-1] if self._sentence and not self._word else None
        if text.isupper() and isinstance(last, Display) and not _ends_in(",", last.tokens):
            self._end_sentence()  # the display lacks its full stop
        if token.is_spaced or text in "~,;:()[]-":
            self._end_word()
        if text in ",;:()-":
            self._add(text, token.place)
        elif text in ".?!" and not (text == "." and _ABBREVIATIONS.search(self._word)):
            self._end_sentence()
        elif text.isalnum() or text in ".'":
            self._word = self._word[:_LONGEST_WORD] + text.lower()

    def _command(self, token: Token) -> None:
        text, stream = token.text, self._stream
        if text in ("$", "\\(", "\\[", "\\mathmode"):
            self._formula(token)
        elif environment_of(text):
            self._environment(token)
        elif text in SECTIONS:
            stream.accept("*")
            stream.optional()
            title = stream.argument()
            level = SECTIONS.index(text)
            self._open(Opening("section", token.place, level, _references(title), _title(title)))
        elif text in REFERENCES:
            stream.accept("*")
            for label in stream.word().split(","):
                self._add(Reference(label.strip()), token.place)
        elif text == "\\label":
            stream.optional()
            self.items.append(Mark("label", stream.word(), token.place))
        elif text in self._restatable:
            self._restated = (text,)
        elif text == "\\paragraph":
            self._mark("paragraph", "", token)
            stream.accept("*")
            stream.put_back([*stream.argument(), Token(".", token.place)])
        elif text == MISSING:
            self._mark("missing", "", token)
        elif structure.SILENT.fullmatch(text) or structure.TESTS.fullmatch(text):
            if text.startswith("\\cite") and self._sentence and self._sentence.parts[-1] in _CITING:
                self._add("citation", token.place)
            stream.accept("*")
            while stream.optional() is not None:
                pass
            stream.argument()
        elif not (opens_a_display(stream.peek()) or stream.peek() == PARAGRAPH):
            # Authors often leave an empty line before a display, in the middle of a sentence.
            if text == PARAGRAPH:
                self._mark("paragraph", "", token)
            elif text in ("\\KwTo", "\\TO", "\\To"):
                self._add("to", token.place)
            elif text == "\\item":
                self._mark("item", "", token)
            elif text in structure.ENDS_OF_PROOF:
                self._mark("qed", "", token)
            elif structure.SENTENCE_ENDS.fullmatch(text):
                self._end_sentence()

    def _formula(self, opening: Token) -> None:
        stream = self._stream
        if opening.text == "\\mathmode":
            self._add(Math(tuple(stream.argument())), opening.place)
        elif opening.text == "\\[":
            self._display(opening, "\\]")
        elif opening.text == "$" and stream.accept("$"):
            self._display(opening, "$")
        else:
            tokens, fault = inline_formula(stream, opening)
            tokens = _with_fonts_spread(self._without_annotations(tokens))
            if fault:
                self._warn(opening, fault, tokens)
                tokens.insert(0, Token(FAULT + fault, opening.place))
            if len(tokens) == 1 and tokens[0].text in structure.ENDS_OF_PROOF:
                self._mark("qed", "", opening)
            else:
                self._add(Math(tuple(tokens)), opening.place)

    def _display(self, opening: Token, closing: str) -> None:
        tokens, fault = displayed_formula(self._stream, opening, closing)
        if fault:
            self._warn(opening, fault, tokens)
        tokens = [t for t in self._without_annotations(tokens) if not t.text.startswith(FAULT)]
        display = Display([*self._shared_label, *tokens], opening.place, fault, self._last_display)
        self._add(display, opening.place)
        self._last_display, self._shared_label = [] if fault else tokens, []
        if _ends_in(".", tokens):
            self._end_sentence()

    def _warn(self, opening: Token, fault: str, tokens: list[Token]) -> None:
        """What failed in expansion has been reported there."""
        if not any(token.text.startswith(FAULT) for token in tokens):
            self.warnings.append((opening.place, fault))

    def _without_annotations(self, tokens: list[Token]) -> list[Token]:
        for token in tokens:
            if token.text.startswith(ANNOTATION):
                self._annotate(token)
        return [t for t in tokens if t.text != PARAGRAPH and not t.text.startswith(ANNOTATION)]

    def _environment(self, token: Token) -> None:
        name, stream = environment_of(token.text), self._stream
        closing = token.text.replace("\\begin", "\\end", 1)
        if token.text == closing:
            if kind := self._kind(name):
                self._mark("close", kind, token)
            elif name in structure.LISTS:
                self._mark("list", "", token)
        elif name in structure.DISPLAYS:
            if name in ("empheq", "dmath"):
                stream.optional()
            if name in structure.DISPLAYS_WITH_AN_ARGUMENT:
                stream.argument()
            self._display(token, closing)
        elif name in structure.SKIPPED:
            stream.until(token, closing)
        elif name == "subequations" and (label := stream.accept("\\label")):
            opening, end = (Token(brace, label.place) for brace in "{}")
            self._shared_label = [label, opening, *stream.argument(), end]
        elif kind := self._kind(name):
            self._block(token, name, kind)

    def _kind(self, name: str) -> str:
        title = self._theorems.get(name, self._theorems.get(f"{name}*"))
        return kind_of(name) if title is None else kind_of(title) or kind_of(name) or "remark"

    def _block(self, token: Token, name: str, kind: str) -> None:
        stream = self._stream
        title = stream.optional() or []
        if kind == "proof" and stream.peek() == "{" and not stream.pending[-1].is_spaced:
            title += stream.argument()
        references = _references(title) or (self._restated if kind == "proof" else ())
        self._restated = ()
        if name != "restatable":
            self._open(Opening(kind, token.place, 0, references))
            return
        kind, command = self._kind(stream.word()) or kind, f"\\{stream.word()}"
        self._theorems[name] = kind  # so that its end closes the same kind
        self._restatable.add(command)
        self._open(Opening(kind, token.place))
        self.items.append(Mark("label", command, token.place))

    def _add(self, part: Part, place: Place) -> None:
        self._sentence = self._sentence or Sentence(place)
        self._sentence.parts.append(part)
        if part not in _CONTINUING:
            self._last_display = []

    def _end_word(self) -> None:
        word, self._word = self._word, ""
        if word:
            self._add(word, self._place)

    def _end_sentence(self) -> None:
        self._end_word()
        if self._sentence:
            self.items.append(self._sentence)
        self._sentence = None

    def _open(self, opening: Opening) -> None:
        self._end_sentence()
        self._last_display = []
        self.items.append(opening)

    def _mark(self, kind: str, text: str, token: Token) -> None:
        self._end_sentence()
        self.items.append(Mark(kind, text, token.place))

    def _annotate(self, token: Token) -> None:
        index = token.text.removeprefix(ANNOTATION)
        if self._annotations and index.isdecimal():
            place = None if self._in_preamble else token.place
            self.items.append(_correction(self._annotations[int(index)], place))


def _ends_in(stop: str, tokens: Sequence[Token]) -> bool:
    match = _FINAL_STOP.search("".join(token.text for token in tokens[-80:]))
    return match is not None and match[1] == stop


def _with_fonts_spread(tokens: list[Token]) -> list[Token]:
    """`\\mathbf{x,y}` is a list of two bold symbols."""
    texts = "".join(
        {"\\mathbf": "#"}.get(t.text, t.text if len(t.text) == 1 else "x") for t in tokens
    )
    for match in reversed(list(re.finditer(r"#\{[a-zA-Z](,[a-zA-Z])+\}", texts))):
        font, _, *inside, _ = tokens[match.start() : match.end()]
        spread = ([token] if token.text == "," else [font, token] for token in inside)
        tokens[match.start() : match.end()] = [token for each in spread for token in each]
    return tokens


def _title(tokens: list[Token]) -> str:
    """Its plain text."""
    kept = (
        Token(" ", token.place) if token.text in ("\\\\", "~") else token
        for token in tokens
        if token.text == "\\\\" or (len(token.text) == 1 and token.text not in "{}$")
    )
    return " ".join(plain(kept).split())


def _references(tokens: list[Token]) -> tuple[str, ...]:
    stream = Stream(tokens)
    return tuple(stream.word() for token in stream if token.text in REFERENCES)
