"""The methods for goals about means."""

from __future__ import annotations

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Proof
from .laws import has_mean
from .lifting import prove_by_lifting
from .outcomes import is_in_outcome


def prove_means(proof: Proof, goal: Term) -> bool:
    return has_mean(goal) and not is_in_outcome.get() and prove_by_lifting(proof, goal)


# Early, so that a mean of function values is not taken for a goal about their class.
METHODS = (Method(prove_means, Head.ANY_EQUATION | Head.ANY_ORDER, Stage.EARLY, Effort.QUICK),)
