"""The methods for goals about means."""

from __future__ import annotations

from ...kernel.language.terms import Term
from ...sampling.rewriting import outside_means
from ..congruence import by_rewriting
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Preparation, Proof
from .laws import has_mean, means_in, moved
from .lifting import prove_by_lifting
from .moments import note_moments
from .outcomes import is_in_outcome
from .relations import prove_relation


def prove_means(proof: Proof, goal: Term) -> bool:
    return has_mean(goal) and not is_in_outcome.get() and prove_by_lifting(proof, goal)


def prove_through_sums(proof: Proof, goal: Term) -> bool:
    """The mean of a sum is a sum of means, which the methods for sums take term by term."""
    averages = [m for m in means_in(goal) if m.args[0].binders]
    values = {m: value for m in averages if (value := moved(proof, m))}
    changes = {m: value for m, value in values.items() if _has_sum_of_means(value)}
    return bool(changes) and by_rewriting(proof, goal, changes, Proof.establish)


def _has_sum_of_means(term: Term) -> bool:
    return any(part.op == "sum" and has_mean(part) for part in outside_means(term))


def prepare_moments(proof: Proof, goal: Term) -> bool:
    if any(x.is_random for formula in (goal, *proof.premises()) for x in formula.free):
        note_moments(proof, goal)
    return False


_COMPARISON = Head.ANY_EQUATION | Head.ANY_ORDER
METHODS = (
    # Early, so that a mean of function values is not taken for a goal about their class.
    Method(prove_means, _COMPARISON, Stage.EARLY, Effort.QUICK),
    Method(prove_relation, Head.OTHER, Stage.FORM, Effort.QUICK),
    Method(prove_through_sums, _COMPARISON, Stage.FORM, Effort.NORMAL),
    Preparation(prepare_moments, _COMPARISON | Head.ABSURD, Stage.FORM, Effort.QUICK),
)
