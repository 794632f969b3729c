"""What each link of a paper is given, what it is not, and the author's corrections."""

import pytest

from proofcheck.errors import BadInput
from proofcheck.reading.attempts import in_context, in_full
from proofcheck.reading.context.walk import links_of
from proofcheck.reading.formulas.statements import pieces_of
from proofcheck.reading.formulas.tree import Node
from proofcheck.reading.tex.document import read_document
from proofcheck.reading.tex.tokens import tokens_of


@pytest.fixture
def read(tmp_path):
    def of(source, side=None):
        (tmp_path / "main.tex").write_text(source)
        if side is not None:
            (tmp_path / "main.proofcheck").write_bytes(side.encode())
        return links_of(read_document(tmp_path / "main.tex"))

    return of


def formula(text):
    """A relation, or a class such as `smooth f L`."""
    word, *rest = text.split()
    if word.isalpha() and len(word) > 4:
        return Node("property", tuple(map(formula, rest)), word)
    latex = text.replace(r"\le ", r"\leq ").replace(r"\ge ", r"\geq ")
    (chain,) = pieces_of(list(tokens_of(latex, "")), False)
    trees = tuple(member.tree for member in chain.members)
    assert all(trees)
    return Node("relation", trees, (chain.signs[0].text,)) if chain.signs else trees[0]


def given(link):
    return [fact.formula for fact in (*link.knowledge.facts, *link.cited)]


def doubts(link):
    return " ".join(in_full(link).doubts)


def env(name, body):
    return f"\\begin{{{name}}}{body}\\end{{{name}}}"


STEP = r" Then \[ a + b \le 2 b. \]"
TWO_PARTS = env("theorem", r"If $a<1$, then $f$ is convex. If $a>2$, then $f$ is smooth.")


@pytest.mark.parametrize(
    ("source", "hypothesis"),
    [
        (r"Let $f$ be convex with $L$-Lipschitz gradient." + STEP, "smooth f L"),
        (r"Then \[ a \le 1, \] where $0 < \eta \le 1/L$.", r"\eta \le 1/L"),
        (r"Then \[ a \le 1. \] In the last step, we assumed $a \le 0$.", r"a \le 0"),
        (
            env("assumption", r"For all $x,y$, $\|\nabla f(x)-\nabla f(y)\| \le L\|x-y\|$.") + STEP,
            "smooth f L",
        ),
        (env("algorithm", r"\State $x_{k+1} \gets x_k - g_k$") + STEP, "x_{k+1} = x_k - g_k"),
        (r"Let \[ x_{k+1} = x_k - a g_k, \quad k \ge 0, \] where $a<1$.\section{B}" + STEP, "a<1"),
        (r"Let $0 < a < b < 1$." + STEP, "0<b"),
        (r"Let $(a_k)_k$ be a non-increasing sequence." + STEP, r"a_{k+1} \le a_k"),
        (r"Choose $a_k = a < 1$. \section{B}" + STEP, "a<1"),
        (r"Let $g \in \partial f(x)$." + STEP, r"f(x) + \langle g, y - (x)\rangle \le f(y)"),
        (r"Let $a$ be at most $1/L$." + STEP, r"a \le 1/L"),
        (r"Let $L$ be the Lipschitz constant of $\nabla f$." + STEP, "smooth f L"),
        (r"Suppose that $x$ minimizes $f$." + STEP, "minimizer x f"),
        (r"Then \[ a \le b. \] This uses that $a<b$.", "a<b"),
        (
            env("lemma", r"\label{l} Let $a<b$. Then $a<2b$.")
            + env("lemma", r"Let $a$ be as in Lemma \ref{l}." + STEP),
            "a<b",
        ),
        (env("lemma", r"For any $a$ satisfying \[ a<b, \] we have \[ a<2b. \]"), "a<b"),
        (r"We use the shorthand $c = 2a$ and $b = 3a$. \section{B}" + STEP, "b = 3a"),
        (
            env("algorithm", r"\FOR{$r=0$ to $R-1$} \STATE $x_{r+1} = 2x_r$ \ENDFOR") + STEP,
            "x_{r+1} = 2x_r",
        ),
        (
            r"Consider \[ \min_x [f(x) := \frac1n\sum_{i=1}^n f_i(x)]. \]"
            r"Suppose that each $f_i$, $i \le n$, is convex." + STEP,
            "convex f",
        ),
        (r"Choose $a_k \equiv a$." + STEP, "a_k = a"),
        (r"We get \[ \underbrace{a - b}_{\le 0} + b \le b. \]", r"a - b \le 0"),
        (r"Write $r$ for $a/b$." + STEP, "r = a/b"),
        (r"We use $r = a/b$ to denote the ratio. \section{Next}" + STEP, "r = a/b"),
        (r"\[ c \le \underbrace{2ab}_{T_1} \]" + STEP, "T_1 = 2ab"),
        (r"Without loss of generality $b = 1$. \section{Next}" + STEP, "b = 1"),
        (
            r"We assume the following." + env("itemize", r"\item $a<b$.") + r"\section{B}" + STEP,
            "a<b",
        ),
        (r"Let $U$ have orthonormal columns." + STEP, r"U^\top U = I"),
        (
            r"Let $f(x) = \frac1n\sum_{i=1}^n f_i(x)$, where each $f_i$ is $L$-smooth." + STEP,
            "smooth f L",
        ),
        (
            env("lemma", r"\label{l} Let $a<b$. Then $a<2b$.")
            + r"\section{Other}"
            + env("proof", r"[Proof of Lemma \ref{l}]" + STEP),
            "a<b",
        ),
        (env("proof", r"If $a<b$, we are done. Otherwise, \[ b \le a. \]"), r"a \ge b"),
        (
            env("lemma", r"$x_k \le 1$.")
            + env("proof", r"By the induction hypothesis, \[ x_{k+1} \le 1. \]"),
            r"x_k \le 1",
        ),
    ],
)
def test_a_hypothesis_is_given(read, source, hypothesis):
    assert formula(hypothesis) in given(read(source)[-1])


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        (env("lemma", r"Let $a>0$. Then $a<b$.") + env("proof", STEP), "a<b"),
        (env("lemma", r"Let $a>0$. Then $a<b$.") + STEP, "a>0"),
        (env("lemma", r"Let $a>0$. Then $a<b$.") + STEP, "a<b"),
        ("\\textbf{Lemma 1.} We have $a<b$.\n\n\\emph{Proof.}" + STEP, "a<b"),
        ("\\textbf{Lemma 1.} Let $a<b$. Then $a<2b$.\n\n" + STEP, "a<b"),
        (r"Set $a = 2b$." + env("claim", "$a = 2b$.") + env("proof", STEP), "a = 2b"),
        (env("proof", r"Case 1: $a<b$." + STEP + r"Case 2: $b<0$." + STEP), "a<b"),
        (env("proof", env("enumerate", r"\item Suppose $a<b$." + STEP + r"\item" + STEP)), "a<b"),
        (TWO_PARTS + env("proof", STEP), "a<1"),
        (TWO_PARTS + env("proof", STEP), "a>2"),
        (r"We want to show that $a<b$, and hence $a<2b$." + STEP, "a<2b"),
        (r"We say that $a$ is small if $a<b$ implies $a<0$." + STEP, "a<b"),
        (r"Then \[ a < b \] If $a<0$, we stop.", "a<0"),
        (r"\section{Experiments} We set $a = 0.1$. \section{Proofs}" + STEP, "a = 0.1"),
        (r"Consider \[ \min_a a^2 \quad\text{subject to}\quad a<b. \]" + STEP, "a<b"),
        (env("assumption", r"If $a>0$, then $a<b$.") + STEP, "a<b"),
        (env("assumption", r"If $a>0$, then $a<b$.") + STEP, "a>0"),
        (r"Let $f(x) = \sum_{i=1}^n f_i(x)$, where each $f_i$ is $L$-smooth." + STEP, "smooth f L"),
        (r"Summing from $k = 1$ to $N$," + STEP, "k = 1"),
        (env("algorithm", r"\State $k \gets 0$") + STEP, "k = 0"),
        ("If we choose $a = 2b$, we get \\[ a = b + b. \\]\n\n" + STEP, "a = 2b"),
        (r"Choose $a$ to minimize the bound $a<b$. \section{B}" + STEP, "a<b"),
        (env("proof", r"If $a>b$," + STEP + r"If $a<b$," + STEP + "Overall," + STEP), "a<b"),
        (r"Let $a = 2b$. Now let $a > 0$." + STEP, "a = 2b"),
        (r"Let $a = 2b$." + env("lemma", r"For all $a$," + STEP), "a = 2b"),
        (r"In practice $a = 100$ is usual. \section{Proofs}" + STEP, "a = 100"),
        (
            env("algorithm", r"\Ensure $a<b$ \State $x_{k+1} = x_k$")
            + env("algorithm", r"\State $x_{k+1} = 2x_k$")
            + STEP,
            "a<b",
        ),
        (r"Then \[ a < b, \] and so $f$ is convex.", "convex f"),
    ],
)
def test_a_statement_is_not_given_outside_its_scope(read, source, statement):
    assert formula(statement) not in given(read(source)[-1])


@pytest.mark.parametrize(
    ("source", "is_definition"),
    [
        (r"The method is \[ x_{k+1} = x_k - g_k. \]", True),
        (r"\[ \min_x f(x) \quad\text{s.t.}\quad g(x) \le 0 \]", True),
        (r"A map is said to be short if \[ |f(x)| \le |x|. \]", True),
        (r"The noise is \[ w_k \sim N(0, Q). \]", True),
        (env("lemma", r"If for all $k$, \[ a_k \le 1, \] then all is well."), True),
        (r"Let $e_k = x_k - y$. The error of the method obeys \[ e_{k+1} = 2 e_k. \]", False),
        (r"Let $J(x) = (x+1)^2$. This can be expanded as \[ J(x) = x^2 + 2x + 1. \]", False),
        (r"Let $t = 1$, and note that in this case \[ t + t = 2. \]", False),
        (r"We get \[ a \le b, \] which is called the key bound.", False),
        (env("theorem", r"Let $a>0$. Then \[ b = 2a. \]"), False),
    ],
)
def test_a_definition_is_told_from_a_claim(read, source, is_definition):
    assert bool(read(source)[-1].definition) == is_definition


@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        (r"Let $a$ be admissible." + STEP, "admissible"),
        (r"Let $f$ be convex. Then \[ f(x^*) \le f(x) + \|x - x^*\|. \]", "x_star"),
        (r"Let $\mathbf{X}$ be nonnegative. Then \[ X \le 2X. \]", "is the symbol"),
        (r"Let $a$ lie in the unit interval." + STEP, "lie in"),
        (r"Since $a$ is admissible, \[ a + b \le 2b. \]", "admissible"),
        (r"Up to constants, \[ a + b \le 2b. \]", "up to constants"),
        (r"By \cite[Lemma 2]{x}, \[ a + b \le 2b. \]", "citation"),
        (r"\section{Proof of Theorem 1}" + STEP, "proof of"),
        (r"By optimality, \[ a + b \le 2b. \]", "optimality"),
        (r"By Lemma \ref{later}, \[ a + b \le 2b. \]", "later"),
        (r"By smoothness, \[ a + b \le 2b. \]", "smoothness"),
        (r"The compressor satisfies \[ a + b \le 2b. \]", "assumption"),
        (r"It suffices to show that \[ a + b \le 2b. \]", "mentioned"),
    ],
)
def test_what_is_not_read_keeps_a_link_from_being_flagged(read, source, doubt):
    assert doubt in doubts(read(source)[-1])


@pytest.mark.parametrize(
    "reason",
    ["the last inequality uses optimality", "(b) is by optimality", "optimality gives us in (b)"],
)
def test_a_reason_casts_doubt_on_its_own_step(read, reason):
    chain = env("align", r"a &\overset{(a)}{\le} a + 1 \\ &\overset{(b)}{\le} 2a,")
    first, last = read(f"Then {chain} where (a) is clear, and {reason}.")
    assert "optimality" in doubts(last)
    assert "optimality" not in doubts(first) or "in (b)" in reason


@pytest.mark.parametrize(
    "source",
    [
        r"Let $g$ be a random variable. Then \[ (g+1)^2 = g^2 + 1. \]",
        r"It is easy to check that \[ 2a \le a. \]",
        r"Let $f:\mathbb{R}^d\to\mathbb{R}$ be bounded below by $c$. Then \[ 2f(y) \le f(y). \]",
        r"\chapter{A} Let $a$ be drawn uniformly. \chapter{B} Then \[ 2a \le a. \]",
        r"Let $a$ be tame. Then \[ a + 2b \le a + b. \]",
        r"Let $f$ be smooth. Let $f$ be $L$-smooth. Then \[ 2f(x) \le f(x). \]",
        r"Let $C$ be a convex set and $u \in C$. Then \[ \|2u\|^2 = 2\|u\|^2. \]",
    ],
)
def test_what_cannot_bear_on_a_link_casts_no_doubt_on_it(read, source):
    assert not doubts(read(source)[-1])


def test_an_earlier_bound_on_a_step_size_binds_only_a_counterexample(read):
    theorem = env("theorem", r"Let $\eta \le 1/L$. Then all is well.")
    (link,) = read(theorem + r"\section{Lemmas}" + env("lemma", r"Then \[ L\eta^2 \le \eta. \]"))
    assert "assume eta <= 1/L" in in_full(link).lines
    assert "assume eta <= 1/L" not in in_context(link).lines


PAPER = r"""\documentclass{article}
\newcommand{\step}{\eta}
\begin{document}
Let $\step > 2$, and let $f$ be tame. Also $L$ and $\mathbf{v}$ are used.
%s
\begin{align}
  \step^2 &\le \step \label{eq:one} \\
  &\le \step + f(x) %s
\end{align}
\end{document}
"""


@pytest.mark.parametrize(
    ("correction", "hypothesis"),
    [
        (r"assume $\step \le 1/L$", r"\eta \le 1/L"),
        (r"assume \step \le 1/L", r"\eta \le 1/L"),
        ("assume eta <= 1/L and f is convex", "convex f"),
        ("assume smooth(f, L)", "smooth f L"),
        ("let $f$ be $L$-smooth % as in the introduction", "smooth f L"),
    ],
)
def test_a_correction_adds_a_hypothesis(read, correction, hypothesis):
    commented = read(PAPER % (f"% proofcheck: {correction}", ""))
    everywhere = read(PAPER % ("", ""), f"\ufeff# notes\r\n{correction}\r\n")
    placed = read(PAPER % ("", ""), f"at eq:one: {correction}")
    for links in (commented, everywhere, placed):
        assert formula(hypothesis) in given(links[0])


def test_a_correction_ends_with_its_block(read):
    inside, after = read(env("proof", "\n% proofcheck: assume a < b\n" + STEP) + STEP)
    assert formula("a<b") in given(inside)
    assert formula("a<b") not in given(after)


def test_a_shape_that_is_corrected_is_final(read):
    source = r"Let $A$ be a constant. Then \[ A b = b A. \]"
    assert any(line.startswith("real A") for line in in_context(read(source)[0]).lines)
    (link,) = read(source, r"let $A \in \mathbb{R}^{n \times n}$")
    assert any(line.startswith("matrix A") for line in in_context(link).lines)


@pytest.mark.parametrize("what", ["line 4", r"$\step$ and $f$"])
def test_a_correction_drops_a_hypothesis_and_a_doubt(read, what):
    before = read(PAPER % ("", ""))[1]
    assert formula(r"\eta > 2") in given(before)
    assert "tame" in doubts(before)
    after = read(PAPER % (f"% proofcheck: forget {what}", ""))[1]
    assert formula(r"\eta > 2") not in given(after)
    assert "tame" not in doubts(after)


def test_a_correction_marks_a_row_or_a_display(read):
    def skipped(*source):
        return [bool(link.fault) for link in read(*source)]

    assert skipped(PAPER % ("", "% proofcheck: skip")) == [False, True]
    assert skipped(PAPER % ("% proofcheck: skip it is informal", "")) == [True, True]
    assert skipped(PAPER % ("", ""), "at eq:one: skip") == [True, False]
    assert skipped(PAPER % ("", ""), "at main.tex:8: skip") == [False, True]


def test_a_correction_says_what_is_a_definition(read):
    assert read(PAPER % ("", "% proofcheck: definition"))[1].definition
    assert "tame" not in doubts(read(PAPER % ("", "% proofcheck: check"))[1])
    assert not read("Let \\[ a = 2b. % proofcheck: check\n\\]")[0].definition


@pytest.mark.parametrize(
    ("correction", "message"),
    [
        ("asume $L > 0$", "did you mean `assume`"),
        ("", "no correction"),
        ("assume", "needs a formula"),
        ("assume $L >$", "not understood"),
        ("assume ${L > 0$", "not understood|needs a formula"),
        ("assume $f$ is wild", "wild"),
        ("assume $L$", "no hypothesis"),
        ("assume $q > 0$", "no symbol `q`"),
        ("assume $v = 0$", "is bold"),
        (r"assume \input{other}", "cannot use"),
        ("forget line 3", "nothing from line 3"),
        ("forget $L > 0$", "takes symbols"),
    ],
)
def test_a_bad_correction_is_an_error_with_its_place(read, correction, message):
    with pytest.raises(BadInput, match=f"main.tex:5: .*({message})"):
        read(PAPER % (f"% proofcheck: {correction}", ""))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("at eq:on: skip", "did you mean `eq:one`"),
        ("at other.tex:3: skip", "no label or line"),
        ("at 99: skip", "no text from"),
        ("skip", "must stand at"),
        ("forget $f$", "needs a place"),
    ],
)
def test_a_bad_line_of_the_side_file_is_an_error_with_its_place(read, line, message):
    with pytest.raises(BadInput, match=f"main.proofcheck:2: .*{message}"):
        read(PAPER % ("", ""), f"\n{line}\n")
