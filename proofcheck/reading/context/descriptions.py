"""What the words round a symbol say of it, as in "let f be a convex, L-smooth function"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..formulas.statements import Chain, Piece
from ..formulas.tree import Node

# `#` stands for a formula, which is the property's constant or its function.
_PROPERTIES = {
    r"# (- )?strongly (- )?convex|strongly (- )?convex with (parameter|modulus|constant) #": "strongly_convex",
    r"# (- )?(smooth|gradient (- )?lipschitz|lipschitz (- )?smooth)|# (- )?lipschitz (continuous )?gradients?": "smooth",
    r"# (- )?lipschitz( continuous)?": "lipschitz",
    r"(?<!non )(?<!non - )(?<!strongly )convex(?! (set|subset|combination|hull|and open))": "convex",
    r"(twice )?(continuously )?differentiable": "differentiable",
    r"(global )?(minimi[sz]er|minimum|optimum|optimal (point|solution))( (of|for) #)?": "minimizer",
    r"positive (- )?semi ?(- )?definite|psd": "semidefinite",
    r"positive (- )?definite": "definite",
    r"symmetric": "symmetric",
    r"invertible|non ?(- )?singular": "invertible",
    r"orthogonal matrix": "orthogonal",
    r"non ?(- )?negative": "nonnegative",
    r"positive": "positive",
}
_KINDS = {
    r"functions?|objective|loss": "function",
    r"matri(x|ces)": "matrix",
    r"vectors?|points?|iterates?": "vector",
    r"integers?": "integer",
    r"(step ?(- )?sizes?|learning rates?|constants?|scalars?|numbers?|parameters?|reals)": "scalar",
    r"(sub)?sets?": "set",
}
_KIND_OF = {
    **dict.fromkeys(
        ("strongly_convex", "smooth", "lipschitz", "convex", "differentiable"), "function"
    ),
    **dict.fromkeys(
        ("semidefinite", "definite", "symmetric", "invertible", "orthogonal"), "matrix"
    ),
    "minimizer": "vector",
}
_EMPTY = re.compile(
    r"\b(an?|the|any|all|some|each|every|two|both|and|also|real|valued|given|fixed|arbitrary|open"
    r"|convex|continuous|starting|initial|square|sequences?|of|our|its|new|further|now)\b|[-,]"
)
_COPULAS = ("be", "is", "are", "denote", "denotes", "being")
_STOPS = re.compile(
    r"then|let|where|with|such|that|for|if|so|we|which|on|in|at|to|by|from|as|s\.t|suppose|assume"
    r"|consider|given|when|is|are|be|of|since|recall|using|use|define|;|:|\(|\)"
)


class Description(NamedTuple):
    kind: str | None
    properties: list[tuple[str, tuple[Node, ...]]]
    unread: str  # the words that were not understood


def described(pieces: Sequence[Piece], index: int) -> Description:
    """Of the formula at `index`, which may be one of a list."""
    first, last = index, index
    while first > 1 and pieces[first - 1] in (",", "and") and isinstance(pieces[first - 2], Chain):
        first -= 2
    while pieces[last + 1 : last + 2] in ([","], ["and"]) and _is_subject(
        pieces[last + 2 : last + 3]
    ):
        last += 2
    before, after = _understood(_before(pieces, first)), _understood(_after(pieces, last))
    # Words before a symbol describe it only if they end in a noun that is known.
    before = before if before.kind else Description(None, [], "")
    unread = " ".join(filter(None, (before.unread, after.unread)))
    return Description(after.kind or before.kind, before.properties + after.properties, unread)


def _is_subject(pieces: Sequence[Piece]) -> bool:
    return any(isinstance(piece, Chain) and not piece.signs for piece in pieces)


def _before(pieces: Sequence[Piece], index: int) -> list[Piece]:
    start = index
    while start and index - start < 10:
        piece = pieces[start - 1]
        is_constant = isinstance(piece, Chain) and pieces[start] == "-"
        if not is_constant and (not isinstance(piece, str) or _STOPS.fullmatch(piece)):
            break
        start -= 1
        if piece in ("a", "an", "the", "any"):
            break
    return list(pieces[start:index])


def _after(pieces: Sequence[Piece], index: int) -> list[Piece]:
    rest = list(pieces[index + 1 :])
    rest = rest[1:] if rest[:1] == ["to"] else rest
    if not rest or rest[0] not in (*_COPULAS, "has"):
        return []
    window: list[Piece] = []
    for piece, following in zip(rest[1:], [*rest[2:], ""], strict=False):
        is_owned = piece in ("of", "for", "with") and (
            isinstance(following, Chain) or following in ("parameter", "modulus", "constant")
        )
        if isinstance(piece, Chain):
            if piece.signs or not (
                following == "-"
                or (window and window[-1] in ("of", "for", "parameter", "modulus", "constant"))
            ):
                break
        elif not isinstance(piece, str) or (_STOPS.fullmatch(piece) and not is_owned):
            break
        window.append(piece)
    return window


def _understood(window: list[Piece]) -> Description:
    formulas = {}
    text = ""
    for piece in window:
        if isinstance(piece, Chain):
            formulas[len(text)] = piece.members[0].tree
        text += f"{piece if isinstance(piece, str) else '#'} "
    kind, properties = None, []
    for pattern, meaning in (*_PROPERTIES.items(), *_KINDS.items()):
        for match in re.finditer(rf"(?<![^ ])(?:{pattern})(?= )", text):
            constants = tuple(
                f for at, f in formulas.items() if match.start() <= at < match.end() and f
            )
            text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
            if pattern in _KINDS:
                kind = meaning if meaning == "set" else kind or meaning
            else:
                properties.append((meaning, constants))
                kind = kind or _KIND_OF.get(meaning)
    if kind == "set":
        properties = []
    return Description(kind, properties, " ".join(_EMPTY.sub(" ", text).replace("#", " ").split()))
