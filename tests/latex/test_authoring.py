import shutil
import subprocess

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.rules.lemmas import textbook_lines
from proofcheck.provers.decide import decide
from proofcheck.report.latex import derivation_files, stale_files, write_derivations
from proofcheck.report.latex.values import proved_roundings
from proofcheck.report.latex.wording import reason
from proofcheck.results import Result


def decided(text):
    return [decide(claim, timeout=60, digits=30) for claim in read_text(text)]


def test_notation_is_printed_but_not_certified():
    results = decided('real x\nlatex x "\\Xi_w"\nclaim c: x + x = 2*x')
    assert r"\Xi_w" in derivation_files(results)["c.tex"]
    assert "Xi" not in str(results[0].certificate)


@pytest.mark.parametrize("latex", ["a{b", "a}b", "a%b", "a\\"])
def test_broken_notation_is_located(latex):
    with pytest.raises(BadInput, match=":2:11:"):
        read_text(f'real x\nlatex x "{latex}"')


def test_only_shared_roundings_are_proved():
    assert proved_roundings("1.2499", "1.2501") == {1: "1", 3: "1.25", 4: "1.250"}
    assert proved_roundings("-0.001", "0.001") == {}


def test_an_estimate_defines_no_number():
    (claim,) = read_text("value v: sqrt(2)")
    files = derivation_files([Result(claim, "tested", estimate="1.414")])
    assert "not proved" in files["v.tex"]
    assert "1.4" not in files["values.tex"]


def test_missing_stale_and_left_over_files(tmp_path):
    text = "claim a: 1 < 2\nclaim b: 2 < 3"
    results = decided(text)
    assert "a.tex: missing" in stale_files(results, tmp_path)[0]
    write_derivations(results, tmp_path)
    (tmp_path / "own.tex").write_text("mine")
    assert stale_files(decided(text), tmp_path) == []
    stale, left = stale_files(results[:1], tmp_path)
    assert "main.tex: stale" in stale
    assert "b.tex: left over" in left


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_every_wording_and_the_value_macros_compile(tmp_path):
    write_derivations(decided("value λ_2: sqrt(2)"), tmp_path)
    records = [{"rule": rule, "name": "inverse", "term": "x"} for rule in RULES]
    records += [{"rule": "textbook", "name": name} for name in textbook_lines()]
    body = "\n\n".join([r"\provedvalue{λ_2} \provedvalue[3]{λ_2}", *map(reason, records)])
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\input{values.tex}"
    text = rf"{preamble}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-600:]


def test_a_block_determinant_shows_its_working():
    text = "dim n\nmatrix A, B : n x n\nreal t\nlet L = [A, B; A, I]\n"
    claim = "claim c: det(t*I - L) = det((t - 1)*(t*I - A) - B*A)"
    page = derivation_files(decided(text + claim))["c.tex"]
    assert page.index("In blocks") < page.index("commute:") < page.index("Multiplying out")


def test_a_lemma_is_stated_and_cited():
    text = "real x\nclaim a: x^2 + 1 >= 2*x\nclaim b:\n    use a with x = exp(x)\n"
    page = derivation_files(decided(text + "    show exp(x)^2 + 1 >= 2*exp(x)"))["b.tex"]
    assert r"\textbf{Lemma \texttt{a}.}" in page
    assert r"Lemma~\texttt{a}" in page


def test_a_proof_without_an_example_warns_of_vacuity():
    (result,) = decided("real x\nassume x > 1\nclaim c: x^2 > 1")
    assert "vacuous" not in derivation_files([result])["c.tex"]
    del result.certificate["evidence"]["example"]
    assert "vacuous" in derivation_files([result])["c.tex"]
