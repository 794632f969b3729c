"""Orders as bounds on the chance of an event, and orders between indicators."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, gap, make
from ...kernel.randomness import is_known
from ...sampling.rewriting import replaced, tidied
from ..congruence import by_rewriting
from ..expectation.laws import has_mean, lifted, means_in, moved, time_of
from ..expectation.outcomes import in_each_outcome
from ..identities.methods import algebra_of
from ..matching import is_quick
from ..polynomials.positivstellensatz import is_scalar_order, prove_positive
from ..proof import Effort, Proof

if TYPE_CHECKING:
    from ...sampling.floats import Floats

_POINTS = 64


class Chance(NamedTuple):
    """The chance of an event, or of its complement, stands in `relation` to `bound`."""

    probability: Term
    is_complement: bool
    bound: Term
    relation: str = "<="

    @property
    def indicator(self) -> Term:
        return self.probability.args[0]

    @property
    def count(self) -> Term:
        """1 in the outcomes whose chance is bounded, and 0 in the others."""
        return ONE - self.indicator if self.is_complement else self.indicator

    def mean(self, term: Term) -> Term:
        """Given what the probability is given."""
        return make(self.probability.op, term, *self.probability.args[1:])

    def is_fixed(self, proof: Proof, term: Term) -> bool:
        """Whether it comes out of such a mean."""
        time = self.probability.args[1:]
        return is_known(proof.scope.sure, term, *time) if time else not term.is_random


def is_indicator(term: Term) -> bool:
    if term.op == "prod":
        return is_indicator(apply(term.args[0], fresh("integer")))
    return term.op == "if" and term.args[1:] == (ONE, ZERO)


def collected(proof: Proof, term: Term) -> Term:
    ring = algebra_of(proof).ring
    return ring.ratio_term(ring.ratio(term))


def chances(proof: Proof, order: Term) -> Iterator[Chance]:
    """The order, solved for each probability in which it is linear."""
    if not is_scalar_order(order):
        return
    low, high = order.args if "<" in order.op else order.args[::-1]
    relation, whole = order.op.replace(">", "<"), gap(order)
    for probability in (mean for mean in means_in(order) if is_indicator(mean.args[0])):
        if probability is low:
            yield Chance(probability, False, high, relation)
            continue
        never, always = (replaced(whole, {probability: value}) for value in (ZERO, ONE))
        slope = always - never
        if proof.scope.is_defined(slope) and proof.scope.normal.vanishes(
            whole - never - slope * probability
        ):
            if is_quick(proof, make(">", slope, ZERO)):
                yield Chance(probability, True, collected(proof, always / slope), relation)
            elif is_quick(proof, make("<", slope, ZERO)):
                yield Chance(probability, False, collected(proof, -never / slope), relation)


def may_hold(proof: Proof, formula: Term) -> bool:
    """In each outcome. Samples that met the premises about means would all lie near those means."""
    return has_mean(formula) or proof.kept(_Outcomes).admit(formula)


class _Outcomes:
    def __init__(self, proof: Proof) -> None:
        assumed = (fact for fact, origin in proof.scope.facts.items() if isinstance(origin, Term))
        self._facts = [fact for fact in assumed if not has_mean(fact)]
        self._points: dict[frozenset[Term], Floats | None] = {}

    def admit(self, formula: Term) -> bool:
        from ...sampling.drawing import float_points

        if formula.free not in self._points:
            self._points[formula.free] = float_points(self._facts, [formula], _POINTS)
        points = self._points[formula.free]
        return points is None or not points.clearly_fails(formula)


def by_events(proof: Proof, surplus: Term, indicators: Sequence[Term]) -> bool:
    """`surplus >= 0`, by cases on the events of the indicators."""
    goal = make(">=", surplus, ZERO)

    def solve(case: Proof) -> bool:
        values = {x: value for x in indicators if (value := case.scope.branch_taken(x))}
        undecided = [x.args[0] for x in indicators if x not in values]
        if undecided and not case.holds(replaced(goal, values)):
            part = next(part for part in conjuncts(undecided[0]) if not case.holds(part))
            return case.cases(part, goal, solve)
        for term, value in values.items():
            case.step("unfold", make("=", term, value), term=term)
        return case.holds(goal) or by_rewriting(case, goal, values, _holds_in_case)

    return proof.holds(goal) or (proof.define(goal) and solve(proof))


def _holds_in_case(case: Proof, order: Term) -> bool:
    if case.holds(order):
        return True
    if case.scope.normal.value(gap(order)) is not None:
        return in_each_outcome(case, FALSE, Effort.NORMAL)
    return in_each_outcome(case, make(">=", tidied(gap(order)), ZERO), Effort.NORMAL)


def note_nonnegative(proof: Proof, mean: Term) -> bool:
    """The sign of a mean whose argument is not negative, with the mean moved inward."""
    inward = moved(proof, mean) if lifted(proof, mean.args[0], ">=", time_of(mean)) else None
    if inward is None:
        return False
    sign = make(">=", inward, ZERO)
    if is_shown := proof.holds(sign) or proof.algebra(sign, mean + (inward - mean)):
        proof.note(sign)
    return is_shown


def note_moved(proof: Proof, mean: Term) -> Term:
    """What linearity makes of a mean. Their equation becomes a premise."""
    inward = moved(proof, mean) or mean
    if inward is not mean:
        proof.note(make("=", mean, inward))
    return inward


def follows(proof: Proof, goal: Term) -> bool:
    """As a polynomial inequality, from the premises."""
    efforts = (Effort.QUICK, Effort.NORMAL)
    return proof.holds(goal) or any(prove_positive(proof, goal, effort) for effort in efforts)
