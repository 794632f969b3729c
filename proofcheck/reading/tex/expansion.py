"""Expands the author's macros and environments, and follows `\\input`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...errors import BadInput
from .. import limits
from .annotations import Annotation, as_latex, side_annotations
from .conditionals import branch
from .definitions import DEFINERS, Definitions
from .files import Files, NotRead
from .loops import unrolled
from .stream import Stream, Unbalanced, plain
from .tokens import ANNOTATION, FAULT, MISSING, Place, Token, tokens_of

_INPUTS = ("\\input", "\\include", "\\subfile")
_PACKAGES = ("\\usepackage", "\\RequirePackage")
# Papers ship copies of these, whose definitions would hide the structure that they typeset.
_LAYOUT_PACKAGES = (
    "algorithm",
    "algorithmic",
    "algorithm2e",
    "algpseudocode",
    "natbib",
    "fancyhdr",
)
_GROWTH = 20  # of the arguments of a macro that wraps much of a paper


@cache
def _own_package(name: str) -> tuple[Token, ...]:
    """What common packages define, in terms that the parser knows."""
    return tuple(tokens_of(Path(__file__).with_name(f"{name}.sty").read_text("utf-8"), ""))


@dataclass
class _Use:
    """A command in the source, with all that it has come to so far."""

    blamed: Token  # the last macro that the source itself names
    floor: int = limits.TOKENS  # how many pending tokens are not its own
    allowance: int = limits.EXPANSION_TOKENS


class Expander:
    """Yields `\\begin{name}` and `\\end{name}` as one token each."""

    def __init__(self, main: Path) -> None:
        self.warnings: list[tuple[Place, str]] = []
        self.paths = [main]
        self.definitions = Definitions()
        self._files, self._open = Files(main), [main.resolve()]
        self._count = 0
        self._failures: Counter[str] = Counter()
        self._packages: set[str] = set()
        self._provide("prelude")
        self.annotations: list[Annotation] = []  # an `ANNOTATION` token gives its index here
        self.side_annotations = list(side_annotations(main, self._files))
        self._waiting = list(self.side_annotations)  # for all the paper's macros to be defined
        self._is_in_preamble = False

    def __iter__(self) -> Iterator[Token]:
        yield from self._expanded(self._files.tokens(self.paths[0]))
        self._expand_annotations()

    def _annotation(self, token: Token) -> Token:
        text = " ".join(token.text.removeprefix(ANNOTATION).split())
        self.annotations.append(annotation := Annotation(token.place, text))
        if self._is_in_preamble:
            self._waiting.append(annotation)
        else:
            self._expand_annotation(annotation)
        return token._replace(text=f"{ANNOTATION}{len(self.annotations) - 1}")

    def _expand_annotations(self) -> None:
        while self._waiting:
            self._expand_annotation(self._waiting.pop())

    def _expand_annotation(self, annotation: Annotation) -> None:
        """It may use the paper's macros, but neither define any nor input a file."""
        source = tokens_of(as_latex(annotation.rest.partition("%")[0]), "")
        tokens = [token._replace(place=annotation.place) for token in source]
        if barred := [t.text for t in tokens if t.text in (*DEFINERS, *_INPUTS, *_PACKAGES)]:
            raise BadInput(f"{annotation.place}: a correction cannot use `{barred[0]}`")
        annotation.tokens = list(self._expanded(iter(tokens)))

    def _provide(self, package: str) -> None:
        """The author's definitions win, and change none of the built-in commands that these use."""
        known = self.definitions
        authors = {name: m for name, m in known.macros.items() if name not in known.provided}
        list(self._expanded(iter(_own_package(package))))
        known.provided = known.macros.keys() - authors.keys()
        for name in known.provided:
            macro = known.macros[name]
            body = [
                t if t.text in known.provided else t._replace(is_final=True) for t in macro.body
            ]
            known.macros[name] = macro._replace(body=body)
        known.macros |= authors

    def _expanded(self, source: Iterator[Token]) -> Iterator[Token]:
        stream, use = Stream(source), None
        for token in stream:
            if use and len(stream.pending) < use.floor:
                use = None
            if len(token.text) > 1 and token.text[0] == "\\":
                if token.text == "\\endinput":
                    return
                use = use or _Use(token)
                try:
                    yield from self._command(stream, token, use)
                except Unbalanced as error:
                    yield self._fault(Token("", error.place), str(error))
            elif token.text.startswith(ANNOTATION):
                yield self._annotation(token)
            else:
                self._note_group(token.text)
                yield token
            if use and len(stream.pending) <= use.floor:
                use = None

    def _command(self, stream: Stream, token: Token, use: _Use) -> Iterator[Token]:
        if token.text in ("\\begin", "\\end"):
            token = token._replace(text=f"{token.text}{{{stream.word()}}}")
        if token.text in ("\\documentclass", "\\begin{document}"):
            self._is_in_preamble = token.text == "\\documentclass"
        elif token.text == "\\end{document}":
            self._expand_annotations()
        if token.text == "\\expandafter":
            self._expand_after(stream, use)
        elif self._expand(stream, token, use):
            return
        elif token.text == "\\global":
            self.definitions.is_global = stream.peek() in (*DEFINERS, "\\long", "\\expandafter")
        elif token.text in DEFINERS:
            DEFINERS[token.text](self.definitions, stream, token)
            self.definitions.is_global = False
        elif token.text in _INPUTS:
            name = stream.word() if stream.peek() == "{" else _bare_name(stream)
            yield from self._input(name, token)
        elif token.text in _PACKAGES:
            stream.optional()
            for name in stream.word().split(","):
                self._load(name.strip(), token)
        else:
            self._note_group(token.text)
            yield token

    def _note_group(self, text: str) -> None:
        if text.startswith(("{", "\\begin{", "\\begingroup")):
            self.definitions.open_group()
        elif text.startswith(("}", "\\end{", "\\endgroup")):
            self.definitions.close_group()

    def _fault(self, token: Token, message: str) -> Token:
        self.warnings.append((token.place, message))
        return Token(FAULT + message, token.place)

    def _expand(self, stream: Stream, token: Token, use: _Use) -> bool:
        """One step, whose result is put back. False for a command that does not expand."""
        if token.text == "\\csname":
            letters = stream.until(token, "\\endcsname", may_span=False)
            macros = self.definitions.macros
            name = "".join(
                plain(macros[t.text].body) if t.text in macros else t.text for t in letters
            )
            stream.put_back([token._replace(text=f"\\{name}", is_final=False)])
            return True
        macro = None if token.is_final else self.definitions.macros.get(token.text)
        macro = macro or unrolled(stream, token)
        if macro is None:
            return branch(stream, token, self.definitions)
        if not token.is_made:
            use.blamed = token
        made: list[Token] = []
        is_first = use.floor == limits.TOKENS
        for piece in macro.used(stream, token):
            made += piece
            if is_first and len(piece) > 1:
                use.allowance, is_first = use.allowance + _GROWTH * len(piece), False
            if len(made) > use.allowance:
                break
        cost = 1 + max(len(made), len(macro.body))
        use.floor = min(use.floor, len(stream.pending))
        use.allowance -= cost
        self._count += cost
        if self._count > limits.TOKENS:
            raise BadInput(f"{token.place}: the paper expands to more than {limits.TOKENS} tokens")
        if use.allowance < 0:
            self._give_up(stream, use)
        elif made:
            stream.put_back([made[0]._replace(is_spaced=token.is_spaced), *made[1:]])
        return True

    def _give_up(self, stream: Stream, use: _Use) -> None:
        """Later uses fail at once, as soon as an argument cannot be the cause."""
        name, macros = use.blamed.text, self.definitions.macros
        message = f"`{name}` expands without end, or past {limits.EXPANSION_TOKENS} tokens"
        fault = self._fault(use.blamed, message)
        stream.pending[use.floor :] = [fault]
        self._failures[name] += 1
        if name in macros and self._failures[name] > len(macros[name].parameters):
            macros[name] = macros[name]._replace(body=[fault])

    def _expand_after(self, stream: Stream, use: _Use) -> None:
        held = [stream.take()]
        while stream.accept("\\expandafter"):
            held.append(stream.take())
        if (token := stream.take()) and not self._expand(stream, token, use):
            stream.put_back([token])
        stream.put_back([each for each in held if each])

    def _input(self, name: str, command: Token) -> Iterator[Token]:
        try:
            path = self._files.find(self._spelt_out(name), ".tex")
            if path is None:
                raise NotRead(f"`{name}` is missing, and is skipped")
        except NotRead as error:
            self.warnings.append((command.place, str(error)))
            yield Token(MISSING, command.place)
            return
        if path.resolve() in self._open:
            raise BadInput(f"{command.place}: `{name}` inputs itself")
        # A subfile is a document of its own, whose end is not the paper's.
        is_whole = command.text == "\\subfile"
        for token in self._file(path, command):
            if not (is_whole and token.text.endswith("{document}")):
                yield token

    def _spelt_out(self, name: str) -> str:
        """With the macro that a path may begin with."""
        folder, slash, rest = name.partition("/")
        macro = self.definitions.macros.get(folder.strip())
        return (plain(macro.body) + slash + rest if macro else name).strip('"')

    def _load(self, name: str, command: Token) -> None:
        if name in self._packages:
            return
        self._packages.add(name)
        if name == "physics":
            self._provide(name)
        elif name not in _LAYOUT_PACKAGES:
            try:
                path = self._files.find(f"{name}.sty", "")
            except NotRead as error:
                self.warnings.append((command.place, str(error)))
                return
            if path:
                list(self._file(path, command))

    def _file(self, path: Path, command: Token) -> Iterator[Token]:
        if len(self._open) > limits.INPUT_DEPTH:
            raise BadInput(f"{command.place}: inputs nest at most {limits.INPUT_DEPTH} deep")
        self.paths += [path] * (path not in self.paths)
        self._open.append(path.resolve())
        yield from self._expanded(self._files.tokens(path))
        self._open.pop()


def _bare_name(stream: Stream) -> str:
    """Of `\\input name`, which white space ends."""
    letters: list[str] = []
    for token in stream:
        if len(token.text) > 1 or (letters and token.is_spaced):
            stream.put_back([token])
            break
        letters.append(token.text)
    return "".join(letters)
