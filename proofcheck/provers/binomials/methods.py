"""The methods for goals with binomial coefficients."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.language.binding import fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, all_parts, make, subterms
from ..congruence import by_rewriting
from ..dispatch import Head, Stage
from ..induction.families import RECURSIVE, distance, family_of, has_opaque, indexed_in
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
from ..sums.pieces import summand_of
from .neighbours import (
    as_factorials,
    as_stated,
    at_the_edge,
    by_expanding,
    by_moves,
    special_in,
    towards_neighbours,
)

_LATER_STARTS = 2
_MOVERS = (at_the_edge, towards_neighbours)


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
    if not (may_start_induction() and _is_its_kind(goal) and is_plausible(proof, goal)):
        return False
    return proof.define(goal) and any(attempt(proof, guess) for guess in _inductions(proof, goal))


def _inductions(proof: Proof, goal: Term) -> Iterator[Callable[[], bool]]:
    places = [term.args[2] for term in scalar_sums(goal)]
    places = places or [term.args[0] for term in special_in(goal) if term.op == "binomial"]
    found = dict.fromkeys(t for place in places for t in subterms(place) if t.op == "var")
    for later in range(_LATER_STARTS + 1):
        for n in (n for n in found if n.data[1] == "integer"):
            start = shifted(starts_of(proof, goal, n)[0], later)
            yield partial(by_induction, proof, goal, n, start, _step)


def prove_sum_by_rows(proof: Proof, goal: Term) -> bool:
    return bool(scalar_sums(goal)) and prove_by_rows(proof, goal)


def prove_plain_by_rows(proof: Proof, goal: Term) -> bool:
    return not has_opaque(goal) and prove_by_rows(proof, goal)


def _step(proof: Proof, goal: Term) -> bool:
    if not proof.define(goal):
        return False
    before = scalar_sums(*proof.premises())
    for new in scalar_sums(goal):
        olds = [old for old in before if _is_next(proof, new, old)]
        if olds and not any(family_of(proof, old) == family_of(proof, new) for old in olds):
            if not any(_note_recurrence(proof, new, old) for old in olds):
                return False
    proof.kept(Facts).gather(goal)
    return by_values(proof, goal, _by_neighbours) or directly(proof, goal)


def _is_next(proof: Proof, new: Term, old: Term) -> bool:
    low, high = (distance(proof, new.args[i], old.args[i]) for i in (1, 2))
    return low is not None and high is not None and (low, high) != (0, 0)


def _note_recurrence(proof: Proof, new: Term, old: Term) -> bool:
    """The sum is a multiple of the one before, plus what is left at the ends of the range."""
    from .certificates import recurrence

    k = fresh("integer")
    if not (found := recurrence(proof, summand_of(new, k), summand_of(old, k), k)):
        return False
    factor, potential = found[0], substitute(found[1], {k: shifted(k, 1)})
    if not proof.define(factor):
        return False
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
