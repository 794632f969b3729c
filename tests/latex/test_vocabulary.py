from pathlib import Path

import pytest

from proofcheck.claims.reader import read_file
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.decide import decide
from proofcheck.report.html import mathml
from proofcheck.report.latex.typeset import Typesetter

LINES = ["dim m, n", "real t", "vector x, y : n", "matrix A : n x n"]


def setter(*more):
    return Typesetter(Statement([*LINES, *more]).names)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("t > 0 and (t < 1 or t > 2)", r"t > 0 \text{and} (t < 1 \text{or} t > 2)"),
        ("not t > 0", r"\text{not} (t > 0)"),
        ("dot(x, y)*x", r"(x^{\top} y) x"),
        ("dot(A, A)", r"\langle A, A \rangle"),
        ("kron(A, A + A)*kron(A, A)", r"\bigl(A \otimes (A + A)\bigr) (A \otimes A)"),
        ("pinv(A)'", r"(A^{\dagger})^{\top}"),
        ("eigmin(A) + fro(A)", r"\lambda_{\min}(A) + \lVert A \rVert_{\mathrm{F}}"),
        ("diff(diff(x'*x, x), x)", r"\nabla_{x}^{2} (x^{\top} x)"),
        ("diff(A*x, x)", r"\frac{\partial}{\partial {x}^{\top}} (A x)"),
        ("diff(t, t)*t", r"\Bigl(\frac{\partial}{\partial {t}} t\Bigr) t"),
        ("sup(2^j, j, -oo, 0)", r"\sup_{j \le 0} 2^{j}"),
        ("E[t]", r"\mathbb{E}[t]"),
    ],
)
def test_a_form_is_set_as_papers_set_it(text, latex):
    found = setter().text(text).replace(r"\allowbreak", "").replace("\\ ", "")
    assert found.replace(" ", "") == latex.replace(" ", "")


def test_declared_names_keep_their_meaning():
    own = setter("real not", "vector E : n", "sequence fro")
    assert own.text("not - 1 > E[1]").endswith("- 1 > E_{1}")
    assert "Vert" not in own.text("fro(1)")


def test_a_product_of_sizes_is_no_name():
    assert setter().space(("m*n", "n*n")) == r"\mathbb{R}^{m \, n \times {n}^{2}}"


def test_a_power_of_a_binomial_is_of_the_whole_in_mathml():
    assert "<msup><mrow><mo" in mathml.inline(setter().text("binomial(n, 2)^2"))


def test_every_form_compiles(pdflatex, tmp_path):
    claims = read_file(Path(__file__).with_name("vocabulary.claims"))
    results = [decide(claim, 60) for claim in claims]
    assert [r.verdict for r in results] == [claim.expected for claim in claims]
    assert pdflatex(results) >= 2
    assert r"\mathbb{Z}" not in (tmp_path / "connectives.tex").read_text(encoding="utf-8")
