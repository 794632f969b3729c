"""The rule `monotone`, and the derivatives that it takes."""

from fractions import Fraction

import pytest
import sympy
from kernel.writing import accept, by, reject, statement

from proofcheck.kernel.language.binding import apply
from proofcheck.kernel.language.derivatives import derivative
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.language.terms import variable
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.rules.analysis import monotone_premises

ENDS = "real a, b | assume a <= b | "


def rising(text, function, low="a", high="b"):
    return by("monotone", text, function=f"x -> {function}", low=low, high=high)


def test_accepts():
    accept(rising(ENDS + "show exp(a) <= exp(b)", "exp(x)"))
    accept(rising("real a, b | assume a < b | show exp(a) < exp(b)", "exp(x)"))
    accept(rising("real a, b | assume a < b | show exp(b) > exp(a)", "exp(x)"))


def test_the_derivative_is_needed_only_inside():
    accept(rising("real b | assume b >= 0 | show sqrt(0) <= sqrt(b)", "sqrt(x)", low="0"))


@pytest.mark.parametrize(
    ("text", "function", "reason"),
    [
        ("real a, b | show exp(a) <= exp(b)", "exp(x)", "order of the ends"),
        (ENDS + "show exp(a) < exp(b)", "exp(x)", "order of the ends"),
        (ENDS + "show exp(b) <= exp(a)", "exp(x)", "what it shows"),
        (ENDS + "show exp(-a) <= exp(-b)", "exp(-x)", "sign of the derivative"),
        ("real a, b | assume a < b | show 0*a < 0*b", "0*x", "sign of the derivative"),
        (ENDS + "assume a*b != 0 | show -1/a <= -1/b", "-1/x", "continuous"),
        (ENDS + "show -floor(a) <= -floor(b)", "-floor(x)", "cannot be differentiated"),
        (ENDS + "show a <= b", "if(x < 0, 1, 0)", "cannot be differentiated"),
        (ENDS + "show a <= b", "[x; x]", "scalar function"),
    ],
)
def test_rejects(text, function, reason):
    reject(rising(text, function), reason)


@pytest.mark.parametrize(("strict", "less", "more"), [(False, "<=", ">="), (True, "<", ">")])
def test_the_premises(strict, less, more):
    names = statement("real a, b, c").names
    function = names.function("x -> c^x", "real")
    premises = monotone_premises(function, names.term("a"), names.term("b"), strict)
    assert list(premises.values()) == [
        names.formula(f"a {less} b"),
        names.formula("defined(c^x) and c > 0 for real x where a <= x <= b"),
        names.formula(f"c^x*log(c) {more} 0 for real x where a < x < b"),
    ]


def test_a_weak_order_does_not_give_a_strict_one():
    shows = "exp(a) < exp(b) and 1 = 1"
    reject(rising(f"{ENDS}show {shows}", "exp(x)"), "what it shows")


@pytest.mark.parametrize(("low", "high"), [("[1; 1]", "1"), ("1", "[1; 1]")])
def test_the_ends_are_scalars(low, high):
    reject(rising("show 1 <= 1", "x", low, high), "scalar function")


def test_rejects_a_jump_at_an_end():
    reject(rising("show 0^0 <= 0^1", "0^x", low="0", high="1"), "continuous")


X = sympy.Symbol("x", positive=True)


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("x^3 - 2*x^2 + x^1 + x^0", X**3 - 2 * X**2 + X + 1),
        ("(1 + x)/(2 + x^2) - inv(x)", (1 + X) / (2 + X**2) - 1 / X),
        ("sqrt(1 + x)*exp(-x)", sympy.sqrt(1 + X) * sympy.exp(-X)),
        ("log(3*x)^(-5/2)", sympy.log(3 * X) ** sympy.Rational(-5, 2)),
        ("(1 + x)^(2*x) + 2^x", (1 + X) ** (2 * X) + 2**X),
        ("abs(x - 2)", 2 - X),
    ],
)
def test_derivatives_agree_with_sympy(text, expression):
    x = variable("x")
    slope = derivative(apply(Names().function(f"x -> {text}", "real"), x), x)
    low, _ = bounds(Evaluator(known={x: [[Fraction(3, 4)]]}).number(slope))
    expected = expression.diff(X).subs(X, sympy.Rational(3, 4))
    assert float(low) == pytest.approx(float(expected), rel=1e-12)
