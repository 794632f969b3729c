"""Turns the lines of a file into claims, with the kernel's parser finding the errors."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..kernel.errors import InputError, KernelError
from ..kernel.language.shapes import shape_text
from ..kernel.language.statement import DECLARATIONS, Statement
from ..kernel.rules.lemmas import textbook_fact, textbook_names
from .lines import Line, logical_lines
from .model import BadInput, Claim, Hint
from .notation import notation
from .spellings import in_one_spelling
from .uses import lemma_name, lemma_values

FILE_BYTES = 2_000_000
MOST_LEMMAS = 200
_CONTEXT = (*DECLARATIONS, "let", "assume")
_KINDS = ("claim", "value", "simplify")
_LOCAL = ("show", "have", "use", "source", "expect")
_VERDICTS = ("proved", "refuted", "tested", "open")
_HEADER = re.compile(r"\w+ ([^\W\d]\w*) ?: ?")
_PLAIN_LET = re.compile(r"let ([^\W\d]\w*) ?= ?")


@dataclass
class Settings:
    """The values of `--set`, and which of them have matched a `let`."""

    values: Mapping[str, str] = field(default_factory=dict)
    matched: set[str] = field(default_factory=set)
    offered: set[str] = field(default_factory=set)  # every unindented `let`, for suggestions


@dataclass
class _Lemmas:
    """What a `use` may name."""

    earlier: dict[str, Claim]
    names: set[str]  # of the whole file
    bare: dict[str, Claim] = field(default_factory=dict)  # shared by all the claims that use them

    def named(self, line: Line) -> tuple[str, Statement]:
        with located(line):
            name = lemma_name(line.text)
            if name not in self.names and name in textbook_names():
                return name, textbook_fact(name)
        if name not in self.earlier:
            reason = "does not stand above" if name in self.names else "is no claim of this file"
            raise line.error(f"`{name}` {reason}; `use` takes an earlier claim", len("use "))
        if (kind := self.earlier[name].kind) != "claim":
            raise line.error(f"`{name}` is a `{kind}`; `use` takes a claim", len("use "))
        return name, Statement(self.earlier[name].statement())

    def behind(self, head: Line, hints: tuple[Hint, ...]) -> tuple[Claim, ...]:
        found: dict[str, Claim] = {}
        for lemma in (self.earlier[hint.lemma] for hint in hints if hint.lemma in self.earlier):
            found |= {deeper.name: deeper for deeper in lemma.lemmas}
            found[lemma.name] = self.bare.setdefault(lemma.name, replace(lemma, lemmas=()))
        if len(found) > MOST_LEMMAS:
            raise head.error(f"a claim rests on at most {MOST_LEMMAS} lemmas")
        return tuple(sorted(found.values(), key=lambda lemma: lemma.line))


def read_file(
    path: Path, group: str | None = None, settings: Settings | None = None
) -> list[Claim]:
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
        if len(content) > FILE_BYTES:
            raise BadInput(f"{path}: a claim file is at most {FILE_BYTES} bytes")
        text = content.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}:{number}: this is not UTF-8 text; save it as UTF-8") from None
    return read_text(text, str(path), group or path.stem, settings)


def read_text(
    text: str, path: str = "<text>", group: str = "claims", settings: Settings | None = None
) -> list[Claim]:
    if len(text) > FILE_BYTES:
        raise BadInput(f"{path}: claim text is at most {FILE_BYTES} characters")
    return in_one_spelling(lambda spelt: _claims(spelt, path, group, settings), text)


def _claims(text: str, path: str, group: str, settings: Settings | None) -> list[Claim]:
    shared = Statement()
    context: list[str] = []
    symbols: dict[str, str] = {}
    claims: dict[str, Claim] = {}
    paragraphs = _paragraphs(logical_lines(text, path))
    headers = (_HEADER.match(head.text) for head, _ in paragraphs if _keyword(head) in _KINDS)
    lemmas = _Lemmas(claims, {header[1] for header in headers if header})
    for head, body in paragraphs:
        keyword = _keyword(head)
        if keyword in _KINDS:
            claim = _claim(head, body, Statement(parent=shared), context, group, lemmas)
            if claim.name in claims:
                first = claims[claim.name].line
                raise head.error(f"`{claim.name}` is already the name of a claim, at line {first}")
            claims[claim.name] = replace(claim, notation=(*symbols.items(), *claim.notation))
        elif keyword not in (*_CONTEXT, "latex"):
            raise _misplaced(head)
        elif body:
            raise body[0].error("this line is indented, but belongs to no claim")
        elif keyword == "latex":
            symbols |= notation(head, shared.names)
        else:
            line = _with_setting(head, shared, settings or Settings())
            with located(line):
                shared.read(line.text)
            context.append(line.text)
    return list(claims.values())


@contextmanager
def located(line: Line) -> Iterator[None]:
    try:
        yield
    except KernelError as error:
        raise line.error(error, error.position if isinstance(error, InputError) else 0) from None
    except RecursionError:
        raise line.error("this line nests too deeply") from None
    except (MemoryError, OverflowError):
        raise line.error("this line is too large to read") from None


def _paragraphs(lines: Iterator[Line]) -> list[tuple[Line, list[Line]]]:
    paragraphs: list[tuple[Line, list[Line]]] = []
    for line in lines:
        if not line.is_indented:
            paragraphs.append((line, []))
        elif paragraphs:
            paragraphs[-1][1].append(line)
        else:
            raise line.error("this line is indented, but belongs to no claim")
    return paragraphs


def _keyword(line: Line) -> str:
    return re.split(r"\W", line.text, maxsplit=1)[0]


def _misplaced(line: Line) -> BadInput:
    keyword = _keyword(line)
    if keyword in _LOCAL:
        return line.error(f"`{keyword}` belongs to a claim: indent it under `claim NAME:`")
    if keyword in _KINDS:
        return line.error(f"`{keyword}` starts at the left margin")
    known = ", ".join((*_CONTEXT, "latex", *(_LOCAL if line.is_indented else _KINDS)))
    return line.error(f"a line starts with one of {known}; to go on with a line, bracket it")


def _with_setting(line: Line, shared: Statement, settings: Settings) -> Line:
    let = _PLAIN_LET.match(line.text)
    if not let:
        return line
    settings.offered.add(let[1])
    if let[1] not in settings.values:
        return line
    with located(line.tail(let.end())):
        original = shared.names.term(line.text[let.end() :])
    if original.free or not original.is_scalar:
        return line
    name, typed = let[1], settings.values[let[1]]
    try:
        text = " ".join(part.text for part in logical_lines(typed, "the value"))
        value = Statement().names.term(text)
    except (KernelError, BadInput) as error:
        raise BadInput(f"--set {name}={typed}: {error}") from None
    if not value.is_scalar:
        raise BadInput(f"--set {name}={typed}: the value must be a number")
    settings.matched.add(name)
    return Line(line.path, False, f"let {name} = {text}", line.places[:1])


def _claim(
    head: Line, body: list[Line], local: Statement, shared: list[str], group: str, lemmas: _Lemmas
) -> Claim:
    kind, header = _keyword(head), _HEADER.match(head.text)
    if not header or not header[1].isidentifier():
        raise head.error(f"write `{kind} NAME:`, with letters, digits and _ in the name")
    shows = [head.tail(header.end(), "show ")] if head.text[header.end() :] else []
    context, notes = list(shared), {}
    hint_lines = []
    symbols: dict[str, str] = {}
    for line in body:
        keyword = _keyword(line)
        if keyword == "show":
            shows.append(line)
        elif keyword in ("have", "use"):
            if kind == "value":
                raise line.error(f"`{keyword}` belongs to a `claim` or a `simplify`")
            hint_lines.append(line)
        elif keyword in ("source", "expect"):
            if keyword in notes:
                raise line.error(f"a claim has one `{keyword}`")
            notes[keyword] = _note(line, keyword)
        elif keyword == "latex":
            symbols |= notation(line, local.names)
        elif keyword in _CONTEXT:
            with located(line):
                local.read(line.text)
            context.append(line.text)
        else:
            raise _misplaced(line)
    if not shows:
        raise head.error(f"`{header[1]}` shows nothing; add an indented `show` line")
    _check_shows(kind, shows, local)
    hints = tuple(_hint(line, local, lemmas) for line in hint_lines)
    texts = tuple(line.text.removeprefix("show").strip() for line in shows)
    expected, source = notes.get("expect", "proved"), notes.get("source", "")
    return Claim(
        header[1],
        kind,
        tuple(context),
        texts,
        expected,
        source,
        group,
        head.path,
        head.number,
        hints,
        lemmas.behind(head, hints),
        notation=tuple(symbols.items()),
    )


def _hint(line: Line, local: Statement, lemmas: _Lemmas) -> Hint:
    if _keyword(line) == "have":
        relation = line.tail(len("have"))
        with located(relation):
            local.names.formula(relation.text)
        return Hint(line.text, line.number)
    name, lemma = lemmas.named(line)
    with located(line):
        lemma_values(line.text, lemma, local.names)
    return Hint(line.text, line.number, name)


def _note(line: Line, keyword: str) -> str:
    text = line.text.removeprefix(keyword).strip()
    if keyword == "expect" and text not in _VERDICTS:
        raise line.error(f"`expect` takes one of {', '.join(_VERDICTS)}", len("expect "))
    if keyword == "source" and not re.fullmatch('".*"', text):
        raise line.error('write `source "..."`, with the text in quotes')
    return text[1:-1] if keyword == "source" else text


def _check_shows(kind: str, shows: list[Line], local: Statement) -> None:
    if kind == "claim":
        for line in shows:
            with located(line):
                local.read(line.text)
        return
    if len(shows) > 1:
        raise shows[1].error(f"a `{kind}` shows one expression")
    line = shows[0].tail(len("show"))
    with located(line):
        term = local.names.term(line.text)
    if kind == "simplify":
        return
    if not term.is_scalar:
        raise line.error(f"a value is a number, and this is {shape_text(term.shape)}", 1)
    if term.free:
        name = min(variable.data[0] for variable in term.free)
        raise line.error(f"a value is a number, and this depends on `{name}`; fix it with `let`", 1)
