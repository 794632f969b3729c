"""Accepts a certificate exactly when its evidence establishes its verdict on its statement."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import limits
from .citations import CITING_FORMAT, Citation, citations
from .errors import KernelError, Rejected, Undecided
from .instances import instance
from .interpolation import declare_table
from .language.names import Names
from .language.statement import Statement
from .language.terms import FALSE, Term, conjuncts
from .numerics.evaluate import Evaluator, Undefined
from .rules import RULES
from .rules.enclosure import evaluator_for
from .scope import Scope
from .steps import Checker, field, typed
from .tiers import in_order
from .trees import declare_tree

FORMAT = 1


class Accepted(NamedTuple):
    name: str
    verdict: str
    statement: list[str]
    may_be_vacuous: bool  # a proof that gives no point at which its hypotheses hold
    tiers: tuple[str, ...]  # the parts of the trusted base that it rests on


class Replayed(NamedTuple):
    """Evidence that holds provided that the cited statements do."""

    claimed: Accepted
    citations: list[Citation]


class Proven(NamedTuple):
    statement: Statement
    scope: Scope  # after the last step


def read_certificate(path: str) -> Any:
    try:
        with open(path, "rb") as file:
            content = file.read(limits.CERTIFICATE_BYTES + 1)
        if len(content) > limits.CERTIFICATE_BYTES:
            raise Rejected(f"it is larger than {limits.CERTIFICATE_BYTES} bytes")
        return json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Otherwise a reader could see one statement while another is checked.
    if len(dict(pairs)) != len(pairs):
        raise Rejected("a JSON object repeats a key")
    return dict(pairs)


def check_certificate(certificate: object) -> Accepted:
    """For one that stands alone. Raises `Rejected`, naming the part that fails."""
    claimed, cited = replay(certificate)
    if cited:
        advice = "verify it as a file in its folder, or export it from there"
        raise Rejected(f"it cites the certificate of `{cited[0].name}`; {advice}")
    return claimed


@limits.metered()
def replay(certificate: object, proofs: list[Proven] | None = None) -> Replayed:
    """Takes the citations on trust: it is for the caller to follow them, as `Chain` does.

    `proofs` gets the end of a proof, for a caller who asks which hypotheses it used.
    """
    record = typed(certificate, dict, "a certificate")
    if field(record, "format", int) not in (FORMAT, CITING_FORMAT):
        raise Rejected(f"its format is {record['format']}, and this version reads 1 and 2")
    name, verdict = field(record, "name", str), field(record, "verdict", str)
    if not name.isidentifier() or verdict not in ("proved", "refuted"):
        raise Rejected("its name must be a plain name, and its verdict `proved` or `refuted`")
    statement, evidence = _statement(record), field(record, "evidence", dict)
    checker, cited = Checker(RULES), citations(record)
    for citation in cited:
        with _part(f"the citation of {citation.name!r}"):
            checker.lemmas[citation.name] = _statement(citation.record())
    for lemma in field(evidence, "lemmas", list, []):
        lemma_name = field(typed(lemma, dict, "a lemma"), "name", str)
        with _part(f"lemma {lemma_name!r}"):
            proved = _statement(lemma)
            _check_proof(checker, proved, lemma)
            checker.lemmas[lemma_name] = proved
    if verdict == "refuted":
        with _part("the counterexample"):
            _check_refutation(checker, statement, evidence)
    else:
        with _part("the proof"):
            scope = _check_proof(checker, statement, evidence)
        if proofs is not None:
            proofs.append(Proven(statement, scope))
        if "example" in evidence:
            with _part("the example"):
                check_point(checker, statement, field(evidence, "example", dict))
    is_doubtful = verdict == "proved" and bool(statement.hypotheses) and "example" not in evidence
    if statement.is_random:
        checker.tiers.add("probability")
    tiers = in_order(checker.tiers)
    return Replayed(Accepted(name, verdict, record["statement"], is_doubtful, tiers), cited)


@contextmanager
def _part(name: str) -> Iterator[None]:
    try:
        yield
    except KernelError as error:
        raise Rejected(f"{name}: {error}") from None
    except (RecursionError, MemoryError, ArithmeticError):
        raise Rejected(f"{name}: it is too large to check") from None


def _statement(record: Mapping[str, Any]) -> Statement:
    statement = Statement()
    for index, line in enumerate(field(record, "statement", list), 1):
        with _part(f"statement line {index}"):
            statement.read(typed(line, str, "it"))
    if not statement.conclusions:
        raise Rejected("the statement shows nothing")
    return statement


def _check_proof(checker: Checker, statement: Statement, evidence: Mapping[str, Any]) -> Scope:
    scope = Scope(statement.names).knowing(statement.hypotheses)
    checker.replay(scope, evidence.get("steps"))
    last = f"after step {max(scope.steps)}, " if scope.steps else "with no step, "
    for index, conclusion in enumerate(statement.conclusions, 1):
        scope.require(conclusion, f"{last}conclusion {index} of the statement")
    return scope


def check_point(
    checker: Checker, statement: Statement, evidence: Mapping[str, Any]
) -> tuple[Scope, Term]:
    """Check that the hypotheses hold at `point`. Returns the facts and the conclusion there."""
    scope = Scope(Names())
    for name, table in field(evidence, "tables", dict, {}).items():
        checker.tiers.add("functions")
        declare_table(scope, name, typed(table, dict, "a table"))
    if "tree" in evidence:
        declare_tree(scope, field(evidence, "tree", dict))
    checker.replay(scope, evidence.get("steps", []))
    hypotheses, conclusion = instance(statement, field(evidence, "point", dict), scope)
    evaluator = evaluator_for(evidence, scope.facts, tree=scope.tree)
    for index, hypothesis in enumerate(conjuncts(hypotheses), 1):
        if not _evaluates_to_true(evaluator, hypothesis):
            scope.require(hypothesis, f"at the point, hypothesis {index}")
    return scope, conclusion


def _evaluates_to_true(evaluator: Evaluator, formula: Term) -> bool:
    try:
        return evaluator.holds(formula)
    except (Undecided, Undefined):
        return False


def _check_refutation(checker: Checker, statement: Statement, evidence: Mapping[str, Any]) -> None:
    scope, conclusion = check_point(checker, statement, evidence)
    if "contradiction" in evidence:
        inner = scope.knowing([conclusion])
        checker.replay(inner, evidence["contradiction"])
        inner.require(FALSE, "the contradiction 0 < 0")
    elif not evaluator_for(evidence, scope.facts, tree=scope.tree).fails(conclusion):
        raise Rejected("at the point, the conclusion does not evaluate to false or undefined")
