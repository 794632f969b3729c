"""Bounds on a term over a box, each worked out by hand."""

from fractions import Fraction

import pytest
from kernel.writing import statement

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.numerics.boxes import Ranges, halves
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.numerics.intervals import bounds

GIVEN = statement("real x, y")


def box(*sides):
    return tuple((Fraction(low), Fraction(high)) for low, high in sides)


def bounded(method, text, x, y, order):
    ranges = Ranges(Evaluator(), GIVEN.variables)
    return tuple(bounds(method(ranges, GIVEN.names.term(text), box(x, y), order)))


def test_halves():
    lower, upper = halves(box((0, 1), (2, 5), (6, 7)), 1)
    assert (lower, upper) == (box((0, 1), (2, 3.5), (6, 7)), box((0, 1), (3.5, 5), (6, 7)))


@pytest.mark.parametrize(
    ("text", "x", "y", "order", "expected"),
    [
        ("x*(4 - x)", (1, 3), (0, 0), 0, (1, 9)),
        ("x*(4 - x)", (1, 3), (0, 0), 1, (2, 6)),  # 4 + [-2, 2]*[-1, 1]
        ("x*x - x*x", (1, 3), (0, 0), 1, (-4, 4)),
        ("x*x - x*x", (1, 3), (0, 0), 2, (0, 0)),
        ("x*x", (1, 3), (0, 0), 1, (1, 9)),  # the mean value form alone gives [-2, 10]
        ("x - x + y - y + x + y", (1, 3), (0, 4), 1, (1, 7)),
        ("x - x + floor(y)", (1, 3), (2, 2), 1, (2, 2)),
        ("x - x + floor(y)", (1, 3), (2, 3), 1, (0, 5)),
        ("x - x + sqrt(0*y)*y", (1, 3), (2, 3), 1, (0, 0)),
        ("y - y + x*0^y", (1, 3), (2, 3), 1, (-1, 1)),  # the derivative has log(0) in it
        ("x/y", (1, 1), (3, 3), 2, (Fraction(1, 3), Fraction(1, 3))),
    ],
)
def test_enclosures(text, x, y, order, expected):
    assert bounded(Ranges.enclosure, text, x, y, order) == expected


@pytest.mark.parametrize(
    ("text", "x", "y", "order", "lowest"),
    [
        ("x*x - x", (1, 3), (0, 0), 0, -2),
        ("x*x - x", (1, 3), (0, 0), 1, 0),
        ("x - x*x", (1, 3), (0, 0), 1, -6),
        ("x*x - 2*x", (1, 3), (0, 0), 1, -1),  # the slope is in [0, 4]
        ("x*x - 6*x", (1, 3), (0, 0), 1, -9),  # the slope is in [-4, 0]
        ("x*x - 4*x", (1, 3), (0, 0), 1, -6),  # the slope is in [-2, 2]
        ("x*x/8 - x/2", (1, 3), (0, 0), 1, Fraction(-3, 4)),  # the slope is in [-1/4, 1/4]
        ("x*x/8", (1, 3), (0, 0), 1, Fraction(1, 8)),
        ("x*x - x + y - y*y", (1, 3), (2, 4), 1, -12),
        ("x*x*x - x*x*x + x*x", (1, 3), (0, 0), 1, -25),
        ("x*x*x - x*x*x + x*x", (1, 3), (0, 0), 3, 1),
        ("floor(x) + y*y - y", (1, 3), (1, 3), 1, 1),
        ("x*0^y + x*x - x", (1, 3), (2, 3), 1, 0),
    ],
)
def test_lower_bounds(text, x, y, order, lowest):
    assert bounded(Ranges.lower_bound, text, x, y, order)[0] == lowest


def test_a_term_must_be_defined_on_the_whole_box_and_not_just_where_it_is_least():
    with pytest.raises(Undecided):
        bounded(Ranges.lower_bound, "x + 0*log(2 - x)", (1, 3), (0, 0), 1)
