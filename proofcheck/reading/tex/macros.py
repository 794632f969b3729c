"""Expands the author's macros and environments, and follows `\\input`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import BadInput
from .. import limits
from .stream import Stream, Unbalanced, plain
from .tokens import FAULT, Files, Place, Token, tokens_of

# What common packages define, in terms that the parser knows. The author's definitions win.
_PRELUDE = Path(__file__).with_name("prelude.sty")


class Macro(NamedTuple):
    body: list[Token]
    count: int = 0
    default: list[Token] | None = None  # of an optional first argument
    delimiters: tuple[str, ...] = ()  # what ends each argument of a `\def`, after what begins them
    is_paired: bool = False  # it may take a star or a size first


class Expander:
    """Yields `\\begin{name}` and `\\end{name}` as one token each."""

    def __init__(self, main: Path) -> None:
        self.warnings: list[tuple[Place, str]] = []
        self.theorems: dict[str, str] = {}  # each environment of `\newtheorem`, with its title
        self.paths = [main]
        self._files, self._open = Files(main), [main.resolve()]
        self._macros: dict[str, Macro] = {}
        self._count = 0
        self._definers: dict[str, Callable[[Stream, Token], None]] = {
            **dict.fromkeys(_COMMANDS, self._command),
            **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), self._def),
            **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), self._environment),
            "\\let": self._let,
            "\\DeclareMathOperator": self._operator,
            "\\DeclarePairedDelimiter": self._paired,
            "\\newtheorem": self._theorem,
            "\\iffalse": self._skip_false,
        }
        list(self._expanded(tokens_of(_PRELUDE.read_text("utf-8"), "")))
        self._built_in = set(self._macros)

    def __iter__(self) -> Iterator[Token]:
        return self._expanded(self._files.tokens(self.paths[0]))

    def _expanded(self, source: Iterator[Token]) -> Iterator[Token]:
        stream, grown, use = Stream(source), 0, None
        floor = 0  # how many tokens were pending below the use that is being expanded
        for token in stream:
            if len(stream.pending) < floor or use is None or token.place != use.place:
                grown, use, floor = 0, token, len(stream.pending)
            if not token.text.startswith("\\") or len(token.text) == 1:
                yield token
                continue
            try:
                if token.text in ("\\begin", "\\end"):
                    token = token._replace(text=f"{token.text}{{{stream.word()}}}")
                if token.text in self._macros and not token.is_final:
                    grown += 1 + self._expand(stream, token)
                    if grown > limits.EXPANSION_TOKENS:
                        stream.pending = [t for t in stream.pending if not t.is_made]
                        message = f"`{token.text}` expands without end, or past"
                        yield self._fault(token, f"{message} {limits.EXPANSION_TOKENS} tokens")
                        use = None
                elif token.text in self._definers:
                    self._definers[token.text](stream, token)
                elif token.text in ("\\input", "\\include", "\\subfile", "\\usepackage"):
                    yield from self._input(stream, token)
                elif token.text == "\\endinput":
                    return
                else:
                    yield token
            except Unbalanced as error:
                yield self._fault(token._replace(place=error.place), str(error))

    def _fault(self, token: Token, message: str) -> Token:
        self.warnings.append((token.place, message))
        return token._replace(text=FAULT + message)

    def _expand(self, stream: Stream, use: Token) -> int:
        macro = self._macros[use.text]
        arguments = _arguments(stream, use, macro)
        made: list[Token] = []
        body = iter(macro.body)
        for token in body:
            following = next(body, token) if token.text == "#" else token
            if token.text == "#" and following.text.isdigit():
                made += (
                    arguments[int(following.text) - 1]
                    if following.text <= str(len(arguments))
                    else []
                )
            else:
                made.append(following._replace(place=use.place, is_made=True))
        if made:
            made[0] = made[0]._replace(is_spaced=use.is_spaced)
        stream.put_back(made)
        self._count += len(made)
        if self._count > limits.TOKENS:
            raise BadInput(f"{use.place}: the paper expands to more than {limits.TOKENS} tokens")
        return len(made)

    def _input(self, stream: Stream, command: Token) -> Iterator[Token]:
        is_package = command.text == "\\usepackage"
        stream.optional()
        names = stream.word() if stream.peek() == "{" else _bare_name(stream)
        for name in names.split(",") if is_package else [names]:
            try:
                path = self._files.find(name.strip(), ".sty" if is_package else ".tex")
            except (BadInput, OSError, ValueError) as error:
                self.warnings.append((command.place, str(error)))
                continue
            if path is None or (is_package and path.resolve() in self._open):
                if not is_package:
                    yield self._fault(command, f"`{name}` is missing, and is skipped")._replace(
                        text="\\missinginput"
                    )
                continue
            if path.resolve() in self._open or len(self._open) > limits.INPUT_DEPTH:
                fault = "inputs itself" if path.resolve() in self._open else "is nested too deep"
                raise BadInput(f"{command.place}: `{name}` {fault}")
            self.paths.append(path)
            self._open.append(path.resolve())
            tokens = self._expanded(self._files.tokens(path))
            yield from (token for token in tokens if not is_package)
            self._open.pop()

    def _command(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        count, default = plain(stream.optional() or []), stream.optional()
        macro = Macro(stream.argument(), int(count) if count.isdecimal() else 0, default)
        is_kept = command.text == "\\providecommand" and name in self._macros
        if not is_kept or name in self._built_in:
            self._macros[name] = macro

    def _def(self, stream: Stream, command: Token) -> None:
        name, delimiters = stream.word(), [""]
        while stream.peek() not in ("{", ""):
            if stream.accept("#"):
                delimiters.append("")
                stream.take()
            elif (token := stream.take()) and not delimiters[-1]:
                delimiters[-1] = token.text
        self._macros[name] = Macro(stream.argument(), len(delimiters) - 1, None, tuple(delimiters))

    def _let(self, stream: Stream, command: Token) -> None:
        name = stream.word()
        stream.accept("=")
        if (other := stream.take()) is not None:
            self._macros[name] = self._macros.get(other.text) or Macro(
                [other._replace(is_final=True)]
            )

    def _operator(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        word, opening, closing = (command._replace(text=t) for t in ("\\operatorname", "{", "}"))
        self._macros[name] = Macro([word, opening, *stream.argument(), closing])

    def _paired(self, stream: Stream, command: Token) -> None:
        name, opening, closing = stream.word(), stream.argument(), stream.argument()
        left, mark, one, right = (command._replace(text=t) for t in ("\\left", "#", "1", "\\right"))
        self._macros[name] = Macro([left, *opening, mark, one, right, *closing], 1, is_paired=True)

    def _environment(self, stream: Stream, command: Token) -> None:
        name = stream.word()
        count, default = plain(stream.optional() or []), stream.optional()
        opening, closing = stream.argument(), stream.argument()
        if name != "proof":
            self._macros[f"\\begin{{{name}}}"] = Macro(
                opening, int(count) if count.isdecimal() else 0, default
            )
            self._macros[f"\\end{{{name}}}"] = Macro(closing)

    def _theorem(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        stream.optional()
        self.theorems[name] = stream.word()
        stream.optional()

    def _skip_false(self, stream: Stream, command: Token) -> None:
        depth = 1
        for token in stream:
            is_conditional = token.text.startswith("\\if") and token.text != "\\iff"
            depth += is_conditional - (token.text == "\\fi")
            if not depth or (depth == 1 and token.text == "\\else"):
                return


_COMMANDS = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand")


def _arguments(stream: Stream, use: Token, macro: Macro) -> list[list[Token]]:
    if macro.is_paired and not stream.accept("*"):
        stream.optional()
    if macro.delimiters:
        stream.accept(macro.delimiters[0] or "no token")
        return [
            stream.until(use, end, may_span=False) if end else stream.argument()
            for end in macro.delimiters[1:]
        ]
    first = [] if macro.default is None else [stream.optional()]
    given = [macro.default or [] if each is None else each for each in first]
    return given + [stream.argument() for _ in range(macro.count - len(given))]


def _bare_name(stream: Stream) -> str:
    """Of `\\input name`, which white space ends."""
    name = ""
    for token in stream:
        if name and (token.is_spaced or token.text.startswith("\\")):
            stream.put_back([token])
            break
        name += token.text
    return name
