"""A goal of the search: that a term is positive, or not negative."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from ...kernel.language.terms import Term
from ..proof import Proof
from .exp_polynomials import order
from .laws import by_laws
from .samples import Values, values

Attempt: TypeAlias = "Callable[[], bool]"
Move: TypeAlias = "Callable[[Goal], Iterator[Attempt]]"  # the attempts that the samples allow


@dataclass(frozen=True)
class Goal:
    proof: Proof
    term: Term
    is_strict: bool
    solver: Callable[[Goal], bool]
    depth: int  # how many more moves may follow
    path: tuple[int, ...] = ()  # normal forms of the goals that wait for this one in its scope
    made: tuple[str, ...] = ()  # the moves that led here, of the kinds that are rationed

    @property
    def formula(self) -> Term:
        return order(self.term, self.is_strict)

    def values(self, term: Term) -> Values:
        return values(self.proof, term)

    def allows(self, term: Term) -> bool:
        """Whether the term is defined and not negative, as far as the samples show."""
        seen = self.values(term)
        return (
            not seen.negative.any()
            and 2 * seen.defined_count > self.values(self.term).defined_count
        )

    def shows(self, term: Term, is_strict: bool | None = None, proof: Proof | None = None) -> bool:
        """Solve a subgoal, by default as strict as this one and in its scope."""
        is_strict = self.is_strict if is_strict is None else is_strict
        path = self.path if proof is None else ()
        inner = replace(self, proof=proof or self.proof, term=term, is_strict=is_strict, path=path)
        return self.solver(inner)

    def within(self, case: Proof) -> Goal:
        return replace(self, proof=case)

    def after(self, move: str) -> Goal:
        return replace(self, made=(*self.made, move))

    def equals(self, form: Term) -> bool:
        """Conclude from a form of the term that shows its sign."""
        return by_laws(self.proof, self.formula, form)

    def cases(self, on: Term) -> bool:
        return self.proof.cases(on, self.formula, lambda case: self.shows(self.term, proof=case))
