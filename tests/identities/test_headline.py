"""The five SA-Adam identities and their wrong twins, on random non-commuting matrices.

Nothing here imports proofcheck: the arithmetic is SymPy's (exact) or numpy's (floating).
"""

from types import SimpleNamespace

import numpy as np
import pytest
import sympy
from hypothesis import Phase, assume, find, given, settings
from hypothesis import strategies as st

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=25)

EXACT = SimpleNamespace(
    largest=3,
    number=sympy.Rational,
    matrix=sympy.Matrix,
    eye=sympy.eye,
    blocks=lambda rows: sympy.Matrix.vstack(*(sympy.Matrix.hstack(*row) for row in rows)),
    inv=lambda matrix: matrix.inv(),
    det=lambda matrix: matrix.det(),
    agree=lambda left, right: left == right,
)
FLOATING = SimpleNamespace(
    largest=6,
    number=float,
    matrix=lambda rows: np.array(rows, dtype=float),
    eye=np.eye,
    blocks=np.block,
    inv=np.linalg.inv,
    det=np.linalg.det,
    agree=lambda left, right: np.max(np.abs(left - right)) <= 1e-7 * (1 + np.max(np.abs(right))),
)


@st.composite
def points(draw, field):
    d = draw(st.integers(2, field.largest))
    rows = st.lists(st.lists(st.integers(-2, 2), min_size=d, max_size=d), min_size=d, max_size=d)
    roots = [field.matrix(draw(rows)) for _ in range(3)]
    one = field.eye(d)
    H, P, S = roots[0] @ roots[0].T + one, roots[1] @ roots[1].T + one, roots[2] @ roots[2].T
    assume(not field.agree(P @ H, H @ P))
    eta = field.number(draw(st.integers(1, 16))) / 8
    rho = field.number(draw(st.integers(1, 8))) / 8
    lam = field.number(draw(st.integers(-24, 24))) / 8
    tau = rho / eta
    L = field.blocks([[rho * P @ H, (1 - rho) * P], [-tau * H, tau * one]])
    return SimpleNamespace(d=d, I=one, H=H, P=P, S=S, L=L, eta=eta, rho=rho, lam=lam, tau=tau)


# Each returns the left side, the right side, and the right side of the wrong twin.


def block_inverse(f, p):
    def candidate(product):
        top = [f.inv(product), -(1 - p.rho) / p.tau * f.inv(p.H)]
        return f.blocks([top, [f.inv(p.P), p.rho / p.tau * p.I]])

    return f.inv(p.L), candidate(p.P @ p.H), candidate(p.H @ p.P)


def projection(f, p):
    P, S, cross = p.P, p.S, -p.rho * p.tau
    noise = f.blocks([[p.rho**2 * P @ S @ P, cross * P @ S], [cross * S @ P, p.tau**2 * S]])
    L_inverse, H_inverse = f.inv(p.L), f.inv(p.H)
    corner = (L_inverse @ noise @ L_inverse.T)[: p.d, : p.d]
    return corner, H_inverse @ S @ H_inverse, H_inverse @ H_inverse @ S


def leading_coefficient(f, p):
    B = f.blocks([[-p.eta * p.rho * p.P], [p.rho * p.I]])
    right, twin = (f.blocks([[sign * f.inv(p.H)], [0 * p.I]]) for sign in (-1, 1))
    return f.inv(p.L) @ B / p.eta, right, twin


def one_step(f, p):
    corner = (p.eta * p.H @ p.P - p.I) / 2
    Q = f.blocks([[p.H, corner], [(p.eta * p.P @ p.H - p.I) / 2, (1 - p.rho) / p.tau * p.P]])
    step = f.eye(2 * p.d) - p.eta * p.L
    return step.T @ Q @ step, (1 - p.rho) * Q, (1 - p.rho) ** 2 * Q


def characteristic(f, p):
    right, twin = (
        f.det(p.lam * (p.lam - p.tau) * p.I - (p.rho * p.lam + sign * p.tau) * p.P @ p.H)
        for sign in (-1, 1)
    )
    return f.det(p.lam * f.eye(2 * p.d) - p.L), right, twin


each_field = pytest.mark.parametrize("field", [EXACT, FLOATING], ids=["exact", "floating"])
each_identity = pytest.mark.parametrize(
    "identity", [block_inverse, projection, leading_coefficient, one_step, characteristic]
)


@each_field
@each_identity
@SEEDED
@given(data=st.data())
def test_identity_holds(identity, field, data):
    left, right, _ = identity(field, data.draw(points(field)))
    assert field.agree(left, right)


@each_field
@each_identity
def test_wrong_twin_is_caught(identity, field):
    def tells_them_apart(point):
        left, right, twin = identity(field, point)
        return field.agree(left, right) and not field.agree(left, twin)

    search = settings(SEEDED, phases=[Phase.generate])
    assert tells_them_apart(find(points(field), tells_them_apart, settings=search))


@SEEDED
@given(points(EXACT))
def test_characteristic_holds_where_the_lower_block_vanishes(point):
    point.lam = point.tau
    left, right, _ = characteristic(EXACT, point)
    assert left == right
