"""Other spellings of means, and slips in conditioning."""

import pytest

from proofcheck.claims.misreadings import misreadings
from proofcheck.claims.reader import read_text
from proofcheck.errors import BadInput

NOISE = "assume E(z(k + 1) | k) = 0 for k >= 0\nlet x(0) = 0\n"


def claim(text):
    return read_text(f"real c\nrandom real X\nrandom sequence z\n{text}")[0]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("claim a: 𝔼[[X; 𝔼(X)][1] | 0] >= ℙ(X > 0)", "E([X; E(X)][1] | 0) >= Pr(X > 0)"),
        ("real E\nclaim a: 𝔼[X] = E", "@E(X) = E"),
        ("let 𝔼(y) = y\nclaim a: 𝔼(X) = X", "𝔼(X) = X"),
        ("vector ℙ : 2\nclaim a: ℙ[1] = 0", "ℙ[1] = 0"),
    ],
)
def test_a_double_struck_letter_is_a_mean_unless_it_is_a_name(text, read):
    assert claim(text).shows == (read,)


def test_the_brackets_of_a_mean_must_match():
    with pytest.raises(BadInput, match=r"4:11: this `\[` is closed by"):
        claim("claim a: 𝔼[X) = 0")


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("P(X > 0) <= 1", "`P` is not declared; for a probability, write `Pr"),
        ("Var(X) >= 0", "`Var` is not declared; for a variance"),
        ("P >= 0", "`P` is not declared$"),
        ("E = 0", "`E` needs arguments in brackets$"),
    ],
)
def test_textbook_notation_is_told_its_spelling(show, message):
    with pytest.raises(BadInput, match=message):
        claim(f"claim a: {show}")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("claim a: E(c^2) = 0", "nothing under `E` is random"),
        ("let m(y) = E(c*y)\nclaim a: m(X) = E(X + c)", None),
        ("assume E(z(k) | k) = 0 for k >= 1\nclaim a: X = 0", "already known at that time"),
        ("assume E(z(k) | k - 1) = 0 for k >= 1\nclaim a: E(z(1) | 1) = z(1)", None),
        (NOISE + "let x(k + 1) = x(k) - z(k)\nclaim a: E(x(2)) = 0", "is `z(k + 1)`"),
        (NOISE + "let x(k + 1) = x(k) - z(k)*z(k + 1)\nclaim a: E(x(2)) = 0", None),
        ("integer j\nclaim a: first(z(j) > 0, k, 0, 5) = 0", "`j` stays fixed"),
    ],
)
def test_a_slip_gets_one_warning_and_what_was_meant_gets_none(text, warning):
    found = misreadings(claim(text).statement(), "refuted")
    assert [warning in line for line in found] == [True] * bool(warning)
