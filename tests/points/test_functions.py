"""Examples and counterexamples with functions, maps, sets and pinned sequences."""

from pathlib import Path

import pytest

from proofcheck.claims.reader import read_file
from proofcheck.kernel.certificate import check_point
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.steps import Checker
from proofcheck.provers.certify import certified
from proofcheck.provers.counterexamples import find_counterexample, find_example
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.provers.work import MILLION
from proofcheck.report.counterexample import explanation
from proofcheck.sampling.drawing import float_points

FALSE = {
    c.name: c.statement() for c in read_file(Path(__file__).with_name("false_theorems.claims"))
}
SAID = {
    "convex_too_tight": "a Huber function",
    "gap_too_tight": "f(y) = y^2/2",
    "proximal_point_too_tight": "h(y) = abs(y)",
    "regret_too_tight": "C is the interval from",
    "forward_step": "rotation",
    "heavy_ball_descends": "x(2) = ",
    "single_terms_are_set": "U(1) = ",
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_theorem_is_refuted_in_words(name):
    search = Search(METHODS)
    found = find_counterexample(Statement(FALSE[name]), search, Effort.NORMAL, 12 * MILLION)
    text = "\n".join(explanation(certified(name, "refuted", FALSE[name], found.evidence, search)))
    assert SAID.get(name, "this fails") in text
    assert ("low = " in text) == any("low)" in line for line in FALSE[name])


@pytest.mark.parametrize("name", ["polyak_lojasiewicz_too_fast", "heavy_ball_descends"])
def test_a_hypothesis_on_every_point_or_index_has_an_example(name):
    statement = Statement(FALSE[name])
    check_point(Checker(RULES), statement, find_example(statement, Search(METHODS), MILLION))


def rejects(*lines):
    statement = Statement(["dim n", "real L", "vector x, y : n", *lines])
    points = float_points(statement.hypotheses, statement.conclusions, 32)
    return points is not None and points.clearly_fails(statement.conclusions[0])


def test_floats_reject_only_what_the_class_allows_to_fail():
    above = "show f(y) >= f(x) + grad(f, x)'*(y - x)"
    assert rejects("function f : n, smooth(L)", above)
    assert not rejects("function f : n, smooth(L), convex", above)
    assert not rejects("function f : n", "assume f(z) >= L for vector z : n", "show f(x) >= L")
    assert not rejects("assume L <= 1/k for large k", "show L <= 0")
