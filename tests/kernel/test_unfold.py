"""The rule `unfold`."""

import pytest
from kernel.writing import SQUARE, accept, by, reject

GIVEN = SQUARE + "real x | integer N | let r(1) = 2 | let r(t + 1) = t*r(t) | "


def unfolding(term, meaning, assumed="1 = 1"):
    return by("unfold", f"{GIVEN}assume {assumed} | show {term} = {meaning}", term=term)


@pytest.mark.parametrize(
    "case",
    [
        ("r(1)", "2"),
        ("r(N + 1)", "N*r(N)", "N >= 1 and N > 0"),
        ("sum(k, k, 1, N)", "sum(k, k, 1, N - 1) + N", "N >= 1"),
        ("sum(1/0, k, 1, 0)", "0"),
        ("prod(k, k, 1, 0)", "1"),
        ("prod(k, k, 1, N)", "prod(k, k, 1, N - 1)*N", "N >= 1"),
        ("sum(k, k, N, N)", "sum(k, k, N, N - 1) + N"),
        ("sum(A, k, 1, 0)", "0"),
        ("r(2)", "1*r(1)"),
        ("if(x > 0, log(x), 7)", "log(x)", "x > 0"),
        ("if(x > 0, log(x), 7)", "7", "x <= 0"),
        ("prod(x - mu, mu, eig(A))", "det(x*I - A)"),
        ("sum(mu^2, mu, eig(A))", "trace(A*A)"),
    ],
)
def test_accepts(case):
    accept(unfolding(*case))


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (("r(0)", "2"), "past the start"),
        (("r(N + 1)", "N*r(N)"), "past the start"),
        (("r(x)", "(x - 1)*r(x - 1)", "x > 1"), "is an integer"),
        (("r(2)", "2*r(1)"), "what it shows"),
        (("sum(k, k, 1, N)", "sum(k, k, 1, N - 1) + N"), "whether the range is empty"),
        (("sum(1/k, k, 0, 0)", "0"), "to be defined"),
        (("sum(k, k, 1, oo)", "0"), "no definition"),
        (("sup(k, k, 1, 2)", "0"), "no definition"),
        (("sum(k, k, x, 0)", "0", "0 < x"), "is an integer"),
        (("sum(k, k, 1, 1)", "0"), "what it shows"),
        (("r(N)", "(N - 1)*r(N - 1)", "N >= 1"), "past the start"),
        (("recurrence(0, t, p, 1, 1/0, 2)", "0"), "to be defined"),
        (("if(1 > 0, 1/x, 2)", "1/x"), "to be defined"),
        (("if(x > 0, 1, 2)", "2"), "neither the condition"),
        (("if(A >= 0, 1, 2)", "2", "A != 0"), "neither the condition"),
        (("if(1 < 0 and 1/x > 0, 1, 2)", "2"), "to be defined"),
        (("sum(1, mu, eig(inv(A)))", "n"), "to be defined"),
        (("sum(mu/mu, mu, eig(A))", "n"), "to be defined"),
        (("sum(abs(mu), mu, eig(A))", "trace(A)"), "only a rational function"),
    ],
)
def test_rejects(case, reason):
    reject(unfolding(*case), reason)
