"""A link and some hypotheses, as the lines of a statement."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from ...kernel.errors import KernelError
from ...kernel.language.statement import Statement
from ..context.knowledge import Link
from ..errors import Unread
from ..formulas.tree import Symbol
from ..meaning.choices import Choices, Key, cheapest
from ..meaning.means import MeanTranslation
from ..meaning.randomness import Completion
from ..meaning.reading import Part
from ..meaning.translation import Translation
from .customs import customs, index_ranges
from .model import Attempt, Hypothesis
from .spectators import harmless
from .terms import indices_in

# A reading that costs this much goes against how a symbol is declared or set.
_STRAINED = 5
_GUESSED = 2.5
_NONZERO_NUMBER = re.compile(r"[1-9]\d*([*^][1-9]\d*)* != 0")


class _Draft(NamedTuple):
    reading: MeanTranslation
    shown: str
    assumed: list[tuple[Hypothesis, list[str]]]
    doubts: list[tuple[str, str]]  # each with where it arose
    parts: dict[str, Part]  # of the link and the essential hypotheses
    made: Mapping[Key, object]

    @property
    def cost(self) -> float:
        return self.reading.choices.cost


class _Unreadable(Exception):
    def __init__(self, hypothesis: Hypothesis, fault: str) -> None:
        self.hypothesis, self.fault = hypothesis, fault


def written(
    link: Link,
    hypotheses: Sequence[Hypothesis],
    essential: Sequence[Hypothesis] = (),
    is_cautious: bool = False,
) -> Attempt:
    """Raises `Unread` if the link cannot be read. A hypothesis that cannot is left out.

    What was not read of the link, or of an `essential` hypothesis, becomes a doubt.
    """
    writer = _Writer(link, essential, is_cautious)
    alone = writer.draft([])
    if alone.cost >= _STRAINED:
        raise Unread("no shapes fit, unless a symbol is not what the paper sets it as")
    hypotheses = sorted(hypotheses, key=lambda h: h.formula.data == ("\\in",))  # after projections
    draft = writer.with_most_of(hypotheses, alone) if hypotheses else alone
    try:
        attempt = _finished(draft)
    except (KernelError, Unread):
        attempt = writer.checked_one_by_one([h for h, _ in draft.assumed])
    doubts = [*attempt.doubts, *writer.doubts]
    doubts += ["the shapes of its symbols"] * (alone.cost >= _GUESSED)
    return attempt._replace(doubts=tuple(dict.fromkeys(doubts)))


class _Writer:
    def __init__(self, link: Link, essential: Sequence[Hypothesis], is_cautious: bool) -> None:
        self._link, self._essential, self._is_cautious = link, essential, is_cautious
        self.doubts: list[str] = []  # about the hypotheses that were left out

    def draft(
        self, hypotheses: Sequence[Hypothesis], fixed: Mapping[Key, object] | None = None
    ) -> _Draft:
        draft, made = cheapest(partial(self._read, hypotheses), fixed)
        return draft._replace(made=made)

    def _read(self, hypotheses: Sequence[Hypothesis], choices: Choices) -> _Draft:
        reading = MeanTranslation(
            self._link.knowledge, self._link.formula, choices, self._is_cautious
        )
        shown = reading.formula(self._link.formula)
        doubts, assumed = [(what, "") for what in reading.doubts], []
        parts = dict(reading.parts)
        for hypothesis in hypotheses:
            start = len(reading.doubts)
            try:
                assumed.append((hypothesis, _texts(reading, hypothesis)))
            except Unread as error:
                raise _Unreadable(hypothesis, str(error)) from None
            if hypothesis in self._essential:
                line, parts = hypothesis.fact.place.line, dict(reading.parts)
                doubts += ((what, f" on line {line}") for what in reading.doubts[start:])
        return _Draft(reading, shown, assumed, doubts, parts, {})

    def with_most_of(self, hypotheses: Sequence[Hypothesis], alone: _Draft) -> _Draft:
        """All at once if their shapes fit, since they may tell those of the link."""
        kept = list(hypotheses)
        while True:
            try:
                draft = self.draft(kept)
            except _Unreadable as error:
                kept.remove(error.hypothesis)
                self._leave_out(error.hypothesis, error.fault)
                continue
            except Unread:
                return self._one_by_one(kept, alone)
            return draft if draft.cost < alone.cost + _STRAINED else self._one_by_one(kept, alone)

    def _one_by_one(self, hypotheses: Sequence[Hypothesis], draft: _Draft) -> _Draft:
        for hypothesis in hypotheses:
            try:
                wider = self.draft([*(h for h, _ in draft.assumed), hypothesis], draft.made)
            except (Unread, _Unreadable):
                wider = None
            if wider and wider.cost < draft.cost + _STRAINED:
                draft = wider
            else:
                self._leave_out(hypothesis, "the shapes")
        return draft

    def checked_one_by_one(self, hypotheses: Sequence[Hypothesis]) -> Attempt:
        """Without those that the claim language refuses."""
        kept: list[Hypothesis] = []
        try:
            attempt = _finished(self.draft([]))
        except KernelError as error:
            raise Unread(str(error)) from None
        for hypothesis in hypotheses:
            try:
                attempt = _finished(self.draft([*kept, hypothesis]))
                kept.append(hypothesis)
            except (KernelError, Unread, _Unreadable):
                self._leave_out(hypothesis, "the formula")
        return attempt

    def _leave_out(self, hypothesis: Hypothesis, fault: str) -> None:
        if hypothesis in self._essential:
            self.doubts.append(f"{fault} on line {hypothesis.fact.place.line}")


def _texts(reading: Translation, hypothesis: Hypothesis) -> list[str]:
    ranges = [reading.formula(each) for each in hypothesis.ranges]
    last = reading.value(hypothesis.last_step).text if hypothesis.last_step else ""
    with ExitStack() as stack:
        quantifiers = [_bound_index(reading, stack, i, hypothesis) for i in hypothesis.general]
        if last:
            quantifiers[0][1].append(f"{reading.bound[hypothesis.general[0]].text} <= {last}")
        quantifiers += [_bound_point(reading, stack, symbol) for symbol in hypothesis.universal]
        text = reading.formula(hypothesis.formula)
        # A refutation may assume more than the paper does, and so needs no domain.
        kept = (c for c in hypothesis.conditions if not (reading.is_cautious and "\\in" in c.data))
        conditions = [reading.formula(condition) for condition in kept]
    if reading.is_cautious and not conditions:  # as in a family of functions that is all one
        quantifiers = [q for q in quantifiers if re.search(rf"\b{q[0].split()[1]}\b", text)]
    if quantifiers:
        binder, guards = quantifiers.pop()
        quantifiers.append((binder, _with_one_start([*guards, *conditions])))
    elif conditions:
        text = f"not ({' and '.join(conditions)}) or {text}"
    for binder, guards in reversed(quantifiers):
        text += f" for {binder}" + f" where {' and '.join(guards)}" * bool(guards)
    return [text, *ranges]


def _with_one_start(guards: list[str]) -> list[str]:
    """The provers know a range of integers by its one lower bound."""
    starts = [match for guard in guards if (match := re.fullmatch(r"(\w+) >= (\d+)", guard))]
    weaker = {m[0] for m in starts for n in starts if m[1] == n[1] and int(m[2]) < int(n[2])}
    return [guard for guard in dict.fromkeys(guards) if guard not in weaker]


def _bound_index(
    reading: Translation, stack: ExitStack, index: Symbol, hypothesis: Hypothesis
) -> tuple[str, list[str]]:
    offsets = [offset for _, _, letter, offset in indices_in(hypothesis.formula) if letter == index]
    name = stack.enter_context(reading.binding(index, True))
    return f"integer {name}", [f"{name} >= {max(0, -min(offsets, default=0))}"]


def _bound_point(reading: Translation, stack: ExitStack, symbol: Symbol) -> tuple[str, list[str]]:
    shape = reading.shape_of(symbol, "plain")
    if shape[1]:
        raise Unread(f"what holds for all `{symbol}`")
    name = stack.enter_context(reading.binding(symbol, False, shape))
    return f"vector {name} : {reading.variables.size(shape[0])}" if shape[0] else f"real {name}", []


def _namesakes(reading: Translation) -> list[str]:
    """A letter that is read both as a function and as a number was misread as one of them."""
    keys = [key for key in reading.variables.by_key if isinstance(key, tuple) and len(key) == 2]
    both = (symbol for symbol, role in keys if role == "function" and (symbol, "plain") in keys)
    return [f"what `{symbol}` is without an argument" for symbol in both]


def _finished(draft: _Draft) -> Attempt:
    """Raises `KernelError` if it is no statement."""
    reading = draft.reading
    chance = Completion(reading, [draft.shown, *(t for _, texts in draft.assumed for t in texts)])

    def assumption(text: str) -> str:
        return f"assume {reading.variables.finished(chance.rewritten(text))}"

    sources = [
        (assumption(text), fact)
        for hypothesis, texts in draft.assumed
        for text in filter(chance.rewritten, texts)
        for fact in hypothesis.facts
    ]
    body = [line for line, _ in sources]
    needs = (text for text in reading.needs if not _NONZERO_NUMBER.fullmatch(text))
    body += map(assumption, (*chance.hypotheses, *needs, *index_ranges(reading, draft.shown)))
    shown = f"show {reading.variables.finished(chance.rewritten(draft.shown))}"
    lines = [*reading.variables.declarations(), *dict.fromkeys(body)]
    statement = Statement([*lines, shown])
    hypotheses = [hypothesis for hypothesis, _ in draft.assumed]
    unsaid = customs(reading, statement, hypotheses) if reading.is_cautious else []
    unsaid = [line for line in map(assumption, unsaid) if line not in lines]
    carried = harmless(draft.parts, statement)
    doubts = (
        *(what + where for what, where in draft.doubts if what not in carried),
        *chance.doubts,
        *_namesakes(reading),
    )
    alike = tuple(sorted(map(str, reading.alike)))
    return Attempt((*lines, *unsaid, shown), tuple(sources), doubts, tuple(unsaid), alike)
