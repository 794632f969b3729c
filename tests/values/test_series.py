"""Series, products, integrals, suprema and roots, held against python-flint."""

import random
from pathlib import Path

import pytest
from deciding import assert_expected, decided, opened
from flint import acb, arb, ctx

from proofcheck.claims.reader import read_file, read_text
from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.decide import decide
from proofcheck.provers.proof import Effort

SLOW_SERIES = Path(__file__).parents[2] / "examples/slow_series.claims"
DIGITS = 12

# Each takes a parameter between 1.1 and 3.9.
FAMILIES = {
    "sum(k^(-a), k, 1, oo)": lambda a: a.zeta(),
    "sum((-1)^k/(k + a), k, 0, oo)": lambda a: (((a + 1) / 2).digamma() - (a / 2).digamma()) / 2,
    "sum((1000*a)^k/factorial(k), k, 0, oo)": lambda a: (1000 * a).exp(),
    "sum(1/(k + a), k, 0, 10^15)": lambda a: (a + 10**15 + 1).digamma() - a.digamma(),
    "prod(1 + a^2/k^2, k, 1, oo)": lambda a: (arb.pi() * a).sinh() / (arb.pi() * a),
    "integral(x^(a - 2)*exp(-x), x, 0, oo)": lambda a: (a - 1).gamma(),
    "integral(exp(-x^2), x, a, oo)": lambda a: arb.pi().sqrt() * a.erfc() / 2,
    "integral(if(x < a, 1/(1 + x^2), 0), x, 0, 4)": lambda a: a.atan(),
    "sup(k*exp(-k/(100*a)), k, 1, oo)": lambda a: 100 * a / arb(1).exp(),
    "inf(a + 1/k, k, 1, oo)": lambda a: a,
    "root(x*exp(x) - a, x, 0, oo)": lambda a: acb(a).lambertw().real,
}


def value(text, digits=DIGITS):
    return decide(read_text(f"value v: {text}")[0], 60, digits)


@pytest.mark.parametrize("family", FAMILIES)
def test_enclosures_contain_the_value(family, monkeypatch):
    monkeypatch.setattr(ctx, "prec", 200)
    tenths = random.Random(family).randrange(11, 40)
    result = decide(read_text(f"let a = {tenths}/10\nvalue v: {family}")[0], 60, DIGITS)
    assert (result.verdict, result.digits) == ("proved", DIGITS)
    check_certificate(result.certificate)
    expected = FAMILIES[family](arb(tenths) / 10)
    assert not expected < arb(str(result.lower))
    assert not expected > arb(str(result.upper))
    assert expected.rel_accuracy_bits() > 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sum(1/(k*log(k)), k, 2, oo)", "the series diverges"),
        ("sum(1/k^2 + 1e-40/k, k, 1, oo)", "the series diverges"),
        ("sum(1/k^2 + 1e-60*(-1)^k, k, 1, oo)", "do not tend to 0"),
        ("sum(factorial(k)/100^k, k, 0, oo)", "grow without bound"),
        ("prod(1 + 1/k, k, 1, oo)", "the product diverges"),
        ("integral(1/x, x, 0, 1)", "diverges at 0"),
        ("integral(1/(x - 1/3), x, -1, 1)", "diverges at 1/3"),
        ("sup(log(k), k, 1, oo)", "is infinite"),
        ("root(x^2 - 2, x, -2, 2)", "more than one zero"),
    ],
)
def test_what_has_no_value_gets_no_number(text, message):
    result = value(text)
    assert (result.verdict, result.lower, result.estimate) == ("open", None, None)
    assert message in result.notes[0]


def test_a_root_over_an_empty_range_breaks_no_search():
    proof, goal = opened(["show root(y^2, y, 0, -1) = 1"])
    assert not proof.establish(goal, Effort.NORMAL)


def test_a_product_with_a_negative_factor_is_estimated():
    result = value("prod(1 - 2/k^2, k, 1, oo)")
    assert (result.verdict, result.estimate) == ("tested", "-0.216954294377")


@pytest.mark.parametrize(
    "formula", ["sum(1/k^2, k, 1, oo) = pi^2/7", "integral(exp(-x^2), x, 0, oo) > 0.88623"]
)
def test_false_claims_are_refuted(formula):
    result = decided(f"claim c: {formula}")
    assert result.verdict == "refuted"
    check_certificate(result.certificate)


def test_the_slow_series():
    total, *claims = read_file(SLOW_SERIES)
    result = decide(total, 60, 8)
    assert (result.verdict, result.digits) == ("proved", 8)
    assert str(result.lower).startswith("2.109742")
    for claim in claims:
        assert_expected(claim)
