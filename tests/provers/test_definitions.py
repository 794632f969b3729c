import pytest
from deciding import assert_expected, claims_beside


@pytest.mark.parametrize(
    "claim", claims_beside(__file__, "definitions.claims"), ids=lambda c: c.name
)
def test_an_operator_with_a_definition(claim):
    assert_expected(claim)
