"""Orders as bounds on the chance of an event, and orders between indicators."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import FALSE, ONE, ZERO, Term, conjuncts, gap, make, variable
from ...kernel.randomness import is_known
from ...sampling.rewriting import replaced, replaced_everywhere, tidied
from ..alternatives import open_parts
from ..congruence import by_rewriting
from ..expectation.laws import has_mean, lifted, means_in, moved, time_of
from ..expectation.outcomes import in_each_outcome
from ..induction.families import simplified
from ..matching import Instance, is_quick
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
    def tally(self) -> Term:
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
            slope = simplified(proof, slope)
            if is_quick(proof, make(">", slope, ZERO)):
                yield Chance(probability, True, simplified(proof, always / slope), relation)
            elif is_quick(proof, make("<", slope, ZERO)):
                yield Chance(probability, False, simplified(proof, -never / slope), relation)


def may_hold(proof: Proof, formula: Term) -> bool:
    """False if it fails in some outcome, for values of the means that the assumptions allow.
    `is_plausible` would not show this, since at its points each variable equals its mean."""
    return proof.kept(_Outcomes).admit(formula)


class _Outcomes:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self._unknowns: dict[Hashable, Term] = {}
        self._points: dict[frozenset[Term], Floats | None] = {}
        self._facts: list[Term] = []
        assumed = [fact for fact, origin in proof.scope.facts.items() if isinstance(origin, Term)]
        facts = [self._abstracted(fact) for fact in assumed]
        self._facts += [fact for fact in facts if not has_mean(fact)]

    def _abstracted(self, formula: Term) -> Term:
        changes = {}
        for mean in means_in(formula):
            if (key := self._proof.scope.normal.call_key(mean)) not in self._unknowns:
                self._unknowns[key] = variable(f"~{len(self._unknowns):03}", "real", mean.shape)
                if mean.is_scalar and self._proof.holds(make(">=", mean.args[0], ZERO)):
                    self._facts.append(make(">=", self._unknowns[key], ZERO))
            changes[mean] = self._unknowns[key]
        return replaced_everywhere(formula, changes)

    def admit(self, formula: Term) -> bool:
        from ...sampling.drawing import float_points

        plain = self._abstracted(formula)
        if has_mean(plain):
            return True
        if plain.free not in self._points:
            self._points[plain.free] = float_points(self._facts, [plain], _POINTS)
        points = self._points[plain.free]
        return points is None or not points.clearly_fails(plain)


def by_events(proof: Proof, surplus: Term, indicators: Sequence[Term]) -> bool:
    """`surplus >= 0`, by cases on the events of the indicators."""
    goal = make(">=", surplus, ZERO)

    def solve(case: Proof) -> bool:
        values = {x: value for x in indicators if (value := case.scope.branch_taken(x))}
        undecided = [x.args[0] for x in indicators if x not in values]
        if undecided and not case.holds(replaced(goal, values)):
            part = next(open_parts(case, undecided[0]))
            return case.cases(part, goal, solve)
        for term, value in values.items():
            case.step("unfold", make("=", term, value), term=term)
        return case.holds(goal) or by_rewriting(case, goal, values, _holds_in_case)

    return proof.holds(goal) or (proof.define(goal) and solve(proof))


def is_at_most_one(proof: Proof, event: Term) -> bool:
    """For an indicator. A product of them is also shown to lie above 1 less its failures."""
    if event.op != "prod":
        return by_events(proof, ONE - event, [event])
    function, low, high = event.args
    lemma = Instance(proof, "product_above_shortfalls", a=function, m=low, n=high)
    (each,) = lemma.hypotheses

    def solve(inner: Proof, bounds: Term) -> bool:
        return is_at_most_one(inner, conjuncts(bounds)[-1].args[0]) and inner.establish(bounds)

    return (proof.holds(each) or proof.generalise(each, solve)) and lemma.show()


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
