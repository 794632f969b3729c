"""Which steps an appendix tells, and what each of them rests on.

A routine step is folded: it is not printed, and a step that uses it inherits its grounds, that is
the printed facts under it and the names of the laws on the way. A subproof in which nothing is
left to tell is summarised by its grounds in the same way.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...kernel.language.binding import apply
from ...kernel.language.terms import (
    FALSE,
    ONE,
    Term,
    all_parts,
    conjuncts,
    gap,
    make,
    subterms,
)
from .classes import CLASSES
from .outline import is_definedness, says_the_same, users, worth_citing
from .replay import Deduction, Subproof
from .routine import ABSOLUTE, GROWTH, INVERSE, MEANS, ROOT, ROUTINE
from .weights import ORDERS, Sum, Weighted, size, times, weighted_sum

_ALWAYS_FOLDED = ("congruence", "unfold", "linearity", "known", "domain")
_OF_GROWTH = ("eventually", "big_o", "little_o")
_BY_SQUARES = ("equal_squares", "at_most_by_squares", "ordered_by_squares")
_MINOR = 8  # distinct subterms of a bound such as `k <= T - 1`
_EVIDENT = 12  # distinct subterms of a rest that needs no display
_MOST_REASONS = 4  # in one folded step; with more, the reader is given a stepping stone


@dataclass
class Grounds:
    """Ordered sets. A reason that is a term stands for the unfolding of it, or cases on it."""

    facts: dict[Term, None] = field(default_factory=dict)
    reasons: dict[str | Term, None] = field(default_factory=dict)
    laws: dict[Term, None] = field(default_factory=dict)  # equations by which terms cancel

    def add(self, other: Grounds) -> None:
        self.facts |= other.facts
        self.reasons |= other.reasons
        self.laws |= other.laws


@dataclass
class Note:
    grounds: Grounds
    sum: Sum | None = None  # in terms of the facts of its grounds
    is_folded: bool = False
    is_summarised: bool = False
    is_indirect: bool = False  # a summand is a folded consequence, not a multiple, of a fact
    multiple: Weighted | None = None  # the one inequality of which it is a multiple


class Instance(NamedTuple):
    general: Term
    at: list[Term]  # empty at the variables of a "take any"


class Folding:
    def __init__(self, proof: Subproof, goals: Sequence[Term]) -> None:
        self.notes: dict[Deduction, Note] = {}
        self.instances: dict[Term, Instance] = {}
        self.sources: dict[Deduction, Grounds] = {}  # of what an `obtain` opens
        self._fixed: set[Term] = set()
        self._plan(proof, goals, {})

    def _plan(self, proof: Subproof, goals: Sequence[Term], outer: dict[Term, Note]) -> None:
        known = dict(outer)
        for threshold in filter(is_threshold, proof.assumptions if proof.variables else ()):
            known[threshold] = Note(Grounds(reasons={GROWTH: None}), is_folded=True)
        _add_last_step(proof, goals)
        for step in proof.steps:
            self.notes[step] = note = self._note(step, proof, known)
            if (
                is_goal(step, goals)
                or step.shows is FALSE
                or (_is_milestone(step, proof) and step.rule != "specialise")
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
        premises = _relevant(step)
        if step.rule == "algebra" and step.form is not None and step.shows.op != "=":
            return self._of_sign(step, step.form, premises, known)
        grounds = self.grounds(premises, known)
        note = Note(grounds, is_folded=step.rule in _ALWAYS_FOLDED)
        if step.rule == "specialise":
            return self._of_instance(step, known)
        if step.rule == "algebra":
            note.is_folded = _is_routine_equation(step, proof, grounds)
        elif step.rule == "unfold":
            grounds.reasons[step.scope.names.term(step.record["term"])] = None
        elif step.rule == "linearity":
            mean = step.scope.names.term(step.record["term"])
            grounds.reasons[mean if mean.op == "given" else "linearity"] = None
        elif step.rule == "definition":
            is_growth = step.scope.names.formula(step.record["of"]).op in _OF_GROWTH
            grounds.reasons |= {GROWTH: None} if is_growth else {}
            note.is_folded = is_growth or step.shows.op == "forall"
        elif step.rule == "witness":
            note.is_folded = GROWTH in grounds.reasons
        elif step.rule == "evaluate":
            note.is_folded = not grounds.facts and size(step.shows) <= _MINOR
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
        note.grounds.reasons |= {noun: None} if noun else {}
        if noun in ("", INVERSE, ROOT):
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
            elif note or not _is_minor(fact):
                grounds.facts[fact] = None
        return grounds

    def _of_instance(self, step: Deduction, known: dict[Term, Note]) -> Note:
        names = step.scope.names
        general = names.formula(step.record["of"])
        if (note := known.get(general)) and note.is_folded:
            grounds = self.grounds([general], known)
            is_defined_so = any(fact.op in (*CLASSES, "minimizer") for fact in grounds.facts)
            return Note(grounds, is_folded=not is_defined_so or GROWTH in grounds.reasons)
        if _is_minor(step.shows):
            return Note(Grounds(), is_folded=True)
        at = [names.term(text) for text in step.record["at"]]
        instance = Instance(general, [] if self._fixed.issuperset(at) else at)
        self.instances |= dict.fromkeys((step.shows, *conjuncts(step.shows)), instance)
        return Note(Grounds({step.shows: None}), is_folded=True, multiple=Weighted(ONE, step.shows))

    def _of_sign(
        self, step: Deduction, form: Term, premises: list[Term], known: dict[Term, Note]
    ) -> Note:
        def is_weighty(fact: Term) -> bool:
            grounds = self.grounds([fact], known)
            is_sign = _is_minor(fact) and fact.args[0].is_scalar and not fact.args[0].args
            return bool(grounds.facts or grounds.reasons) and not is_sign

        weighty = list(filter(is_weighty, premises))
        evident = [f for f in premises if f not in weighty and size(f) > _EVIDENT]
        direct = weighted_sum(step.scope, form, [*evident, *weighty])
        # The form has lost its known zeros, and with them some gaps their shape.
        used = weighted_sum(step.scope, step.combination or form, weighty).used
        grounds = self.grounds(
            [*direct.used, *used, *(p for p in premises if p.op not in ORDERS)], known
        )
        parts = [
            self._as_multiple(part, known) or part for part in direct.parts if part.fact in weighty
        ]
        note = Note(grounds, direct._replace(parts=parts))
        unfolded = (part.fact for part in parts if part.fact not in grounds.facts)
        note.is_indirect = any(self.grounds([fact], known).facts for fact in unfolded)
        inequalities = [fact for fact in grounds.facts if fact.op != "="]
        is_restatement = len(inequalities) <= 1 and is_slight(direct.rest)
        is_restatement &= len(grounds.reasons) <= _MOST_REASONS and len(grounds.facts) <= 2
        note.is_folded = is_restatement or GROWTH in grounds.reasons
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
        is_step = is_step and step.rule == "generalise" and _assumes_itself(step)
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
                    if not (is_goal(own, goals) and _fits_a_phrase(own, note, is_step)):
                        told.append(own)
        if step.rule == "cases":
            grounds.reasons[names.formula(step.record["on"])] = None
        is_brief = not told and len(grounds.reasons) <= _MOST_REASONS + 2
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


def is_goal(step: Deduction, goals: Sequence[Term]) -> bool:
    return any(says_the_same(part, goal) for part in conjuncts(step.shows) for goal in goals)


def is_threshold(assumption: Term) -> bool:
    """`k >= floor(...) + 1`, by which a prover says that k is large enough."""
    if assumption.op != ">=" or assumption.args[0].op != "var" or assumption.args[1].op != "add":
        return False
    start, *rest = assumption.args[1].args
    return start.op == "floor" and rest == [ONE] and "abs" in (p.op for p in subterms(start))


def _is_milestone(step: Deduction, proof: Subproof) -> bool:
    """An order of growth, or a bound for large indices that is more than the inside of one."""
    later = users(step, proof.steps)
    is_inside = any(user.rule == "witness" for user in later)
    is_unfolded = any(user.rule == "obtain" for user in later)
    is_eventual = step.shows.op == "eventually" and not (is_inside or is_unfolded)
    return is_eventual or step.shows.op in ("big_o", "little_o")


def is_slight(rest: Term | None) -> bool:
    """Whether a reader sees its sign at a glance: it is short, and has no square of a sum."""
    if rest is None:
        return True
    parts = list(subterms(rest))
    products = (p for p in parts if p.op in ("mul", "pow") and p.args[0].op != "num")
    return len(parts) <= _EVIDENT and not any(a.op == "add" for p in products for a in p.args)


def subgoals(step: Deduction, subproof: Subproof) -> Sequence[Term]:
    goal = step.shows
    if step.rule == "generalise":
        for fixed in subproof.variables:
            goal = apply(goal.args[0], fixed).args[1]
    return conjuncts(goal)


def _assumes_itself(step: Deduction) -> bool:
    """The step of an induction, as against a base case that is quantified."""
    guard = step.shows.args[0].args[1].args[0]
    return step.shows.args[0].args[0].data[1] == "integer" and len(conjuncts(guard)) > 1


def _fits_a_phrase(step: Deduction, note: Note, may_be_weighted: bool) -> bool:
    if step.subproofs:
        return note.is_summarised
    if GROWTH in note.grounds.reasons and step.rule in ("algebra", "definition", "witness"):
        return True
    if note.sum:
        is_plain_sum = may_be_weighted or len(note.sum.parts) <= 1
        return is_slight(note.sum.rest) and is_plain_sum
    if step.rule == "textbook":
        return step.record["name"] in ROUTINE
    if step.rule == "algebra":
        return not has_blocks(step.shows) and (may_be_weighted or len(note.grounds.facts) <= 1)
    return step.rule in (*_ALWAYS_FOLDED, "specialise", "definition")


def _is_routine_equation(step: Deduction, proof: Subproof, grounds: Grounds) -> bool:
    if GROWTH in grounds.reasons:
        return True
    if any(part.op == "given" for part in subterms(step.shows.args[0])):
        return step.shows.args[0].op != "given"  # what a conditional mean equals is told
    if step.shows.args[0].is_scalar:
        return (
            len(grounds.facts) <= 1 and len(grounds.reasons) <= _MOST_REASONS and not grounds.laws
        )
    later = users(step, proof.steps)
    is_substituted = bool(later) and all(u.rule in ("algebra", "congruence") for u in later)
    is_unfolded = bool(grounds.reasons) and not grounds.laws and not grounds.facts
    is_moved = all(u.shows.op == "=" and gap(u.shows) is gap(step.shows) for u in later)
    return is_substituted and (is_unfolded or is_moved)


def has_blocks(term: Term) -> bool:
    return any(part.op == "blocks" for part in subterms(term))


def _is_minor(fact: Term) -> bool:
    """A sign, or a plain bound on a variable, which a reader keeps in mind."""
    if fact.op in ("invertible", "!="):
        return True
    if fact.op not in ORDERS:
        return False
    parts = list(all_parts(fact))[1:]
    is_sign = gap(fact) in fact.args and gap(fact).op in ("apply", "recurrence", "sqrt", "var")
    is_linear = all(part.op in ("var", "num", "add", "neg", "zeros") for part in parts)
    return is_sign or (is_linear and len(parts) < _MINOR)


def _relevant(step: Deduction) -> list[Term]:
    """A lemma needs the facts that its hypotheses speak of, not those that make terms defined."""
    if step.rule == "algebra" and step.shows.op != "=":
        facts = [f for premise in step.premises for f in conjuncts(premise)]
        return [
            f
            for f in dict.fromkeys(facts)
            if f.op in ORDERS or (f.op == "=" and worth_citing(step, [f]))
        ]
    facts = worth_citing(step, step.premises)
    if step.rule in ("unfold", "linearity"):
        return [fact for fact in facts if fact.op == "known"]
    if step.rule == "known":
        return [fact for fact in facts if fact.op not in CLASSES or step.shows.op in CLASSES]
    if step.rule not in ("lemma", "textbook"):
        return facts
    needed = list(step.hypotheses)
    for hypothesis in step.hypotheses:
        if hypothesis.op in ORDERS:
            needed += weighted_sum(step.scope, gap(hypothesis), facts).used
    kinds = {hypothesis.op for hypothesis in step.hypotheses}
    return [
        f for f in facts if f in needed or f.op in CLASSES or (f.op in kinds and f.op not in ORDERS)
    ]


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
