"""Turns the lines of a file into claims, with the kernel's parser finding the errors."""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..inputs import note_input
from ..kernel.errors import InputError, KernelError
from ..kernel.language.shapes import shape_text
from ..kernel.language.statement import DECLARATIONS, Statement
from ..kernel.language.terms import Term, conjuncts, negation
from .advice import with_advice
from .lemmas import Lemmas
from .lines import Line, logical_lines
from .memo import Memo, digest
from .model import BadInput, Claim, Hint
from .notation import notation
from .spellings import in_one_spelling
from .tries import PartialPoint
from .uses import lemma_name, read_use

FILE_BYTES = 2_000_000
IMPORT_DEPTH = 50
MOST_SPLITS = 6  # comparisons in the `cases` of one claim
_CONTEXT = (*DECLARATIONS, "let", "assume")
_KINDS = ("claim", "value", "simplify")
_HINTS = ("have", "use", "cases")
_LOCAL = ("show", *_HINTS, "try", "source", "expect")
_VERDICTS = ("proved", "refuted", "tested", "open")
_HEADER = re.compile(r"\w+ ([^\W\d]\w*) ?: ?")
_NOT_A_LETTER = re.compile(r"\W")
_USE = re.compile(r"use (\w+)")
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
    return Reader(settings).file(path, group)


def read_text(
    text: str, path: str = "<text>", group: str = "claims", settings: Settings | None = None
) -> list[Claim]:
    return Reader(settings).text(text, path, group)


class _Shared:
    """The unindented declarations so far. The kernel reads them only when it must."""

    def __init__(self, memo: Memo) -> None:
        self.texts: list[str] = []
        self.digest = ""
        self._memo, self._statement = memo, Statement()
        self._unread: list[Line] = []

    def add(self, line: Line) -> None:
        self.texts.append(line.text)
        self._unread.append(line)
        self.digest = digest("declaration", self.digest, line.text)
        if not self._memo.get(self.digest):
            self.statement()
            self._memo.add(self.digest)

    def statement(self) -> Statement:
        for line in self._unread:
            with located(line, self._statement.names.meanings):
                self._statement.read(line.text)
        self._unread.clear()
        return self._statement


class Reader:
    """Reads each file of a run once, however many others import it.

    The kernel's parser only finds errors, and is spared a paragraph in which `memo` knows of none.
    """

    def __init__(self, settings: Settings | None = None, memo: Memo | None = None) -> None:
        self._settings, self._memo = settings or Settings(), memo or Memo()
        self._statements: dict[tuple[tuple[str, ...], ...], Statement] = {}
        self._files: dict[tuple[str, str], list[Claim] | BadInput] = {}
        self._importers: list[tuple[str, Path]] = []  # the files being read, by real path
        self._chain_lengths: dict[tuple[str, str], int] = {}

    def file(self, path: Path, paper: str | None = None) -> list[Claim]:
        """A paper's files, and those that they import, share one folder of certificates."""
        real, group = os.path.realpath(path), paper or path.stem
        if group in (".", ".."):
            raise BadInput(f"{path}: `{group}` cannot name a folder of certificates")
        if (real, group) not in self._files:
            self._importers.append((real, path))
            try:
                self._files[real, group] = self.text(_text_of(path), str(path), group, paper)
            except BadInput as error:  # its importer may be read again, in another spelling
                self._files[real, group] = error
            self._importers.pop()
        if isinstance(claims := self._files[real, group], BadInput):
            raise claims
        return claims

    def text(self, text: str, path: str, group: str, paper: str | None = None) -> list[Claim]:
        if len(text) > FILE_BYTES:
            raise BadInput(f"{path}: claim text is at most {FILE_BYTES} characters")
        return in_one_spelling(lambda spelt: self._claims(spelt, path, group, paper), text)

    def _claims(self, text: str, path: str, group: str, paper: str | None) -> list[Claim]:
        shared = _Shared(self._memo)
        symbols: dict[str, str] = {}
        claims = []
        paragraphs = _paragraphs(logical_lines(text, path))
        headers = (_HEADER.match(head.text) for head, _ in paragraphs if _keyword(head) in _KINDS)
        names = {header[1] for header in headers if header}
        lemmas = Lemmas(names, self._chain_lengths, self._statements)
        for head, body in paragraphs:
            keyword = _keyword(head)
            if keyword in _KINDS:
                claim = self._checked_claim(head, body, shared, group, lemmas)
                claims.append(replace(claim, notation=(*symbols.items(), *claim.notation)))
                lemmas.add(claims[-1], head)
            elif keyword not in (*_CONTEXT, "latex", "import"):
                raise _misplaced(head)
            elif body:
                raise body[0].error("this line is indented, but belongs to no claim")
            elif keyword == "latex":
                key = digest("notation", shared.digest, head.text)
                symbols |= notation(head, None if self._memo.get(key) else shared.statement().names)
                self._memo.add(key)
            elif keyword == "import":
                for claim in self.file(self._imported_path(head), paper):
                    lemmas.add(claim, head)
            else:
                shared.add(_with_setting(head, shared, self._settings))
        return claims

    def _checked_claim(
        self, head: Line, body: list[Line], shared: _Shared, group: str, lemmas: Lemmas
    ) -> Claim:
        texts = [line.text for line in (head, *body)]
        used = [lemmas.meaning(use[1]) for use in map(_USE.match, texts) if use]
        key = digest("claim", shared.digest, texts, used)
        if self._memo.get(key):
            return _claim(head, body, None, shared.texts, group, lemmas)
        local = Statement(parent=shared.statement())
        claim = _claim(head, body, local, shared.texts, group, lemmas)
        if claim.kind == "claim":
            self._statements[claim.context, claim.shows] = local
        self._memo.add(key)
        return claim

    def _imported_path(self, line: Line) -> Path:
        quoted = re.fullmatch('import "(.+)"', line.text)
        if not quoted:
            raise line.error('write `import "FILE.claims"`, with the path in quotes')
        path = Path(line.path).parent / quoted[1]
        if not os.path.isfile(path):
            note_input(path, os.path.isfile)
            raise line.error(f"there is no file {path}")
        real, plain = os.path.realpath(path), os.path.normpath(path)
        path = Path(plain) if os.path.realpath(plain) == real else path
        for index, (importer, _) in enumerate(self._importers):
            if importer == real:
                cycle = [*(given for _, given in self._importers[index:]), path]
                raise line.error(f"the imports form a cycle: {' imports '.join(map(str, cycle))}")
        if len(self._importers) > IMPORT_DEPTH:
            raise line.error(f"imports nest at most {IMPORT_DEPTH} deep")
        return path


def _text_of(path: Path) -> str:
    note_input(path)
    try:
        with path.open("rb") as file:
            content = file.read(FILE_BYTES + 1)
        if len(content) > FILE_BYTES:
            raise BadInput(f"{path}: a claim file is at most {FILE_BYTES} bytes")
        return content.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}:{number}: this is not UTF-8 text; save it as UTF-8") from None


@contextmanager
def located(line: Line, declared: Container[str] = ()) -> Iterator[None]:
    try:
        yield
    except KernelError as error:
        position = error.position if isinstance(error, InputError) else 0
        message = with_advice(str(error), line.text, position or 0, declared)
        raise line.error(message, position) from None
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
    return _NOT_A_LETTER.split(line.text, maxsplit=1)[0]


def _misplaced(line: Line) -> BadInput:
    keyword = _keyword(line)
    if keyword in _LOCAL:
        return line.error(f"`{keyword}` belongs to a claim: indent it under `claim NAME:`")
    if keyword in (*_KINDS, "import"):
        return line.error(f"`{keyword}` starts at the left margin")
    known = ", ".join((*_CONTEXT, "latex", *(_LOCAL if line.is_indented else ("import", *_KINDS))))
    message = f"a line starts with one of {known}; to go on with a line, bracket it"
    return line.error(with_advice(message, keyword, 0))


def _with_setting(line: Line, shared: _Shared, settings: Settings) -> Line:
    let = _PLAIN_LET.match(line.text)
    if not let:
        return line
    settings.offered.add(let[1])
    if let[1] not in settings.values:
        return line
    with located(line.tail(let.end())):
        original = shared.statement().names.term(line.text[let.end() :])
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
    head: Line,
    body: list[Line],
    local: Statement | None,
    shared: list[str],
    group: str,
    lemmas: Lemmas,
) -> Claim:
    """The kernel reads the lines into `local`, unless they are known to have no error."""
    kind, header = _keyword(head), _HEADER.match(head.text)
    if not header or not header[1].isidentifier():
        raise head.error(f"write `{kind} NAME:`, with letters, digits and _ in the name")
    shows = [head.tail(header.end(), "show ")] if head.text[header.end() :] else []
    context, notes = list(shared), {}
    hint_lines, try_lines = [], []
    symbols: dict[str, str] = {}
    for line in body:
        keyword = _keyword(line)
        if keyword == "show":
            shows.append(line)
        elif keyword in _HINTS:
            if keyword == "cases" and kind != "claim":
                raise line.error("`cases` belongs to a `claim`")
            if kind == "value":
                raise line.error(f"`{keyword}` belongs to a `claim` or a `simplify`")
            hint_lines.append(line)
        elif keyword == "try":
            if kind != "claim":
                raise line.error("`try` belongs to a `claim`")
            try_lines.append(line)
        elif keyword in ("source", "expect"):
            if keyword in notes:
                raise line.error(f"a claim has one `{keyword}`")
            notes[keyword] = _note(line, keyword)
        elif keyword == "latex":
            symbols |= notation(line, local.names if local else None)
        elif keyword in _CONTEXT:
            if local:
                with located(line, local.names.meanings):
                    local.read(line.text)
            context.append(line.text)
        else:
            raise _misplaced(line)
    if not shows:
        raise head.error(f"`{header[1]}` shows nothing; add an indented `show` line")
    if local:
        _check_shows(kind, shows, local)
        _check_splits([line for line in hint_lines if _keyword(line) == "cases"], local)
        for line in (*hint_lines, *try_lines):
            _check_hint(line, local, lemmas)
    hints = tuple(map(_hint, hint_lines))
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
        lemmas.used_by(hints),
        notation=tuple(symbols.items()),
        tries=tuple(map(_hint, try_lines)),
    )


def _hint(line: Line) -> Hint:
    return Hint(line.text, line.number, lemma_name(line.text) if _keyword(line) == "use" else None)


def _check_hint(line: Line, local: Statement, lemmas: Lemmas) -> None:
    if _keyword(line) == "try":
        with located(line, local.names.meanings):
            PartialPoint(line.text, local)
    elif _keyword(line) == "use":
        with located(line):
            read_use(line.text, lemmas.statement(lemma_name(line.text), line), local.names)
    else:
        _relation(line, local)


def _relation(hint: Line, local: Statement) -> Term:
    relation = hint.tail(len(_keyword(hint)))
    with located(relation, local.names.meanings):
        return local.names.formula(relation.text)


def _check_splits(lines: list[Line], local: Statement) -> None:
    count = 0
    for line in lines:
        parts = conjuncts(_relation(line, local))
        if not all(map(negation, parts)):
            message = "`cases` takes equations, or orders between scalars, with no `for`"
            raise line.error(message, len("cases "))
        count += len(parts)
        if count > MOST_SPLITS:
            raise line.error(f"the `cases` of a claim have at most {MOST_SPLITS} comparisons")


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
            with located(line, local.names.meanings):
                local.read(line.text)
        return
    if len(shows) > 1:
        raise shows[1].error(f"a `{kind}` shows one expression")
    line = shows[0].tail(len("show"))
    with located(line, local.names.meanings):
        term = local.names.term(line.text)
    if kind == "simplify":
        return
    if not term.is_scalar:
        raise line.error(f"a value is a number, and this is {shape_text(term.shape)}", 1)
    if term.free:
        name = min(variable.data[0] for variable in term.free)
        raise line.error(f"a value is a number, and this depends on `{name}`; fix it with `let`", 1)
