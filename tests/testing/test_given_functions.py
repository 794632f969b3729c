"""`given_claim` and `proofcheck test` with functions, sets and vector sequences."""

import hypothesis
import numpy as np
import pytest

from proofcheck.claims.reader import read_text
from proofcheck.testing import given_claim
from proofcheck.testing.sampling import sample

FEW = hypothesis.settings(max_examples=15, deadline=None, derandomize=True, database=None)
DESCENT = """
dim n
real L
integer T
function f : n, convex, smooth(L)
sequence x : n
vector xs : n
assume L > 0 and T >= 1 and minimizer(xs, f)
assume x(k + 1) = x(k) - grad(f, x(k))/L for k >= 0
claim rate: f(x(T)) - f(xs) <= L*norm(x(0) - xs)^2/(%d*T)
"""
PROXIMAL = """
dim n
function h : n, convex
set C : n, convex
sequence g : n
claim nearer: h(prox(h, 1, g(0))) <= h(g(0)) and proj(C, g(1)) in C
"""


@given_claim(DESCENT % 2, max_dim=3, settings=FEW)
def test_a_function_has_its_class_and_drives_its_sequence(f, x, xs, L, point):
    u, v = x(0), x(0) + 1
    assert np.linalg.norm(f.grad(u) - f.grad(v)) <= L * np.linalg.norm(u - v) * (1 + 1e-6)
    assert f(xs) <= f(v) + 1e-9 * (1 + abs(f(v)))
    point.assert_close(u - f.grad(u) / L, "x(1)")


@given_claim(PROXIMAL, max_dim=3, settings=FEW)
def test_prox_and_projection(h, C, g):
    y = g(0)
    p = h.prox(0.5, y)
    assert h(p) + (p - y) @ (p - y) <= h(y) + 1e-9 * (1 + abs(h(y)))
    assert C.project(g(1)) in C


def test_a_wrong_step_fails_and_names_the_function():
    @given_claim(DESCENT % 2, max_dim=1, settings=hypothesis.settings(FEW, phases=["generate"]))
    def doubled(f, x, L, point):
        point.assert_close(x(0) - 2 * f.grad(x(0)) / L, "x(1)")

    with pytest.raises(AssertionError) as caught:
        doubled()
    assert any(f"f={kind}(" in str(caught.value.__notes__) for kind in ("quadratic", "huber"))


@pytest.mark.parametrize(("constant", "word"), [(2, "passed"), (40, "failed")])
def test_the_command_samples_the_class(constant, word):
    (claim,) = read_text(DESCENT % constant)
    assert sample(claim, 0, 60, 3).word == word
