"""The rule `domain`."""

import pytest
from kernel.writing import SQUARE, accept, by, reject

ZERO, RANDOM = "root(y^3 - 2, y, 0, 2)", "root(y - X, y, 0, 2)"


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("real x | assume log(x) <= 1 | show x > 0", "log(x)"),
        ("real x | assume 1/x = 2 | show x != 0", "1/x"),
        ("real x | assume x^(-1/3) = 2 | show x > 0", "x^(-1/3)"),
        (f"assume {ZERO} > 1 | show {ZERO}^3 = 2", ZERO),
        (SQUARE + "assume inv(A) = B | show invertible(A)", "inv(A)"),
        (SQUARE + "assume sqrt(A) = B | show A >= 0", "sqrt(A)"),
    ],
)
def test_accepts(text, term):
    accept(by("domain", text, term=term))


@pytest.mark.parametrize(
    ("text", "term", "reason"),
    [
        ("real x | show x > 0", "log(x)", "`log` has not been shown to be defined"),
        ("real x | assume sqrt(x) <= 1 | show x > 0", "sqrt(x)", "what it shows"),
        ("real x, y | assume x^y = 1 | show x >= 0", "x^y", "what it shows"),
        ("real x | assume x^-2 = 1 | show x > 0", "x^-2", "what it shows"),
        ("real x | assume if(x > 0, log(x), 0) = 0 | show x > 0", "log(x)", "to be defined"),
        (f"show {ZERO}^3 = 2", ZERO, "to be defined"),
        (f"assume {ZERO} > 1 | show {ZERO}^3 = 3", ZERO, "what it shows"),
        (f"random real X | assume {RANDOM} > 1 | show {RANDOM} = X", RANDOM, "what it shows"),
        ("integer N | assume sum(k, k, 1, N) = 0 | show 1 <= N", "sum(k, k, 1, N)", "it shows"),
    ],
)
def test_rejects(text, term, reason):
    reject(by("domain", text, term=term), reason)
