import pytest

from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import FALSE
from proofcheck.provers.dispatch import Head, Stage, head_of
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Method, Proof, Search


def stated(*lines):
    return Statement(["dim n", "real x", "matrix A, B : n x n", *lines])


@pytest.mark.parametrize(
    ("relation", "head"),
    [
        ("x = 1", Head.EQUATION),
        ("A = B", Head.MATRIX_EQUATION),
        ("x != 1", Head.UNEQUAL),
        ("trace(A) > x", Head.ORDER),
        ("A <= B", Head.MATRIX_ORDER),
        ("0 < 0", Head.ABSURD),
        ("invertible(A)", Head.INVERTIBLE),
    ],
)
def test_a_goal_goes_only_to_the_methods_that_declare_its_head(relation, head):
    statement, called = stated(f"show {relation}"), []

    def noting(name, heads):
        return Method(lambda *_: called.append(name), heads, Stage.FORM, Effort.QUICK)

    methods = [noting("others", Head.ANY & ~head), noting("own", head)]
    (goal,) = statement.conclusions
    assert head_of(goal) == head
    assert not Proof.of(statement, Search(methods)).establish(goal)
    assert called == ["own"]


@pytest.mark.parametrize(("other", "is_absurd"), [("B >= A", True), ("B >= A/2", False)])
def test_contradictory_orders_between_matrices(other, is_absurd):
    statement = stated(f"assume A > B and {other}", "show x = 7")
    assert Proof.of(statement, Search(METHODS)).establish(FALSE, Effort.NORMAL) == is_absurd


@pytest.mark.parametrize(
    ("goal", "follows"), [("z > 0", True), ("1 <= z", True), ("z > 1", False), ("x >= z", False)]
)
def test_a_chain_of_premises_needs_no_other_method(goal, follows):
    statement = stated("real y, z", "assume 1 <= x <= y and z >= y", f"show {goal}")
    chain = [method for method in METHODS if method.prove.__name__ == "prove_by_chain"]
    assert Proof.of(statement, Search(chain)).establish(*statement.conclusions) == follows
