"""Equations about a step of a random recurrence, in each outcome."""

from __future__ import annotations

from functools import partial

from ...kernel.language.terms import Term, gap
from ..induction.families import RANGES, RECURSIVE, is_indexed
from ..interpolation.equations import is_shown
from ..proof import Proof
from ..work import within, work_left
from .expansion import Expansion
from .hypotheses import instances
from .laws import concluded, has_mean, signed
from .monomials import Future
from .outcomes import in_each_outcome, is_in_outcome
from .times import timed_parts


def prove_step(proof: Proof, goal: Term) -> bool:
    """The last step is written out, and the premises are read at its noise."""
    if is_in_outcome.get() or not goal.is_random or has_mean(goal):
        return False
    expansion = Expansion(proof, goal, None)
    steps = (t for t in timed_parts(goal) if t.op in RECURSIVE and t.op not in RANGES)
    if not (any(is_indexed(t) and expansion.is_late(t) for t in steps) and proof.define(goal)):
        return False
    body = expansion.of(gap(goal))
    for lemma in instances(proof, body.forms):
        if lemma.formula.op == "=" and lemma.formula.is_random and is_shown(proof, lemma):
            proof.note(lemma.formula)
    rest = Future(proof, None).tidy(body.last)
    return bool(
        body.show(proof)
        and within(work_left() / 2, partial(in_each_outcome, proof, signed(rest, "=")))
        and concluded(proof, goal, [rest], [(body.forms[0], body.last)])
    )
