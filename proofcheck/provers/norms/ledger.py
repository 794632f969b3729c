"""A list of scalar facts, each proved only if a proof needs it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ...kernel.language.shapes import Axis, fits
from ...kernel.language.terms import Term, conjuncts, make, subterms
from ...kernel.rules.lemmas import textbook_fact
from ..identities.methods import algebra_of
from ..proof import Proof, instantiated
from .products import Fact, scalar_premises


class Ledger:
    def __init__(self, proof: Proof, goal: Term, extra: Sequence[Fact]) -> None:
        self.proof, self.algebra = proof, algebra_of(proof)
        self.key = proof.scope.normal.key
        self._found = {fact.formula: fact for fact in (*scalar_premises(proof), *extra)}
        self.terms = list(subterms(make("and", goal, *self._found)))

    def all(self) -> list[Fact]:
        return list(self._found.values())

    def add(self, formula: Term, justify: Callable[[], bool] = lambda: True) -> None:
        self._found.setdefault(formula, Fact(formula, justify))

    def textbook(self, name: str, **values: Term | Axis) -> None:
        for formula in conjuncts(instantiated(textbook_fact(name), values)[2]):
            self.add(formula, partial(self.proof.textbook, name, formula, **values))

    def are_equal(self, left: Term, right: Term) -> bool:
        return fits(left.shape, right.shape) and not any(
            cell for row in self.algebra.reduced_grid(left - right) for cell in row
        )
