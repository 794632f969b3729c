"""The method for theorems about every horizon."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number
from ..dispatch import Head, Stage
from ..expectation.laws import has_mean
from ..expectation.methods import prove_means
from ..induction.principle import attempt, directly, from_start, may_start_induction
from ..interpolation.gathering import has_function, is_about_parameters
from ..interpolation.methods import prove_order
from ..proof import Effort, Method, Proof
from ..work import within, work_left
from .candidates import candidates
from .closing import Potential, close
from .invariants import note_definedness, note_membership, note_signs, prove_iterates_defined
from .means import averaged, by_linearity, inner_forms, replaced
from .reductions import reductions
from .theorem import Theorem, read, sides_of

_WORK_OF_A_STEP = 800_000  # enough for most that are true
_MOST = number(Fraction(99, 100))  # of a strict bound


def prove_by_potential(proof: Proof, goal: Term) -> bool:
    if goal.op in ("<", ">"):
        return _with_room(proof, goal)
    theorem = read(proof, goal) if may_start_induction() else None
    if theorem is None:
        return False
    note_signs(theorem)
    note_definedness(theorem)
    if not proof.define(goal):
        return False
    if (ways := reductions(theorem)) is not None:
        return any(prove_by_potential(proof, way.goal) and way.finish() for way in ways)
    if theorem.is_in_means and any(total.is_random for total in theorem.sums):
        return False  # the mean is not linear in it
    note_membership(theorem)
    if any(_closes(theorem, potential) for potential in candidates(theorem)):
        return True
    if theorem.is_in_means:
        return False
    from .search import searched

    return any(_closes(theorem, potential) for potential in searched(theorem))


def _with_room(proof: Proof, goal: Term) -> bool:
    """A strict bound that is positive, from the same with a slightly smaller constant."""
    measure, bound = sides_of(goal)
    tighter = make("<=", measure, _MOST * bound)
    theorem = read(proof, tighter) if may_start_induction() else None
    if theorem is None or not theorem.initial or theorem.is_of_run(bound):
        return False
    return (
        attempt(proof, partial(proof.establish, make(">", bound, ZERO)), 0.2)
        and prove_by_potential(proof, tighter)
        and proof.algebra(goal, gap(tighter) + number(1 - _MOST.data) * bound)
    )


def _closes(theorem: Theorem, potential: Potential) -> bool:
    proof = theorem.proof
    if theorem.is_in_means:
        value, level, spare = (
            averaged(proof, term) for term in (potential.value, potential.level, potential.spare)
        )
        potential = potential._replace(value=value, level=level, spare=spare)
    if (fact := potential.needs) is not None:
        excess = Potential(
            potential.k, theorem.moved(-gap(fact), potential.k), potential.start, ONE
        )
        grows = partial(close, proof, fact, theorem.horizon, excess, directly)
        if not (proof.holds(fact) or attempt(proof, grows)):
            return False
        proof.note(fact)
    closed = partial(
        close, goal=theorem.goal, horizon=theorem.horizon, potential=potential, solve=_solve
    )
    if theorem.is_in_means and potential.k in potential.rate.free:  # it may contract only later
        late = partial(from_start, proof, theorem.goal, theorem.horizon, potential.start, closed)
        return attempt(proof, late, 1)
    return attempt(proof, partial(closed, proof), 1)


def _solve(proof: Proof, goal: Term) -> bool:
    """Most candidates fail, and the method for single steps is quick to say so."""
    if proof.define(goal) and proof.holds(goal):
        return True
    if has_mean(goal):  # a false one takes all that it is given
        lift = partial(prove_means, proof, goal)
        units = min(max(0.4 * work_left(), _WORK_OF_A_STEP), 0.9 * work_left())
        return bool(within(units, partial(proof.attempt, lift)))
    if forms := inner_forms(proof, goal):  # means of what is not random
        return _solve(proof, replaced(goal, forms)) and by_linearity(proof, goal, forms)
    if within(0.7 * work_left(), partial(proof.attempt, partial(prove_order, proof, goal))):
        return True
    is_plain = is_about_parameters(goal) or not any(map(has_function, [goal, *proof.premises()]))
    is_tried = is_plain or proof.effort == Effort.FULL
    return is_tried and bool(within(work_left() / 2, partial(proof.establish, goal)))


METHODS = (
    Method(prove_iterates_defined, Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_by_potential, Head.ORDER, Stage.EARLY, Effort.NORMAL),
)
