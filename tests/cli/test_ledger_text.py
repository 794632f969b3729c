"""How the text of a ledger is read: TOML's escapes, and the spelling of names."""

import pytest

from proofcheck.errors import BadInput
from proofcheck.ledger.rows import read_ledger


def read(folder, lines, claims=()):
    path = folder / "ledger.toml"
    path.write_text(f'["Lemma 1"]\ndefinition = true\n{lines}\n', encoding="utf-8")
    return read_ledger(path, claims).rows["Lemma 1"]


@pytest.mark.parametrize(
    "latex",
    [r"$\beta$", r"$\tau$", r"$\nu_t$", r"$\frac12$", r"$\rho$", r"$\eta$", r"$\alpha$", r"$\xi$",
     r"$\upsilon$", r"$a\,b$", r"$\trace A$", r"\nabla f", r"\theta", r"\textbf{a}", r"\ref{a}",
     r"\(x\)", r"Schr\"odinger"],
)  # fmt: skip
@pytest.mark.parametrize("quotes", ['"', '"""'])
def test_latex_in_double_quotes_is_refused_and_both_fixes_work(tmp_path, latex, quotes):
    column = len(f"says = {quotes}") + latex.index("\\") + 1
    with pytest.raises(BadInput, match=rf"ledger.toml:3:{column}: .*TOML reads.*single quotes"):
        read(tmp_path, f"says = {quotes}{latex}{quotes}")
    assert read(tmp_path, f"says = '{latex}'").says == latex
    doubled = latex.replace("\\", "\\\\").replace('"', '\\"')
    assert read(tmp_path, f"says = {quotes}{doubled}{quotes}").says == latex


@pytest.mark.parametrize(
    ("written", "meant"),
    [(r'"one\ntwo\tthree"', "one\ntwo\tthree"), (r'"a \"word\" caf\u00e9"', 'a "word" café'),
     (r'"$x$\nand $y$"', "$x$\nand $y$"), (r'"it’s" # "\beta"', "it’s"),
     ('"""a \\\n  b"""', "a b"), (r"""'''it's "\beta"'''""", r'''it's "\beta"''')],
)  # fmt: skip
def test_escapes_that_are_meant_still_load(tmp_path, written, meant):
    assert read(tmp_path, f"says = {written}").says == meant


def test_a_label_is_checked_too(tmp_path):
    with pytest.raises(BadInput, match=r":3:13: .*`\\b` of `\\beta` as a backspace"):
        read(tmp_path, r'["Range of $\beta$"]')


def test_a_claim_may_be_named_in_either_spelling(tmp_path):
    row = read(tmp_path, 'claims = ["\u00b5_bound", "e\u0301"]', ["\u03bc_bound", "\u00e9"])
    assert row.claims == ("\u03bc_bound", "\u00e9")


@pytest.mark.parametrize(
    ("line", "named"), [('says =\u00a0"a"', "NO-BREAK SPACE"), ("says = “a”", "LEFT DOUBLE QUOT")]
)
def test_the_character_that_toml_stops_at_is_named(tmp_path, line, named):
    with pytest.raises(BadInput, match=f"line 3.*{named}"):
        read(tmp_path, line)
