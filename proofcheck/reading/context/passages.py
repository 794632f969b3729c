"""Sentences as lists of words and chains, with their shorthand written out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ..formulas.indices import is_index
from ..formulas.parser import DOTS
from ..formulas.statements import Chain, Member, Piece, display_pieces, words_of
from ..formulas.tree import Node, Symbol
from ..tex.document import Correction, Display, Item, Mark, Opening, Sentence
from ..tex.tokens import Place
from .cues import is_range
from .names import Name, name_of, node_of
from .notation import with_bounds_in_words, with_definitions_in_words, with_objectives_defined
from .wording import in_usual_words

_UP_TO = ("to", "through", "until")
_EXPLAINING = re.compile(
    r"(here|where)\b|(\S+ ){0,4}(in)?equalit(y|ies) |(in |for )?(step )?\( \S+ \) "
    r"|(\S+ )?the (first|second|third|last|final) (step|line)|indeed\b|we (have )?used\b"
    r"|this (uses|used|(holds|follows|is) (since|because|due))"
)


class Passage(NamedTuple):
    """A sentence, with any that only explain its display."""

    place: Place
    pieces: list[Piece]
    displays: list[Display]


Step: TypeAlias = "Passage | Opening | Mark | Correction"


def passages_of(items: Sequence[Item]) -> list[Step]:
    result: list[Step] = []
    explained: Passage | None = None
    for item in items:
        if not isinstance(item, Sentence):
            result.append(item)
            is_silent = isinstance(item, Correction) or item.kind in ("label", "paragraph")
            explained = explained if is_silent else None
            continue
        pieces = pieces_in(item)
        displays = [part for part in item.parts if isinstance(part, Display)]
        is_next = bool(result) and result[-1] is explained
        is_where = pieces[:1] in (["where"], ["here"])
        if explained and is_where and (is_next or pieces[0] == "where"):
            explained.pieces.extend([",", "where", *pieces[1:]])
            explained.displays.extend(displays)
        elif result and isinstance(last := result[-1], Passage) and _is_unfinished(last, pieces):
            last.pieces.extend(pieces)
            last.displays.extend(displays)
            explained = last if last.displays else None
        elif explained and is_next and not displays and _EXPLAINING.match(text_of(pieces)):
            explained.pieces.extend([",", "where", "because", *pieces])
        else:
            result.append(passage := Passage(item.place, pieces, displays))
            explained = passage if displays else None
    return result


def _is_unfinished(passage: Passage, following: Sequence[Piece]) -> bool:
    """ "Case 1." goes on with its formula, and "If for all x, [display]." with its "then"."""
    text = text_of(passage.pieces)
    if re.fullmatch(r"case (\S+|\( \S+ \))", text):
        return isinstance(following[0], Chain) if following else False
    is_open = text.startswith("if for ") and len(passage.displays) == 1 and " then " not in text
    return is_open and list(following[:1]) == ["then"]


def text_of(pieces: Sequence[Piece]) -> str:
    """With `#` for each formula and `@` for each reference."""
    return " ".join(
        p if isinstance(p, str) else "#" if isinstance(p, Chain) else "@" for p in pieces
    )


def chains_in(pieces: Sequence[Piece]) -> list[Chain]:
    return [piece for piece in pieces if isinstance(piece, Chain)]


def pieces_in(sentence: Sentence) -> list[Piece]:
    pieces: list[Piece] = []
    for part in sentence.parts:
        own = display_pieces(part) if isinstance(part, Display) else words_of([part])
        for piece in _with_lists_shared(list(_with_ranges_joined(own))):
            if isinstance(piece, Chain) and _is_a_bare_range(piece, pieces):
                pieces += ["for", "all"]
            pieces.append(piece)
    pieces = with_objectives_defined(_with_spans_joined(in_usual_words(pieces)))
    return with_bounds_in_words(with_definitions_in_words(pieces))


def _with_spans_joined(pieces: list[Piece]) -> list[Piece]:
    """`k = 1` "to" `N` as "for all" `k = 1, ..., N`."""
    result: list[Piece] = []
    for piece in pieces:
        back = 3 if result[-2:] == ["up", "to"] else 2
        start = result[-back] if len(result) >= back and result[-1] in _UP_TO else None
        if isinstance(start, Chain) and isinstance(piece, Chain) and (span := _span(start, piece)):
            result[-back:] = ["for", "all", span]
        else:
            result.append(piece)
    return result


def _span(start: Chain, end: Chain) -> Chain | None:
    if [sign.text for sign in start.signs] not in (["="], ["\\leftarrow"]):
        return None
    index, first, last = (member.tree for member in (*start.members, end.members[-1]))
    if not (index and first and last and index.op == "symbol" and is_index(index)):
        return None
    values = Member(start.members[1].atoms, Node("fence", (first, DOTS, last), "\\{"))
    signs = (start.signs[0]._replace(text="="),)
    return start._replace(members=(start.members[0], values), signs=signs)


def _is_a_bare_range(chain: Chain, before: Sequence[Piece]) -> bool:
    """As in `x_k = 0, k >= 1`, where no word says "for"."""
    trees = [member.tree for member in chain.members]
    if not chain.signs or not is_range(chain) or "for" in before[-3:]:
        return False
    if chain.signs[0].text == "=":
        return trees[1] is not None and DOTS in trees[1].args and trees[1].data == "\\{"
    last = before[-2] if len(before) > 1 and before[-1] == "," else None
    is_after_a_display = isinstance(last, Chain) and last.is_displayed and not is_range(last)
    has_index = any(tree and tree.op == "symbol" and tree.data.letter in "ijkt" for tree in trees)
    return is_after_a_display and has_index


def _lone(piece: Piece) -> Node | None:
    return piece.members[0].tree if isinstance(piece, Chain) and not piece.signs else None


def _with_ranges_joined(pieces: list[Piece]) -> Iterator[Piece]:
    """`i = 1, ..., n` as one chain, whose right member is a set with dots."""
    index = 0
    while index < len(pieces):
        piece, end = pieces[index], index + 1
        if isinstance(piece, Chain) and [sign.text for sign in piece.signs] == ["="]:
            left, right = (member.tree for member in piece.members)
            values = [right] if right else []
            while pieces[end : end + 1] == [","] and (value := _lone([*pieces, ""][end + 1])):
                values.append(value)
                end += 2
            flat = [f for v in values for f in (v.args if v.op == "product" else [v])]
            if left and left.op == "symbol" and DOTS in flat[1:] and is_index(flat[0]):
                ends = Member(piece.members[1].atoms, Node("fence", tuple(flat), "\\{"))
                piece = piece._replace(members=(piece.members[0], ends))
            else:
                end = index + 1
        yield piece
        index = end


def _with_lists_shared(pieces: list[Piece]) -> list[Piece]:
    """`a, b > 0` says it of each, and `x_1, ..., x_n` stands for `x_i`."""
    result: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Chain):
            piece = _as_a_term(piece, result)
            index = len(result) - 2
            while piece.signs and _name(piece) and index >= 0 and result[index + 1] == ",":
                earlier = result[index]
                if not isinstance(earlier, Chain) or earlier.signs or not _name(earlier):
                    break
                if _is_a_point(earlier) and _is_a_weight(piece):
                    break
                members = (earlier.members[0], *piece.members[1:])
                result[index] = Chain(members, piece.signs, is_displayed=False)
                index -= 2
        result.append(piece)
    return result


def _is_a_point(chain: Chain) -> bool:
    name = _name(chain)
    return name is not None and (name.symbol.is_bold or name.symbol.letter in tuple("xyzuvw"))


def _is_a_weight(chain: Chain) -> bool:
    """As the `t` of "for all x, y, t in [0, 1]" is."""
    return not _is_a_point(chain) and bool(
        (space := chain.members[1].tree) and space.op in ("fence", "number")
    )


def _name(chain: Chain) -> Name | None:
    tree = chain.members[0].tree
    return name_of(tree) if tree else None


def _as_a_term(chain: Chain, before: list[Piece]) -> Chain:
    """A whole sequence as its general term. The earlier terms of a list are taken off `before`."""
    first, name = chain.members[0], _name(chain)
    tree = first.tree
    while tree and tree.op in ("sub", "sup"):
        tree = tree.args[0]
    is_bracketed = tree and tree.data == "(" and not chain.signs and not chain.is_displayed
    if tree and tree.op == "fence" and (tree.data == "\\{" or is_bracketed) and len(tree.args) == 1:
        term = tree.args[0] if name_of(tree.args[0]) else None
    elif name and name.is_indexed and [_lone(piece) for piece in before[-2:]] == [DOTS, None]:
        del before[-2:]
        while len(before) > 1 and isinstance(last := before[-2], Chain) and not last.signs:
            if _name(last) != name:
                break
            del before[-2:]
        term = Node("sub", (node_of(name.symbol), node_of(Symbol("i"))))
    else:
        term = None
    return (
        chain._replace(members=(first._replace(tree=term), *chain.members[1:])) if term else chain
    )
