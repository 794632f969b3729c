import pytest
from deciding import assert_expected, claims_beside, is_established

CLAIMS = claims_beside(__file__, "induction.claims")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda c: c.name)
@pytest.mark.slow
def test_decides(claim):
    assert_expected(claim)


@pytest.mark.parametrize(
    "claim", [c for c in CLAIMS if c.expected == "refuted"], ids=lambda c: c.name
)
def test_the_search_alone_proves_no_false_neighbour(claim):
    assert not is_established(claim)
