"""Values as LaTeX macros, with only their proved digits."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from ...results import Result
from .forms import decimal

_MACRO = r"""% Written by proofcheck. Use \provedvalue{NAME}, or \provedvalue[DIGITS]{NAME}.
\providecommand{\provedvalue}[2][all]{%
  \ifcsname proofcheck:\detokenize{#2}:#1\endcsname
    \ensuremath{\csname proofcheck:\detokenize{#2}:#1\endcsname}%
  \else\PackageError{proofcheck}{\detokenize{#2} has no proved value (digits: #1)}{}\fi}
"""
_MOST_DIGITS = 100


def proved_roundings(lower: str, upper: str) -> dict[int, str]:
    """By number of significant digits, what every number of the enclosure rounds to."""
    ends = Decimal(lower), Decimal(upper)
    longest = max(len(end.as_tuple().digits) for end in ends)
    roundings = {}
    for digits in range(1, min(longest, _MOST_DIGITS) + 1):
        context = Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
        low, high = map(context.plus, ends)
        if low == high:  # rounding is monotone, so the ends decide
            padded = context.quantize(low, Decimal((0, (1,), low.adjusted() - digits + 1)))
            roundings[digits] = str(padded) if low else "0"
    return roundings


def values_file(results: Mapping[str, Result]) -> str:
    lines = [_MACRO]
    for name, result in results.items():
        if result.verdict != "proved" or result.lower is None or result.upper is None:
            continue
        roundings = proved_roundings(result.lower, result.upper)
        best = [("all", roundings[max(roundings)])] if roundings else []
        for digits, text in [*best, *roundings.items()]:
            key = rf"\csname proofcheck:\detokenize{{{name}}}:{digits}\endcsname"
            lines.append(f"\\expandafter\\def{key}{{{decimal(text)}}}\n")
    return "".join(lines)
