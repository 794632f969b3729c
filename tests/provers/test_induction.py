import pytest
from deciding import assert_expected, claims_beside

from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import make
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search

CLAIMS = claims_beside(__file__, "induction.claims")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda c: c.name)
def test_decides(claim):
    assert_expected(claim)


@pytest.mark.parametrize(
    "claim", [c for c in CLAIMS if c.expected == "refuted"], ids=lambda c: c.name
)
def test_the_search_alone_proves_no_false_neighbour(claim):
    statement = Statement(claim.statement())
    proof = Proof.of(statement, Search(METHODS))
    assert not proof.establish(make("and", *statement.conclusions), Effort.NORMAL)
