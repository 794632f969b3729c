"""What recurrences and premises over an index say between the indices that some terms name."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ...kernel.errors import Rejected
from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import (
    INFINITY,
    ZERO,
    Term,
    is_integer,
    make,
    number,
    subterms,
    system_of,
)
from ...kernel.rules.algebra import definition
from ..induction.families import distance, tidied
from ..matching import is_quick
from ..proof import Proof

INDEXED = ("apply", "recurrence", "coupled", "sum")
_LONGEST = 24
_NEAR = 2  # a premise this close to the indices widens them


@dataclass
class _Window:
    base: Term
    low: int
    high: int


def unrolled(proof: Proof, terms: Sequence[Term], reach: int = 0) -> list[Term]:
    """Formulas that hold. `reach` goes that many steps back from the earliest index."""
    return _Unrolling(proof, terms, reach).formulas


def opened(general: Term) -> tuple[list[Term], Term]:
    """A new variable for each leading quantifier, and the body at those."""
    variables = []
    while general.op == "forall":
        bound = general.args[0].args[0]
        variables.append(fresh(bound.data[1], bound.shape))
        general = apply(general.args[0], variables[-1]).args[1]
    return variables, general


def _indexed(*terms: Term) -> Iterator[Term]:
    for part in (part for term in terms for part in subterms(term)):
        if part.op in INDEXED and part.args[-1] is not INFINITY and is_integer(part.args[-1]):
            yield part


def _earlier(term: Term) -> list[Term]:
    """The values one index before, of every member if it is of a coupled system."""
    before = shifted(term.args[-1], -1)
    if term.op != "coupled":
        return [make(term.op, *term.args[:-1], before)]
    members = range(1, len(system_of(term)[0]) + 1)
    return [make("coupled", *term.args[:-2], number(i), before) for i in members]


def open_starts(proof: Proof, goal: Term) -> list[Term]:
    """The cases that an index of a coupled system is its start, where that is open. A step may
    tie the members at one index, which then shows only by looking back."""
    members = (t for t in _indexed(goal) if t.op == "coupled" and t.args[-1].free)
    return [
        make("=", index, start)
        for index, start in dict.fromkeys((t.args[-1], t.args[-3]) for t in members)
        if not (proof.holds(make("=", index, start)) or is_quick(proof, make(">", index, start)))
    ]


class _Unrolling:
    def __init__(self, proof: Proof, terms: Sequence[Term], reach: int) -> None:
        self._proof = proof
        self._windows: list[_Window] = []
        self._seen: set[Hashable] = set()
        self.formulas: list[Term] = []
        premises = proof.premises()
        for term in _indexed(*terms):
            self._widen(term, _LONGEST)
        for term in _indexed(*(p for p in premises if p.op != "=" or p.args[0].op not in INDEXED)):
            self._widen(term, _NEAR)
        for window in self._windows:
            window.low -= reach
        for term in _indexed(*terms, *premises):
            self._unfold(term)
        for general in premises:
            if general.op == "forall" and general.args[0].args[0].data[1] == "integer":
                self._instantiate(general)

    def _placed(self, index: Term) -> tuple[_Window, int] | None:
        offsets = ((w, distance(self._proof, index, w.base)) for w in self._windows)
        return next(((w, offset) for w, offset in offsets if offset is not None), None)

    def _widen(self, term: Term, by: int) -> None:
        # A sum up to k - 1 belongs with the iterate k.
        index = shifted(term.args[-1], 1) if term.op == "sum" else term.args[-1]
        if not self._placed(index) and by == _LONGEST:
            self._windows.append(_Window(index if index.free else ZERO, 0, 0))
        if place := self._placed(index):
            window, offset = place
            if window.low - by <= offset <= window.high + by:
                window.low, window.high = min(window.low, offset), max(window.high, offset)

    def _unfold(self, term: Term) -> None:
        proof, index = self._proof, term.args[-1]
        if term.op == "apply" or (key := proof.scope.normal.call_key(term)) in self._seen:
            return
        self._seen.add(key)
        is_sum, start = term.op == "sum", term.args[-3 if term.op == "coupled" else 1]
        if not proof.holds(make("<" if is_sum else "=", index, start)):
            place = self._placed(index)
            if not (place and place[0].low < place[1] + is_sum <= place[0].high + 1):
                return
            if not is_quick(proof, make(">=" if is_sum else ">", index, start)):
                return
            if not all(map(proof.define, _earlier(term))):
                return
        try:
            meaning = definition(proof.scope, term)
        except Rejected:  # such as a first value that is not known to be defined
            return
        for inner in _indexed(meaning):
            self._unfold(inner)
        equation = make("=", term, meaning)
        if equation in proof.scope.facts or (
            proof.define(meaning) and proof.step("unfold", equation, term=term)
        ):
            self.formulas.append(equation)

    def _instantiate(self, general: Term) -> None:
        proof, k = self._proof, fresh("integer")
        body = opened(apply(general.args[0], k).args[1])[1]
        found = (distance(proof, term.args[-1], k) for term in _indexed(body))
        offsets = [offset for offset in found if offset is not None]
        if not offsets or body.op == "defined":
            return
        # An equation may look further back than the window: it says what its last term is.
        span = max(offsets) - min(offsets)
        span = min(span, 1) if body.op == "=" else span
        for window in self._windows:
            for last in range(window.low + span, window.high + 1):
                value = tidied(proof, shifted(window.base, last - max(offsets)))
                if is_quick(proof, apply(general.args[0], value).args[0]):
                    if instance := proof.specialise(general, value):
                        for term in _indexed(instance):
                            self._unfold(term)
                        self.formulas.append(instance)
