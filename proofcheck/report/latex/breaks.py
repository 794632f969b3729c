"""A long formula as rows, cut where a typesetter would: outside brackets, before a sign."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .widths import width

_TOKEN = re.compile(
    r"(?P<words>\\ \\allowbreak )"
    r"|(?P<relation>(?<= )(?:[=<>]|\\(?:[lgn]e|approx|(?:prec|succ)(?:eq)?))(?= ))"
    r"|(?P<sum>(?<= )[-+](?= ))"
    r"|(?P<comma>(?<=[^\\], )\\allowbreak )"
    r"|(?P<product>(?<=[^/] )(?<!\\cdot )\\allowbreak )"
    r"|(?P<anywhere>\\allowbreak )"
    r"|(?P<box>\{|\\begin\b|\\left\b)|(?P<box_end>\}|\\end\b|\\right\b)"
    r"|(?P<bracket>[(\[]|\\l(?:vert|Vert|floor))|(?P<bracket_end>[)\]]|\\r(?:vert|Vert|floor))"
    r"|\\[A-Za-z]+|\\."
)
_CUTS = ("words", "relation", "comma", "sum", "product", "anywhere")  # the best first
_CONTINUED = r"\quad "


def rows(formula: str, room: float) -> list[str]:
    """Rows of at most `room` ems, unless something that cannot be cut is wider."""
    if width(formula) <= room:
        return [formula]
    lines, used = [""], 0.0
    for kind, piece in _pieces(formula, list(_cuts(formula)), 0, len(formula), room - 3):
        if used > 2 and used + width(piece) > room:
            lines.append(_CONTINUED + r"\times " * (kind == "product"))
            used = width(lines[-1])
        lines[-1] += piece
        used += width(piece)
    return [line.strip() for line in lines]


def _cuts(formula: str) -> Iterator[tuple[int, int, int]]:
    """The depth in brackets, the rank and the position of each place where a row may end."""
    boxes = depth = 0
    for token in _TOKEN.finditer(formula):
        kind = token.lastgroup
        boxes += (kind == "box") - (kind == "box_end")
        depth += (kind == "bracket") - (kind == "bracket_end")
        if not boxes and kind in _CUTS:
            yield depth, _CUTS.index(kind), token.start()


def _pieces(
    formula: str, cuts: list[tuple[int, int, int]], start: int, end: int, room: float
) -> list[tuple[str, str]]:
    """Each piece with the kind of cut before it. A worse cut is made only in a piece too wide."""
    if not cuts or width(formula[start:end]) <= room:
        return [("", formula[start:end])]
    best = min(cuts)[:2]
    pieces: list[tuple[str, str]] = []
    inner: list[tuple[int, int, int]] = []
    for cut in (*cuts, (*best, end)):
        if cut[:2] != best:
            inner.append(cut)
            continue
        (_, first), *rest = _pieces(formula, inner, start, cut[2], room)
        pieces += [(_CUTS[best[1]] if pieces else "", first), *rest]
        start, inner = cut[2], []
    return pieces
