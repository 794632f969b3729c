"""How wide a formula will be set, in ems. It errs on the wide side."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

LINE = 36.0  # of a display, in a text block of 15 cm at 10 pt, less its number
UNBREAKABLE = 20.0  # the most for a fraction or a root, which TeX cannot break

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_WIDTHS = {
    **dict.fromkeys(("+", "-", r"\times", r"\cdot"), 1.23),
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\approx", r"\mapsto"), 1.35),
    **dict.fromkeys((r"\prec", r"\succ", r"\preceq", r"\succeq", r"\to"), 1.35),
    **dict.fromkeys((r"\sum", r"\prod", r"\int", r"\det", r"\exp", r"\log", r"\lim"), 1.8),
    **dict.fromkeys((r"\min", r"\max", r"\sup", r"\inf", r"\quad"), 2.0),
    **dict.fromkeys((r"\text", r"\mathrm", r"\mathsf", r"\ttfamily", r"\allowbreak"), 0.0),
    **dict.fromkeys((r"\bigl", r"\bigr", r"\Bigl", r"\Bigr", r"\operatorname", r"\,"), 0.2),
    **dict.fromkeys("()[]|", 0.4),
    **dict.fromkeys(("m", "w", "M", "W", r"\sqrt", r"\infty"), 1.05),
}


@lru_cache(maxsize=4096)
def width(formula: str) -> float:
    return _group(iter(_TOKEN.findall(formula)))


def _group(tokens: Iterator[str]) -> float:
    """The width up to the end of the group or environment: that of its widest cells."""
    columns, column, cell = [0.0], 0, 0.0
    for token in tokens:
        if token == "}" or token.startswith(r"\end"):
            break
        if token in ("&", r"\\"):
            column, cell = column + 1 if token == "&" else 0, 0.0
            columns += [0.0] * (column == len(columns))
        else:
            cell += _item(token, tokens)
            columns[column] = max(columns[column], cell)
    return sum(columns) + len(columns) - 1


def _item(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _group(tokens)
    if token.startswith(r"\begin"):
        return _group(tokens) + 1.8
    if token in ("^", "_"):
        return 0.75 * _item(next(tokens, ""), tokens)
    if token == r"\frac":
        return 0.3 + max(_item(next(tokens), tokens), _item(next(tokens), tokens))
    return _WIDTHS.get(token, 0.85 if token.lstrip("\\")[:1].isupper() else 0.56)
