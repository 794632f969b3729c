"""The values of `adam-tails`, held against figures from independent ball arithmetic."""

from decimal import Decimal
from fractions import Fraction
from math import prod
from pathlib import Path

import pytest

import proofcheck
from proofcheck.claims.model import BadInput
from proofcheck.claims.reader import Settings, read_file
from proofcheck.provers.decide import decide

PAPER = Path(proofcheck.__file__).parent / "papers/adam_tails"
TYPICAL = {"d": "10", "beta1": "0.9", "fbar": "10"}


def decided(file, name, **settings):
    claims = read_file(PAPER / f"{file}.claims", settings=Settings(settings))
    return decide(next(claim for claim in claims if claim.name == name), 300, 13)


@pytest.mark.parametrize(
    ("file", "name", "settings", "figure"),
    [
        ("adam", "D_beta1", {"beta1": "0.99"}, "2.27765514864672"),
        ("adam", "eta_max", TYPICAL, "0.0124999998750000"),
        ("adam", "log10_U", {}, "456.005861925867"),
        ("adam", "log10_F", {}, "944.338473913652"),
        ("adam", "log10_adam_energy_bound", {}, "22.9532365798148"),
        ("adam", "log10_adam_bound", {}, "494.477965296603"),
        ("adam", "log10_crossover", TYPICAL, "308685.213775193"),
        ("sgd", "sgd_response", {}, "0.000988044018820230"),
        ("sgd", "sgd_delta_threshold", {}, "0.000351471347907704"),
        ("sgd", "sgd_lower_bound", {}, "0.212057852491822"),
        ("sgd", "sgd_energy_lower_bound", {}, "0.230238887953630"),
        ("schedule", "schedule_delta_threshold", {}, "0.00494015173390198"),
        ("schedule", "schedule_weighted_delta_threshold", {}, "1.87251696587080e-9"),
    ],
)
@pytest.mark.slow
def test_values_agree_with_known_figures(file, name, settings, figure):
    result, known = decided(file, name, **settings), Decimal(figure)
    unit = Decimal(1).scaleb(known.as_tuple().exponent)
    assert (result.verdict, result.digits) == ("proved", 13)
    assert Decimal(result.lower) - unit <= known <= Decimal(result.upper) + unit


@pytest.mark.parametrize(("name", "weight"), [("schedule_R", 0), ("schedule_Q", 1)])
def test_a_schedule_follows_its_definition(name, weight):
    def eta(t):
        return Fraction(5, t + 2)

    def response(s):
        factors = {t: prod(1 - eta(r) for r in range(s + 1, t)) for t in range(s + 1, 16)}
        return eta(s) ** 2 * sum(eta(t) ** weight * factor**2 for t, factor in factors.items())

    result = decided("schedule", name, schedule_scale="5", schedule_shift="2", sgd_T="15")
    assert Fraction(result.lower) <= min(map(response, range(1, 8))) <= Fraction(result.upper)


@pytest.mark.parametrize(
    ("file", "name", "settings"),
    [("adam", "log10_U", {"beta1": "1"}), ("sgd", "sgd_lower_bound", {"sgd_delta": "0.1"})],
)
def test_parameters_outside_a_theorem_get_no_number(file, name, settings):
    with pytest.raises(BadInput, match="has no value here"):
        decided(file, name, **settings)
