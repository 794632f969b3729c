"""Property tests of claims with random variables."""

from textwrap import dedent

import pytest
from hypothesis import Phase, settings

from proofcheck.claims.reader import read_text
from proofcheck.testing import given_claim
from proofcheck.testing.sampling import sample

FEW = settings(max_examples=15, deadline=None, derandomize=True, phases=[Phase.generate])
NOISE = """
    random real X
    random sequence z
    assume E(z(k + 1) | k) = 0 for k >= 0
    claim variance: E((X + z(1))^2) = E(X^2) + %s*E(X*z(1)) + E(z(1)^2)
"""


def test_a_point_has_outcomes_that_meet_the_hypotheses():
    spreads = []

    @given_claim(NOISE % 2, settings=FEW)
    def check(X, z, point):
        values = [(p, there["X"], there["z(1)"]) for p, there in point.outcomes]
        assert (X, z(1)) in [row[1:] for row in values] and "outcomes=[" in repr(point)
        assert sum(p * noise for p, _, noise in values) == pytest.approx(0, abs=1e-6)
        point.assert_close(sum(p * (x + noise) ** 2 for p, x, noise in values))
        spreads.append(point["E(z(1)^2)"])

    check()
    assert max(spreads) > 0


def test_sampling_shows_the_tree_on_which_a_claim_fails():
    outcome = sample(read_text(dedent(NOISE % 0))[0], seed=1, samples=20, max_dim=1)
    assert outcome.word == "failed"
    assert sum(line.startswith("with probability") for line in outcome.point) >= 2


def test_sampling_passes_a_claim_that_needs_independence():
    text = "random real X, Y\nassume independent(X, Y)\nclaim product: E(X*Y) = E(X)*E(Y)"
    assert sample(read_text(text)[0], seed=1, samples=20, max_dim=1).word == "passed"
