"""Definitions that are written with no equals sign: in words, or as the caption of a brace."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..errors import Unread
from ..formulas.statements import Chain, Piece, pieces_of
from ..formulas.tree import Atom
from ..tex.document import Display
from ..tex.stream import Stream, Unbalanced
from ..tex.tokens import Token
from .names import call_of, name_of

# `N` stands for a name, `X` for any other formula with no sign, and `E` for an equation of a name.
_IN_WORDS = re.compile(
    r"(?<![^ ])((write|use) N (for|to denote)( the \w+)? X|let N (be|denote)( the \w+)? X"
    r"|denote( the \w+)? X (by|as) N|denote by N the \w+ X|N (denotes|stands for)( the \w+)? X)"
    r"(?=$| ([,;)]|and|then|where)( |$))"
    r"|(?<![^ ])(write E|E(?= to denote| for (short|brevity)))(?![^ ])"
)
_BRACES = {"\\underbrace": "_", "\\overbrace": "^"}
_NAMING = ("=", ":", "\\triangleq", "\\coloneqq", "\\eqqcolon", "\\equiv")


def _letter(piece: Piece) -> str:
    if not isinstance(piece, Chain) or piece.is_displayed or not (tree := piece.members[0].tree):
        return piece if isinstance(piece, str) else "#"
    is_named = name_of(tree) is not None
    if piece.signs:
        return "E" if is_named and [sign.text for sign in piece.signs] == ["="] else "#"
    return "N" if is_named else "X" if tree.args or call_of(tree) else "#"


def with_definitions_in_words(pieces: list[Piece]) -> list[Piece]:
    """ "Write r for a/b" as "let r := a/b"."""
    letters = list(map(_letter, pieces))
    text = " ".join(letters)
    for match in reversed(list(_IN_WORDS.finditer(text))):
        start = text.count(" ", 0, match.start())
        end = start + match[0].count(" ") + 1
        found = {letters[i]: p for i in range(start, end) if isinstance(p := pieces[i], Chain)}
        chains = [found["E"]] if "E" in found else [found["N"], found["X"]]
        members = tuple(member for chain in chains for member in chain.members)
        definition = Chain(members, (Atom(":=", chains[0].place),), is_displayed=False)
        pieces[start:end] = [definition] if letters[start] in "NE" else ["let", definition]
    return pieces


def captioned(display: Display) -> Iterator[Chain]:
    """`T := a + b` for each `\\underbrace{a + b}_{T}`."""
    stream = Stream(display.tokens)
    with suppress(Unbalanced):
        for token in stream:
            if token.text not in _BRACES:
                continue
            body = stream.argument()
            caption = stream.argument() if stream.accept(_BRACES[token.text]) else []
            name = [each for each in caption if each.text not in _NAMING]
            is_claimed = [each.text for each in caption if each.text in _NAMING] == ["="]
            if not is_claimed and (chain := _equation(name, body, token)):
                yield chain


def _equation(name: Sequence[Token], body: Sequence[Token], brace: Token) -> Chain | None:
    signs = [Token(text, brace.place) for text in ":="]
    try:
        chain, *others = pieces_of([*name, *signs, *body], is_displayed=False)
    except Unread:
        return None
    if others or not isinstance(chain, Chain) or len(chain.signs) != 1:
        return None
    left, right = (member.tree for member in chain.members)
    return chain if left and right and name_of(left) else None
