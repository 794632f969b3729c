"""The terms that the rules of calculus build. Certificates depend on their exact form."""

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.derivatives import continuity_conditions, derivative

NAMES = statement("real x, y").names
X = NAMES.term("x")


@pytest.mark.parametrize(
    ("text", "slope"),
    [
        ("x", "1"),
        ("floor(y)", "0"),
        ("x + y + x", "1 + 1"),
        ("-x", "-1"),
        ("0*x", "0"),
        ("y*x", "y"),
        ("x*y", "y"),
        ("x*exp(x)", "exp(x) + x*exp(x)"),
        ("exp(x)*y", "exp(x)*y"),
        ("x/y", "1/y"),
        ("y/x", "-(y/x/x)"),
        ("exp(x)/x", "exp(x)*(1/x) - exp(x)/x/x"),
        ("inv(x)", "-inv(x)/x"),
        ("x^0", "0"),
        ("x^2", "2*x"),
        ("x^3", "3*x^2"),
        ("exp(x)^y", "y*exp(x)^(y + -1)*exp(x)"),
        ("y^x", "y^x*log(y)"),
        ("x^(y*x)", "x^(y*x)*(y*log(x) + y*x/x)"),
        ("sqrt(x)", "1/(2*sqrt(x))"),
        ("log(y*x)", "1/(y*x)*y"),
        ("abs(x)", "x/abs(x)"),
    ],
)
def test_derivatives(text, slope):
    assert derivative(NAMES.term(text), X) is NAMES.term(slope)


@pytest.mark.parametrize(
    "text", ["floor(x)", "0*max(x, y)", "if(x > 0, 1, 1)", "[x, 1]*[1; x]", "sum(x, k, 1, 2)"]
)
def test_what_has_no_derivative(text):
    with pytest.raises(Undecided, match="cannot be differentiated"):
        derivative(NAMES.term(text), X)


def test_only_a_varying_exponent_needs_a_positive_base():
    conditions = continuity_conditions(NAMES.term("x^y + (y + 1)^x + y*x"), X)
    assert conditions == [NAMES.formula("y + 1 > 0")]
