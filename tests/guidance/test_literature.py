"""The theorems from the literature, and their false twins. `make examples` proves them anew.

Replaying them all takes long, so `.ci/run` does that, and these tests take two files.
"""

from pathlib import Path

import pytest

import proofcheck

EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = [EXAMPLES / "theorems/gradient.claims", EXAMPLES / "probability/martingales.claims"]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_claim_has_a_certificate_for_its_label(path):
    results = proofcheck.verify(path, out=EXAMPLES / "certificates")
    assert len(results) == path.read_text("utf-8").count("\nclaim ")
    assert {r.name: r.notes for r in results if r.verdict != r.claim.expected} == {}
    assert {r.verdict for r in results} == {"proved", "refuted"}
