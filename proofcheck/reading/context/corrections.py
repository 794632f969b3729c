"""Follows the author's corrections: a hypothesis or a shape is added or dropped, or a link marked.

One that cannot be followed is an error, since the author would otherwise trust it to have been.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ...errors import BadInput, suggestion
from ..formulas.statements import Chain, Piece, display_pieces
from ..formulas.tree import Symbol, symbols
from ..tex.document import Correction
from ..tex.tokens import Place
from .asserting import Paper
from .citations import adopt
from .names import name_of
from .passages import Passage, chains_in, pieces_in
from .scope import Block

_Read = Callable[[Passage, Block], None]
_MARKS = ("skip", "check", "definition")
_VERBS = ("assume", "let", "forget", *_MARKS)
_LINE = re.compile(r"lines? (?:(\S+):)?(\d{1,9})\.?")


def _error(correction: Correction, message: str) -> BadInput:
    return BadInput(f"{correction.origin}: {message}")


def marked_links(items: Sequence[object]) -> dict[Place, str]:
    """The verb for each line whose links the author marks. Checks every correction's verb."""
    marks: dict[Place, str] = {}
    passages = [item for item in items if isinstance(item, Passage)]
    for correction in (item for item in items if isinstance(item, Correction)):
        verb = correction.verb
        if verb not in _VERBS:
            advice = suggestion(verb, _VERBS) or f"; use one of {', '.join(_VERBS)}"
            raise _error(correction, f"`{verb[:40]}` is no correction{advice}")
        if verb in _MARKS:
            places = _links_at(correction.place, passages) if correction.place else []
            if not places:
                raise _error(correction, f"`{verb}` must stand at a displayed relation")
            marks |= dict.fromkeys(places, verb)
    return marks


def _links_at(place: Place, passages: Sequence[Passage]) -> list[Place]:
    """Those of its line; inside a display, of the next line with any; before it, of all lines."""
    displays = (display for passage in passages for display in passage.displays)
    for display in displays:
        start, end = display.place, display.tokens[-1].place if display.tokens else display.place
        if start.file != place.file or end.line < place.line:
            continue
        if signs := [s.place for chain in chains_in(display_pieces(display)) for s in chain.signs]:
            if place not in signs and place.line <= start.line:
                return signs
            return [next((sign for sign in signs if sign.line >= place.line), signs[-1])]
    return []


def assume(correction: Correction, block: Block, paper: Paper, read: _Read) -> None:
    """As a sentence of the paper would. But a shape that it gives is final."""
    pieces, before = _pieces(correction, paper), block.known
    subjects = (chain.members[0].tree for chain in chains_in(pieces))
    named = {name.symbol for tree in subjects if tree and (name := name_of(tree))}
    others = {s: d for s, d in before.declarations.items() if s not in named}
    own = Block("assumption", replace(before, declarations=others))
    read(Passage(correction.origin, ["assume", *pieces], []), own)
    if own.own_doubts:
        raise _error(correction, f"this is not understood: {own.own_doubts[0].what}")
    shapes = {s: d for s, d in own.known.declarations.items() if s in named}
    others_said = (own.known.abbreviations, own.known.rules) != (before.abbreviations, before.rules)
    if not (shapes or own.own_facts or others_said):
        raise _error(correction, "no hypothesis or shape is understood in this")
    for symbol, shape in shapes.items():
        block.declare(symbol, shape._replace(is_final=True))
    for fact in own.own_facts:
        fact.is_granted = True
    adopt(block, own)


def _pieces(correction: Correction, paper: Paper) -> list[Piece]:
    pieces = pieces_in(correction.sentence)
    chains = chains_in(pieces)
    if not chains:
        raise _error(correction, f"`{correction.verb}` needs a formula, such as `$x$`")
    for member in (member for chain in chains for member in chain.members):
        if member.tree is None:
            raise _error(correction, f"this formula is not understood: {member.fault}")
    for symbol in _named(chains):
        if symbol in paper.symbols or symbol.letter in ("I", "one") or "for" in pieces:
            continue
        if symbol._replace(is_bold=not symbol.is_bold) in paper.symbols:
            how = "not bold" if symbol.is_bold else "bold"
            raise _error(correction, f"the paper's `{symbol}` is {how}; write it as the paper does")
        raise _error(correction, f"the paper has no symbol `{symbol}`")
    return pieces


def _named(chains: Sequence[Chain]) -> Iterator[Symbol]:
    """Not those of a space or a size, which the paper need not have."""
    for chain in chains:
        is_typed = bool(chain.signs) and chain.signs[0].text in ("\\in", ":")
        members = chain.members[:1] if is_typed else chain.members
        yield from symbols(*(member.tree for member in members if member.tree))


def forget(correction: Correction, block: Block, paper: Paper) -> None:
    """What one line says, or all that is said of some symbols."""
    if correction.place is None:
        raise _error(correction, "`forget` acts where it stands, so it needs a place in the text")
    if (line := _LINE.fullmatch(correction.rest)) is None:
        for chain in chains_in(_pieces(correction, paper)):
            tree = chain.members[0].tree
            if chain.signs or tree is None or (name := name_of(tree)) is None:
                raise _error(correction, "`forget` takes symbols, or a line, as in `line 12`")
            block.forget(name.symbol)
        return

    def is_there(place: Place) -> bool:
        here = correction.place.file if correction.place else ""
        is_in_file = f"/{place.file}".endswith(f"/{line[1]}") if line[1] else place.file == here
        return is_in_file and place.line == int(line[2])

    before = block.known
    block.drop(lambda fact: is_there(fact.place))
    block.settle(lambda doubt: is_there(doubt.place))
    kept = {key: each for key, each in before.abbreviations.items() if not is_there(each.place)}
    block.known = replace(block.known, abbreviations=kept)
    if block.known == before:
        raise _error(correction, f"nothing from line {line[2]} holds here")
