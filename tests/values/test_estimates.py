"""Estimates, held against closed forms."""

import pytest
from deciding import decided
from mpmath import mp

from proofcheck.claims.reader import read_text
from proofcheck.kernel.certificate import check_certificate
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.enclosures.estimate import estimate

SPIRAL = "let v(0) = [3; 4]\nlet v(t + 1) = [0.6, -0.8; 0.8, 0.6]*v(t)\n"
MEAN = "let m(1) = 1\nlet m(t + 1) = (t*m(t) + (t + 1)^2)/(t + 1)\n"
ESTIMATES = {
    "sum((-1)^k/sqrt(2*k + 1), k, 0, oo)": lambda: mp.dirichlet(0.5, [0, 1, 0, -1]),
    "sum(k^(-3/2), k, 1, oo)": lambda: mp.zeta(1.5),
    "sum(3^k/factorial(k), k, 0, oo)": lambda: mp.exp(3),
    "integral(1 - tanh(x), x, 0, oo)": lambda: mp.log(2),
    "sup(k*exp(-k/1000), k, 1, oo)": lambda: 1000 / mp.e,
    "root(x*exp(x) - 2, x, 0, 5)": lambda: mp.lambertw(2).real,
    "limit((1 + 2/n)^n, n)": lambda: mp.exp(2),
    "norm(v(10^9))": lambda: 5,
    "m(10^5)": lambda: (10**5 + 1) * (2 * 10**5 + 1) / 6,
}


@pytest.mark.parametrize("text", ESTIMATES)
def test_an_estimate_has_the_digits_that_it_states(text):
    (claim,) = read_text(f"{SPIRAL}{MEAN}value x: {text}")
    found = estimate(Statement(claim.context).names.term(claim.shows[0]), 12)
    assert found.digits == 12
    assert float(found.text) == pytest.approx(float(ESTIMATES[text]()), rel=1e-11)


def test_a_value_is_enclosed_beside_the_hypotheses_of_other_claims():
    result = decided(
        "dim d\nmatrix A, B : d x d, positive definite\nreal x\n"
        "assume A > 20*B and 17 < x < 18 and 1 - exp(-200) < 1\nvalue v: pi"
    )
    assert result.verdict == "proved"
    assert not check_certificate(result.certificate).may_be_vacuous
