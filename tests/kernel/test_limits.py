"""Input that would blow up is refused."""

from fractions import Fraction

import pytest
from kernel.writing import SQUARE, accept, by, proof, refutation, reject

from proofcheck.kernel import limits
from proofcheck.kernel.errors import InputError


def doubling(first, rule, times=50):
    lets = [f"let a{i + 1} = {rule.replace('#', f'a{i}')}" for i in range(times)]
    return " | ".join([f"let a0 = {first}", *lets])


def nested(first, rule):
    lets = [f"let f{i + 1}(x) = {rule.replace('#', f'f{i}')}" for i in range(50)]
    return " | ".join([f"let f0(x) = {first}", *lets, "show f50(1) = 7"])


HUGE = {
    "tower": "show 9^9^9^9 = 1",
    "long power": "show 3^(10^9) = 1",
    "power of a power": "real x | show " + "(" * 40 + "x + 3" + ")^200" * 40 + " = 1",
    "binomial": SQUARE + "show (A + B)^200 = A",
    "squared number": doubling("3", "#*#") + " | show a50 = 1",
    "squared quotient": doubling("3", "#/(1/#)") + " | show a50 = 1",
    "squared sum": "real x, y | " + doubling("x + y", "#*# + 1") + " | show a50 = 1",
    "doubled blocks": doubling("1", "[#, #; #, #]") + " | show a50 = 0",
    "doubled identity": SQUARE + doubling("I", "# + #") + " | show a50 = A",
    "doubled calls": nested("x + 1", "#(#(x))"),
    "doubled binders": nested("x", "sum(#(x + k) + #(x - k), k, 1, 2)"),
    "brackets": "show " + "(" * 10_000 + "1" + ")" * 10_000 + " = 2",
    "long product": "show " + "2*" * 20_000 + "2 = 1",
    "long sum": "show sum(exp(k), k, 1, 10^6) = 1",
    "long recurrence": "let x(1) = 2 | let x(t + 1) = x(t)/3 + 1/t | show x(10^6) = 1",
    "matrix power": "show ([1, 1; 1, 0]/2)^(10^10000) = 0",
    "size": "matrix A : 1e9000 x 2 | show A = 1",
    "factorial": "show factorial(factorial(100)) = 1",
    "literal": "show 1e999999999 = 1",
}


@pytest.mark.parametrize("rule", ["algebra", "evaluate"])
@pytest.mark.parametrize("name", HUGE)
def test_blow_up_is_rejected(name, rule, monkeypatch):
    monkeypatch.setattr(limits, "WORK", 300_000)  # the same refusals, sooner
    reasons = (
        "more than|too large|too deep|at most|same polynomial|evaluate to true|too wide|defined"
    )
    reject(by(rule, HUGE[name]), reasons)


def test_the_allowance_covers_the_whole_certificate(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 300_000)
    record = by("evaluate", "show sum(k, k, 1, 3000) > 0")
    accept(record)
    only = record["evidence"]["steps"][0]
    record["evidence"]["steps"] = [only | {"id": i} for i in range(100)]
    reject(record, "units of work")


def test_shared_and_huge_terms_stay_usable():
    accept(by("algebra", "real x | " + doubling("x", "# + #") + " | show a50 = 2^50*x"))
    accept(by("evaluate", "show 3^(10^9) > 10^(10^8)"))
    accept(proof("show 9^9^9 > 0"))


def test_precision_is_limited():
    reject(refutation("show pi < 3", {}, digits=10**6), "precision")


def test_one_allowance_covers_all_that_is_inside(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 10)
    for _ in range(2):
        limits.spend(100)  # outside, nothing is counted
        with limits.metered():
            limits.spend(4)
            with limits.metered():
                limits.spend(6)
            with pytest.raises(InputError, match="more than 10 units"):
                limits.spend(1)


def test_endless_recursion_is_an_input_error():
    with pytest.raises(InputError, match="too deep"), limits.metered():
        raise RecursionError


@pytest.mark.parametrize(("value", "bits"), [("-255/2", 8), ("3/256", 9), ("0", 1)])
def test_the_length_of_a_rational(value, bits):
    assert limits.bits(Fraction(value)) == limits.spend_on(Fraction(value)) == bits
