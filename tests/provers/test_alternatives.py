import pytest
from deciding import assert_expected, claims_beside


@pytest.mark.parametrize(
    "claim", claims_beside(__file__, "alternatives.claims"), ids=lambda c: c.name
)
def test_a_claim_with_or(claim):
    assert_expected(claim)
