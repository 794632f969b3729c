"""Polynomials as dictionaries of monomials."""

from fractions import Fraction

import pytest

from proofcheck.kernel import limits
from proofcheck.kernel.errors import TooLarge
from proofcheck.kernel.polynomials import (
    UNIT,
    collected,
    constant,
    constant_value,
    negated,
    powers_product,
    powers_raised,
    total,
)

X, A = (((0, 1),), ()), ((), (1,))


def test_constants():
    assert (constant(0), constant(-3)) == ({}, {UNIT: -3})
    values = map(constant_value, [{}, {UNIT: 5}, {X: 1}, {A: 1}, {UNIT: 5, X: 1}])
    assert list(values) == [0, 5, None, None, None]


def test_sums_store_no_zero():
    assert total([{X: 2, A: 1}, {X: 3, UNIT: 7}, {A: -1}]) == {X: 5, UNIT: 7}
    assert negated({X: 2, A: -1}) == {X: -2, A: 1}


def test_a_coefficient_has_a_limit():
    longest = Fraction(2 ** (limits.COEFFICIENT_BITS - 1))
    assert collected([(X, longest)]) == {X: longest}
    with pytest.raises(TooLarge):
        collected([(X, longest), (X, longest)])


@pytest.mark.parametrize(
    ("first", "second", "product"),
    [
        ((), (), ()),
        ((), ((1, 2),), ((1, 2),)),
        (((1, 2),), (), ((1, 2),)),
        (((1, 2),), ((0, 3), (1, 5)), ((0, 3), (1, 7))),
        (((0, 1), (1, 2)), ((1, -2),), ((0, 1),)),
    ],
)
def test_exponents_add(first, second, product):
    assert powers_product(first, second) == product


def test_exponents_multiply():
    assert powers_raised(((0, 2), (1, -1)), -3) == ((0, -6), (1, 3))
    assert powers_raised(((0, 2),), 0) == ()
