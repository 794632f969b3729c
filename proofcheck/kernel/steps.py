"""Reads the fields of a step, and replays steps through their rules."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from . import limits
from .errors import KernelError, Rejected
from .language.shapes import SCALAR, Shape
from .language.statement import Statement
from .language.terms import COMPARISONS, Term, gap
from .scope import Scope
from .tiers import RULE_TIERS

_Field = TypeVar("_Field")
# A rule returns a formula that it has established. What the step shows must be plain from that.
Rule: TypeAlias = "Callable[[Step], Term]"


class StepRejected(Rejected):
    """A rejection that already names its step."""


def typed(value: object, kind: type[_Field], what: str) -> _Field:
    if type(value) is not kind:
        name = {str: "text", int: "an integer", list: "a list", dict: "an object"}[kind]
        raise Rejected(f"{what} must be {name}")
    return value


def field(record: Mapping[str, Any], name: str, kind: type[_Field], default: Any = None) -> _Field:
    return typed(record.get(name, default), kind, f"`{name}`")


class Checker:
    """Replays steps. `lemmas` are the statements proved so far in this certificate."""

    def __init__(self, rules: Mapping[str, Rule]) -> None:
        self.rules = rules
        self.lemmas: dict[str, Statement] = {}
        self.tiers = {"core"}  # that the steps so far rest on
        self._depth = 0

    def replay(self, scope: Scope, records: object) -> None:
        if self._depth >= limits.SUBPROOF_DEPTH:
            raise Rejected(f"subproofs nest more than {limits.SUBPROOF_DEPTH} deep")
        self._depth += 1
        try:
            for record in typed(records, list, "a proof"):
                self.check(scope, typed(record, dict, "a step"))
        finally:
            self._depth -= 1

    def check(self, scope: Scope, record: Mapping[str, Any]) -> None:
        """Add what one step shows to the scope, or reject the step."""
        identifier, name = field(record, "id", int), field(record, "rule", str)
        try:
            if identifier in scope.steps or identifier < 0:
                raise Rejected("its id is negative or already taken")
            if name not in self.rules:
                raise Rejected("there is no such rule")
            self.tiers.add(RULE_TIERS.get(name, "core"))
            step = Step(self, scope, record)
            established = self.rules[name](step)
            if established is not step.shows:
                scope.knowing([established]).require(step.shows, "what it shows")
            record_step(scope, identifier, step.shows)
        except StepRejected:
            raise
        except KernelError as error:
            raise StepRejected(f"step {identifier} ({name}): {error}") from None


def record_step(scope: Scope, identifier: int, shows: Term) -> None:
    scope.add(shows, identifier)
    scope.steps[identifier] = shows
    if shows.op in COMPARISONS:
        scope.names.declare(f"@{identifier}", gap(shows))


class Step:
    def __init__(self, checker: Checker, scope: Scope, record: Mapping[str, Any]) -> None:
        self.checker = checker
        self.scope = scope
        self.record = record
        self.shows = self.formula("shows")
        self.cited: list[Term] = []
        for identifier in field(record, "from", list, []):
            if typed(identifier, int, "a cited id") not in scope.steps:
                raise Rejected(f"it cites {identifier}, which is no earlier step in scope")
            self.cited.append(scope.steps[identifier])

    def formula(self, name: str) -> Term:
        return self.scope.names.formula(field(self.record, name, str))

    def term(self, name: str) -> Term:
        """A term of the evidence, which must be defined like any other."""
        return defined_term(self.scope, field(self.record, name, str))

    def function(self, name: str, sort: str, shape: Shape = SCALAR) -> Term:
        """A lambda of the evidence. Nothing says where it is defined."""
        function = self.scope.names.function(field(self.record, name, str), sort, shape)
        if function.op != "lambda":
            raise Rejected(f"`{name}` must be written `x -> body`")
        return function

    def subproof(self, inner: Scope, records: object, goal: Term) -> None:
        self.checker.replay(inner, records)
        inner.require(goal, "the goal of a subproof")


def defined_term(scope: Scope, text: object) -> Term:
    term = scope.names.term(typed(text, str, "a term"))
    scope.require_defined(term)
    return term
