"""Formulas about eigenvalues, in terms of real matrices and numbers."""

from fractions import Fraction

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.binding import apply
from proofcheck.kernel.language.spectra import as_matrix_function, as_real_formula
from proofcheck.kernel.language.terms import number
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined

NAMES = statement("dim n | real x | integer N | matrix A : n x n").names
EIGENVECTOR = (
    " for vector v : n where A*u = a*u - b*v and A*v = b*u + a*v and u'*u + v'*v > 0"
    " for vector u : n for real b for real a"
)


@pytest.mark.parametrize(
    ("body", "function"),
    [
        ("mu", "A"),
        ("exp(x)", "exp(x)*I(n)"),
        ("x*mu", "x*A"),
        ("mu*x", "A*(x*I(n))"),
        ("mu*mu", "A*A"),
        ("x - mu", "x*I(n) - A"),
        ("inv(mu)", "inv(A)"),
        ("mu/(mu + x)", "A*inv(A + x*I(n))"),
        ("(-mu)^N", "(-A)^N"),
    ],
)
def test_a_rational_function_of_the_matrix(body, function):
    for binder, total in (("sum", "trace"), ("prod", "det")):
        term = NAMES.term(f"{binder}({body}, mu, eig(A))")
        assert as_matrix_function(term) is NAMES.term(f"{total}({function})")


@pytest.mark.parametrize(
    "body",
    ["abs(mu)", "mu^x", "mu^floor(re(mu))", "2^mu", "max(mu, 1)", "[mu, 1]*[1; mu]"],
)
def test_other_functions_are_refused(body):
    with pytest.raises(Undecided, match="only a rational function"):
        as_matrix_function(NAMES.term(f"sum({body}, mu, eig(A))"))


def real_form(relation):
    return as_real_formula(NAMES.formula(f"{relation} for z in eig(A)"))


@pytest.mark.parametrize(
    ("relation", "real"),
    [
        ("invertible(A)", "invertible(A)"),
        ("re(z) < x and im(z) != 1", "a < x and b != 1"),
        ("im(z + 1/x) = 0", "0*(a + 1/x) + (b + 0) = 0"),
        ("z = x", "a = x and b = 0"),
        ("x = z", "x = a and 0 = b"),
        ("z != -z", "(a - -a)^2 + (b - -b)^2 > 0"),
        ("z < x", "b = 0 and a < x"),
        ("x >= z", "b = 0 and x >= a"),
        ("z <= -z", "b = 0 and -b = 0 and a <= -a"),
        ("abs(z) < 1", "sqrt(a^2 + b^2) < 1"),
        ("[re(z), 1; 1, exp(im(z))] > 0", "[a, 1; 1, exp(b)] > 0"),
        ("re(z/x) = 1", "a*(1/x) - b*0 = 1"),
    ],
)
def test_the_real_form(relation, real):
    assert real_form(relation) is NAMES.formula(real + EIGENVECTOR)


def holds_at(relation, a, b):
    """The real form's conclusion at the eigenvalue a + ib."""
    formula = real_form(relation)
    vector = NAMES.term("zeros(n, 1)")
    for value in (number(a), number(b), vector, vector):
        formula = apply(formula.args[0], value).args[1]
    return Evaluator().holds(formula)


@pytest.mark.parametrize(
    "text",
    ["z*(z + 3)", "z/(z - 1)", "3/z", "z/4", "z**1", "z**2", "z**5", "z**-1", "z**-3", "1 - z"],
)
def test_parts_agree_with_complex_arithmetic(text):
    value = eval(text, {"z": 2 + 1j})
    real, imaginary = (Fraction(x).limit_denominator(1000) for x in (value.real, value.imag))
    term = text.replace("**", "^")
    assert holds_at(f"re({term}) = {real} and im({term}) = {imaginary}", 2, 1)


def test_the_highest_power():
    assert holds_at("z^100 = 1", 0, 1)


@pytest.mark.parametrize("term", ["re(1/z)", "im(1/z)", "im(z + 1/0)", "abs(z^-1)"])
def test_a_part_is_undefined_where_its_term_is(term):
    with pytest.raises(Undefined):
        holds_at(f"{term} = 0", 0, 0)


@pytest.mark.parametrize(
    ("relation", "reason"),
    [
        ("invertible(z)", "only comparisons"),
        ("sum(re(z), k, 1, 2) = 0", "further binder"),
        ("if(x > 0, re(z), 0) = 0", "further binder"),
        ("z*A = A", "complex arguments"),
        ("max(z, 2) = 2", "complex arguments"),
        ("z^0 = 1", "complex arguments"),
        ("z^(3/2) = 1", "complex arguments"),
        ("z^N = 1", "complex arguments"),
        ("2^z = 1", "complex arguments"),
        ("z^101 = 1", "complex arguments"),
        ("z^-101 = 1", "complex arguments"),
    ],
)
def test_what_has_no_real_form(relation, reason):
    with pytest.raises(Undecided, match=reason):
        real_form(relation)
