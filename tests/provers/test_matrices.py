from pathlib import Path

import pytest
from deciding import assert_expected, is_established

from proofcheck.claims.reader import read_file

CLAIMS = {
    claim.name: claim
    for claim in read_file(Path(__file__).parents[2] / "examples/vocabulary/matrices.claims")
}
QUICK = """
    kron_solves kron_solves_without_transpose kron_sum_is_definite trace_as_form sylvester_unstacked
    stein_solved kron_of_explicit_matrix pinv_by_outer_gram pinv_left_inverse weyl_mixed
    definite_by_eigenvalue eigenvalue_above_least centring_projects frobenius_by_entries
    log_det_tangent_at_identity determinant_of_mean gaussian_divergence_inverted
"""


@pytest.mark.parametrize("name", QUICK.split())
def test_a_claim_about_matrix_operators(name):
    assert_expected(CLAIMS[name])


def test_the_laws_do_not_prove_a_twin_with_swapped_factors():
    assert not is_established(CLAIMS["trace_as_form_swapped"])
