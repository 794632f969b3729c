"""Linear algebra on small matrices. Rows end with `;`, and `low:high` is an interval."""

from decimal import Decimal
from fractions import Fraction

import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.numerics.intervals import Interval, bounds
from proofcheck.kernel.numerics.matrices import LinearAlgebra, transposed, unit_matrix


def entry(text):
    return Interval(*map(Decimal, text.split(":"))) if ":" in text else Fraction(text)


def matrix(text):
    return [list(map(entry, row.split())) for row in text.split(";")]


@pytest.fixture
def numbers():
    return LinearAlgebra(10)


def test_arithmetic(numbers):
    a, b = matrix("1 2; 3 4"), matrix("0 1; 5 7")
    assert unit_matrix(2) == matrix("1 0; 0 1")
    assert transposed(matrix("1 2 3; 4 5 6")) == matrix("1 4; 2 5; 3 6")
    assert numbers.plus(a, b) == matrix("1 3; 8 11")
    assert numbers.minus(a, b) == matrix("1 1; -2 -3")
    assert numbers.scaled(Fraction(2), a) == matrix("2 4; 6 8")
    assert numbers.times(a, b) == matrix("10 15; 20 31")
    assert numbers.frobenius_norm(matrix("1 -2; 2 4")) == 5


@pytest.mark.parametrize("exponent", [0, 1, 2, 5, 6])
def test_powers(numbers, exponent):
    assert numbers.matrix_power(matrix("1 1; 0 1"), exponent) == matrix(f"1 {exponent}; 0 1")


@pytest.mark.parametrize(
    ("text", "determinant", "inverse"),
    [
        ("4", "4", "1/4"),
        ("3 1; 2 1", "1", "1 -1; -2 3"),
        ("1 2; 3 4", "-2", "-2 1; 3/2 -1/2"),
        ("0 0 2; 1 0 0; 0 -4 0", "-8", "0 1 0; 0 0 -1/4; 1/2 0 0"),
        ("-1 0; 0 1", "-1", "-1 0; 0 1"),
        ("1 0; -5:5 1", "1:1", "1:1 0; -5:5 1"),
        ("1 2; 2 4", "0", None),
        ("0 1; 0 1:2", "0", None),
    ],
)
def test_determinants_and_inverses(numbers, text, determinant, inverse):
    def ends(rows):
        return rows and [[tuple(bounds(x)) for x in row] for row in rows]

    found, inverted = numbers.determinant_and_inverse(matrix(text))
    assert ends([[found]]) == ends(matrix(determinant))
    assert ends(inverted) == ends(inverse and matrix(inverse))


def test_a_matrix_that_may_be_singular(numbers):
    with pytest.raises(Undecided):
        numbers.determinant_and_inverse(matrix("1 1; 1 1:2"))


@pytest.mark.parametrize(
    ("text", "semidefinite", "definite"),
    [
        ("2 1; 1 2", True, True),
        ("1/9 0; 0 1:2", True, True),
        ("1 1; 1 1", True, False),
        ("0 0; 0 1", True, False),
        ("0 0; 0 -1", False, False),
        ("0 1; 1 9", False, False),
        ("1 2; 2 3", False, False),
        ("2 1; 0 2", False, False),
        ("2 1 1; 1 2 1; 1 1 2", True, True),
        ("2 -1 -1; -1 2 -1; -1 -1 2", True, False),
        ("2 0 0; 0 2 1; 0 0 2", False, False),
        ("-1 0:1; 0:1 1", False, False),
    ],
)
def test_positivity(numbers, text, semidefinite, definite):
    assert numbers.is_positive(matrix(text)) is semidefinite
    assert numbers.is_positive(matrix(text), strict=True) is definite


@pytest.mark.parametrize("text", ["2 0:1; 0:1 2", "1 0; 0 -1:1"])
def test_intervals_that_hold_both_kinds_of_matrix(numbers, text):
    with pytest.raises(Undecided):
        numbers.is_positive(matrix(text))


@pytest.mark.parametrize(
    ("text", "norm"),
    [
        ("3e-9 4e-9", "5e-9"),
        ("3e-9; 4e-9", "5e-9"),
        ("0 0; 0 0", "0"),
        ("3 0; 0 -4", "4"),
        ("0 1/3; 1/4 0; 0 0", "1/3"),
        ("1 1; 1 1", "2"),
        ("1/997 0; 0 0.001", "1/997"),
    ],
)
def test_exact_norms(text, norm):
    assert LinearAlgebra(30).spectral_norm(matrix(text)) == Fraction(norm)


@pytest.mark.parametrize(
    ("text", "least", "most", "slack"),
    [
        ("1 1; 0 1", "1.6180339887", "1.6180339888", "1e-4"),
        ("1.00000001 0; 0 1/2", "1.00000001", "1.00000001", "1e-4"),
        ("0.99999999 0; 0 1/2", "0.99999999", "0.99999999", "1e-4"),
        ("0.1:0.1 0; 0 0.05", "0.1", "0.1", "1e-4"),
        ("3:4 0; 0 1", "3", "4", "1/2"),
        ("1e999 0; 0 1e999", "1e999", "1e999", "1e-4"),
        ("1e-999 0; 0 1e-999", "1e-999", "1e-999", "1e-4"),
    ],
)
def test_enclosed_norms(numbers, text, least, most, slack):
    low, high = map(Fraction, bounds(numbers.spectral_norm(matrix(text))))
    least, most, slack = map(Fraction, (least, most, slack))
    assert least * (1 - slack) <= low <= least and most <= high <= most * (1 + slack)


@pytest.mark.parametrize("scale", ["e1000", "e-1000"])
def test_an_extreme_norm_is_bounded_by_the_frobenius_norm(numbers, scale):
    assert numbers.spectral_norm(matrix(f"3{scale} 0; 0 4{scale}")) == entry(f"0:5{scale}")


def test_a_root_comes_from_the_nearest_guess_that_is_positive(numbers):
    guesses = ["2", "2 0", "2 0; 0 3; 0 0", "-2 0; 0 3", "1 0; 0 3", "2 0; 0 3", "3 0; 0 3"]
    root = numbers.square_root(matrix("4 0; 0 9"), list(map(matrix, guesses)))
    assert root == matrix("2 0; 0 3")
    with pytest.raises(Undecided, match="needs a guess"):
        numbers.square_root(matrix("4 0; 0 9"), list(map(matrix, guesses[:4])))


def test_a_guess_is_widened_by_the_root_of_its_defect(numbers):
    root = numbers.square_root(matrix("4.25 0; 0 9"), [matrix("2 0; 0 3")])
    assert root == matrix("1.5:2.5 -0.5:0.5; -0.5:0.5 2.5:3.5")
