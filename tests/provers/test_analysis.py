"""Goals with exp, log and variable exponents."""

from pathlib import Path

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.certify import certified
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search, renumbered
from proofcheck.provers.transcendental.laws import by_laws

CLAIMS = read_text(Path(__file__).with_name("analysis.claims").read_text("utf-8"))


def opened(lines):
    statement = Statement(lines)
    return Proof.of(statement, Search(METHODS)), make("and", *statement.conclusions)


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_the_kernel_accepts_the_proof(claim):
    proof, goal = opened(claim.statement())
    assert proof.establish(goal, Effort.NORMAL)
    evidence = {"steps": renumbered(proof.steps_for(goal))}
    assert certified(claim.name, "proved", claim.statement(), evidence, proof.search)


@pytest.mark.parametrize("law", ["log(x^2) = 2*log(x)", "(x^2)^(1/2) = x"])
@pytest.mark.parametrize(("sign", "applies"), [("x > 0", True), ("x != 0", False)])
def test_a_law_needs_a_positive_base(law, sign, applies):
    proof, goal = opened(["real x", f"assume {sign}", f"show {law}"])
    assert by_laws(proof, goal) == applies
