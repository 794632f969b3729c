"""The index of tagged lemmas. A tag is a comment in a lemma: `# @TAG`, or `# @TAG PATTERN; ...`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...kernel.errors import InputError, Rejected
from ...kernel.language.statement import Statement
from ...kernel.language.terms import FORMULAS, Term
from ...kernel.rules import lemmas
from ..work import unmetered

TAGS = {
    "atom": "a fact about each such term, for polynomial inequalities and for identities",
    "value": "an equation that says all there is to say of the term, where its hypotheses hold",
    "norm": "a fact about each such term, for inequalities between norms",
    "growth": "how a function's values compare, for exponentials and logarithms",
    "tangent": "a line that bounds a function, for exponentials and logarithms",
    "moment": "an inequality between such a mean and others, for orders between means",
    "step": "an equation that takes an indexed term one index back, for induction",
    "class": "what holds of a function, map or set of a class, at each point that a goal names",
    "interpolation": "as `class`; the first that applies implies the others about two points",
    "rewrite": "an equation whose right side replaces its left, for the laws of matrix operators",
    "backward": "a goal that fits the conclusion follows from the hypotheses",
}
_CLAIM = re.compile(r"claim (\w+)")
_TAG = re.compile(r"# @(\w+)(.*)")
_ARITHMETIC = ("num", "var", "I", "zeros", "add", "neg", "mul", "div", "transpose", "blocks")


class Entry(NamedTuple):
    """The first pattern is for the term that is asked about, the others for terms beside it."""

    name: str
    statement: Statement
    patterns: tuple[Term, ...]


def calls_in(term: Term) -> Iterator[Term]:
    """The outermost values of functions, from the left. A constant integer power is arithmetic."""
    is_product = term.op == "pow" and term.args[1].op == "num" and term.args[1].data % 1 == 0
    if is_product or term.op in (*_ARITHMETIC, *FORMULAS, "lambda"):
        for arg in term.args:
            yield from calls_in(arg)
    else:
        yield term


def entries(tag: str, head: str) -> list[Entry]:
    """In the order in which they stand in their files."""
    # In an empty context no search pays for the index, so none depends on what is cached.
    return unmetered(lambda: _index(tag, lemmas.textbook_names())).get(head, [])


def is_proved(entry: Entry) -> bool:
    """While the library is built, a lemma must not be offered to the search for its own proof."""
    try:
        return bool(lemmas.textbook_tiers(entry.name))
    except Rejected:
        return False


def tagged(tag: str) -> list[Entry]:
    """All the lemmas of a tag, in the order of their files, with only the patterns written."""
    return unmetered(lambda: _listed(tag, lemmas.textbook_names()))


def _read(tag: str, names: tuple[str, ...]) -> list[Entry]:
    found = []
    for name, text in (pair for pair in _tagged()[tag] if pair[0] in names):
        statement = lemmas.textbook_fact(name)
        written = tuple(map(statement.names.term, text.split(";"))) if text else ()
        found.append(Entry(name, statement, written))
    return found


_listed = cache(_read)


@cache
def _index(tag: str, names: tuple[str, ...]) -> dict[str, list[Entry]]:
    index: dict[str, list[Entry]] = {}
    for name, statement, written in _read(tag, names):
        for formula in statement.conclusions:
            written = formula.args[:1] if tag == "rewrite" else written
            patterns = (formula,) if tag == "backward" else written or _patterns(name, formula)
            head = next(calls_in(formula), formula).op if tag == "backward" else patterns[0].op
            if (entry := Entry(name, statement, patterns)) not in index.setdefault(head, []):
                index[head].append(entry)
    return index


def _tagged() -> dict[str, list[tuple[str, str]]]:
    """For each tag, the names of its lemmas, with their patterns as written."""
    found: dict[str, list[tuple[str, str]]] = {tag: [] for tag in TAGS}
    folders = Path(lemmas.AXIOMS), Path(lemmas.LIBRARY).parent
    for path in (path for folder in folders for path in sorted(folder.glob("*.claims"))):
        name = ""
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            name = claim[1] if (claim := _CLAIM.match(line)) else name
            if tag := _TAG.search(line):
                if tag[1] not in TAGS:
                    known = ", ".join(TAGS)
                    raise InputError(f"{path}:{number}: `{tag[1]}` is no tag; there are {known}")
                found[tag[1]].append((name, tag[2].strip()))
    return found


def _patterns(name: str, conclusion: Term) -> tuple[Term, ...]:
    """The calls in the conclusion, from the left, that each bring in another variable."""
    patterns: list[Term] = []
    for call in calls_in(conclusion):
        if not patterns or call.free.difference(*(pattern.free for pattern in patterns)):
            patterns.append(call)
    if not patterns:
        raise InputError(f"`{name}` calls no function, so its tag needs a pattern")
    return tuple(patterns)
