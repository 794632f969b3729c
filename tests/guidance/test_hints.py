import json
from pathlib import Path

import pytest

import proofcheck
from proofcheck.claims.reader import read_text

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.claims"))
HEAD = "dim n\nmatrix A, B : n x n\nreal x\n"
LEMMA = HEAD + "claim gram:\n  dim k\n  matrix M : k x n\n  real idle\n  show M'*M >= 0\n"


def last(text):
    return proofcheck.prove(text, only=read_text(text)[-1].name)[0]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
@pytest.mark.slow
def test_examples_come_out_as_expected_and_every_hint_works(path):
    for result in proofcheck.prove(path, digits=8):
        assert result.is_expected and not result.warnings, result.name


def test_a_false_have_is_reported_and_stops_nothing():
    result = last(HEAD + "claim c:\n  have A*B = B*A\n  have x = x\n  show (A*B)' = B'*A'")
    (warning,) = result.warnings
    assert result.verdict == "proved"
    assert "<text>:5: `have A*B = B*A` is false; at n = 2" in warning


def test_a_false_have_is_not_assumed():
    assert last(HEAD + "claim c:\n  have A*B = B*A\n  show A*B = B*A").verdict == "refuted"


def test_hints_and_their_lets_stay_out_of_the_statement():
    result = last("real x\nclaim c:\n  let y = 1/x\n  have y*x = 1\n  assume x > 0\n  show x/x = 1")
    assert result.certificate["statement"] == ["real x", "assume x > 0", "show x/x = 1"]
    assert not result.warnings


def test_a_lemma_is_embedded():
    result = last(LEMMA + "claim c:\n  use gram with M = [A; B]\n  show [A; B]'*[A; B] >= 0")
    assert result.verdict == "proved" and not result.warnings
    text = HEAD + "claim l: inv(I + A'*A)*(I + A'*A) = I\n"
    result = last(text + "claim c:\n  use l with A = B\n  show inv(I + B'*B)*(I + B'*B) = I")
    assert [lemma["name"] for lemma in result.certificate["evidence"]["lemmas"]] == ["l"]


def test_a_sequence_can_be_given():
    lemma = "claim l:\n  sequence a\n  assume a(1) = 2\n  show a(1)^2 = 4\n"
    result = last(lemma + "claim c:\n  use l with a(j) = j + 1\n  show 1 = 1")
    assert result.verdict == "proved" and not result.warnings


def test_a_lemma_that_does_not_apply_is_reported():
    text = "real x\nclaim l:\n  assume x > 0\n  show x/x = 1\nclaim wrong: x = 1\n"
    first, second = last(text + "claim c:\n  use l\n  use wrong\n  show x = x").warnings
    assert "its hypothesis x > 0 was not shown" in first
    assert "`wrong` was not proved" in second


def test_a_chain_of_lemmas_holds_each_once():
    text = "real x\nclaim l0: x = x\nclaim l1: x = x\n"
    for i in range(2, 40):
        text += f"claim l{i}:\n  use l{i - 1}\n  use l{i - 2}\n  show x + {i} = {i} + x\n"
    result = last(text)
    assert [lemma.name for lemma in result.claim.lemmas] == ["l38", "l37"]
    assert result.verdict == "proved" and not result.warnings
    assert len(json.dumps(result.certificate)) < 20_000


@pytest.mark.parametrize(
    ("hint", "error"),
    [
        ("use nothing", "11:7: `nothing` is no claim of this file"),
        ("use later", "11:7: `later` does not stand above"),
        ("use c", "11:7: `c` does not stand above"),
        ("use v", "11:7: `v` is a `value`"),
        ("use gram", "11:3: the lemma's `M` needs a value"),
        ("use gram with", "11:3: write `use NAME`"),
        ("use gram with Z = A", "11:17: `Z` is no variable"),
        ("use gram with M = A, M = B", "11:24: `M` is given twice"),
        ("use gram with M = A, idle = B", "11:24: the lemma's `idle` must be"),
        ("use gram with M = A + Z", "11:25: `Z` is not declared"),
        ("have A = Z", "11:12: `Z` is not declared"),
    ],
)
def test_errors_are_located(hint, error):
    with pytest.raises(proofcheck.BadInput) as caught:
        read_text(LEMMA + f"value v: 1\nclaim c:\n  {hint}\n  show x = x\nclaim later: x = x")
    assert error in str(caught.value)


STEP = "sequence a\nclaim l:\n  integer t\n  assume a(t) > 0\n  show log(a(t)) <= a(t) - 1\n"


def test_a_quantified_have_repeats_the_use_above_it():
    general = "log(a(t)) <= a(t) - 1 for t >= 1"
    body = f"  assume a(k) > 0 for k >= 1\n  use l with t = 1\n  have {general}\n  show {general}"
    result = last(f"{STEP}claim c:\n{body}")
    assert result.verdict == "proved" and not result.warnings
    (step,) = result.certificate["evidence"]["steps"]
    assert step["steps"][-1]["rule"] == "lemma"


@pytest.mark.parametrize(
    ("hint", "goal"),
    [
        ("use l for t >= 1", "log(a(t)) <= a(t) - 1 for t >= 1"),
        ("use l with t = i + j for 0 <= i <= j for j >= 1", "log(a(2)) <= a(2) - 1"),
    ],
)
def test_a_use_may_end_in_ranges(hint, goal):
    result = last(f"{STEP}claim c:\n  assume a(k) > 0 for k >= 1\n  {hint}\n  show {goal}")
    assert result.verdict == "proved" and not result.warnings


def test_a_hypothesis_is_read_off_a_premise_only_within_its_range():
    head = f"{STEP}claim c:\n  integer j\n  assume 0 < a(k) for k >= 1\n"
    tail = "  use l with t = j\n  show log(a(j)) <= a(j) - 1"
    result = last(f"{head}  assume j >= 1\n{tail}")
    rules = [step["rule"] for step in result.certificate["evidence"]["steps"]]
    assert rules == ["specialise", "lemma"]
    assert last(f"{head}  assume j >= 0\n{tail}").verdict == "refuted"


def test_a_use_in_a_range_needs_its_hypotheses_throughout():
    body = "  assume a(1) > 0\n  use l for 1 <= t <= 2\n  show log(a(2)) <= a(2) - 1"
    assert last(f"{STEP}claim c:\n{body}").verdict == "refuted"


def test_a_repeated_use_needs_its_hypotheses_at_every_index():
    hints = "  use l with t = 1\n  have log(a(t)) <= a(t) - 1 for 1 <= t <= 2\n"
    result = last(f"{STEP}claim c:\n  assume a(1) > 0\n{hints}  show log(a(2)) <= a(2) - 1")
    assert result.verdict == "refuted"


@pytest.mark.parametrize(("least", "applies"), [("1 - 9/k", True), ("9/k - 1", False)])
def test_a_use_for_large_indices_needs_its_hypotheses_only_there(least, applies):
    body = (
        f"  assume a(k) >= 0 for k >= 1\n  use l with a(j) = {least.replace('k', 'j')} for large t"
    )
    warnings = last(f"{STEP}claim c:\n{body}\n  show a(1) >= 0").warnings
    assert any("was not applied" in warning for warning in warnings) != applies


def test_a_premise_gives_the_values_of_for_some():
    bounds = "{}*b(t)*I <= A(t) <= {}*b(t)*I for large t"
    goal = f"{bounds.format('c', 'C')} for some real C where C >= c for some real c where c > 0"
    given = f"  sequence b\n  sequence A : 2 x 2\n  assume {bounds.format('(3/7)', '(1 + pi)')}"
    assert last(f"claim c:\n{given}\n  show {goal}").verdict == "proved"
