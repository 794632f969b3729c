"""The rule `pieces`."""

from fractions import Fraction
from math import exp, log, pi

import pytest
from kernel.writing import accept, by, proof, reject, step

from proofcheck.kernel.errors import Undecided
from proofcheck.kernel.language.names import Names
from proofcheck.kernel.numerics.evaluate import Evaluator
from proofcheck.kernel.numerics.intervals import bounds
from proofcheck.kernel.rules.pieces import Integrand

LOOSE = "does not show it"
DOUBLING = [str(2**k) for k in range(1, 13)]
HALVING = [f"1/{2**k}" for k in range(12, 0, -1)]
NEAR_ONE = [f"1 - {cut}" for cut in reversed(HALVING)]


def pieces(term, low, high, cuts):
    return by("pieces", f"show {low} <= {term} <= {high}", term=term, order=20, cuts=cuts)


@pytest.mark.parametrize(
    ("term", "low", "high", "cuts"),
    [
        ("prod(1 - 1/k^2, k, 2, oo)", "0.4999", "0.5001", DOUBLING[1:]),
        ("prod(1 + 1/k, k, 1, 9999)", "9999.99", "10000.01", DOUBLING),
        ("sum((-1)^(k + 1)/k, k, 1, oo)", "0.69314", "0.69315", DOUBLING),
        ("sum((-1)^k/k, k, 2, oo)", "0.30685", "0.30686", DOUBLING[1:]),
        ("sum((-1)^k/(2*k + 7), k, -3, oo)", "-0.78540", "-0.78539", DOUBLING),
        ("sum((-1)^k/sqrt(k), k, 1, oo)", "-0.604905", "-0.604892", DOUBLING),
        ("sum((-1)^(k*k + k)/k^2, k, 1, oo)", "1.64493", "1.64494", DOUBLING),
        ("integral(1/sqrt(x), x, 0, 1)", "1.9999", "2.0001", HALVING),
        ("integral(1/sqrt(1 - x), x, 0, 1)", "1.9999", "2.0001", NEAR_ONE),
        ("integral(-log(x), x, 0, 1)", "0.9", "1.1", HALVING),
        ("sum(if(k <= 32, 0, 1/k^2), k, 1, oo)", "0.030766", "0.030768", ["33", *DOUBLING[5:]]),
        ("sum(if(k - k < 0, 2, 1), k, 1, 100)", "99.9", "100.1", []),
        ("sum(if(k - k >= 0, 2, 1), k, 1, 100)", "199.9", "200.1", []),
        ("integral(if(x < 1/3, 1, 2), x, 0, 1)", "1.65", "1.68", ["0.33", "0.34"]),
        ("sum(k^(-sqrt(2)), k, 1, oo)", "2.9", "9", DOUBLING),
    ],
)
def test_the_value_is_enclosed_and_no_other(term, low, high, cuts):
    accept(pieces(term, low, high, cuts))
    reject(pieces(term, high, "10^9", cuts), LOOSE)
    reject(pieces(term, "-10^9", low, cuts), LOOSE)


@pytest.mark.parametrize(
    ("term", "cuts", "reason"),
    [
        ("prod(1 + 1/k, k, 1, oo)", ["16"], "not shown to converge"),
        ("prod(1 - 2/k^2, k, 1, oo)", ["16"], "undefined"),
        ("prod(1 - 1/k^2, k, 1, oo)", ["16"], "undefined"),
        # The pairs of these two add up, but the partial sums have no limit.
        ("sum((-1)^k, k, 0, oo)", ["16"], "tend to 0"),
        ("sum((-1)^k*(1 + 1/k), k, 1, oo)", ["16"], "tend to 0"),
        ("sum((-1)^(2*k)/k, k, 1, oo)", ["16"], "not shown to converge"),
        ("sum((-1)^(k*(k + 1)/2)/k, k, 1, oo)", ["16"], "cannot be enclosed"),
        ("sum((-1)^k/(k - 100), k, 1, oo)", ["16"], "sign|zero"),
        ("integral(1/x, x, 0, 1)", HALVING, "sign|zero"),
        ("integral(1/(1 - x)^2, x, 0, 1)", NEAR_ONE, "sign|zero"),
        ("integral(1/sqrt(abs(x)), x, -1, 1)", ["-1/32", "0", "1/32"], "sign|zero"),
        ("integral(1/sqrt(x - 1/10^6), x, 0, 1)", HALVING, "sign|negative|positive"),
        ("integral(if(1/x > 0, 1, 1), x, -1, 1)", [], "sign|zero"),
        ("sum(if(k < 10^6, 0, 1/k), k, 1, oo)", ["16"], "not shown to converge"),
        ("sum(k^(-sqrt(0.99)), k, 1, oo)", ["16"], "not shown to converge"),
    ],
)
def test_what_has_no_value_or_no_bound_is_refused(term, cuts, reason):
    reject(pieces(term, "-10^9", "10^9", cuts), reason)


def test_a_branch_that_is_not_decided_counts_both_ways():
    term = "sum(if(k < 100, 1, 0), k, 1, 1000)"
    accept(pieces(term, "-1", "1001", []))
    reject(pieces(term, "-1", "98", []), LOOSE)
    reject(pieces(term, "100", "1001", []), LOOSE)


def test_no_piece_and_no_tail_can_be_left_out():
    term = "sum(1/(k*log(k)^2), k, 2, oo)"
    accept(pieces(term, "2.1097", "2.1098", DOUBLING[1:]))
    reject(pieces(term, "0", "2.1", DOUBLING[1:]), LOOSE)  # the pieces alone give 1.99
    reject(pieces(term, "2.1097", "2.1098", DOUBLING[1:4]), LOOSE)
    reject(pieces(term, "2.1097", "2.1098", ["4", "4096"]), LOOSE)
    reject(pieces(term, "0", "9", ["4096", "2048"]), "must rise")


def integrand(text):
    return Integrand(Names().term(text), Evaluator(20), 4)


def assert_is(value, expected):
    ends = expected if isinstance(expected, tuple) else (expected, expected)
    assert tuple(map(float, bounds(value))) == pytest.approx(ends, rel=1e-12, abs=1e-15)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("sum(k^2, k, 3, 100)", 338_350 - 5),
        ("sum(1/k, k, 1, 16)", sum(1 / k for k in range(1, 17))),
        ("prod(k, k, 2, 5)", 120),
        ("sup(k*(9 - k), k, 1, 16)", 20),
        ("inf(k*(9 - k), k, 1, 16)", -112),
        ("sup(k, k, 1, 17)", (0.5, 17.5)),
        ("inf(k, k, 1, 17)", (0.5, 17.5)),
        ("integral(x^2, x, 1, 4)", 21),
        ("integral(x, x, 0, pi)", pi**2 / 2),
        # These have no model, so the body's range over the piece serves.
        ("sum(sqrt(k), k, 0, 25)", (0, 26 * 5)),
        ("sup(sqrt(k), k, 0, 25)", (0, 5)),
        ("integral(sqrt(x), x, 0, 4)", (0, 4 * 2)),
        ("integral(sqrt(x), x, 0, 1/9)", (0, 1 / 9 * (1 / 3))),
        # At an end, and short enough, it is a tail.
        ("integral(sqrt(x), x, 0, 1/16)", 2 / 3 / 64),
        ("integral(x/sqrt(x - 3), x, 3, 3 + 1/16)", 3 * 2 / 4 + 2 / 3 / 64),
    ],
)
def test_the_bound_from_one_piece(term, expected):
    body = integrand(term)
    low, high = body.ends()
    assert_is(body.joined([body.piece(low, high)], high), expected)


def test_the_upper_end_of_an_integral_is_approached_from_below():
    piece = integrand("integral(x/sqrt(3 - x), x, 0, 3)").piece(Fraction(47, 16), Fraction(3))
    assert_is(piece, 3 * 2 / 4 - 2 / 3 / 64)


@pytest.mark.parametrize(
    ("term", "low", "high"),
    [
        ("integral(x, x, 0, 1)", "1/2", "17/32"),
        ("integral(x, x, 0, oo)", "1/2", "17/32"),
        ("sum(k, k, 0, 9)", "0", "1/32"),
    ],
)
def test_only_the_end_of_an_integral_is_a_tail(term, low, high):
    with pytest.raises(Undecided, match="exact end"):
        integrand(term).near_end(Fraction(low), Fraction(high))


def test_an_inexact_end_is_not_improper():
    body = integrand("integral(1, x, pi, 3.15)")
    with pytest.raises(Undecided, match="exact end"):
        body.near_end(*body.ends())


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("integral(x^(-2), x, 1, oo)", 1 / 16),
        ("sum(k^(-2), k, 1, oo)", (1 / 16, 1 / 16 + 2 / 16**2)),
        ("prod(exp(k^(-2)), k, 1, oo)", (exp(1 / 16), exp(1 / 16 + 2 / 16**2))),
        ("integral(1/(x*log(x)^2), x, 2, oo)", 1 / log(16)),
        # The sixteenth pair from 1 has the index 31, and the one from -4 has 36.
        ("sum((1 - (-1)^k)/k^2, k, 1, oo)", (1 / 31, 1 / 31 + 2 / 31**2)),
        ("sum((1 + (-1)^k)/k^2, k, -4, oo)", (1 / 36, 1 / 36 + 2 / 36**2)),
        # The pieces give 0, and a tail can only add a greater value.
        ("sup(1/k, k, 1, oo)", (0, 1 / 16)),
        ("sup(-k, k, 1, oo)", 0),
        ("inf(-1/k, k, 1, oo)", (-1 / 16, 0)),
    ],
)
def test_the_bound_from_a_tail(term, expected):
    assert_is(integrand(term).joined([Fraction(0)], Fraction(16)), expected)


@pytest.mark.parametrize(
    ("term", "is_paired"),
    [
        ("sum((-1)^(3*k - 1)/k, k, 1, oo)", True),
        ("sum((-1)^k/k, k, 1, 99)", False),
        ("prod(2 + (-1)^k, k, 1, oo)", False),
        ("sup((-1)^k/k, k, 1, oo)", False),
        ("sum((-2)^k, k, 1, oo)", False),
        ("sum(-1*k, k, 1, oo)", False),
        ("sum((-1)^2/k, k, 1, oo)", False),
        ("sum((-1)^(k/2)/k, k, 1, oo)", False),
        ("sum((-1)^(0.5*k)/k, k, 1, oo)", False),
        ("sum((-1)^floor(k/2)/k, k, 1, oo)", False),
    ],
)
def test_only_a_series_whose_signs_have_period_two_goes_in_pairs(term, is_paired):
    assert bool(integrand(term).pair) == is_paired


def test_a_pair_is_two_neighbouring_terms():
    pairs = integrand("sum((-1)^k*10^k, k, 3, oo)")
    assert [pairs.piece(Fraction(k), Fraction(k + 1)) for k in (3, 4)] == [9_000, 900_000]


@pytest.mark.parametrize(
    ("body", "sign"),
    [("x", 1), ("-x", -1), ("0*x", 0), ("-exp(x)", -1), ("exp(-x)", 1), ("(-1)^floor(x)", None)],
)
def test_the_sign_on_a_tail(body, sign):
    assert integrand(f"root({body}, x, 0, oo)").sign_beyond(Fraction(16)) == sign


@pytest.mark.parametrize(
    ("term", "cuts", "reason"),
    [
        ("sum(k, k, 1, 9)", ["1"], "must rise"),
        ("sum(k, k, 1, 9)", ["10"], "must rise"),
        ("sum(k, k, 1, 0)", [], "must rise"),
        ("sum(k, k, 1, oo)", [], "must rise"),
        ("integral(x, x, 1, 0)", [], "must rise"),
        ("integral(x, x, 0, 9)", ["pi", "pi"], "must rise"),
        ("integral(x, x, 0, 9)", ["3", "3 + pi - pi"], "must rise"),
        ("integral(x, x, 0, 9)", ["3 + pi - pi", "3"], "must rise"),
        ("sum(k, k, 1, 99)", ["49.5"], "must be an integer"),
        ("sum(1/k^2, k, 1, oo)", ["33/2"], "must be an integer"),
        ("sum(k, k, 1/2, 9)", [], "must be an integer"),
        ("sum(k, k, 1, 19/2)", [], "must be an integer"),
        ("sum(k, k, 1, 9)", [5], "a cut must be text"),
        ("root(x, x, -1, 1)", [], "must be a scalar sum"),
    ],
)
def test_cuts_rise_inside_the_range(term, cuts, reason):
    reject(pieces(term, "-10^9", "10^9", cuts), reason)


@pytest.mark.parametrize("term", ["sum([k; 1], k, 1, 9)", "sum(c, k, 1, 9)"])
def test_the_term_is_a_scalar_without_variables(term):
    reject(by("pieces", "real c | show 0 < 1", term=term, order=1, cuts=[]), "must be a scalar sum")


def test_a_cited_interval_serves_in_the_body():
    c = "sum(1/k^2, k, 1, oo)"
    term = f"inf(j*{c}, j, 3, 9)"
    last = step("pieces", f"3 <= {term} <= 6", term=term, order=1, cuts=["5"], from_=[1])
    accept(proof(f"assume 1 <= {c} <= 2 | show {term} <= 6", step("known", f"1 <= {c} <= 2"), last))
