"""The commands that define macros, environments and theorems."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from .macros import Macro, Parameter
from .stream import Stream, plain
from .structure import is_kept, is_redrawn
from .tokens import PARAGRAPH, Token

_MOST_PARAMETERS = 9


class Definitions:
    def __init__(self) -> None:
        self.macros: dict[str, Macro] = {}
        self.theorems: dict[str, str] = {}  # each environment of `\newtheorem`, with its title
        self.switches: dict[str, bool] = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True}
        self.provided: set[str] = set()  # by our own files, in place of packages
        self.is_global = False  # the next definition
        self._replaced: list[dict[str, Macro]] = []  # in each open group

    def define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if is_kept(name) or is_redrawn(name, (token.text for token in macro.body)):
            return
        if self._replaced and name in self.macros and not (is_global or self.is_global):
            self._replaced[-1].setdefault(name, self.macros[name])
        self.macros[name] = macro
        self.provided.discard(name)

    def open_group(self) -> None:
        self._replaced.append({})

    def close_group(self) -> None:
        """New names outlive their group, so that a stray brace loses none."""
        if self._replaced:
            self.macros |= self._replaced.pop()

    def command(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        parameters = _parameters(stream, command)
        macro = Macro(stream.argument(), parameters)
        is_taken = name in self.macros and name not in self.provided
        if not (is_taken and command.text.lower().startswith("\\provide")):
            self.define(name, macro)

    def environment(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        parameters = _parameters(stream, command)
        self.define(f"\\begin{{{name}}}", Macro(stream.argument(), parameters))
        self.define(f"\\end{{{name}}}", Macro(stream.argument()))

    def collected(self, stream: Stream, command: Token) -> None:
        """An environment whose `\\BODY` is all that it holds."""
        name = stream.word()
        parameters = _parameters(stream, command)
        number = [Token(text, command.place) for text in f"#{len(parameters) + 1}"]
        body = [each for t in stream.argument() for each in (number if t.text == "\\BODY" else [t])]
        self.define(f"\\begin{{{name}}}", Macro(body, (*parameters, Parameter(environment=name))))

    def primitive(self, stream: Stream, command: Token) -> None:
        name = stream.word()
        delimiters: list[list[str]] = [[]]
        while stream.peek() not in ("{", "", PARAGRAPH):
            if stream.accept("#"):
                if stream.peek() != "{":
                    delimiters.append([])
                    stream.take()
            else:
                delimiters[-1].append(stream.pending.pop().text)
        prefix, *ends = map(tuple, delimiters[: _MOST_PARAMETERS + 1])
        body = stream.argument()
        if command.text in ("\\edef", "\\xdef"):  # it may extend what the name meant before
            old = self.macros.get(name, Macro([]))
            if sum(token.text == name for token in body) == 1:
                index = [token.text for token in body].index(name)
                body[index : index + 1] = old.body
        macro = Macro(body, tuple(Parameter(closing=end) for end in ends), prefix)
        self.define(name, macro, is_global=command.text in ("\\gdef", "\\xdef"))

    def let(self, stream: Stream, command: Token) -> None:
        name = stream.word()
        stream.accept("=")
        other = stream.word()
        if other in self.switches:
            self.switches[name] = self.switches[other]
        elif other in ("\\relax", "\\undefined", "\\@undefined"):
            self.macros.pop(name, None)
        elif other:
            built_in = Macro([Token(other, command.place, is_final=True)])
            self.define(name, self.macros.get(other, built_in))

    def switch(self, stream: Stream, command: Token) -> None:
        name = stream.word()
        self.switches[name] = False
        for value in ("true", "false"):
            body = [Token(text, command.place) for text in ("\\let", name, f"\\if{value}")]
            self.define(f"\\{name[3:]}{value}", Macro(body))

    def operator(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        name = stream.word()
        word, opening, closing = (Token(t, command.place) for t in ("\\operatorname", "{", "}"))
        self.define(name, Macro([word, opening, *stream.argument(), closing]))

    def paired(self, stream: Stream, command: Token) -> None:
        left, mark, one, right = (Token(t, command.place) for t in ("\\left", "#", "1", "\\right"))
        name, has_body = stream.word(), "X" in command.text
        has_ends = command.text.endswith("XPP")
        parameters = _parameters(stream, command) if has_body else (Parameter(),)
        before = stream.argument() if has_ends else []
        opening, closing = stream.argument(), stream.argument()
        after = stream.argument() if has_ends else []
        inside = stream.argument() if has_body else [mark, one]
        body = [*before, left, *opening, *inside, right, *closing, *after]
        self.define(name, Macro(body, parameters, is_paired=True))

    def theorem(self, stream: Stream, command: Token) -> None:
        stream.accept("*")
        stream.optional()
        name = stream.word()
        stream.optional()
        self.theorems[name] = stream.word()
        stream.optional()

    def declared_theorem(self, stream: Stream, command: Token) -> None:
        options = plain(stream.optional() or [])
        name = stream.word()
        options += f",{plain(stream.optional() or [])}"
        title = re.search(r"\b(?:name|title|heading) ?=([^,]*)", options)
        self.theorems[name] = title[1] if title else name


def _parameters(stream: Stream, command: Token) -> tuple[Parameter, ...]:
    if "Document" in command.text:
        return tuple(_specified(Stream(stream.argument())))[:_MOST_PARAMETERS]
    digit, default = plain(stream.optional() or []), stream.optional()
    count = int(digit) if re.fullmatch("[0-9]", digit) else 0
    if command.text.endswith("commandx"):
        defaults = dict(_keyed(default or []))
        return tuple(
            Parameter("[", ("]",), defaults[key]) if key in defaults else Parameter()
            for key in map(str, range(1, count + 1))
        )
    first = () if default is None else (Parameter("[", ("]",), tuple(default)),)
    return (*first, *(Parameter(),) * (count - len(first)))


def _keyed(tokens: list[Token]) -> Iterator[tuple[str, tuple[Token, ...]]]:
    """The defaults of `\\newcommandx`, as in `1=a, 2=`."""
    stream = Stream([*tokens, *(last._replace(text=",") for last in tokens[-1:])])
    for token in stream:
        if stream.accept("="):
            yield token.text, tuple(stream.until(token, ","))


def _specified(letters: Stream) -> Iterator[Parameter]:
    """The argument specification of `\\NewDocumentCommand`."""
    for token in letters:
        kind = token.text.lower()
        if kind == "m":
            yield Parameter()
        elif kind in ("s", "t"):
            yield Parameter("*" if kind == "s" else letters.word())
        elif kind == "e":
            yield from (Parameter(mark.text, ("",)) for mark in letters.argument())
        elif kind in ("o", "g", "d", "r"):
            ends = {"o": "[]", "g": "{}"}.get(kind) or (letters.word(), letters.word())
            default = tuple(letters.argument()) if token.text.isupper() else None
            yield Parameter(ends[0], (ends[1],), default)


_VERBS = ("New", "Renew", "Provide", "Declare")
DEFINERS: dict[str, Callable[[Definitions, Stream, Token], None]] = {
    f"\\{name}": definer
    for definer, names in (
        (Definitions.command, ("newcommand", "renewcommand", "providecommand", "newrobustcmd")),
        (Definitions.command, ("DeclareRobustCommand", *(f"{v}DocumentCommand" for v in _VERBS))),
        (Definitions.command, ("newcommandx", "renewcommandx", "renewrobustcmd")),
        (Definitions.command, tuple(f"{verb}ExpandableDocumentCommand" for verb in _VERBS)),
        (Definitions.environment, ("newenvironment", "renewenvironment")),
        (Definitions.environment, tuple(f"{verb}DocumentEnvironment" for verb in _VERBS)),
        (Definitions.collected, ("NewEnviron", "RenewEnviron")),
        (Definitions.primitive, ("def", "gdef", "edef", "xdef")),
        (Definitions.let, ("let", "LetLtxMacro", "NewCommandCopy", "RenewCommandCopy")),
        (Definitions.switch, ("newif",)),
        (Definitions.operator, ("DeclareMathOperator",)),
        (Definitions.paired, tuple(f"DeclarePairedDelimiter{end}" for end in ("", "X", "XPP"))),
        (Definitions.theorem, ("newtheorem", "spnewtheorem", "newmdtheoremenv", "newtcbtheorem")),
        (Definitions.declared_theorem, ("declaretheorem",)),
    )
    for name in names
}
