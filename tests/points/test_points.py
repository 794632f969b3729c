import pytest

from proofcheck.kernel.certificate import check_point
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.language.terms import ZERO, make, variable
from proofcheck.provers.certify import certified
from proofcheck.provers.counterexamples import find_counterexample, find_example
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.report.counterexample import explanation
from proofcheck.sampling.drawing import float_points

SQUARE = "dim d|matrix A, B : d x d"
DEFINITE = f"{SQUARE}, positive definite"
FALSE_CLAIMS = {
    "order": f"{DEFINITE}|assume A >= B|show A^2 >= B^2",
    "projectors": f"{SQUARE}|assume A^2 = A and B^2 = B|show A*B = B*A",
    "roots": f"{DEFINITE}|show sqrt(A + B) >= (sqrt(A) + sqrt(B))*0.8",
    "pole": "real x, y|assume y > 1|show (17*x - 113*y - 1)/(17*x - 113*y - 1) = 1",
    "tiny": "real x|show (x^2 - 2)^2 >= 1e-8",
    "integers": "real q|assume q > 1|show q^k <= 100*q for k >= 1",
    "eigenvalues": f"{SQUARE}|show im(mu) = 0 for mu in eig(A)",
    "sequence": "sequence a|integer N|assume N >= 1|assume a(k) >= 0 for k >= 1"
    "|show sum(a(t), t, 1, N) <= N*a(1)",
}


def refutation(text, effort=Effort.NORMAL):
    lines, search = text.split("|"), Search(METHODS)
    evidence = find_counterexample(Statement(lines), search, effort).evidence
    assert evidence is not None
    return certified("claim", "refuted", lines, evidence, search)


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_false_claims_are_refuted_and_explained(name):
    assert explanation(refutation(FALSE_CLAIMS[name]))[1].startswith("this fails: ")


def test_the_residue_is_given_by_block_in_the_smallest_dimension():
    lines = explanation(refutation(f"{SQUARE}|show [A, A*B] = [A, B*A]"))
    assert lines[0].startswith("at d = 2,")
    assert lines[-2] == "left - right, block (1, 1): 0"
    assert lines[-1].startswith("left - right, block (1, 2): [")


def test_an_undefined_term_names_the_missing_hypothesis():
    lines = explanation(refutation(f"{SQUARE}|let S = A + B|show S*inv(S) = I"))
    assert lines[-2:] == ["inv(S) is undefined", "it needs: assume invertible(S)"]


def test_a_true_claim_gets_samples_and_an_example():
    statement = Statement(f"{DEFINITE}|assume A > B|show inv(A) <= inv(B)".split("|"))
    search = Search(METHODS)
    sampling = find_counterexample(statement, search, Effort.QUICK)
    assert sampling.evidence is None and sampling.samples > 20
    check_point(search.checker, statement, find_example(statement, search, 10**7))
    assert float_points(statement.hypotheses).holds(statement.conclusions[0]).all()


def test_contradictory_hypotheses_give_no_samples():
    statement = Statement(["real x", "assume x > 1 and x < 0", "show x = 5"])
    assert find_counterexample(statement, Search(METHODS), Effort.QUICK)[:2] == (None, 0)


def test_z3_finds_an_isolated_point():
    text = "real x, y|show (x - 37/101)^2 + (y - 1234/7)^2 > 0"
    assert refutation(text, Effort.FULL)["evidence"]["point"] == {"x": "37/101", "y": "1234/7"}


def test_floats_tell_where_a_comparison_is_defined():
    x = variable("x", "real")
    points = float_points([make("<", x, ZERO)])
    assert points.holds(make("defined", make("<=", make("log", -x), x))).all()
    assert not points.holds(make("defined", make("<=", make("log", x), x))).any()
