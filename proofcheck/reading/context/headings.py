"""Blocks that no environment marks: a bold "Lemma 3.", or a list of assumptions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..tex.document import Correction, Mark, Opening, Reference
from ..tex.structure import kind_of
from ..tex.tokens import Place
from .passages import Passage, Step, text_of

UNNUMBERED = "unnumbered"  # the title of an assumption that the paper does not count
_HEADING = re.compile(
    r"(?P<kind>theorem|lemma|proposition|corollary|claim|assumption|definition|proof)s?"
    r"( sketch)?( of( \w+){1,2})?(?P<number> (\d\w*|[a-z]|@))?( \( [^()]* \))?"
    r"($| :| (?=let |suppose |assume ))"
)
_BEFORE_HYPOTHESES = re.compile(
    r"\b(assume|suppose)( that)?( the following( \w+){0,4})?( :)?$"
    r"|\bfollowing (\w+ ){0,2}(assumptions?|hypotheses)\b"
    r"|\b(assume|suppose|let|impose|require)\b.* following (\w+ )?(conditions|properties)\b"
)
_BEFORE_CLAIMS = re.compile(r"\b(then|equivalent|impl(y|ies))\b")


def with_headings(steps: Sequence[Step]) -> Iterator[Step]:
    depth, kind, is_fresh = (
        0,
        "",
        True,
    )  # of environments; of the open block; at a paragraph's start
    for step in steps:
        heading = _heading(step) if isinstance(step, Passage) and is_fresh and not depth else None
        if kind and not isinstance(step, Correction) and (heading or _ends(kind, step, depth)):
            yield Mark("close", kind, step.place)
            kind = ""
        if heading:
            yield heading
            kind = heading.kind
        yield step
        if isinstance(step, Opening):
            depth, is_fresh = 0 if step.kind == "section" else depth + 1, True
        elif isinstance(step, Mark):
            depth = max(0, depth - (step.kind == "close"))
            is_fresh |= step.kind in ("paragraph", "close", "qed")
        elif isinstance(step, Passage):
            is_fresh = False


def _heading(passage: Passage) -> Opening | None:
    match = _HEADING.match(text_of(passage.pieces))
    if match is None:
        return None
    words = passage.pieces[: match[0].count(" ") + 1]
    labels = tuple(piece.label for piece in words if isinstance(piece, Reference))
    title = "" if match["number"] else UNNUMBERED
    return Opening(kind_of(match["kind"]), passage.place, 0, labels, title)


def _ends(kind: str, step: Step, depth: int) -> bool:
    if isinstance(step, Opening):
        return not depth
    end = "qed" if kind == "proof" else "paragraph"
    return isinstance(step, Mark) and step.kind == end and not depth


def with_lists_of_hypotheses(steps: Sequence[Step]) -> Iterator[Step]:
    """The items after "Suppose that:" are one assumption."""
    before, is_open = "", False
    for step in steps:
        if isinstance(step, Mark) and step.kind == "item" and not is_open:
            if _BEFORE_HYPOTHESES.search(before) and not _BEFORE_CLAIMS.search(before):
                yield Opening("assumption", step.place, title=UNNUMBERED)
                is_open = True
        elif is_open and (place := _end_of_list(step)):
            yield Mark("close", "assumption", place)
            is_open = False
        if isinstance(step, Passage):
            before = text_of(step.pieces)
        elif isinstance(step, Opening) or (
            isinstance(step, Mark) and step.kind in ("item", "list")
        ):
            before = ""
        yield step


def _end_of_list(step: Step) -> Place | None:
    is_end = isinstance(step, Mark) and step.kind in ("list", "close")
    return step.place if is_end or isinstance(step, Opening) else None
