"""A proof as a tree of terms, noted down while the kernel checks it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...kernel.instances import instance
from ...kernel.language.statement import Statement
from ...kernel.language.terms import FALSE, Term, conjuncts, make, zeros
from ...kernel.rules import RULES
from ...kernel.rules.lemmas import textbook_fact
from ...kernel.scope import Scope
from ...kernel.steps import Checker, Step

NUMERICAL = ("pieces", "root", "adjoint", "asymptotic", "box")


@dataclass(eq=False)
class Subproof:
    scope: Scope
    variables: list[Term]  # those that it fixes
    assumptions: list[Term]
    steps: list[Deduction] = field(default_factory=list)
    closing: list[Term] = field(default_factory=list)  # the facts from which its goal is plain


@dataclass(eq=False)
class Deduction:
    record: Mapping[str, Any]
    scope: Scope
    shows: Term
    premises: list[Term]  # the steps and assumptions that the kernel looked up
    form: Term | None  # the `as` of an algebra step, without its known zeros
    combination: Term | None  # the whole of that `as`
    subproofs: list[Subproof]
    variables: Sequence[Term] = ()  # those that a lemma speaks of
    hypotheses: Sequence[Term] = ()  # of a lemma or a textbook fact, at those values

    @property
    def rule(self) -> str:
        return str(self.record["rule"])


class Recorder(Checker):
    """Sees every subproof as its rule opens it. The certificate must have been accepted: long
    numerical work and the proofs of library lemmas are not done again."""

    def __init__(self) -> None:
        taken_on_trust = dict.fromkeys(NUMERICAL, lambda step: step.shows)
        used = dict.fromkeys(("lemma", "textbook"), self._used)
        super().__init__(RULES | taken_on_trust | used | {"evaluate": _evaluated})
        self._hypotheses: Sequence[Term] = ()
        self._ended: Subproof | None = None
        self._open: list[Subproof] = []
        self._finished: list[list[Subproof]] = [[]]

    def _used(self, step: Step) -> Term:
        name, is_lemma = step.record["name"], step.record["rule"] == "lemma"
        statement = self.lemmas[name] if is_lemma else textbook_fact(name)
        scope = step.scope.sure if statement.is_random else step.scope
        hypotheses, conclusion = instance(statement, step.record["with"], scope)
        scope.require(hypotheses, "a hypothesis")
        self._hypotheses = conjuncts(hypotheses)
        return conclusion

    def proof(self, statement: Statement, steps: object) -> Subproof:
        """Raises `Rejected` unless the steps prove the statement."""
        scope = Scope(statement.names).knowing(statement.hypotheses)
        self.replay(scope, steps)
        scope.require(make("and", *statement.conclusions), "the statement")
        self._close()
        return self._finished[0].pop()

    def _close(self) -> None:
        """Between the end of a subproof and now, the kernel has looked up its goal."""
        if proof := self._ended:
            used = proof.scope.used
            proof.closing = [fact for fact, origin in proof.scope.facts.items() if origin in used]
        self._ended = None

    def replay(self, scope: Scope, records: object) -> None:
        self._close()
        outer = self._open[-1].scope if self._open else scope
        meanings = (
            m for name, m in scope.names.meanings.items() if name not in outer.names.meanings
        )
        variables = [m for m in meanings if isinstance(m, Term) and m.op == "var"]
        assumptions = [fact for fact in scope.facts if fact not in outer.facts]
        self._open.append(Subproof(scope, variables, assumptions))
        super().replay(scope, records)
        self._ended = self._open.pop()
        self._finished[-1].append(self._ended)
        scope.forget_answers()
        scope.used.clear()

    def check(self, scope: Scope, record: Mapping[str, Any]) -> None:
        form = combination = None
        if record["rule"] == "algebra" and "as" in record:
            combination = scope.names.term(record["as"])
            # The form of a contradiction is zero as a whole, and positive term by term.
            is_contradiction = scope.names.formula(record["shows"]) is FALSE
            form = (_nonzero_parts if is_contradiction else _without_zeros)(scope, combination)
        earlier = list(scope.facts.items())
        scope.forget_answers()
        scope.used.clear()
        self._finished.append([])
        super().check(scope, record)
        self._close()
        premises = [fact for fact, origin in earlier if origin is fact and fact in scope.used]
        premises += [scope.steps[number] for number in record.get("from", [])]
        shows, subproofs = scope.steps[record["id"]], self._finished.pop()
        step = Deduction(record, scope, shows, premises, form, combination, subproofs)
        if step.rule in ("lemma", "textbook"):
            step.hypotheses = self._hypotheses
        if step.rule == "lemma":
            lemma = self.lemmas[record["name"]]
            free = make("and", *lemma.hypotheses, *lemma.conclusions).free
            step.variables = [variable for variable in lemma.variables if variable in free]
        elif step.rule == "generalise":  # it is stated in the letters of its proof
            for name in record["fix"]:
                scope.names.bound_names[shows.args[0]] = [name]
                shows = shows.args[0].args[1].args[1]
        self._open[-1].steps.append(step)


def _evaluated(step: Step) -> Term:
    return RULES["evaluate"](step) if "fails" in step.record else step.shows


def _without_zeros(scope: Scope, term: Term) -> Term:
    return zeros(term.shape) if scope.signs.zero(term) else _nonzero_parts(scope, term)


def _nonzero_parts(scope: Scope, term: Term) -> Term:
    if term.op == "add":
        kept = [_nonzero_parts(scope, arg) for arg in term.args if not scope.signs.zero(arg)]
        return make("add", *kept) if kept else zeros(term.shape)
    return _nonzero_parts(scope, term.args[0]) / term.args[1] if term.op == "div" else term
