"""From a potential's start, step and end to the theorem. How those are proved is left open."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...kernel.language.binding import apply, between, forall, shifted
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, subterms, system_of
from ...kernel.rules.algebra import definition
from ...kernel.rules.analysis import induction_premises
from ..induction.families import (
    OPAQUE,
    RANGES,
    RECURSIVE,
    at,
    distance,
    index_of,
    simplified,
    start_of,
    tidied,
)
from ..induction.principle import Solver, directly
from ..proof import Effort, Proof
from .means import replaced

_FEW = 2


class Potential(NamedTuple):
    """The claim that value <= level*decay from k = start on, since each step multiplies the decay
    by at least the rate, and the value by no more. The terms have `k` outside their binders."""

    k: Term
    value: Term
    start: Term
    scale: Term | None  # of the goal's gap, in the end; None leaves the end to the solver
    level: Term = ZERO
    decay: Term = ONE
    rate: Term = ONE
    needs: Term | None = None  # an order between scalars at the horizon, which the end rests on
    spare: Term = ZERO  # a part of the value, nonnegative by its form, that the end does without
    unused: Term = ZERO  # a weight times the measure, which the step does without

    def at(self, term: Term, index: Term) -> Term:
        return replaced(term, {self.k: index})

    def bounded_at(self, index: Term) -> Term:
        return self.at(make("<=", self.value, self.level * self.decay), index)


class Obligations(NamedTuple):
    start: Term
    step: Term  # for all steps before the horizon
    end: Term | None


def obligations(proof: Proof, goal: Term, horizon: Term, potential: Potential) -> Obligations:
    k = potential.k
    following = potential.at(potential.value, shifted(k, 1))
    decrease = potential.rate * potential.value - replaced(following, _last_terms(following, k))
    before = between(potential.start, k, shifted(horizon, -1))
    step = forall(k, before, _nonnegative(proof, decrease))
    end = None
    if potential.scale is not None:
        reached = gap(potential.bounded_at(horizon)) + potential.at(potential.spare, horizon)
        end = _nonnegative(proof, potential.scale * gap(goal) - reached)
    start = _written_out(proof, gap(potential.bounded_at(potential.start)))[-1][0]
    return Obligations(_nonnegative(proof, start), step, end)


def _nonnegative(proof: Proof, term: Term) -> Term:
    return make(">=", with_plain_indices(proof, simplified(proof, term)), ZERO)


def with_plain_indices(proof: Proof, term: Term) -> Term:
    indices = [index_of(t) for t in subterms(term) if t.op in OPAQUE]
    return replaced(term, {index: plain_index(proof, index) for index in indices})


def plain_index(proof: Proof, index: Term) -> Term:
    """As `k + 1`, and not `(k + 2) - 1` or `1 + k`."""
    for k in index.free if len(index.free) == 1 else ():
        if (offset := distance(proof, index, k)) is not None:
            return shifted(k, offset) if offset else k
    return tidied(proof, index)


def at_start(proof: Proof, potential: Potential) -> Term:
    """Its first value, in terms of the first point."""
    return _written_out(proof, potential.at(potential.value, potential.start))[-1][0]


def _written_out(proof: Proof, term: Term) -> list[tuple[Term, dict[Term, Term]]]:
    """The term and its later forms, each with the definitions that lead to the next, until no
    sum of a few terms and no recurrence at its start is left."""
    meanings = {}
    for part in (t for t in subterms(term) if t.op in RECURSIVE):
        steps = distance(proof, index_of(part), start_of(part))
        if part.op in RANGES and steps is not None and steps <= _FEW:
            meanings[part] = definition(proof.scope, part)
        elif steps == 0:
            meanings[part] = part.args[2] if part.op == "recurrence" else _first_value(part)
    later = _written_out(proof, replaced(term, meanings)) if meanings else []
    return [(term, meanings), *later]


def _first_value(coupled: Term) -> Term:
    _, firsts, which = system_of(coupled)
    return firsts[which]


def _unfolded(proof: Proof, term: Term, meanings: dict[Term, Term]) -> Term | None:
    """The equation between the term and what these definitions make of it, once it is proved."""
    for part, meaning in meanings.items():
        if not proof.define(meaning) or not proof.step(
            "unfold", make("=", part, meaning), term=part
        ):
            return None
    same = make("=", term, replaced(term, meanings))
    return (
        same
        if proof.holds(same) or (proof.define(same) and proof.step("congruence", same))
        else None
    )


def _started(proof: Proof, base: Term, start: Term) -> bool:
    form = gap(start)
    for term, meanings in _written_out(proof, gap(base))[:-1]:
        if (same := _unfolded(proof, term, meanings)) is None:
            return False
        form += gap(same)
    return proof.algebra(base, form)


def _last_terms(term: Term, k: Term) -> dict[Term, Term]:
    """Each sum up to k, with its last term apart. One within a mean is a part of the state."""
    outer = (t for t in subterms(term) if term.is_random or not t.is_random)
    sums = [t for t in outer if t.op == "sum" and k in index_of(t).free]
    return {t: at(t, shifted(index_of(t), -1)) + apply(t.args[0], index_of(t)) for t in sums}


def close(proof: Proof, goal: Term, horizon: Term, potential: Potential, solve: Solver) -> bool:
    """`solve` gets each obligation in a proof where its index is fixed."""
    start, step, end = obligations(proof, goal, horizon, potential)
    general = forall(
        potential.k,
        between(potential.start, potential.k, horizon),
        potential.bounded_at(potential.k),
    )
    _, base, following = induction_premises(general).values()

    def inherit(inner: Proof, body: Term) -> bool:
        (k,) = (x for x in body.free if x not in general.free)
        return _inherited(inner, potential, step, k)

    probing = Effort.FULL if proof.effort == Effort.FULL else Effort.QUICK  # it is often false
    stages: list[Callable[[], object]] = [
        lambda: proof.establish(make(">=", horizon, potential.start), probing),
        lambda: potential.scale is None or proof.establish(make(">", potential.scale, ZERO)),
        lambda: proof.define(start) and solve(proof, start),
        lambda: end is None or solve(proof, end),
        lambda: proof.generalise(step, partial(_stepped, potential, step, solve)),
        lambda: _has_signed_rate(proof, potential),
        lambda: _started(proof, base, start),
        lambda: proof.generalise(following, inherit),
        lambda: proof.step("induction", general),
    ]
    reached = proof.specialise(general, horizon) if all(stage() for stage in stages) else None
    if reached is None:
        return False
    if end is None or potential.scale is None:
        proof.note(reached)
        return solve(proof, goal)
    form = gap(reached) + gap(end)
    if potential.spare is not ZERO:
        form += potential.at(potential.spare, horizon)
    return proof.algebra(goal, form / potential.scale)


def _stepped(potential: Potential, step: Term, solve: Solver, proof: Proof, goal: Term) -> bool:
    if potential.unused is ZERO:
        return solve(proof, goal)
    weight, measure = potential.at(potential.unused, *(goal.free - step.free)).args
    rest, unused = _nonnegative(proof, gap(goal) - weight * measure), weight * measure
    if not (solve(proof, rest) and proof.define(unused)):
        return False
    is_signed = directly(proof, make("=", weight, ZERO)) or solve(proof, make(">=", unused, ZERO))
    return is_signed and proof.algebra(goal, gap(rest) + unused)


def _has_signed_rate(proof: Proof, potential: Potential) -> bool:
    """A fixed rate gets its sign outside the induction, where fewer premises are in the way."""
    return potential.k in potential.rate.free or proof.establish(make(">=", potential.rate, ZERO))


def _inherited(proof: Proof, potential: Potential, step: Term, k: Term) -> bool:
    """The bound at k + 1, from that at k."""
    later = shifted(k, 1)
    decrease, rate = proof.specialise(step, k), potential.at(potential.rate, k)
    if decrease is None or not proof.establish(make(">=", rate, ZERO)):
        return False
    form = gap(decrease) + rate * gap(potential.bounded_at(k))
    value = potential.at(potential.value, later)
    if sums := _last_terms(value, k):
        has_terms = all(proof.establish(make("<=", *total.args[1:])) for total in sums)
        if not has_terms or (same := _unfolded(proof, value, sums)) is None:
            return False
        form -= gap(same)
    if potential.decay is not ONE:
        decays = potential.at(potential.decay, later), rate * potential.at(potential.decay, k)
        is_exact = all(t.op != "exp" for t in subterms(potential.decay))
        slower = make("=" if is_exact else ">=", *decays)
        if not proof.establish(slower):
            return False
        if not (is_exact or proof.establish(make(">=", potential.level, ZERO))):
            return False
        form += potential.level * gap(slower)
    return proof.algebra(potential.bounded_at(later), form)
