"""The claims that may settle a link, each with hypotheses that the paper states before it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from . import limits
from .context.knowledge import Fact, Link
from .errors import Unread
from .formulas.indices import at_indices, index_node, indexed_symbols
from .formulas.tree import Node, Symbol, parts, symbols
from .meaning.choices import Choices, cheapest
from .meaning.operators import index_of
from .meaning.translation import Translation
from .meaning.values import SCALAR


class Hypothesis(NamedTuple):
    fact: Fact
    formula: Node
    general: tuple[Symbol, ...] = ()  # the indices over which it still ranges


class Attempt(NamedTuple):
    lines: tuple[str, ...]  # a statement
    facts: tuple[Fact, ...]  # where its hypotheses come from
    doubts: tuple[str, ...]  # why a counterexample to it would show nothing

    @property
    def name(self) -> str:
        """It follows the statement, so that a certificate outlasts edits elsewhere in the paper."""
        return f"link_{sha256(chr(10).join(self.lines).encode()).hexdigest()[:10]}"


def by_algebra(link: Link) -> Attempt:
    """With only what is said of the link's own symbols, one by one. Raises `Unread`."""
    own = set(symbols(link.formula))
    facts = [
        fact
        for fact in link.knowledge.facts
        if fact.role == "assumption"
        and (fact.formula.op == "property" or len(fact.symbols) == 1)
        and fact.symbols[:1]
        and fact.symbols[0] in own
    ]
    return _written(link, list(_instances(facts, [link.formula])), is_cautious=False)


def in_context(link: Link, is_usable: Callable[[Fact], bool], reach: int) -> Attempt:
    """With the definitions and assumptions near it, and the earlier links that `is_usable`."""
    facts = [f for f in dict.fromkeys((*link.knowledge.facts, *link.cited)) if is_usable(f)]
    facts = [f for f in facts if f.link is None or f.link.chain != link.chain]
    chosen: list[Hypothesis] = []
    for _ in range(reach):
        formulas = [link.formula, *(h.formula for h in chosen)]
        terms = {term for formula in formulas for term in _terms(formula)}
        found = [h for h in _instances(facts, formulas) if h not in chosen]
        scored = [(_relevance(h, terms, link), -place, h) for place, h in enumerate(found)]
        best = sorted(
            (each for each in scored if each[0] > 0), key=lambda each: (-each[0], each[1])
        )
        chosen += [h for _, _, h in best][: limits.HYPOTHESES - len(chosen)]
    terms = {
        term for formula in (link.formula, *(h.formula for h in chosen)) for term in _terms(formula)
    }
    simple = (
        h
        for h in _instances(facts, [link.formula, *(h.formula for h in chosen)])
        if h not in chosen
    )
    chosen += [h for h in simple if h.fact.role == "assumption" and _relevance(h, terms, link) >= 2]
    return _written(link, chosen, is_cautious=False)


def in_full(link: Link, is_needed: Callable[[Fact], bool]) -> Attempt:
    """With all that was read about its symbols, and about theirs in turn: for a refutation."""
    facts = [f for f in dict.fromkeys((*link.knowledge.facts, *link.cited)) if is_needed(f)]
    facts = [f for f in facts if f.link is None or f.link.chain != link.chain]
    about, chosen = _subjects(link.formula), []
    while more := [f for f in facts if f not in chosen and _bears_on(f, about)]:
        chosen += more
        about.update(symbol for fact in more for symbol in _subjects(fact.formula))
    hypotheses = [Hypothesis(f, f.formula, f.general) for f in facts if f in chosen]
    attempt = _written(link, hypotheses, is_cautious=True)
    doubts = [
        f"{d.what} on line {d.place.line}" for d in link.knowledge.doubts if d.symbols & about
    ]
    spoken_of = {symbol for fact in chosen for symbol in fact.symbols}
    left, right = (_subjects(side) for side in link.formula.args)
    unknown = [
        s
        for s in symbols(link.formula)
        if s in left ^ right
        and s not in spoken_of
        and s.letter not in ("I", "one")
        and (s, "call") not in link.knowledge.abbreviations
    ]
    doubts += [f"what `{symbol}` is" for symbol in unknown]
    return attempt._replace(doubts=(*attempt.doubts, *doubts))


def _subjects(node: Node) -> set[Symbol]:
    """Its symbols, but for indices."""
    indices = {letter for _, _, letter, _ in indexed_symbols(node)}
    return {symbol for symbol in symbols(node) if symbol not in indices}


def _bears_on(fact: Fact, about: set[Symbol]) -> bool:
    """A definition says nothing of what it is made of."""
    return fact.defines in about if fact.defines else not about.isdisjoint(_subjects(fact.formula))


def _terms(node: Node) -> Iterator[Hashable]:
    """Each symbol, with its indices."""
    if node.op in ("sub", "sup") and node.args[0].op == "symbol" and list(indexed_symbols(node)):
        yield node
    elif node.op == "symbol":
        yield node
    else:
        for arg in node.args:
            yield from _terms(arg)


def _relevance(hypothesis: Hypothesis, terms: set[Hashable], link: Link) -> float:
    fact, formula = hypothesis.fact, hypothesis.formula
    own = set(_terms(formula))
    if hypothesis.general:
        heads = {symbol for term in terms if isinstance(term, Node) for symbol in symbols(term)}
        return 2 if (fact.defines in heads if fact.defines else _subjects(formula) <= heads) else 0
    share = len(own & terms) / max(1, len(own))
    if fact in link.cited and share:
        return 3 + share
    if fact.defines:
        return (
            2 + share if set(_terms(formula.args[0])) <= terms else 1 + share if share > 0.6 else 0
        )
    if formula.op == "property":
        subject = formula.args[-1] if formula.data == "minimizer" else formula.args[0]
        return (
            4
            if set(_terms(subject)) <= terms and (formula.data != "minimizer" or own <= terms)
            else 0
        )
    if share == 1:
        return 2.5 if fact.role == "assumption" else 2
    return share if share >= 0.5 else 0


def _instances(facts: Iterable[Fact], formulas: Sequence[Node]) -> Iterator[Hypothesis]:
    """A general fact is taken at each index that makes one of its terms one of the formulas'."""
    bound = {
        index_of(part) for formula in formulas for part in parts(formula) if part.op == "apply"
    }
    present = {each for formula in formulas for each in indexed_symbols(formula)}
    for fact in facts:
        if len(fact.general) != 1:
            yield Hypothesis(fact, fact.formula)
            continue
        own = [each for each in indexed_symbols(fact.formula) if each[2] == fact.general[0]]
        shifts = {
            (letter, offset - own_offset)
            for symbol, place, letter, offset in present
            for own_symbol, own_place, _, own_offset in own
            if (symbol, place) == (own_symbol, own_place)
        }
        if any(letter in bound for letter, _ in shifts if letter):
            yield Hypothesis(fact, fact.formula, fact.general)
        for letter, shift in sorted(shifts, key=str):
            if (letter and letter not in bound) or (
                not letter and shift + min(o for *_, o in own) >= 0
            ):
                yield Hypothesis(
                    fact, at_indices(fact.formula, {fact.general[0]: index_node(letter, shift)})
                )


def _written(link: Link, hypotheses: Sequence[Hypothesis], is_cautious: bool) -> Attempt:
    def attempt_with(
        kept: Sequence[Hypothesis],
    ) -> Callable[[Choices], tuple[Translation, list[str]]]:
        def attempt(choices: Choices) -> tuple[Translation, list[str]]:
            reading = Translation(link.knowledge, choices, is_cautious)
            shown = reading.formula(link.formula)
            return reading, [*(f"assume {_assumed(reading, h)}" for h in kept), f"show {shown}"]

        return attempt

    kept: list[Hypothesis] = []
    doubts: list[str] = []
    (reading, lines), made = cheapest(attempt_with([]))
    try:
        (reading, lines), made = cheapest(attempt_with(hypotheses))
        kept = list(hypotheses)
    except Unread:
        for hypothesis in hypotheses:
            try:
                (reading, lines), made = cheapest(attempt_with([*kept, hypothesis]), made)
                kept.append(hypothesis)
            except Unread as error:
                doubts += [f"{error}, on line {hypothesis.fact.place.line}"] * (
                    hypothesis.fact.link is None
                )
    customs = _customs(reading, lines) if is_cautious else _ranges(reading, lines)
    body = [*lines[:-1], *(f"assume {text}" for text in (*reading.needs, *customs)), lines[-1]]
    body = list(dict.fromkeys(map(reading.variables.finished, body)))
    statement = (*reading.variables.declarations(), *body)
    try:
        Statement(statement)
    except KernelError as error:
        raise Unread(str(error)) from None
    facts = tuple(dict.fromkeys(h.fact for h in kept))
    return Attempt(statement, facts, tuple(dict.fromkeys((*reading.doubts, *doubts))))


def _assumed(reading: Translation, hypothesis: Hypothesis) -> str:
    if len(hypothesis.general) != 1:
        return reading.formula(hypothesis.formula)
    (index,) = hypothesis.general
    offsets = [
        offset for _, _, letter, offset in indexed_symbols(hypothesis.formula) if letter == index
    ]
    with reading.binding(index, True) as name:
        return f"{reading.formula(hypothesis.formula)} for integer {name} where {name} >= {max(0, -min(offsets, default=0))}"


def _ranges(reading: Translation, lines: Sequence[str]) -> list[str]:
    """An index is one at which every term of the link exists."""
    ranges = []
    for variable in reading.variables.by_key.values():
        if variable.sort == "integer":
            back = re.findall(rf"\({variable.name}(?: - (\d+))?(?: \+ \d+)?\)", lines[-1])
            ranges += [f"{variable.name} >= {max(int(n or 0) for n in back)}"] if back else []
    return ranges


def _customs(reading: Translation, lines: Sequence[str]) -> list[str]:
    """What an author may leave unsaid. A counterexample must respect it too."""
    customs = _ranges(reading, lines)
    for key, variable in reading.variables.by_key.items():
        symbol = key[0] if isinstance(key, tuple) and isinstance(key[0], Symbol) else None
        if symbol is None or variable.sort not in ("real", "integer"):
            continue
        is_parameter = (
            len(symbol.letter) > 1 or symbol.letter.isupper() or variable.sort == "integer"
        )
        if variable.shape == SCALAR and is_parameter:
            customs.append(f"{variable.name} > 0")
    return customs
