"""The paper's exact identities, on runs of the optimizers with a loss that is not quadratic."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.linalg import inv
from numpy.testing import assert_allclose

from proofcheck.papers.ranges import OutsideTheorem
from proofcheck.papers.sa_adam import inference
from proofcheck.papers.sa_adam.optimizers import (
    Schedule,
    averaged_sgd,
    sa_adam,
    sa_adam_full,
    sa_amsgrad,
    sa_rmsprop,
)

STEPS = 25
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)


class Problem:
    """The minimiser is 0, so x is the error. The gradient is H*x + u(x) + xi."""

    def __init__(self, seed, d=3):
        generator = np.random.default_rng(seed)
        root = generator.standard_normal((d, d))
        self.H = root @ root.T / d + np.eye(d) / 2
        self.start = generator.standard_normal(d)
        self.xi = generator.standard_normal((STEPS, d))

    def u(self, x):
        return np.tanh(x) ** 3

    def gradient(self, x, t):
        return self.H @ x + self.u(x) + self.xi[t - 1]


@st.composite
def runs(draw):
    problem = Problem(draw(st.integers(0, 10**6)), draw(st.integers(1, 4)))
    schedule = Schedule(
        eta0=draw(st.floats(0.05, 0.5)),
        alpha=draw(st.floats(0.55, 0.7)),
        gamma=draw(st.floats(0.75, 0.95)),
        c1=draw(st.floats(0.3, 3)),
        c2=draw(st.floats(0.2, 1)),
    )
    options = {
        "bias_correction": draw(st.booleans()),
        "momentum": draw(st.booleans()),
        "second_moment": draw(st.sampled_from(["diagonal", "maximum", "full", "none"])),
    }
    return problem, sa_adam(problem.gradient, problem.start, STEPS, schedule, **options)


def joint_states(run):
    errors = [*(step.x for step in run.steps), run.last]
    buffers = [0 * run.last, *(step.m for step in run.steps)]
    return np.hstack([errors, buffers])


def drift_and_input(problem, step):
    P, H, unit, tau = step.P, problem.H, np.eye(len(step.x)), step.rho / step.eta
    L = np.block([[step.rho * P @ H, (1 - step.rho) * P], [-tau * H, tau * unit]])
    return L, np.vstack([-step.eta * step.rho * P, step.rho * unit])


@quick
@given(runs())
def test_joint_recursion(case):
    problem, run = case
    z = joint_states(run)
    for t, step in enumerate(run.steps):
        L, B = drift_and_input(problem, step)
        expected = z[t] - step.eta * L @ z[t] + B @ (problem.u(step.x) + problem.xi[t])
        assert_allclose(z[t + 1], expected, atol=1e-10)


@quick
@given(runs())
def test_remainder_is_the_averaged_gradient(case):
    problem, run = case
    martingale = -inv(problem.H) @ problem.xi.mean(0)
    taylor = -inv(problem.H) @ np.mean([problem.u(step.x) for step in run.steps], axis=0)
    gradient = np.mean([step.g for step in run.steps], axis=0)
    assert_allclose(run.average - martingale - taylor, inv(problem.H) @ gradient, atol=1e-10)


@quick
@given(runs())
def test_abel_decomposition(case):
    problem, run = case
    z, A, leading = joint_states(run), [], 0
    for step, xi in zip(run.steps, problem.xi, strict=True):
        L, B = drift_and_input(problem, step)
        A.append(inv(L) / step.eta)
        leading += A[-1] @ B @ (problem.u(step.x) + xi)
    remainder = A[0] @ z[0] - A[-1] @ z[-1] + sum((A[t] - A[t - 1]) @ z[t] for t in range(1, STEPS))
    assert_allclose(z[:-1].sum(0), remainder + leading, atol=1e-8)


@pytest.mark.parametrize("variant", [sa_adam, sa_amsgrad, sa_adam_full])
@pytest.mark.parametrize("c2", [0.3, 1])
def test_preconditioner_bounds_and_increments(variant, c2):
    """Propositions 3 to 5, with the constants that their claims chain to."""
    problem, eps = Problem(2), 0.5
    steps = variant(problem.gradient, problem.start, STEPS, Schedule(c2=c2, eps=eps)).steps
    G2 = max(step.g @ step.g for step in steps)
    top = (G2 + eps) / c2
    moments = [inv(step.P @ step.P) for step in steps]
    values = np.linalg.eigvalsh(moments)
    assert eps - 1e-12 <= values.min() <= values.max() <= top
    for t in range(2, STEPS):
        change = np.linalg.norm(moments[t] - moments[t - 1], 2)
        assert change <= (G2 + top) / t
        assert np.linalg.norm(steps[t].P - steps[t - 1].P, 2) <= change / (2 * eps**1.5) + 1e-12


def balance_defects(c1, steps):
    """What Remark 4's balance would send to 0, from the scalar model's second moments."""
    xx = xm = mm = 0.0
    moments = []
    for t in range(1, steps + 2):
        eta, rho = 0.2 * t**-0.7, c1 / t
        mm = (1 - rho) ** 2 * mm + 2 * (1 - rho) * rho * xm + rho**2 * (xx + 1)
        xm = (1 - rho) * xm + rho * xx
        xx, xm = xx - 2 * eta * xm + eta**2 * mm, xm - eta * mm
        moments.append(mm)
    t, v = np.arange(1.0, steps + 1), np.array(moments)
    return t**2 * (v[1:] - (1 - (2 * c1 - 0.7) / t) * v[:-1]) - c1**2


def test_the_balance_of_remark_4_has_a_lasting_defect():
    """Numerical evidence only. With a larger c1 the same defect does fall."""
    lasting, falling = balance_defects(1, 10**5), balance_defects(1.5, 10**5)
    for decade in lasting[10**3 : 10**4], lasting[10**4 :]:
        assert decade.min() < -1.2 and decade.max() > 1.1
    assert abs(falling[10**4 :]).max() < abs(falling[10**3 : 10**4]).max() / 2


def test_first_two_steps_by_hand():
    schedule = Schedule(eta0=1, alpha=0.75, c1=0.5, gamma=0.8, c2=0.5, eps=4)
    run = sa_adam(lambda x, t: x, np.array([6.0]), 2, schedule)
    # m/kappa = 6 and P = 1/2; then v/kappa = (4/2 + (36 + 4)/2)/(1/2).
    assert run.steps[1].x == pytest.approx(3)
    assert run.steps[1].P.item() == pytest.approx(44**-0.5)
    raw = sa_adam(lambda x, t: x, np.array([6.0]), 2, schedule, bias_correction=False)
    assert raw.steps[1].x == pytest.approx(4.5)
    assert raw.steps[1].P.item() == pytest.approx(22**-0.5)


def test_each_variant_has_its_mark():
    problem = Problem(1)
    arguments = problem.gradient, problem.start, STEPS, Schedule()
    scales = [np.diag(step.P) for step in sa_amsgrad(*arguments).steps]
    assert (np.diff(scales, axis=0) <= 0).all()
    assert not (np.diff([np.diag(s.P) for s in sa_adam(*arguments).steps], axis=0) <= 0).all()
    assert all((step.m == step.g).all() for step in sa_rmsprop(*arguments).steps)
    *earlier, last = sa_adam_full(*arguments).steps
    second_moment = np.mean([np.outer(s.g, s.g) for s in earlier], axis=0) + np.eye(3) / 2
    assert_allclose(last.P @ second_moment @ last.P, np.eye(3), atol=1e-12)
    first, second = averaged_sgd(*arguments).steps[:2]
    assert_allclose(second.x, first.x - 0.2 * first.g)


def test_weight_decays_have_different_fixed_points():
    def gradient(x, t):
        return x - 1

    schedule = Schedule(eta0=1, alpha=0.55, gamma=0.6, c1=0.9, eps=4)
    coupled = sa_adam(gradient, np.zeros(1), 400, schedule, coupled_decay=1)
    assert coupled.last == pytest.approx(1 / 2, abs=1e-3)
    with pytest.warns(OutsideTheorem, match="decoupled"):
        decoupled = sa_adam(gradient, np.zeros(1), 400, schedule, decoupled_decay=1)
    P = decoupled.steps[-1].P.item()
    assert decoupled.last == pytest.approx(P / (P + 1), abs=1e-3)


@pytest.mark.parametrize(
    "parameters, condition",
    [({"alpha": 0.5}, "1/2 < alpha < 1"), ({"gamma": 1}, "alpha < gamma < 1")],
)
def test_a_warning_names_the_condition(parameters, condition):
    with pytest.warns(OutsideTheorem, match=condition):
        sa_adam(lambda x, t: x, np.ones(1), 2, Schedule(**parameters))


def test_wald_regions_cover_a_normal_law():
    H, S, n = np.array([[2.0, 1], [1, 3]]), np.array([[1.0, -1], [-1, 4]]), 50
    covariance = inference.sandwich(H, S)
    assert_allclose(H @ covariance @ H, S)
    errors = np.random.default_rng(0).multivariate_normal([0, 0], covariance / n, 20_000)
    low, high = inference.wald_intervals(errors, covariance, n, 0.9)
    assert ((low < 0) & (high > 0)).mean() == pytest.approx(0.9, abs=0.01)
    assert inference.in_wald_ellipsoid(errors, covariance, n).mean() == pytest.approx(
        0.95, abs=0.01
    )
