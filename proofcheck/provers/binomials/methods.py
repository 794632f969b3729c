"""The methods for goals with binomial coefficients."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, make, subterms
from ..congruence import by_rewriting
from ..dispatch import Head, Stage
from ..induction.families import distance, family_of, has_opaque, simplified
from ..induction.instances import Facts
from ..induction.methods import by_induction, starts_of
from ..induction.principle import attempt, directly, may_start_induction
from ..induction.telescoping import scalar_sums
from ..induction.unfolding import by_values
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Proof
from ..sums.applying import is_available
from ..sums.differences import through_potential
from ..sums.linear import Part, Reading, alignments
from ..sums.pieces import sum_over, summand_of
from .neighbours import (
    as_factorials,
    as_stated,
    at_the_edge,
    by_expanding,
    by_moves,
    reduced,
    special_in,
    towards_neighbours,
)

_LATER_STARTS = 2
_SHARE = 0.7
_MOVERS = (at_the_edge, towards_neighbours)


class _Recurrence(NamedTuple):
    """The terms of `new` less `factor` times those of `old` are the potential's differences."""

    new: Term
    old: Term
    factor: Term
    potential: Term
    k: Term


def _is_its_kind(goal: Term) -> bool:
    has_binomial = any(part.op == "binomial" for part in all_parts(goal))
    return bool(goal.free) and has_binomial and is_available("binomial_along_a_row")


def _has_plain_binomial(goal: Term) -> bool:
    return any(term.op == "binomial" for term in special_in(goal))


def prove_by_neighbours(proof: Proof, goal: Term) -> bool:
    return _is_its_kind(goal) and by_values(proof, goal, _by_neighbours)


def _by_neighbours(proof: Proof, goal: Term) -> bool:
    if goal.op == "=" and by_moves(_MOVERS, by_expanding, proof, goal):
        return True
    if proof.effort == Effort.QUICK or (has_opaque(goal) and not _has_plain_binomial(goal)):
        return False
    if changes := as_stated(proof, goal):
        if by_rewriting(proof, goal, changes, _by_other_methods):
            return True
    return any(
        by_moves(movers, partial(_if_changed, goal), proof, goal)
        for movers in (_MOVERS, (at_the_edge, as_factorials, towards_neighbours))
    )


def _if_changed(original: Term, proof: Proof, goal: Term) -> bool:
    return goal is not original and _by_other_methods(proof, goal)


def _by_other_methods(proof: Proof, goal: Term) -> bool:
    if by_expanding(proof, goal):
        return True
    proof.kept(Facts).gather(goal)
    return proof.establish(goal)


def prove_by_rows(proof: Proof, goal: Term) -> bool:
    """By induction on a variable of a sum's limit, or of a coefficient."""
    if not (may_start_induction() and _is_its_kind(goal)):
        return False
    # Floats cannot judge an equation whose terms alternate and cancel.
    if goal.op != "=" and not is_plausible(proof, goal):
        return False
    return proof.define(goal) and any(
        attempt(proof, guess, _SHARE) for guess in _inductions(proof, goal)
    )


def _inductions(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    if scalar_sums(*proof.premises()):
        yield partial(directly, proof, goal)
    places = [term.args[2] for term in scalar_sums(goal)]
    places = places or [term.args[0] for term in special_in(goal) if term.op == "binomial"]
    found = dict.fromkeys(t for place in places for t in subterms(place) if t.op == "var")
    for later in range(_LATER_STARTS + 1):
        for n in (n for n in found if n.data[1] == "integer"):
            starts = [s for s in starts_of(proof, goal, n) if s.free <= goal.free]
            start = shifted([*starts, ZERO][0], later)
            yield partial(by_induction, proof, goal, n, start, _step)


def prove_sum_by_rows(proof: Proof, goal: Term) -> bool:
    if not (
        scalar_sums(goal) and may_start_induction() and _is_its_kind(goal) and proof.define(goal)
    ):
        return False
    by_moments = partial(proof.attempt, partial(_by_moments, proof, goal))
    return attempt(proof, by_moments, _SHARE) or prove_by_rows(proof, goal)


def _by_moments(proof: Proof, goal: Term) -> bool:
    """A row's sum with polynomial weights is a multiple of its plain sum, which is a power."""
    are_noted = [_note_moment(proof, whole) for whole in scalar_sums(goal)]
    return any(are_noted) and by_values(proof, goal, _by_neighbours)


def _note_moment(proof: Proof, whole: Term) -> bool:
    from .certificates import without_weight

    k, n = fresh("integer"), whole.args[2]
    summand = without_weight(summand_of(whole, k), k)
    if not (summand and n.op == "var" and n.data[1] == "integer" and n in summand.free):
        return False
    plain = sum_over(k, summand, (ZERO, n))
    later = substitute(plain, {n: shifted(n, 1)})
    weighted = _recurrence(proof, whole, plain, later)
    step = weighted and _recurrence(proof, later, plain, later)
    if not (weighted and step) or n in step.factor.free:
        return False
    first = simplified(proof, reduced(proof, substitute(summand, {n: ZERO, k: ZERO}), _MOVERS))
    closed = make("=", plain, first if step.factor is ONE else first * step.factor**n)
    if not (proof.define(plain) and by_induction(proof, closed, n, ZERO, _step)):
        return False
    proof.note(closed)
    return _note_recurrence(proof, weighted)


def prove_plain_by_rows(proof: Proof, goal: Term) -> bool:
    return not has_opaque(goal) and prove_by_rows(proof, goal)


def _step(proof: Proof, goal: Term) -> bool:
    if not proof.define(goal):
        return False
    before = scalar_sums(*proof.premises())
    for new in scalar_sums(goal):
        olds = [old for old in before if _is_next(proof, new, old)]
        if olds and not any(family_of(proof, old) == family_of(proof, new) for old in olds):
            found = (_recurrence(proof, new, old, new) for old in olds)
            if not any(_note_recurrence(proof, each) for each in found if each):
                return False
    proof.kept(Facts).gather(goal)
    return by_values(proof, goal, _by_neighbours) or directly(proof, goal)


def _is_next(proof: Proof, new: Term, old: Term) -> bool:
    low, high = (distance(proof, new.args[i], old.args[i]) for i in (1, 2))
    return low is not None and high is not None and (low, high) != (0, 0)


def _recurrence(proof: Proof, new: Term, old: Term, like: Term) -> _Recurrence | None:
    from .certificates import recurrence

    k = fresh("integer")
    found = recurrence(proof, summand_of(new, k), summand_of(old, k), k, summand_of(like, k))
    if not (found and proof.establish(make("defined", found[0]), Effort.QUICK)):
        return None
    return _Recurrence(new, old, found[0], substitute(found[1], {k: shifted(k, 1)}), k)


def _note_recurrence(proof: Proof, recurrence: _Recurrence) -> bool:
    """The one sum is a multiple of the other, plus what is left at the ends of the range."""
    new, old, factor, potential, k = recurrence
    both = Reading((Part(ONE, new), Part(-factor, old)), ZERO)
    for reading in alignments(proof, both):
        low, high = reading.limits
        last, first = (substitute(potential, {k: end}) for end in (high, shifted(low, -1)))
        ends = last - first + reading.rest
        equation = make("=", new, factor * old + ends)
        whole = Reading(reading.parts, reading.rest - ends, reading.links)
        if proof.define(equation) and through_potential(
            proof, equation, whole, potential, k, _termwise
        ):
            proof.note(equation)
            return True
    return False


def _termwise(proof: Proof, goal: Term) -> bool:
    if not proof.define(goal):
        return False
    return by_expanding(proof, goal) or by_moves([towards_neighbours], by_expanding, proof, goal)


_COMPARISON = Head.EQUATION | Head.ORDER
METHODS = (
    Method(prove_sum_by_rows, _COMPARISON, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_neighbours, _COMPARISON, Stage.FORM, Effort.QUICK),
    Method(prove_plain_by_rows, _COMPARISON, Stage.LAST, Effort.NORMAL),
)
