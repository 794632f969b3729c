import re
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from deciding import decided

from proofcheck.report.html import entries, mathml
from proofcheck.report.html.page import page_text
from proofcheck.report.html.prose import passages
from proofcheck.report.latex.text import escaped


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", str(html))).strip()


def tree_of(latex):
    return fromstring(f"<p>{mathml.inline(latex)}</p>".replace("<wbr>", ""))


def body(latex):
    (passage,) = passages(rf"\emph{{Proof.}} {latex}", "a")
    return str(passage.body)


def test_every_result_is_typeset_and_no_latex_is_left(results):
    for result in results[:-1]:
        shown = entries.entry(result)
        assert shown.warnings == result.warnings
        assert "<math" in shown.statement
        text = "".join(map(text_of, [shown.statement, *(p.body for p in shown.evidence)]))
        assert not re.search(r"[\\$&{}]|\dpt|</", text)


def test_a_proof_or_counterexample_is_apart_from_its_statement(results):
    proved, _, refuted, *_ = map(entries.entry, results)
    assert text_of(proved.statement).endswith("(AB)−1=B−1A−1.")
    assert [p.heading for p in proved.evidence] == ["Proof."]
    assert [p.heading for p in refuted.evidence] == ["Counterexample."]


def test_a_lemma_is_folded_with_the_proof_and_never_taken_for_the_claim():
    shown = entries.entry(
        decided(
            "real x\nclaim first_step: exp(x) >= 1 + x\n"
            "claim c:\n    use first_step with x = x^2\n    show exp(x^2) >= 1 + x^2"
        )
    )
    assert text_of(shown.statement).endswith("exp(x2)≥1+x2.")
    assert [p.heading for p in shown.evidence] == ["Lemma first_step.", "Proof."]


def test_a_fault_in_typesetting_costs_one_display_and_is_said(results, monkeypatch):
    monkeypatch.setattr(entries, "section", lambda *_: "$ unclosed")
    text = page_text(results[:1])
    assert "cannot be displayed" in text and "show inv(A*B) = inv(B)*inv(A)" in text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\begin{pmatrix} \frac{1}{2} & b \\[3pt] c & d \end{pmatrix}", "(12bcd)"),
        (r"\Bigl\lVert x \Bigr\rVert \preceq \bigl\lvert y \bigr\rvert", "‖x‖⪯|y|"),
        (r"1234567890\allowbreak 1234567890\allowbreak 12", "1234567890" * 2 + "12"),
        (rf"\text{{\ttfamily {escaped('αé_中')}}} + 1", "αé_中+1"),
        (r"\mathbf{xy} \boldsymbol{\theta} \mathcal{L}", "𝐱𝐲𝜽ℒ"),
    ],
)
def test_what_the_converter_alone_would_garble(latex, text):
    assert text_of(mathml.inline(latex)) == text


def test_brackets_grow_with_what_they_hold():
    def sizes(inner):
        markup = "".join(mathml.links(rf"f({inner})^{{2}}"))
        return [float(size) for size in re.findall(r'minsize="([\d.]+)em"', markup)]

    assert sizes("a + b") == []
    fraction, nested = sizes(r"\frac{a}{b}"), sizes(r"1 + \frac{\frac{a}{b}}{\frac{c}{d}}")
    assert 2 <= fraction[0] == fraction[1] < nested[0] == nested[1]
    assert sizes(r"\sum_{k=1}^{n} \lvert a \rvert") == [2.9, 2.9]


def test_a_power_of_a_matrix_has_the_whole_matrix_as_its_base():
    base, power = tree_of(r"\begin{pmatrix} a \\ b \end{pmatrix}^{-1}").find(".//msup")
    assert ("".join(base.itertext()), "".join(power.itertext())) == ("(ab)", "−1")


@pytest.mark.parametrize(
    "latex",
    [r"\href{javascript:f()}{x}", r"\style{color:red}{x}", r"\class{proved}{x}",
     r'\hspace{1" onclick="f()}', r"\text{</math><script>f()</script>}", r"\unicode{3C}b>"],
)  # fmt: skip
def test_the_converter_lets_no_markup_through(latex):
    for element in tree_of(latex).iter():
        assert element.tag == "p" or element.tag.startswith("m")
        assert set(element.attrib) <= {"width", "form"}


@pytest.mark.parametrize("latex", [r"\Sigma_w", r"\bar{\theta}^{\star}", r"\mathcal{L}", "x'"])
def test_a_symbol_is_set(latex):
    assert mathml.is_symbol(latex)


@pytest.mark.parametrize(
    "latex",
    [r"\href{a}{x}", r"\phantom{x}", r"\color{white}x", r"\end{align*}", r"\def\le{>}", r"\mine",
     r"\hat", "x^", "x^a^b", r"x\\y", r"\)"],
)  # fmt: skip
def test_latex_that_does_more_than_draw_a_symbol_is_not(latex):
    assert not mathml.is_symbol(latex)


def test_escaped_text_comes_back():
    text = r'a_b <é> \ ^~|"`--[x] #$%&{}'
    assert text_of(body(rf"\texttt{{{escaped(text)}}}")) == text


def test_rows_are_joined_into_chains_and_cited_by_number():
    html = body(
        r"""\begin{align}
          a &= \max(b, \notag \\ &\quad c) \notag \\ &= \begin{pmatrix} d, \\ e \end{pmatrix}, \\
          f &= (g) \notag \\ &\quad \times (h). \label{x}
        \end{align} by \eqref{x}"""
    )
    chains = html.split('<div class="chain">')[1:]
    assert list(map(text_of, chains)) == ["a=max(b,c)=(d,e),", "f=(g)(h).(1)\nby (1)"]
    assert 'id="a/1"' in html and 'href="#a/1"' in html
