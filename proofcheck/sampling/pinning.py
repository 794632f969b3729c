"""Sequences that hypotheses determine, written as formulas or as recurrences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..kernel.errors import Rejected
from ..kernel.language.binding import apply, bind, fresh, integer_range, shifted, substitute
from ..kernel.language.terms import Term, conjuncts, make, number
from .families import Member
from .rewriting import parts_of, replaced_everywhere, split_index


class _Pin(NamedTuple):
    """The sequence has this value at k, or for a step at k + 1, from `start` on."""

    value: Term
    start: Term
    is_step: bool
    source: Term  # the part of a hypothesis that says so


class Pinning:
    """A rule `s(k + c) = ...` or `subgradient(s(k + c), f, ...)` pins the sequence s."""

    def __init__(self, hypotheses: Sequence[Term], members: Mapping[Term, Member]) -> None:
        self.formulas: dict[Term, Term] = {}
        self.firsts: dict[Term, Term] = {}  # a parameter for the first term of each recurrence
        self.shortcuts: dict[Term, Term] = {}  # for a recurrence's step, one with equal results
        self._k, self._members = fresh("integer"), members
        self._pins: dict[Term, _Pin] = {}
        for rule in hypotheses:
            with suppress(Rejected):
                start = integer_range(rule)[0]
                for part in conjuncts(apply(rule.args[0], self._k).args[1]):
                    self._read(part, start)
        self._resolve_formulas()
        self._resolve_steps()
        if any(not formula.free.isdisjoint(self._pins) for formula in self.formulas.values()):
            self.formulas, self.firsts, self.shortcuts = {}, {}, {}

    def remainder(self, hypothesis: Term) -> Term:
        """What is left to meet of a hypothesis."""
        if hypothesis.op != "forall" or hypothesis.args[0].args[0].data[1] != "integer":
            return hypothesis
        guard, body = apply(hypothesis.args[0], self._k).args
        met = [pin.source for x, pin in self._pins.items() if x in self.formulas]
        left = [part for part in conjuncts(body) if part not in met]
        if not left:
            return make("and")
        return make("forall", bind([self._k], make("implies", guard, make("and", *left))))

    def _read(self, part: Term, start: Term) -> None:
        if part.op == "subgradient" and part.args[1] in self._members:
            sides: Sequence[Sequence[Term]] = [
                (part.args[0], apply(self._members[part.args[1]].slope, part.args[2]))
            ]
        else:
            sides = [part.args, part.args[::-1]] if part.op == "=" else []
        for term, value in sides:
            if term.op != "apply" or term.args[0] in self._pins:
                continue
            x, (base, offset) = term.args[0], split_index(term.args[1])
            # Scalar rules without functions have more choices, in `sequences`.
            is_plain = x.is_scalar and not x.is_random and part.free.isdisjoint(self._members)
            if base is not self._k or is_plain:
                continue
            if any(other >= offset for other in self._offsets(x, value)):
                continue
            is_step = any(other < offset for _, other in self._reads(value))
            shift = is_step - offset
            value = self._folded(substitute(value, {base: _moved(base, shift)}))
            self._pins[x] = _Pin(value, _moved(start, -shift), is_step, part)
            return

    def _reads(self, value: Term) -> list[tuple[Term, int]]:
        """Each sequence's term at k plus a number, with that number."""
        indices = ((t, split_index(t.args[1])) for t in parts_of(value) if t.op == "apply")
        return [(term, offset) for term, (base, offset) in indices if base is self._k]

    def _offsets(self, x: Term, value: Term) -> list[int]:
        return [offset for term, offset in self._reads(value) if term.args[0] is x]

    def _at(self, x: Term, offset: int) -> Term:
        return make("apply", x, _moved(self._k, offset))

    def _folded(self, value: Term) -> Term:
        changes = {term: self._at(term.args[0], offset) for term, offset in self._reads(value)}
        return replaced_everywhere(value, changes)

    def _settle(self, formulas: Mapping[Term, Term]) -> None:
        self.formulas = {x: substitute(f, formulas) for x, f in self.formulas.items()}
        self.formulas |= formulas

    def _resolve_formulas(self) -> None:
        for x, pin in self._pins.items():
            if not pin.is_step:
                value = self._without_loop(x, substitute(pin.value, self.formulas))
                self._settle({x: bind([self._k], value)})

    def _without_loop(self, x: Term, value: Term) -> Term:
        """x(k) depends on a recurrence whose step reads x: that step gets the formula instead."""
        k = self._k
        for term in parts_of(value):
            if term.op == "recurrence" and x in term.free and split_index(term.args[-1])[0] is k:
                before, lag = fresh("real", term.shape), -split_index(term.args[-1])[1]
                read = substitute(replaced_everywhere(value, {term: before}), {k: _moved(k, lag)})
                own = {self._at(x, lag): self._folded(read)}
                body = replaced_everywhere(apply(term.args[0], k, before), own)
                self.shortcuts[term.args[0]] = bind([k, before], body)
        return replaced_everywhere(value, self.shortcuts)

    def _resolve_steps(self) -> None:
        """One system, with a state for each term that a step reads: x(k), x(k - 1) and so on."""
        k, pins = self._k, {x: pin for x, pin in self._pins.items() if pin.is_step}
        starts = {pin.start for pin in pins.values()}
        if len(starts) != 1:
            return
        (start,) = starts
        nexts = {
            self._at(x, 1): self._folded(substitute(pin.value, self.formulas))
            for x, pin in pins.items()
        }
        for _ in range(len(pins) - 1):  # a step may read the next value of another sequence
            nexts = {x: replaced_everywhere(value, nexts) for x, value in nexts.items()}
        oldest = {
            x: min([0, *(o for v in nexts.values() for o in self._offsets(x, v))]) for x in pins
        }
        kept = [(x, offset) for x in pins for offset in range(0, oldest[x] - 1, -1)]
        states = {self._at(x, offset): fresh("real", x.shape) for x, offset in kept}
        following = (self._at(x, offset + 1) for x, offset in kept)
        steps = [
            bind([k, *states.values()], replaced_everywhere(nexts.get(term, term), states))
            for term in following
        ]
        self.firsts = {
            make("apply", x, _moved(start, offset)): fresh("real", x.shape) for x, offset in kept
        }
        firsts = list(self.firsts.values())

        def formula(x: Term) -> Term:
            if len(steps) == 1:
                return make("recurrence", *steps, start, *firsts, k)
            which = number(kept.index((x, oldest[x])) + 1)
            return make("coupled", *steps, *firsts, start, which, _moved(k, -oldest[x]))

        self._settle({x: bind([k], formula(x)) for x in pins})


def _moved(index: Term, offset: int) -> Term:
    return shifted(index, offset) if offset else index
