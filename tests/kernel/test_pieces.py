"""The rule `pieces` on products, alternating series, improper integrals and branches."""

import pytest
from kernel.writing import accept, by, reject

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
