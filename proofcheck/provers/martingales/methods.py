"""Chooses a theorem by the form of the means in a goal."""

from __future__ import annotations

from contextvars import ContextVar
from functools import partial

from ...kernel.language.terms import Term
from ..dispatch import Head, Stage, mirrored
from ..proof import Effort, Method, Preparation, Proof
from ..work import within, work_left
from .closing import means_in, prove_from_facts
from .first import note_about_first, prove_by_stop
from .steps import prove_by_convexity
from .stopping import note_stopped
from .tails import note_tail
from .terms import note_exponential, note_monotone, note_product, note_square

# The means that an enclosing goal has tried. Its subgoals have its premises already.
_tried: ContextVar[frozenset[Term]] = ContextVar("tried", default=frozenset())


def prove_by_theorem(proof: Proof, goal: Term) -> bool:
    found = [mean for mean in means_in(goal) if mean not in _tried.get()]
    if not found or not proof.define(goal):
        return False
    token = _tried.set(_tried.get().union(found))
    try:
        before = len(proof.premises())
        means = [mean for mean in found if mean.op == "E"]
        gains = [note_stopped(proof, goal, means) or note_monotone(proof, goal, means)]
        for mean in means:
            gains.append(
                note_tail(proof, goal, mean)
                or note_square(proof, mean)
                or note_product(proof, mean)
            )
        gains += [note_exponential(proof, mean) for mean in found]
        if not any(gains):
            return False
        facts = proof.premises()[before:]
        if proof.holds(goal) or within(
            work_left() / 2, partial(prove_from_facts, proof, goal, facts)
        ):
            return True
        return proof.establish(mirrored(goal))
    finally:
        _tried.reset(token)


METHODS = (
    Preparation(note_about_first, Head.RELATION | Head.DEFINED, Stage.EARLY, Effort.QUICK),
    Method(prove_by_convexity, Head.ORDER, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_theorem, Head.ORDER | Head.EQUATION, Stage.EARLY, Effort.NORMAL),
    Method(prove_by_stop, Head.RELATION, Stage.SPECIAL, Effort.NORMAL),
)
