"""Uses of true statements: textbook facts, and lemmas proved earlier in the certificate."""

from __future__ import annotations

import os
from functools import cache

from ..errors import Rejected
from ..instances import instance
from ..language.statement import Statement
from ..language.terms import Term, conjuncts
from ..steps import Step, field

_TEXTBOOK = os.path.join(os.path.dirname(os.path.dirname(__file__)), "axioms")


@cache
def textbook_lines() -> dict[str, list[str]]:
    """The statement of each fact in `axioms/`, by name."""
    facts: dict[str, list[str]] = {}
    for file_name in sorted(os.listdir(_TEXTBOOK)):
        if file_name.endswith(".claims"):
            with open(os.path.join(_TEXTBOOK, file_name), encoding="utf-8") as file:
                for line in filter(None, (raw.partition("#")[0].strip() for raw in file)):
                    if line.startswith("claim "):
                        lines = facts[line.removeprefix("claim ").removesuffix(":")] = []
                    else:
                        lines.append(line)
    return facts


@cache
def textbook_fact(name: str) -> Statement:
    if name not in textbook_lines():
        raise Rejected(f"there is no textbook fact {name!r}")
    return Statement(textbook_lines()[name])


def _used(step: Step, statement: Statement) -> Term:
    hypotheses, conclusion = instance(statement, field(step.record, "with", dict), step.scope)
    for index, hypothesis in enumerate(conjuncts(hypotheses), 1):
        step.scope.require(hypothesis, f"its hypothesis {index}")
    return conclusion


def textbook(step: Step) -> Term:
    """A fact of `axioms/` at defined values that meet its hypotheses."""
    return _used(step, textbook_fact(field(step.record, "name", str)))


def lemma(step: Step) -> Term:
    """An earlier lemma at defined values that meet its hypotheses."""
    name = field(step.record, "name", str)
    if name not in step.checker.lemmas:
        raise Rejected(f"no lemma {name!r} has been proved")
    return _used(step, step.checker.lemmas[name])
