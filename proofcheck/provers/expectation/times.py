"""The times at which the parts of a term become known, and their order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...kernel.language.binding import shifted
from ...kernel.language.terms import Term, is_integer, make, subterms
from ...sampling.rewriting import parts_of
from ..induction.families import OPAQUE, distance, is_indexed, tidied
from ..loewner.weights import distinct
from ..matching import is_quick
from ..proof import Proof
from .laws import Time, is_same_time, means_in, time_of


def timed_parts(*terms: Term) -> list[Term]:
    """The random terms that have a fixed index, inside means too."""
    parts = dict.fromkeys(part for term in terms for part in parts_of(term))
    return [
        part
        for part in parts
        if part.is_random and part.op in OPAQUE and is_indexed(part)
        if is_integer(part.args[-1]) and not part.args[-1].is_random
    ]


def is_no_later(proof: Proof, first: Time, second: Time) -> bool:
    if not (first and second):
        return not first
    apart = distance(proof, second, first)
    return is_quick(proof, make("<=", first, second)) if apart is None else apart >= 0


def latest_first(proof: Proof, times: Iterable[Term]) -> list[Term]:
    options = distinct(proof, times)
    return sorted(options, key=lambda time: sum(is_no_later(proof, time, t) for t in options))


def level_of(proof: Proof, term: Term) -> Time:
    """The earliest time that its means are conditioned on."""
    times = latest_first(proof, filter(None, map(time_of, means_in(term))))
    return times[-1] if times else None


def compare_indices(proof: Proof, terms: Sequence[Term], times: Iterable[Term]) -> None:
    """Show which indices are past at these times: the kernel sees only a difference in numbers."""
    indices = [part.args[-1] for part in timed_parts(*terms)]
    indices += [p.args[1] for t in terms for p in subterms(t) if p.op == "given"]
    indices += [p.args[1] for p in proof.premises() if p.op == "known"]
    for time in distinct(proof, times):
        for index in distinct(proof, indices):
            is_no_later(proof, index, time)


def stages(proof: Proof, term: Term, others: Iterable[Term], level: Time) -> list[Time]:
    """The times to condition on, from the latest down to the level."""
    before = (tidied(proof, shifted(part.args[-1], -1)) for part in timed_parts(term))
    times = latest_first(proof, [*others, *before])
    later = [t for t in times if is_no_later(proof, level, t) and not is_same_time(proof, t, level)]
    return [*later, level]
