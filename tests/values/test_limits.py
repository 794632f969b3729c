"""Limits of linear recurrences, held against their closed forms."""

from fractions import Fraction
from pathlib import Path

import pytest

import proofcheck
from proofcheck.claims.reader import Settings, read_file
from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.decide import decide

VARIANCE = Path(proofcheck.__file__).parent / "papers/sa_adam/variance.claims"
ROBBINS_MONRO = Path(__file__).parents[2] / "examples/robbins_monro.claims"


def decided(path, name, **settings):
    claims = read_file(path, settings=Settings(settings))
    return decide(next(claim for claim in claims if claim.name == name), 60, 30)


def assert_encloses(result, expected):
    assert (result.verdict, result.digits) == ("proved", 30)
    check_certificate(result.certificate)
    assert Fraction(str(result.lower)) <= expected <= Fraction(str(result.upper))


@pytest.mark.parametrize(("alpha", "c1"), [("0.6", "2"), ("0.9", "1.3")])
def test_the_variance_limit_follows_its_parameters(alpha, c1):
    result = decided(VARIANCE, "variance_limit", alpha=alpha, c1=c1)
    assert_encloses(result, 1 + 1 / (2 * Fraction(c1) - 1 - Fraction(alpha)))


def test_the_variance_limit_with_slower_momentum():
    assert_encloses(decided(VARIANCE, "variance_limit", gamma="0.85"), 1)


def test_a_scalar_limit():
    assert_encloses(decided(ROBBINS_MONRO, "scaled_variance_limit", a="2"), Fraction(4, 3))


def test_a_limit_that_does_not_exist_gets_no_number():
    result = decided(VARIANCE, "variance_limit", c1="0.8")
    assert (result.verdict, result.lower, result.estimate) == ("open", None, None)
    assert "does not seem to exist" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("0.5/n <= x(n) <= 1.3/n for n >= 1", "proved"),
        ("abs(n*x(n) - 9/8) <= n^(-0.4) for n >= 100", "proved"),
        ("x(n) <= 1/n for n >= 1", "refuted"),
    ],
)
def test_a_rate_from_a_given_index_on(tmp_path, show, verdict):
    path = tmp_path / "rate.claims"
    path.write_text(f"{ROBBINS_MONRO.read_text()}claim rate: {show}\n")
    result = decided(path, "rate")
    assert result.verdict == verdict
    check_certificate(result.certificate)
