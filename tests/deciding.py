"""Helpers for tests that decide claim text."""

from pathlib import Path

from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.decide import decide
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search


def decided(text, timeout=60):
    """The result of the last claim in the text."""
    return decide(read_text(text)[-1], timeout)


def claims_beside(test_file, name):
    return read_file(Path(test_file).with_name(name))


def assert_expected(claim):
    result = decide(claim, timeout=120)
    assert result.verdict == claim.expected, result.notes
    assert not check_certificate(result.certificate).may_be_vacuous
    return result


def opened(lines):
    """An empty proof of a statement, and its goal."""
    statement = Statement(lines)
    return Proof.of(statement, Search(METHODS)), make("and", *statement.conclusions)


def is_established(claim):
    """By the search for a proof alone, which no counterexample stops."""
    proof, goal = opened(claim.statement())
    return proof.establish(goal, Effort.NORMAL)
