"""Brings the premises to bear on a goal: sums them, subtracts them, or spells their sums alike."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise

from ...kernel.errors import Undecided
from ...kernel.language.binding import apply, bind, forall, fresh, shifted, substitute
from ...kernel.language.terms import ONE, TRUE, ZERO, Term, conjuncts, gap, make, number
from ...kernel.numerics.evaluate import Evaluator, Undefined
from ...kernel.numerics.intervals import bounds
from ..dispatch import ORDERS
from ..identities.free_algebra import product_of, sum_of
from ..induction.families import (
    at,
    distance,
    family_of,
    index_of,
    indexed_in,
    limits_of,
    start_of,
    tidied,
)
from ..induction.instances import Facts
from ..induction.principle import Solver, attempt, induct, over_range
from ..matching import is_quick
from ..proof import Proof
from .applying import applied, conclusion, for_each
from .differences import Guesses
from .estimates import noted
from .pieces import (
    Piece,
    lead_of,
    moved,
    multiplied_out,
    past,
    pieces_of,
    range_of,
    stated_sums,
    sum_over,
    summand_of,
    sums_in,
    unknowns_in,
)
from .potentials import Telescoped, ruled, telescoped
from .rearranging import by_parts

_SAMPLED_STEPS = 12
_SLOPE_PARTS = 4


class _Spelling:
    """Writes sums by linearity in terms of as few as it can, and of stated ones by choice."""

    def __init__(self, proof: Proof, stated: list[Term]) -> None:
        self._proof, self._k = proof, fresh("integer")
        self._sums: dict[Hashable, Term] = {}
        for whole in stated:
            pieces = pieces_of(proof, summand_of(whole, self._k))
            if len(pieces) == 1 and self._split(pieces[0])[0] is ONE:
                self._sums.setdefault(self._key(whole), whole)

    def _split(self, piece: Piece) -> tuple[Term, Term]:
        return piece.split(lambda factor: self._k in factor.free)

    def _key(self, whole: Term) -> Hashable:
        return self._proof.scope.normal.key(summand_of(whole, self._k)), range_of(
            self._proof, whole
        )

    def of(self, whole: Term) -> Term:
        terms, (low, high) = [], whole.args[1:]
        for weight, varying in map(self._split, pieces_of(self._proof, summand_of(whole, self._k))):
            part = sum_over(self._k, varying, (low, high))
            part = self._sums.setdefault(self._key(part), part)
            count = tidied(self._proof, shifted(high - low, 1))
            terms.append(product_of([weight, part if self._k in varying.free else count * varying]))
        return sum_of(terms, whole.shape)


def by_spelling(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """Premises and a goal that speak of the same sums, up to linearity."""
    stated = stated_sums(proof, goal)
    if len(stated) > 1:
        spelling = _Spelling(proof, stated)
        equations = [make("=", whole, spelling.of(whole)) for whole in stated]
        news = [x for x in equations if x.args[0] is not x.args[1] and not proof.holds(x)]
        if news and (sums_in(*proof.premises()) or len(news) < len(stated)):
            yield lambda: sum(noted(proof, x, solve) for x in news) > 0 and solve(proof, goal)


def by_subtracting(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """Takes from the goal a multiple of a premise about sums, so that a piece of it cancels."""
    if not gap(goal).is_scalar:
        return
    own = _shares(proof, gap(goal))
    for premise in reversed(proof.premises()):
        if premise.op in ("=", *ORDERS) and gap(premise).is_scalar and sums_in(premise):
            if ZERO in premise.args and any(side.op == "sum" for side in premise.args):
                continue
            theirs = _shares(proof, gap(premise))
            shared = (key for key in theirs if key in own and own[key][0] * theirs[key][0] > 0)
            for factor in dict.fromkeys(
                multiplied_out(proof, own[x][1] / theirs[x][1]) for x in shared
            ):
                if premise.op == "=" or (
                    goal.op != "=" and is_quick(proof, make(">=", factor, ZERO))
                ):
                    part = make("=" if premise.op == "=" else ">=", factor * gap(premise), ZERO)
                    yield partial(by_parts, proof, goal, part, solve)


def _shares(proof: Proof, term: Term) -> dict[Hashable, tuple[Fraction, Term]]:
    """The coefficient of each product of indexed terms, and the number in each other piece."""
    found: dict[Hashable, tuple[Fraction, Term]] = {}
    for piece in pieces_of(proof, term):
        weight, unknown = piece.split(lambda x: bool(indexed_in(x)))
        if unknown is ONE:
            weight, unknown = piece.split(lambda _: True)
        found.setdefault(proof.scope.normal.key(unknown), (piece.scale, weight))
    return found


def by_summing(proof: Proof, goal: Term, solve: Solver) -> Guesses:
    """Sums a premise that telescopes, up to an index of the goal."""
    k = fresh("integer")
    for premise, order in ruled(proof, k):
        limits = limits_of(premise)
        potential, residue = parts = telescoped(proof, gap(order), k)
        held = {family_of(proof, term): term for term in unknowns_in(potential, k)}
        left = {family_of(proof, term) for term in unknowns_in(residue, k)}
        if not limits or not held or left.issuperset(held):
            continue
        ends = [index_of(whole) for whole in sums_in(goal) if residue is not ZERO]
        for term in indexed_in(goal):
            if (own := held.get(family_of(proof, term))) and index_of(term).free:
                lead = distance(proof, index_of(own), k) or 0
                ends.append(tidied(proof, shifted(index_of(term), -lead)))
        for high in list(dict.fromkeys(ends))[:2]:
            yield partial(_summed, proof, goal, parts, k, limits[0], high, solve)


def _summed(
    proof: Proof, goal: Term, parts: Telescoped, k: Term, low: Term, high: Term, solve: Solver
) -> bool:
    potential, residue = parts
    if residue is ZERO:
        values = {"a": bind([k], potential), "m": low, "n": high}
        fact = conclusion("rising_steps", **values)
        is_shown = fact not in proof.premises() and applied(proof, "rising_steps", solve, **values)
    else:
        first, last = (substitute(potential, {k: end}) for end in (shifted(low, -1), high))
        added = _Spelling(proof, stated_sums(proof, goal)).of(sum_over(k, residue, (low, high)))
        fact = make(">=", last + added, first)
        is_shown = fact not in proof.premises() and solve(proof, fact)
    if not is_shown:
        return False
    proof.note(fact)
    for term in indexed_in(fact):
        _note_growth(proof, term)
    proof.kept(Facts).gather(fact)
    return solve(proof, goal)


def note_conjuncts(proof: Proof) -> None:
    """A sign that is stated together with a step is wanted at indices where the step is not."""
    k = fresh("integer")
    for premise in filter(limits_of, proof.premises()):
        guard, body = apply(premise.args[0], k).args
        parts = conjuncts(body)
        if len({lead_of(proof, part, k) for part in parts}) > 1:
            for general in (forall(k, guard, part) for part in parts):
                if for_each(proof, general, Proof.holds, [premise]):
                    proof.note(general)


def note_monotone(proof: Proof, goal: Term) -> bool:
    """A sequence that rises or falls is bounded by its first term, which may give it a sign."""
    k = fresh("integer")
    for premise, order in list(ruled(proof, k)):
        unknowns, limits = unknowns_in(order, k), limits_of(premise)
        if limits and order.op in ORDERS and len(unknowns) == 2 and order.free & goal.free:
            potential, residue = telescoped(proof, gap(order), k)
            if residue is ZERO and (lead := lead_of(proof, potential, k)) is not None:
                level, start = moved(potential, k, -lead), past(limits[0], lead - 1)
                above = make(">=", level, substitute(level, {k: start}))
                general = over_range(k, start, limits[1] and past(limits[1], lead), above)
                if general not in proof.premises() and induct(proof, general):
                    proof.note(general)
    return True


def note_positive(proof: Proof, term: Term) -> None:
    """A sequence with an assumed update may stay positive, if it starts so."""
    k, family = fresh("integer"), term.args[0]
    for premise, order in list(ruled(proof, k)):
        own = [t for t in unknowns_in(order, k) if t.args[0] is family]
        offsets = {distance(proof, index_of(t), k) for t in own}
        limits = limits_of(premise)
        if limits and order.op == "=" and offsets in ({-1, 0}, {0, 1}):
            start = tidied(proof, past(limits[0], -(-1 in offsets)))
            if is_quick(proof, make(">", at(term, start), ZERO)):
                end = limits[1] and past(limits[1], int(1 in offsets))
                general = over_range(k, start, end, make(">", at(term, k), ZERO))
                is_new = general not in proof.premises()
                if is_new and attempt(proof, partial(induct, proof, general), 0.2):
                    proof.note(general)


def _note_growth(proof: Proof, term: Term) -> None:
    """A weight that is given by a recurrence may stay above a line."""
    if term.op != "recurrence" or not term.is_scalar or at(term, ZERO).free:
        return
    start, k = start_of(term), fresh("integer")
    with suppress(Undecided, Undefined):
        steps = (at(term, shifted(start, count)) for count in range(_SAMPLED_STEPS))
        values = [Fraction(bounds(Evaluator().number(step))[0]) for step in steps]
        least = min(later - earlier for earlier, later in pairwise(values))
        slope = number(Fraction(least * _SLOPE_PARTS // 1, _SLOPE_PARTS))
        line = make(">=", at(term, k), term.args[2] + slope * (k - start))
        general = over_range(k, start, None, line)
        value = fresh("real")
        gain = forall(value, TRUE, make(">=", apply(term.args[0], k, value), value + slope))

        def step(inner: Proof, later: Term) -> bool:
            whole = later.args[0]
            before = at(whole, shifted(index_of(whole), -1))
            gained = inner.specialise(gain, before)
            if not (gained and is_quick(inner, make(">", index_of(whole), start))):
                return False
            unfolded = make("=", whole, gained.args[0])
            earlier = substitute(line, {k: index_of(before)})
            form = gap(unfolded) + gap(gained) + gap(earlier)
            return inner.step("unfold", unfolded, term=whole) and inner.algebra(later, form)

        if not (index_of(term).free and slope.data > 0 and k not in gain.free):
            return
        if proof.establish(gain) and induct(proof, general, step):
            if instance := proof.specialise(general, index_of(term)):
                proof.note(instance)
                noted(proof, make(">=", *(x ** number(2) for x in instance.args)), Proof.establish)
