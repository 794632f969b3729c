"""Refutes a claim whose hints take its conclusion for granted, and lead from it to 0 < 0.

No point shows by evaluation that a statement about large k fails. A lemma that assumes it
may: the hints then prove that hypotheses and conclusion exclude each other, and any instance of the
hypotheses is a counterexample.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..claims.model import Claim, Hint
from ..claims.uses import read_use
from ..kernel.errors import KernelError
from ..kernel.language.statement import Statement
from ..kernel.language.terms import FALSE, conjuncts
from ..results import FailedHint
from .hints import GuidedProof
from .proof import Effort, Search, instantiated, renumbered
from .work import work_left

_ABSURD = "0 < 0"


def uses_its_conclusion(guided: GuidedProof) -> bool:
    """Whether a `use` names a claim that assumes a part of this one's conclusion."""
    lemmas = guided.proof.search.checker.lemmas
    uses = [(hint, lemmas[hint.lemma]) for hint in guided.claim.hints if hint.lemma in lemmas]
    if not uses:
        return False
    parts, names = set(conjuncts(guided.goal)), Statement(guided.claim.context).names
    assumed = (instantiated(x, read_use(hint.text, x, names).values)[1] for hint, x in uses)
    try:
        return any(not parts.isdisjoint(conjuncts(hypotheses)) for hypotheses in assumed)
    except KernelError:  # following the hint will say what is wrong with it
        return False


class Contradiction:
    """The search for it, with the state of its hints from one effort to the next."""

    def __init__(self, claim: Claim, search: Search, failed_tries: dict[Hint, FailedHint]) -> None:
        context = (*claim.context, *(f"assume {text}" for text in claim.shows))
        self.guided = GuidedProof(replace(claim, context=context, shows=(_ABSURD,)), search)
        self._claim, self._search, self._failed_tries = claim, search, failed_tries

    def evidence(self, effort: Effort) -> dict[str, Any] | None:
        from .counterexamples import find_example
        from .hinted_points import hinted_example

        claim, search, guided = self._claim, self._search, self.guided
        if not (guided.proof.holds(FALSE) or guided.prove(effort)):
            return None
        instance = hinted_example(claim, search, self._failed_tries) if claim.tries else None
        instance = instance or find_example(Statement(claim.statement()), search, work_left() / 2)
        if instance is None:
            return None
        name = f"{claim.name}_is_absurd"
        steps = renumbered(guided.proof.steps_for(FALSE))
        search.lemmas.append({"name": name, "statement": guided.lines, "steps": steps})
        number = 1 + max((step["id"] for step in instance.get("steps", [])), default=0)
        step = {"id": number, "rule": "lemma", "shows": _ABSURD, "name": name}
        return {**instance, "contradiction": [{**step, "with": instance["point"]}]}
