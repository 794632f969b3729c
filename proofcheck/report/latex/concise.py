"""A proof as an appendix gives it: the steps that `folding` leaves, each with its grounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from ...kernel.language.terms import Term, conjuncts
from .calculations import write_equation, write_sign
from .classes import CLASSES
from .evident import has_blocks, is_goal, is_minor
from .folding import Folding
from .merging import is_unwieldy
from .narration import Ground, capitalised
from .notes import Grounds, Note
from .outline import says_the_same
from .page import is_short, listed
from .potentials import (
    STEPWISE,
)
from .proofs import Context, ProofWriter
from .reasons import shows_logarithms, worded
from .replay import Deduction, Subproof
from .restyling import Restyler
from .routine import (
    GROWTH,
    INVERSE,
    LOGARITHMS,
    MEANS,
    MONOTONE_LOG,
    MONOTONE_POWERS,
    POWERS,
    ROOT,
    ROUTINE,
)
from .sums import SumWriter, taking_means
from .weights import ORDERS, Sum
from .wording import is_named

_Writer = TypeVar("_Writer", bound="ConciseWriter")
_BY_LOGS = ("at_most_by_logs", "less_by_logs", "exp_monotone", "exp_increasing")
_TAKING_OUT = "taking out what is known"
_UNNAMED = ("known", "congruence", "specialise", "unfold", "linearity")
_OF_CONSTANTS = ("definition", "witness")


class ConciseWriter(ProofWriter):
    def __init__(self, outer: Context, proof: Subproof, folding: Folding) -> None:
        super().__init__(outer, proof)
        self._folding = folding
        unfolded = (step.shows for step in folding.notes if step.rule == "unfold")
        iterates = {
            fact.args[1]: fact.args[0]
            for fact in unfolded
            if fact.op == "=" and fact.args[0].op in STEPWISE
            if fact.args[1].op in ("prox", "call")
            if fact in proof.scope.facts or _is_shown_in(fact, proof)
        }
        for setter in (self._setter, self._weights):
            setter.tidied = Restyler(proof.scope, setter.tidied, outer.own, iterates)
        self._out.instances, self._out.is_concise = folding.instances, True
        self._told: dict[Term, str | None] = {}  # facts about the statement's variables, and labels
        self._is_general = True  # nothing is assumed here but the ranges of indices
        meanings = proof.scope.names.meanings.values()
        self._variables = {meaning for meaning in meanings if isinstance(meaning, Term)}
        self._sums = SumWriter(self._out, proof.scope, self._weights)

    def _inner(self: _Writer, proof: Subproof, case: tuple[int, ...] | None = None) -> _Writer:
        context = self._context if case is None else self._context._replace(case=case)
        inner = type(self)(context, proof, self._folding)
        is_range = (is_minor(a) and a.free & set(proof.variables) for a in proof.assumptions)
        inner._is_general = self._is_general and all(is_range)
        inner._variables, inner._told = self._variables, self._told
        inner._out.restated, inner._out.parts = self._out.restated, self._out.parts
        return inner

    def _step(self, step: Deduction) -> None:
        note = self._folding.notes[step]
        if note.is_folded or self._is_repeated(step):
            return
        if self._is_the_claim and step is self._proof.steps[-1]:
            self._out.claim = self._goals if note.is_summarised or not step.subproofs else ()
        name = step.record["name"] if step.rule == "textbook" else None
        is_growth = GROWTH in note.grounds.reasons and step.rule in _OF_CONSTANTS
        is_growth |= ROUTINE.get(name or "") == GROWTH
        if step.rule in ("textbook", "lemma") and not (is_growth or name in _BY_LOGS):
            self._tell(step)  # neighbours with one reason share a sentence
            return
        self._flush()
        if note.is_summarised or is_growth or step.rule in _UNNAMED:
            self._conclude(step, self._grounds(step))
        elif step.rule == "algebra" and note.sum:
            self._sign(step, note, note.sum)
        elif step.rule == "algebra":
            self._equation(step, note.grounds)
        elif name in _BY_LOGS:
            self._by_logarithms(step)
        else:
            self._tell(step)
        self._flush()
        if self._is_general and step.shows.free <= self._variables:
            self._told[step.shows] = self._out.labels.get(step.shows)

    def _is_repeated(self, step: Deduction) -> bool:
        """A fact that was shown inside a "take any", of whose variables it does not speak."""
        told = self._told
        if step.shows not in told or step in self._folding.goals or step.subproofs:
            return False
        if step.shows in self._announced:
            return False
        if label := told[step.shows]:
            self._out.labels |= dict.fromkeys((step.shows, *conjuncts(step.shows)), label)
        return True

    def _grounds(self, step: Deduction, omitted: Sequence[Ground] = ()) -> list[Ground]:
        grounds = self._folding.notes[step].grounds if step in self._folding.notes else Grounds()
        facts = [f for f in grounds.facts if f not in omitted and f not in self._context.absorbed]
        instance = self._folding.instances.get(step.shows)
        facts = [instance.general if instance and f is step.shows else f for f in facts]
        if step.rule == "lemma":  # the claim's own hypotheses go without saying
            facts = [f for f in facts if f not in self._context.own or f in self._out.labels]
        if step.rule == "textbook" and (noun := ROUTINE.get(step.record["name"], GROWTH)) != GROWTH:
            omitted = [*omitted, noun]  # it is the sentence's own reason
        if step.rule == "textbook" and is_named(step.record["name"]):  # its statement has them
            facts = [f for f in facts if not (f.op in CLASSES and f in self._context.own)]
        reasons = [reason for reason in grounds.reasons if reason not in omitted]
        if any(isinstance(reason, Term) and reason.op == "given" for reason in reasons):
            known = [fact for fact in facts if fact.op == "known" and fact in self._context.own]
            facts = [fact for fact in facts if fact not in known]
            reasons += [_TAKING_OUT] * bool(known)
        return [*facts, *worded(self._setter, reasons, [step.shows, *grounds.facts])]

    def _result(self, step: Deduction) -> Term:
        """A goal is shown as it was posed."""
        return next((g for g in self._goals if says_the_same(g, step.shows)), step.shows)

    def _state(self, step: Deduction) -> None:
        self._out.state([result := self._result(step)])
        self._out.identify(step.shows, result)

    def _conclude(self, step: Deduction, grounds: Sequence[Ground]) -> None:
        result = self._result(step)
        means, others = taking_means(grounds)
        facts = [ground for ground in grounds if isinstance(ground, Term)]
        if len(facts) == 1 and self._reads_the_same(facts[0], result):
            for fact in (step.shows, result):
                self._out.identify(fact, facts[0])
            return
        if means:
            orders = self._out.cited([fact for fact in facts if fact.op in ORDERS])
            cited = [name for name in self._out.cited(others) if name not in orders]
            where, using = f" in {listed(orders)}" * bool(orders), f", using {listed(cited)},"
            opening = means[0].replace(MEANS, MEANS + where)
            self._page.say(f"{capitalised(opening)}{using * bool(cited)} and simplifying, we get")
            self._out.state([result])
        elif not grounds and step is not self._proof.steps[0] and not self._out.is_claim([result]):
            self._page.say("It is now plain that")
            self._out.state([result])
        else:
            self._out.infer("hence" if grounds else "evidently", grounds, [result])
        self._out.identify(step.shows, result)

    def _reads_the_same(self, earlier: Term, result: Term) -> bool:
        """As a display that is there already. The last words of a proof are said all the same."""
        if earlier not in self._out.labels or self._out.is_claim([result]):
            return False
        is_restated = not self._out.restated.keys().isdisjoint((earlier, result))
        return not is_restated and self._setter.term(earlier) == self._setter.term(result)

    def _by_logarithms(self, step: Deduction) -> None:
        grounds = self._grounds(step)
        if shows_logarithms(self._setter, [step.shows, *self._folding.notes[step].grounds.facts]):
            self._tell(step)
        else:
            others = [g for g in grounds if g not in (MONOTONE_LOG, POWERS, LOGARITHMS)]
            self._conclude(step, [*others, MONOTONE_POWERS])

    def _equation(self, step: Deduction, grounds: Grounds) -> None:
        others = self._grounds(step, [INVERSE, ROOT])
        if any(isinstance(ground, str) for ground in others) or (
            step.shows.args[0].is_scalar and grounds.facts and not is_goal(step, self._goals)
        ):
            self._conclude(step, self._grounds(step))
            return
        if not self._is_identity() and not is_goal(step, self._goals) and has_blocks(step.shows):
            self._out.using(
                "multiplying block by block", [*grounds.facts, *grounds.laws], step.shows
            )
            self._out.state([step.shows])
            return
        is_direct = all(p in grounds.facts or p.op != "=" for p in step.premises)
        combination = step.combination if is_direct and is_goal(step, self._goals) else None
        write_equation(self._out, step, [*grounds.facts, *grounds.laws], combination)

    def _is_identity(self) -> bool:
        """Then the working of its products is the proof."""
        return any(goal.op == "=" for goal in self._goals)

    def _sign(self, step: Deduction, note: Note, total: Sum) -> None:
        grounds = self._grounds(step)
        # A folded premise can be named only by its formula.
        is_named = not note.is_indirect and all(
            fact in note.grounds.facts or is_short(self._setter.term(fact))
            for _, fact in total.parts
        )
        if GROWTH in note.grounds.reasons or (not total.parts and total.rest is None):
            self._conclude(step, grounds)
        elif self._sums.is_too_long(total):
            self._sums.mention(grounds)
            self._state(step)
        elif not total.parts:
            assert step.form is not None
            if is_unwieldy(step.shows) and step not in self._folding.goals:
                self._sums.write_form(step.shows, step.form, grounds)
            else:
                write_sign(self._out, step, step.form, grounds, self._weights)
        elif is_named:
            self._sums.write(total, grounds)
            self._state(step)
        else:
            self._conclude(step, [*grounds, *self._sums.rest(total.rest, grounds)])


def _is_shown_in(fact: Term, proof: Subproof) -> bool:
    return any(step.shows is fact for step in proof.steps)
