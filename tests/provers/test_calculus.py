import pytest
from deciding import assert_expected, claims_beside, decided


@pytest.mark.parametrize("claim", claims_beside(__file__, "calculus.claims"), ids=lambda c: c.name)
def test_a_claim_gets_its_verdict(claim):
    assert_expected(claim)


def test_simplify_works_out_a_derivative_even_if_that_is_longer():
    result = decided("dim n\nmatrix X : n x n, invertible\nsimplify s: diff(det(X), X)")
    assert (result.verdict, result.claim.form) == ("proved", "det(X)*inv(X)'")
