"""Facts that a search may use, and that get their steps only if it does."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...kernel.language.terms import Term, conjuncts
from ...kernel.rules.lemmas import textbook_fact
from ..proof import Proof, instantiated


class Lemma(NamedTuple):
    """A comparison of scalars. `justify` makes it hold, and says whether it could."""

    formula: Term
    justify: Callable[[], bool] = lambda: True


def from_textbook(proof: Proof, name: str, /, **values: Term) -> list[Lemma]:
    """The conclusions of a textbook fact. The caller has made sure of its hypotheses."""

    def lemma(formula: Term) -> Lemma:
        return Lemma(formula, lambda: proof.textbook(name, formula, **values))

    return list(map(lemma, conjuncts(instantiated(textbook_fact(name), values)[2])))
