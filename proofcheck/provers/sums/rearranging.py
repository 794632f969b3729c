"""Splits ranges, takes them one at a time, and swaps double sums."""

from __future__ import annotations

from functools import partial
from itertools import permutations

from ...kernel.language.binding import fresh, shifted, substitute
from ...kernel.language.terms import Term, gap, make, zeros
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ..congruence import by_rewriting
from ..identities.free_algebra import product_of
from ..induction.families import at, distance, index_of, start_of, tidied
from ..induction.principle import Solver, over_range
from ..matching import is_quick
from ..polynomials.plausible import is_plausible
from ..proof import Proof
from .applying import applied, conclusion, open_domain
from .differences import Guesses, with_gap
from .linear import by_range, read
from .pieces import multiplied_out, past, sum_over, summand_of, sums_in


def by_ranges(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """The sums over one range have the right sign, and so has what is left."""
    groups = by_range(proof, read(proof, gap(goal)))
    for group in groups if len(groups) > 1 else ():
        own = make("=" if goal.op == "=" else ">=", group, zeros(group.shape))
        yield partial(by_parts, proof, goal, own, solve)


def by_parts(proof: Proof, goal: Term, part: Term, solve: Solver) -> bool:
    """From a comparison whose gap is a part of the goal's."""
    others = with_gap(goal, multiplied_out(proof, gap(goal) - gap(part)))
    return (
        all(is_plausible(proof, formula) for formula in (part, others))
        and all(solve(proof, formula) for formula in (part, others))
        and proof.algebra(goal, gap(part) + gap(others))
    )


def by_splitting(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """Cuts a sum where another begins or ends."""
    for whole, other in permutations(sums_in(goal), 2):
        function, low, high = whole.args
        for cut in (index_of(other), tidied(proof, start_of(other))):
            if all(distance(proof, cut, end) is None for end in (low, high)):
                orders = make("<=", start_of(whole), cut), make("<=", cut, high)
                if all(is_quick(proof, order) for order in orders):
                    values = {"X": function, "m": low, "j": cut, "n": high}
                    yield partial(_split, proof, goal, values, solve)
                    return


def _split(proof: Proof, goal: Term, values: dict[str, Term], solve: Solver) -> bool:
    whole, halves = conclusion("sum_split", **values).args
    return applied(proof, "sum_split", **values) and by_rewriting(
        proof, goal, {whole: halves}, solve
    )


def by_swapping(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """For a sum of sums that end at a fixed index, or at the outer one plus a constant."""
    j, i = fresh("integer"), fresh("integer")
    for whole in sums_in(goal):
        reading = read(proof, summand_of(whole, j))
        if len(reading.parts) != 1 or reading.rest is not zeros(whole.shape):
            continue
        (weight, inner), low = reading.parts[0], whole.args[1]
        first, last = inner.args[1:]
        lead = distance(proof, last, j)
        if j in first.free or (lead is None and j in last.free):
            continue
        if lead is not None and distance(proof, shifted(first, -lead), low) not in (0, 1):
            continue
        limits = low if lead is None else past(i, -lead), j
        column = sum_over(j, product_of([weight, summand_of(inner, i)]), limits)
        swapped = sum_over(i, column, (first, last))  # up to the outer index j
        yield partial(_swapped, proof, goal, whole, swapped, j, solve)


def _swapped(proof: Proof, goal: Term, whole: Term, swapped: Term, j: Term, solve: Solver) -> bool:
    """By induction on the outer limit, since no lemma can have a sequence with two indices."""

    def step(inner: Proof, equation: Term) -> bool:
        left, right = equation.args
        n = index_of(left)
        before = substitute(swapped, {j: shifted(n, -1)})
        wider = at(before, index_of(right))
        grown, padded = make("=", right, wider + summand_of(whole, n)), make("=", wider, before)
        last = _unfolded(inner, left)
        if not (last and solve(inner, grown) and _by_empty_sums(inner, padded)):
            return False
        earlier = at(whole, shifted(n, -1)) - before
        return inner.algebra(equation, gap(last) + earlier - gap(grown) - gap(padded))

    high = index_of(whole)
    general = over_range(j, start_of(whole), high, make("=", at(whole, j), swapped))
    _, base, following = induction_premises(general).values()
    if not is_quick(proof, make(">=", high, start_of(whole))):
        return False
    if not all(solve(proof, make("=", side, zeros(whole.shape))) for side in base.args):
        return False
    if not (proof.algebra(base, base.args[0] - base.args[1]) and proof.generalise(following, step)):
        return False
    equation = proof.step("induction", general) and proof.specialise(general, high)
    return bool(equation) and by_rewriting(
        proof, goal, {whole: substitute(swapped, {j: high})}, solve
    )


def _unfolded(proof: Proof, whole: Term) -> Term | None:
    """The equation that takes off the last term, or says that there is none."""
    sides = (make(op, *whole.args[1:]) for op in ("<=", ">"))
    if not (any(is_quick(proof, side) for side in sides) and proof.define(whole)):
        return None
    open_domain(proof, whole)
    equation = make("=", whole, definition(proof.scope, whole))
    is_shown = proof.define(equation) and proof.step("unfold", equation, term=whole)
    return equation if is_shown else None


def _by_empty_sums(proof: Proof, goal: Term) -> bool:
    """Two sums differ by a last term that is an empty sum, or are both empty."""
    wider, before = goal.args
    if proof.holds(goal):
        return True
    last = _unfolded(proof, wider)
    if last is None:
        has_terms = make("<=", *wider.args[1:])
        is_open = not any(is_quick(proof, make(op, *has_terms.args)) for op in ("<=", ">"))
        return is_open and proof.cases(has_terms, goal, partial(_by_empty_sums, goal=goal))
    is_empty = last.args[1].op != "add"
    other = _unfolded(proof, before if is_empty else last.args[1].args[1])
    if other is None:
        return False
    return proof.algebra(goal, gap(last) - gap(other) if is_empty else gap(last) + gap(other))
