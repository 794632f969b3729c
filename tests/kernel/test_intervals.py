"""Every result contains the true value, whatever the ambient decimal context is."""

import decimal
import operator
import random
from fractions import Fraction

import mpmath
import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.intervals import bounds
from proofcheck.kernel.matrices import LinearAlgebra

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
