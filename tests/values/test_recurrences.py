"""Enclosures of long linear recurrences, held against plain loops."""

from fractions import Fraction
from pathlib import Path

import pytest
from mpmath import mp

import proofcheck
from proofcheck.claims.reader import Settings, read_file
from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.decide import decide

VARIANCE = Path(proofcheck.__file__).parent / "papers/sa_adam/variance.claims"


def assert_encloses(claim, expected, slack):
    result = decide(claim, 300, 20)
    assert (result.verdict, result.digits) == ("proved", 20)
    check_certificate(result.certificate)
    lower, upper = (Fraction(str(end)) for end in (result.lower, result.upper))
    assert lower - Fraction(slack) <= Fraction(expected) <= upper + Fraction(slack)


def variance(**settings):
    claims = read_file(VARIANCE, settings=Settings(settings))
    return next(claim for claim in claims if claim.name == "variance_at_horizon")


def plain_loop(alpha, gamma, c1, eta0, horizon):
    """The adjoint recursion, where the claim steps the second moments."""
    with mp.workdps(50):
        a = b = total = mp.zero
        for t in range(int(horizon), 0, -1):
            k = b - mp.mpf(eta0) * t ** -mp.mpf(alpha) * a
            w = mp.mpf(c1) * t ** -mp.mpf(gamma) * k
            a, b, total = a + 1 + w, k - w, total + w * w
        return str(total / int(horizon))


@pytest.mark.parametrize(
    "values", [("0.55", "0.6", "5", "2", "10000"), ("0.95", "1.2", "0.3", "0.01", "10000")]
)
def test_the_variance_follows_its_parameters(values):
    settings = dict(zip(("alpha", "gamma", "c1", "eta0", "horizon"), values, strict=True))
    assert_encloses(variance(**settings), plain_loop(*values), "1e-35")


def test_the_variance_at_the_papers_horizon():
    assert_encloses(variance(), "4.28164862772934044757", "1e-20")


def test_a_stiff_recurrence(tmp_path):
    path = tmp_path / "average.claims"
    path.write_text("let z(0) = 0\nlet z(t + 1) = 0.9*z(t) + 1/(t + 1)\nvalue far: z(10^7)\n")
    recent = sum(Fraction(9, 10) ** k / (10**7 - k) for k in range(700))
    assert_encloses(read_file(path)[0], recent, "1e-35")


def test_a_dead_oscillation_is_crossed_in_long_blocks(tmp_path):
    path = tmp_path / "spiral.claims"
    path.write_text(
        "let v(0) = [0; 0]\n"
        "let v(t + 1) = [0.999, -0.003; 0.003, 0.999]*v(t) + [t; 0]\n"
        "value far: block(v(10^12), 2, 1)\n"
    )
    # As a complex number, v(t) settles to t/d - 1/d^2 for d = 0.001 - 0.003i.
    assert_encloses(read_file(path)[0], 300 * 10**12 - 60_000, 0)


def test_a_recurrence_without_forcing_keeps_its_digits_as_it_decays(tmp_path):
    path = tmp_path / "decay.claims"
    path.write_text("let z(0) = 1\nlet z(t + 1) = 0.9998*z(t)\nvalue far: z(10^6)\n")
    with mp.workdps(50):
        assert_encloses(read_file(path)[0], str(mp.mpf("0.9998") ** 10**6), "1e-120")
