"""Names that look alike, and names that Windows refuses."""

import json
import re

import pytest

import proofcheck
from proofcheck.claims.filenames import portable
from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput

MICRO, MU, OHM, OMEGA = "\u00b5", "\u03bc", "\u2126", "\u03a9"
WHOLE, SPLIT = "\u00e9", "e\u0301"


@pytest.mark.parametrize(
    ("declared", "used", "kept"),
    [(MU, MICRO, MU), (MICRO, MU, MICRO), (MICRO, MICRO, MICRO), (OMEGA, OHM, OMEGA),
     (WHOLE, SPLIT, WHOLE), (SPLIT, WHOLE, WHOLE), (SPLIT, SPLIT, WHOLE)],
)  # fmt: skip
def test_a_name_is_the_one_that_it_looks_like(declared, used, kept):
    (claim,) = read_text(f'# {used}\nreal {declared}1\nlatex {used}1 "x"\nclaim c: {used}1^2 >= 0')
    assert claim.statement() == [f"real {kept}1", f"show {kept}1^2 >= 0"]


def test_a_file_that_declares_both_spellings_keeps_two_names():
    text = f"real {MU}, {MICRO}\nclaim c: {MU} = {MICRO}\n"
    assert read_text(text)[0].statement() == [f"real {MU}, {MICRO}", f"show {MU} = {MICRO}"]
    with pytest.raises(BadInput, match=r":3:10: `y` is not declared"):
        read_text(text + "claim d: y = 1")


def test_a_fault_beside_two_spellings_is_the_one_reported():
    with pytest.raises(BadInput, match=r":3:10: `y` is not declared"):
        read_text(f"real {MU}\nclaim c: {MICRO} = 1\nclaim d: y = 1")


def test_only_and_set_take_either_spelling():
    text = f"let {MU} = 1\nclaim caf{WHOLE}: {MU} = 2\nclaim other: 1 = 1"
    (result,) = proofcheck.prove(text, only=f"caf{SPLIT}", set={MICRO: 2}, jobs=1)
    assert result.verdict == "proved"


def test_set_tells_two_declared_spellings_apart():
    text = f"let {MU} = 1\nlet {MICRO} = 1\nclaim c: {MICRO} = {MU} + 1"
    assert proofcheck.prove(text, set={MICRO: 2}, jobs=1)[0].verdict == "proved"


@pytest.mark.parametrize(
    ("name", "safe"),
    [("aux", "aux-"), ("CON", "CON-"), ("Com1", "Com1-"), ("lpt²", "lpt²-"), ("nul.v2", "nul-.v2"),
     ("draft.", "draft.-"), ("draft ", "draft -"), ("auxiliary", "auxiliary"),
     ("com10", "com10"), ("con_1", "con_1")],
)  # fmt: skip
def test_portable_names(name, safe):
    assert portable(name) == portable(safe) == safe


def test_every_file_written_has_a_name_that_windows_takes(command, folder):
    (folder / "con.claims").write_text("real x\nclaim aux: x = x\n")
    assert command("prove", "con.claims", "--jobs", "1")[0] == 0
    assert json.loads((folder / "certificates/con-/aux-.json").read_text())["name"] == "aux"
    assert command("derive", "con.claims", "--out", "tex")[0] == 0
    assert {path.name for path in (folder / "tex").iterdir()} == {"aux-.tex", "main.tex"}
    assert "{./aux-.tex}" in (folder / "tex/main.tex").read_text()
    assert command("report", "con.claims", "--out", "page")[0] == 0
    links = re.findall('href="(certificates/[^"]*)"', (folder / "page/index.html").read_text())
    assert links and all((folder / "page" / link).is_file() for link in links)


def test_a_certificate_under_the_verbatim_name_is_found_and_then_moved(command, folder):
    (folder / "paper.claims").write_text("real x\nclaim aux: x = x\n")
    command("prove", "paper.claims", "--jobs", "1")
    safe, verbatim = folder / "certificates/paper/aux-.json", folder / "certificates/paper/aux.json"
    safe.rename(verbatim)
    assert command("prove", "paper.claims", "--check")[0] == 0
    command("prove", "paper.claims", "--fresh", "--jobs", "1")
    assert safe.exists() and not verbatim.exists()


def test_text_pasted_with_a_terminal_s_colours_is_refused_by_name():
    with pytest.raises(BadInput, match=r":2:1: this is a terminal's colour code"):
        read_text("real x\n\x1b[32mclaim c: x = x\x1b[0m")
