"""How wide a formula will be set in Computer Modern, in ems. It errs on the wide side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

LINE = 39.0  # of a display, in a text block of 5.5 in at 10 pt
MATRIX = 32.0  # the most for a matrix, which leaves room for an indent and a relation
UNBREAKABLE = 20.0  # the most for a fraction or a root, which TeX cannot break

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\\\(?:\[\w+\])?|\\[A-Za-z]+|\\.|\S")
_SIGNS = {
    **dict.fromkeys(("+", "-", r"\times", r"\odot", r"\oslash", r"\otimes"), 1.23),
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\approx"), 1.35),
    **dict.fromkeys((r"\prec", r"\succ", r"\preceq", r"\succeq"), 1.35),
}
_WIDTHS = {
    **_SIGNS,
    **dict.fromkeys((r"\to", r"\mapsto", r"\int"), 1.6),
    **dict.fromkeys((r"\sum", r"\prod", r"\det", r"\exp", r"\log", r"\lim"), 1.8),
    **dict.fromkeys((r"\min", r"\max", r"\sup", r"\inf"), 2.1),
    **dict.fromkeys((r"\text", r"\mathrm", r"\mathsf", r"\ttfamily", r"\allowbreak"), 0.0),
    **dict.fromkeys((r"\sin", r"\cos", r"\tan"), 1.7),
    **dict.fromkeys((r"\sinh", r"\cosh", r"\tanh"), 2.3),
    r"\arctan": 3.1,
    r"\nabla": 0.84,
    r"\mid": 0.84,
    **dict.fromkeys((r"\left", r"\right"), 0.6),
    **dict.fromkeys((r"\bigl", r"\bigr", r"\bar", r"\hat", r"\tilde"), 0.1),
    **dict.fromkeys((r"\Bigl", r"\Bigr", r"\operatorname", r"\,"), 0.21),
    **dict.fromkeys((*"()[]|il.", r"\lvert", r"\rvert"), 0.39),
    **dict.fromkeys("0123456789,/ceorstj", 0.5),
    **dict.fromkeys(("w", r"\omega", r"\psi", r"\varphi", r"\alpha", r"\chi"), 0.75),
    **dict.fromkeys((r"\cdot", r"\top", "H", "K", "N", "X"), 0.92),
    **dict.fromkeys(("m", "M", "W", r"\sqrt", r"\infty", r"\quad"), 1.09),
}
_SCRIPT = 0.82  # 7 pt letters are wider than their size suggests


@lru_cache(maxsize=1 << 14)
def width(formula: str) -> float:
    return _group(iter(_TOKEN.findall(formula)), False)


def _group(tokens: Iterator[str], is_small: bool) -> float:
    """The width up to the end of the group or environment: that of its widest cells."""
    columns, column, cell = [0.0], 0, 0.0
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token == "&" or token.startswith("\\\\"):
            column, cell = column + 1 if token == "&" else 0, 0.0
            columns += [0.0] * (column == len(columns))
        else:
            cell += _item(token, tokens, is_small)
            columns[column] = max(columns[column], cell)
    return sum(columns) + len(columns) - 1


def _item(token: str, tokens: Iterator[str], is_small: bool) -> float:
    if token == "{":
        return _group(tokens, is_small)
    if token.startswith(r"\begin"):
        return _group(tokens, False) / (_SCRIPT if is_small else 1) + 2.1
    if token in ("^", "_"):
        return 0.05 + (1 if is_small else _SCRIPT) * _item(next(tokens, ""), tokens, True)
    if token in (r"\frac", r"\tfrac"):
        shrinks = token == r"\tfrac" and not is_small
        parts = [_item(next(tokens, ""), tokens, is_small or shrinks) for _ in range(2)]
        return 0.25 + max(parts) * (_SCRIPT if shrinks else 1)
    if token == r"\binom":
        return 1.5 + max(_item(next(tokens, ""), tokens, is_small) for _ in range(2))
    if is_small and token in _SIGNS:  # no space is set around it
        return 0.78
    return _WIDTHS.get(token, 0.82 if token.lstrip("\\")[:1].isupper() else 0.59)
