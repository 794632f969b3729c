"""Every result contains the true value, whatever the ambient decimal context is."""

import decimal
import math
import operator
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest

from proofcheck.kernel import limits
from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.numerics.intervals import Interval, bernoulli, bounds, is_zero, sign
from proofcheck.kernel.numerics.matrices import LinearAlgebra

RATIONAL = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "minimum": min,
    "maximum": max,
}


@pytest.fixture(autouse=True)
def hostile_context():
    traps = [decimal.Inexact, decimal.Rounded, decimal.FloatOperation]
    with decimal.localcontext(decimal.Context(prec=1, traps=traps)), mpmath.workdps(200):
        yield


def real(x):
    exact = Fraction(x)
    return mpmath.mpf(exact.numerator) / exact.denominator


def samples(count=150):
    """An arithmetic and two pairs: a rational, and a number that contains it."""
    rng = random.Random(0)

    def pair(numbers):
        x = Fraction(rng.randint(-9999, 9999) or 1, rng.choice([100, 997, 1024, 7919]))
        other = x + Fraction(rng.randint(-30, 30), rng.choice([7, 10**9]))
        return x, rng.choice([x, numbers.interval(x), numbers.hull(x, other)])

    for _ in range(count):
        numbers = LinearAlgebra(rng.choice([2, 5, 30]))
        yield numbers, pair(numbers), pair(numbers)


def contains(result, value):
    low, high = bounds(result)
    if isinstance(value, Fraction | int):
        return low <= value <= high
    slack = abs(value) * mpmath.mpf(10) ** -150  # mpmath's own rounding
    return real(low) - slack <= value <= real(high) + slack


@pytest.mark.parametrize("name", RATIONAL)
def test_rational_operations(name):
    for numbers, (x, a), (y, b) in samples():
        if name == "divide" and contains(b, 0):
            with pytest.raises(Undecided):
                numbers.divide(a, b)
        else:
            assert contains(getattr(numbers, name)(a, b), RATIONAL[name](x, y))


def test_powers_floor_and_absolute_value():
    for numbers, (x, a), _ in samples():
        assert contains(numbers.absolute(a), abs(x))
        assert contains(numbers.floor(a), x // 1)
        for exponent in (0, 2, 3, 7) if contains(a, 0) else (-3, -2, 2, 5):
            assert contains(numbers.integer_power(a, exponent), x**exponent)


def test_transcendental_functions():
    for numbers, (x, a), (y, b) in samples(300):
        assert contains(numbers.exp(a), mpmath.exp(real(x)))
        if bounds(a)[0] > 0:
            assert contains(numbers.log(a), mpmath.log(real(x)))
            assert contains(numbers.sqrt(a), mpmath.sqrt(real(x)))
            assert contains(numbers.power(a, b), real(x) ** real(y))
        else:
            with pytest.raises(Undecided):
                numbers.log(a)


@pytest.mark.parametrize("digits", [1, 7, 40, 100])
def test_pi_and_factorials(digits):
    numbers = LinearAlgebra(digits)
    low, high = map(real, numbers.pi())
    assert low < mpmath.pi < high <= low + mpmath.mpf(10) ** (1 - digits)
    for x in (1, 20, 3001, 10**9):
        assert contains(numbers.log_factorial(Fraction(x)), mpmath.loggamma(x + 1))


def test_matrices():
    rng, numbers = random.Random(0), LinearAlgebra(15)
    for _ in range(12):
        exact = [[Fraction(rng.randint(-99, 99), 7) for _ in range(3)] for _ in range(3)]
        matrix = [list(map(numbers.interval, row)) for row in exact]
        peer = mpmath.matrix([list(map(real, row)) for row in exact])
        determinant, inverse = numbers.determinant_and_inverse(matrix)
        assert contains(determinant, mpmath.det(peer))
        assert contains(inverse[0][2], mpmath.inverse(peer)[0, 2])
        assert contains(numbers.spectral_norm(matrix), max(mpmath.svd_r(peer, compute_uv=False)))


def number(text):
    """`low high` is an interval, and anything else a rational."""
    return Interval(*map(Decimal, text.split())) if " " in text else Fraction(text)


@pytest.mark.parametrize(
    ("name", "arguments", "result"),
    [
        ("interval", "2/3", "0.666 0.667"),
        ("interval", "-2/3", "-0.667 -0.666"),
        ("hull", "2/3, -1 0", "-1 0.667"),
        ("hull", "-1 0, 2/3", "-1 0.667"),
        ("add", "1/3, 1/7", "10/21"),
        ("add", "1 2, 0.001 0.002", "1 2.01"),
        ("subtract", "1 2, 0.0001 0.0002", "0.999 2"),
        ("multiply", "1/3, 1/7", "1/21"),
        ("multiply", "0, 1 2", "0"),
        ("multiply", "1 2, 0", "0"),
        ("multiply", "1.11 2.22, 1.11 2.22", "1.23 4.93"),
        ("multiply", "-1.11 2.22, 1.11 2.22", "-2.47 4.93"),
        ("multiply", "1 2, -0.5 3", "-1 6"),
        ("multiply", "-0.5 3, 1 2", "-1 6"),
        ("multiply", "-3 -2, -5 -4", "8 15"),
        ("divide", "2, 3", "2/3"),
        ("divide", "2, 3 7", "0.284 0.668"),
        ("divide", "1, -7 -3", "-0.334 -0.142"),
        ("maximum", "1/3, 0 0.3", "1/3"),
        ("maximum", "0 0.3, 1/3", "1/3"),
        ("maximum", "1, 0 1", "1"),
        ("maximum", "0 1, 1", "1"),
        ("maximum", "1 4, 2 3", "2 4"),
        ("maximum", "2 3, 1 4", "2 4"),
        ("minimum", "1 4, 2 3", "1 3"),
        ("absolute", "-1/3", "1/3"),
        ("absolute", "-3 2", "0 3"),
        ("absolute", "-3 -2", "2 3"),
        ("floor", "-1/3", "-1"),
        ("floor", "1.2 1.9", "1"),
        ("floor", "-0.5 1.9", "-1 1"),
        ("floor", "1e3999 1e3999", "1e3999"),
        ("floor", "1e4000 1e4000", "1e4000 1e4000"),
        ("exp", "0", "1"),
        ("exp", "1", "2.71 2.73"),
        ("exp", "0 2", "1 7.40"),
        ("exp", "-1 0", "0.367 1"),
        ("log", "1", "0"),
        ("log", "1 2", "0 0.694"),
        ("log", "0.5 1", "-0.694 0"),
        ("sqrt", "4/9", "2/3"),
        ("sqrt", "0", "0"),
        ("sqrt", "2", "1.40 1.42"),
        ("sqrt", "1/2", "0.706 0.708"),
        ("sqrt", "0 1", "0 1"),
        ("sqrt", "1 4", "1 2.01"),
        ("power", "0, 0", "1"),
        ("power", "-1 2, 0", "1"),
        ("power", "-2/3, -3", "-27/8"),
        ("power", "-2, 2", "4"),
        ("power", "-3 2, 2", "0 9"),
        ("power", "-3 2, 3", "-27 8"),
        ("power", "-0.5 0.2, 3", "-0.125 0.008"),
        ("power", "-3 -2, 3", "-27 -8"),
        ("power", "2 4, -1", "0.25 0.5"),
        ("power", "8/27, -2/3", "9/4"),
        ("power", f"{10**30}, 1/5", f"{10**6}"),
        ("power", f"{2**64}, 1/64", "2"),
        ("power", "0, 1/3", "0"),
        ("power", "0, 0.5 2", "0"),
        ("power", "0 1, 1/3", "0 1"),
        ("power", "0 2, 0.5 1", "0 2.01"),
        ("power", "1, -1 2", "1"),
        ("pi", "", "3.14 3.15"),
    ],
)
def test_results_at_three_digits(name, arguments, result):
    found = getattr(LinearAlgebra(3), name)(*map(number, filter(None, arguments.split(", "))))
    assert (type(found), found) == (type(number(result)), number(result))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("divide", "1, 0"),
        ("divide", "0, 0 1"),
        ("log", "0"),
        ("log", "0 1"),
        ("sqrt", "-1/4"),
        ("sqrt", "-0.1 1"),
        ("power", "-8, 1/3"),
        ("power", "0, -1/2"),
        ("power", "0 1, 0 1"),
        ("power", "0 1, -1 1"),
        ("power", "-1 1, 1 2"),
    ],
)
def test_arguments_that_may_be_outside_the_domain(name, arguments):
    with pytest.raises(Undecided):
        getattr(LinearAlgebra(3), name)(*map(number, arguments.split(", ")))


def test_signs():
    texts = ["1/3", "0.1 2", "0", "0 0", "-1/3", "-2 -0.1"]
    assert [sign(number(text)) for text in texts] == [1, 1, 0, 0, -1, -1]
    assert [is_zero(number(text)) for text in ("0", "0 0", "0 1", "-1 0")] == [1, 1, 0, 0]
    for text in ("0 1", "-1 0", "-1 1"):
        with pytest.raises(Undecided):
            sign(number(text))


def test_overflow_raises_and_underflow_keeps_the_value_inside():
    numbers = LinearAlgebra(3)
    with pytest.raises(ArithmeticError):
        numbers.exp(Fraction(10**30))
    low, high = numbers.exp(Fraction(-(10**30)))
    assert low == 0 < high
    assert numbers.exp(Fraction(-(10**9))).low > 0
    assert numbers.exp(Fraction(10**9)).high.adjusted() == 434294481


def test_a_long_rational_becomes_an_interval():
    numbers, longest = LinearAlgebra(3), Fraction(2 ** (limits.EXACT_BITS - 1))
    assert numbers.multiply(longest, Fraction(1)) == longest
    assert isinstance(numbers.add(longest, longest), Interval)


def test_factorials():
    numbers = LinearAlgebra(12)
    assert [numbers.factorial(n) for n in (0, 5, 3000)] == [1, 120, math.factorial(3000)]
    low, high = numbers.factorial(3001)
    assert low < math.factorial(3001) < high < Fraction(low) * Fraction(1_000_001, 1_000_000)


def test_bernoulli_numbers():
    bernoulli.cache_clear()
    assert " ".join(str(bernoulli(k)) for k in range(7)) == "1 -1/2 1/6 0 -1/30 0 1/42"


def test_the_last_term_of_stirlings_series_is_its_error():
    """At 16 digits there are six terms, and the last is -691/360360 over x^11."""
    low, high = map(real, LinearAlgebra(16).log_factorial(Fraction(2)))
    assert low < mpmath.log(2) < high
    assert float(high - low) == pytest.approx(2 * 691 / 360360 / 2**11, rel=1e-6)


@pytest.mark.parametrize("digits", [1, 20, 60])
def test_the_error_of_machins_formula(monkeypatch, digits):
    """Rounding to `digits` would hide it. Each term, and each tail, counts for one unit."""
    numbers, unit = LinearAlgebra(digits), 10 ** (digits + 10)
    monkeypatch.setattr(numbers, "hull", lambda low, high: (low, high))
    low, high = numbers.pi()
    fifth, small = (
        [(-1) ** (k // 2) * (unit // (k * base**k)) for k in range(1, 200, 2) if k * base**k < unit]
        for base in (5, 239)
    )
    assert real(low) < mpmath.pi < real(high)
    assert (high + low) / 2 * unit == 16 * sum(fifth) - 4 * sum(small)
    assert (high - low) / 2 * unit == 16 * (len(fifth) + 1) + 4 * (len(small) + 1)
