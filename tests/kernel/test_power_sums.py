"""Enclosures of binomials, harmonic sums and their series, against mpmath."""

import random
from fractions import Fraction

import pytest
from mpmath import mp

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.evaluate import Evaluator, Undefined
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.numerics.power_sums import power_sum
from proofcheck.kernel.rules.pieces import Integrand


def series(body, digits=20):
    return Integrand(Names().term(f"sum({body}, k, 1, oo)"), Evaluator(digits), 10)


def assert_encloses(value, truth, width):
    low, high = (mp.mpf(x.numerator) / x.denominator for x in map(Fraction, bounds(value)))
    assert low <= truth <= high
    assert high - low <= width * abs(truth)


def powers(s, low, high):
    return (
        mp.harmonic(high) - mp.harmonic(low - 1)
        if s == 1
        else mp.zeta(s, low) - mp.zeta(s, high + 1)
    )


BODIES = {
    "sum(1/j, j, 1, k)": lambda k: powers(1, 1, k),
    "sum(1/j^2, j, 3, 2*k)": lambda k: powers(2, 3, 2 * k),
    "sum(1/sqrt(j), j, k, 3*k + 1)": lambda k: powers(0.5, k, 3 * k + 1),
    "sum(j^(-3/2), j, k, 500)": lambda k: powers(1.5, k, 500),
    "binomial(2*k, k)/4^k": lambda k: mp.binomial(2 * k, k) / 4**k,
    "binomial(k + 2, 3)": lambda k: mp.binomial(k + 2, 3),
}


@pytest.mark.parametrize("body", BODIES)
@mp.workdps(50)
def test_a_piece_holds_the_sum_of_its_terms(body):
    start = random.Random(body).randrange(60, 300)
    truth = mp.fsum(map(BODIES[body], range(start, start + 17)))
    assert_encloses(series(body).piece(Fraction(start), Fraction(start + 17)), truth, 1e-6)


# Each body is f(k) - f(k + 1), for the f beside it.
TAILS = {
    "binomial(2*k, k)/(4^k*(2*k + 2))": (lambda k: mp.binomial(2 * k, k) / 4**k, 1e-7),
    "binomial(2*k, k)^2/16^k*(4*k + 3)/(2*k + 2)^2": (
        lambda k: mp.binomial(2 * k, k) ** 2 / 16**k,
        1e-7,
    ),
    "factorial(k)/factorial(k + 3)": (lambda k: 1 / mp.mpf(2 * (k + 1) * (k + 2)), 1e-5),
    "(sum(1/j, j, 1, k + 1) - 1)/(k*(k + 1))": (lambda k: mp.harmonic(k) / k, 4),
}


@pytest.mark.parametrize("body", TAILS)
@mp.workdps(50)
def test_a_tail_holds_the_sum_of_its_terms(body):
    truth, width = TAILS[body]
    for start in random.Random(body).sample(range(100, 2000), 2):
        assert_encloses(series(body).tail(Fraction(start)), truth(start), width)


@pytest.mark.parametrize(
    "body",
    [
        "binomial(2*k, k)/(3^k*k^2)",
        "binomial(2*k, k)/(3.999999999999999999999999999^k*k^2)",
        "binomial(2*k, k)*factorial(k)/(4^k*k^2)",
        "binomial(2*k, k)*exp(k/10^40)/(4^k*k^2)",
        "binomial(2*k, k)/4^k",
        "binomial(k/2, 2)/k^5",
        "binomial(-k, 2)/k^5",
        "sum(1/j, j, 1, k)/k",
        "sum(1/j, j, 0, k)/k^3",
        "sum(1/j, j, 1, k/2)/k^3",
        "sum(1/j, j, 2*k, k)/k^3",
        "sum(1/(j + k), j, 1, k)/k^3",
    ],
)
def test_no_tail_is_given_where_it_diverges_or_the_form_does_not_apply(body):
    with pytest.raises((Undecided, Undefined)):
        series(body).tail(Fraction(100))


@pytest.mark.parametrize("body", ["sqrt(j)", "j^0", "j"])
def test_only_a_falling_power_is_summed_by_its_formula(body):
    integrand = series(f"sum({body}, j, 1, k)")
    assert power_sum(integrand.beyond(Fraction(99)), integrand.body) is None
