"""`try`: a counterexample from values that the author gives."""

import pytest

from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput
from proofcheck.provers.decide import decide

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
    result = decide(claim("assume a > 0", "show a + b^2 > 0", f"try {hint}"), 10)
    assert result.verdict == "proved"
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
