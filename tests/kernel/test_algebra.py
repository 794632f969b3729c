"""The rule `algebra`."""

import pytest
from kernel.writing import SQUARE, accept, by, proof, reject, step


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("real x, y | show x^2 + y^2 >= 2*x*y", "(x - y)^2"),
        ("real x | show x^2 + 2 > 2*x", "(x - 1)^2 + 1"),
        ("real x | assume x != 1 | show (x^2 - 1)/(x - 1) = x + 1", "0"),
        ("real c, x | assume c != 0 and c*x = 0 | show x = 0", "(c*x)/c"),
        (SQUARE + "assume A*B = B*A | show A*A*B = B*A*A", "A*(A*B - B*A) + (A*B - B*A)*A"),
        (SQUARE + "show A'*A + B'*B >= A'*B + B'*A", "(A - B)'*(A - B)"),
        (SQUARE + "show invertible(I + A'*A + B - B)", "I + A'*A"),
        ("real x | assume x != 0 | show invertible(x + x - x)", "x"),
    ],
)
def test_accepts(text, form):
    accept(by("algebra", text, as_=form))


@pytest.mark.parametrize(
    ("text", "form", "reason"),
    [
        ("real c, x | assume c*x = 0 | show x = 0", "(c*x)/c", "quotient has not been shown"),
        ("real x | show (x^2 - 1)/(x - 1) = x + 1", "0", "quotient has not been shown"),
        ("real x | show x = 0", "x", "does not show the relation"),
        ("real x, y | show x^2 + y^2 > 2*x*y", "(x - y)^2", "does not show the relation"),
        ("real x, y | show x^2 + y^2 <= 2*x*y", "(x - y)^2", "same polynomial"),
        ("real x | assume x > 0 | show 1/x >= 1", "1", "same polynomial"),
        (SQUARE + "show (A + B)^2 = A^2 + 2*A*B + B^2", "0*A", "same polynomial"),
        (SQUARE + "show (A*B)' = A'*B'", "0*A", "same polynomial"),
        (SQUARE + "show det(A + B) = det(A) + det(B)", "0", "same polynomial"),
        (SQUARE + "show inv(A) - inv(A) = 0", "0*A", "`inv` has not been shown"),
        (SQUARE + "show A*A >= 0", "A^2", "does not show the relation"),
        (SQUARE + "show A = A", "0", "cannot add"),
        ("dim n | vector u, v : n | show u*v' = v*u'", "zeros(n, n)", "same polynomial"),
        ("show 1 = 1 and 1 = 2", "0", "one comparison"),
        (SQUARE + "show invertible(A'*A)", "A'*A", "does not show the relation"),
        (SQUARE + "show invertible(A)", "I(n)", "same polynomial"),
    ],
)
def test_rejects(text, form, reason):
    reject(by("algebra", text, as_=form), reason)


def test_blocks_are_compared_one_by_one():
    accept(by("algebra", SQUARE + "show [A, B; 0, I]*[I; A] = [A + B*A; A]"))
    reject(by("algebra", SQUARE + "show [A, B; 0, I]*[I; A] = [A; A + B*A]"), "same polynomial")


def test_a_step_cannot_use_its_own_gap():
    reject(proof("real x | show x = 0", step("algebra", "x = 0", as_="@1")), "not declared")


def test_an_explicit_determinant_is_multiplied_out():
    text = "real a, b | show det([a, 1, 0; 1, b, 2; 0, 3, 1]) = %s"
    accept(by("algebra", text % "a*b - 6*a - 1"))
    reject(by("algebra", text % "a*b + 6*a - 1"), "same polynomial")
    blockwise = SQUARE + "show det([A, B; B, A]) = det(A)^2 - det(B)^2"
    reject(by("algebra", blockwise), "same polynomial")
