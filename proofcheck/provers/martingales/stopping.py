"""Optional stopping, for the means of a goal that are taken at one stopping time."""

from __future__ import annotations

from ...kernel.language.binding import apply, bind, fresh, shifted
from ...kernel.language.terms import ZERO, Term, all_parts, gap, make, subterms
from ...sampling.rewriting import replaced_everywhere
from ..expectation.laws import lifted
from ..induction.families import OPAQUE, at, index_of
from ..proof import Proof
from .closing import weight
from .first import note_range
from .steps import note_linearity, note_premises_at, note_start, note_theorem


def note_stopped(proof: Proof, goal: Term, means: list[Term]) -> bool:
    stops = [t for mean in means for t in subterms(mean) if t.op == "first"]
    if not stops or any(limit.is_random for limit in stops[-1].args[1:]):
        return False
    stop = stops[-1]
    condition, low, high = stop.args
    stopped = [mean for mean in means if stop in all_parts(mean) and mean.is_scalar]
    if not stopped or not note_range(proof, stop):
        return False
    values = {"c": condition, "m": low, "n": high}
    body = stopped[0].args[0]
    if len(stopped) == 1 and body.op == "sum" and body.args[1:] == (shifted(low, 1), stop):
        if note_theorem(proof, "stopped_sum", z=body.args[0], **values):
            return True
    if not any(_read_at(mean, stop) for mean in stopped) and goal.op != "=":
        if _note_drift(proof, goal, means, stop):
            return True
    weights = [weight(proof, gap(goal), mean) for mean in stopped]
    is_above = len(stopped) == 1 and not proof.holds(make(">=", weights[0], ZERO))
    if len(stopped) > 1:  # as in Wald's identity, only the whole has no drift
        body = make("add", *(w * mean.args[0] for w, mean in zip(weights, stopped, strict=True)))
    k = fresh("integer")
    process = bind([k], replaced_everywhere(body, {stop: k}))
    opposite = bind([k], -apply(process, k))
    until = ("supermartingale_until_stopped", process if is_above else opposite)
    both_ends = [("stopped_supermartingale", process), ("stopped_submartingale", process)]
    at_end = make("E", apply(process, high)) in means
    ways = [*both_ends[:: 1 if is_above != at_end else -1], until]
    for name, sequence in [("stopped_martingale", process)] if goal.op == "=" else ways:
        if note_theorem(proof, name, M=sequence, **values):
            for mean in (*stopped, make("E", apply(sequence, stop))):
                note_linearity(proof, mean)
            note_start(proof, apply(sequence, low))
            return True
    return False


def _read_at(mean: Term, time: Term) -> list[Term]:
    """The values that random sequences, sums and recurrences take at this time."""
    indexed = (t for t in subterms(mean.args[0]) if t.op in OPAQUE and index_of(t) is time)
    return [t for t in indexed if at(t, ZERO).is_random]


def _note_drift(proof: Proof, goal: Term, means: list[Term], stop: Term) -> bool:
    """The goal bounds the time by a potential at the start. Their sum falls until the stop."""
    condition, low, high = stop.args
    k, parts, left = fresh("integer"), [], []
    for mean in (mean for mean in means if mean.is_scalar):
        size = weight(proof, gap(goal), mean)
        if stop in all_parts(mean):
            parts.append(-size * replaced_everywhere(mean.args[0], {stop: k}))
        elif values := _read_at(mean, low):
            potential = replaced_everywhere(mean.args[0], {x: at(x, k) for x in values})
            parts.append(size * potential)
            left.append(apply(bind([k], potential), stop))
    if not left:
        return False
    process = bind([k], make("add", *parts))
    if not note_theorem(
        proof, "supermartingale_until_stopped", M=process, c=condition, m=low, n=high
    ):
        return False
    note_linearity(proof, make("E", apply(process, stop)))
    note_start(proof, apply(process, low))
    for potential in left:

        def has_sign(potential: Term = potential) -> bool:
            note_premises_at(proof, stop)
            return lifted(proof, potential, ">=", None)

        if proof.attempt(has_sign):
            proof.note(make(">=", make("E", potential), ZERO))
    return True
