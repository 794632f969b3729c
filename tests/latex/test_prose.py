import re

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.statement import Statement
from proofcheck.kernel.rules import RULES
from proofcheck.kernel.rules.lemmas import textbook_lines
from proofcheck.provers.decide import decide
from proofcheck.report.latex import derivation_files
from proofcheck.report.latex.expansion import Expander
from proofcheck.report.latex.typeset import Typesetter, parsed
from proofcheck.report.latex.wording import TEXTBOOK, reason


def decided(text):
    return [decide(claim, timeout=60, digits=30) for claim in read_text(text)]


def page(text):
    return derivation_files(decided(text))["c.tex"]


def wording(rule, name="inverse"):
    return reason({"rule": rule, "name": name, "term": "1"}, Names())


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_has_words(rule):
    assert re.fullmatch(r"[a-z][A-Za-z0-9 ,'-]+(~\\texttt\{inverse\})?", wording(rule))


def test_every_wording_compiles(pdflatex):
    assert set(TEXTBOOK) <= set(textbook_lines())
    words = [*map(wording, RULES), *(wording("textbook", name) for name in textbook_lines())]
    assert pdflatex([], r"\raggedright " + "\n\n".join(words)) > 1


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("(u'*v)*u", r"( u^{\top} v ) u"),
        ("u*(v'*u)", r"u ( v^{\top} u )"),
        ("u*v'*u", r"u v^{\top} u"),
        ("x - (x - 1)", "x - ( x - 1 )"),
        ("(-x)^2 + -x^2", "( -x )^{2} - x^{2}"),
        ("(x^2)^3", "( x^{2} )^{3}"),
        ("2*(1/2)", r"2 \cdot \tfrac{1}{2}"),
        ("sum(k, k, 1, n)*x", r"\Bigl( \sum_{k = 1}^{n} k \Bigr) x"),
        ("u*u' <= I", r"u u^{\top} \preceq I"),
        ("u'*u <= 1", r"u^{\top} u \le 1"),
    ],
)
def test_brackets_and_signs_keep_the_meaning(text, latex):
    names = Statement(["dim n", "real x", "vector u, v : n"]).names
    assert Typesetter(names).node(parsed(text)) == latex


def test_deep_nesting_is_set_without_trying_every_layout():
    text = "x"
    for _ in range(25):
        text = f"sqrt(1 + {text})"
    assert Typesetter(Statement(["real x"]).names).node(parsed(text)).count("1 +") == 25


def test_a_faulty_expansion_is_not_displayed(monkeypatch):
    results = decided("dim n\nmatrix A, B : n x n\nclaim c: (A + B)^2 = A*(A + B) + B*(A + B)")
    assert "A B + B A" in derivation_files(results)["c.tex"]
    correct = Expander._sum
    monkeypatch.setattr(Expander, "_sum", lambda *arguments: -correct(*arguments))
    assert "-" not in derivation_files(results)["c.tex"].partition("Proof.")[2]


def test_a_block_determinant_shows_its_working():
    text = "dim n\nmatrix A, B : n x n\nreal t\nlet L = [A, B; A, I]\n"
    text = page(text + "claim c: det(t*I - L) = det((t - 1)*(t*I - A) - B*A)")
    assert text.index("In blocks") < text.index("commute.") < text.index("Multiplying out")


def test_symmetry_is_named_only_where_it_holds():
    text = "dim n\nmatrix A : n x n, symmetric\nmatrix B : n x n\nclaim c: (A*B)' = B'*A"
    assert "the symmetry of $A$," in page(text)


def test_cases_are_numbered(pdflatex):
    results = decided("real a, b, c\nclaim c: abs(max(a, b) - max(a, c)) <= abs(b - c)")
    text = derivation_files(results, is_full=True)["c.tex"]
    assert text.index("Case~1.}") < text.index("Case~1.2.}") < text.index("Case~2.}")
    assert pdflatex(results) >= 1


def test_a_trivial_claim_has_a_sentence():
    assert "This is immediate." in page("real x\nclaim c: x = x")


def test_a_lemma_with_a_section_of_its_own_is_only_cited():
    text = "real x\nclaim a: x^2 + 1 >= 2*x\nclaim c:\n    use a with x = exp(x)\n"
    text = page(text + "    show exp(x)^2 + 1 >= 2*exp(x)")
    assert r"\textbf{Lemma" not in text
    assert r"Lemma~\texttt{a}" in text


def test_a_proof_without_an_example_warns_of_vacuity():
    (result,) = decided("real x\nassume x > 1\nclaim c: x^2 > 1")
    assert "vacuous" not in derivation_files([result])["c.tex"]
    del result.certificate["evidence"]["example"]
    assert "vacuous" in derivation_files([result])["c.tex"]


def test_a_failing_eigenvalue_comes_with_its_matrix():
    text = "real x\nassume x = 2\nclaim c: abs(mu) < 1 for mu in eig([x, 1; 0, x/4])"
    assert r"= \begin{pmatrix} 2 & 1 \\[3pt] 0 & \tfrac{1}{2} \end{pmatrix}" in page(text)


def test_an_inverse_without_cancellation_shows_its_product():
    text = page("dim n\nmatrix C : n x n\nclaim c: inv([I, 0; C, I]) = [I, 0; -C, I]")
    assert text.count("Multiplying block by block") == 1
    assert text.index("Multiplying block by block") < text.index("one-sided inverse")
