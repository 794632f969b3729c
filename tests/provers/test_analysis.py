"""Goals with exp, log and variable exponents."""

from pathlib import Path

import pytest
from deciding import opened

from proofcheck.claims.reader import read_text
from proofcheck.provers.certify import certified
from proofcheck.provers.proof import Effort, renumbered
from proofcheck.provers.transcendental.laws import by_laws

CLAIMS = read_text(Path(__file__).with_name("analysis.claims").read_text("utf-8"))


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
