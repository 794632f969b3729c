import pytest
from deciding import claims_beside, decided

from proofcheck.kernel.certificate import check_point
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.steps import Checker
from proofcheck.provers.certify import certified
from proofcheck.provers.counterexamples import find_counterexample, find_example
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.report.counterexample import explanation


@pytest.mark.parametrize("claim", claims_beside(__file__, "scalars.claims"), ids=lambda c: c.name)
@pytest.mark.slow
def test_a_point_is_found(claim):
    lines, search = claim.statement(), Search(METHODS)
    if claim.expected == "proved":
        example = find_example(Statement(lines), search, 10**7)
        assert example
        check_point(Checker(RULES), Statement(lines), example)
    else:
        evidence = find_counterexample(Statement(lines), search, Effort.FULL).evidence
        assert evidence and certified(claim.name, "refuted", lines, evidence, search)


@pytest.mark.parametrize(
    ("shows", "line"),
    [
        ("(k - 3)^2 > 0 for k >= 1", "this fails: (3 - 3)^2 > 0"),
        ("lam <= 2 for lam in eig([1, 5; 0, 3])", "at the eigenvalue 3"),
        ("im(lam) >= 0 for lam in eig([1, -2; 2, 1])", "at the eigenvalue 1 + (-2)*i"),
    ],
)
def test_the_failing_instance_is_named(shows, line):
    assert line in explanation(decided(f"claim c: {shows}").certificate)
