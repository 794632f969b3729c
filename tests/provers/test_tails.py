import pytest
from deciding import assert_expected, claims_beside, is_established

CLAIMS = claims_beside(__file__, "tails.claims")


@pytest.mark.parametrize(
    "claim", [c for c in CLAIMS if c.expected == "proved"], ids=lambda c: c.name
)
def test_proves(claim):
    assert is_established(claim)


@pytest.mark.parametrize(
    "claim", [c for c in CLAIMS if c.expected == "refuted"], ids=lambda c: c.name
)
def test_a_false_neighbour_is_refuted(claim):
    assert_expected(claim)
