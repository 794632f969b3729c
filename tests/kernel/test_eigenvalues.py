"""The rule `eigenvalues`."""

import pytest
from kernel.writing import SQUARE, accept, by, reject


def over(relation, matrix="A"):
    formula = f"{relation} for lam in eig({matrix})"
    return by("eigenvalues", f"{SQUARE}real x | show {formula}", of=formula)


@pytest.mark.parametrize(
    "relation", ["abs(lam) >= 0", "re(lam)^2 >= 0", "lam*lam = lam^2", "im(lam + x) = im(lam)"]
)
def test_accepts(relation):
    accept(over(relation))


@pytest.mark.parametrize(
    "relation",
    [
        "lam^2 >= 0",
        "lam <= lam",
        "im(lam) = 0",
        "abs(lam) = abs(re(lam))",
        "lam/lam = 1",
        "im(lam + 1/x) = im(lam)",
        "re(lam + 1/x) = re(lam + 1/x)",
    ],
)
def test_rejects(relation):
    reject(over(relation), "neither the formula nor its real form")


def test_rejects_a_real_function_of_a_complex_eigenvalue():
    reject(over("exp(lam) > 0"), "not known for complex")


def test_rejects_an_undefined_matrix():
    reject(over("abs(lam) >= 0", "inv(A)"), "`inv` has not been shown to be defined")


def test_rejects_another_kind_of_formula():
    reject(by("eigenvalues", "show 1 = 1", of="1 = 1"), "must range over")
