"""A second pass over a folded proof, which needs to know who cites each fact.

A prover adds inequalities in stages, and multiplies each stage out. A reader needs the weights and
the result, so a stage that is cited once is merged into the sum that cites it.
"""

from __future__ import annotations

from ...kernel.language.terms import FALSE, Term, conjuncts, zeros
from .collecting import has_vectors
from .folding import Folding
from .notes import Grounds, Note
from .replay import Deduction
from .routine import GROWTH
from .weights import length, merged

_MOST_PARTS = 5  # in a merged sum
_LONG = 30  # symbols of a stage that is too long to be read


def citers(folding: Folding) -> dict[Term, list[Deduction]]:
    """For each fact, the told steps that cite it, or an instance of it."""
    found: dict[Term, list[Deduction]] = {}
    for step in folding.told_steps():
        if (note := folding.notes[step]).is_summarised or not step.subproofs:
            for fact in note.grounds.facts:
                instance = folding.instances.get(fact)
                for cited in {fact, instance.general if instance else fact}:
                    found.setdefault(cited, []).append(step)
    for step, source in folding.sources.items():
        for fact in source.facts:
            found.setdefault(fact, []).append(step)
    return found


def merge_stages(folding: Folding) -> None:
    citing = citers(folding)
    for step in list(folding.told_steps()):
        note, later = folding.notes[step], citing.get(step.shows, [])
        if step in folding.goals or step.rule not in ("algebra", "evaluate") or not later:
            continue
        notes = [folding.notes[user] for user in later]
        if not note.grounds.facts and all(GROWTH in other.grounds.reasons for other in notes):
            _absorb(step, note, notes)  # the sign of a constant in an order of growth
        elif len(later) == 1 and folding.proofs[later[0]] is folding.proofs[step]:
            if later[0].rule == "algebra" and _is_stage(step, note, notes[0]):
                assert note.sum and notes[0].sum
                notes[0].sum = merged(notes[0].sum, step.shows, note.sum)
                _absorb(step, note, notes)


def is_multiplied_out(fact: Term) -> bool:
    """A sum that is nonnegative, as a prover writes an inequality and an author does not."""
    if fact is FALSE or fact.op not in (">", ">=") or conjuncts(fact)[1:]:
        return False
    left, right = fact.args
    return left.is_scalar and right is zeros(right.shape)


def is_unwieldy(fact: Term) -> bool:
    return is_multiplied_out(fact) and has_vectors(fact) and length(fact) > _LONG


def _is_stage(step: Deduction, note: Note, user: Note) -> bool:
    inner, outer = note.sum, user.sum
    if not (inner and outer and is_multiplied_out(step.shows)):
        return False
    if note.is_indirect or user.is_indirect or step.shows not in (f for _, f in outer.parts):
        return False
    if len(outer.parts) == 1 and (outer.rest is None or not inner.parts):
        return bool(inner.parts)
    return is_unwieldy(step.shows) and len(inner.parts) + len(outer.parts) - 1 <= _MOST_PARTS


def _absorb(step: Deduction, note: Note, users: list[Note]) -> None:
    note.is_folded = note.is_summarised = True
    for user in users:
        grounds = Grounds()
        grounds.add(note.grounds)
        grounds.add(user.grounds)
        grounds.facts.pop(step.shows, None)
        user.grounds = grounds
