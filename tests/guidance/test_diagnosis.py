import pytest

import proofcheck
from proofcheck.claims.reader import read_text
from proofcheck.provers import decide
from proofcheck.running import runner
from proofcheck.running.hypotheses import Hypotheses
from proofcheck.running.pool import Lost

DEFINITE = "dim n\nmatrix P : n x n, positive definite\n"


def fresh_and_stored(text, folder):
    return [*proofcheck.prove(text, out=folder), *proofcheck.verify(text, out=folder)]


@pytest.mark.parametrize(
    ("text", "unused"),
    [
        ("real x, y\nassume y>1\nassume x != 0\nclaim c: x/x = 1", "y>1"),
        ("real x\nassume 0 < x <= 1\nclaim c: x/x = 1", "x <= 1"),
        (DEFINITE + "claim c: P' = P", "P positive definite (beyond its symmetry)"),
        (DEFINITE + "claim c: P + P = 2*P", "P positive definite"),
        (DEFINITE + "claim c: inv(P)*P = I", None),
        ("dim n\nmatrix S, T : n x n, symmetric\nclaim c: (S*T)' = T'*S", "T symmetric"),
    ],
)
def test_unused_hypotheses(text, unused, tmp_path):
    for _fresh_then_stored in range(2):
        (result,) = proofcheck.prove(text, out=tmp_path)
        assert result.notes == ([f"this proof did not use: {unused}"] if unused else [])
    assert proofcheck.verify(text, out=tmp_path)[0].notes == []


@pytest.mark.parametrize("hypothesis", ["x > 1 and x < 0", "x = 1 and x = 2"])
def test_contradictory_hypotheses(hypothesis, tmp_path):
    for result in fresh_and_stored(f"real x\nassume {hypothesis}\nclaim c: x = 7", tmp_path):
        (warning,) = result.warnings
        assert "contradictory" in warning and warning.endswith(hypothesis)


@pytest.mark.parametrize("shows", ["x = 7", "x = x"])
@pytest.mark.parametrize("hypothesis", ["1 > 2", "pi < 3", "1/0 = 1"])
def test_a_false_hypothesis_without_variables(hypothesis, shows):
    (result,) = proofcheck.prove(f"real x\nassume {hypothesis}\nclaim c: {shows}")
    (warning,) = result.warnings
    assert "contradictory" in warning and warning.endswith(hypothesis)


def test_a_hypothesis_that_takes_long_to_evaluate_is_passed_over():
    lines = ["assume sum(exp(1/k), k, 1, 4*10^6) < 0", "show 0 = 0"]
    certificate = {"statement": lines, "evidence": {"steps": []}}
    assert Hypotheses(certificate).contradictory() == []


@pytest.mark.parametrize(
    ("shows", "note"),
    [
        ("x = x and (x + 1)^2 >= 2*x", "after simplifying, this is left to show: 1 + x^2 >= 0"),
        ("1/(x^2 - x + 1) > 0", "it would be with: assume x^2 - x + 1 != 0"),
    ],
)
def test_an_unproved_claim_says_what_is_left(shows, note, monkeypatch):
    from proofcheck.provers import structure

    monkeypatch.setattr(decide, "METHODS", structure.METHODS)
    told = []
    result = decide.decide(read_text(f"real x\nclaim c: {shows}")[0], 20, 30, told.append)
    assert result.verdict == "tested" and told[-1] == result.notes[0]
    assert result.notes[1] == f"not proved: {shows.removeprefix('x = x and ')}"
    assert result.notes[-1] == note


def test_tests_that_passed_survive_a_killed_search(monkeypatch):
    def killed(work, tasks, *_):
        for key, task in tasks.items():
            if key == 0:
                task[3].write_text("no failure at 9 points")
            yield key, Lost("the time limit was reached")

    monkeypatch.setattr(runner, "in_workers", killed)
    results = proofcheck.prove("claim a: 1 = 1\nclaim b: 2 = 2")
    assert [result.verdict for result in results] == ["tested", "open"]
