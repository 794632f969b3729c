"""The routine methods, each within a small share of the work."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, wraps

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Proof
from ..work import MILLION, within, work_left
from .arguments import prove_by_arguments
from .spellings import (
    prove_by_cancelling,
    prove_by_constant_factors,
    prove_by_exponents,
    prove_by_factors_of_norms,
)
from .substitution import prove_by_one_equation
from .tangents import prove_by_tangents
from .telescoping import prove_by_telescoping

_MOST_WORK = 0.6 * MILLION
_DEEPEST = 3  # open goals; below that, goals are side conditions


def _briefly(prove: Callable[[Proof, Term], bool], share: float) -> Callable[[Proof, Term], bool]:
    @wraps(prove)
    def bounded(proof: Proof, goal: Term) -> bool:
        if len(proof.search.open_goals) > _DEEPEST:
            return False
        work = partial(proof.attempt, partial(prove, proof, goal))
        return bool(within(min(share * work_left(), _MOST_WORK), work))

    return bounded


_SCALAR = Head.EQUATION | Head.ORDER
METHODS = tuple(
    Method(_briefly(prove, share), heads, Stage.LAST, Effort.NORMAL)
    for prove, heads, share in (
        (prove_by_telescoping, _SCALAR, 0.7),
        (prove_by_exponents, _SCALAR, 0.7),
        (prove_by_constant_factors, _SCALAR, 0.5),
        (prove_by_cancelling, _SCALAR, 0.7),
        (prove_by_factors_of_norms, _SCALAR, 0.7),
        (prove_by_arguments, Head.ANY_EQUATION | Head.ORDER, 0.7),
        (prove_by_tangents, Head.ORDER, 0.4),
        (prove_by_one_equation, Head.ANY_EQUATION | Head.ORDER, 0.35),
    )
)
