"""Mathematics to trees and chains."""

import pytest

from proofcheck.reading.formulas.statements import Chain, display_pieces
from proofcheck.reading.tex.document import Display, Reference, Sentence, read_document


@pytest.fixture
def chains(tmp_path):
    def of(formula):
        path = tmp_path / "paper.tex"
        path.write_text(f"\\begin{{align}}{formula}\\end{{align}}", "utf-8")
        [sentence] = [item for item in read_document(path).items if isinstance(item, Sentence)]
        [display] = [part for part in sentence.parts if isinstance(part, Display)]
        return [piece for piece in display_pieces(display) if isinstance(piece, Chain)]

    return of


def shape(chains):
    return [([m.tree or m.fault for m in c.members], [s.text for s in c.signs]) for c in chains]


SAME = [
    (r"\mathop{{}\mathbb{E}}_{t}[x]", r"\mathbb{E}_t[x]"),
    (r"Pr\left[x > 1\right] + Var(x)", r"\Pr[x > 1] + \operatorname{Var}(x)"),
    (r"||x||^2 + |a||b|", r"\lVert x\rVert^2 + \lvert a\rvert \lvert b\rvert"),
    (r"\Bigl\| x \Bigr\| \big| a \big|", r"\|x\| |a|"),
    (r"c = <x, y> + 2 <y, z>", r"c = \langle x, y\rangle + 2\langle y, z\rangle"),
    (r"0 < a, b > -1", r"0 < a \quad b > -1"),
    ("‖𝐱‖² ≤ η⟨∇f(x₀), y⟩ − 1", r"\|\bm x\|^2 \le \eta\langle\nabla f(x_0), y\rangle - 1"),
    (r"a \overset{\eqref{why}}&\le b", r"a \le b"),
    (r"\mathop{{}Var}\left[X\right] = b", r"\operatorname{Var}[X] = b"),
    (r"a \overset{(a)}{\le} \underbrace{(b + c)}_{= T_1} d", r"a \le (b + c) d"),
    (r"a \stackrel{\text{def}}{=} b", "a := b"),
    (r"a {\color{red} \le b} <= c", r"a \le b \le c"),
    (r"A \approx_{\epsilon} B", r"A \approx B"),
    (
        r"{\bf x} + \textbf{y} + {\cal F} + {\rm tr}(A)",
        r"\bm x + \bm y + \mathcal F + \mathrm{tr}(A)",
    ),
    (r"\int_0^1 t + 1 \,\mathrm{d}t - c", r"\int_0^1 (t + 1) dt - c"),
    (r"L/2 \|x\|^2", r"\frac{L}{2} \|x\|^2"),
    (r"{a \over b}", r"\frac ab"),
    (r"\mathbb{E}\left[x \left| y \right.\right]", r"\mathbb{E}[x \mid y]"),
    (r"\underset{x}{\arg\min} f(x)", r"\operatorname*{arg\,min}_x f(x)"),
    (r"a &= b \\ &\quad + c \le d", r"a = b + c \le d"),
    (r"a &= b \\ &\quad - c \le d", r"a = b - c \le d"),
    (r"a &= b \\ -c &= d", r"a = b, -c = d"),
    (r"a &= b - \\ &- c", "a = b - c"),
    (r"a &= \left(b \right. \\ &\left. + c\right)", "a = (b + c)"),
    (r"a &= b, \quad \text{by convexity} \\ &= c && (\text{Jensen})", "a = b = c"),
    (r"a &= b \quad \text{as } u \le v \\ &= c", r"a = b = c, u \le v"),
    (r"a &= b & c &= d \\ &= e & &= f", "a = b = e, c = d = f"),
    (r"a &= b \intertext{and so, by symmetry,} &= c", "a = b = c"),
    (r"\begin{split} a &= b \\ &\le c \end{split}", r"a = b \le c"),
    (r"\left\{\begin{array}{l} a = b \\ c = d \end{array}\right.", "a = b, c = d"),
    (r"a &= x^* \\ c &= d", "a = x^*, c = d"),
    (r"\mathbf{Ax} + \mathbf{x^T y}", r"\bm A \bm x + \bm x^T \bm y"),
    (r"1{,}000 + \underbrace{a - b}_\text{gap}", "1000 + a - b"),
    (r"a &= b \quad \|x\| \\ &= c \quad (i)", r"a = b \|x\| = c, (i)"),
    (r"a \le b \quad (k \ge 1)", r"a \le b \quad \forall k \ge 1"),
    ("a % = z\n = b", "a = b"),
]


@pytest.mark.parametrize(("written", "plain"), SAME)
def test_spellings_of_one_formula_agree(chains, written, plain):
    found = chains(written)
    assert all(member.tree for chain in found for member in chain.members)
    assert shape(found) == shape(chains(plain))


@pytest.mark.parametrize(
    "formula", [r"a \overset{d}{=} b", r"a \preceq_K b", r"a \not\leq b", r"a \overset{?}{=} b"]
)
def test_a_qualified_sign_is_not_the_plain_one(chains, formula):
    [chain] = chains(formula)
    assert [sign.text in ("=", "\\preceq", "\\leq") for sign in chain.signs] == [False]


def tree(chains, formula):
    [chain] = chains(formula)
    return chain.members[-1].tree


def test_derivatives(chains):
    expected = tree(chains, r"\partial_x (x^2)")
    assert tree(chains, r"\frac{d}{dx} (x^2)") == expected
    assert tree(chains, r"\frac{\partial (x^2)}{\partial x}") == expected
    assert tree(chains, r"\frac{d^2}{dx^2} (x)") == tree(chains, r"\partial_x^2 (x)")
    assert tree(chains, r"\frac{df}{dx}(y)").op == "other"
    assert tree(chains, r"\frac{d}{d + 1}").data == "frac"


def test_infinity_is_a_limit_but_names_a_symbol(chains):
    assert tree(chains, r"\sum_{k=0}^\infty a").args[0].args[1].data == "\\infty"
    assert tree(chains, r"x_\infty").op == "symbol"


def test_cases(chains):
    cases = tree(
        chains, r"a = \begin{cases} 1, & \text{if } x > 0, \\ 0 & \text{otherwise.}\end{cases}"
    )
    assert [part.op for part in cases.args] == ["number", "relation", "number", "other"]


def test_different_words_make_different_parts(chains):
    first, second = (tree(chains, rf"\Pr[x \text{{ is {word}}}]") for word in ("odd", "even"))
    assert first and second and first != second


def test_signs_labels_and_reasons_keep_their_rows(chains):
    [chain] = chains("a &= b \\label{one} \\\\\n &\\overset{\\eqref{why}}{\\le} c\n \\label{two}")
    assert [sign.place.line for sign in chain.signs] == [1, 2]
    assert chain.row_labels == (("one",), ("two",))
    assert chain.row_remarks == ((), (Reference("why"),))


def test_a_label_names_the_equation_and_not_its_condition(chains):
    assert [c.labels for c in chains(r"a = b, \quad k \ge 0 \label{one}")] == [("one",), ()]


def test_dots_between_rows_add_no_sign_and_join_nothing(chains):
    first, second = chains(r"a &\le b \\ &\vdots \\ &\le c")
    assert len(first.signs) == len(second.signs) == 1
    assert "dots" in second.members[0].fault


@pytest.mark.parametrize(
    "deep",
    [
        "{" * 2000 + "x" + "}" * 2000,
        "(" * 2000 + "x" + ")" * 2000,
        "\\nabla" * 2000 + " x",
        "x" + "/x" * 2000,
        ("\\sqrt{" + "(" * 30) * 30 + "x" + (")" * 30 + "}") * 30,
    ],
    ids=["braces", "brackets", "operators", "quotients", "both"],
)
def test_deep_nesting_gets_a_message(chains, deep):
    [chain] = chains(f"a = {deep}")
    assert "nests at most" in chain.members[1].fault


def test_a_mean_ends_at_the_next_mean(chains):
    factors = tree(chains, r"\mathbb{E}\|x\|^2 \mathbb{E}\|y\|^2").args
    assert [factor.op for factor in factors] == ["apply", "apply"]


@pytest.mark.parametrize("formula", [r"-\underbrace{a + b}_c", r"\underbrace{a + b}_c d"])
def test_a_brace_that_may_be_a_bracket_is_not_guessed(chains, formula):
    assert tree(chains, formula) is None
