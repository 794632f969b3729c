"""A proof as a tree of terms, noted down while the kernel checks it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...kernel.rules import RULES
from ...kernel.scope import Scope
from ...kernel.statement import Statement
from ...kernel.steps import Checker
from ...kernel.terms import Term, make, zeros


@dataclass
class Subproof:
    scope: Scope
    variables: list[Term]  # those that it fixes
    assumptions: list[Term]
    steps: list[Deduction] = field(default_factory=list)


@dataclass
class Deduction:
    record: Mapping[str, Any]
    scope: Scope
    shows: Term
    premises: list[Term]  # the steps and assumptions that the kernel looked up
    form: Term | None  # the `as` of an algebra step, without its known zeros
    subproofs: list[Subproof]

    @property
    def rule(self) -> str:
        return str(self.record["rule"])


class Recorder(Checker):
    """Sees every subproof as its rule opens it, and so needs to know no rule."""

    def __init__(self) -> None:
        super().__init__(RULES)
        self._open: list[Subproof] = []
        self._finished: list[list[Subproof]] = [[]]

    def proof(self, statement: Statement, steps: object) -> Subproof:
        """Raises `Rejected` unless the steps prove the statement."""
        scope = Scope(statement.names).assuming(statement.hypotheses)
        self.replay(scope, steps)
        scope.require(make("and", *statement.conclusions), "the statement")
        return self._finished[0].pop()

    def replay(self, scope: Scope, records: object) -> None:
        outer = self._open[-1].scope if self._open else scope
        meanings = (
            m for name, m in scope.names.meanings.items() if name not in outer.names.meanings
        )
        variables = [m for m in meanings if isinstance(m, Term) and m.op == "var"]
        assumptions = [fact for fact in scope.facts if fact not in outer.facts]
        self._open.append(Subproof(scope, variables, assumptions))
        super().replay(scope, records)
        self._finished[-1].append(self._open.pop())

    def check(self, scope: Scope, record: Mapping[str, Any]) -> None:
        form = None
        if record["rule"] == "algebra" and "as" in record:
            form = _without_zeros(scope, scope.names.term(record["as"]))
        earlier = list(scope.facts.items())
        scope.forget_answers()
        scope.used.clear()
        self._finished.append([])
        super().check(scope, record)
        premises = [fact for fact, origin in earlier if origin is fact and fact in scope.used]
        premises += [scope.steps[number] for number in record.get("from", [])]
        shows, subproofs = scope.steps[record["id"]], self._finished.pop()
        self._open[-1].steps.append(Deduction(record, scope, shows, premises, form, subproofs))


def _without_zeros(scope: Scope, term: Term) -> Term:
    if scope.signs.zero(term):
        return zeros(term.shape)
    if term.op == "add":
        kept = [_without_zeros(scope, arg) for arg in term.args if not scope.signs.zero(arg)]
        return make("add", *kept)
    return _without_zeros(scope, term.args[0]) / term.args[1] if term.op == "div" else term
