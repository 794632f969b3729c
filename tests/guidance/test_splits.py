"""The hint `cases`, and what is said of a `have` that fails."""

import json

import pytest
from deciding import decided

import proofcheck
from proofcheck.claims.reader import read_text
from proofcheck.provers import counterexamples
from proofcheck.provers.hints import GuidedProof
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Effort, Search
from proofcheck.provers.work import MILLION, within

SIDES = """
real x, y
claim right:
    assume x >= 0
    show abs(x)*x <= x^2
claim left:
    assume x < 0
    show abs(x)*x <= x^2
"""


def last(text):
    return proofcheck.prove(text, only=read_text(text)[-1].name, jobs=1)[0]


def splits(result):
    return json.dumps(result.certificate["evidence"]["steps"]).count('"rule": "cases"')


def test_each_case_takes_the_hints_that_suit_it():
    result = last(f"{SIDES}claim c:\n cases x >= 0\n use right\n use left\n show abs(x)*x <= x^2")
    assert result.verdict == "proved" and not result.warnings
    (step,) = result.certificate["evidence"]["steps"]
    assert (step["rule"], step["on"]) == ("cases", "x >= 0")
    for case, lemma in (("then", "right"), ("otherwise", "left")):
        assert [s["name"] for s in step[case] if s["rule"] == "lemma"] == [lemma]


@pytest.mark.parametrize(
    ("hints", "least"),
    [
        ("cases x >= 0\n cases y >= 0", 3),
        ("cases 0 <= x <= 1", 2),
        ("cases x > 1\n cases x > 0", 3),
    ],
)
def test_cases_nest(hints, least):
    result = last(f"real x, y\nclaim c:\n {hints}\n show abs(x) + abs(y) >= x - y")
    assert result.verdict == "proved" and not result.warnings and splits(result) >= least


def test_one_case_is_not_enough():
    assert last("real x\nclaim c:\n cases x >= 0\n show abs(x) = x").verdict == "refuted"


def test_the_case_that_fails_is_named_with_its_hints():
    (claim,) = read_text("real x\nclaim c:\n cases x >= 0\n have x >= 0\n show abs(x) = x")
    guided = GuidedProof(claim, Search(METHODS))
    assert not within(4 * MILLION, lambda: guided.prove(Effort.NORMAL))
    split, have = guided.failed_hints()
    assert split.text == "<text>:3: where x < 0, `cases x >= 0` did not lead to the conclusion"
    assert have.text.startswith("<text>:4: where x < 0,") and have.counterexample


def test_a_split_that_may_be_undefined_is_passed_over():
    result = last("real x\nclaim c:\n cases 1/x > 0\n have x = x\n show x^2 >= 0")
    (warning,) = result.warnings
    assert result.verdict == "proved" and "`cases 1/x > 0` was not followed" in warning


def test_a_have_that_holds_in_no_case_is_reported_with_a_case():
    (warning,) = last("real x\nclaim c:\n cases x < 0\n have x = 7\n show x^2 >= 0").warnings
    assert "<text>:4: where x < 0, `have x = 7` is false; at x = -" in warning


@pytest.mark.parametrize(
    ("claim", "error"),
    [
        ("claim c: A = A\n cases A >= 0", "5:8: `cases` takes equations"),
        ("claim c: A = A\n cases x > k for k >= 0", "5:8: `cases` takes equations"),
        ("claim c: A = A\n cases z > 0", "5:8: `z` is not declared"),
        ("claim c: A = A" + "\n cases 0 < x < 1" * 4, "8:2: the `cases` of a claim have at most 6"),
        ("simplify c: A\n cases x > 0", "5:2: `cases` belongs to a `claim`"),
        ("cases x > 0", "4:1: `cases` belongs to a claim"),
    ],
)
def test_a_bad_split_is_located(claim, error):
    with pytest.raises(proofcheck.BadInput, match=error):
        read_text(f"dim n\nmatrix A : n x n, symmetric\nreal x\n{claim}")


@pytest.mark.parametrize(
    ("relation", "words"),
    [
        ("x > 0", "is false; at x = "),
        ("x/x = 1", "is undefined; at x = 0"),
        ("k/k = 1 for k >= 0", "is undefined"),
        ("k > 0 for k >= 0", "is false"),
    ],
)
def test_a_failed_have_is_false_or_undefined(relation, words):
    (warning,) = last(f"real x\nclaim c:\n have {relation}\n show x = x").warnings
    assert f"`have {relation}` {words}" in warning


@pytest.mark.parametrize(
    ("relation", "ending"),
    [("x > 0", "no counterexample was found"), ("1/x > 0", "1/x was not shown to be defined")],
)
def test_without_a_counterexample_a_have_is_only_unproved(relation, ending, monkeypatch):
    search = counterexamples.find_counterexample
    monkeypatch.setattr(
        counterexamples, "find_counterexample", lambda *a: search(*a)._replace(evidence=None)
    )
    (failure,) = decided(f"real x\nclaim c:\n have {relation}\n show x = x").failed_hints
    assert "was not proved" in failure.text and failure.text.endswith(ending)


def test_no_hint_is_followed_in_the_case_that_assumes_the_conclusion(monkeypatch):
    cases, follow = set(), GuidedProof._follow

    def recorded(self, case, *rest):
        cases.add(case.assumed)
        follow(self, case, *rest)

    monkeypatch.setattr(GuidedProof, "_follow", recorded)
    result = decided("real x\nclaim c:\n assume 2*x >= 3\n cases x < 1\n have 0 < 0\n show x >= 1")
    assert result.verdict == "proved" and len(cases) == 1
