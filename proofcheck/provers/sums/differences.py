"""Proves a goal that is linear in its sums by comparing the summand with a difference."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from ...kernel.language.binding import bind, fresh, shifted, substitute
from ...kernel.language.terms import ONE, Term, gap, make, zeros
from ..induction.families import indexed_in
from ..induction.principle import Solver, may_follow_once_gathered, over_range
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Proof
from .applying import applied, conclusion, open_domain
from .linear import Reading, alignments, as_one_sum, read, without_first
from .pieces import multiplied_out, sums_in
from .potentials import potentials

Guesses = Iterator[Callable[[], bool]]


def with_gap(goal: Term, subject: Term) -> Term:
    """What the goal says of its gap, said of another term."""
    return make(goal.op.replace("<", ">"), subject, zeros(subject.shape))


def by_differences(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    k = fresh("integer")
    for reading in alignments(proof, read(proof, gap(goal))):
        later = reading  # for a potential that is poor or undefined before the first term
        for index in range(len(reading.parts)):
            later = without_first(later, index)
        tried = set()
        for potential in potentials(proof, reading, k):
            if (key := proof.scope.normal.key(potential)) not in tried:
                tried.add(key)
                is_termwise = potential is zeros(potential.shape)
                for choice in [reading] if is_termwise else [reading, later]:
                    yield partial(through_potential, proof, goal, choice, potential, k, solve)


def by_equal_terms(proof: Proof, equation: Term, solve: Solver) -> bool:
    """Sums that are equal term by term."""
    return proof.define(equation) and any(
        guess() for guess in islice(by_differences(proof, equation, solve), 1)
    )


def through_potential(
    proof: Proof, goal: Term, reading: Reading, potential: Term, k: Term, solve: Solver
) -> bool:
    (low, high), is_equation = reading.limits, goal.op == "="
    last, first, before = (substitute(potential, {k: i}) for i in (high, low - ONE, k - ONE))
    each = make("=" if is_equation else ">=", reading.summand(k), potential - before)
    if not is_plausible(proof, over_range(k, low, high, each)):
        return False
    closing = with_gap(goal, multiplied_out(proof, last - first + reading.rest))
    if not (is_plausible(proof, closing) and proof.establish(make("defined", first), Effort.QUICK)):
        return False
    is_termwise = potential is zeros(potential.shape)
    if not is_termwise and not proof.establish(make(">=", high, shifted(low, -1)), Effort.QUICK):
        return False
    if not sums_in(closing) and not may_follow_once_gathered(proof, closing):
        return False
    for whole in indexed_in(goal):
        open_domain(proof, whole)
    single = as_one_sum(reading)
    values = dict(zip("Xmn", single.parts[0].whole.args, strict=True))
    if is_termwise:
        name = "sum_of_zeros" if is_equation else "sum_nonnegative"
    else:
        name = "sum_of_differences" if is_equation else "sum_above_differences"
        values["F"] = bind([k], potential)
    if not (applied(proof, name, solve, **values) and solve(proof, closing)):
        return False
    links = single.zeros(proof)
    gaps = gap(conclusion(name, **values)), gap(closing)
    return links is not None and proof.algebra(goal, make("add", *gaps, *links))
