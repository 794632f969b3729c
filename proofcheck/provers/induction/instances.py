"""Notes what definitions and quantified premises say at the indices that occur in a goal."""

from __future__ import annotations

from collections.abc import Hashable

from ...kernel.language.binding import apply, fresh, shifted
from ...kernel.language.terms import ZERO, Term, all_parts, make
from ...kernel.rules.algebra import definition
from ..matching import is_quick, matches
from ..polynomials.atoms import is_quickly
from ..proof import Effort, Proof
from .families import (
    RANGES,
    RECURRENCES,
    RECURSIVE,
    at,
    distance,
    family_of,
    index_of,
    indexed_in,
    limits_of,
    partners_of,
    start_of,
    tidied,
)

_LONGEST_UNFOLDING = 12
_DEEPEST = 4


def _is_step_driven_by(term: Term, formula: Term) -> bool:
    """Whether it relates iterates at several indices, and their update reads the term's family."""
    if term.op != "apply" and term.op not in RECURRENCES:
        return False
    vectors = [t for t in indexed_in(formula) if t.op in RECURRENCES and not t.is_scalar]
    driven = [x for x in vectors if term.args[0] in all_parts(x)]
    return len({index_of(x) for x in driven}) > 1


class Facts:
    """Get it with `proof.kept(Facts)`."""

    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._done: set[Hashable] = set()

    def _is_new(self, *key: Hashable) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new

    def gather(self, goal: Term, steps_back: int = 0, depth: int = 0) -> None:
        """Relate each indexed term to the nearest earlier one of its family, or to its start.
        A term that has neither is taken `steps_back` steps back."""
        proof = self._proof
        terms = indexed_in(goal)
        around = indexed_in(*proof.premises(), goal)
        is_plain = proof.effort < Effort.FULL and all(term.is_scalar for term in terms)
        for term in terms if depth < _DEEPEST else ():
            steps = self._steps_to_known(term, around)
            steps = steps_back if steps is None else steps
            for back in range(steps, -1, -1):
                earlier = at(term, tidied(proof, shifted(index_of(term), -back))) if back else term
                self._instantiate(earlier, back < steps, depth, is_plain)
                self._unfold(earlier, back < steps, depth)

    def note_first_instances(self) -> None:
        """A bound such as abs(g(k)) <= G says something of G, even where no g(k) occurs."""
        proof = self._proof
        plain = make("and", *(p for p in proof.premises() if p.op != "forall"))
        for general in proof.premises():
            if limits := limits_of(general):
                guard, instance = apply(general.args[0], limits[0]).args
                news = [x for x in instance.free - plain.free if x.data[1] == "real"]
                if news and len(indexed_in(instance)) == 1 and is_quick(proof, guard):
                    if proof.specialise(general, limits[0]):
                        proof.note(instance)

    def _steps_to_known(self, term: Term, around: list[Term]) -> int | None:
        proof = self._proof
        families = [family_of(proof, partner) for partner in partners_of(term)]
        others = [
            index_of(t) for t in around if t.op == term.op and family_of(proof, t) in families
        ]
        gaps = [distance(proof, index_of(term), other) for other in [*others, start_of(term)]]
        return min((g for g in gaps if g and 0 < g <= _LONGEST_UNFOLDING), default=None)

    def _instantiate(self, term: Term, may_look_back: bool, depth: int, is_plain: bool) -> None:
        """Use the premises in which this term is the last of its family. A plain goal, which has
        no indexed vector, does without those on the steps of an algorithm that the term drives."""
        proof, family = self._proof, family_of(self._proof, term)
        for general in proof.premises():
            if general.op != "forall" or general.args[0].args[0].data[1] != "integer":
                continue
            k = fresh("integer")
            body = apply(general.args[0], k).args[1]
            while body.op == "forall":
                body = body.args[0].args[-1].args[1]
            alike = [t for t in indexed_in(body) if family_of(proof, t) == family]
            origin = self._origin(alike, k)
            offsets = {distance(proof, index_of(t) - origin, k) for t in alike} - {None}
            if not offsets or body.op == "defined" or (len(offsets) > 1 and not may_look_back):
                continue
            if is_plain and _is_step_driven_by(term, body):
                continue
            index = index_of(term) if origin is ZERO else index_of(term) - origin
            value = tidied(proof, shifted(index, -max(o or 0 for o in offsets)))
            guard, instance = apply(general.args[0], value).args
            is_known = instance in proof.scope.facts and instance in proof.premises()
            if not is_known and self._is_new(general, value) and is_quick(proof, guard):
                if proof.specialise(general, value):
                    proof.note(instance)
                    self._gather_others(instance, term, depth)

    def _origin(self, terms: list[Term], k: Term) -> Term:
        """Where a premise counts from: j if it speaks of x(j + k), and 0 if of x(k) too."""
        shifts = [tidied(self._proof, index_of(t) - k) for t in terms if k in index_of(t).free]
        shifts = [shift for shift in shifts if k not in shift.free]
        return shifts[0] if shifts and all(shift.free for shift in shifts) else ZERO

    def _gather_others(self, formula: Term, term: Term, depth: int) -> None:
        family = family_of(self._proof, term)
        for other in indexed_in(formula):
            if family_of(self._proof, other) != family:
                self.gather(other, depth=depth + 1)

    def _unfold(self, term: Term, may_look_back: bool, depth: int) -> None:
        proof = self._proof
        if term.op == "apply" or not self._is_new(proof.scope.normal.call_key(term), may_look_back):
            return
        if term.op not in RECURSIVE:
            self._unfold_by_lemma(term, may_look_back)
            return
        first, last = term.args[1] if term.op in RANGES else start_of(term), index_of(term)
        is_first = make("<" if term.op in RANGES else "=", last, first)
        is_later = make(">=" if term.op in RANGES else ">", last, first)
        if may_look_back and is_quick(proof, is_later):
            if not all(map(proof.define, partners_of(at(term, shifted(last, -1))))):
                return
        elif not (proof.holds(is_first) or (term.op in RANGES and is_quick(proof, is_first))):
            return
        meaning = definition(proof.scope, term)
        self._gather_others(meaning, term, depth)
        equation = make("=", term, meaning)
        if proof.define(meaning) and proof.step("unfold", equation, term=term):
            proof.note(equation)

    def _unfold_by_lemma(self, term: Term, may_look_back: bool) -> None:
        proof, base = self._proof, term.args[0]
        if not proof.define(base):
            return
        if term.op == "pow" and base.is_scalar and not is_quickly(proof, ">", base):
            is_quickly(proof, ">=", base)
        for step in matches(proof, "step", term) if may_look_back else ():
            equation = make("=", term, step.conclusions[0].args[1])
            if step.applies() and step.show(equation):
                return proof.note(equation)
