from pathlib import Path

import pytest
from deciding import assert_expected

from proofcheck.claims.reader import read_file

CLAIMS = {
    claim.name: claim
    for claim in read_file(Path(__file__).parents[2] / "examples/vocabulary/matrices.claims")
}
QUICK = """
    trace_as_form trace_as_form_swapped sylvester_unstacked kron_of_explicit_matrix
    pinv_by_outer_gram weyl_mixed definite_by_eigenvalue frobenius_by_entries
    log_det_tangent_at_identity gaussian_divergence_inverted
"""


@pytest.mark.parametrize("name", QUICK.split())
def test_a_claim_about_matrix_operators(name):
    assert_expected(CLAIMS[name])
