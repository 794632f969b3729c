"""The inequalities of Jensen, Hölder and Minkowski, between the means that a goal has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ...kernel.language.terms import COMPARISONS, ONE, ZERO, Term, make, number
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import outside_means
from ..dispatch import mirrored
from ..expectation.laws import has_mean, means_in
from ..expectation.outcomes import in_each_outcome, is_in_outcome
from ..matching import Instance, is_quick, matches
from ..polynomials.plausible import is_plausible
from ..polynomials.positivstellensatz import prove_positive
from ..proof import Effort, Proof
from ..work import within, work_left
from .events import (
    follows,
    is_at_most_one,
    is_indicator,
    may_hold,
    note_moved,
    note_nonnegative,
)

_MOST_MEANS = 8
_WORK_OF_HYPOTHESES = 600_000
_TWO = number(2)
_LAWS_OF_ABS = {"add": "abs_of_sum", "mul": "abs_of_product"}


def prove_by_jensen(proof: Proof, goal: Term) -> bool:
    """The lemmas and a linear program. Those about several means serve only roots and powers."""
    powers = (part for part in outside_means(goal) if part.op in ("sqrt", "pow"))
    is_joint = any(map(has_mean, powers))
    return _note_lemmas(proof, goal, is_joint) and (
        proof.holds(goal) or prove_positive(proof, goal, Effort.QUICK)
    )


def prove_by_moments(proof: Proof, goal: Term) -> bool:
    if not _note_lemmas(proof, goal, is_joint=True):
        return False
    # A goal that is open cannot be asked for again, but the same one read from the right can.
    reversed_goal = mirrored(goal)
    return follows(proof, goal) or bool(
        within(work_left() / 2, partial(proof.establish, reversed_goal))
    )


def _note_lemmas(proof: Proof, goal: Term, is_joint: bool) -> bool:
    """Those that bring in no other mean. Says whether there were any."""
    own = means_in(goal)
    if not own or is_in_outcome.get() or not (is_plausible(proof, goal) and proof.define(goal)):
        return False
    known = proof.premises()
    orders = (p for p in known if p.op in COMPARISONS)
    means = list(dict.fromkeys([*own, *means_in(*orders)]))[:_MOST_MEANS]
    means += [half for mean in means for half in _halved(mean)]
    keys = {_key(proof, part) for mean in means for part in [mean, *_pieces(proof, mean)]}

    def is_at_hand(mean: Term) -> bool:
        return _key(proof, mean) in keys or keys >= {_key(proof, p) for p in _pieces(proof, mean)}

    news = [mean for mean in own if is_indicator(mean.args[0]) and _note_range(proof, mean)]
    for lemma in _lemmas(proof, means, means if is_joint else []):
        wanted = [
            c for c in lemma.conclusions if c not in known and all(map(is_at_hand, means_in(c)))
        ]
        work = partial(_note, proof, lemma, wanted)
        is_noted = within(_WORK_OF_HYPOTHESES, work) if wanted else False
        if is_noted:
            news += wanted
            if proof.holds(goal):
                return True
    for mean in means if news else ():
        if mean.is_scalar and is_quick(proof, make(">=", mean.args[0], ZERO)):
            note_nonnegative(proof, mean)
    return bool(news)


def _key(proof: Proof, mean: Term) -> object:
    return proof.scope.normal.call_key(mean)


def _pieces(proof: Proof, mean: Term) -> list[Term]:
    return means_in(moved_inward(proof.scope.sure, mean))


def _of(mean: Term, term: Term) -> Term:
    return make(mean.op, term, *mean.args[1:])


def _square_of_mean(proof: Proof, mean: Term) -> Instance:
    if mean.op == "E":
        return Instance(proof, "mean_square", X=mean.args[0])
    return Instance(proof, "conditional_mean_square", X=mean.args[0], k=mean.args[1])


def _halved(mean: Term) -> Iterator[Term]:
    """For an even power, the means of the powers of which it is a repeated square."""
    power = mean.args[0]
    if power.op == "pow" and power.is_scalar and power.args[1].op == "num":
        exponent = power.args[1].data
        while exponent > 2 and exponent % 2 == 0:
            exponent //= 2
            yield _of(mean, power.args[0] ** number(exponent))


def _lemmas(proof: Proof, means: list[Term], beside: list[Term]) -> Iterator[Instance]:
    for mean in means:
        yield from (_square_of_mean(proof, half) for half in _halved(mean))
        for lemma in matches(proof, "moment", mean, beside):
            if all(may_hold(proof, hypothesis) for hypothesis in lemma.hypotheses):
                yield lemma


def _note(proof: Proof, lemma: Instance, conclusions: list[Term]) -> bool:
    _note_sizes(proof, lemma.hypotheses)
    if not all(in_each_outcome(proof, h, Effort.NORMAL) for h in lemma.hypotheses):
        return False
    shown = [conclusion for conclusion in conclusions if lemma.show(conclusion)]
    for conclusion in shown:
        proof.note(conclusion)
        for mean in means_in(conclusion):
            note_moved(proof, mean)
    return bool(shown)


def _note_sizes(proof: Proof, hypotheses: Sequence[Term]) -> None:
    """These laws spare the search a case for each sign."""
    for size in (part for h in hypotheses for part in outside_means(h) if part.op == "abs"):
        name, operands = _LAWS_OF_ABS.get(size.args[0].op), size.args[0].args
        if name and len(operands) == 2 and operands[0].is_scalar:
            Instance(proof, name, x=operands[0], y=operands[1]).note()


def _note_range(proof: Proof, probability: Term) -> bool:
    """That a probability is at most 1, unless that is known."""
    event = probability.args[0]
    if make(">=", ONE - probability, ZERO) in proof.premises():
        return False
    return is_at_most_one(proof, event) and note_nonnegative(proof, _of(probability, ONE - event))


def prove_by_second_moment(proof: Proof, goal: Term) -> bool:
    """A bound on the mean of a length, or a root as the bound, from the mean of the square."""
    mean, bound = goal.args if "<" in goal.op else goal.args[::-1]
    if means_in(mean) != [mean] or is_indicator(mean.args[0]):
        return False
    size = mean.args[0]
    if bound.op != "sqrt" and (size.op not in ("abs", "norm", "sqrt") or has_mean(bound)):
        return False
    relation = goal.op.replace(">", "<")
    moment, square = _of(mean, size**_TWO), bound.args[0] if bound.op == "sqrt" else bound**_TWO
    plain = _of(mean, _squared(size))
    subgoal = make(relation, plain, square)
    if is_in_outcome.get() or not (
        proof.define(goal)
        and is_quick(proof, make(">=", bound, ZERO))
        and is_plausible(proof, subgoal)
        and within(work_left() / 2, partial(proof.establish, subgoal))
    ):
        return False
    proof.note(subgoal)
    if plain is not moment:
        equation = make("=", moment, plain)
        if proof.establish(make("=", moment.args[0], plain.args[0])):
            if proof.step("congruence", equation):
                proof.note(equation)
    squares = "at_most_by_squares" if relation == "<=" else "less_by_squares"
    return _square_of_mean(proof, mean).note() and proof.textbook(squares, x=mean, y=bound)


def _squared(size: Term) -> Term:
    if size.op == "sqrt":
        return size.args[0]
    return (size.args[0] if size.op == "abs" else size) ** _TWO
