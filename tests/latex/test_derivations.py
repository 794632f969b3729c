import shutil
import subprocess

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.provers.decide import decide
from proofcheck.report.latex import derivation_files, write_derivations

CLAIMS = r"""
dim n
matrix A, B : n x n, invertible
real λ, lam
claim main:
    source "50% & $x_1^2$ \input{nowhere} # ~ é 中"
    show inv([A, B; 0, A]) = [inv(A), -inv(A)*B*inv(A); 0, inv(A)]
claim swapped: λ*A*B = lam*B*A
value root_two: sqrt(2)
"""


@pytest.fixture(scope="module")
def results():
    claims = [claim for group in ("one", "two") for claim in read_text(CLAIMS, group=group)]
    return [decide(claim, timeout=60, digits=30) for claim in claims]


def test_each_result_has_its_own_file_and_evidence(results):
    files = derivation_files(results)
    assert len(files) == len(results) + 2
    assert "A^{-1} = I" in files["one-main.tex"]
    assert r"\input" not in files["one-main.tex"]
    assert "Counterexample" in files["two-swapped.tex"]
    assert r"\ttfamily lam" in files["two-swapped.tex"]
    assert "1.41421356" in files["one-root_two.tex"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_it_compiles_within_the_margins(results, tmp_path):
    write_derivations(results, tmp_path)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout
    assert b"Overfull" not in run.stdout
