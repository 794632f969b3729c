"""The methods for probabilities and moments."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage
from ..expectation.laws import means_in
from ..expectation.moments import note_moments
from ..expectation.outcomes import is_in_outcome
from ..polynomials.plausible import is_plausible
from ..proof import Effort, Method, Proof
from ..work import within, work_left
from .events import chances, is_indicator
from .levels import by_mentioned_mean, by_searched_mean
from .moments import prove_by_jensen, prove_by_moments, prove_by_second_moment
from .powers import prove_by_interpolation
from .truncations import prove_by_truncation
from .unions import by_indices, by_known_events, by_parts
from .variances import by_cantelli, by_paley_zygmund

_WAYS = (
    by_known_events,
    by_indices,
    by_mentioned_mean,
    by_paley_zygmund,
    by_cantelli,
    by_parts,
    by_searched_mean,
)
_SHARE = 0.8


def prove_chance(proof: Proof, goal: Term) -> bool:
    if is_in_outcome.get() or not any(is_indicator(mean.args[0]) for mean in means_in(goal)):
        return False
    if not (is_plausible(proof, goal) and proof.define(goal)):
        return False
    note_moments(proof, goal)
    found = list(chances(proof, goal))
    tries = (partial(way, proof, chance, goal) for way in _WAYS for chance in found)
    with proof.without(lambda _: False):  # what they note on the way would only slow other goals
        return any(within(_SHARE * work_left(), partial(proof.attempt, work)) for work in tries)


METHODS = (
    # Early, since an order between means is seldom true in each outcome, and that is dear to learn.
    Method(prove_by_truncation, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_interpolation, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_chance, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_jensen, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_moments, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_second_moment, Head.ORDER, Stage.EARLY, Effort.NORMAL),
)
