"""The conditions under which each function is defined."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.language.domains import necessary, sufficient
from proofcheck.kernel.language.terms import make

NAMES = statement(
    "dim n | real x, y | integer N | sequence a | matrix A : n x n | vector u : n"
).names
EACH = "defined(1/k) for integer k where x <= k <= y"
WHOLE = ["floor(x) = x", "floor(y) = y"]


def formulas(texts):
    return list(map(NAMES.formula, texts))


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("y/x", ["x != 0"]),
        ("A/x", ["x != 0"]),
        ("inv(x)", ["x != 0"]),
        ("inv(A)", ["invertible(A)"]),
        ("log(x)", ["x > 0"]),
        ("sqrt(x)", ["x >= 0"]),
        ("sqrt(A)", ["A >= 0"]),
        ("factorial(x)", ["floor(x) = x", "x >= 0"]),
        ("factorial(N)", ["N >= 0"]),
        ("a(x)", ["floor(x) = x"]),
        ("a(N)", []),
        ("x^2", []),
        ("x^0", []),
        ("x^-1", ["x != 0"]),
        ("A^-1", ["invertible(A)"]),
        ("x^(1/3)", ["x >= 0"]),
        ("x^(-1/3)", ["x > 0"]),
        ("sum(1/k, k, x, y)", [*WHOLE, EACH]),
        ("prod(1/k, k, x, y)", [*WHOLE, EACH]),
        ("sup(1/k, k, x, y)", [*WHOLE, "x <= y", EACH]),
        ("inf(1/k, k, x, y)", [*WHOLE, "x <= y", EACH]),
        ("exp(x)", []),
        ("det(A)", []),
    ],
)
def test_conditions_that_are_both_necessary_and_sufficient(text, conditions):
    assert necessary(NAMES.term(text)) == formulas(conditions)
    assert sufficient(NAMES.term(text)) == [formulas(conditions)]


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        (
            "x^y",
            [["x > 0"], ["x >= 0", "y >= 0"], [WHOLE[1], "y >= 0"], [WHOLE[1], "x != 0"]],
        ),
        ("A^N", [["N >= 0"], ["invertible(A)"]]),
        ("sum(1/mu, mu, eig(A))", [["defined(trace(1*I(n)*inv(A)))"]]),
        ("prod(mu, mu, eig(A))", [["defined(det(A))"]]),
        ("limit(1/k, k)", []),
        ("integral(t, t, 0, 1)", []),
        ("root(t, t, -1, 1)", []),
        ("sum(0, k, 1, oo)", []),
        ("inf(0, k, 1, oo)", []),
    ],
)
def test_conditions_that_are_only_sufficient(text, ways):
    assert necessary(NAMES.term(text)) == []
    assert sufficient(NAMES.term(text)) == list(map(formulas, ways))


@pytest.mark.parametrize("part", ["re", "im"])
def test_nothing_makes_the_part_of_an_eigenvalue_defined(part):
    assert sufficient(make(part, NAMES.term("x"))) == []


def test_each_step_of_a_recurrence_must_be_defined_from_any_value():
    term = NAMES.term("recurrence(p/t, t, p, x, u, y)")
    index = [*WHOLE, "y >= x"]
    steps = "defined(p/t) for vector p : n for integer t where x <= t <= y + -1"
    assert necessary(term) == formulas(index)
    assert sufficient(term) == [formulas([*index, steps])]
