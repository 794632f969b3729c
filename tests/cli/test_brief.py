"""`prove --brief`, which is what `make check` prints."""

import pytest

LEDGER = """
title = "A paper"
headlines = ["Theorem 1", "root"]

["Lemma 1"]
claims = ["square"]

["(2)"]
claims = ["wrong"]
erratum = "The cross term is missing"

["Theorem 1"]
says = "It converges"
cited = "a textbook"
needs = ["(2)"]
"""


@pytest.fixture
def brief(command, folder):
    (folder / "ledger.toml").write_text(LEDGER)

    def run(*flags):
        status, output, errors = command("prove", ".", "--brief", "--jobs", "1", *flags)
        return status, " ".join((output + errors).split())

    return run


def test_it_shows_headlines_and_errata_and_folds_the_rest(brief, command):
    status, output = brief()
    assert status == 0
    assert "Theorem 1 has a gap It converges; rests on a refuted step: (2)" in output
    assert "root proved 1.41421356" in output and "derivation has a gap" in output
    assert "(2) refuted The cross term is missing" in output
    assert "square" not in output and "this fails" not in output
    assert "this fails" in command("prove", ".")[1]


def test_it_hides_no_surprise_warning_or_refutation(brief, folder):
    (folder / "more.claims").write_text(
        "claim surprise: 1 = 2\n"
        "claim misread: x > 5 for 0 < x < 1\n"
        "claim unlisted: 1 = 3\n    expect refuted\n"
    )
    status, output = brief()
    assert status == 1
    assert "surprise refuted (expected proved)" in output and "this fails: 1 = 2" in output
    assert "warning: misread:" in output and "unlisted refuted" in output


def test_a_skipped_claim_leaves_its_row_open(brief, folder):
    (folder / "paper.claims").write_text(
        "claim square: 1 = 1\n expect tested\nclaim wrong: 1 = 2\n expect open\nvalue root: 1"
    )
    assert "3 open" in brief("--check")[1]


def test_a_headline_must_exist(brief, folder):
    (folder / "ledger.toml").write_text(LEDGER.replace('"root"]', '"roots"]'))
    assert brief() == (
        2,
        "error: ledger.toml: headlines: `roots` is no row or claim; did you mean `root`?",
    )
