"""Which steps an appendix tells, and what each of them rests on.

A routine step is folded: it is not printed, and a step that uses it inherits its grounds, that is
the printed facts under it and the names of the laws on the way. A subproof in which nothing is
left to tell is summarised by its grounds in the same way.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...kernel.language.terms import FALSE, ONE, Term, conjuncts, gap, make, subterms
from .classes import CLASSES
from .evident import (
    ALWAYS_FOLDED,
    EVIDENT,
    MINOR,
    MOST_REASONS,
    assumes_itself,
    fits_a_phrase,
    is_about_one_matrix,
    is_eventually_known,
    is_for_large_indices,
    is_goal,
    is_idle_induction,
    is_large_witness,
    is_milestone,
    is_minor,
    is_premise_with_work,
    is_routine_equation,
    is_slight,
    relevant,
    subgoals,
)
from .notes import Grounds, Instance, Note
from .outline import is_definedness, says_the_same, users
from .replay import Deduction, Subproof
from .routine import ABSOLUTE, GROWTH, INVERSE, LINEARITY, MEANS, ROOT, ROUTINE
from .weights import ORDERS, Weighted, gathered, size, times, weighted_sum

_OF_GROWTH = ("eventually", "big_o", "little_o")
_BY_SQUARES = ("equal_squares", "at_most_by_squares", "ordered_by_squares")


class Folding:
    def __init__(self, proof: Subproof, goals: Sequence[Term]) -> None:
        self.notes: dict[Deduction, Note] = {}
        self.instances: dict[Term, Instance] = {}
        self.sources: dict[Deduction, Grounds] = {}  # of what an `obtain` opens
        self.proofs: dict[Deduction, Subproof] = {}  # in which each step stands
        self.goals: set[Deduction] = set()
        self.for_large_indices: list[Subproof] = []
        self._fixed: set[Term] = set()
        self._is_identity = any(goal.op == "=" for goal in goals)
        self._proof = proof
        self._plan(proof, goals, {})

    def told_steps(self, proof: Subproof | None = None) -> Iterator[Deduction]:
        for step in (proof or self._proof).steps:
            if not (note := self.notes[step]).is_folded:
                for subproof in () if note.is_summarised else step.subproofs:
                    yield from self.told_steps(subproof)
                yield step

    def _plan(self, proof: Subproof, goals: Sequence[Term], outer: dict[Term, Note]) -> None:
        known = dict(outer)
        for threshold in proof.assumptions if proof in self.for_large_indices else ():
            known[threshold] = Note(Grounds(reasons={GROWTH: None}), is_folded=True)
        _add_last_step(proof, goals)
        for step in proof.steps:
            self.notes[step] = note = self._note(step, proof, known)
            self.proofs[step] = proof
            if is_goal(step, goals):
                self.goals.add(step)
                if step.rule == "specialise" and not note.grounds.facts:
                    general = step.scope.names.formula(step.record["of"])
                    note.grounds = self.grounds([general], known)
            if is_eventually_known(step.shows) and step not in self.goals:
                note.grounds, note.is_folded = Grounds(), True
            elif (
                step in self.goals
                or step.shows is FALSE
                or (is_milestone(step, proof) and step.rule != "specialise")
                or is_premise_with_work(step, note, proof)
            ):
                note.is_folded = False
            elif (later := users(step, proof.steps)) and all(
                is_definedness(u.shows) for u in later
            ):
                note.is_folded = True
            for fact in (step.shows, *conjuncts(step.shows)):
                if fact not in known and fact not in proof.assumptions:
                    known[fact] = note

    def _note(self, step: Deduction, proof: Subproof, known: dict[Term, Note]) -> Note:
        if is_definedness(step.shows):
            return Note(Grounds(), is_folded=True, is_summarised=True)
        if step.subproofs:
            return self._of_subproofs(step, proof, known)
        if is_idle_induction(step):
            body = step.shows.args[0].args[1].args[1]
            return Note(self.grounds(conjuncts(body), known), is_folded=True)
        premises = relevant(step)
        if step.rule == "algebra" and step.form is not None and step.shows.op != "=":
            return self._of_sign(step, step.form, premises, known)
        grounds = self.grounds(premises, known)
        note = Note(grounds, is_folded=step.rule in ALWAYS_FOLDED)
        if step.rule == "specialise":
            return self._of_instance(step, known)
        if step.shows.op in ("!=", "invertible") and step.shows.args[0].is_scalar:
            if step.rule == "domain" or (step.rule != "lemma" and not grounds.facts):
                return Note(Grounds(), is_folded=True)
        if step.rule == "algebra":
            note.is_folded = is_routine_equation(step, proof, grounds)
            note.is_folded |= not self._is_identity and is_about_one_matrix(step, grounds)
        elif step.rule == "unfold":
            grounds.reasons[step.scope.names.term(step.record["term"])] = None
        elif step.rule == "linearity":
            mean = step.scope.names.term(step.record["term"])
            grounds.reasons[mean if mean.op == "given" else LINEARITY] = None
        elif step.rule == "definition":
            is_growth = step.scope.names.formula(step.record["of"]).op in _OF_GROWTH
            grounds.reasons |= {GROWTH: None} if is_growth else {}
            note.is_folded = is_growth or step.shows.op == "forall"
        elif step.rule == "witness":
            grounds.reasons |= {GROWTH: None} if is_large_witness(step) else {}
            note.is_folded = GROWTH in grounds.reasons
        elif step.rule == "evaluate":
            note.is_folded = not grounds.facts and size(step.shows) <= MINOR
        elif step.rule == "textbook" and (noun := ROUTINE.get(step.record["name"])) is not None:
            self._of_law(step, noun, note, premises, known)
        elif step.rule == "textbook" and step.record["name"] in _BY_SQUARES and not grounds.facts:
            if any(side.op in ("abs", "norm") for f in conjuncts(step.shows) for side in f.args):
                return Note(Grounds(reasons={ABSOLUTE: None}), is_folded=True)
        return note

    def _of_law(
        self, step: Deduction, noun: str, note: Note, premises: list[Term], known: dict[Term, Note]
    ) -> None:
        note.is_folded = True
        if noun == MEANS and not note.grounds.facts and not note.grounds.reasons:
            return  # the sign of a mean
        note.grounds.reasons |= {noun: None} if noun else {}
        if noun in ("", INVERSE, ROOT) and step.shows.op not in CLASSES:
            note.grounds.facts.clear()
        if noun in (INVERSE, ROOT):
            note.grounds.laws |= {law: None for law in conjuncts(step.shows) if law.op == "="}
        elif noun == MEANS and len(premises) == 1:
            note.multiple = self._as_multiple(Weighted(ONE, premises[0]), known)
        elif step.record["name"] == "tower":
            means = (part for part in subterms(step.shows) if part.op == "given")
            note.grounds.reasons |= dict.fromkeys(means)

    def grounds(self, premises: Iterable[Term], known: dict[Term, Note]) -> Grounds:
        grounds = Grounds()
        for fact in premises:
            if (note := known.get(fact)) and note.is_folded:
                grounds.add(note.grounds)
            elif note or not is_minor(fact):
                grounds.facts[fact] = None
        return grounds

    def _of_instance(self, step: Deduction, known: dict[Term, Note]) -> Note:
        names = step.scope.names
        general = names.formula(step.record["of"])
        if (note := known.get(general)) and note.is_folded:
            grounds = self.grounds([general], known)
            is_defined_so = any(fact.op in (*CLASSES, "minimizer") for fact in grounds.facts)
            return Note(grounds, is_folded=not is_defined_so or GROWTH in grounds.reasons)
        if is_minor(step.shows):
            return Note(Grounds(), is_folded=True)
        at = [names.term(text) for text in step.record["at"]]
        instance = Instance(general, [] if self._fixed.issuperset(at) else at)
        for index, part in enumerate(conjuncts(step.shows)):
            self.instances[part] = instance._replace(part=index)
        self.instances[step.shows] = instance
        return Note(Grounds({step.shows: None}), is_folded=True, multiple=Weighted(ONE, step.shows))

    def _of_sign(
        self, step: Deduction, form: Term, premises: list[Term], known: dict[Term, Note]
    ) -> Note:
        def is_weighty(fact: Term) -> bool:
            grounds = self.grounds([fact], known)
            is_sign = is_minor(fact) and fact.args[0].is_scalar and not fact.args[0].args
            return bool(grounds.facts or grounds.reasons) and not is_sign

        weighty = list(filter(is_weighty, premises))
        evident = [f for f in premises if f not in weighty and size(f) > EVIDENT]
        direct = weighted_sum(step.scope, form, [*evident, *weighty])
        # The form has lost its known zeros, and with them some gaps their shape.
        used = weighted_sum(step.scope, step.combination or form, weighty).used
        grounds = self.grounds(
            [*direct.used, *used, *(p for p in premises if p.op not in ORDERS)], known
        )
        parts = [
            self._as_multiple(part, known) or part for part in direct.parts if part.fact in weighty
        ]
        note = Note(grounds, direct._replace(parts=gathered(parts)))
        unfolded = (part.fact for part in parts if part.fact not in grounds.facts)
        note.is_indirect = any(self.grounds([fact], known).facts for fact in unfolded)
        inequalities = [fact for fact in grounds.facts if fact.op != "="]
        is_restatement = len(inequalities) <= 1 and is_slight(direct.rest)
        is_restatement &= len(grounds.reasons) <= MOST_REASONS and len(grounds.facts) <= 2
        is_divisor = step.shows.op == "!=" and step.shows.args[0].is_scalar and not grounds.facts
        is_by_form = step.shows.op in ORDERS and form is gap(step.shows) and not weighty
        note.is_folded = is_restatement or is_divisor or is_by_form or GROWTH in grounds.reasons
        if len(parts) == len(direct.parts) == 1 and direct.rest is None:
            weight = parts[0].weight if direct.divisor is ONE else parts[0].weight / direct.divisor
            note.multiple = Weighted(weight, parts[0].fact)
        return note

    def _as_multiple(self, part: Weighted, known: dict[Term, Note]) -> Weighted | None:
        note = known.get(part.fact)
        if not note or not note.is_folded:
            return part
        if note.multiple is None:
            return None
        return Weighted(times(part.weight, note.multiple.weight), note.multiple.fact)

    def _of_subproofs(self, step: Deduction, proof: Subproof, known: dict[Term, Note]) -> Note:
        names, grounds, inner = step.scope.names, Grounds(), dict(known)
        if step.rule == "obtain":
            source = self.sources[step] = self.grounds([names.formula(step.record["of"])], known)
            if GROWTH not in source.reasons:
                grounds.add(source)
            else:  # it is cited where its bound is used
                grounds.reasons[GROWTH] = None
                bounds = step.subproofs[0].assumptions
                inner |= dict.fromkeys(bounds, Note(source, is_folded=True))
        is_step = [user.rule for user in users(step, proof.steps)] == ["induction"]
        is_step = is_step and step.rule == "generalise" and assumes_itself(step)
        if is_for_large_indices(step, proof):
            self.for_large_indices.append(step.subproofs[0])
        told, sums = [], []
        for subproof in step.subproofs:
            goals = subgoals(step, subproof)
            self._fixed.update(subproof.variables)
            self._plan(subproof, goals, inner)
            for own in subproof.steps:
                note = self.notes[own]
                if not note.is_folded:
                    grounds.add(self._seen_from_outside(note.grounds, subproof, known))
                    sums += [note.sum] if note.sum else []
                    if not (is_goal(own, goals) and fits_a_phrase(own, note, is_step)):
                        told.append(own)
        if step.rule == "cases":
            grounds.reasons[names.formula(step.record["on"])] = None
        is_brief = not told and len(grounds.reasons) <= MOST_REASONS + 2
        is_brief &= step.rule != "obtain"  # what is obtained is named, unless it is a constant
        is_brief |= not told and GROWTH in grounds.reasons
        is_routine = len(grounds.facts) <= 1 and step.rule != "cases" and len(grounds.reasons) <= 1
        is_folded = is_brief and (is_step or is_routine or GROWTH in grounds.reasons)
        return Note(grounds, sums[0] if is_step and len(sums) == 1 else None, is_folded, is_brief)

    def _seen_from_outside(
        self, grounds: Grounds, subproof: Subproof, known: dict[Term, Note]
    ) -> Grounds:
        own = {part for step in subproof.steps for part in (step.shows, *conjuncts(step.shows))}
        generals = (
            self.instances[f].general if f in own and f in self.instances else f
            for f in grounds.facts
        )
        facts = [f for f in generals if f in known or not (f in own or f in subproof.assumptions)]
        return Grounds(dict.fromkeys(facts), grounds.reasons)


def _add_last_step(proof: Subproof, goals: Sequence[Term]) -> None:
    """The kernel needs no step for a goal that is plain, but a reader needs its grounds."""
    scope, shown = proof.scope, [fact for step in proof.steps for fact in conjuncts(step.shows)]
    missing = [
        goal
        for goal in goals
        if not any(says_the_same(goal, fact) for fact in shown)
        and not (goal.op == "=" and scope.normal.vanishes(gap(goal)))  # it is multiplied out
    ]
    if missing and FALSE not in shown:
        premises = [fact for fact in proof.closing if fact not in goals]
        step = Deduction({"rule": "known"}, scope, make("and", *missing), premises, None, None, [])
        proof.steps.append(step)
