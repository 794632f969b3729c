"""Bounds the probability that a process ends far out, or ever gets there."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.language.binding import apply, between, bind, forall, fresh, shifted
from ...kernel.language.terms import (
    ONE,
    ZERO,
    Term,
    gap,
    indicator,
    make,
    negation,
    number,
    subterms,
)
from ...kernel.rules.means import moved_inward
from ...sampling.rewriting import outside_means, replaced, replaced_everywhere
from ..dispatch import ORDERS
from ..induction.families import OPAQUE, at, index_of, simplified, start_of
from ..matching import Instance, is_quick, settling
from ..proof import Proof
from ..sums.applying import applied, for_each
from ..work import within, work_left
from .closing import means_in, weight
from .events import relation_of, settled
from .increments import bounds_of, mean_of
from .steps import note_linearity, note_start, note_theorem, on_time


class _Cover(NamedTuple):
    """An event whose probability has a bound. Where `reason` holds too, `form` is its gap."""

    event: Term
    reason: Term
    form: Term
    show: Callable[[Proof], bool] | None = None  # for an event that takes more than algebra


def note_tail(proof: Proof, goal: Term, mean: Term) -> bool:
    event = relation_of(mean.args[0])
    if event is None or event.op not in ORDERS or goal.op not in ORDERS:
        return False
    is_likely = proof.holds(make(">", weight(proof, gap(goal), mean), ZERO))
    rare = negation(event) if is_likely else event
    if rare is None:
        return False
    small, large = rare.args if rare.op in ("<", "<=") else rare.args[::-1]
    if large.op == "sup":
        covers = _ever_greater(proof, goal, mean, large, small) or _ever(proof, large, small)
    else:
        covers = _at_end(proof, goal, rare)
    return bool(covers) and _note_covered(proof, mean, rare, covers)


def _note_covered(proof: Proof, mean: Term, rare: Term, covers: list[_Cover]) -> bool:
    """One of the events whose probability is bounded occurs whenever the rare one does."""
    own = mean.args[0]
    bad = own if own.args[0] is rare else ONE - own
    events = [indicator(cover.event) for cover in covers]
    if events == [bad]:
        return True
    total = make("add", *events) if len(events) > 1 else events[0]
    order = make("<=", bad, total)

    def by_values(case: Proof) -> bool:
        facts = [equation for e in (own, *events) if (equation := settled(case, e))]
        values = {equation.args[0]: equation.args[1] for equation in facts}
        left = [event for event in events if event not in values]
        changes = [
            weight(case, gap(order), term) * (term - value) for term, value in values.items()
        ]
        rest = replaced(gap(order), values | dict.fromkeys(left, ZERO))
        return case.algebra(order, make("add", rest, *left, *changes))

    def solve(case: Proof, left: list[_Cover]) -> bool:
        if not case.holds(rare):
            return by_values(case)
        cover, *others = left
        if others and not case.holds(cover.reason):
            return case.cases(
                cover.reason, order, lambda c: solve(c, left if c.holds(cover.reason) else others)
            )
        if cover.show:
            return cover.show(case) and by_values(case)
        for size in (t for t in outside_means(cover.form) if t.op == "abs" and t.is_random):
            if value := settling(case, size):
                value.justify()
        return case.algebra(cover.event, cover.form) and by_values(case)

    if not proof.cases(rare, order, lambda case: solve(case, covers)):
        return False
    for side in order.args:
        note_linearity(proof, make("E", side))
    return Instance(proof, "mean_order", X=bad, Y=total).note()


def _ever_greater(
    proof: Proof, goal: Term, mean: Term, greatest: Term, level: Term
) -> list[_Cover]:
    """Doob's inequality for another process, such as the square, whose last mean is in the goal."""
    process, low, high = greatest.args
    k, event = fresh("integer"), make(">=", greatest, level)
    others = [m for m in means_in(goal) if m is not mean and m.op == "E" and m.is_scalar]
    if len(others) != 1 or level.is_random or not high.free:
        return []
    last = others[0].args[0]
    ends = [t for t in subterms(last) if t.op in OPAQUE and t.is_random and index_of(t) is high]
    image = bind([k], replaced_everywhere(last, {t: at(t, k) for t in ends}))
    share = weight(proof, gap(goal), others[0])
    if not ends or share is ZERO or last is apply(process, high):
        return []
    height = simplified(proof, -weight(proof, gap(goal), mean) / share)
    cover = make(">=", make("sup", image, low, high), height)
    stop = make("first", bind([k], indicator(make(">=", apply(process, k), level))), low, high)

    crossed = make("and", between(low, k, high), make(">=", apply(process, k), level))
    follows = forall(k, crossed, make(">=", apply(image, k), height))

    def at_the_crossing(case: Proof) -> bool:
        if not (case.holds(event) or case.algebra(event, gap(event))):
            return False
        there = make(">=", apply(image, stop), height)
        return (
            applied(case, "first_in_range", c=stop.args[0], m=low, n=high)
            and applied(case, "level_is_reached", a=process, b=level, m=low, n=high)
            and applied(case, "term_between_extremes", a=image, m=low, j=stop, n=high)
            and case.specialise(follows, stop) is not None
            and case.algebra(cover, (cover.args[0] - there.args[0]) + gap(there))
        )

    if not within(work_left() / 4, lambda: for_each(proof, follows, _by_size)):
        return []
    if not note_theorem(proof, "doob_maximal", M=image, m=low, n=high, a=height):
        return []
    return [_Cover(cover, event, gap(cover), at_the_crossing)]


def _by_size(proof: Proof, goal: Term) -> bool:
    """By cases on the sign under an `abs` that has just been assumed."""
    sizes = [t for t in outside_means(proof.premises()[-1]) if t.op == "abs"]

    def solve(case: Proof) -> bool:
        for size in sizes:
            if (value := settling(case, size)) and value.justify():
                case.note(value.formula)
        with case.without(lambda premise: premise.op == "forall"):
            return case.establish(goal)

    return proof.cases(make(">=", sizes[0].args[0], ZERO), goal, solve) if sizes else solve(proof)


def _ever(proof: Proof, greatest: Term, level: Term) -> list[_Cover]:
    process, low, high = greatest.args
    if level.is_random:
        return []
    k, event = fresh("integer"), make(">=", greatest, level)
    reached = [_Cover(event, event, gap(event))]
    value = apply(process, k)
    if value.op == "sum" and value.args[1:] == (low, k) and k not in value.args[0].free:
        if bounded := _bounded(proof, ZERO, value.args[0], low, high):
            if note_theorem(proof, "azuma_maximal", a=level, **bounded):
                return reached
    names = ["ville_inequality", "doob_maximal"]
    for name in names[::-1] if value.op in ("pow", "abs", "norm") else names:  # these are convex
        if note_theorem(proof, name, M=process, m=low, n=high, a=level):
            note_start(proof, apply(process, low))
            return reached
    return []


def _closed_sum(proof: Proof, body: Term, k: Term, low: Term, high: Term) -> Term:
    if k in body.free:
        return make("sum", bind([k], body), low, high)
    return simplified(proof, body * (high - low + ONE))


def _bounded(
    proof: Proof, goal: Term, terms: Term, low: Term, high: Term, step: Term | None = None
) -> dict[str, Term] | None:
    """The values that the lemmas on bounded terms share. `step` is what each term equals."""
    k = fresh("integer")
    bounds = bounds_of(proof, apply(terms, k), k) or (step and bounds_of(proof, apply(step, k), k))
    if not bounds:
        return None
    width = simplified(proof, (bounds[1] - bounds[0]) ** number(2))
    total = _closed_sum(proof, width, k, low, high)
    for own in (t for t in subterms(goal) if t.op == "sum" and t.args[1:] == (low, high)):
        if own.is_scalar and not own.is_random and k in width.free:
            if k not in (ratio := simplified(proof, width / apply(own.args[0], k))).free:
                total = ratio * own
    ends = {"low": bind([k], bounds[0]), "high": bind([k], bounds[1])}
    return {"z": terms, "m": low, "n": high, "V": total, **ends}


def _at_end(proof: Proof, goal: Term, rare: Term) -> list[_Cover]:
    """Azuma's inequality, for an event that is linear in a sum or a process, or in its `abs`."""
    excess = gap(rare)
    sizes = [t for t in outside_means(excess) if t.op == "abs" and t.is_random]
    sides = [(excess, rare, excess)]  # the excess without `abs`, where it is that, and why
    for size in sizes[-1:]:
        inside, scale = size.args[0], weight(proof, excess, size)
        sides = [
            (replaced(excess, {size: x}), make(">=", x, ZERO), excess + scale * (x - size))
            for x in (inside, -inside)
        ]
    kinds = ("sum", "apply", "recurrence")
    ends = [t for t in outside_means(excess) if t.op in kinds and t.is_random and t.is_scalar]
    ends = [t for t in ends if index_of(t).free and not index_of(t).is_random]
    if not ends:
        return []
    end, k = ends[-1], fresh("integer")
    increments = _increments(proof, end)
    if increments is None:
        return []
    whole, step, start, nothing = increments
    terms, low, high = whole.args
    bounded = _bounded(proof, goal, terms, low, high, step)
    if bounded is None:
        return []
    mean = _mean(proof, apply(step, k), k)
    drift, closed = make("sum", bind([k], mean), low, high), _closed_sum(proof, mean, k, low, high)
    if mean is ZERO:
        applied(proof, "sum_of_zeros", X=drift.args[0], m=low, n=high)
    if not proof.establish(make("=", drift, closed)):
        return []
    nothing += closed - drift
    covers = []
    for side, reason, shown in sides:
        at_mean = replaced(side, {end: start + closed})
        slope = weight(proof, side, end)
        is_upper = is_quick(proof, make(">", slope, ZERO))
        size = slope if is_upper else simplified(proof, -slope)
        level = simplified(proof, -at_mean / size)
        if level.is_random:
            return []
        if not note_theorem(proof, "azuma_inequality", a=level, mu=bind([k], mean), **bounded):
            return []
        event = make(">=", whole - drift, level) if is_upper else make("<=", whole - drift, -level)
        form = shown / size + (nothing if is_upper else -nothing)
        covers.append(_Cover(event, reason, form))
    return covers


def _increments(proof: Proof, end: Term) -> tuple[Term, Term, Term, Term] | None:
    """The sum of the increments up to `end`, a formula for each, and the value at the start.
    Last comes `start + sum - end`, in a form that shows that it is 0."""
    if end.op == "sum":
        whole = on_time(proof, end)
        return whole, whole.args[0], ZERO, whole - end
    k, low, high = fresh("integer"), shifted(start_of(end), 1), index_of(end)
    before, first = at(end, shifted(k, -1)), at(end, start_of(end))
    terms = bind([k], at(end, k) - before)
    if not applied(proof, "sum_of_differences", X=terms, F=bind([k], at(end, k)), m=low, n=high):
        return None
    whole = make("sum", terms, low, high)
    if end.op != "recurrence":
        return whole, terms, first, whole - (end - first)
    start, step = end.args[2], bind([k], apply(end.args[0], shifted(k, -1), before) - before)
    proof.step("unfold", make("=", first, start), term=first)
    return whole, step, start, (whole - (end - first)) + (start - first)


def _mean(proof: Proof, term: Term, k: Term) -> Term:
    """A guess at the mean of an increment, given the past."""
    if (stated := mean_of(proof, term, k)) is not None:
        return stated
    own = make("E", term)
    is_independent = any(p.op == "forall" and _says_independent(p) for p in proof.premises())
    is_centred = proof.scope.normal.vanishes(moved_inward(proof.scope.sure, own))
    return own if is_independent and not is_centred else ZERO


def _says_independent(general: Term) -> bool:
    return general.args[0].args[-1].args[1].op == "independent_of"
