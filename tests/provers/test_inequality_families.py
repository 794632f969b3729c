"""Inequalities with exp, log and powers, and one-step inequalities over vectors."""

import pytest
from deciding import assert_expected, claims_beside

CLAIMS = [
    *claims_beside(__file__, "exponentials.claims"),
    *claims_beside(__file__, "one_step.claims"),
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_verdict(claim):
    assert_expected(claim)
