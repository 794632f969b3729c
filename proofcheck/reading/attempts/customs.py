"""What authors leave unsaid. No proof assumes it, and a counterexample must respect it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...kernel.language.shapes import is_square
from ...kernel.language.statement import Statement
from ...kernel.language.terms import ONE, Term, subterms
from ...printing import plain_text
from ..formulas.tree import Symbol, number
from ..meaning.reading import Reading
from .model import Hypothesis
from .terms import subjects

_POINTS = tuple("xyzuvwg")  # scalars that stand for points, and have no sign
_COUNTS = ("T", "K", "N", "m", "kappa")
_FRACTIONS = ("beta", "rho", "delta", "epsilon", "p", "q")


def index_ranges(reading: Reading, shown: str) -> list[str]:
    """An index is one at which every term of the link exists."""
    ranges = []
    for variable in reading.variables.by_key.values():
        if variable.sort == "integer":
            back = re.findall(rf"\w\({variable.name}(?: - (\d+))?(?: \+ \d+)?\)", shown)
            ranges += [f"{variable.name} >= {max(int(n or 0) for n in back)}"] if back else []
    return ranges


def customs(reading: Reading, statement: Statement, hypotheses: Sequence[Hypothesis]) -> list[str]:
    (conclusion, *_), found = statement.conclusions, []
    is_order = conclusion.op != "="
    settled = {h.fact.defines for h in hypotheses} | set(_not_positive(hypotheses))
    declared = {x.data[0]: x for x in statement.variables}
    index = reading.variables.name("k")
    for key, variable in reading.variables.by_key.items():
        symbol = key[0] if isinstance(key, tuple) else None
        term = declared.get(variable.name)
        if variable.name in reading.parts and term is not None and not term.is_random:
            is_a_number = variable.sort == "real" and term.is_scalar
            found += [f"{variable.name} > 0"] * is_a_number
        if not isinstance(symbol, Symbol) or symbol in settled or term is None or term.is_random:
            continue
        if variable.sort == "sequence":
            texts = _of_value(reading, symbol, f"{variable.name}({index})", term, is_order)
            found += [f"{text} for {index} >= 0" for text in texts]
        elif variable.sort == "integer":
            found.append(f"{variable.name} >= 1")
        elif variable.sort == "real":
            found += _of_value(reading, symbol, variable.name, term, is_order)
            is_free = is_order and term.is_scalar and not _is_bounded(symbol, hypotheses)
            found += [f"{variable.name} < 1"] * (is_free and symbol.letter in _FRACTIONS)
    if is_order:
        found += (f"{plain_text(t, statement.names)} > 0" for t in _positive_parts(conclusion))
    return list(dict.fromkeys(found))


def _not_positive(hypotheses: Sequence[Hypothesis]) -> Iterator[Symbol]:
    """Those that the paper sets equal to a number, or puts below one that is not positive."""
    for formula in (h.formula for h in hypotheses if h.formula.op == "relation"):
        left, right = formula.args[:: -1 if formula.data[0] in (">", "\\geq") else 1]
        is_low = right.op == "neg" or right.data == "0" or formula.data == ("=",)
        if is_low and len(subjects(left)) == 1 and not subjects(right):
            yield from subjects(left)


def _is_bounded(symbol: Symbol, hypotheses: Sequence[Hypothesis]) -> bool:
    """By more than its sign."""
    said = (h.formula for h in hypotheses if symbol in subjects(h.formula))
    return any(
        number(0) not in f.args and f.data not in ("positive", "nonnegative", ("=",)) for f in said
    )


def _of_value(reading: Reading, symbol: Symbol, text: str, term: Term, is_order: bool) -> list[str]:
    """A parameter is positive. A square matrix that is never transposed is symmetric."""
    if term.is_scalar and symbol.letter in _COUNTS and not symbol.is_bold and is_order:
        return [f"{text} >= 1"]
    if term.is_scalar:
        return [] if symbol.letter in _POINTS or symbol.is_bold else [f"{text} > 0"]
    if not is_square(term.shape) or symbol in reading.known.usage.transposed:
        return []
    return [f"{text}' = {text}", *[f"{text} > 0"] * is_order]


def _positive_parts(conclusion: Term) -> Iterator[Term]:
    """Denominators, and the complements of weights such as `1 - beta`."""
    for term in subterms(conclusion):
        if term.op == "div" and term.args[1].free and term.args[1].is_scalar:
            yield from term.args[1:] if term.args[1].free <= conclusion.free else ()
        elif term.op == "add" and term.args[0] is ONE and term.args[-1].op == "neg":
            yield from [term] if term.free and term.free <= conclusion.free else ()
