"""The methods for polynomial and rational orders between scalars."""

from __future__ import annotations

from ...kernel.language.terms import FALSE, Term
from ..dispatch import Head, Stage
from ..proof import Effort, Method, Proof
from ..structure import is_plainly_false
from . import constants, factors, integers, radicals, splits
from .cyclic.methods import prove_by_differences, prove_cyclic, prove_cyclic_fractions
from .positivstellensatz import prove_positive


def prove_by_linear_program(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.QUICK)


def prove_by_small_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.NORMAL)


def prove_by_large_squares(proof: Proof, goal: Term) -> bool:
    return prove_positive(proof, goal, Effort.FULL)


def prove_by_false_fact(proof: Proof, goal: Term) -> bool:
    """0 < 0, because a fact without variables is false. Elimination in contradictory equations
    leaves such facts too, as 4 = 0."""
    false = filter(is_plainly_false, list(proof.scope.facts))
    return any(proof.step("evaluate", FALSE, fails=fact) for fact in false)


METHODS = (
    Method(splits.prove_by_vector_branches, Head.ORDER | Head.UNEQUAL, Stage.EARLY, Effort.NORMAL),
    Method(prove_cyclic_fractions, Head.ORDER, Stage.FORM, Effort.NORMAL),
    Method(constants.prove_by_denesting, Head.EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_false_fact, Head.ABSURD, Stage.GLANCE, Effort.QUICK),  # after elimination
    Method(factors.prove_by_plain_factors, Head.ORDER, Stage.LINEAR, Effort.QUICK),
    Method(prove_by_linear_program, Head.ORDER | Head.ABSURD, Stage.LINEAR, Effort.QUICK),
    Method(prove_cyclic, Head.ORDER, Stage.LINEAR, Effort.NORMAL),
    Method(radicals.prove_by_root_pairs, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(factors.prove_by_factors, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(radicals.prove_by_squaring, Head.ORDER, Stage.SPECIAL, Effort.NORMAL),
    Method(prove_by_small_squares, Head.ORDER | Head.ABSURD, Stage.GENERAL, Effort.NORMAL),
    Method(
        splits.prove_by_kinks,
        Head.ORDER | Head.EQUATION | Head.UNEQUAL | Head.ABSURD,
        Stage.GENERAL,
        Effort.NORMAL,
    ),
    Method(integers.prove_by_branching, Head.ORDER | Head.ABSURD, Stage.GENERAL, Effort.NORMAL),
    Method(splits.prove_by_both_orders, Head.EQUATION, Stage.GENERAL, Effort.NORMAL),
    Method(prove_by_differences, Head.ORDER, Stage.LAST, Effort.NORMAL),
    Method(prove_by_large_squares, Head.ORDER | Head.ABSURD, Stage.LAST, Effort.FULL),
    Method(radicals.prove_by_raising, Head.ORDER, Stage.LAST, Effort.FULL),
    Method(splits.prove_by_contradiction, Head.ORDER, Stage.LAST, Effort.NORMAL),
)
