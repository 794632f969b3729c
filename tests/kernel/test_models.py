"""Taylor models: each bound is the one worked out by hand, and holds."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.numerics.intervals import Arithmetic, Interval
from proofcheck.kernel.numerics.models import Model

POINTS = [k / 4 for k in range(-4, 5)]


def model(values, error=0, exponent=0, order=4, digits=20):
    return Model(Arithmetic(digits), order, values, error, exponent)


def interval(low, high):
    return Interval(Decimal(low), Decimal(high))


def units(result):
    return result.coefficients, result.error, result.exponent


def floats(result):
    """The coefficients, then the error."""
    return [
        float(c * Fraction(10) ** result.exponent) for c in (*result.coefficients, result.error)
    ]


def close_to(*values):
    return pytest.approx(list(values), rel=1e-9, abs=1e-14)


def value_at(coefficients, u):
    return sum(c * u**k for k, c in enumerate(coefficients))


def assert_encloses(result, function, argument):
    """Wherever in its error the argument lies."""
    (*outer, error), (*inner, slack) = floats(result), floats(argument)
    for u in POINTS:
        for truth in (function(value_at(inner, u) + side * slack) for side in (-1, 1)):
            assert abs(value_at(outer, u) - truth) <= error + 1e-13 * abs(truth)


def scaled(ends, guess, miss):
    """A constant between `ends`, times a polynomial that is off by `miss`."""
    middle, radius = sum(ends) / 2, abs(ends[1] - ends[0]) / 2
    error = radius * (sum(map(abs, guess)) + miss) + middle * miss
    return close_to(*(middle * c for c in guess), error)


@pytest.mark.parametrize(
    ("values", "error", "expected"),
    [
        ([1, 2, 3], 0, ([1, 2, 3], 0, 7)),
        ([1, 2, 3, -4, 5], 1, ([1, 2, 3], 10, 7)),
        ([0, 2, 0], 0, ([0, 2], 0, 7)),
        ([511], 0, ([511], 0, 7)),
        ([512], 0, ([51], 2, 8)),
        ([123_499, -7_890], 2_500, ([123, -8], 5, 10)),
        ([-123_500, 123_500], 0, ([-123, 124], 3, 10)),
        ([1], 123_456, ([], 125, 10)),
        ([10**30], 0, ([100], 2, 35)),
    ],
)
def test_what_is_cut_or_rounded_goes_into_the_error(values, error, expected):
    assert units(model(values, error, 7, order=2, digits=2)) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(0), ([], 0, 0)),
        (Fraction(1200), ([12], 0, 2)),
        (Fraction(-1, 4), ([-25], 0, -2)),
        (Fraction(1, 3), ([3335], 5, -4)),
        (interval("1.2349", "1.2349"), ([1234], 1, -3)),
        (interval("1.2341", "1.2341"), ([1234], 1, -3)),
        (interval("-1.2341", "0.0021"), ([-616], 619, -3)),
        (interval("0", "0.002"), ([1000], 1000, -6)),
    ],
)
def test_a_constant_is_rounded_outward(value, expected):
    assert units(model([], digits=3).constant(value)) == expected


def test_a_constant_keeps_digits_past_the_ambient_precision():
    digits = "1234567890" * 4
    result = model([], digits=50).constant(Fraction(f"0.{digits}1"))
    assert units(result) == ([int(f"{digits}1")], 0, -41)


def test_a_variable_runs_between_its_ends():
    numbers = Arithmetic(20)
    assert floats(Model.variable(numbers, 3, Fraction(2), Fraction(8))) == [5, 3, 0]
    assert floats(Model.variable(numbers, 3, Fraction(2), interval(7, 9))) == [5, 3, 1]


@pytest.mark.parametrize(
    ("values", "error", "ends", "magnitude", "leans_negative"),
    [
        ([], 0, (0, 0), 0, False),
        ([], 3, (-30, 30), 30, False),
        ([9, -2, 3], 1, (30, 150), 150, False),
        ([-9, 2], 1, (-120, -60), 120, True),
        ([0, -2], 0, (-20, 20), 20, False),
        ([0, 2], 0, (-20, 20), 20, False),
    ],
)
def test_range_and_magnitude(values, error, ends, magnitude, leans_negative):
    function = model(values, error, 1)
    assert function.range() == ends
    assert function.magnitude() == (magnitude, magnitude)
    assert function.leans_negative() == leans_negative
    assert function.is_zero == (magnitude == 0)


def test_a_sign_holds_on_the_whole_range():
    assert [model(values).sign() for values in ([3, 2], [], [-3, 2])] == [1, 0, -1]
    with pytest.raises(Undecided):
        model([3, 2], 1).sign()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (([1, 2], 1, 0), ([3, 4, 5], 2, 0), ([4, 6, 5], 3, 0)),
        (([1, 2], 1, 2), ([3], 2, 1), ([13, 20], 12, 1)),
        (([], 0, 900), ([3], 2, 1), ([3], 2, 1)),
        (([], 0, -900), ([], 2, 1), ([], 2, 1)),
        # What is far smaller counts as one unit, ten places past the precision, and is rounded.
        (([1], 0, 0), ([7], 0, -900), ([10**20], 2, -20)),
    ],
)
def test_sums(first, second, expected):
    assert units(model(*first) + model(*second)) == expected
    assert units(model(*second) + model(*first)) == expected


def test_negatives_and_differences_keep_their_errors():
    assert units(-model([1, -2], 3, 4)) == ([-1, 2], 3, 4)
    assert units(model([5, 1], 1) - model([2, 1], 1)) == ([3], 2, 0)


@pytest.mark.parametrize(
    ("first", "second", "order", "expected"),
    [
        (([], 2, 1), ([3, -4], 5, 2), 4, ([], 2 * (7 + 5), 3)),
        (([-2], 1), ([3, -4], 5), 4, ([-6, 8], 12 + 5 * 2, 0)),
        (([1, 2],), ([3, 4],), 4, ([3, 10, 8], 0, 0)),
        (([1, 2],), ([3, 4, 5],), 4, ([3, 10, 13, 10], 0, 0)),
        (([1, -2],), ([3, 4],), 1, ([3, -2], 8, 0)),
        # A dropped product counts in full, even where another would cancel it.
        (([1, 2, -3],), ([4, 5, 7],), 2, ([4, 13, 5], 2 * 7 + 3 * (5 + 7), 0)),
    ],
)
def test_products(first, second, order, expected):
    first, second = model(*first, order=order), model(*second, order=order)
    assert units(first * second) == units(second * first) == expected


def test_a_product_has_the_order_of_its_first_factor():
    short, long = model([1, 2], order=1), model([3, 4, 5, 7])
    assert units(short * long) == ([3, 10], 1 * (5 + 7) + 2 * (4 + 5 + 7), 0)
    assert units(long * short) == ([3, 10, 13, 17, 14], 0, 0)
    assert units(model([9, 2], order=1) * long) == ([27, 42], 9 * (5 + 7) + 2 * (4 + 5 + 7), 0)


@pytest.mark.parametrize("error", [0, 3])
@pytest.mark.parametrize("order", [1, 3])
@pytest.mark.parametrize("exponent", ["-1", "1/2", "-5/3", "7/2", "8"])
def test_a_power_is_off_by_its_defect(exponent, order, error):
    """For p = c + d*u the guess is the binomial series, and only its last term has a defect."""
    a, c, d, e = float(Fraction(exponent)), 10, -0.3, error / 10
    guess = [math.prod((a - j) / (j + 1) * d / c for j in range(k)) for k in range(order + 1)]
    least, most = c + d - e, c - d + e
    miss = abs((order - a) * d * guess[-1]) / least * (most / least) ** math.ceil(abs(a))
    slack, base = 1 + e / least, model([100, -3], error, -1, order)
    result = base.power(Fraction(exponent))
    assert floats(result) == scaled([(c / slack) ** a, (c * slack) ** a], guess, miss)
    assert_encloses(result, lambda x: x**a, base)


def test_the_root_of_a_square_is_found():
    assert floats(model([100, 20, 1]).power(Fraction(1, 2)))[:2] == close_to(10, 1)
    assert floats(model([100, 20, 1]).power(Fraction(1, 2)))[-1] < 1e-14
    assert floats(model([25], 0, -2).power(Fraction(-1, 2))) == close_to(2, 0)


def test_a_poor_guess_at_a_power_gives_way_to_the_range():
    # The misses would be 2*3^2/10/7*13/7 = 0.48, and 2*2^2/10/8*12/8 = 0.15.
    poor = model([10, 3], order=1).power(Fraction(-1))
    assert floats(poor) == close_to((1 / 7 + 1 / 13) / 2, (1 / 7 - 1 / 13) / 2)
    assert floats(model([10, 2], order=1).power(Fraction(-1))) == close_to(0.1, -0.02, 0.015)


@pytest.mark.parametrize("exponent", [Fraction(9), Fraction(2**64 + 1, 2**64), interval(2, 2)])
def test_other_powers_go_through_the_logarithm(exponent):
    base = model([100, 3], 1, -2)
    result = base.power(exponent)
    assert units(result) == units((base.constant(exponent) * base.log()).exp())
    assert_encloses(result, lambda x: x ** float(base.numbers.interval(exponent).low), base)


@pytest.mark.parametrize(("values", "error"), [([], 0), ([-3], 0), ([3, 3], 0), ([3, 2], 1)])
def test_powers_and_logarithms_need_a_positive_function(values, error):
    with pytest.raises(Undecided, match="base of a power"):
        model(values, error).power(Fraction(2))
    with pytest.raises(Undecided, match="argument of a logarithm"):
        model(values, error).log()


@pytest.mark.parametrize("error", [0, 2])
def test_a_logarithm_integrates_its_slope(error):
    """p = (10 + u)/100 has p'/p = 0.1 - 0.01*u + 0.001*u^2, give or take a tenth of `miss`."""
    argument, miss = model([10, 1], error, -2, order=2), 3 * 0.01 / 9 * 11 / 9
    bound = miss / 10 + 0.001 / 3 + error / (9 - error)
    assert floats(argument.log()) == close_to(math.log(0.1), 0.1, -0.005, bound)
    assert_encloses(argument.log(), math.log, argument)


@pytest.mark.parametrize(
    ("slope", "exponent", "error", "order", "growth"),
    [(5, -1, 0, 2, 3**2), (-5, -1, 2, 3, 3**2), (1, 0, 0, 4, 3**4), (25, -1, 1, 10, 3**6)],
)
def test_an_exponential_is_off_by_its_defect(slope, exponent, error, order, growth):
    c, d, e = (value * 10.0**exponent for value in (3, slope, error))
    guess = [d**k / math.factorial(k) for k in range(order + 1)]
    argument, ends = model([3, slope], error, exponent, order), [math.exp(c - e), math.exp(c + e)]
    assert floats(argument.exp()) == scaled(ends, guess, abs(d * guess[-1]) * growth)
    assert_encloses(argument.exp(), math.exp, argument)


def test_an_exponential_has_the_series_of_its_whole_argument():
    assert floats(model([0, 1, 2], 0, -1).exp())[:3] == close_to(1, 0.1, 0.2 + 0.1**2 / 2)
    assert floats(model([0, 1], 0, 1, order=40, digits=30).exp())[:3] == close_to(1, 10, 50)


@pytest.mark.parametrize(
    ("values", "error", "exponent", "low", "high"),
    [([], 0, 0, 0, 0), ([], 1, 0, -1, 1), ([0, 11], 0, -1, -1.1, 1.1), ([0, 1], 0, -20, 0, 0)],
)
def test_a_flat_or_steep_exponential_is_its_range(values, error, exponent, low, high):
    low, high = math.exp(low), math.exp(high)
    result = model(values, error, exponent).exp()
    assert floats(result) == close_to((low + high) / 2, (high - low) / 2)


def test_an_integral_counts_its_roundings():
    assert units(model([1, 0, -1], 2, 5, digits=3).integral()) == ([0, 1000, 0, -334], 2003, 2)


def test_values_at_the_ends_and_the_middle():
    function = model([1, 20, 300], 4, 5)
    assert [units(function.at(u)) for u in (-1, 0, 1)] == [([c], 4, 5) for c in (281, 1, 321)]
    assert units(function.polynomial()) == ([1, 20, 300], 0, 5)
    assert floats(function.within(Fraction(3))) == [3]


@pytest.mark.parametrize(
    ("values", "count", "expected"),
    [
        ([], 3, ([], 0, -1)),
        ([1], 3, ([1000], 0, -1)),
        ([0, 1], -3, ([-334, 1000], 1, -1)),
        ([0, 0, 1], 3, ([111, 666, 1000], 2, -1)),
        ([1, -1, 1], -2, ([1750, -2000, 1000], 2, -1)),
    ],
)
def test_a_shift_counts_its_roundings(values, count, expected):
    assert units(model(values, 9, 2, digits=3).shifted(count)) == expected


@pytest.mark.parametrize("count", [None, 1, 2, 7, 1000])
def test_a_mean_is_over_the_range_or_the_middles_of_its_parts(count):
    values = [3, 1, -4, 1, 5, 9, 2]
    middles = [(2 * j + 1) / count - 1 for j in range(count or 0)]
    truth = sum(value_at(values, u) for u in middles) / count if count else 3 - 4 / 3 + 1 + 2 / 7
    ends = model(values, 2, 1, order=6).mean(count)
    assert list(map(float, ends)) == close_to(10 * truth - 20, 10 * truth + 20)


def test_a_mean_counts_its_roundings():
    assert model([0, 0, 1], digits=3).mean() == interval("0.330", "0.336")
    assert model([0, 0, 1], digits=3).mean(3) == interval("0.293", "0.299")


def test_a_function_too_small_to_represent_is_not_zero():
    with pytest.raises(ArithmeticError):
        model([1], 0, -2 * 10**18).range()


def test_a_product_with_a_model_of_higher_order_bounds_all_that_it_leaves_out():
    short, long = model([1, -2], order=1), model([3, 4, -5, 6], order=5)
    assert units(short * long) == ([3, -2], 1 * (5 + 6) + 2 * (4 + 5 + 6), 0)
