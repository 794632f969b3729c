"""The rule `congruence`."""

import pytest
from kernel.writing import SQUARE, accept, by, reject

EQUAL = "real x, y | sequence a, b | assume x = y | show "


@pytest.mark.parametrize(
    "text",
    [
        EQUAL + "exp(abs(x)) = exp(abs(y))",
        EQUAL + "if(x > 0, x, 1) = if(x > 0, y, 1)",
        EQUAL + "sum(k, k, 1, floor(x)) = sum(k, k, 1, floor(y))",
        SQUARE + "assume A = B | show det(A) = det(B)",
    ],
)
def test_accepts(text):
    accept(by("congruence", text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (EQUAL + "log(x) = log(y)", "to be defined"),
        (EQUAL + "exp(x) = abs(y)", "not one function"),
        (EQUAL + "0*log(x) = 0*log(x)", "to be defined"),
        ("real x, y | assume x = y | assume defined(log(x)) | show log(x) = log(y)", "defined"),
        ("real x, y | assume x = y | assume defined(log(y)) | show log(x) = log(y)", "defined"),
        (EQUAL + "x + 1 = y + 1 + 1", "not one function"),
        ("real x, y | assume x >= y | show exp(x) = exp(y)", "not one function"),
        (EQUAL + "sum(x, k, 1, 3) = sum(y, k, 1, 3)", "not one function"),
        (EQUAL + "max(x, 1) = max(y, 2)", "not one function"),
        (EQUAL + "if(x > 0, 1, 2) = if(y > 0, 1, 2)", "not one function"),
        (EQUAL + "sum(k, k, 1, oo) = sum(k, k, 1, 3)", "not one function"),
        (EQUAL + "exp(x) < exp(y)", "not one function"),
        (EQUAL + "a(1) = b(1)", "not one function"),
        (EQUAL + "if(x > 0, 1, 2) = if(x < 0, 1, 2)", "not one function"),
        (EQUAL + "sum(k, k, 1, 3) = sum(k^2, k, 1, 3)", "not one function"),
        ("dim n, k | show det(2*I(n)) = det(2*I(k))", "not one function"),
        ("show norm([1, 2; 3, 4]) = norm([1, 2, 3, 4])", "not one function"),
    ],
)
def test_rejects(text, reason):
    reject(by("congruence", text), reason)
