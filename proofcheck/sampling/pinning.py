"""Sequences that hypotheses determine, written as formulas or as recurrences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..kernel.errors import Rejected
from ..kernel.language.binding import apply, bind, fresh, integer_range, shifted, substitute
from ..kernel.language.terms import Term, conjuncts, make, number, subterms
from .families import Member
from .rewriting import replaced_everywhere


class _Pin(NamedTuple):
    """The sequence has this value at k, or for a step at k + 1, from `start` on."""

    value: Term
    start: Term
    is_step: bool
    source: Term  # the part of a hypothesis that says so


class Pinning:
    """`s(k) = ...`, `s(k + 1) = ...` and `subgradient(s(k), f, ...)` each pin a sequence."""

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
            sides = [(part.args[0], apply(self._members[part.args[1]].slope, part.args[2]))]
        else:
            sides = [part.args, part.args[::-1]] if part.op == "=" else []  # type: ignore[list-item]
        for term, value in sides:
            if term.op != "apply" or term.args[0] in self._pins:
                continue
            x, index = term.args
            # Scalar rules without functions have more choices, in `sequences`.
            if x.is_scalar and part.free.isdisjoint(self._members):
                continue
            if index is shifted(self._k, 1):
                self._pins[x] = _Pin(value, start, True, part)
            elif index is self._k and make("apply", x, shifted(index, -1)) in subterms(value):
                later = substitute(value, {index: shifted(index, 1)})
                back = make("apply", x, shifted(index, 1) + number(-1))
                value = replaced_everywhere(later, {back: term})
                self._pins[x] = _Pin(value, shifted(start, -1), True, part)
            elif index is self._k:
                self._pins[x] = _Pin(value, start, False, part)
            else:
                continue
            return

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
        for term in subterms(value):
            if term.op == "recurrence" and x in term.free and term.args[-1] is k:
                before = fresh("real", term.shape)
                own = {make("apply", x, k): replaced_everywhere(value, {term: before})}
                body = replaced_everywhere(apply(term.args[0], k, before), own)
                self.shortcuts[term.args[0]] = bind([k, before], body)
        return replaced_everywhere(value, self.shortcuts)

    def _resolve_steps(self) -> None:
        k, steps = self._k, {x: pin for x, pin in self._pins.items() if pin.is_step}
        if not steps:
            return
        start = next(iter(steps.values())).start
        if any(pin.start is not start for pin in steps.values()):
            return
        states = {make("apply", x, k): fresh("real", x.shape) for x in steps}
        bodies = {
            make("apply", x, shifted(k, 1)): substitute(pin.value, self.formulas)
            for x, pin in steps.items()
        }
        for _ in range(len(steps) - 1):  # a step may read the next value of another sequence
            bodies = {x: replaced_everywhere(body, bodies) for x, body in bodies.items()}
        lambdas = [
            bind([k, *states.values()], replaced_everywhere(body, states))
            for body in bodies.values()
        ]
        self.firsts = {make("apply", x, start): fresh("real", x.shape) for x in steps}
        firsts = list(self.firsts.values())
        terms = [
            make("coupled", *lambdas, *firsts, start, number(which + 1), k)
            if len(steps) > 1
            else make("recurrence", *lambdas, start, *firsts, k)
            for which in range(len(steps))
        ]
        self._settle({x: bind([k], term) for x, term in zip(steps, terms, strict=True)})
