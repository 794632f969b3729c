"""Definitions and reasons that are written in words, or as the caption of a brace."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..errors import Unread
from ..formulas.signs import DEFINING
from ..formulas.statements import Chain, Piece, pieces_of
from ..formulas.tree import Atom, Node, Symbol
from ..tex.document import Display
from ..tex.stream import Stream, Unbalanced
from ..tex.tokens import Place, Token
from .names import call_of, name_of, operator_of

# `N` stands for a name, `X` for any other formula with no sign, and `E` for an equation of a name.
_IN_WORDS = re.compile(
    r"(?<![^ ])((write|use) N (for|to denote)( the \w+)? X|let N (be|denote)( the \w+)? X"
    r"|denote( the \w+)? X (by|as) N|denote by N the \w+ X|N (denotes|stands for)( the \w+)? X)"
    r"(?=$| ([,;)]|and|then|where)( |$))"
    r"|(?<![^ ])(write E|E(?= to denote| for (short|brevity)))(?![^ ])"
)
_SIGNS = {
    "\\leq": r"at most|(no|not) (larger|greater) than",
    "\\geq": r"at least|(no|not) (smaller|less) than|an? upper bound (on|of|for)",
    "<": r"(strictly )?(smaller|less) than",
    ">": r"(strictly )?(larger|greater) than",
}
_CLASSES = {"lipschitz": "lipschitz", "smoothness": "smooth", "strong convexity": "strongly convex"}
_COMPARISON = re.compile(
    rf"(?<!of )# (is|be|denotes?) ((?P<sign>{'|'.join(_SIGNS.values())})"
    rf"|(the|a) (?P<class>{'|'.join(_CLASSES)}) (constant|parameter|modulus) (of|for)) #"
    r"(?=$| ([,;)]|and|then|where|for)( |$))"
)
_BRACES = {"\\underbrace": "_", "\\overbrace": "^"}
_NAMING = ("=", ":", "\\triangleq", "\\coloneqq", "\\eqqcolon", "\\equiv")


def _letter(piece: Piece) -> str:
    if not isinstance(piece, Chain) or piece.is_displayed or not (tree := piece.members[0].tree):
        return piece if isinstance(piece, str) else "#"
    is_named = name_of(tree) is not None
    if piece.signs:
        return "E" if is_named and [sign.text for sign in piece.signs] == ["="] else "#"
    return "N" if is_named else "X" if tree.args else "#"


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


def with_bounds_in_words(pieces: list[Piece]) -> list[Piece]:
    """ "a is at most b" as `a <= b`; "L is the smoothness constant of f" as "f is L-smooth"."""
    text = " ".join(
        "#" if _is_a_term(piece) else piece if isinstance(piece, str) else "?" for piece in pieces
    )
    for match in reversed(list(_COMPARISON.finditer(text))):
        start = text.count(" ", 0, match.start())
        end = start + match[0].count(" ") + 1
        first, last = pieces[start], pieces[end - 1]
        if not (isinstance(first, Chain) and isinstance(last, Chain) and _letter(first) == "N"):
            continue
        if word := match["class"]:
            pieces[start:end] = [last, "is", first, "-", *_CLASSES[word].split()]
        else:
            sign = next(
                sign for sign, words in _SIGNS.items() if re.fullmatch(words, match["sign"])
            )
            members = (*first.members, *last.members)
            pieces[start:end] = [Chain(members, (Atom(sign, first.place),), is_displayed=False)]
    return pieces


def _is_a_term(piece: Piece) -> bool:
    return isinstance(piece, Chain) and not (piece.signs or piece.is_displayed)


def with_objectives_defined(pieces: list[Piece]) -> list[Piece]:
    """`min_x [f(x) := ...]` as "let" `f(x) := ...`, and then `min_x f(x)`."""
    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Chain):
            members = list(piece.members)
            for index, member in enumerate(members):
                if member.tree and (inner := _objective_in(member.tree)):
                    sides = tuple(member._replace(tree=side) for side in inner.args)
                    definition = Chain(sides, (Atom(":=", piece.place),), is_displayed=False)
                    result[:0] = ["let", definition, ";"]
                    problem = member.tree._replace(args=(member.tree.args[0], inner.args[0]))
                    members[index] = member._replace(tree=problem)
            piece = piece._replace(members=tuple(members))
        result.append(piece)
    return result


def _objective_in(tree: Node) -> Node | None:
    operand = tree.args[1] if operator_of(tree)[0] in ("min", "max", "inf", "argmin") else tree
    inner = (
        operand.args[0] if operand is not tree and operand.op == "fence" and operand.args else tree
    )
    is_defining = inner.op == "relation" and inner.data in ((":=",), ("=",), ("\\equiv",))
    return inner if is_defining and call_of(inner.args[0]) else None


def captioned(display: Display) -> Iterator[Chain]:
    """`T := a` for each `\\underbrace{a}_{T}`, and `a <= 0` for each `\\underbrace{a}_{\\le 0}`."""
    stream = Stream(display.tokens)
    with suppress(Unbalanced):
        for token in stream:
            if token.text in _BRACES:
                body = stream.argument()
                caption = stream.argument() if stream.accept(_BRACES[token.text]) else []
                yield from filter(None, [_statement(body, caption, token.place)])


def _statement(body: Sequence[Token], caption: Sequence[Token], place: Place) -> Chain | None:
    """A bare number or `I` may only count the terms."""
    colon, equals = Token(":", place), Token("=", place)
    said = _relation([*body, *caption])
    if said and said.signs[0].text not in DEFINING:
        return said
    named = _relation(
        [*(each for each in caption if each.text not in _NAMING), colon, equals, *body]
    )
    value = named.members[0].tree if named else None
    if value and (value.data == "0" or value.data == Symbol("I", is_bold=True)):
        return _relation([*body, equals, *caption])
    return named if value and name_of(value) else None


def _relation(tokens: Sequence[Token]) -> Chain | None:
    try:
        pieces = pieces_of(tokens, is_displayed=False)
    except Unread:
        return None
    chain = pieces[0] if len(pieces) == 1 else None
    is_one = isinstance(chain, Chain) and len(chain.signs) == 1
    return (
        chain
        if isinstance(chain, Chain) and is_one and all(m.tree for m in chain.members)
        else None
    )
