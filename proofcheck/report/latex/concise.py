"""A proof as an appendix gives it: the steps that `folding` leaves, each with its grounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from ...kernel.language.terms import Term, conjuncts, zeros
from .calculations import write_equation, write_sign
from .classes import CLASSES
from .evaluations import constants_in
from .evident import has_blocks, is_goal, is_minor
from .folding import Folding
from .merging import is_unwieldy
from .narration import Ground, capitalised
from .notes import Grounds, Note
from .outline import says_the_same
from .page import is_short, listed
from .proofs import Context, ProofWriter
from .reasons import shows_logarithms, worded
from .replay import Deduction, Subproof
from .restyling import Restyler, named_values
from .routine import (
    ENTRYWISE,
    FIRST_ORDER,
    GROWTH,
    INVERSE,
    LOGARITHMS,
    MEANS,
    MONOTONE_LOG,
    MONOTONE_POWERS,
    POWERS,
    ROOT,
    ROUTINE,
    TAKING_OUT,
)
from .sums import SumWriter, taking_means
from .weights import ORDERS, Sum
from .wording import TEXTBOOK, is_named

_Writer = TypeVar("_Writer", bound="ConciseWriter")
_BY_LOGS = ("at_most_by_logs", "less_by_logs", "exp_monotone", "exp_increasing")
_UNNAMED = ("known", "congruence", "specialise", "unfold", "linearity")
# What a sentence's opening words say already.
_IMPLIED = {"taking square roots": ROOT, "comparing entries": ENTRYWISE}
_OF_CONSTANTS = ("definition", "witness")


class ConciseWriter(ProofWriter):
    def __init__(self, outer: Context, proof: Subproof, folding: Folding) -> None:
        super().__init__(outer, proof)
        self._folding = folding
        values = named_values(proof, folding, outer.own)
        for setter in (self._setter, self._weights):
            setter.tidied = Restyler(proof.scope, setter.tidied, outer.own, values)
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
        if note.is_folded or self._is_repeated(step) or self._says_nothing(step):
            return
        if self._is_the_claim and step is self._proof.steps[-1]:
            self._out.claim = self._goals if note.is_summarised or not step.subproofs else ()
        name = step.record["name"] if step.rule == "textbook" else None
        is_growth = GROWTH in note.grounds.reasons and step.rule in _OF_CONSTANTS
        is_growth |= ROUTINE.get(name or "") == GROWTH
        if by_minimum := self._by_minimum(step):
            self._flush()
            self._out.infer(*by_minimum, [step.shows])
            return
        is_unnamed = step.rule in _UNNAMED or (name == "antisymmetry" and not note.grounds.facts)
        if step.rule in ("textbook", "lemma") and not (is_growth or is_unnamed or name in _BY_LOGS):
            self._tell(step)  # neighbours with one reason share a sentence
            return
        self._flush()
        if self._restates(step):
            return
        if note.is_summarised or is_growth or is_unnamed:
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

    def _says_nothing(self, step: Deduction) -> bool:
        """An equation whose sides are printed alike, as a sum is with and without the weights 1."""
        if step.rule not in ("lemma", "textbook") or step in self._folding.goals:
            return False
        if step.shows.op != "=" or len(set(map(self._setter.term, step.shows.args))) > 1:
            return False
        for note in self._folding.notes.values():
            note.grounds.facts.pop(step.shows, None)
        return True

    def _by_minimum(self, step: Deduction) -> tuple[str, list[Term]] | None:
        """The kernel goes by way of the subgradient zero, and a paper does not."""
        grounds = self._folding.notes[step].grounds
        minimal = [fact for fact in grounds.facts if fact.op == "minimizer"]
        if step.rule != "textbook" or not minimal or FIRST_ORDER not in grounds.reasons:
            return None
        slopes = [fact.args[0] for fact in step.hypotheses if fact.op == "subgradient"]
        if not slopes or slopes[0] is not zeros(slopes[0].shape):
            return None
        if step.record["name"] == "subgradient_is_gradient":
            return f"by {FIRST_ORDER}", minimal
        return ("hence", minimal) if step.record["name"] == "subgradient_inequality" else None

    def _grounds(self, step: Deduction, omitted: Sequence[Ground] = ()) -> list[Ground]:
        grounds = self._folding.notes[step].grounds if step in self._folding.notes else Grounds()
        facts = [f for f in grounds.facts if f not in omitted and f not in self._context.absorbed]
        instance = self._folding.instances.get(step.shows)
        facts = [instance.general if instance and f is step.shows else f for f in facts]
        if step.rule == "lemma":  # the claim's own hypotheses go without saying
            facts = [f for f in facts if f not in self._context.own or f in self._out.labels]
        if step.rule == "textbook" and (noun := ROUTINE.get(step.record["name"], GROWTH)) != GROWTH:
            omitted = [*omitted, noun]  # it is the sentence's own reason
        if step.rule == "textbook":
            omitted = [*omitted, _IMPLIED.get(TEXTBOOK.get(step.record["name"], ""), "")]
        if step.rule == "textbook" and is_named(step.record["name"]):  # its statement has them
            facts = [f for f in facts if not (f.op in CLASSES and f in self._context.own)]
        reasons = [reason for reason in grounds.reasons if reason not in omitted]
        if any(isinstance(reason, Term) and reason.op == "given" for reason in reasons):
            known = [fact for fact in facts if fact.op == "known" and fact in self._context.own]
            facts = [fact for fact in facts if fact not in known]
            reasons += [TAKING_OUT] * bool(known)
        return [*facts, *worded(self._setter, reasons, [step.shows, *grounds.facts])]

    def _result(self, step: Deduction) -> Term:
        """A goal is shown as it was posed."""
        return next((g for g in self._goals if says_the_same(g, step.shows)), step.shows)

    def _state(self, step: Deduction) -> None:
        self._out.state([result := self._result(step)])
        self._out.identify(step.shows, result)

    def _conclude(self, step: Deduction, grounds: Sequence[Ground]) -> None:
        result = self._result(step)
        means, others = taking_means(grounds, result)
        facts = [ground for ground in grounds if isinstance(ground, Term)]
        if means:
            orders = self._out.cited([fact for fact in facts if fact.op in ORDERS])
            cited = [name for name in self._out.cited(others) if name not in orders]
            where, using = f" in {listed(orders)}" * bool(orders), f", using {listed(cited)},"
            opening = ", ".join(means).replace(MEANS, MEANS + where)
            self._page.say(f"{capitalised(opening)}{using * bool(cited)} and simplifying, we get")
            self._out.state([result])
        elif not grounds and step is not self._proof.steps[0] and not self._out.is_claim([result]):
            self._page.say("It is now plain that")
            self._out.state([result])
        else:
            self._out.infer("hence" if grounds else "evidently", grounds, [result])
        self._out.identify(step.shows, result)

    def _restates(self, step: Deduction) -> bool:
        """Whether it reads as the one fact that it cites, and so is cited as that fact. The last
        words of a proof are said all the same."""
        out, result, note = self._out, self._result(step), self._folding.notes[step]
        if len(note.grounds.facts) != 1 or (step.subproofs and not note.is_summarised):
            return False
        (earlier,) = note.grounds.facts
        if out.is_claim([result]) or not out.restated.keys().isdisjoint((earlier, result)):
            return False
        is_short_twice = out.is_inline(earlier) and out.is_inline(result)
        if not (earlier in out.labels or (is_short_twice and out.citation(earlier) == "this")):
            return False
        if self._reading(earlier) != self._reading(result):
            return False
        for fact in (step.shows, result):
            out.identify(fact, earlier)
        return True

    def _reading(self, fact: Term) -> list[str]:
        """The same for `a <= b` and `b >= a`."""
        if (tidy := self._setter.tidied(fact)).op not in ORDERS:
            return [self._setter.term(fact)]
        sides = tidy.args if tidy.op[0] == "<" else tidy.args[::-1]
        return [tidy.op[1:], *map(self._setter.term, sides)]

    def _number(self, goals: Sequence[Term]) -> None:
        """They get a display, or else an earlier step does that reads the same."""
        self._out.numbered.update(goals)
        for step in self._folding.goals.intersection(self._proof.steps):
            facts = list(self._folding.notes[step].grounds.facts)
            if len(facts) == 1 and self._reading(facts[0]) == self._reading(step.shows):
                self._out.numbered.add(facts[0])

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
        elif step.form and (constants := constants_in(self._setter, step.form)):
            self._conclude(step, [*grounds, *constants])
        elif self._sums.is_too_long(total):
            self._sums.mention(grounds)
            self._state(step)
        elif is_named and (squared := self._sums.squared(total, step.shows)):
            self._page.say(f"Squaring {self._out.citation(squared)}, we get")
            self._state(step)
        elif not total.parts:
            assert step.form is not None
            if is_unwieldy(step.shows) and step not in self._folding.goals:
                self._sums.write_form(step.shows, step.form, grounds)
            else:
                write_sign(self._out, step, step.form, grounds, self._weights)
        elif is_named:
            self._sums.write(total, grounds, step.shows)
            self._state(step)
        else:
            self._conclude(step, [*grounds, *self._sums.rest(total.rest, grounds, step.shows)])
