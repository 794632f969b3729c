"""The rule `adjoint`, on the evidence of a prover, tampered with."""

from copy import deepcopy

import pytest
from kernel.writing import reject

from proofcheck.claims.reader import read_file
from proofcheck.provers.decide import decide

LOOSE = "does not show it"
SHEARED = """\
let F(t) = [1 - 1/t, 1/(2*t); -1/(3*t), 1 - 1/(4*t)]
let X(1) = [1, 2; -3, 4]
let X(t + 1) = F(t)*X(t)*F(t)' + [0, 1/t; 0, 1/t^2]
value corner: block(X(10^4), 1, 2)
"""


def sheared_by_loop():
    """Entries (1, 2) and (2, 1) of the last state."""
    a, b, c, d = 1, 2, -3, 4
    for t in range(1, 10**4):
        p, q, r, s = 1 - 1 / t, 1 / (2 * t), -1 / (3 * t), 1 - 1 / (4 * t)
        a, b, c, d = p * a + q * c, p * b + q * d, r * a + s * c, r * b + s * d
        a, b, c, d = a * p + b * q, a * r + b * s + 1 / t, c * p + d * q, c * r + d * s + 1 / t**2
    return b, c


@pytest.fixture(scope="module")
def sheared(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "sheared.claims"
    path.write_text(SHEARED)
    return decide(read_file(path)[0], 300, 8)


def test_a_state_that_is_not_symmetric_keeps_its_orientation(sheared):
    upper, lower = sheared_by_loop()
    assert sheared.verdict == "proved"
    assert float(sheared.lower) == pytest.approx(upper, rel=1e-7)
    assert abs(upper - lower) > 0.1


def perturb_polynomial(record):
    polynomials = record["blocks"][3]["polynomials"]
    exponent, first, *rest = polynomials[0].split()
    polynomials[0] = " ".join([exponent, str(int(first) * 1001 // 1000), *rest])


def lengthen_block(record):
    record["blocks"][3]["steps"] += " + 1"


TAMPERINGS = {
    "perturbed polynomial": (perturb_polynomial, LOOSE),
    "skipped block": (lambda r: r["blocks"].pop(3), LOOSE),
    "longer block": (lengthen_block, LOOSE),
    "block past the start": (lambda r: r["blocks"].append(r["blocks"][0]), "step .* .adjoint"),
    "skewed weight": (lambda r: r["blocks"][3].update(weight="[1, 0; 0, 1e-9]"), "step|too large"),
    "singular weight": (lambda r: r["blocks"][3].update(weight="[1, 2; 2, 4]"), "invertible"),
    "scalar weight": (lambda r: r["blocks"][3].update(weight="1"), "wrong shape"),
    "transposed factor": (lambda r: r.update(F="t -> F(t)'"), "neither"),
    "transposed entry": (lambda r: r.update(J=f"({r['J']})'"), "does not expand"),
    "low order": (lambda r: r.update(order=2), LOOSE),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_tampered_evidence_is_rejected(sheared, name):
    certificate, (tamper, reason) = deepcopy(sheared.certificate), TAMPERINGS[name]
    tamper(next(s for s in certificate["evidence"]["steps"] if s["rule"] == "adjoint"))
    reject(certificate, reason)
