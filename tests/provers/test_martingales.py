import pytest
from deciding import claims_beside, is_established

from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.martingales.methods import prove_by_theorem
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search
from proofcheck.provers.work import MILLION, within


@pytest.mark.parametrize(
    "claim", claims_beside(__file__, "martingales.claims"), ids=lambda c: c.name
)
def test_proves_unaided(claim):
    assert within(4 * MILLION, lambda: is_established(claim))


@pytest.mark.parametrize(("rule", "is_in_time"), [("M(k) < 0", True), ("M(k + 1) < M(k)", False)])
def test_optional_stopping_needs_a_rule_that_is_known_in_time(rule, is_in_time):
    statement = Statement(
        [
            "integer T",
            "random sequence M",
            "assume T >= 0",
            "assume E(M(k + 1) | k) <= M(k) for k >= 0",
            f"show E(M(first({rule}, k, 0, T))) <= E(M(0))",
        ]
    )
    proof = Proof.of(statement, Search(METHODS))
    proof.search.effort = Effort.QUICK
    assert prove_by_theorem(proof, statement.conclusions[0]) == is_in_time
