from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from proofcheck.cli import commands
from proofcheck.errors import BadInput
from proofcheck.report.html.page import page_text

TRUE = "real x\nclaim square: (x + 1)^2 = x^2 + 2*x + 1\n"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.claims").write_text(TRUE + "claim slip: x^2 >= x\n")


def command(*arguments):
    done = CliRunner().invoke(commands, arguments, standalone_mode=False, catch_exceptions=False)
    return done.return_value


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_folder_verifies_and_is_the_same_from_stored_certificates():
    assert command("report", "paper.claims", "--out", "fresh") == 1
    assert not Path("certificates").exists()
    assert command("verify", "fresh/certificates") == 0
    whole_path = str(Path("paper.claims").resolve())
    command("report", whole_path, "--out", "again", "--certificates", "fresh/certificates")
    assert contents("again") == contents("fresh") and len(contents("fresh")) == 3

    Path("paper.claims").write_text(TRUE)
    Path("again/certificates/paper/mine.json").write_text("{}")
    status = command(
        "report", "paper.claims", "--out", "again", "--certificates", "fresh/certificates"
    )
    assert status == 0
    assert set(contents("again/certificates")) == {"paper/square.json", "paper/mine.json"}


CHAIN = """real x
claim base: exp(x) >= 1 + x
claim middle:
    use base with x = x^2
    show exp(x^2) >= 1 + x^2
claim top:
    use middle with x = 2*x
    show exp((2*x)^2) >= 1 + (2*x)^2
"""


def test_a_lemma_is_stated_once_and_its_certificate_is_beside_those_that_cite_it():
    Path("paper.claims").write_text(CHAIN + "claim other: x^2 >= 0\n")
    assert command("prove", "paper.claims", "--jobs", "1") == 0
    assert command("derive", "paper.claims", "--out", "tex", "--jobs", "1") == 0
    text = b"".join(contents("tex").values()).decode()
    assert r"Lemma~\texttt{middle}" in text and r"\textbf{Lemma" not in text

    assert command("report", "paper.claims", "--out", "site", "--only", "top") == 0
    stored = contents("certificates")
    del stored["paper/other.json"]
    assert contents("site/certificates") == stored
    page = Path("site/index.html").read_text(encoding="utf-8")
    assert "Lemma middle." in page and "Lemma base." not in page
    assert command("report", "paper.claims", "--out", "site", "--only", "other") == 0
    assert set(contents("site/certificates")) == {"paper/other.json"}
    assert command("report", "paper.claims", "--out", "site", "--timeout", "5") == 0
    assert '<a href="#paper/middle">Lemma' in Path("site/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("path", ["site/index.html", "site/certificates/paper/square.json"])
def test_files_that_no_report_wrote_are_kept(path):
    Path(path).parent.mkdir(parents=True)
    Path(path).write_text("mine")
    with pytest.raises(BadInput, match="no part of a report"):
        command("report", "paper.claims", "--out", "site")
    assert list(contents("site").values()) == [b"mine"]


def test_the_stored_certificates_are_never_the_copies():
    with pytest.raises(BadInput, match="stored certificates are here"):
        command("report", "paper.claims", "--out", ".")


def test_the_page_names_no_folder_of_its_author(results):
    assert "/home/private" not in page_text(results[-1:])


def test_a_file_name_that_is_not_utf8_can_be_written(results):
    claim = replace(results[0].claim, group="a\udcff", path="a\udcff.claims")
    text = page_text([replace(results[0], claim=claim)]).encode()
    assert b'href="certificates/a%FF/reversal.json"' in text
