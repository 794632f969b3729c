"""The paper's pathwise lemmas, on runs of Algorithm 1 with a non-convex loss and rare shocks."""

from dataclasses import dataclass
from itertools import product
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from proofcheck.papers.adam_tails import instances
from proofcheck.papers.adam_tails.optimizers import adam, largest_step, momentum_constant, sgd
from proofcheck.papers.ranges import OutsideTheorem

quick = settings(max_examples=40, derandomize=True, deadline=None, database=None)
L = 3  # the second derivative of the loss lies in [-1, 3]


def loss(x):
    return (x**2 / 2 + 2 * (1 - np.cos(x))).sum(-1)


def slope(x):
    return x + 2 * np.sin(x)


def squares(rows):
    return (rows**2).sum(-1)


def assert_at_most(small, large):
    assert np.all(small <= large + 1e-12 * (np.abs(small) + np.abs(large)))


@dataclass
class Case:
    T: int
    d: int
    beta1: float
    v: float
    eps: float
    size: float
    x1: float
    seed: int
    eta: float = 0.0

    def __post_init__(self):
        self.eta = largest_step(self.d, L, self.beta1, self.v, self.eps)
        shocks = instances.Shocks(self.size)
        self.noise = shocks.draw_given_any(np.random.default_rng(self.seed), self.T, self.d)
        self.gamma = self.eta / sqrt(self.T)
        self.run = self.with_beta2(1 - 1 / self.T)

    def with_beta2(self, beta2):
        return adam(
            lambda x, t: slope(x) + self.noise[t - 1],
            self.x1 * np.linspace(1, -2, self.d),
            self.T,
            gamma=self.gamma,
            beta1=self.beta1,
            beta2=beta2,
            v=self.v,
            eps=self.eps,
        )

    @property
    def y(self):
        """From step 1 to T + 1."""
        return (self.run.x[1:] - self.beta1 * self.run.x[:-1]) / (1 - self.beta1)

    def first_difference(self, t, v_t):
        before = self.eta / sqrt(self.T - 1) / (np.sqrt(self.run.v[t - 1]) + self.eps)
        return before - self.gamma / (np.sqrt(v_t) + self.eps)


cases = st.builds(
    Case,
    T=st.integers(10, 60),
    d=st.integers(1, 3),
    beta1=st.sampled_from([0, 0.5, 0.9, 0.99]),
    v=st.sampled_from([1e-3, 1, 1e3]),
    eps=st.sampled_from([1e-8, 0.1]),
    size=st.sampled_from([1.5, 10, 1e4]),
    x1=st.floats(-30, 30),
    seed=st.integers(0, 10**6),
)


@quick
@given(cases)
def test_lemma_6(case):
    m, g, rest = case.run.m, case.run.g, 1 - case.beta1
    assert_at_most(m[1:] ** 2 + rest * m[:-1] ** 2, m[:-1] ** 2 + rest * g[1:] ** 2)


@quick
@given(cases)
def test_lemma_7(case):
    run = case.run
    at_x, at_y = loss(run.x[1:]) + 1, loss(case.y) + 1
    slack = L * (case.beta1 / (1 - case.beta1)) ** 2 * squares(run.gamma * run.m)
    assert_at_most(at_y, 2 * at_x + slack)
    assert_at_most(at_x, 2 * at_y + slack)


@quick
@given(cases)
def test_lemma_8(case):
    assert_at_most(np.maximum.accumulate(case.run.v), 4 * case.run.v)


@quick
@given(cases)
def test_lemma_9(case):
    run, lag = case.run, np.subtract.outer(range(case.T + 1), range(case.T + 1))
    weights = (1 - case.beta1) * np.tril(case.beta1 ** np.abs(lag))
    moves, raw_moves = squares(run.gamma * run.m), squares(run.gamma * run.g)
    assert_at_most(squares(run.m), weights @ squares(run.g))
    assert_at_most(moves, 4 * weights @ raw_moves)
    assert_at_most(moves.cumsum(), 4 * raw_moves.cumsum())


@quick
@given(cases)
def test_lemma_10(case):
    bound = sqrt(case.d) * case.eta * momentum_constant(case.beta1)
    assert_at_most(np.linalg.norm(np.diff(case.run.x, axis=0), axis=1), bound)


@quick
@given(cases)
def test_lemma_11(case):
    """Each entry of the noise has three values, so conditional expectations are exact sums."""
    run, T, d, eta, beta1, y = case.run, case.T, case.d, case.eta, case.beta1, case.y
    ratio, chance, C = beta1 / (1 - beta1), 1 / case.size**2, d
    weights = np.array([chance / 2, 1 - chance, chance / 2])
    for t in range(1, T):
        grad, grad_y = slope(run.x[t]), slope(y[t - 1])
        before, now, m = run.gamma[t - 1], run.gamma[t], run.m[t - 1]
        all_g = grad + case.size * np.array([[-1], [0], [1]])
        all_v = (1 - 1 / T) * run.v[t - 1] + all_g**2 / T
        all_gamma = case.gamma / (np.sqrt(all_v) + case.eps)
        mean_difference = weights @ np.abs(case.first_difference(t, all_v))
        martingale = (
            grad @ (weights @ (all_gamma * all_g) - now * run.g[t])
            + grad**2 @ (mean_difference - np.abs(case.first_difference(t, run.v[t])))
            + ratio * (weights @ all_gamma - now) @ (grad_y * m)
        )
        level = np.abs(grad) + sqrt(C) + case.eps / (sqrt(T) + sqrt(T - 1))
        residual = (
            ratio**2 * (L / 2 + L**2 * eta / (4 * sqrt(case.v))) * squares(before * m)
            + 3 * L / 2 * squares(now * run.g[t])
            + ratio**2 * L * squares((before - now) * m)
            + 140 * d * L**2 * eta / sqrt(case.v) * squares(now * run.m[t])
            + C * mean_difference.sum()
            + 8 * ratio * (1 + beta1) / (1 - beta1) * T / (T - 1) / eta * level @ (before * m) ** 2
            + ratio / T * before @ np.abs(grad_y * m)
        )
        assert_at_most(
            loss(y[t]) + now @ slope(run.x[t + 1]) ** 2,
            loss(y[t - 1]) + 7 / 8 * before @ grad**2 + martingale + residual,
        )


@quick
@given(cases)
def test_lemma_12(case):
    run, initial = case.run, case.v * case.d
    energy = initial + squares(run.g).cumsum()
    bound = 4 * case.eta**2 * case.d * np.log1p(energy / (initial * case.T))
    assert_at_most(squares(run.gamma * run.g).cumsum(), bound)
    assert_at_most(squares(run.gamma * run.m).cumsum(), 4 * bound)


@quick
@given(cases)
def test_lemma_13(case):
    total = sum(np.abs(case.first_difference(t, case.run.v[t])).sum() for t in range(1, case.T + 1))
    assert_at_most(total, 8 * case.d * (case.eps / case.v**1.5 + 1 / sqrt(case.v)) * case.eta)


@quick
@given(cases, st.sampled_from([0.1, 0.9, 0.999]))
def test_lemma_15(case, beta2):
    run, rest, d = case.with_beta2(beta2), 1 - beta2, case.d
    discounted = beta2 ** -np.arange(case.T + 1.0) @ run.g**2
    middle = np.log1p(rest / case.v * discounted).sum()
    last = d * case.T * log(1 / beta2) + d * np.log1p(rest / (case.v * d) * squares(run.g).sum())
    assert_at_most(squares(run.gamma * run.g).sum(), case.gamma**2 / rest * middle)
    assert_at_most(middle, last)


@pytest.mark.parametrize("beta1", [0.0, 0.9])
def test_adam_agrees_with_scikit_learn(beta1):
    """scikit-learn starts v at 0, and puts its bias correction into the step, which is undone."""
    noise = np.random.default_rng(0).standard_normal((30, 4))
    x = np.arange(4.0)
    ours = adam(
        lambda x, t: slope(x) + noise[t - 1], x, 30, gamma=0.1, beta1=beta1, beta2=0.95, v=0
    )
    theirs = AdamOptimizer([x], beta_1=beta1, beta_2=0.95, epsilon=1e-8)
    for t in range(1, 31):
        theirs.learning_rate_init = 0.1 * (1 - beta1**t) / sqrt(1 - 0.95**t)
        theirs.update_params([x], [slope(x) + noise[t - 1]])
        assert_allclose(x, ours.x[t + 1], atol=1e-12)


def test_constants_agree_with_the_proved_values():
    assert momentum_constant(0.9) == pytest.approx(2.26541585103516, rel=1e-13)
    assert largest_step(10, 1, 0.9) == pytest.approx(0.012499999875, rel=1e-13)
    assert instances.confidence_threshold(1 / 200, 100) == pytest.approx(3.51471347907704e-4)


@pytest.mark.parametrize("shocks", [instances.Shocks(2), instances.for_schedule(2, 0.5)])
def test_hard_noise_is_centred_with_unit_variance(shocks):
    noise = shocks.draw(np.random.default_rng(0), 10, 50_000)
    assert (noise.mean(), noise.var()) == pytest.approx((0, 1), abs=0.03)


def test_conditioned_paths_have_the_conditional_law():
    shocks, generator = instances.Shocks(3), np.random.default_rng(0)
    plain = shocks.draw(generator, 6, 100_000)
    kept = plain[:, plain.any(0)]
    assert kept.shape[1] / 100_000 == pytest.approx(shocks.chance_of_any(6), abs=0.01)
    assert_allclose(shocks.draw_given_any(generator, 6, 50_000).var(1), kept.var(1), rtol=0.05)


def test_sgd_answers_a_shock_geometrically():
    x = sgd(lambda x, t: x + 8 * (t == 1), np.zeros(1), [0.5] * 3)
    assert x.ravel().tolist() == [0, -4, -2, -1]


def every_sgd_path(shocks, x1, steps):
    """The squares of x at the steps 1 to T on each path of the noise, and the path's chance."""
    signs = np.array(list(product([-1, 0, 1], repeat=len(steps) - 1))).T
    chances = np.where(signs, shocks.probability / 2, 1 - shocks.probability).prod(0)
    start = np.full(len(chances), x1)
    return sgd(lambda x, t: x + shocks.size * signs[t - 1], start, steps[:-1]) ** 2, chances


@pytest.mark.parametrize("step, x1", [*product([0.05, 0.9, 1, 2.5], [0.0, 40.0])])
def test_theorem_4_and_proposition_4(step, x1):
    T = 10
    delta = 0.99 * instances.confidence_threshold(step, T)
    energies, chances = every_sgd_path(instances.for_constant_step(step, T, delta), x1, [step] * T)
    assert chances[energies.mean(0) >= instances.sgd_lower_bound(T, delta)].sum() > delta
    assert chances[step * energies.sum(0) >= 1 / (512 * delta * log(delta) ** 2)].sum() > delta


def test_a_warning_names_the_threshold():
    with pytest.warns(OutsideTheorem, match="Theorem 4 needs delta < 0.000351"):
        instances.for_constant_step(1 / 200, 100, 0.01)
