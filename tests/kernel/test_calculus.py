"""Terms as functions of one variable, as models near x = 20 and as expansions from 16 on."""

from fractions import Fraction
from math import exp, factorial, log, pi, sqrt

import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.binding import apply, fresh
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.calculus import Calculus, dot, mirrored, plus
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.expansions import Tail
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.numerics.models import Model

X = fresh("integer")


def term(text):
    return apply(Names().function(f"x -> {text}", "integer"), X)


def near_20():
    """x is 20 + u."""
    evaluator = Evaluator(20)
    return Calculus(evaluator, X, Model.variable(evaluator.numbers, 8, Fraction(19), Fraction(21)))


def on_tail(digits=20):
    evaluator = Evaluator(digits)
    return Calculus(evaluator, X, Tail(evaluator.numbers, Fraction(16), 2).variable)


def floats(model):
    """The coefficients, then the error."""
    return [float(c * Fraction(10) ** model.exponent) for c in (*model.coefficients, model.error)]


def ends(value):
    return tuple(map(float, bounds(value)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 - x + x/4", [-12, -0.75, 0]),
        ("(x - 20)^2", [0, 0, 1, 0]),
        ("(x - 20)^1", [0, 1, 0]),
        ("(x - 20)^0", [1, 0]),
        ("(x - 20)^256", [1]),
        ("(x - x)^0", [1, 0]),
        ("(x - x)^257", [0]),
        ("(x - x)^(1/2)", [0]),
        ("(x - x)^x", [0]),
        ("(x - x - 2)^(-1)", [-0.5, 0]),
        ("(x - x - 2)^(-2)", [0.25, 0]),
        ("(x - x - 1)^257", [-1, 0]),
        ("abs(x)", [20, 1, 0]),
        ("abs(-x)", [20, 1, 0]),
        ("norm(-x)", [20, 1, 0]),
        ("abs(2*x - 39)", [3]),
        ("min(x, 30)", [20, 1, 0]),
        ("min(30, x)", [20, 1, 0]),
        ("max(x, 30)", [30, 0]),
        ("max(30, x)", [30, 0]),
        ("max(x, 20)", [20, 0.5, 0.5]),
        ("floor(x/2)", [9.5, 0.5, 0.5]),
        ("if(x < 20, 3, 7)", [5, 2]),
        ("if(x > 1, x, 1/0)", [20, 1, 0]),
        ("if(x < 1, 1/0, x)", [20, 1, 0]),
        ("trace([x, 1; 2, 3*x])", [80, 4, 0]),
        ("[x, 1]*[2; 3]", [43, 2, 0]),
        ("[exp(x - x), 1]*[2; 3]", [5, 0]),
        ("0*exp(x)", [0]),
        ("exp(x)*0*(-1)^x", [0]),
        ("(x - x)/2^x", [0]),
        ("0*exp(10^30*x)", [0]),
        ("3*(-1)^x", [3]),
        ("(x - 20)*exp(x - x)", [0, 1, 0]),
    ],
)
def test_the_model_of_a_term(text, expected):
    assert floats(near_20().scalar(term(text))) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize(
    ("comparison", "expected"),
    [("<", "100"), ("<=", "110"), ("=", "010"), ("!=", "101"), (">=", "011"), (">", "001")],
)
def test_an_if_takes_the_branch_of_its_sign(comparison, expected):
    choices = (term(f"if(x + {offset} {comparison} x, 1, 0)") for offset in (-1, 0, 1))
    assert [near_20().scalar(choice).range() for choice in choices] == [
        (int(digit), int(digit)) for digit in expected
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[x, 1; 2, 3]'", [[20, 2], [1, 3]]),
        ("-[x, 1] + [5, 7]", [[-15, 6]]),
        ("[[x; 1], [2; 3]; 4, 5]", [[20, 2], [1, 3], [4, 5]]),
        ("x*[1, 2]", [[20, 40]]),
        ("x*[1; 2]", [[20], [40]]),
        ("[1, 2]*x", [[20, 40]]),
        ("[x; 0]*[1, 2]", [[20, 40], [0, 0]]),
        ("[x, 2]/4", [[5, 0.5]]),
        ("[x, 0; 1, 2]*[0, 3; 4, 5]", [[0, 60], [8, 13]]),
        ("[1; 2]*[x, 1]*exp(x - x)", [[20, 1], [40, 2]]),
    ],
)
def test_matrices_go_entry_by_entry(text, expected):
    matrix = near_20().matrix(term(text))
    assert [[floats(entry.at(0))[0] for entry in row] for row in matrix] == expected


def test_matrices_that_do_not_fit_are_not_cut_to_size():
    x = near_20().scalar(X)
    for misfit in (lambda: dot([x], [x, x]), lambda: plus([[x]], []), lambda: mirrored([[x], []])):
        with pytest.raises(ValueError, match="zip"):
            misfit()


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("sqrt(x)", sqrt),
        ("inv(x)", lambda x: 1 / x),
        ("(-x)^(-3)", lambda x: -(x**-3)),
        ("x^sqrt(2)", lambda x: x ** sqrt(2)),
        ("log(x)", log),
        ("exp(x/9)", lambda x: exp(x / 9)),
        ("factorial(x)/x^x*exp(x)", lambda x: factorial(x) / x**x * exp(x)),
        ("-3*1.1^x", lambda x: -3 * 1.1**x),
        ("1.1^x/(-3)", lambda x: -(1.1**x) / 3),
        ("(-(1.1^x))^2", lambda x: 1.21**x),
        ("log(exp(99*x))", lambda x: 99 * x),
        ("log(((-1)^x*exp(x))^2)", lambda x: 2 * x),
        ("sqrt(exp(99*x))/exp(49.5*x)", lambda x: 1),
        ("(exp(9*x) + 1)/exp(9*x)", lambda x: 1),
        ("(1 - exp(9*x))/exp(9*x)", lambda x: -1),
        ("(3*exp(9*x) - exp(9*x))/exp(9*x)", lambda x: 2),
        ("(0 + exp(9*x) + 0)/exp(9*x)", lambda x: 1),
        ("sum(0.9^k, k, 0, x)", lambda x: 10 * (1 - 0.9 ** (x + 1))),
        ("sum((1/x)^k, k, 2, 2)", lambda x: x**-2),
        ("sum(0.9^k, k, x, x + 1)", lambda x: 1.9 * 0.9**x),
    ],
)
def test_a_model_is_tight_and_holds(text, function):
    model = near_20().scalar(term(text))
    for u in (-1, 0, 1):
        (low, high), truth = ends(model.at(u).range()), function(20 + u)
        assert low - 1e-13 * abs(truth) <= truth <= high + 1e-13 * abs(truth)
        assert high - low < 1e-6 * abs(truth)


@pytest.mark.parametrize(
    ("text", "sign", "logarithm"),
    [
        ("x", 1, log(20)),
        ("-x", -1, log(20)),
        ("x - 2", 1, log(18)),
        ("x - x", 0, None),
        ("-(0*x)", 0, None),
        ("(-2)^x*0", 0, None),
        ("-exp(x)", -1, 20),
        ("(-x)*(-exp(x))", 1, 20 + log(20)),
        ("(-2)^x", None, 20 * log(2)),
        ("-(-2)^x", None, 20 * log(2)),
        ("x*(-2)^x", None, 20 * log(2) + log(20)),
        ("(-2)^x/x", None, 20 * log(2) - log(20)),
        ("(-x)^3", None, 3 * log(20)),
        ("(-x)^4", 1, 4 * log(20)),
        ("(-x)^6", 1, 6 * log(20)),
        ("factorial(x)", 1, log(factorial(20))),
        ("exp(x) - exp(x)", 0, None),
        ("[x, 1]*[1; 0]", 1, log(20)),
    ],
)
def test_a_logarithm_comes_with_the_sign(text, sign, logarithm):
    found, model = near_20().logarithm(term(text))
    assert found == sign
    assert logarithm is None or floats(model)[0] == pytest.approx(logarithm)


@pytest.mark.parametrize(
    "text",
    [
        "1/(x - 20)",
        "1/(x - x)",
        "0/(x - 20)",
        "exp(x)/(x - x)",
        "0*exp(x)/0^x",
        "(x - x)^(-1/2)",
        "(x - 20)^257",
        "(1/(x - 20))^0",
        "sqrt(-x)",
        "sqrt(-exp(x))",
        "sqrt((-1)^x)",
        "(-2)^(x/2)",
        "0^(x - 20)",
        "0^(x - x)",
        "0^(-x)",
        "log(-exp(x))",
        "log((-1)^x)",
        "log(0*exp(x))",
        "factorial(x/2)",
        "factorial(-x)",
        "if(x < 20, 1, 1/(x - 20))",
        "if(1 < x < 2, 1, 2)",
        "if([x; 1] = [x; 2], 1, 2)",
        "if(invertible(x), 1, 2)",
        "if(x > 1, [1; 2], [3; 4])",
        "det([x, 1; 1, 1])",
        "norm([x; 1])",
        "[x, 1; 1, 1]^2",
        "sum(k, k, 0, x)",
        "prod(0.5^k, k, 0, x)",
        "sum(0.5^k, k, 0, x/2)",
        "sum(0.5^k, k, x/2, x)",
        "sum(0.5^k, k, x, oo)",
        "sum(0.5^k, k, -1, x)",
        "sum(0.5^k, k, x, 9)",
        "sum(0.5^k, k, x, x - 1)",
        "sum((x/20)^k, k, 0, 9)",
    ],
)
def test_what_may_be_undefined_or_has_no_rule_is_undecided(text):
    with pytest.raises((Undecided, Undefined)):
        near_20().matrix(term(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("(-1)^x", (-1, 1)), ("floor(x) - x", (-1, 0)), ("if((-1)^x > 0, 3, 7)", (3, 7))],
)
def test_what_oscillates_is_bounded_and_has_no_limit(text, expected):
    expansion = on_tail().scalar(term(text))
    assert {scale: ends(c) for scale, c in expansion.terms.items()} == {(0, 0): expected}
    assert expansion.vague == (0, 0)


def test_the_greater_summand_is_taken_out_of_a_logarithm():
    for total in ("1 + exp(x)", "exp(x) + 1", "0 + exp(x)", "exp(x) + 0"):
        assert ends(on_tail().scalar(term(f"({total})/exp(x)")).limit()) == (1, 1)


def test_a_factorial_is_the_exponential_of_its_logarithm():
    assert floats(near_20().scalar(term("factorial(x - x + 20)")))[0] == pytest.approx(
        factorial(20)
    )


def test_zero_to_an_exponent_that_may_be_zero_is_undecided():
    c = fresh("real")
    evaluator = Evaluator(20, {c: [[Evaluator().numbers.interval(Fraction(0))]]})
    with pytest.raises(Undecided):
        Calculus(evaluator, X, near_20().scalar(X)).scalar((X - X) ** c)


@pytest.mark.parametrize(("digits", "count"), [(7, 4), (8, 5), (16, 6)])
def test_stirlings_series_ends_in_a_term_of_either_sign(digits, count):
    *weights, last = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360][:count]
    exact = {(1, 1): 1, (1, 0): -1, (0, 1): 1 / 2, (0, 0): log(2 * pi) / 2}
    exact |= {(-1 - 2 * k, 0): weight for k, weight in enumerate(weights)}
    expected = {s: (c, c) for s, c in exact.items()} | {(1 - 2 * count, 0): (-abs(last), abs(last))}
    expansion = on_tail(digits).scalar(term("log(factorial(x))"))
    assert list(expansion.terms) == list(expected)
    assert expansion.vague == (1 - 2 * count, 0)
    for scale, c in expansion.terms.items():
        assert ends(c) == pytest.approx(expected[scale], rel=1e-5)
