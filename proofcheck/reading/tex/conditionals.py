"""Chooses a branch of each conditional that can be decided without typesetting."""

from __future__ import annotations

import re
from collections.abc import Callable

from .definitions import Definitions
from .macros import NO_VALUE, TRUE
from .stream import Stream, Unbalanced, plain
from .tokens import FAULT, Token

_PRIMITIVES = (
    "\\if", "\\ifx", "\\ifnum", "\\ifdim", "\\ifodd", "\\ifcase", "\\ifcat", "\\ifdefined",
    "\\ifcsname", "\\ifvmode", "\\ifhmode", "\\ifinner", "\\ifvoid", "\\ifpdf", "\\ifxetex",
    "\\ifluatex",
)  # fmt: skip
_XPARSE = re.compile(r"\\If(NoValue|Value|Boolean|Blank)(TF|T|F)")
_LONGEST_NUMBER = 9


def is_conditional(text: str, known: Definitions) -> bool:
    """Whether a `\\fi` ends it."""
    return text in _PRIMITIVES or text in known.switches or text.startswith("\\if@")


def branch(stream: Stream, command: Token, known: Definitions) -> bool:
    """Leaves the chosen branch in the stream. False if the command chooses nothing."""
    text = command.text
    if text == "\\else":
        _skip(stream, command, known)
    elif is_conditional(text, known):
        holds = _holds(stream, text, known)
        if holds is None:
            stream.put_back([_undecided(command)])
        elif not holds:
            _skip(stream, command, known)
    elif xparse := _XPARSE.fullmatch(text):
        value = stream.word()
        is_absent = value == NO_VALUE
        tests = {"NoValue": is_absent, "Value": not is_absent, "Boolean": value == TRUE}
        holds = tests.get(xparse[1], not value)
        branches = {letter: stream.argument() for letter in xparse[2]}
        stream.put_back(branches.get("T" if holds else "F", []))
    elif text in _TESTS:
        holds = _TESTS[text](stream, known)
        first, second = stream.argument(), stream.argument()
        stream.put_back(
            [_undecided(command), *first] if holds is None else first if holds else second
        )
    elif text in ("\\@ifstar", "\\@ifnextchar"):
        sought = "*" if text == "\\@ifstar" else stream.word()
        first, second = stream.argument(), stream.argument()
        holds = bool(stream.accept("*")) if text == "\\@ifstar" else stream.peek() == sought
        stream.put_back(first if holds else second)
    else:
        return text == "\\fi"
    return True


def _undecided(command: Token) -> Token:
    """Prose goes on with the first branch, but a formula is not guessed at."""
    return command._replace(text=f"{FAULT}the conditional `{command.text}`")


def _skip(stream: Stream, command: Token, known: Definitions) -> None:
    depth = 1
    for token in stream:
        depth += is_conditional(token.text, known) - (token.text == "\\fi")
        if not depth or (depth == 1 and token.text == "\\else"):
            return
    raise Unbalanced(command)


def _holds(stream: Stream, text: str, known: Definitions) -> bool | None:
    if text == "\\ifdefined":
        return _is_defined(stream.word(), known)
    if text in ("\\ifx", "\\if"):
        first, second = stream.take(), stream.take()
        if first is None or second is None:
            return None
        if text == "\\if" and "\\detokenize" in (first.text, second.text):
            return not stream.word() and bool(stream.accept("\\relax"))
        return _meaning(first.text, known) == _meaning(second.text, known)
    if text == "\\ifcat":
        kinds = [_category(stream), _category(stream)]
        return None if None in kinds else kinds[0] == kinds[1]
    if text == "\\ifnum":
        left, sign, right = _number(stream, known), stream.accept(*"<=>"), _number(stream, known)
        if left is None or sign is None or right is None:
            return None
        return {"<": left < right, "=": left == right, ">": left > right}[sign.text]
    return known.switches.get(text)


def _category(stream: Stream) -> str | None:
    """Of a letter or a command that is not expanded, as a macro for bold symbols asks."""
    is_held = bool(stream.accept("\\noexpand"))
    text = stream.word() if stream.peek() != "{" else ""
    if text.startswith("\\"):
        return "command" if is_held or text == "\\relax" else None
    return "letter" if text.isalpha() else None


def _is_defined(name: str, known: Definitions) -> bool:
    return name in known.macros and name not in known.provided


def _meaning(name: str, known: Definitions) -> tuple[bool, str]:
    if name in known.macros:
        return True, plain(known.macros[name].body)
    # A command that the paper never defines is taken to be as undefined as `\undefined`.
    return False, "" if name[1:].replace("@", "").isalpha() and name != "\\relax" else name


def _number(stream: Stream, known: Definitions) -> int | None:
    digits = ""
    if stream.peek() in known.macros:
        digits = _meaning(stream.word(), known)[1]
    else:
        while stream.peek().isdecimal() and not (digits and stream.pending[-1].is_spaced):
            digits = digits[:_LONGEST_NUMBER] + stream.word()
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_NUMBER else None


def _value(stream: Stream, known: Definitions) -> str:
    word = stream.word()
    return plain(known.macros[word].body) if word in known.macros else word


def _ifthen_test(stream: Stream, known: Definitions) -> bool | None:
    test = Stream(stream.argument())
    kind, holds = test.word(), None
    if kind == "\\equal":
        holds = _value(test, known) == _value(test, known)
    elif kind == "\\isempty":
        holds = not test.word()
    elif kind == "\\boolean":
        holds = known.switches.get(f"\\if{test.word()}")
    return None if test.peek() else holds


# Each takes its test, and two branches in braces follow.
_TESTS: dict[str, Callable[[Stream, Definitions], bool | None]] = {
    "\\ifthenelse": _ifthen_test,
    "\\ifblank": lambda stream, _: not stream.word(),
    "\\ifstrempty": lambda stream, _: not stream.word(),
    "\\ifstrequal": lambda stream, _: stream.word() == stream.word(),
    "\\ifdef": lambda stream, known: _is_defined(stream.word(), known),
    "\\@ifundefined": lambda stream, known: not _is_defined(f"\\{stream.word()}", known),
    "\\iftoggle": lambda stream, known: known.switches.get(f"\\if{stream.word()}"),
    "\\ifbool": lambda stream, known: known.switches.get(f"\\if{stream.word()}"),
}
