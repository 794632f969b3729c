import json

import pytest
from deciding import assert_expected, claims_beside, decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search


def is_found(hypotheses, relation):
    text = f"real x, y, a, b, c\ninteger k, j\nassume {hypotheses}\nclaim c: {relation}"
    statement = Statement(read_text(text)[0].statement())
    goal = make("and", *statement.conclusions)
    return Proof.of(statement, Search(METHODS)).establish(goal, Effort.NORMAL)


@pytest.mark.parametrize("claim", claims_beside(__file__, "scalar.claims"), ids=lambda c: c.name)
def test_verdict(claim):
    assert_expected(claim)


@pytest.mark.parametrize(
    "hypotheses",
    [
        "1 > 2",
        "x = 3 and x = -1 and x - 2*y = 2",
        "x > 1 and x < 0",
        "x^2 + y^2 < 1 and x*y > 1 and a > 0 and b > 0 and c > 0",
        "x <= y and y <= x and x != y",
        "0 < 3*k < 2",
        "2*k = 2*j + 1",
        "2 < k^2 < 4",
    ],
)
def test_contradictions_are_found(hypotheses):
    assert is_found(hypotheses, "0 < 0")


@pytest.mark.parametrize(
    "hypotheses", ["2 > 1", "x >= 1 and x <= 1", "x^2 + y^2 <= 2 and x*y >= 1", "0 < 3*k < 4"]
)
def test_hypotheses_that_barely_hold_are_no_contradiction(hypotheses):
    assert not is_found(hypotheses, "0 < 0")


def test_a_sparse_polynomial_on_a_box_has_a_short_proof():
    """Its Bernstein form has hundreds of terms."""
    box = " and ".join(f"1 <= {name} <= 2" for name in "abcxyz")
    result = decided(
        f"real a, b, c, x, y, z\nassume {box}\nclaim c: a*b^2 - c^2*x + y^3 - y*z^2 >= -13"
    )
    assert result.verdict == "proved"
    assert len(json.dumps(result.certificate)) < 3000
