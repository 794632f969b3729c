import json

import pytest

CLAIMS = """real x
claim good: x^2 >= 0
claim slip: x^2 > 0
    expect refuted
claim mended: x^2 + 1 > 0
claim empty:
    assume x < x
    show x = 1
"""
ROWS = """title = "A paper"
["(1)"]
definition = true
["(2)"]
claims = ["good"]
needs = ["(1)"]
["(3)"]
claims = ["slip", "good"]
repairs = ["mended"]
["Lemma 1"]
claims = ["good"]
needs = ["(2)"]
needs_repaired = ["(3)"]
["Lemma 2"]
claims = ["good"]
needs = ["(3)"]
["Lemma 3"]
tests = ["test_runs.py"]
["Lemma 4"]
claims = ["empty"]
["Lemma 5"]
claims = ["good"]
unchecked = "the second half"
["Theorem 1"]
claims = ["good"]
cited = "a central limit theorem"
needs = ["Lemma 1", "Lemma 3"]
["Theorem 2"]
cited = "Markov's inequality"
needs = ["Theorem 1", "Lemma 2"]
note = "No counterexample\\u001b is known."
["Corollary 1"]
claims = ["good"]
needs = ["Theorem 1"]
"""


@pytest.fixture
def ledger(folder, command):
    def run(rows, *flags):
        (folder / "paper.claims").write_text(CLAIMS)
        (folder / "ledger.toml").write_bytes(rows if isinstance(rows, bytes) else rows.encode())
        return command("ledger", ".", *flags)

    return run


def test_a_row_is_no_better_than_the_weakest_thing_under_it(ledger):
    status, output, _ = ledger("\ufeff" + ROWS.replace("\n", "\r\n"))
    assert status == 0
    assert [" ".join(line.split()) for line in output.splitlines()][:-1] == [
        "A paper",
        "(3) refuted",
        "Lemma 1 proved",
        "Lemma 2 rests on a refuted step: (3); not itself refuted",
        "Lemma 3 tested on trajectories",
        "Lemma 4 open",
        "Lemma 5 open",
        "Theorem 1 cited",
        "Theorem 2 rests on a refuted step: (3); not itself refuted",
        "No counterexample\\x1b is known.",
        "Corollary 1 cited, through Theorem 1",
        "11 rows: 1 definition, 2 proved, 1 tested, 2 cited, 2 open, "
        "2 rests on a refuted step, 1 refuted.",
    ]
    assert "3 of the 8 deterministic rows" in output


def test_a_false_repair_repairs_nothing(ledger):
    output = ledger(ROWS.replace('["mended"]', '["slip"]'), "--all")[1]
    assert "Lemma 1      rests on a refuted step: (3)" in output
    assert "repairs: slip (refuted)" in output and "needs: (2), (3) as repaired" in output


@pytest.mark.parametrize(
    "rows, words",
    [
        ('[a]\nclaims = ["god"]', "a: no claim is named `god`; did you mean `good`?"),
        ('[a]\ncited = "x"\nneeds = ["b"]', "a: there is no row `b`"),
        ('[a]\ncited = "x"\nneeds = ["a"]', "in a circle: a needs a"),
        ('[a]\ncited = "x"\n[b]\ncited = "x"\nneeds_repaired = ["a"]', "has no `repairs`"),
        ('[a]\nclaim = ["good"]', "did you mean `claims`?"),
        ('[a]\nclaims = "good"', "takes a list"),
        ("[a]\nclaims = [1]", "takes a list"),
        ('[a]\nsays = "x"', "give `claims`"),
        ('[a]\ndefinition = true\ncited = "x"', "takes no"),
        ('[a]\ncited = "x"\n[a]\ncited = "y"', "line 3"),
        ('[2.1]\ncited = "x"', "in quotes"),
        ("[Lemma 1]", "line 1"),
        ('says = "x"', "under no row"),
        ("", "rows such as"),
        (b"\xff", "UTF-8"),
    ],
)
def test_a_bad_ledger_is_named(ledger, rows, words):
    status, _, errors = ledger(rows)
    assert status == 2 and "ledger.toml" in errors and words in errors


def test_a_folder_without_a_ledger(command):
    status, _, errors = command("ledger", ".")
    assert status == 2 and "there is no ledger" in errors


CHAIN = """real x
claim square: x^2 >= 0
claim base: exp(x) + exp(-x) >= 2
claim helper:
    show exp(2*x) + exp(-2*x) >= 2
    use base with x = 2*x
claim top:
    show exp(6*x) + exp(-6*x) >= 1
    use helper with x = 3*x
claim slip: x > 0
    expect refuted
"""
CHAIN_ROWS = """["Lemma 1"]
claims = ["base"]
["Theorem 1"]
claims = ["top"]
lines = ["slip"]
["Theorem 2"]
lines = ["square"]
["Theorem 3"]
lines = ["square"]
cited = "Fatou's lemma"
["Theorem 4"]
lines = ["square", "slip"]
["Corollary 1"]
claims = ["square"]
needs = ["Theorem 2"]
"""


def test_only_a_whole_claim_proves_a_row_and_its_certificate_gives_what_it_uses(folder, command):
    (folder / "paper.claims").write_text(CHAIN)
    (folder / "ledger.toml").write_text(CHAIN_ROWS)
    command("prove", ".")
    status, output, _ = command("ledger", ".", "--json")
    assert status == 0
    assert json.loads(output)["rows"] == [
        {"paper": folder.name, "row": label, "status": standing}
        for label, standing in [
            ("Lemma 1", "proved"),
            ("Theorem 1", "proved"),
            ("Theorem 2", "partly checked"),
            ("Theorem 3", "cited"),
            ("Theorem 4", "rests on a refuted step"),
            ("Corollary 1", "partly checked"),
        ]
    ]
    lines = [line.strip() for line in command("ledger", ".", "--all")[1].splitlines()]
    assert [line for line in lines if "use:" in line] == ["its certificates use: Lemma 1"]
