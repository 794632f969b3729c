"""Counterexamples and examples on trees of outcomes, and the table that shows one."""

import pytest
from deciding import claims_beside, decided

from proofcheck.kernel.certificate import check_certificate, check_point
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.steps import Checker
from proofcheck.provers.counterexamples import find_counterexample, find_example
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.provers.work import MILLION
from proofcheck.report.counterexample import explanation
from proofcheck.sampling.drawing import float_points

CLAIMS = claims_beside(__file__, "trees.claims")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_tree_is_found_at_a_glance(claim):
    statement, search = Statement(claim.statement()), Search(METHODS)
    if claim.expected == "refuted":
        evidence = find_counterexample(statement, search, Effort.QUICK).evidence
        record = {"format": 1, "name": claim.name, "verdict": "refuted", "evidence": evidence}
        record["statement"] = claim.statement()
        assert check_certificate(record).verdict == "refuted"
        assert any(line.startswith("probability") for line in explanation(record))
    else:
        example = find_example(statement, search, 6 * MILLION)
        check_point(Checker(RULES), statement, example)
        assert "repeats" in example["tree"]


def test_the_table_marks_the_outcome_that_fails():
    result = decided(
        "random sequence M\n"
        "assume M(0) = 1 and M(1)^2 = 2*M(1)\n"
        "assume E(M(k + 1) | k) = M(k) for k >= 0\n"
        "claim never_rises: M(1) <= M(0)"
    )
    lines = [line.split() for line in explanation(result.certificate)]
    assert lines[0] == ["probability", "M(0)", "M(1)"]
    assert sorted(lines[1:3]) == [["1/2", "1", "0"], ["1/2", "1", "2", "<-", "fails", "here"]]
    assert lines[3:5] == [["known", "at", "0", "1"], "M(k) = M(1) for k >= 1".split()]  # noqa: SIM905


def test_float_points_reject_only_false_goals():
    statement = Statement(
        [
            "random real X",
            "random sequence z",
            "assume X > 0 and independent(z)",
            "show E(X)^2 <= E(X^2) and known(z(1), 1) and first(z(j) > 0, j, 0, 2) <= 2",
            "show E(X | 1) < 0",
        ]
    )
    points = float_points(statement.hypotheses, statement.conclusions)
    assert list(map(points.clearly_fails, statement.conclusions)) == [False, False, False, True]
