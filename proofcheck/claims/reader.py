"""Turns the lines of a file into claims, with the kernel's parser finding the errors."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..kernel.errors import InputError, KernelError
from ..kernel.shapes import shape_text
from ..kernel.statement import DECLARATIONS, Statement
from .lines import Line, logical_lines
from .model import BadInput, Claim, Hint

FILE_BYTES = 2_000_000
_CONTEXT = (*DECLARATIONS, "let", "assume")
_KINDS = ("claim", "value")
_LOCAL = ("show", "have", "source", "expect")
_VERDICTS = ("proved", "refuted", "tested", "open")
_HEADER = re.compile(r"\w+ ([^\W\d]\w*) ?: ?")
_PLAIN_LET = re.compile(r"let ([^\W\d]\w*) ?= ?")


@dataclass
class Settings:
    """The values of `--set`, and which of them have matched a `let`."""

    values: Mapping[str, str] = field(default_factory=dict)
    matched: set[str] = field(default_factory=set)
    offered: set[str] = field(default_factory=set)  # every unindented `let`, for suggestions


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
    shared = Statement()
    context: list[str] = []
    claims: dict[str, Claim] = {}
    for head, body in _paragraphs(logical_lines(text, path)):
        keyword = _keyword(head)
        if keyword in _KINDS:
            claim = _claim(head, body, Statement(parent=shared), context, group)
            if claim.name in claims:
                first = claims[claim.name].line
                raise head.error(f"`{claim.name}` is already the name of a claim, at line {first}")
            claims[claim.name] = claim
        elif keyword not in _CONTEXT:
            raise _misplaced(head)
        elif body:
            raise body[0].error("this line is indented, but belongs to no claim")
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
    known = ", ".join((*_CONTEXT, *(_LOCAL if line.is_indented else _KINDS)))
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


def _claim(head: Line, body: list[Line], local: Statement, shared: list[str], group: str) -> Claim:
    kind, header = _keyword(head), _HEADER.match(head.text)
    if not header or not header[1].isidentifier():
        raise head.error(f"write `{kind} NAME:`, with letters, digits and _ in the name")
    shows = [head.tail(header.end(), "show ")] if head.text[header.end() :] else []
    context, notes = list(shared), {}
    haves = []
    for line in body:
        keyword = _keyword(line)
        if keyword == "show":
            shows.append(line)
        elif keyword == "have":
            haves.append(line)
        elif keyword in ("source", "expect"):
            if keyword in notes:
                raise line.error(f"a claim has one `{keyword}`")
            notes[keyword] = _note(line, keyword)
        elif keyword in _CONTEXT:
            with located(line):
                local.read(line.text)
            context.append(line.text)
        else:
            raise _misplaced(line)
    if not shows:
        raise head.error(f"`{header[1]}` shows nothing; add an indented `show` line")
    _check_shows(kind, shows, local)
    for line in haves:
        with located(line.tail(4)):
            local.names.formula(line.text[4:])
    hints = tuple(Hint(line.text, line.number) for line in haves)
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
    )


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
    if not term.is_scalar:
        raise line.error(f"a value is a number, and this is {shape_text(term.shape)}", 1)
    if term.free:
        name = min(variable.data[0] for variable in term.free)
        raise line.error(f"a value is a number, and this depends on `{name}`; fix it with `let`", 1)
