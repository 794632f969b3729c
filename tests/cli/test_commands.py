import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

SQUARE = Path("certificates/paper/square.json")


def by_name(output):
    return {record["name"]: record for record in json.loads(output)["results"]}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_prove_prints_verdicts_values_and_sources_and_verify_accepts(command):
    status, output, errors = command("prove", "paper.claims")
    assert (status, errors) == (0, "")
    rows = [line.split() for line in output.splitlines()]
    assert rows[1] == ["square", "proved", "Lemma", "1"]
    assert rows[2] == ["wrong", "refuted"]
    assert rows[3] == ["root", "proved", "[1]", "30", "1.41421356237309504880168872421"]
    assert "[1] as printed; [b]the[/b] derivation has a gap" in output
    assert "wrong is refuted (paper.claims:5)" in output

    status, output, _ = command("verify", "certificates")
    assert status == 0
    assert "show (x + 1)^2 = x^2 + 1" in output
    assert output.endswith("3 accepted, 0 rejected\n")


def test_json_has_the_documented_keys_and_the_caveat_goes_to_stderr(command):
    status, output, errors = command("prove", "paper.claims", "--json", "--digits", "50")
    records = by_name(output)
    assert status == 0
    assert list(records["square"]) == ["name", "verdict", "expected", "certificate", "seconds"]
    assert records["square"]["certificate"] == str(SQUARE)
    lower, upper = (Fraction(Decimal(records["root"][end])) for end in ("lower", "upper"))
    assert lower**2 <= 2 <= upper**2
    assert upper - lower <= Fraction(1, 10**49)
    assert "derivation has a gap" in errors


def test_an_unexpected_verdict_exits_1(command):
    edit("paper.claims", "    expect refuted\n", "")
    status, output, _ = command("prove", "paper.claims", "--only", "wrong")
    assert status == 1
    assert "refuted (expected proved)" in output
    assert "square" not in output


def test_a_good_certificate_is_kept_and_fresh_rewrites_the_same_bytes(command):
    command("prove", "paper.claims", "--jobs", "1")
    original = SQUARE.read_text()
    SQUARE.write_text(original + "\n")
    assert command("prove", "paper.claims")[0] == 0
    assert SQUARE.read_text() == original + "\n"
    assert command("prove", "paper.claims", "--fresh")[0] == 0
    assert SQUARE.read_text() == original


def test_check_fails_on_missing_stale_and_rejected_and_never_writes(command):
    def check(*flags):
        return command("prove", "paper.claims", "--check", *flags)[:2]

    status, output = check()
    assert status == 1 and "square.json is missing" in output
    assert not Path("certificates").exists()
    command("prove", "paper.claims")
    assert check()[0] == 0
    status, output = check("--digits", "40")
    assert status == 1 and "fewer than 40 digits" in output

    edit("paper.claims", "let a = 2", "let a = 3")
    Path("certificates/paper/wrong.json").write_text("{")
    status, output = check()
    assert status == 1
    assert "square.json is stale" in output
    assert "root.json is stale" in output
    assert "wrong.json is rejected" in output
    assert "let a = 2" in SQUARE.read_text()
    assert command("prove", "paper.claims")[0] == 0
    assert check()[0] == 0


def test_check_skips_what_is_expected_to_have_no_certificate(command):
    Path("hard.claims").write_text("claim hard: 1 < 2\n  expect open\n")
    status, output, _ = command("prove", "hard.claims", "--check")
    assert status == 0 and "1 skipped" in output


def test_set_writes_only_where_out_is_given(command):
    status, output, _ = command("prove", "paper.claims", "--set", "a=9/4", "--json")
    root = by_name(output)["root"]
    assert status == 0
    assert Decimal(root["lower"]) <= Decimal("1.5") <= Decimal(root["upper"])
    assert root["certificate"] is None and not Path("certificates").exists()
    command("prove", "paper.claims", "--set", "a=9/4", "--out", "mine")
    assert "let a = 9/4" in Path("mine/paper/root.json").read_text()


def test_a_value_whose_hypothesis_fails_is_bad_input(command):
    Path("v.claims").write_text("let a = 1\nassume a > 0\nvalue v: a\n")
    status, output, errors = command("prove", "v.claims", "--set", "a=-1")
    assert (status, output) == (2, "")
    assert "a > 0" in errors


def test_a_proof_with_no_example_warns_in_every_output(command):
    Path("v.claims").write_text("real x\nassume x > 0\nclaim c: x + x = 2*x\n")
    assert "vacuous" not in command("prove", "v.claims")[1]
    path = Path("certificates/v/c.json")
    certificate = json.loads(path.read_text())
    del certificate["evidence"]["example"]
    path.write_text(json.dumps(certificate))
    for arguments in (["prove", "v.claims"], ["verify", str(path)]):
        assert "vacuous" in command(*arguments)[1]
        assert "vacuous" in by_name(command(*arguments, "--json")[1])["c"]["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("prove absent.claims", "absent.claims: no such file"),
        ("prove sa_adam", "sa-adam"),
        ("prove empty", "no .claims file"),
        ("prove blank.claims", "nothing to check"),
        ("prove syntax.claims", "syntax.claims:1:11: write `*`"),
        ("prove paper.claims --only squar", "did you mean `square`"),
        ("prove paper.claims --set x=1", "--set x"),
        ("prove paper.claims --set a", "NAME=EXPR"),
        ("prove paper.claims --fresh --check", "give one of them"),
        ("prove paper.claims --digits 0", "digits must be"),
        ("prove paper.claims --timeout nan", "timeout must be"),
        ("prove paper.claims --jobs 0", "jobs must be"),
        ("prove paper.claims --out paper.claims", "not a folder"),
        ("prove paper.claims other", "would share paper/square.json"),
        ("verify absent.json", "no such file"),
        ("verify empty", "no certificate"),
        ("derive paper.claims", "--out"),
    ],
)
def test_bad_input_exits_2_with_a_message(command, arguments, words):
    Path("empty").mkdir()
    Path("other").mkdir()
    Path("other/paper.claims").write_text("claim square: 1 = 1")
    Path("blank.claims").write_text("# nothing yet\n")
    Path("syntax.claims").write_text("claim c: 2x = 1")
    status, output, errors = command(*arguments.split())
    assert (status, output) == (2, "")
    assert words in errors


def test_a_file_named_twice_is_run_once(command):
    output = command("prove", ".", "paper.claims", "--only", "square", "--json")[1]
    assert len(json.loads(output)["results"]) == 1


def test_names_that_differ_only_by_case_are_pointed_out(command):
    Path("c.claims").write_text("claim a: 1 = 1\nclaim A: 2 = 2\n")
    _, output, errors = command("prove", "c.claims")
    assert "differ only by case" in output + errors


@pytest.mark.parametrize("copies", [1, 30])
def test_verify_rejects_a_damaged_certificate_among_good_ones(command, copies):
    command("prove", "paper.claims", "--only", "square")
    for index in range(copies):
        SQUARE.with_name(f"copy{index:02}.json").write_text(SQUARE.read_text())
    edit(SQUARE, "show (x + a)^2", "show (x - a)^2")
    status, output, _ = command("verify", "certificates", "--json")
    assert status == 1
    verdicts = [record["verdict"] for record in json.loads(output)["results"]]
    assert verdicts == ["proved"] * copies + ["rejected"]


def test_derive_writes_latex_and_no_certificate(command):
    assert command("derive", "paper.claims", "--out", "tex")[0] == 0
    assert "square" in Path("tex/main.tex").read_text()
    assert Path("tex/square.tex").exists()
    assert not Path("certificates").exists()
