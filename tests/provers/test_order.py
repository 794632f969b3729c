import pytest
from deciding import assert_expected, claims_beside, decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import make
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Proof, Search

DECLARATIONS = """
dim n, k
matrix A, B : n x n, positive definite
matrix C : n x n, positive semidefinite
matrix X : n x k
vector x : n
real t
assume 0 <= t <= 1
"""


def is_found(relation, effort):
    statement = Statement(read_text(f"{DECLARATIONS}claim c: {relation}")[0].statement())
    return Proof.of(statement, Search(METHODS)).establish(
        make("and", *statement.conclusions), effort
    )


@pytest.mark.parametrize("claim", claims_beside(__file__, "order.claims"), ids=lambda c: c.name)
def test_verdict(claim):
    assert_expected(claim)


@pytest.mark.parametrize(
    "relation", ["A*B*A + t*C > 0", "trace(A*C) >= 0", "invertible(-A - X*X')", "x'*A*C*A*x >= 0"]
)
def test_side_conditions_need_little_effort(relation):
    assert is_found(relation, Effort.QUICK)


@pytest.mark.parametrize(
    "relation",
    ["X'*A*X > 0", "t*A > 0", "x'*A*x > 0", "A*B >= 0", "A + inv(A) > 2*I", "invertible(A - B)"],
)
def test_near_misses_are_not_proved(relation):
    assert not is_found(relation, Effort.NORMAL)


@pytest.mark.parametrize(
    "relation, is_true",
    [("[A/2, B/2; B'/2, I(n)/2] >= 0", True), ("[A/2, B; B', I(n)/2] >= 0", False)],
)
def test_a_multiple_of_a_block_premise_needs_little_effort(relation, is_true):
    lines = ["dim n", "matrix A, B : n x n", "assume [A, B; B', I(n)] >= 0", f"show {relation}"]
    statement = Statement(lines)
    proof = Proof.of(statement, Search(METHODS))
    assert proof.establish(statement.conclusions[0], Effort.QUICK) == is_true


def test_contradictory_orders_prove_anything():
    text = "dim n\nmatrix A : n x n\nassume A >= I and A <= 0\nclaim c: 0 < 0"
    assert decided(text).verdict == "proved"
