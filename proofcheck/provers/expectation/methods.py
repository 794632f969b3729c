"""The methods for goals about means."""

from __future__ import annotations

from functools import partial
from itertools import islice, product

from ...kernel.language.binding import apply, fresh
from ...kernel.language.terms import Term, all_parts, conjuncts, is_integer, number, subterms
from ...sampling.oracles import is_over_integers
from ...sampling.rewriting import outside_means
from ..congruence import by_rewriting
from ..dispatch import ORDERS, Head, Stage
from ..induction.families import RECURSIVE
from ..matching import is_quick
from ..proof import Effort, Method, Preparation, Proof
from ..sums.differences import by_differences
from ..sums.methods import prove_sums
from ..sums.pieces import summand_of, sums_in
from ..work import within, work_left
from .expansion import leaves_of
from .laws import has_mean, means_in, moved
from .lifting import as_one_mean, prove_by_lifting
from .moments import note_moments
from .outcomes import is_in_outcome
from .relations import prove_relation
from .routine import prove_by_averaging, prove_by_substitution, prove_by_values
from .steps import prove_step
from .times import timed_parts


def prove_instance(proof: Proof, goal: Term) -> bool:
    """A premise at one index, such as `Pr(z(k + 1) = 0) = p`. The kernel compares events as they
    are written, so the index is taken from the goal untidied."""
    rules = [p for p in proof.premises() if is_over_integers(p) and has_mean(p)]
    if not (rules and has_mean(goal)):
        return False
    written = (t for part in timed_parts(goal) for t in subterms(part.args[-1]))
    for index, rule in product(dict.fromkeys(filter(is_integer, written)), rules):
        guard, body = apply(rule.args[0], index).args
        if goal in conjuncts(body) and is_quick(proof, guard) and proof.specialise(rule, index):
            return True
    return False


def prove_by_linearity(proof: Proof, goal: Term) -> bool:
    """An equation that is plain once its means have gone inside their sums."""
    if is_in_outcome.get() or not has_mean(goal):
        return False
    averages = [m for m in means_in(goal) if m.args[0].binders]
    changes = {m: value for m in averages if (value := moved(proof, m)) and value is not m}
    return bool(changes) and by_rewriting(proof, goal, changes, Proof.holds)


def prove_means(proof: Proof, goal: Term) -> bool:
    if is_in_outcome.get() or not has_mean(goal):
        return False
    if proof.effort > Effort.QUICK and _may_go_by_terms(proof, goal):
        if prove_by_lifting(proof, goal, needs_premise=True):
            return True
        if _bounds_second_moments(goal):
            if within(work_left() / 3, partial(_by_shares, proof, goal)):
                return True
        if within(work_left() / 2, partial(proof.attempt, partial(_by_terms, proof, goal))):
            return True
    return prove_by_lifting(proof, goal)


def _may_go_by_terms(proof: Proof, goal: Term) -> bool:
    """Whether it has a sum, and a premise speaks of a mean at each index."""
    if not any(p.op == "forall" and has_mean(p) for p in proof.premises()):
        return False
    whole = as_one_mean(proof, goal) if proof.define(goal) else None
    return whole is not None and any(leaf.op == "sum" for leaf in leaves_of(whole.body))


def _bounds_second_moments(goal: Term) -> bool:
    """Whether it is an order with one sum, of mean squares, and with no other mean."""
    sums = sums_in(goal)
    if goal.op not in ORDERS or len(sums) != 1 or not sums[0].is_scalar:
        return False
    each = summand_of(sums[0], fresh("integer"))
    if each.op != "E" or each.args[0].op != "pow" or each.args[0].args[1] is not number(2):
        return False
    # A sum along a recurrence wants a potential, and all of the work to find it.
    return not means_in(goal) and not any(part.op in RECURSIVE for part in all_parts(each))


def _by_shares(proof: Proof, goal: Term) -> bool:
    """Each term gets a share of the bound. The first guess, a share of 0, is left out: samples
    seldom meet hypotheses about means, so nothing else shows that it is false."""
    guesses = islice(by_differences(proof, goal, Proof.establish), 1, 3)
    return any(proof.attempt(guess) for guess in guesses)


def _by_terms(proof: Proof, goal: Term) -> bool:
    changes = _through_sums(proof, goal)
    return by_rewriting(proof, goal, changes, prove_sums) if changes else prove_sums(proof, goal)


def prove_through_sums(proof: Proof, goal: Term) -> bool:
    """The mean of a sum is a sum of means, which the methods for sums take term by term."""
    changes = _through_sums(proof, goal)
    return bool(changes) and by_rewriting(proof, goal, changes, Proof.establish)


def _through_sums(proof: Proof, goal: Term) -> dict[Term, Term]:
    averages = [m for m in means_in(goal) if m.args[0].binders]
    values = {m: value for m in averages if (value := moved(proof, m))}
    return {m: value for m, value in values.items() if _has_sum_of_means(value)}


def _has_sum_of_means(term: Term) -> bool:
    return any(part.op == "sum" and has_mean(part) for part in outside_means(term))


def prepare_moments(proof: Proof, goal: Term) -> bool:
    if any(x.is_random for formula in (goal, *proof.premises()) for x in formula.free):
        note_moments(proof, goal)
    return False


_COMPARISON = Head.ANY_EQUATION | Head.ANY_ORDER
# Ahead of `entries`, which would search a sum over the coordinates term by term.
PLAIN_METHODS = (Method(prove_by_linearity, Head.EQUATION, Stage.EARLY, Effort.QUICK),)
METHODS = (
    Method(prove_instance, _COMPARISON, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_substitution, Head.ANY_EQUATION, Stage.EARLY, Effort.QUICK),
    Method(prove_by_averaging, _COMPARISON, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_values, Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    # Early, so that a mean of function values is not taken for a goal about their class.
    Method(prove_means, _COMPARISON, Stage.EARLY, Effort.QUICK),
    Method(prove_step, Head.ANY_EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_relation, Head.OTHER, Stage.FORM, Effort.QUICK),
    Method(prove_through_sums, _COMPARISON, Stage.FORM, Effort.NORMAL),
    Preparation(prepare_moments, _COMPARISON | Head.ABSURD, Stage.FORM, Effort.QUICK),
)
