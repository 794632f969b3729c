"""The method for inequalities among vectors and values whose hypotheses are written out."""

from __future__ import annotations

from ...kernel.language.terms import ZERO, Term, make
from ..dispatch import Head, Stage
from ..identities.methods import algebra_of
from ..proof import Effort, Method, Proof
from .parameters import Samples, Ties, parameters_of
from .reading import read
from .writing import Writer


def prove_by_multipliers(proof: Proof, goal: Term) -> bool:
    program = read(proof, goal)
    if program is None:
        return False
    ties = Ties(proof, program.family)
    family = ties.family.solved(ties.tidy)
    samples = family and Samples.drawn(proof, parameters_of(family), program.conditions)
    if family is None or samples is None:
        return False
    writer = Writer(proof, program.blocks, samples, ties, algebra_of(proof).conclude)
    if writer.conclude_from(goal, family):
        return True
    # Multipliers often have a pole at an end of a parameter's range, which is then a case apart.
    return any(proof.cases(make("=", pole, ZERO), goal) for pole in writer.poles[:1])


METHODS = (Method(prove_by_multipliers, Head.ORDER, Stage.LINEAR, Effort.NORMAL),)
