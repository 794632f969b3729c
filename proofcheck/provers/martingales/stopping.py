"""Optional stopping, for the means of a goal that are taken at one stopping time."""

from __future__ import annotations

from ...kernel.language.binding import apply, bind, fresh, shifted
from ...kernel.language.terms import ZERO, Term, all_parts, gap, make, subterms
from ...sampling.rewriting import replaced_everywhere
from ..proof import Proof
from .closing import weight
from .first import note_range
from .steps import note_linearity, note_start, note_theorem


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
