"""LaTeX source to a document, and what bad source costs."""

import random

import pytest

from proofcheck.errors import BadInput
from proofcheck.reading import limits
from proofcheck.reading.formulas.statements import Chain, display_pieces, words_of
from proofcheck.reading.tex.document import Display, Mark, Opening, Sentence, read_document


@pytest.fixture
def read(tmp_path):
    def of(source, **others):
        folder = tmp_path / "paper"
        folder.mkdir(exist_ok=True)
        for name, text in {"main": source, **others}.items():
            (folder / f"{name}.tex").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_document(folder / "main.tex")

    return of


def parts(document):
    return [part for item in document.items if isinstance(item, Sentence) for part in item.parts]


def links(document):
    return [
        (sign.place.line, left.tree or left.fault, sign.text, right.tree or right.fault)
        for part in parts(document)
        if isinstance(part, Display)
        for chain in display_pieces(part)
        if isinstance(chain, Chain)
        for left, sign, right in zip(chain.members, chain.signs, chain.members[1:], strict=False)
    ]


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b \ee", "a=b"),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}}\ba a&=b \ea", "a=b"),
        (r"\begin{eqnarray*} a &=& b \\ &&+ c \\ &\le& d \end{eqnarray*}", r"a=b+c\le d"),
        (r"\begin{IEEEeqnarray}{rCl} a &=& b \IEEEnonumber\end{IEEEeqnarray}", "a=b"),
        (r"\begin{multline} a + b \\ + c = d \end{multline}", "a+b+c=d"),
        (r"$$a=b$$ and \[\le c\]", r"a=b\le c"),
        (r"\newcommand{\n}[2][2]{\|#2\|_{#1}}\[\n{x}=\n[1]{y}\]", r"\|x\|_2=\|y\|_1"),
        (
            r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfNoValueF{#2}{_{#2}}}"
            r"\[\f*{x}=\f[k]{y}\]",
            "-x=y_k",
        ),
        (
            r"\DeclarePairedDelimiterX{\ip}[2]{\langle}{\rangle}{#1,#2}\[\ip*{x}{y}=\ip[\big]yx\]",
            r"\langle x,y\rangle=\langle y,x\rangle",
        ),
        (r"\newif\iflong\longtrue\[\iflong a\else b\fi=\longfalse\iflong a\else b\fi\]", "a=b"),
        (r"\def\f#1{x\ifx&#1&\else_{#1}\fi}\[\f{}=\f{k}\]", "x=x_k"),
        (r"\def\f#1{\ifthenelse{\equal{#1}{}}{a}{b}}\[\f{}=\f{k}\]", "a=b"),
        (r"\newtoggle{t}\toggletrue{t}\[\iftoggle{t}{a}{b}=c\]", "a=c"),
        (r"\makeatletter\def\f{\@ifstar\f@a\f@b}\def\f@a{a}\def\f@b{b}\[\f*=\f\]", "a=b"),
        (
            r"\def\all#1{\ifx\all#1\else\one{#1}\expandafter\all\fi}"
            r"\def\one#1{\expandafter\def\csname v#1\endcsname{\bm{#1}}}\all xy\all\[\vx=\vy\]",
            r"\mathbf x=\mathbf y",
        ),
        (r"\let\old\phi\let\phi\psi\let\psi\old\[\phi=\psi\]", r"\psi=\phi"),
        (r"\def\leq{\leqslant}\let\tilde\widetilde\[\tilde a\le b\]", r"\tilde a\le b"),
        (r"\def\le{\mathrel{\raisebox{1pt}{\rule{1pt}{1pt}}}}\[a\le b\]", r"a\le b"),
        (r"\def\le{\preccurlyeq}\[a\le b\]", r"a\preceq b"),
        (r"\def\x{a}\AtBeginDocument{\def\x{b}}{\global\let\le\ge}\[\x\le c\]", r"b\ge c"),
        (
            r"\foreach\x in{a,...,d}{\expandafter\xdef\csname v\x\endcsname{\noexpand\bm\x}}"
            r"\@tfor\x:=AB\do{\@namedef{c\x}{\mathcal\x}}\def\do#1{\csdef{h#1}{\hat#1}}"
            r"\docsvlist{x, y}\[\vc=\cB+\hy\]",
            r"\bm c=\mathcal B+\hat y",
        ),
        (r"\newcommandx{\x}[2][1=k, 2=]{x_#1#2}\[\x=\x[t][y]\]", "x_k=x_ty"),
        (r"\[\resizebox{2cm}{!}{$\mkern-1.5mu a=\mathrm{\bf b}$}\setcounter{c}{1}\]", r"a=\bm b"),
        (r"\[\mathbf E\|x\|=\mathbf E(y)\]", r"\mathbb E\|x\|=\mathbb E(y)"),
        (r"\[X^tX=e^t(AB)^{t}\]", r"X^\top X=e^t(AB)^\top"),
        (r"\[a=\smash[b]{\mid\mid x\mid\mid}\text{ telescope}\]", r"a=\|x\|"),
        (r"\[\|f_i'(x)\|=f''(x)+g'(x)\]", r"\|\nabla f_i(x)\|=\nabla^2f(x)+g'(x)"),
        (r"\[\exp{(-a)}b=\exp{-a}b\]", r"\exp(-a)b=\exp(-a)b"),
        (r"\[(f+g)(x)=a\textcolor{red}{-b}\]", "(f(x)+g(x))=a-b"),
        (
            r"\NewEnviron{eq}{\[\scalebox{.9}{$\BODY$}\]}"
            r"\begin{eq}\begin{split}a&=b\end{split}\end{eq}",
            "a=b",
        ),
        (r"\def\v#1{\ifcat\noexpand#1\relax\bm#1\else\hat#1\fi}\[\v x=\v\xi\]", r"\hat x=\bm\xi"),
        (
            r"\def\one#1{\csdef{v#1}{\bm#1}}\forLoop{1}{26}{c}{\edef\l{\alph{c}}\expandafter\one\l}"
            r"\[\va=\pause\alert<2>{\vz}\]",
            r"\bm a=\bm z",
        ),
        (r"\csname align*\endcsname a&=b\endalign", "a=b"),
        (r"\[f_{i(k)}=a\]", "f_{i_k}=a"),
        (r"\def\x{a}{\def\x{b}}\[\x=c\]", "a=c"),
        (r"\renewcommand{\left}{\mathopen{}\bgroup}\[\left(a\right)=b\]", "(a)=b"),
        (r"\usepackage{physics}\[\dv{x}\qty(x)=\norm{\vb{y}}\]", r"\frac{d}{dx}(x)=\|\bm y\|"),
        (r"\iffalse\[a=z\]\fi\begin{figure}\[a=b\]\end{figure}", "a=b"),
    ],
)
def test_what_papers_write(read, source, plain):
    document = read(source)
    assert links(document) == links(read(rf"\[{plain}\]"))
    assert not document.warnings


@pytest.mark.parametrize("others", [r"$X^{t+1}$", r"$x_t$", r"$A^\top$"])
def test_a_t_above_stays_where_it_may_count(read, others):
    assert links(read(rf"\[X^tX=a\] {others}")) != links(read(r"\[X^\top X=a\]"))


def test_words_between_displays_break_a_chain(read):
    assert links(read(r"\[a=b\] The first term is \[\le c\]"))[1][1] == "an empty member"


def test_an_undecided_conditional_is_not_guessed(read):
    assert "\\ifdim" in links(read(r"\[a=\ifdim\x>1pt b\else c\fi\]"))[0][3]


def test_a_macro_may_wrap_a_long_text(read):
    document = read(r"\def\x{word }\def\new#1{#1}\new{" + r"\x " * 12_000 + r"\[a=b\]}")
    assert len(links(document)) == 1 and not document.warnings


def test_theorems_and_their_restatements(read):
    document = read(
        r"\declaretheorem[name=Assumption]{asm}\newtheorem{mine}{\bf Key Lemma}"
        r"\begin{asm}\end{asm}\begin{restatable}{mine}{again}\end{restatable}"
        r"\begin{mine}\end{mine}\again*\begin{proof}\end{proof}"
    )
    openings = [item for item in document.items if isinstance(item, Opening)]
    assert [each.kind for each in openings] == ["assumption", "theorem", "theorem", "proof"]
    labels = [
        item.text for item in document.items if isinstance(item, Mark) and item.kind == "label"
    ]
    assert list(openings[-1].references) == labels != []


def test_what_an_algorithm_tests_is_not_stated(read):
    document = read(
        r"\begin{algorithmic}[1]\WHILE{$g>0$}\STATE $x\gets y$\ENDWHILE\end{algorithmic}"
    )
    assert [chain.signs[0].text for chain in words_of(parts(document))] == ["\\leftarrow"]


PAPER = "Caf\xe9.\n\\begin{align}\na &= b % so\n\\\\ &\\le c\n\\end{align}\n"


@pytest.mark.parametrize(
    "saved",
    [
        PAPER.replace("\n", "\r\n").encode("utf-8-sig"),
        PAPER.replace("\n", "\r").encode(),
        PAPER.encode("latin-1"),
        PAPER.encode("utf-16"),
    ],
    ids=["crlf-bom", "cr", "latin-1", "utf-16"],
)
def test_a_file_as_editors_save_it(read, saved):
    assert read(saved).items == read(PAPER).items


EXPONENTIAL = r"\def\a{x}" + "".join(
    rf"\def\{new}{{\{old}\{old}\{old}\{old}}}"
    for old, new in zip("abcdefghijklmno", "bcdefghijklmnop", strict=True)
)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (r"\def\r{\r}\[x=\r\]\[x=\r\]", "without end"),
        (r"\def\r#1{\r{#1#1}}\[x=\r y\]", "without end"),
        (EXPONENTIAL + r"\[x=\p\]", "without end"),
        (r"\[x=\frac{1}{2\]", "do not balance"),
        (r"\[x=y}\]", "do not balance"),
        (r"\[x=\norm{y\]", "never closed"),
        (r"\begin{align}x=y\end{align*}", "never closed"),
        (r"\[x=y", "never closed"),
        (r"so $x and", "never closed"),
        (r"so $\frac{x$ and $y$", "do not balance"),
        (r"\begin{tabular}", "never closed"),
        (r"\input{gone}", "is missing"),
        (r"\input{../secret}", "outside"),
        (r"\input{" + "n" * 5000 + "}", "skipped"),
    ],
    ids=range(14),
)
def test_a_slip_costs_only_itself(read, bad, message):
    document = read(bad + "\n\\[a=b\\]")
    [(place, warning)] = document.warnings
    assert place.line == 1 and message in warning
    assert links(document)[-1] == links(read("\n\\[a=b\\]"))[0]


def test_a_link_out_of_the_folder_is_not_followed(read, tmp_path):
    (tmp_path / "other.tex").write_text(r"\[a=b\]")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "inside.tex").symlink_to(tmp_path / "other.tex")
    document = read(r"\input{inside}")
    assert not links(document) and "outside" in document.warnings[0][1]


def test_inputs_are_followed_but_not_in_a_cycle(read):
    assert len(links(read(r"\input one \include{one}", one=r"\[a=b\]"))) == 2
    with pytest.raises(BadInput, match=r"one\.tex:1: `main` inputs itself"):
        read(r"\input{one}", one=r"\input{main}")


@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("SOURCE_BYTES", "x" * 21),
        ("INPUTS", r"\input{one}" * 21),
        ("TOKENS", r"\def\x{xxxxx}" + r"\x" * 9),
        ("SEARCHED_TOKENS", r"\label{" + "x" * 21),
    ],
)
def test_a_paper_past_a_limit_is_refused(read, monkeypatch, limit, source):
    read(source, one="")
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(BadInput):
        read(source, one="")


@pytest.mark.parametrize(
    "opener", [r"\norm{x", r"\cite[x", r"\label{x", r"\begin{tabular}", r"\(x"]
)
def test_unclosed_openers_are_searched_from_once(read, monkeypatch, opener):
    monkeypatch.setattr(limits, "SEARCHED_TOKENS", 3000)
    assert read(opener * 300).warnings


PIECES = r"""
    { } { } [ ] ( ) $ $$ \[ \] \( \) ^ _ & \\ # #1 % = < > , . | \| ' - + / x d 1 2 é ² \le \not
    \frac \sqrt \left \right \sum \int \partial \nabla \arg \mathbf \mathbb \text \mathrm \over
    \label \tag \overset \underbrace \substack \quad \vdots \forall \norm \def \let \newcommand \m
    \NewDocumentCommand \ifx \else \fi \ifnum \csname \endcsname \expandafter \begin \end \input
    \begin{align} \end{align} \begin{cases} \end{cases} \begin{array} \end{array} \begin{proof}
""".split()  # noqa: SIM905


def test_any_source_gets_a_document_or_a_message(read):
    generator, count = random.Random(0), 0
    for _ in range(60):
        soups = (" ".join(generator.choices(PIECES, k=generator.randint(1, 9))) for _ in range(25))
        document = read("\n\n".join(f"\\[ a = {soup}\n\\]" for soup in soups))
        words_of(parts(document))
        count += len(links(document))
    assert count > 300
