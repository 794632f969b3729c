"""The values of terms and the truth of formulas. `w` is only known to lie in an interval."""

from decimal import Decimal
from fractions import Fraction

import pytest
from kernel.writing import statement

from proofcheck.kernel import limits
from proofcheck.kernel.errors import TooLarge, Undecided
from proofcheck.kernel.language.terms import make
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined, geometric_ratio
from proofcheck.kernel.numerics.intervals import Interval

NAMES = statement(
    "dim n | real x, w | sequence a | let M = [1, 2; 3, 4] | let singular = [1, 1; 1, 1] | "
    "let r(2) = 5 | let r(t + 1) = t*r(t) + 1"
).names
term, formula = NAMES.term, NAMES.formula


def evaluator(digits=20):
    within = [[Interval(Decimal(0), Decimal("0.5"))]]
    root = [[Fraction(2), Fraction(1)], [Fraction(1), Fraction(2)]]
    return Evaluator(digits, {term("w"): within}, [root])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 - 7", "-4"),
        ("I(2)", "1 0; 0 1"),
        ("zeros(2, 3)", "0 0 0; 0 0 0"),
        ("-M'", "-1 -3; -2 -4"),
        ("M*[1; 10]", "21; 43"),
        ("2*M", "2 4; 6 8"),
        ("M*2", "2 4; 6 8"),
        ("M/(1 + 1)", "1/2 1; 3/2 2"),
        ("[M, [5; 6]; [7, 8], 9]", "1 2 5; 3 4 6; 7 8 9"),
        ("inv(M)", "-2 1; 3/2 -1/2"),
        ("M^2", "7 10; 15 22"),
        ("M^-1", "-2 1; 3/2 -1/2"),
        ("singular^0", "1 0; 0 1"),
        ("sqrt([5, 4; 4, 5])", "2 1; 1 2"),
        ("[trace(M), det(M), det(singular), norm([3, 0; 0, 4])]", "5 -2 0 4"),
        ("[min(2, 3), min(3, 2), max(2, 3), max(3, 2)]", "2 2 3 3"),
        ("[exp(0), log(1), sqrt(0), sqrt(1/4), abs(-2), floor(5/2)]", "1 0 0 1/2 2 2"),
        ("[factorial(0), factorial(4), floor(pi)]", "1 24 3"),
        ("[0^0, 0^(1/2), 2^-1, (-2)^3, (1/4)^(1/2), (-1/2)^-1]", "1 0 1/2 -8 1/2 -2"),
        ("[if(1 < 2, 3, 1/0), if(1 > 2, 1/0, 4)]", "3 4"),
        ("[sum(mu^2, mu, eig(M)), prod(mu, mu, eig(M))]", "29 -2"),
        ("[sum(k, k, 2, 4), prod(k, k, 2, 4), sum(1/0, k, 1, 0), prod(1/0, k, 1, 0)]", "9 24 0 1"),
        ("[sup(k^2, k, -3, 2), inf(k^2, k, -3, 2), sup(k, k, 7, 7)]", "9 0 7"),
        ("sum(k*[1, 2], k, 1, 2)", "3 6"),
        ("sum(sum(j*k, j, 1, k), k, 1, 3)", "25"),
        ("sum(M^k, k, 0, 1)", "2 2; 3 5"),
        ("[r(2), r(3), r(4)]", "5 11 34"),
        ("[sum(2^k, k, 0, 9), sum(3^k, k, 2, 12), sum(2^k, k, -1, 9)]", "1023 797157 2047/2"),
        ("[sum(2^k, k, 3, 4), sum((1/0)^k, k, 1, 0), prod(2^k, k, 0, 9)]", f"24 0 {2**45}"),
        ("[sum(1^k, k, 0, 10^12), sum((-1)^k, k, 1, 10^12 + 1)]", f"{10**12 + 1} -1"),
    ],
)
def test_exact_values(text, value):
    expected = [list(map(Fraction, row.split())) for row in value.split(";")]
    assert evaluator().matrix(term(text)) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("pi", 3.141592653589793),
        ("exp(1)", 2.718281828459045),
        ("log(1/2)", -0.6931471805599453),
        ("sum((1/3)^k, k, 1, 10^12)", 0.5),
        ("sum(exp(-1)^k, k, 0, 100)", 1.5819767068693265),
    ],
)
def test_enclosed_values(text, value):
    assert list(map(float, evaluator().number(term(text)))) == pytest.approx([value] * 2, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("0*(1/0)", "1/0"),
        ("M/(0*w)", None),
        ("inv(singular)", None),
        ("singular^-1", None),
        ("sqrt(M)", None),
        ("log(0)", None),
        ("log(-w)", None),
        ("sqrt(-1/2)", None),
        ("factorial(-1)", None),
        ("factorial(1/2)", None),
        ("factorial(w + 1/4)", None),
        ("0^(-1/2)", None),
        ("(-1/2)^(1/2)", None),
        ("sum(1, k, 1/2, 2)", None),
        ("sum(1, k, 1/2, 1/2)", None),
        ("sum(1, k, 1, 5/2)", None),
        ("sum(2^k, k, 0, 41/2)", None),
        ("sup(k, k, 1, 0)", None),
        ("sum(1, mu, eig(inv(singular)))", "inv(singular)"),
        ("r(1)", None),
        ("r(5/2)", None),
        ("recurrence(p, t, p, 1/2, 0, 3)", None),
        ("recurrence(0, t, p, 1, 1/0, 3)", "1/0"),
    ],
)
def test_undefined_terms(text, culprit):
    with pytest.raises(Undefined) as raised:
        evaluator().matrix(term(text))
    assert raised.value.term is term(culprit or text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x", "`x` cannot"),
        ("a(1)", "`apply` cannot"),
        ("limit(1/k, k)", "`limit` cannot"),
        ("integral(t, t, 0, 1)", "`integral` cannot"),
        ("root(t, t, 0, 1)", "`root` cannot"),
        ("I(n)", "any dimension"),
        ("zeros(2, [2, n])", "any dimension"),
        ("sum((1/2)^k, k, 0, oo)", "infinite range"),
        ("sum(k, k, 1, 1/2)", "may be empty"),
        ("sum(2^k, k, 3/2, 1)", "may be empty"),
        ("1/w", "too wide"),
        ("log(w)", "logarithm"),
        ("sqrt(-w)", "logarithm"),
        ("0^(-w)", "logarithm"),
        ("0^(w - 1/4)", "logarithm"),
        ("(-w)^(1/2)", "logarithm"),
        ("factorial(-w)", "too wide"),
        ("factorial(w)", "too wide"),
        ("factorial(exp(w) - exp(w) + 1)", "too wide"),
        ("exp(10^30)", "too large"),
    ],
)
def test_terms_that_cannot_be_told(text, reason):
    with pytest.raises(Undecided, match=reason):
        evaluator().matrix(term(text))


def test_an_interval_is_never_taken_for_an_integer():
    two = {term("x"): [[Interval(Decimal(2), Decimal(2))]]}
    with pytest.raises(Undecided, match="not known exactly"):
        Evaluator(known=two).matrix(term("factorial(x)"))


@pytest.mark.parametrize("part", ["re", "im"])
def test_the_part_of_an_eigenvalue_has_no_value(part):
    with pytest.raises(Undecided):
        evaluator().matrix(make(part, term("1")))


def truth(text):
    try:
        return "T" if evaluator().holds(formula(text)) else "F"
    except Undefined:
        return "U"
    except Undecided:
        return "?"


@pytest.mark.parametrize(
    ("left", "right", "truths"),  # of = != < <= > >=
    [
        ("1/2", "1", "FTTTFF"),
        ("1", "1", "TFFTFT"),
        ("1", "1/2", "FTFFTT"),
        ("w", "0", "??F??T"),
        ("0", "w", "???TF?"),
        ("w", "1/4", "??????"),
        ("w", "3/4", "FTTTFF"),
        ("singular", "0", "FTFFFT"),
        ("singular", "3*I", "FTTTFF"),
        ("3*I", "singular", "FTFFTT"),
        ("singular", "2*I", "FTFTFF"),
        ("M", "M", "TFFTFT"),
        ("[1, 0; 0, -1]", "0", "FTFFFF"),
        ("1/0", "1", "UUUUUU"),
    ],
)
def test_comparisons(left, right, truths):
    operators = ("=", "!=", "<", "<=", ">", ">=")
    assert "".join(truth(f"{left} {op} {right}") for op in operators) == truths


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[w, 1/2] != 0", "T"),
        ("[w, -1/2] != 0", "T"),
        ("[w, 0] != 0", "?"),
        ("1 < 2 and 2 < 3", "T"),
        ("1 < 2 and 3 < 3", "F"),
        ("2 < 1 and 1/0 < 3", "U"),
        ("defined(sum(0^k, k, -1, 20))", "U"),
        ("defined(0)", "T"),
        ("defined(1/0)", "U"),
        ("invertible(M)", "T"),
        ("invertible(singular)", "F"),
        ("2 <= k <= 4 for 2 <= k <= 4", "T"),
        ("k > 2 for 2 <= k <= 4", "F"),
        ("k < 4 for 2 <= k <= 4", "F"),
        ("1/0 = 1 for 2 <= k <= 1", "T"),
        ("1/k > 0 for -1 <= k <= 1", "U"),
        ("k > 0 for k >= 1", "?"),
        ("k > 0 for 1 <= k <= 5/2", "?"),
        ("k > 0 for integer k where 1 <= k <= 1/0", "?"),
        ("t > 0 for real t where 1 <= t <= 2", "?"),
        ("z = z for z in eig(M)", "?"),
        ("1 < 2 for z in eig(M)", "?"),
    ],
)
def test_formulas(text, expected):
    assert truth(text) == expected


@pytest.mark.parametrize(
    ("text", "fails"),
    [
        ("1 < 2", False),
        ("x < 2", False),
        ("2 < 1", True),
        ("1/0 < 1", True),
        ("x < 2 and 1 < 2 and 2 < 1", True),
    ],
)
def test_failure_is_certain(text, fails):
    assert evaluator().fails(formula(text)) is fails


@pytest.mark.parametrize(
    ("body", "ratio"),
    [("x^k", "x"), ("k^k", None), ("x^(2*k)", None), ("x*k", None), ("M^k", None)],
)
def test_geometric_sums(body, ratio):
    assert geometric_ratio(term(f"sum({body}, k, 0, 9)")) is (ratio and term(ratio))


def test_an_inner_evaluator_leaves_the_outer_one_alone():
    outer = Evaluator(known={term("x"): [[Fraction(1)]], term("w"): [[Fraction(10)]]})
    assert outer.number(term("x + w")) == 11
    assert outer.at({term("x"): [[Fraction(2)]]}).number(term("x + w")) == 12
    assert outer.number(term("x - w")) == -9


def test_the_limits_on_digits():
    assert [Evaluator(d).numbers.digits for d in (1, limits.DIGITS)] == [1, limits.DIGITS]
    for digits in (0, limits.DIGITS + 1):
        with pytest.raises(TooLarge):
            Evaluator(digits)


@pytest.mark.parametrize(
    ("within", "past"),
    [
        ("sum(0, k, 1, 80) = 0", "sum(0, k, 1, 100) = 0"),
        ("sum(-k, k, 1, 40) < 0", "sum(-k, k, 1, 60) < 0"),
        ("k = k for 1 <= k <= 40", "k = k for 1 <= k <= 60"),
        ("I(7)*I(7) > 0", "I(8)*I(8) > 0"),
    ],
)
def test_the_limit_on_steps(monkeypatch, within, past):
    monkeypatch.setattr(limits, "EVALUATION_STEPS", 100)
    assert Evaluator().holds(formula(within))
    with pytest.raises(TooLarge):
        Evaluator().holds(formula(past))
