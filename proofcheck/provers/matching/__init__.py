"""Lemmas as data: finds the axioms and library lemmas that fit a term or a goal.

A lemma joins by a tag in its `.claims` file, which says who uses it (`tags.py`). It is filed under
the head operator of a pattern, taken from its conclusion, and is looked at only when a term with
that head occurs. Matching (`patterns.py`) is first-order, with sizes read off shapes, sequences
read off the bodies of binders, and parts that are already known compared by normal form. What the
patterns leave open is found by matching the lemma's hypotheses against the premises.

A match is used forward, as a fact that gets a step only if a proof rests on it, or backward, with
its hypotheses as subgoals (`instances.py`).

It finds every instance whose patterns fit the terms as they are written. It does not match modulo
associativity and commutativity, or modulo the known equations.

The patterns are the triggers of Detlefs, Nelson and Saxe, "Simplify: a theorem prover for program
checking" (2005). The tags follow those of mathlib's `positivity` and `gcongr`.
"""

from .instances import (
    METHODS,
    Instance,
    Lemma,
    facts_about,
    is_quick,
    matches,
    open_cases,
    settling,
)

__all__ = [
    "METHODS",
    "Instance",
    "Lemma",
    "facts_about",
    "is_quick",
    "matches",
    "open_cases",
    "settling",
]
