"""The laws of means as steps. A time of `None` stands for the plain mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ...kernel.language.binding import apply, bind, fresh
from ...kernel.language.terms import (
    FALSE,
    INFINITY,
    ONE,
    ZERO,
    Term,
    all_parts,
    make,
    zeros,
)
from ...kernel.randomness import is_known
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import outside_means, replaced
from ..matching import Instance
from ..proof import Proof

Time: TypeAlias = "Term | None"
MEANS = ("E", "given")
LINEAR = ("add", "neg", "transpose", "trace", "blocks")


def mean(term: Term, time: Time) -> Term:
    return make("given", term, time) if time else make("E", term)


def time_of(average: Term) -> Time:
    return average.args[1] if average.op == "given" else None


def has_mean(term: Term) -> bool:
    return any(x.is_random for x in term.free) and any(p.op in MEANS for p in all_parts(term))


def means_in(*terms: Term) -> list[Term]:
    """The outermost ones, outside binders."""
    return list(dict.fromkeys(p for t in terms for p in outside_means(t) if p.op in MEANS))


def is_fixed(proof: Proof, term: Term, time: Time) -> bool:
    return is_known(proof.scope.sure, term, time) if time else not term.is_random


def is_same_time(proof: Proof, first: Time, second: Time) -> bool:
    return proof.scope.normal.vanishes(first - second) if first and second else first is second


def signed(term: Term, op: str) -> Term:
    return make(op, term, zeros(term.shape))


def equated(proof: Proof, left: Term, right: Term) -> bool:
    """For one function of arguments that are known to be equal."""
    equation = make("=", left, right)
    return proof.holds(equation) or (proof.define(equation) and proof.step("congruence", equation))


def moved(proof: Proof, average: Term) -> Term | None:
    """What the mean equals by linearity, once that is shown."""
    inward = moved_inward(proof.scope.sure, average)
    equation = make("=", average, inward)
    is_shown = proof.holds(equation) or (
        proof.define(average) and proof.step("linearity", equation, term=average)
    )
    return inward if is_shown else None


class United(NamedTuple):
    """A term that is linear in its means at one time, as the mean of `body`."""

    whole: Term
    body: Term
    time: Time
    parts: tuple[Term, ...]  # the means, and sums of means, that were opened

    def inward(self, proof: Proof) -> Term | None:
        """The mean of the body by linearity, shown equal to the whole."""
        changes = {}
        for part in self.parts:
            if part.op in MEANS:
                value = moved(proof, part)
            else:
                opened = _Opening(proof, self.time).body(part)
                value = moved_inward(proof.scope.sure, mean(opened, self.time))
                value = value if proof.establish(make("=", part, value)) else None
            if value is None:
                return None
            changes[part] = value
        result = replaced(self.whole, changes)
        return result if equated(proof, self.whole, result) else None


def united(proof: Proof, term: Term, time: Time) -> United | None:
    """None unless the term is known at that time. A mean that it is not linear in stays."""
    if not is_fixed(proof, term, time):
        return None
    opening = _Opening(proof, time)
    return United(term, opening.body(term), time, tuple(opening.parts))


class _Opening:
    def __init__(self, proof: Proof, time: Time) -> None:
        self._proof, self._time = proof, time
        self.parts: dict[Term, None] = {}

    def body(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in MEANS and is_same_time(self._proof, time_of(term), self._time):
            self.parts[term] = None
            return args[0]
        if not has_mean(term) or not is_fixed(self._proof, term, self._time):
            return term
        if op in LINEAR:
            return make(op, *map(self.body, args), data=term.data)
        if op == "div" or (op == "mul" and not has_mean(args[1])):
            return make(op, self.body(args[0]), args[1])
        if op == "mul" and not has_mean(args[0]):
            return args[0] * self.body(args[1])
        if op == "sum" and args[2] is not INFINITY and not (args[1].is_random or args[2].is_random):
            k, inner = fresh("integer"), _Opening(self._proof, self._time)
            summand = inner.body(apply(args[0], k))
            if inner.parts:
                self.parts[term] = None
                return make(op, bind([k], summand), *args[1:])
        return term


def lifted(proof: Proof, term: Term, op: str, time: Time) -> bool:
    """From `term op 0` in each outcome to the same of its mean. `op` is `=`, `>=` or `>`."""
    average = mean(term, time)
    goal = signed(average, op)
    if proof.holds(goal):
        return True
    if is_fixed(proof, term, time):
        return bool(moved(proof, average)) and proof.algebra(goal, term + (average - term))
    if op == "=":
        nought = mean(zeros(term.shape), time)
        if not (moved(proof, nought) and equated(proof, average, nought)):
            return False
        return proof.holds(goal) or proof.algebra(goal, nought + (average - nought))
    monotone = Instance(proof, "mean_monotone", X=term, k=time or ZERO)
    if not monotone.show(monotone.conclusions[bool(time)]):
        return False
    return op == ">=" or (term.is_scalar and not time and _is_positive(proof, term))


def _is_positive(proof: Proof, term: Term) -> bool:
    """A mean of 0 would make the term vanish."""
    goal = signed(mean(term, None), ">")

    def solve(case: Proof) -> bool:
        return case.holds(goal) or (
            case.textbook("mean_vanishes", X=term) and case.algebra(FALSE, ONE - term / term)
        )

    return proof.cases(goal, goal, solve)


def towered(proof: Proof, term: Term, op: str, time: Term, earlier: Time) -> bool:
    """From a sign of the mean at `time` to that of the mean at an earlier one."""
    inner, outer = mean(term, time), mean(term, earlier)
    if is_same_time(proof, time, earlier):
        return True
    tower = Instance(proof, "tower", X=term, j=earlier or time, k=time)
    if not (tower.show(tower.conclusions[bool(earlier)]) and lifted(proof, inner, op, earlier)):
        return False
    twice = mean(inner, earlier)
    return concluded(proof, signed(outer, op), [twice], [(outer, twice)])


def concluded(
    proof: Proof, goal: Term, summands: Sequence[Term], equal: Sequence[tuple[Term, Term]]
) -> bool:
    """The gap is the sum of terms that have its sign, and of differences that vanish."""
    differences = [left - right for left, right in equal if left is not right]
    return proof.holds(goal) or proof.algebra(goal, make("add", *summands, *differences))
