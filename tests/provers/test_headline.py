"""The five SA-Adam identities and their wrong twins, from the text to the kernel."""

import copy

import pytest
from deciding import assert_expected, claims_beside

from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.errors import Rejected
from proofcheck.provers.decide import decide

CLAIMS = {claim.name: claim for claim in claims_beside(__file__, "headline.claims")}
TWINS = list(zip(list(CLAIMS)[:5], list(CLAIMS)[5:], strict=True))


@pytest.mark.parametrize("name", CLAIMS)
def test_verdict(name):
    assert_expected(CLAIMS[name])


def test_the_swapped_inverse_fails_first_in_dimension_two():
    assert decide(CLAIMS["block_inverse_swapped"]).certificate["evidence"]["point"]["d"] == "2"


@pytest.mark.parametrize(("name", "twin"), TWINS)
def test_a_proof_does_not_serve_for_its_twin(name, twin):
    certificate = decide(CLAIMS[name]).certificate
    certificate["statement"] = CLAIMS[twin].statement()
    with pytest.raises(Rejected, match="step"):
        check_certificate(certificate)


@pytest.mark.parametrize("name", [name for name, _ in TWINS])
def test_a_proof_needs_its_hypotheses(name):
    certificate = copy.deepcopy(decide(CLAIMS[name]).certificate)
    certificate["statement"].remove("assume eta > 0 and 0 < rho <= 1")
    with pytest.raises(Rejected, match="step"):
        check_certificate(certificate)
