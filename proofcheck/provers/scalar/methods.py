"""The searches for one decomposition, as methods of proof."""

from __future__ import annotations

from ...kernel.terms import Term
from ..proof import Effort, Proof
from .positivity import prove_positive


def prove_by_linear_program(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.QUICK)


def prove_by_small_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.NORMAL)


def prove_by_large_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.FULL)
