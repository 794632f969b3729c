import numpy as np
import pytest
from hypothesis import seed, settings
from hypothesis.errors import Unsatisfiable
from numpy.linalg import cond, inv

from proofcheck import BadInput
from proofcheck.testing import given_claim

QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)
CLAIMS = """
    dim n
    matrix A, B : n x n, positive definite
    vector x : n
    let step = inv(A)*x
    claim resolvent: inv(A) - inv(B) = inv(A)*(B - A)*inv(B)
    claim energy: x'*step >= 0
"""


@pytest.mark.parametrize("start", range(3))
def test_a_commutation_bug_is_caught_and_shrunk(start):
    seen = []

    @seed(start)
    @given_claim(CLAIMS, "resolvent", settings=QUICK)
    def buggy(A, B, point):
        seen.append((A, B))
        point.assert_close(inv(A) @ inv(B) @ (B - A))

    with pytest.raises(AssertionError, match="off by") as failure:
        buggy()
    assert str(failure.traceback[1].path) == __file__  # the first frame that a user is shown
    assert seen[-1][0].shape == (2, 2)
    assert np.abs(seen[-1]).max() <= 10 and not (np.array(seen[-1]) * 4 % 1).any()


def test_correct_code_passes_where_a_fixed_tolerance_would_not():
    errors = []

    @given_claim(
        "dim n\nmatrix A : n x n, invertible\nclaim c: inv(A'*A)*A' = inv(A)",
        settings=settings(QUICK, max_examples=150),
    )
    def normal_equations(A, point):
        found = np.linalg.solve(A.T @ A, A.T)
        point.assert_close(found)
        errors.append((np.abs(found - inv(A)).max() / np.abs(found).max(), cond(A)))

    normal_equations()
    assert max(errors)[0] > 1e-11 and max(errors)[1] > 1e2


@pytest.mark.parametrize("kind", [np.float64, np.float32])
@given_claim(CLAIMS, "energy", settings=QUICK)
def test_lets_sides_and_fixtures(n, A, tmp_path, x, point, kind):
    assert tmp_path.is_dir() and x.shape == (n,) and point.right == 0
    point.assert_close(np.linalg.solve(A, x).astype(kind), "step")
    point.assert_close(x @ point["step"], "x'*step")


@pytest.mark.parametrize("wrong", [lambda x: x * (1 + 1e-8), lambda x: x * np.nan, np.diag])
def test_small_errors_nan_and_shapes_are_caught(wrong):
    @given_claim(CLAIMS, "energy", settings=settings(QUICK, phases=["generate"]))
    def check(x, point):
        point.assert_close(wrong(x), "x")

    with pytest.raises(AssertionError):
        check()


def test_hypotheses_that_cannot_hold_fail_the_test():
    @given_claim("real x\nassume x^2 < 0\nclaim c: x = 1", settings=settings(QUICK, max_examples=1))
    def check(x):
        raise AssertionError(x)

    with pytest.raises(Unsatisfiable):
        check()


def test_the_claim_must_be_named():
    with pytest.raises(BadInput, match="resolvent, energy"):
        given_claim(CLAIMS)


def test_a_gradient_is_tested_against_diff():
    claim = """
        dim m, n
        matrix A : m x n
        matrix X : n x n
        claim gradient: diff(fro(A*X)^2 + trace(X*X), X) = 2*A'*A*X + 2*X'
    """

    @given_claim(claim, settings=QUICK)
    def right(A, X, point):
        point.assert_close(2 * A.T @ A @ X + 2 * X.T)

    @given_claim(claim, settings=QUICK)
    def without_the_transpose(A, X, point):
        point.assert_close(2 * A.T @ A @ X + 2 * X)

    right()
    with pytest.raises(AssertionError, match="off by"):
        without_the_transpose()


def test_a_slope_that_the_kernel_lacks_is_tested_by_differences():
    claim = "real t\nclaim top: diff(eigmax([t, 1; 1, 0]), t) > 0"

    def slope(t, point, slip):
        point.assert_close((1 + t / np.sqrt(t**2 + 4)) / 2 + slip, "diff(eigmax([t, 1; 1, 0]), t)")

    given_claim(claim, settings=QUICK)(lambda t, point: slope(t, point, 0))()
    with pytest.raises(AssertionError, match="off by"):
        given_claim(claim, settings=QUICK)(lambda t, point: slope(t, point, 1e-5))()
