import os
import subprocess
import sys

import pytest
from latex.unwieldy import unwieldy_claims

from proofcheck.claims.reader import read_text
from proofcheck.provers.decide import decide
from proofcheck.report.latex import derivation_files
from proofcheck.results import Result

CLAIMS = r"""
dim n
matrix A, B : n x n, invertible
real λ, lam
claim main:
    source "50% & $x_1^2$ \input{nowhere} # ~ é 中"
    show inv([A, B; 0, A]) = [inv(A), -inv(A)*B*inv(A); 0, inv(A)]
claim swapped: λ*A*B = lam*B*A
value root_two: sqrt(2)
claim 中文_λé_WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW: λ = λ
"""
GROUPS = ("one", r"two 50% a&b_{c} $#~^ é中\x")


@pytest.fixture(scope="module")
def results():
    claims = [claim for group in GROUPS for claim in read_text(CLAIMS, group=group)]
    return [decide(claim, timeout=60, digits=30) for claim in claims]


def test_each_result_has_its_own_file_and_evidence(results):
    files = derivation_files(results)
    assert len(files) == len(results) + 2
    assert "A^{-1} = I" in files["one-main.tex"]
    assert r"\input" not in files["one-main.tex"]
    assert "Counterexample" in files["one-swapped.tex"]
    assert r"\ttfamily lam" in files["one-swapped.tex"]
    assert "1.41421356" in files["one-root_two.tex"]


def test_any_name_or_source_compiles_within_the_margins(results, pdflatex):
    assert all(text.isascii() for name, text in derivation_files(results).items() if "one" in name)
    assert pdflatex(results) <= 4


def test_unwieldy_formulas_stay_within_the_margins(pdflatex):
    claims = read_text(unwieldy_claims(seed=1, count=12))
    assert pdflatex([Result(claim, "open") for claim in claims]) > 6


def test_a_large_counterexample_is_listed_by_rows(pdflatex):
    (claim,) = read_text("matrix A : 11 x 11\nclaim c: A' = A")
    result = decide(claim, timeout=60, digits=30)
    assert "has the rows" in derivation_files([result])["c.tex"]
    assert pdflatex([result]) <= 2


def test_output_does_not_depend_on_the_process(tmp_path):
    (tmp_path / "p.claims").write_text(CLAIMS.replace("swapped: λ*A*B", "kept: lam*B*A"), "utf-8")

    def run(seed, *arguments):
        command = [sys.executable, "-m", "proofcheck", *arguments, "p.claims"]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True
        ).returncode

    assert run("1", "prove", "--jobs", "1") == run("1", "derive", "--out", "tex") == 0
    assert run("2", "derive", "--out", "tex", "--check") == 0
    (tmp_path / "tex/kept.tex").write_text("edited")
    assert run("2", "derive", "--out", "tex", "--check") == 1
