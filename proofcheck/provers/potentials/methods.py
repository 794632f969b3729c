"""The method for theorems about every horizon."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage
from ..induction.principle import attempt, may_start_induction
from ..proof import Effort, Method, Proof
from .candidates import candidates
from .closing import close
from .reductions import reductions
from .theorem import read


def prove_by_potential(proof: Proof, goal: Term) -> bool:
    theorem = read(proof, goal) if may_start_induction() else None
    if theorem is None or not proof.define(goal):
        return False
    if (ways := reductions(theorem)) is not None:
        return any(prove_by_potential(proof, way.goal) and way.finish() for way in ways)
    return any(
        attempt(proof, partial(close, proof, goal, theorem.horizon, potential, _solve), 0.7)
        for potential in candidates(theorem)
    )


def _solve(proof: Proof, goal: Term) -> bool:
    return proof.establish(goal)


METHODS = (Method(prove_by_potential, Head.ORDER, Stage.EARLY, Effort.NORMAL),)
