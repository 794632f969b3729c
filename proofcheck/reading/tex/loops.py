"""Unrolls the loops over letters with which a preamble defines a macro for each."""

from __future__ import annotations

from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase

from .macros import Macro
from .stream import Stream, plain
from .tokens import Token

_MOST_ITEMS, _LONGEST_BODY = 200, 500
_Items = list[list[Token]]
_Loop = tuple[str, _Items, list[Token]]  # its variable, the values of that, and its body
_ITEM = "\\@item"
_ALPHABETS = {"\\alph": ascii_lowercase, "\\Alph": ascii_uppercase}


def unrolled(stream: Stream, command: Token) -> Macro | None:
    """None for any other command, and for a loop that counts, as those of a drawing do."""
    loop = _LOOPS[command.text](stream, command) if command.text in _LOOPS else None
    if loop is None:
        return None
    variable, items, body = loop
    is_spelt = all(len(item) < 20 and plain(item).lstrip("\\").isalpha() for item in items)
    if not is_spelt or len(items) > _MOST_ITEMS or len(body) > _LONGEST_BODY:
        return None
    values = ((token, item) for item in items for token in body)
    made = (
        each for token, item in values for each in (item if token.text == variable else [token])
    )
    return Macro([each for token in made for each in [token] * (1 + (token.text == "#"))])


def _listed(tokens: list[Token]) -> _Items:
    """What commas part, with the letters that `a,...,z` leaves out."""
    items: _Items = [[]]
    for token in tokens:
        if token.text == ",":
            items.append([])
        else:
            items[-1].append(token._replace(is_spaced=False))
    texts = list(map(plain, items))
    for index in range(min(len(items) - 2, _MOST_ITEMS), 0, -1):
        first, dots, last = texts[index - 1 : index + 2]
        if dots == "..." and len(first) == len(last) == 1 and (first + last).isascii():
            letters = map(chr, range(ord(first) + 1, ord(last)))
            items[index : index + 1] = [[tokens[0]._replace(text=each)] for each in letters]
    return [item for item in items if item]


def _foreach(stream: Stream, command: Token) -> _Loop | None:
    variable = stream.word()
    if not (stream.accept("i") and stream.accept("n") and stream.peek() == "{"):
        return None
    items = _listed(stream.argument())
    return (variable, items, stream.argument()) if stream.peek() == "{" else None


def _for(stream: Stream, command: Token) -> _Loop | None:
    variable = stream.word()
    if not (stream.accept(":") and stream.accept("=")):
        return None
    values = [t for t in stream.until(command, "\\do", may_span=False) if t.text not in "{}"]
    items = _listed(values) if command.text == "\\@for" else [[value] for value in values]
    return variable, items, stream.argument()


def _handled(stream: Stream, command: Token) -> _Loop:
    texts = ("\\do", "{", _ITEM, "}")
    do, *argument = (Token(text, command.place) for text in texts)
    handler = [do] if command.text == "\\docsvlist" else stream.argument()
    return _ITEM, _listed(stream.argument()), [*handler, *argument]


def _counted(stream: Stream, command: Token) -> _Loop | None:
    """`\\forLoop{1}{26}{c}{...\\alph{c}...}`."""
    ends, _, body = (stream.word(), stream.word()), stream.word(), Stream(stream.argument())
    made: list[Token] = []
    letters = ""
    for token in body:
        if token.text in _ALPHABETS and letters in ("", _ALPHABETS[token.text]):
            letters = _ALPHABETS[token.text]
            body.argument()
            made.append(token._replace(text=_ITEM))
        elif token.text in _ALPHABETS:
            return None
        else:
            made.append(token)
    items = [[command._replace(text=letter)] for letter in letters]
    return (_ITEM, items, made) if ends == ("1", "26") else None


_LOOPS: dict[str, Callable[[Stream, Token], _Loop | None]] = {
    "\\foreach": _foreach,
    "\\forLoop": _counted,
    **dict.fromkeys(("\\@for", "\\@tfor"), _for),
    **dict.fromkeys(("\\forcsvlist", "\\docsvlist"), _handled),
}
