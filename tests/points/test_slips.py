import pytest
from deciding import assert_expected, claims_beside

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.certify import certified
from proofcheck.provers.counterexamples import find_counterexample
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search


@pytest.mark.parametrize("claim", claims_beside(__file__, "slips.claims"), ids=lambda c: c.name)
def test_verdict(claim):
    assert_expected(claim)


def test_a_point_is_found_on_an_equation_that_is_linear_in_no_variable():
    text = "dim n\nmatrix A, B : n x n, invertible\nassume A*B*A = B*A*B\nclaim braid: A = B"
    lines, search = read_text(text)[0].statement(), Search(METHODS)
    evidence = find_counterexample(Statement(lines), search, Effort.NORMAL).evidence
    assert evidence and certified("braid", "refuted", lines, evidence, search)
