import pytest

from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput
from proofcheck.provers.decide import decide
from proofcheck.report.latex import derivation_files, stale_files, write_derivations
from proofcheck.report.latex.values import proved_roundings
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


def test_the_value_macros_compile_with_proved_digits_only(pdflatex):
    results = decided("value λ_2: sqrt(2)")
    assert pdflatex(results, r"\input{values.tex}\provedvalue{λ_2} \provedvalue[3]{λ_2}") == 1
    with pytest.raises(AssertionError, match="has no proved value"):
        pdflatex(results, r"\input{values.tex}\provedvalue[60]{λ_2}")


def test_notes_of_an_unfinished_search_do_not_make_files_stale():
    (claim,) = read_text("real x\nclaim c: x^2 >= 0")
    slow, fast = (Result(claim, "tested", notes=[f"{n} points"], seconds=n) for n in (3, 80))
    assert derivation_files([slow]) == derivation_files([fast])
