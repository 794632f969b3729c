"""Asymptotic expansions from t = 16 on: each bound is the one worked out by hand."""

from decimal import Decimal
from fractions import Fraction
from math import e, exp, log, sqrt

import pytest

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.numerics.expansions import Expansion, Tail
from proofcheck.kernel.numerics.intervals import Arithmetic, Interval, bounds

L = log(16)


def tail(order=2):
    return Tail(Arithmetic(20), Fraction(16), order)


def scale(written):
    """`a` stands for t^a, and `(a, b)` for t^a*log(t)^b."""
    return tuple(map(Fraction, written if isinstance(written, tuple) else (written, 0)))


def number(c):
    return Interval(*map(Decimal, c)) if isinstance(c, tuple) else Fraction(c)


def series(terms, vague=None, order=2):
    pairs = [(scale(written), number(c)) for written, c in terms.items()]
    return Expansion(tail(order), pairs, None if vague is None else scale(vague))


def assert_is(value, expected):
    ends = expected if isinstance(expected, tuple) else (expected, expected)
    assert tuple(map(float, bounds(value))) == pytest.approx(ends, rel=1e-12, abs=1e-18)


def assert_series(result, terms, vague=None):
    assert list(result.terms) == list(map(scale, terms))
    assert result.vague == (None if vague is None else scale(vague))
    for found, expected in zip(result.terms.values(), terms.values(), strict=True):
        assert_is(found, expected)


@pytest.mark.parametrize("start", [Fraction(159, 10), number((15, 17))])
def test_a_tail_starts_at_16(start):
    with pytest.raises(Undecided, match="starts at 16"):
        Tail(Arithmetic(20), start, 2)


@pytest.mark.parametrize(
    ("written", "expected"),
    [(0, 1), (-2, 1 / 256), ((0, -2), L**-2), ((-1, 2), L**2 / 16), ((-2, 8), 4**8 / e**8)],
)
def test_a_scale_is_greatest_at_the_start_or_at_its_peak(written, expected):
    assert_is(tail().greatest(scale(written)), expected)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (-3, 1 / 512),
        (-1.5, 1 / 2),
        ((-1, -3), 1 / (2 * L**2)),
        ((-1, -1.5), 2 / sqrt(L)),
        ((-3, 1), (0, L / 16 * (1 / 16))),  # log(t)/t at most, times the integral of t^-2
        ((-1.5, -1), (0, 1 / (2 * L) * 2)),
    ],
)
def test_the_integral_of_a_scale(written, expected):
    assert_is(tail().integral(scale(written)), expected)


@pytest.mark.parametrize("written", [0, -1, (-1, -1), (-1, 1), (-0.5, -9)])
def test_a_slow_scale_has_no_integral(written):
    with pytest.raises(Undecided, match="converge"):
        tail().integral(scale(written))


def test_terms_are_sorted_and_small_ones_fold_into_the_vague_one():
    assert_series(series({-1: 2, 0: 0, (0, 1): 3, 1: 4}), {1: 4, (0, 1): 3, -1: 2})
    assert_series(series({1: 5, 0: 3, -1: 16, -2: -512}, 0), {1: 5, 0: (1, 4)}, 0)
    assert_series(series({-1: 16}, 0), {0: (0, 1)}, 0)
    assert_series(series({1: 5}, 0), {1: 5})
    assert_series(series({(1, 2): 1, (0, 1): 16}, (1, 2)), {(1, 2): (1, 1 + 1 / L)}, (1, 2))
    assert_series(series({0: 3, -1: -16}).roughly(), {0: (2, 3)}, 0)


@pytest.mark.parametrize(
    ("count", "vague", "kept"),
    [(150, None, None), (151, None, -149), (151, -150, -149), (151, -9, -9)],
)
def test_a_long_expansion_folds_its_end(count, vague, kept):
    result = series({-k: 1 for k in range(count)}, vague)
    assert result.vague == (None if kept is None else scale(kept))
    assert min(result.terms) == scale(kept or -149)


@pytest.mark.parametrize(
    ("terms", "sign", "leans_negative"),
    [
        ({}, 0, False),
        ({1: 1, 0: -15}, 1, False),
        ({-1: -0.5, -2: 7}, -1, True),
        ({0: 0.5}, 1, False),
    ],
)
def test_a_sign_holds_on_the_whole_tail(terms, sign, leans_negative):
    function = series(terms)
    assert (function.sign(), function.leans_negative()) == (sign, leans_negative)
    assert function.is_zero == (sign == 0)


@pytest.mark.parametrize("terms", [{1: 1, 0: -17}, {0: (-1, 1)}, {0: (-1, 0)}])
def test_a_sign_that_may_change_is_undecided(terms):
    assert not series(terms).leans_negative()
    with pytest.raises(Undecided):
        series(terms).sign()


@pytest.mark.parametrize(
    ("terms", "highest"),
    [({}, 0), ({0: 3, -1: 16}, 4), ({0: 3, -1: -16}, 3), ({-1: -1}, 0), ({1: -2, 0: 16}, -16)],
)
def test_supremum(terms, highest):
    assert float(bounds(series(terms).supremum())[1]) == pytest.approx(highest)


def test_what_grows_has_no_supremum():
    with pytest.raises(Undecided, match="without bound"):
        series({(0, 1): 1}).supremum()


def test_a_limit_is_the_steady_constant():
    assert series({0: 3, (0, -1): 5}, (0, -1)).limit() == 3
    assert series({-1: 3}).limit() == 0
    for function in (series({(0, 1): 1}), series({0: 3}, 0), series({}).varying(Fraction(3))):
        with pytest.raises(Undecided, match="not shown to exist"):
            function.limit()


def test_a_sum_exceeds_its_integral_by_at_most_twice_its_greatest_term():
    function, integral = series({-2: 3, -3: -1}), 3 / 16 - 1 / 512
    assert_is(function.total(is_sum=False), integral)
    assert_is(function.total(is_sum=True), (integral - 2 / 16**3, integral + 2 * 3 / 16**2))


def test_a_sum_is_as_vague_as_its_vaguer_part():
    first, second = series({1: 1, 0: (1, 2)}, 0), series({1: 2, -1: (16, 32)}, -1)
    assert_series(first + second, {1: 3, 0: (1, 4)}, 0)
    assert_series(second - first, {1: 1, 0: (-2, 1)}, 0)
    assert_series(-first, {1: -1, 0: (-2, -1)}, 0)
    assert_series(series({1: 1, 0: 2}) - series({1: 1}), {0: 2})


def test_a_product_is_vague_from_a_vague_term_times_a_lead():
    assert_series(series({1: 1, 0: 2}) * series({1: 1, 0: -2}), {2: 1, 0: -4})
    vague, exact = series({(2, 1): (1, 2)}, (2, 1)), series({(3, 5): 3, (2, 5): 16})
    for product in (vague * exact, exact * vague):
        assert_series(product, {(5, 6): (3, 8)}, (5, 6))
    both = series({1: 1, 0: (0, 1)}, 0) * series({0: 1, -2: (0, 16)}, -2)
    assert_series(both, {1: 1, 0: (0, 1 + 1 + 1 / 16)}, 0)


@pytest.mark.parametrize(
    ("terms", "vague", "exponent", "expected", "expected_vague"),
    [
        ({(2, 4): 9}, None, 0.5, {(1, 2): 3}, None),
        ({2: (4, 9)}, 2, 0.5, {1: (2, 3)}, 1),
        ({2: (4, 9)}, None, 0.5, {1: (2, 3)}, None),
        # 1/(1 + s) is 1 - s + s^2/(1 + r)^3, for some r between 0 and s.
        ({1: 2, 0: 32}, None, -1, {-1: 0.5, -2: -8, -3: (128 / 8, 128)}, -3),
        ({0: 1, -1: -8}, None, -1, {0: 1, -1: 8, -2: (64, 64 * 8)}, -2),
        ({0: 1, -1: 48}, None, 0.5, {0: 1, -1: 24, -2: (-288, -288 / 8)}, -2),
        ({1: 1, 0: (0, 4)}, 0, 2, {2: 1, 1: (0, 9)}, 1),
    ],
)
def test_a_power_has_lagranges_remainder(terms, vague, exponent, expected, expected_vague):
    assert_series(series(terms, vague).power(Fraction(exponent)), expected, expected_vague)


def test_a_power_takes_as_many_terms_as_the_order():
    result = series({0: 1, -1: 16}, order=3).power(Fraction(-2))
    assert_series(result, {0: 1, -1: -32, -2: 3 * 16**2, -3: (-4 * 16**3, -4 * 16**3 / 32)}, -3)


def test_an_inexact_exponent_gives_a_slower_power():
    assert_series(series({1: 1}).power(number((-4, -3))), {-2: (0, 1 / 16)}, -2)


@pytest.mark.parametrize("terms", [{}, {0: -1}])
def test_powers_and_logarithms_need_a_positive_function(terms):
    for operation in (Expansion.log, lambda function: function.power(Fraction(2))):
        with pytest.raises(Undecided, match="power or logarithm"):
            operation(series(terms))


@pytest.mark.parametrize(
    ("terms", "vague", "expected", "expected_vague"),
    [
        ({3: 2}, None, {(0, 1): 3, 0: log(2)}, None),
        ({3: (1, 2)}, 3, {(0, 1): 3, 0: (0, log(2))}, 0),
        ({(3, 2): 1}, None, {(0, 1): (3, 3 + 2 * log(L) / L)}, (0, 1)),
        # log(1 + s) is s - s^2/2 + s^3/(3*(1 + r)^3).
        ({0: 1, -1: 16}, None, {-1: 16, -2: -128, -3: (16**3 / 24, 16**3 / 3)}, -3),
    ],
)
def test_a_logarithm_has_lagranges_remainder(terms, vague, expected, expected_vague):
    assert_series(series(terms, vague, order=3).log(), expected, expected_vague)


@pytest.mark.parametrize(
    ("terms", "vague", "expected", "expected_vague"),
    [
        ({}, None, {0: 1}, None),
        ({(0, 1): 3, 0: 2}, None, {3: e**2}, None),
        ({(0, 1): 3, 0: (1, 2)}, 0, {3: (e, e**2)}, 3),
        ({-1: 16}, None, {0: 1, -1: 16, -2: 128, -3: (16**3 / 6, e * 16**3 / 6)}, -3),
        ({-1: -16}, None, {0: 1, -1: -16, -2: 128, -3: (-(16**3) / 6, -(16**3) / 6 / e)}, -3),
        ({-1: (0, 16)}, -1, {0: 1, -1: (0, 16 * (1 + 1 / 2 + e / 6))}, -1),
        # What falls without bound is at most a multiple of the steepest power that it beats.
        ({1: -1}, None, {-3: (0, 16**3 / e**16)}, -3),
        ({(0, 1): (-4, -3)}, None, {-2: (0, 1 / 16)}, -2),
        ({(0, 1): -2.5}, (0, 1), {-2: (0, 1 / 4)}, -2),
        ({(0, 1): (-2, -1.5)}, None, {-65 / 64: (0, 16 ** (65 / 64 - 1.5))}, -65 / 64),
        ({(0, 1): (-2, -1)}, None, {0: (0, 1 / 16)}, 0),
        ({(0, 0.5): -1}, None, {0: (0, exp(-sqrt(L)))}, 0),
    ],
)
def test_exponentials(terms, vague, expected, expected_vague):
    assert_series(series(terms, vague, order=3).exp(), expected, expected_vague)


@pytest.mark.parametrize("terms", [{1: 1}, {(0, 1): (1, 2)}, {(0, 1): (-1, 0)}, {1: -1, 0: 17}])
def test_an_exponential_that_may_not_fall_is_undecided(terms):
    with pytest.raises(Undecided, match="decay"):
        series(terms).exp()
