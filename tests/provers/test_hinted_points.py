"""`try`: a counterexample, or an instance of the hypotheses, from values that the author gives."""

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput
from proofcheck.provers.decide import decide
from proofcheck.provers.hinted_points import hinted_example
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Search
from proofcheck.provers.work import MILLION, within

HEAD = "dim n\nreal a, b\ninteger T\nvector x : n\nsequence s\nclaim c:\n"


def claim(*lines):
    return read_text(HEAD + "".join(f"    {line}\n" for line in lines))[0]


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["show T^3 != 123457^3 + a", "try T = 123457"], {"T": "123457", "a": "0"}),
        (["show a != 77*b + 5", "assume b > 3", "try a = 77*b + 5"], {}),
        (["show x'*x != 169", "try x = [5; 12], n = 2"], {"n": "2", "x": "[5; 12]"}),
        (["show s(T) != 900", "try s(k) = k^2, T = 30"], {"s": "k -> k^2"}),
    ],
)
def test_the_search_completes_a_hint(lines, values):
    result = decide(claim(*lines), 10)
    assert result.verdict == "refuted" and not result.failed_hints
    assert values.items() <= result.certificate["evidence"]["point"].items()
    assert not any(line.startswith("try") for line in result.certificate["statement"])


@pytest.mark.parametrize(
    ("hint", "reason"),
    [
        ("a = -1", "the hypothesis a > 0 fails there"),
        ("a = 1, b = 2", "the conclusion holds there"),
        ("a = 1/0", "the value of `a` is undefined"),
    ],
)
def test_a_hint_that_refutes_nothing_says_why(hint, reason):
    result = decide(claim("assume a > 0", "show a + b^2 > 1", f"try {hint}"), 10)
    assert result.verdict == "refuted"
    assert [h.text for h in result.failed_hints] == [
        f"<text>:9: `try {hint}` refutes nothing: {reason}"
    ]


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("", "write `try x = EXPR"),
        ("z = 1", ":8:9: `z` is no variable"),
        ("a = 1, a = 2", ":8:16: `a` is given twice"),
        ("T = 1/2", "must be an integer"),
        ("x = [1; 2]", "give `n` too"),
        ("n = n", "must be a number"),
        ("s = 1", r"write `s\(k\) = `"),
        ("a = b, b = 1", "must come first"),
        ("a = s(1)", "has no value"),
        ("a = 1 + q", ":8:17: `q` is not declared"),
    ],
)
def test_a_bad_hint_is_refused_with_its_place(hint, message):
    with pytest.raises(BadInput, match=message):
        claim("show a > 0", f"try {hint}")


DESCENT = """
dim n
real L
integer T
vector x0, xs : n
function f : n, convex, smooth(L)
assume L > 0 and T >= 1 and minimizer(xs, f)
let x(0) = x0
let x(k + 1) = x(k) - 3*grad(f, x(k))/L
claim c: f(x(T)) <= f(x0)
    try %s
"""


@pytest.mark.parametrize(
    ("hint", "formula"),
    [
        ("L = 1, T = 3, n = 1, f(y) = y^2/2", "x -> x^2/2"),
        ("n = 1, f(y) = (y - 3)^2/2", "x -> (x - 3)^2/2"),
        ("L = 2, n = 2, f(y) = y'*[1, 0; 0, 2]*y/2, xs = 0", "x -> x'*[1, 0; 0, 2]*x/2"),
    ],
)
def test_a_hinted_function_is_shown_to_be_of_its_class(hint, formula):
    result = decide(read_text(DESCENT % hint)[0], 30)
    assert result.verdict == "refuted" and not result.failed_hints
    assert result.certificate["evidence"]["point"]["f"] == formula


def test_a_hinted_function_outside_its_class_gets_a_warning():
    (failure,) = decide(read_text(DESCENT % "L = 1, n = 1, f(y) = y^2")[0], 30).failed_hints
    assert failure.text.endswith("the hypothesis smooth(f, L) fails there")


def test_a_hint_may_give_every_random_sequence():
    lines = "random sequence g", "assume E(g(k + 1) | k) = a*k for k >= 0", "show E(g(T)^2) > b^2"
    result = decide(claim(*lines, "try g(k) = 0"), 10)
    assert result.verdict == "refuted" and not result.failed_hints


THREE_POINTS = (
    "random sequence z",
    "assume independent(z) and a > 1",
    "assume Pr(z(k) = a) = 1/(2*a^2) and Pr(z(k) = 0) = 1 - 1/a^2 for k >= 1",
)
ORACLE = (
    "function f : n, smooth(a)",
    "random sequence z : n",
    "let y(0) = x",
    "let y(k + 1) = y(k) - s(k + 1)*(grad(f, y(k)) + z(k + 1))",
    "assume s(k) > 0 for k >= 1",
    "assume E(z(k + 1) | k) = 0 and E(norm(z(k + 1))^2 | k) <= b for k >= 0",
)
LAW = "(-2: 1/8, 0: 3/4, 2: 1/8)"


@pytest.mark.parametrize(
    ("lines", "hint", "values"),
    [
        (["assume T^3 = 123457^3 and a > T"], "T = 123457", {"T": "123457"}),
        (["assume s(k)^2*k = 1 for k >= 1"], "s(k) = 1/sqrt(k)", {"s": "k -> 1/sqrt(k)"}),
        (ORACLE[:1], "n = 1, f(y) = 3*y^2", {"f": "x -> 3*x^2"}),
        (["random sequence z", "assume E(z(1)) = 2"], "z(k) = 2*k", {"z": "k -> 2*k"}),
        (THREE_POINTS, f"a = 2, z ~ {LAW}", {"a": "2"}),
        (["random sequence z", "assume E(z(k)^2) = O(1/k) as k -> oo"], "u ~ (-1, 1)", {}),
        (["random real X", "assume E(X^2) = 2"], "X ~ (sqrt(2), -sqrt(2))", {}),
        (ORACLE, "n = 1, b = 4, f(y) = y^2, s(k) = 1/k, u ~ (-1, 1), z(k) = 2*u(k)", {"b": "4"}),
        (ORACLE, "n = 2, b = 2, z ~ ([1; 0], [0; 1], [-1; -1])", {"n": "2"}),
    ],
)
def test_a_hint_under_a_proved_claim_is_its_example(lines, hint, values):
    result = decide(claim(*lines, "show b^2 >= 0", f"try {hint}"), 30)
    assert result.verdict == "proved" and not result.failed_hints
    assert values.items() <= result.certificate["evidence"]["example"]["point"].items()


@pytest.mark.parametrize(
    ("lines", "hint", "reason"),
    [
        (["assume a > 0"], "a = -1", "a > 0 fails there"),
        (
            ["random real X", "assume E(X) > 0"],
            "u ~ (0, 2), X = 1/(u(1) - 1)^2",
            "shown to be defined",
        ),
        (["random sequence z", "assume E(z(k)) = 0 for k >= 1"], "z ~ (0, 1)", "1 fails there"),
        (
            ["random sequence z", "assume z(1) >= 0"],
            "u ~ (0, 1), z(k) = u(k + 1)",
            "known at their times",
        ),
    ],
)
def test_a_hint_that_gives_no_instance_says_why(lines, hint, reason):
    (failure,) = decide(claim(*lines, "show b^2 >= 0", f"try {hint}"), 30).failed_hints
    assert "gives no instance of the hypotheses: " in failure.text and reason in failure.text


@pytest.mark.parametrize(
    ("hypothesis", "values"),
    [
        ("g(k + 1) = entries(max(g(k)[j], x[j]), j, n) for k >= 0", "n = 1, g(k) = 2, x = 1"),
        ("E(z(k)^2) = O(k^(-3/4)) as k -> oo", "z(k) = 0"),
        ("Pr(abs(sum(z(j), j, 1, k)) > e) = o(1) as k -> oo for real e where e > 0", "z(k) = 0"),
    ],
)
def test_a_path_at_rest_is_an_instance(hypothesis, values):
    declared = "random sequence z" if "z" in values else "sequence g : n"
    hinted = claim(declared, f"assume {hypothesis}", "show b^2 >= 0", f"try {values}")
    assert within(6 * MILLION, lambda: hinted_example(hinted, Search(METHODS), {}))


def test_a_draw_refutes():
    result = decide(claim(*THREE_POINTS, "show E(z(1)^2*z(3)^4) < 4", f"try a = 2, z ~ {LAW}"), 30)
    assert result.verdict == "refuted" and not result.failed_hints


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("z ~ 1", "write `u ~"),
        ("z ~ (1)", "from 2 to 8 values"),
        ("z ~ (1: 1/2, 2)", "for every value"),
        ("z ~ (1: 1/2, 2: 1/3)", "add up to 1"),
        ("z ~ (1: a, 2: 1 - a)", ":9:17: a probability must be"),
        ("z ~ (1, [1; 2])", "one shape"),
        ("z ~ (1, q)", ":9:17: `q` is not declared"),
        ("a ~ (0, 1)", "`a` is not random"),
        ("u ~ (0, 1), a = u(1)", "`a` is not random"),
        ("u ~ (0, 1), z ~ (0, 1)", "one draw"),
    ],
)
def test_a_bad_draw_is_refused_with_its_place(hint, message):
    with pytest.raises(BadInput, match=message):
        claim("random sequence z", "show a > 0", f"try {hint}")
