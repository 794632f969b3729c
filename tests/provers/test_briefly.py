"""The short search of `read`, on steps of the kinds that derivations take."""

import pytest

from proofcheck.kernel.certificate import check_certificate
from proofcheck.provers.briefly import prove_briefly

UNITS = 700_000
DECLARES = ("dim", "real", "integer", "vector", "matrix", "sequence", "random", "function", "show")
CONVEX = "dim n; function f : n, convex, differentiable; sequence x : n; sequence w, W; integer k"
STEPS = {
    "product_of_exponentials": (
        "dim n; real s; sequence u; show exp(s*sum(u(j), j, 1, n)) = prod(exp(s*u(j)), j, 1, n)"
    ),
    "equal_factors": (
        "dim n; random sequence Z; E(Z(j)) = 1 for j >= 1; "
        "show prod(E(3 - Z(j)), j, 1, n) = prod(2*E(Z(j)^0), j, 1, n)"
    ),
    "one_event": "random real Z; real c, s; s > 0; show Pr(Z > c) = Pr(s*Z > s*c)",
    "total_mean": (
        "random real Z; Pr(Z > 1) > 0; "
        "show E(Z) - E(if(Z <= 1, 1, 0)*Z) = Pr(Z > 1)*(E(if(Z > 1, 1, 0)*Z)/Pr(Z > 1))"
    ),
    "named_sum": (
        "dim n; real c, V; sequence u; V = sum(u(j), j, 1, n); "
        "show sin(sum(c*u(j), j, 1, n)) = sin(c*V)"
    ),
    "outer_product": (
        "dim n; matrix B : n x n; vector u : n; real c; c > 0; "
        "show norm(B*(c*u*u')*B') = c*norm(B*u)^2"
    ),
    "trace_of_a_sum": (
        "dim n, m; matrix B : n x n; sequence U : n x n; "
        "show sum(trace(B*U(j)), j, 1, m) = trace(B*sum(U(j), j, 1, m))"
    ),
    "weighted_tangents": (
        f"{CONVEX}; vector u : n; k >= 0; w(k) > 0; W(k) = 2*w(k); "
        "show w(k)*(f(x(k)) - f(u)) + W(k) <= w(k)*grad(f, x(k))'*(x(k) - u) + 2*w(k)"
    ),
    "weighted_average": (
        f"{CONVEX}; k >= 1; w(j) > 0 for j >= 1; W(k) = sum(w(j), j, 1, k); W(k) != 0; "
        "show f(1/W(k)*sum(w(j)*x(j), j, 1, k)) <= 1/W(k)*sum(w(j)*f(x(j)), j, 1, k)"
    ),
    "running_total": (
        "sequence w, W; integer k; k >= 1; W(k) = sum(w(j), j, 1, k); "
        "W(k + 1) = sum(w(j), j, 1, k + 1); show W(k + 1) - W(k) = w(k + 1)"
    ),
    "means_put_in": (
        "dim n; matrix B : n x n; random vector u, v, z : n; z = B*u + v; E(v) = 0; "
        "show E(z) = E(B*u + v)"
    ),
    "averaged": "random real Y, Z, V; V >= Y; Y <= 2*Z + 1; show E(Y) <= 2*E(Z) + 1",
    "independent_noise": (
        "random real Y, Z; integer k; known(Y, k); independent_of(Z, k); show E(Y*Z | k) = Y*E(Z)"
    ),
}
SLIPS = {
    "product_of_exponentials": ("exp(s*u(j))", "exp(u(j))"),
    "one_event": ("s > 0", "s != 0"),
    "outer_product": ("c > 0", "c < 1"),
    "trace_of_a_sum": ("trace(B*sum", "trace(B'*sum"),
}


def lines_of(text):
    return [line if line.split()[0] in DECLARES else f"assume {line}" for line in text.split("; ")]


@pytest.mark.parametrize("name", STEPS)
def test_proves(name):
    finding = prove_briefly(lines_of(STEPS[name]), UNITS)
    assert finding.outcome == "proved"
    assert check_certificate(finding.certificate).verdict == "proved"


@pytest.mark.parametrize("name", SLIPS)
def test_refutes_the_step_with_a_slip(name):
    assert prove_briefly(lines_of(STEPS[name].replace(*SLIPS[name])), UNITS).outcome == "refuted"


def test_nothing_follows_from_contradictory_hypotheses():
    lines = lines_of("real a, b; a < b; b < a; show a = 7")
    assert prove_briefly(lines, UNITS) == ("contradictory", None)
