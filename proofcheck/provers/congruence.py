"""Proves a comparison from the one that has equals put for equals."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ..kernel.language.terms import Term, gap, make
from ..sampling.rewriting import replaced
from .proof import Proof


def by_rewriting(
    proof: Proof,
    goal: Term,
    changes: Mapping[Term, Term],
    solve: Callable[[Proof, Term], bool],
    in_means: bool = False,
) -> bool:
    """Each change must be an equation that holds; with probability 1, if it is made `in_means`."""
    simpler = replaced(goal, changes, in_means)
    if simpler is goal or not (solve(proof, simpler) and proof.define(goal)):
        return False
    if proof.holds(goal):
        return True
    old, new = gap(goal), gap(simpler)
    if goal.op != "invertible" and proof.step("congruence", make("=", old, new)):
        return proof.algebra(goal, new + (old - new))
    return False
