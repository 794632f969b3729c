"""Uses of true statements: textbook facts, and lemmas proved earlier in the certificate.

A textbook fact is an axiom, which is trusted, or a library lemma, which is not: its certificate
gives its statement, and is replayed before a step may use it.
"""

from __future__ import annotations

import os
from contextvars import Context, ContextVar
from functools import cache
from typing import Any, NamedTuple

from ..errors import Rejected
from ..instances import instance
from ..language.statement import Statement
from ..language.terms import Term, conjuncts
from ..steps import Step, field, typed
from ..tiers import THEORY_TIERS

_KERNEL = os.path.dirname(os.path.dirname(__file__))
AXIOMS = os.path.join(_KERNEL, "axioms")
LIBRARY = os.path.join(os.path.dirname(_KERNEL), "library", "certificates")

_being_replayed: ContextVar[tuple[str, ...]] = ContextVar("being_replayed", default=())


class Axiom(NamedTuple):
    lines: list[str]
    tier: str


@cache
def axioms() -> dict[str, Axiom]:
    found: dict[str, Axiom] = {}
    for theory in _stems(AXIOMS, ".claims"):
        with open(os.path.join(AXIOMS, f"{theory}.claims"), encoding="utf-8") as file:
            for line in filter(None, (raw.partition("#")[0].strip() for raw in file)):
                if line.startswith("claim "):
                    axiom = Axiom([], THEORY_TIERS.get(theory, "core"))
                    found[line.removeprefix("claim ").removesuffix(":")] = axiom
                else:
                    axiom.lines.append(line)
    return found


def _stems(folder: str, suffix: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(name.removesuffix(suffix) for name in names if name.endswith(suffix))


@cache
def textbook_names() -> tuple[str, ...]:
    return (*axioms(), *_stems(LIBRARY, ".json"))


@cache
def _library_certificate(name: str) -> dict[str, Any]:
    """Read once, so that the statement that is used is the one that was replayed."""
    from ..certificate import read_certificate  # which imports the rules

    if name not in textbook_names():
        raise Rejected(f"there is no textbook fact {name!r}")
    record = typed(read_certificate(os.path.join(LIBRARY, f"{name}.json")), dict, "a certificate")
    if (record.get("name"), record.get("verdict")) != (name, "proved"):
        raise Rejected(f"the library's certificate is no proof of {name!r}")
    return record


def _lines(name: str) -> list[str]:
    if name in axioms():
        return axioms()[name].lines
    lines = field(_library_certificate(name), "statement", list)
    return [typed(line, str, "a line of a statement") for line in lines]


def textbook_lines() -> dict[str, list[str]]:
    """The statement of each axiom and library lemma, by name. Nothing is replayed."""
    return {name: _lines(name) for name in textbook_names()}


@cache
def textbook_fact(name: str) -> Statement:
    """What a fact says. Only `textbook_tiers` vouches for it."""
    return Context().run(Statement, _lines(name))


@cache
def textbook_tiers(name: str) -> tuple[str, ...]:
    """The tiers that a fact rests on. Raises `Rejected` unless it is an axiom or is proved."""
    if name in axioms():
        return (axioms()[name].tier,)
    if name in _being_replayed.get():
        raise Rejected(f"the library lemma {name!r} rests on itself")
    # An empty context has its own allowance of work, so no verdict depends on what is cached.
    return Context().run(_replayed, name, _being_replayed.get())


def _replayed(name: str, waiting: tuple[str, ...]) -> tuple[str, ...]:
    from ..certificate import check_certificate

    _being_replayed.set((*waiting, name))
    certificate = _library_certificate(name)
    try:
        return check_certificate(certificate).tiers
    except Rejected as rejection:
        raise Rejected(f"the library lemma {name!r} is rejected: {rejection}") from None


def forget_textbook() -> None:
    """After its files have changed."""
    for cached in (axioms, textbook_names, _library_certificate, textbook_fact, textbook_tiers):
        cached.cache_clear()


def _used(step: Step, statement: Statement) -> Term:
    """A statement about nothing random applies in each outcome; any other, to all at once."""
    scope = step.scope.sure if statement.is_random else step.scope
    hypotheses, conclusion = instance(statement, field(step.record, "with", dict), scope)
    for index, hypothesis in enumerate(conjuncts(hypotheses), 1):
        scope.require(hypothesis, f"its hypothesis {index}")
    return conclusion


def textbook(step: Step) -> Term:
    """An axiom or a library lemma, at defined values that meet its hypotheses."""
    name = field(step.record, "name", str)
    step.checker.tiers.update(textbook_tiers(name))
    return _used(step, textbook_fact(name))


def lemma(step: Step) -> Term:
    """An earlier lemma at defined values that meet its hypotheses."""
    name = field(step.record, "name", str)
    if name not in step.checker.lemmas:
        raise Rejected(f"no lemma {name!r} has been proved")
    return _used(step, step.checker.lemmas[name])
