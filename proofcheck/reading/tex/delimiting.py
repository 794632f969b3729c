"""Finds where a formula ends, whatever its braces are, so that a slip in it costs no other."""

from __future__ import annotations

from .stream import Stream, Unbalanced
from .structure import DISPLAYS, SECTIONS, environment_of, kind_of, opens_a_display
from .tokens import FAULT, PARAGRAPH, Token

_LONGEST_TEXT = 300  # of an inline formula, after a `$` inside its braces


def inline_formula(stream: Stream, opening: Token) -> tuple[list[Token], str]:
    """Its tokens, and what is wrong with it."""
    closing = "$" if opening.text == "$" else "\\)"
    taken: list[Token] = []
    depth, first_closing = 0, None
    for token in stream:
        is_display = token.text == "$" and token.is_spaced and _is_doubled(stream)
        is_reopened = token.text == "\\(" and depth <= 0
        if is_display or is_reopened or token.text == PARAGRAPH or _interrupts(token.text):
            stream.put_back([token])
            break
        if token.text == closing and depth <= 0:
            return taken, _unbalanced("formula", opening) if depth else _fault_among(taken)
        if first_closing is not None and len(taken) > first_closing + _LONGEST_TEXT:
            stream.put_back([token])
            break
        if token.text == closing and first_closing is None:
            first_closing = len(taken)
        depth += (token.text == "{") - (token.text == "}")
        taken.append(token)
    if first_closing is None:
        stream.retreat(taken)
        return [], str(Unbalanced(opening))
    stream.retreat(taken[first_closing + 1 :])
    return taken[:first_closing], _unbalanced("formula", opening)


def displayed_formula(stream: Stream, opening: Token, closing: str) -> tuple[list[Token], str]:
    """Its tokens, and what is wrong with it. The closing of `$$` is `$`."""
    taken: list[Token] = []
    depth = 0
    for token in stream:
        is_closing = token.text == closing
        if is_closing and closing == "$":
            is_closing = bool(stream.accept("$")) or depth <= 0
        if is_closing:
            fault = _fault_among(taken)
            return taken, fault or (_unbalanced("display", opening) if depth else "")
        if _interrupts(token.text) or (closing == "$" and token.text == PARAGRAPH):
            stream.put_back([token])
            break
        depth += (token.text == "{") - (token.text == "}")
        taken.append(token)
    end = next((i for i, token in enumerate(taken) if token.text == PARAGRAPH), len(taken))
    stream.retreat(taken[end:])
    return taken[:end], _fault_among(
        taken[:end]
    ) or f"the display on line {opening.place.line} is never closed"


def _is_doubled(stream: Stream) -> bool:
    return stream.peek() == "$" and not stream.pending[-1].is_spaced


def _interrupts(text: str) -> bool:
    """Whether it cannot stand in a formula."""
    if len(text) == 1:
        return False
    name = environment_of(text)
    is_block = name in (*DISPLAYS, "document") or bool(name and kind_of(name))
    return is_block or opens_a_display(text) or text in SECTIONS


def _unbalanced(what: str, opening: Token) -> str:
    return f"the braces of the {what} on line {opening.place.line} do not balance"


def _fault_among(tokens: list[Token]) -> str:
    return next((t.text.removeprefix(FAULT) for t in tokens if t.text.startswith(FAULT)), "")
