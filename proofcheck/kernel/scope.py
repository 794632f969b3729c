"""The facts known at one place in a proof. Every fact asserts that its terms are defined."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from . import limits, randomness
from .errors import Rejected, Undecided
from .language.binding import apply, fresh
from .language.domains import sufficient
from .language.names import Names
from .language.terms import (
    COMPARISONS,
    FALSE,
    NAMED_RELATIONS,
    OVER_OUTCOMES,
    RANDOM_RELATIONS,
    Term,
    conjuncts,
    gap,
    make,
    negation,
    subterms,
)
from .layers import Layers
from .normal import Normaliser
from .numerics.outcomes import Tree
from .signs import Signs

Origin: TypeAlias = "int | Term"  # the id of a step, or a formula that was assumed
_TOTAL = {"num", "var", "add", "neg", "mul", "transpose", "blocks", "and", "or", *COMPARISONS}


class Scope:
    """A child scope sees its parent's facts, and its own never reach the parent.

    Under a random assumption a scope is local: its random facts hold in the outcome at hand. In any
    other scope they hold with probability 1.
    """

    def __init__(self, names: Names, parent: Scope | None = None) -> None:
        limits.spend(30)
        self.names, self._parent = names, parent
        self._is_local: bool = parent._is_local if parent else False
        self.tree: Tree | None = parent.tree if parent else None
        self.normal: Normaliser = parent.normal if parent else Normaliser()
        self.facts: ChainMap[Term, Origin] = parent.facts.new_child() if parent else Layers()
        self.steps: ChainMap[int, Term] = parent.steps.new_child() if parent else Layers()
        # Where the facts came from that were looked up. It plays no part in checking.
        self.used: set[Origin] = parent.used if parent else set()
        self._records: ChainMap[Hashable, Origin] = (
            parent._records.new_child() if parent else Layers()
        )
        # Nothing here refers back to the scope, so it is freed without the garbage collector.
        self._is_recorded = partial(_is_recorded, self._records, self.used)
        self.forget_answers()

    def forget_answers(self) -> None:
        is_recorded = self._is_recorded
        self.signs = Signs(self.normal, lambda quality, key: is_recorded((quality, "of", key)))
        self._defined: dict[Term, bool] = {}
        self._sure: Scope | None = None

    def own_tables(self) -> list[object]:
        """What steps in this scope add to, for a search that takes steps back. No check uses it."""
        return [t.maps[0] for t in (self.facts, self.steps, self._records, self.names.meanings)]

    @property
    def sure(self) -> Scope:
        """The scope without its facts that hold only in the outcome at hand."""
        if not self._is_local:
            return self
        if self._sure is None:
            sure = Scope(self.names, self._parent.sure if self._parent else None)
            for fact, origin in self.facts.maps[0].items():
                if not fact.is_random:
                    sure.add(fact, origin if isinstance(origin, int) else None)
            self._sure = sure
        return self._sure

    def assuming(self, formulas: Iterable[Term]) -> Scope:
        child = Scope(Names(self.names), self)
        for formula in formulas:
            child.suppose(formula)
        return child

    def knowing(self, formulas: Iterable[Term]) -> Scope:
        """For formulas that hold wherever this scope's own facts do."""
        child = Scope(Names(self.names), self)
        for formula in formulas:
            child.add(formula)
        return child

    def suppose(self, formula: Term) -> None:
        self._is_local |= formula.is_random
        self.add(formula)

    def add(self, formula: Term, origin: int | None = None) -> None:
        for fact in conjuncts(formula):
            source = fact if origin is None else origin
            self.facts.setdefault(fact, source)
            with suppress(Undecided):  # a fact too large to normalise is known only as it stands
                for term in subterms(fact):
                    if term.op not in _TOTAL:
                        self._records.setdefault(term, source)
                        self._records.setdefault(self.normal.call_key(term), source)
                if fact.op in NAMED_RELATIONS:
                    self._records.setdefault(("holds", self.normal.call_key(fact)), source)
                if fact.op == "smooth":
                    self.facts.setdefault(make("differentiable", fact.args[0]), source)
                for quality, term in _qualities(fact):
                    self._records.setdefault((quality, "of", self.normal.key(term)), source)
        self.forget_answers()

    def require(self, formula: Term, what: str) -> None:
        if not self.holds(formula):
            raise Rejected(f"{what} has not been shown")

    def require_defined(self, term: Term) -> None:
        if not self.is_defined(term):
            culprit = next((t for t in subterms(term) if not self.is_defined(t)), term)
            name = {"div": "a quotient", "pow": "a power"}.get(culprit.op, f"`{culprit.op}`")
            raise Rejected(f"{name} has not been shown to be defined")

    def holds(self, formula: Term) -> bool:
        """Whether the formula is a fact, or is plain from the facts and its form."""
        limits.spend(5 + len(self.facts.maps))
        for fact in (formula, FALSE):
            if fact in self.facts:
                self.used.add(self.facts[fact])
                return True
        op, args = formula.op, formula.args
        if op == "and":
            return all(map(self.holds, args))
        if op == "or":
            return self.is_defined(formula) and any(map(self.holds, args))
        if op == "forall":
            bound = args[0].args[0]
            guard, body = apply(args[0], fresh(bound.data[1], bound.shape)).args
            return self.assuming([guard]).holds(body)
        if op in RANDOM_RELATIONS:
            with suppress(Undecided):
                return self.is_defined(formula) and randomness.is_shown(self.sure, formula)
            return False
        if op in ("eigall", "exists") or not all(map(self.is_defined, args)):
            return False
        if op in NAMED_RELATIONS:
            with suppress(Undecided):
                return self._is_recorded(("holds", self.normal.call_key(formula)))
            return False
        if op == "invertible":
            return self.signs.invertible(args[0])
        return op == "defined" or self.signs.compares(op, gap(formula))

    def branch_taken(self, choice: Term) -> Term | None:
        """The branch of an `if` that the facts select, once its condition is defined."""
        condition, then, otherwise = choice.args
        if self.holds(condition):
            return then
        return otherwise if self._is_denied(condition) else None

    def _is_denied(self, formula: Term) -> bool:
        if formula.op in ("and", "or"):
            return (any if formula.op == "and" else all)(map(self._is_denied, formula.args))
        denial = negation(formula)
        return denial is not None and self.holds(denial)

    def is_defined(self, term: Term) -> bool:
        if term not in self._defined:
            try:
                self._defined[term] = self._meets_conditions(term)
            except Undecided:
                self._defined[term] = False
        return self._defined[term] or self._is_recorded(term)

    def _meets_conditions(self, term: Term) -> bool:
        if term.op in OVER_OUTCOMES and self._is_local:
            return self.sure.is_defined(term)
        if term.op == "if":
            if not self.is_defined(term.args[0]):
                return False
            branch = self.branch_taken(term)
            return all(map(self.is_defined, [branch] if branch else term.args[1:]))
        if term.op in ("forall", "exists", "eigall", "lambda"):
            return term.op == "lambda"  # its operator's domain says where the body must be
        for arg in term.args:
            if arg.op != "lambda" and not self.is_defined(arg):
                return False
        if term.op in _TOTAL or any(all(map(self.holds, way)) for way in sufficient(term)):
            return True
        return self._is_recorded(self.normal.call_key(term))


def _is_recorded(records: ChainMap[Hashable, Origin], used: set[Origin], record: Hashable) -> bool:
    limits.spend(1 + len(records.maps) // 2)
    origin = records.get(record)
    if origin is not None:
        used.add(origin)
    return origin is not None


def _qualities(fact: Term) -> list[tuple[str, Term]]:
    if fact.op == "invertible":
        qualities, term = ["invertible"], fact.args[0]
    elif fact.op in COMPARISONS:
        term = gap(fact)
        different = "invertible" if term.is_scalar else "nonzero"
        qualities = {"=": ["zero"], "!=": [different]}.get(fact.op, ["nonnegative"])
        qualities += ["invertible"] if fact.op in ("<", ">") else []
    else:
        return []
    mirrored = [(quality, -term) for quality in qualities if quality != "nonnegative"]
    return [(quality, term) for quality in qualities] + mirrored
