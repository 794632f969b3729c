"""Integrals, limits and series, and what is said when a search or an estimate fails."""

from pathlib import Path

import pytest
from deciding import assert_expected, decided

from proofcheck.claims.reader import read_file
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import is_integer
from proofcheck.provers import counterexamples
from proofcheck.provers.trace import trace_lines, tracing
from proofcheck.sampling.extremes import failing_points
from proofcheck.sampling.question import for_counterexample

EXAMPLES = Path(__file__).parents[2] / "examples" / "vocabulary" / "analysis.claims"
QUICK = (
    "constant_from_both_sides",
    "power_tail",
    "gaussian_below_its_width",
    "compound_interest",
    "ratio_does_not_grow",
    "steps_add_up_to_infinity",
    "harmonic_is_five",
)


@pytest.mark.parametrize("name", QUICK)
def test_a_claim_gets_its_verdict(name):
    assert_expected(next(claim for claim in read_file(EXAMPLES) if claim.name == name))


def test_cancellation_is_not_taken_for_oscillation():
    body = "k^4*(log(factorial(k + 1)) - log(factorial(k)) - log(k) - 1/k + 1/(2*k^2) - 1/(3*k^3))"
    result = decided(f"value v: limit({body}, k)")
    assert result.verdict == "tested", result.notes


def test_an_integer_that_an_equation_fixes_stays_whole_at_extreme_points():
    statement = Statement(["integer z", "real x", "assume z = x/3", "show x <= 0"])
    (question,) = for_counterexample(statement)
    points = list(failing_points(question, {}))
    assert all(is_integer(v) for point in points for x, v in point.items() if is_integer(x))
    assert points


def test_what_stopped_a_search_is_told_only_in_the_trace(monkeypatch):
    def fail(*_):
        raise ValueError("an inner detail")

    monkeypatch.setattr(counterexamples, "find_counterexample", fail)
    with tracing() as root:
        result = decided("claim c: 1 < 0")
    assert "--trace" in str(result.notes)
    assert "inner detail" not in str(result.notes)
    assert "inner detail" in str(trace_lines(root))
