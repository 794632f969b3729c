"""Bounds on a length, on the best iterate and at the average iterate, as bounds on sums."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import apply, bind, fresh, shifted
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ..identities.rational_functions import Ratio
from ..induction.families import simplified, tidied
from ..induction.principle import attempt, note_by_induction, over_range
from ..interpolation.gathering import Gathering
from .iterates import coefficients
from .means import averaged, by_linearity, inner_forms, is_nonnegative_on_average, replaced
from .theorem import Theorem

_TWO = number(2)


class Reduction(NamedTuple):
    goal: Term
    finish: Callable[[], bool]  # proves the theorem, once this goal holds


def reductions(theorem: Theorem) -> list[Reduction] | None:
    """The ways to remove one such form, or None if the theorem has none."""
    if forms := inner_forms(theorem.proof, theorem.goal):
        finish = partial(by_linearity, theorem.proof, theorem.goal, forms)
        return [Reduction(replaced(theorem.goal, forms), finish)]
    if _is_length(theorem.measure):
        return [_squared(theorem)]
    for term in subterms(theorem.measure):
        if term.op == "inf" and theorem.is_of_run(term):
            is_root = term is theorem.measure and _is_squared_in_a_step(theorem, term)
            return [_squared(theorem)] * is_root + list(_of_least(theorem, term))
        if term.op == "call" and term.is_scalar and not term.args[1].is_scalar:
            if any(t in theorem.sums for t in subterms(term)):
                return list(_of_average(theorem, term))
    return None


def _is_length(term: Term) -> bool:
    return term.op == "norm" or (term.op == "inf" and term.args[0].args[-1].op == "norm")


def _is_squared_in_a_step(theorem: Theorem, least: Term) -> bool:
    """Whether a premise about every step speaks of the square of what is minimised."""
    k, key = fresh("integer"), theorem.proof.scope.normal.key
    each = key(apply(least.args[0], k))
    steps = (p.args[0] for p in theorem.proof.premises() if p.op == "forall")
    bodies = (apply(step, k) for step in steps if step.args[0].data[1] == "integer")
    squares = (t for body in bodies for t in subterms(body) if t.op == "pow" and t.args[1] is _TWO)
    return any(key(square.args[0]) == each for square in squares)


def _square(term: Term) -> Term:
    if term.op in ("mul", "div") and all(arg.is_scalar for arg in term.args):
        return make(term.op, *map(_square, term.args))
    return term.args[0] if term.op == "sqrt" else term**_TWO


def _squared(theorem: Theorem) -> Reduction:
    proof, small, large = theorem.proof, theorem.measure, theorem.bound
    squares = make("<=", small**_TWO, _square(large))

    def finish() -> bool:
        same = make("=", large**_TWO, _square(large))
        firsts = [x.at(x.start) for x in theorem.iterates]
        if not proof.holds(make(">=", large, ZERO)) and all(map(proof.define, firsts)):
            Gathering(proof, firsts)  # notes that a bound on a length at some step is not negative
        return (
            proof.establish(same)
            and proof.algebra(make(">=", large**_TWO, small**_TWO), gap(squares) + gap(same))
            and proof.textbook("at_most_by_squares", x=small, y=large)
        )

    return Reduction(squares, finish)


def _through_mean(
    theorem: Theorem, term: Term, total: Term, mass: Term, show: Callable[[], bool]
) -> Reduction:
    """`show` proves that mass*term <= total, in each outcome."""
    proof, unknown, slack = theorem.proof, fresh("real"), total - mass * term
    is_averaged = term.is_random and make("E", term) in subterms(theorem.goal)
    if is_averaged:
        term, total = make("E", term), averaged(proof, total)
    weight = theorem.coefficient(-gap(replaced(theorem.goal, {term: unknown})), unknown)
    share = simplified(proof, theorem.ring.ratio_term(weight) / mass)
    goal = replaced(theorem.goal, {term: total / mass})

    def finish() -> bool:
        return (
            proof.establish(make(">=", share, ZERO))
            and show()
            and (not is_averaged or is_nonnegative_on_average(proof, slack))
            and proof.algebra(theorem.goal, gap(goal) + share * (total - mass * term))
        )

    return Reduction(goal, finish)


def _of_least(theorem: Theorem, least: Term) -> Iterator[Reduction]:
    (body, low, high), k = least.args, fresh("integer")
    is_squared = least**_TWO in subterms(theorem.measure)
    term, each = (least**_TWO, apply(body, k) ** _TWO) if is_squared else (least, apply(body, k))
    lemma = "least_square_below_weighted_sum" if is_squared else "least_below_weighted_sum"
    for weight, mass in _weights(theorem, low, high, k):
        values = {"a": body, "w": bind([k], weight), "s": mass, "m": low, "n": high}
        total = make("sum", bind([k], weight * each), low, high)
        yield _through_mean(
            theorem, term, total, mass, partial(_by_lemma, theorem, lemma, **values)
        )


def _weights(theorem: Theorem, low: Term, high: Term, k: Term) -> Iterator[tuple[Term, Term]]:
    """Weights at k with their sum: those that the bound divides by, equal ones, or rising ones."""
    proof = theorem.proof
    for term in theorem.dividing_sums:
        if term.args[1:] == (low, high):
            yield apply(term.args[0], k), term
            return
    count = simplified(proof, shifted(high, 1) - low)
    weight = next(iter(theorem.initial.values()), Ratio.of(1))
    (horizon,) = theorem.ring.ratio(theorem.horizon).atoms()
    if max((Ratio.of(1) / weight).by_degree(horizon)) > 1:  # the rate is faster than 1/T
        yield simplified(proof, shifted(k, 1) - low), count * (count + ONE) / _TWO
    yield ONE, count


def _by_lemma(theorem: Theorem, name: str, **values: Term) -> bool:
    """The sum `s` of the weights is known in closed form, so an induction needs no guess."""
    proof, k = theorem.proof, fresh("integer")
    total = make("sum", values["w"], values["m"], values["n"])
    if not proof.holds(make("=", total, values["s"])):
        same = theorem.moved(make("=", total, values["s"]), k)
        first = tidied(proof, shifted(values["m"], -1) + theorem.horizon - values["n"])
        general = over_range(k, first, None, same)
        attempt(proof, partial(note_by_induction, proof, general, theorem.horizon), 0.3)
    return attempt(proof, partial(proof.textbook, name, **values), 0.9)


def _of_average(theorem: Theorem, value: Term) -> Iterator[Reduction]:
    proof, (function, point), k = theorem.proof, value.args, fresh("integer")
    outside = coefficients(proof, point)
    if len(outside) != 1:
        return
    ((points, factor),) = outside.items()
    inside = coefficients(proof, apply(points.args[0], k)) if points.op == "sum" else {}
    if len(inside) != 1:
        return
    ((x, weight),) = inside.items()
    _, low, high = points.args
    mass = simplified(proof, ONE / factor)
    total = make("sum", bind([k], weight * make("call", function, x)), low, high)
    sequences = {"w": bind([k], weight), "x": bind([k], x), "v": points.args[0]}
    show = partial(_by_lemma, theorem, "jensen", f=function, s=mass, m=low, n=high, **sequences)
    yield _through_mean(theorem, value, total, mass, show)
