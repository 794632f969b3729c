"""Pairs of steps that differ in one premise of their rule. Only the first is accepted."""

import pytest
from kernel.test_hospital import limit
from kernel.test_integrals import rise
from kernel.writing import accept, by, refutation, reject, step

from proofcheck.kernel.rules import lemmas
from proofcheck.kernel.tiers import THEORY_TIERS


def equation(rule, text, **fields):
    """The field `term` is the left side of the last line, and `as` its right side."""
    term, _, value = text.rpartition("show ")[2].rpartition(" = ")
    return by(rule, text, term=term, as_=value, **fields)


def slope(text, **fields):
    return equation("differentiate", f"vector v, b : 2 | matrix A : 2 x 2 | {text}", **fields)


def flat_near(margin):
    given = f"function f : 1 | assume f(y) = 0 for real y where {margin} > 0"
    return slope(f"{given} | show diff_at(f(y), y, 0) = 0", like="y -> 0", near=f"y -> {margin}")


def has_value(term, given=""):
    return by("antiderivative", f"real b | {given}show defined({term})", term=term)


def vanishes(terms, weights, given):
    total = " + ".join(f"({w})*{term}" for w, term in zip(weights, terms, strict=True))
    text = f"real b | function f : 1 | assume defined({total}) | {given}show {total} = 0"
    return by("integrands", text, terms=terms, weights=weights)


def mean(text):
    declared = "integer k, T | random real X | random vector V : 2 | random sequence z"
    return equation("linearity", f"{declared} | show {text}")


def at_a_coin(shows):
    tree = {"variables": [{"name": "A"}], "outcomes": [["1/2", "0"], ["1/2", "1"]]}
    text = "random real X | show E(X) = 0"
    return refutation(text, {"X": "A"}, tree=tree, steps=[step("evaluate", shows)])


COUPLED = "let p(0) = 0 | let q(0) = 1 | let p(k + 1) = k*q(k) | let q(k + 1) = p(k) | show "
RIGHTWARDS = "assume if(0 = 0, abs(1), 0'*1/abs(0)) = 1"  # the differential of abs at 0 along 1
UP, DOWN = "assume 0 <= b | ", "assume b <= 0 | "
NULL = "assume 1*f(x) = 0 for real x where 0 < x < b | "
AREA = "integral(f(x), x, 0, b)"
FAR = "abs(0*f - 0) <= e for real x where x >= N for some real N for real e where e > 0"


def to_infinity(guard):
    given = f"real f | assume 0 = f for real x where {guard} | assume {FAR}"
    return rise(f"{given} | show integral(f, x, 0, oo) = 0", "0*f", right="0")


PAIRS = {
    "a coupled step is taken at the index before": (
        equation("unfold", COUPLED + "p(3) = 2*q(2)"),
        equation("unfold", COUPLED + "p(3) = 3*q(2)"),
    ),
    "a kink is passed in both directions": (
        slope("show diff_at(0*abs(y), y, 0) = 0", kinks=1),
        slope(f"{RIGHTWARDS} | show diff_at(abs(y), y, 0) = 1", kinks=1),
    ),
    "the derivative of a vector is a matrix": (
        slope("show diff(A*v, v) = A"),
        slope("show diff(A*v, v) = A'"),
    ),
    "the Jacobian of a scalar is a row": (
        slope("show jacobian(b'*y, y, v) = b'"),
        slope("show jacobian(b'*y, y, v) = v'"),
    ),
    "a margin may have a kink, but no jump": (
        flat_near("exp(abs(y))"),
        flat_near("exp(if(y = 0, 1, 0))"),
    ),
    "a margin is a function of the point": (
        slope("show diff(b'*v, v) = b", like="y -> b'*y", near="y -> exp(b'*y)"),
        slope("show diff(b'*v, v) = b", like="y -> b'*y", near="y -> b'*y"),
    ),
    "a step is evaluated on the tree": (at_a_coin("E(A) = 1/2"), at_a_coin("E(A) = 1")),
    "an end is defined though nothing reads it": (
        rise("show integral(0, x, 1/2, 1) = 0", "0"),
        rise("real b | show integral(0, x, 1/b, 1) = 0", "0"),
    ),
    "a body is continuous if the range rises": (
        has_value("integral(sqrt(x), x, 0, b)", UP),
        has_value("integral(sqrt(x), x, 0, b)"),
    ),
    "a body is continuous if the range falls": (
        has_value("integral(sqrt(-x), x, 0, b)", DOWN),
        has_value("integral(sqrt(-x), x, 0, b)"),
    ),
    "a power with a varying exponent has a positive base": (
        has_value("integral(2^x, x, 0, 1)"),
        has_value("integral(0^x, x, 0, 1)"),
    ),
    "so it has in an antiderivative, up to the ends": (
        rise("show integral(0, x, 0, 1) = 0", "(x + 1)^(0*x)"),
        rise("show integral(0, x, 0, 1) = 0", "x^(0*x)"),
    ),
    "an antiderivative serves in each order of the ends": (
        rise(f"real b | {UP}show integral(0, x, 0, b) = 0", "0*sqrt(x)"),
        rise("real b | show integral(0, x, 0, b) = 0", "0*sqrt(x)"),
    ),
    "a range up to oo has one bound": (to_infinity("0 < x"), to_infinity("1 < x")),
    "integrands agree in each order of the ends": (
        vanishes([AREA], ["1"], UP + NULL),
        vanishes([AREA], ["1"], NULL),
    ),
    "integrands start at one end": (
        vanishes([AREA, AREA], ["1", "-1"], ""),
        vanishes([AREA, "integral(f(x), x, 1, b)"], ["1", "-1"], ""),
    ),
    "a mean passes an entry at a fixed place": (
        mean("E(V[1]) = E(V)[1]"),
        mean("E(V[1]) = E(V)[2]"),
    ),
    "a term is known over the whole range of a sum": (
        mean("E(sum(z(j)*X, j, 1, k)|k) = sum(z(j)*E(X|k), j, 1, k)"),
        mean("E(sum(z(k + T - j)*X, j, 1, T)|k) = sum(z(k + T - j)*E(X|k), j, 1, T)"),
    ),
    "a quotient needs one derivative, and no second": (
        limit("f(t)", "1", 0, "f(0)", names="function f : 1, differentiable"),
        limit("f(t)", "1", 0, "f(0)", names="function f : 1"),
    ),
    "the outer function has no kink at the ratio": (
        limit("1", "1", 0, "1", outer="abs(t)", value="abs(1)"),
        limit("0", "1", 0, "0", outer="abs(t)", value="abs(0)"),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_a_premise_decides(name):
    good, bad = PAIRS[name]
    accept(good)
    reject(bad, "step 1")


def test_an_axiom_of_no_special_theory_is_in_the_core():
    read_anew = lemmas.axioms.__wrapped__()
    assert {axiom.tier for axiom in read_anew.values()} <= {"core", *THEORY_TIERS.values()}


def test_the_axioms_need_no_library(tmp_path, move_library):
    move_library(tmp_path / "missing")
    assert lemmas.textbook_names() == tuple(lemmas.axioms())
