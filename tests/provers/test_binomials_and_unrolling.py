from pathlib import Path

import pytest
from deciding import assert_expected, is_established, opened

from proofcheck.claims.reader import read_file
from proofcheck.provers.binomials.methods import prove_sum_by_rows

EXAMPLES = Path(__file__).parents[2] / "examples" / "vocabulary" / "induction.claims"
CLAIMS = {claim.name: claim for claim in read_file(EXAMPLES)}


@pytest.mark.parametrize(
    "name",
    [
        "pascal",
        "subset_of_a_subset",
        "row_from_a_coefficient",
        "weighted_row",
        "product_of_thirds",
        "covariance_unrolled",
        "sign_is_monotone",
    ],
)
def test_proves(name):
    assert_expected(CLAIMS[name])


def test_the_search_alone_does_not_prove_a_false_twin():
    assert not is_established(CLAIMS["sign_squared"])


def test_a_true_recurrence_does_not_prove_a_sum_with_a_false_start():
    proof, goal = opened(
        ["integer n", "assume n >= 0", "show sum(binomial(n, k), k, 0, n) = 2^(n + 1)"]
    )
    assert not prove_sum_by_rows(proof, goal)
