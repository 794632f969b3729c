"""The certificate as a whole: points, damage, and the standalone checker."""

import ast
import copy
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from kernel.writing import SQUARE, accept, by, proof, refutation, reject, step

from proofcheck.kernel import limits
from proofcheck.kernel.certificate import check_certificate, read_certificate, replay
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


@pytest.mark.parametrize(
    ("record", "may_be_vacuous"),
    [
        (proof("show 1 = 1"), False),
        (proof("assume 1 = 1 | show 1 = 1"), True),
        (refutation("assume 1 = 1 | show 1 = 2", {}), False),
    ],
)
def test_what_an_accepted_certificate_says(record, may_be_vacuous):
    said = ("claim", record["verdict"], record["statement"], may_be_vacuous, ("core",))
    assert accept(record) == said


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 3}, "its format is 3"),
        ({"name": "a b"}, "plain name"),
        ({"verdict": "tested"}, "`proved` or `refuted`"),
        ({"statement": ["real x"]}, "shows nothing"),
        ({"statement": ["real x", "show y = y"]}, "^statement line 2: `y` is not declared"),
        ({"statement": [1]}, "^statement line 1: it must be text"),
        ({"statement": ["show 1 = 1", "show 1 = 2"]}, "^the proof: with no step, conclusion 2 "),
        ({"evidence": {}}, "a proof must be a list"),
        ({"evidence": {"steps": [], "example": []}}, "`example` must be an object"),
    ],
)
def test_rejects_a_changed_part(changes, reason):
    reject(proof("show 1 = 1") | changes, reason)


def test_an_unfinished_proof_names_its_last_step():
    steps = [step("known", "1 = 1", id=7), step("known", "2 = 2", id=3)]
    reject(proof("show 1 = 2", *steps), "after step 7, conclusion 1 ")


def test_steps_at_a_point_show_a_hypothesis_that_intervals_cannot():
    text, point = "real x | assume x > 1 and x*x = 2 | show x > 2", {"x": "sqrt(2)"}
    root = step("textbook", "sqrt(2)*sqrt(2) = 2", name="square_root", with_={"n": "1", "X": "2"})
    accept(refutation(text, point, steps=[root]))
    reject(refutation(text, point), "hypothesis 2")


def test_a_contradiction_may_use_the_hypotheses_only_once_they_are_shown():
    reject(refutation("assume 0 < 0 | show 1 = 1", {}, contradiction=[]), "hypothesis 1")
    accept(refutation("show 0 < 0", {}, contradiction=[]))


def test_a_point_is_evaluated_at_the_given_digits():
    close = "exp(1e-60) > 1"
    for text in (f"assume {close} | show 1 = 2", f"show {close.replace('>', '<=')}"):
        accept(refutation(text, {}, digits=80))
        reject(refutation(text, {}, digits=10), "hypothesis 1|does not evaluate")


@pytest.mark.parametrize("error", [RecursionError, MemoryError, OverflowError])
def test_running_out_of_room_is_a_rejection(error, monkeypatch):
    def rule(_step):
        raise error

    monkeypatch.setitem(RULES, "known", rule)
    reject(by("known", "show 1 = 1"), "the proof: it is too large to check")


def test_no_more_is_read_than_shows_that_a_file_is_too_large(monkeypatch):
    class Stream(io.BytesIO):
        def close(self):
            pass

    stream = Stream(b" " * 100)
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", 8)
    monkeypatch.setattr("proofcheck.kernel.certificate.open", lambda *_: stream, raising=False)
    with pytest.raises(Rejected, match="larger than 8 bytes"):
        read_certificate("claim.json")
    assert stream.tell() == 9


def test_a_file_is_read_up_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", 8)
    path = tmp_path / "claim.json"
    with pytest.raises(Rejected, match="cannot be read"):
        read_certificate(str(path))
    path.write_bytes(b'{"a": 1}')
    assert read_certificate(str(path)) == {"a": 1}
    path.write_bytes(b'{"a": 1} ')
    with pytest.raises(Rejected, match="larger than 8 bytes"):
        read_certificate(str(path))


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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_in_any_encoding_of_json(tmp_path, encoding):
    path = tmp_path / "claim.json"
    path.write_text('{"a": "é"}', encoding)
    assert read_certificate(str(path)) == {"a": "é"}


def test_the_end_of_a_proof_is_handed_to_who_asks():
    proofs = []
    replay(by("known", "real x | assume x > 0 | assume x < 1 | show 2*x > 0"), proofs)
    ((statement, scope),) = proofs
    assert scope.steps[1] is statement.conclusions[0]
    assert scope.used & set(statement.hypotheses) == {statement.hypotheses[0]}


def test_hypotheses_are_evaluated_on_the_tree():
    tree = {"variables": [{"name": "A"}], "outcomes": [["1/2", "0"], ["1/2", "2"]]}
    text = "random real X | assume E(X) = %d | show X = 1"
    accept(refutation(text % 1, {"X": "A"}, tree=tree))
    reject(refutation(text % 2, {"X": "A"}, tree=tree), "hypothesis 1")


def test_hypotheses_are_evaluated_with_the_values_of_a_table():
    tables = {"g": {"class": "lipschitz", "constants": ["1"], "rows": [["0", "1"]]}}
    text = "function f : 1 | assume f(0) < %d | show 0 = 1"
    accept(refutation(text % 2, {"f": "g"}, tables=tables))
    reject(refutation(text % 1, {"f": "g"}, tables=tables), "hypothesis 1")
