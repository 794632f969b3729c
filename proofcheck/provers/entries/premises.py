"""What the premises say at the coordinates of a goal."""

from __future__ import annotations

from ...kernel.language.binding import apply, forall, fresh, size_of
from ...kernel.language.shapes import Axis
from ...kernel.language.terms import COMPARISONS, ONE, Term, conjuncts, gap, make, subterms
from ..induction.instances import Facts
from ..matching import is_quick
from ..proof import Effort, Proof
from .laws import all_parts, cell, is_entrywise, pushed


def note_at_coordinates(proof: Proof, goal: Term) -> bool:
    entries = [t for t in all_parts(goal) if t.op == "entry"]
    places = [pair for t in entries for pair in zip(t.args[1:], t.args[0].shape, strict=True)]
    places = [(i, axis) for i, axis in dict.fromkeys(places) if axis != 1 and i.free <= goal.free]
    if places:
        for _ in range(2):  # a premise may range over indices within coordinates, or the reverse
            proof.kept(Facts).gather(goal)
            proof.kept(_Coordinates).note(places)
        _note_lengths(proof, goal)
    return False


class _Coordinates:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._done: set[tuple[Term, Term]] = set()

    def note(self, places: list[tuple[Term, Axis]]) -> None:
        proof = self._proof
        for _ in range(3):  # a row, a column, and then the laws of entries
            for premise in proof.premises():
                for i, axis in places:
                    if (premise, i) not in self._done and not self._is_dear(premise, axis):
                        self._done.add((premise, i))
                        self._note(premise, i, axis)

    def _is_dear(self, premise: Term, axis: Axis) -> bool:
        """Each recurrence under a quantifier costs an induction, and its instances often serve."""
        if self._proof.effort == Effort.FULL or premise.op != "forall":
            return False
        has_recurrence = any(part.op == "recurrence" for part in all_parts(premise))
        return has_recurrence and not _is_over_coordinates(premise, axis)

    def _note(self, premise: Term, i: Term, axis: Axis) -> None:
        proof = self._proof
        if _is_over_coordinates(premise, axis):
            if is_quick(proof, apply(premise.args[0], i).args[0]):
                if instance := proof.specialise(premise, i):
                    proof.note(instance)
        elif (plain := _at(premise, i, axis)) is not premise and plain not in proof.premises():
            if _derived(proof, premise, plain, i, axis):
                proof.note(plain)


def _is_over_coordinates(premise: Term, axis: Axis) -> bool:
    if premise.op != "forall" or premise.args[0].args[0].data[1] != "integer":
        return False
    k = fresh("integer")
    guard, body = apply(premise.args[0], k).args
    is_index = any(t.op == "entry" and k in t.args[1:] for t in all_parts(body))
    return is_index or (make("<=", k, size_of(axis)) in conjuncts(guard) and is_entrywise(body))


def _at(formula: Term, i: Term, axis: Axis) -> Term:
    """With the laws of entries applied. An equation between vectors is taken at the coordinate."""
    if formula.op == "forall" and formula.args[0].args[0].data[1] == "integer":
        k = fresh("integer")
        guard, body = apply(formula.args[0], k).args
        if _is_over_coordinates(formula, axis):
            return _at(apply(formula.args[0], i).args[1], i, axis)
        return forall(k, guard, _at(body, i, axis))
    if formula.op == "and":
        return make("and", *(_at(part, i, axis) for part in formula.args))
    if formula.op == "=" and formula.args[0].shape == (axis, 1):
        return make("=", *(pushed(cell(side, i)) for side in formula.args))
    return make(formula.op, *map(pushed, formula.args)) if formula.op in COMPARISONS else formula


def _derived(proof: Proof, known: Term, plain: Term, i: Term, axis: Axis) -> bool:
    if proof.holds(plain):
        return True
    if _is_over_coordinates(known, axis):
        instance = proof.specialise(known, i)
        return instance is not None and _derived(proof, instance, plain, i, axis)
    if known.op == "forall":

        def solve(inner: Proof, body: Term) -> bool:
            names = inner.scope.names.meanings
            fixed = [x for name, x in names.items() if name not in proof.scope.names.meanings]
            instance = inner.specialise(known, *(x for x in fixed[::-1] if isinstance(x, Term)))
            return instance is not None and _derived(inner, instance, body, i, axis)

        return proof.generalise(plain, solve)
    if known.op == "and":
        return all(
            _derived(proof, *pair, i, axis) for pair in zip(known.args, plain.args, strict=True)
        )
    if known.args[0].shape != plain.args[0].shape:
        known = make("=", *(cell(side, i) for side in known.args))
        if not (proof.define(known) and proof.step("congruence", known)):
            return False
    old = gap(known)
    new = pushed(old, proof)
    return proof.algebra(plain, old + (new - old))


def _note_lengths(proof: Proof, goal: Term) -> None:
    """An entry is at most the norm, where the norm or the square is spoken of."""
    around = list(subterms(make("and", goal, *proof.premises())))
    measured = {t.args[0] for t in around if t.op == "norm"}
    measured |= {t.args[1] for t in around if t.op == "mul" and t.args[0].args == t.args[1:]}
    for entry in (t for t in subterms(goal) if t.op == "entry" and t.args[2] is ONE):
        x, i = entry.args[:2]
        if x in measured and x.shape[1] == 1 and proof.textbook("entry_at_most_norm", x=x, i=i):
            square, norm = entry ** (ONE + ONE), make("norm", x)
            proof.note(make("<=", square, make("transpose", x) * x))
            proof.note(make("<=", square, norm ** (ONE + ONE)))
            proof.note(make("<=", make("abs", entry), norm))
