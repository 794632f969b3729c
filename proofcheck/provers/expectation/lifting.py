"""Proves a relation between means by one in each outcome."""

from __future__ import annotations

from functools import partial
from itertools import islice

from ...kernel.language.terms import Term, gap, make
from ..interpolation.equations import is_shown
from ..proof import Effort, Proof
from ..work import within, work_left
from .elimination import Credit, Elimination, Remainder
from .expansion import Expanded
from .laws import (
    Time,
    United,
    concluded,
    equated,
    has_mean,
    lifted,
    mean,
    moved,
    signed,
    towered,
    united,
)
from .outcomes import in_each_outcome
from .times import compare_indices, level_of

_MOST_TRIES = {Effort.QUICK: 0, Effort.NORMAL: 3, Effort.FULL: 8}
_GAP_SIGNS = {"=": "=", "<=": ">=", ">=": ">=", "<": ">", ">": ">"}


def as_one_mean(proof: Proof, goal: Term) -> United | None:
    level = level_of(proof, gap(goal))
    compare_indices(proof, [goal], [level] if level else [])
    whole = united(proof, gap(goal), level)
    return whole if whole and whole.parts else None


def prove_by_lifting(proof: Proof, goal: Term, needs_premise: bool = False) -> bool:
    """For an equation or an order that is linear in some means, with known coefficients.
    With `needs_premise`, only proofs that take something off the mean's argument are tried."""
    whole = as_one_mean(proof, goal) if proof.define(goal) else None
    if whole is None:
        return False
    as_it_stands = partial(_by_remainder, proof, goal, whole, Expanded([whole.body]))
    if proof.effort == Effort.QUICK or proof.holds(signed(whole.body, _GAP_SIGNS[goal.op])):
        return as_it_stands(Remainder(whole.body))
    elimination = Elimination(proof, whole, goal.op == "=")
    for rest in islice(elimination.remainders(), _MOST_TRIES[proof.effort]):
        if needs_premise and not rest.credits:
            continue
        if rest.credits or goal.op == "=":
            work = partial(_by_elimination, proof, goal, whole, elimination, rest)
        else:
            work = partial(as_it_stands, Remainder(whole.body))
        if within(0.7 * work_left(), partial(proof.attempt, work)):
            return True
    return False


def _by_elimination(
    proof: Proof, goal: Term, whole: United, elimination: Elimination, rest: Remainder
) -> bool:
    for lemma in elimination.about_means if has_mean(rest.term) else ():
        if is_shown(proof, lemma):
            proof.note(lemma.formula)
    return _by_remainder(proof, goal, whole, elimination.body, rest)


def _by_remainder(proof: Proof, goal: Term, whole: United, body: Expanded, rest: Remainder) -> bool:
    op, level = _GAP_SIGNS[goal.op], whole.time
    if not (in_each_outcome(proof, signed(rest.term, op)) and body.show(proof)):
        return False
    for credit in rest.credits:
        if not (credit.fact.justify() and credit.fact.body.show(proof)):
            return False
        if not equated(proof, credit.term, credit.expanded):
            return False
    sure = [credit.term for credit in rest.credits if credit.fact.is_sure]
    averaged = [credit for credit in rest.credits if not credit.fact.is_sure]
    lessened = make("add", whole.body, *(-credit.term for credit in averaged))
    links = [(whole.body, body.last), *((c.expanded, c.term) for c in rest.credits)]
    if not concluded(proof, signed(lessened, op), [rest.term, *sure], links):
        return False
    if not (
        lifted(proof, lessened, op, level) and all(_has_sign(proof, c, level) for c in averaged)
    ):
        return False
    means = [mean(term, level) for term in (lessened, *(credit.term for credit in averaged))]
    inward, values = whole.inward(proof), [moved(proof, average) for average in means]
    links = [(value, average) for value, average in zip(values, means, strict=True) if value]
    return inward is not None and concluded(proof, goal, means, [(whole.whole, inward), *links])


def _has_sign(proof: Proof, credit: Credit, level: Time) -> bool:
    """The weight comes out of the mean at the fact's time, and the tower rule goes back from it."""
    op, time = credit.fact.op, credit.fact.time
    own, average = mean(credit.fact.term, time), mean(credit.term, time)
    inward, outside = moved(proof, own), moved(proof, average)
    if not (inward and outside and concluded(proof, signed(inward, op), [own], [(inward, own)])):
        return False
    if not proof.holds(signed(outside, op)):  # a matrix, between factors that are known
        proof.note(signed(inward, op))
        if not in_each_outcome(proof, signed(outside, op)):
            return False
    if not concluded(proof, signed(average, op), [outside], [(average, outside)]):
        return False
    return not time or towered(proof, credit.term, op, time, level)
