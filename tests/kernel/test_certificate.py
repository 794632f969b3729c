"""The certificate as a whole: points, damage, and the standalone checker."""

import ast
import copy
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from kernel.writing import SQUARE, accept, by, proof, refutation, reject, step

from proofcheck.kernel.certificate import check_certificate, read_certificate
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules import RULES

ROOT = Path(__file__).parents[2]
COMMUTE = SQUARE + "show A*B = B*A"
POINT = {"n": "2", "A": "[0, 1; 0, 0]", "B": "[1, 0; 0, 0]"}


@pytest.mark.parametrize(
    ("text", "point"),
    [
        (COMMUTE, POINT),
        ("real x | show x/x = 1", {"x": "0"}),
        ("dim n | show trace(I(n)) = 1", {"n": "[1, 1]"}),
        ("sequence a | assume a(k)^2 >= 0 for k >= 1 | show a(2) < 2", {"a": "k -> k"}),
    ],
)
def test_accepts_a_counterexample(text, point):
    accept(refutation(text, point))


@pytest.mark.parametrize(
    ("text", "point", "reason"),
    [
        (COMMUTE, {"n": "1", "A": "2", "B": "3"}, "does not evaluate to false"),
        (COMMUTE, POINT | {"n": "3"}, "wrong shape"),
        (SQUARE + "assume A' = A | show A*B = B*A", POINT, "hypothesis 1"),
        ("matrix A : 2 x 2, symmetric | show A' = A", POINT, "hypothesis 1"),
        ("integer k | show k^2 >= k", {"k": "1/2"}, "not an integer"),
        ("dim n | show n > 0", {"n": "0"}, "positive integer"),
        ("real x | show x = x", {"x": "1/0"}, "to be defined"),
        ("real x | show x = x", {"x": "x"}, "not declared"),
        ("real x | assume x^2 = 2 | show x^4 = 4", {"x": "1.41421356237"}, "hypothesis 1"),
        ("real x | assume log(x) < 1 | show x > 0", {"x": "-1"}, "hypothesis 1"),
        ("real x | show sqrt(x)^2 = x", {"x": "2"}, "does not evaluate to false"),
        ("real x | show if(x = 0, 1, x/x) = 1", {"x": "0"}, "does not evaluate to false"),
        ("sequence a | show a(0) = a(0)", {"a": "k -> 1/k"}, "at every integer"),
    ],
)
def test_rejects_a_counterexample(text, point, reason):
    reject(refutation(text, point), reason)


def test_a_refutation_by_contradiction():
    general = "k < 5 for k >= 1"
    steps = [
        step("specialise", "5 < 5", of=general, at=["5"]),
        step("evaluate", "0 < 0", fails="5 < 5"),
    ]
    accept(refutation(f"show {general}", {}, contradiction=steps))
    reject(refutation("show k > 0 for k >= 1", {}, contradiction=[]), "the contradiction")


def test_an_example_shows_that_a_proof_is_not_vacuous():
    text = "real x | assume x > 0 | show x != 0"
    assert accept(proof(text)).may_be_vacuous
    assert not accept(proof(text, example={"point": {"x": "1"}})).may_be_vacuous
    reject(proof(text, example={"point": {"x": "0"}}), "the example: at the point, hypothesis 1")


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([step("known", "1 = 1", from_=[1])], "no earlier step"),
        ([step("known", "1 = 1", from_=[2]), step("known", "2 = 2")], "no earlier step"),
        ([step("known", "1 = 1", id=1), step("known", "2 = 2", id=1)], "already taken"),
        ([step("known", "1 = 1", id=True)], "must be an integer"),
        ([step("trust", "1 = 1")], "no such rule"),
    ],
)
def test_rejects_steps_out_of_order(steps, reason):
    reject(proof("show 1 = 1", *steps), reason)


def damaged(value):
    """Copies of a JSON value with one part dropped or replaced."""
    yield from (None, True, 1.5, -1, "", "(", "k -> k", "[1, 2]", [], [[]], {}, {"a": 1})
    if isinstance(value, list | dict):
        for key in range(len(value)) if isinstance(value, list) else value:
            shorter = copy.copy(value)
            del shorter[key]
            yield shorter
            for part in damaged(value[key]):
                changed = copy.copy(value)
                changed[key] = part
                yield changed


def test_damage_never_crashes_and_never_proves_a_false_claim():
    steps = [
        step("textbook", "det(A') = det(A)", name="det_transpose", with_={"n": "n", "X": "A"}),
        step("cases", "1 = 1", on="A = B", then=[], otherwise=[], from_=[1]),
        step("generalise", "k = k for k >= 1", fix=["j"], steps=[]),
        step("specialise", "2 = 2", of="k = k for k >= 1", at=["2"]),
        step("evaluate", "pi > 3", digits=10, roots=["1"]),
    ]
    lemmas = [{"name": "first", "statement": ["show 1 = 1"], "steps": []}]
    record = proof(COMMUTE, *steps, lemmas=lemmas, example={"point": POINT})
    reject(record, "conclusion 1")
    for variant in damaged(record):
        with pytest.raises(Rejected):
            check_certificate(variant)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"format": 1', "not valid JSON"),
        (b"\xff\xfe\xff", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"statement": [], "statement": []}', "repeats a key"),
    ],
    ids=["cut off", "binary", "deep", "repeated key"],
)
def test_rejects_an_unreadable_file(tmp_path, content, reason):
    (tmp_path / "claim.json").write_bytes(content)
    with pytest.raises(Rejected, match=reason):
        read_certificate(str(tmp_path / "claim.json"))


@pytest.mark.parametrize(
    ("record", "status", "output"),
    [
        (refutation(COMMUTE, POINT), 0, "    show A*B = B*A"),
        (by("algebra", COMMUTE), 1, "step 1 (algebra)"),
        (None, 2, "no certificate to check"),
    ],
)
def test_the_kernel_runs_without_third_party_packages(tmp_path, record, status, output):
    if record:
        (tmp_path / "claim.json").write_text(json.dumps(record))
    command = [sys.executable, "-S", "-m", "proofcheck.kernel", str(tmp_path)]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert run.returncode == status
    assert output in run.stdout + run.stderr


def test_the_kernel_has_no_assert():
    files = list((ROOT / "proofcheck" / "kernel").rglob("*.py"))
    assert files
    for file in files:
        nodes = ast.walk(ast.parse(file.read_text("utf-8")))
        assert not any(isinstance(node, ast.Assert) for node in nodes), file


def test_the_manual_has_exactly_the_rules_and_names_their_tests():
    manual = (ROOT / "docs" / "certificates.md").read_text("utf-8")
    sections = dict(re.findall(r"^### `(\w+)`\n(.*?)(?=^#|\Z)", manual, re.MULTILINE | re.DOTALL))
    assert sections.keys() == RULES.keys()
    for text in sections.values():
        files = re.findall(r"tests/kernel/\w+\.py", text)
        assert "reject(" in "".join((ROOT / name).read_text("utf-8") for name in files)
