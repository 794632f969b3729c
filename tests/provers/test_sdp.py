"""The exact solver, on sums of squares of polynomials."""

from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy.abc import x, y, z

from proofcheck.provers.sdp import solve

MOTZKIN = x**4 * y**2 + x**2 * y**4 - 3 * x**2 * y**2 + 1
ROBINSON = (
    x**6 + y**6 + z**6 + 3 * (x * y * z) ** 2
    - x**4 * (y**2 + z**2) - y**4 * (x**2 + z**2) - z**4 * (x**2 + y**2)
)  # fmt: skip


def vector(expression):
    terms = sympy.Poly(expression, x, y, z).terms()
    return {powers: Fraction(int(c.p), int(c.q)) for powers, c in terms}


def monomials(degree):
    powers = (p for p in product(range(degree + 1), repeat=3) if sum(p) <= degree)
    return [x**a * y**b * z**c for a, b, c in powers]


def decomposed(target, weights, free=(), **options):
    """Solves for target = sum of weight * (a sum of squares), and multiplies the answer out."""
    bases = [monomials(degree) for _, degree in weights]
    blocks = [
        [[vector(weight * u * v) for v in basis] for u in basis]
        for (weight, _), basis in zip(weights, bases, strict=True)
    ]
    solution = solve(vector(target), blocks, [vector(f) for f in free], **options)
    if solution is not None:
        total = sum(c * f for c, f in zip(solution.free, free, strict=True))
        for (weight, _), basis, squares in zip(weights, bases, solution.squares, strict=True):
            for scale, coefficients in squares:
                assert scale > 0
                root = sum(c * m for c, m in zip(coefficients, basis, strict=True))
                total += weight * scale * root**2
        assert sympy.expand(total - target) == 0
    return solution


@pytest.mark.parametrize(
    ("target", "weights"),
    [
        (x**2 + y**2 - 2 * x * y, [(1, 1)]),
        (x**4 - x + 1, [(1, 2)]),
        (x**4 + y**4 + z**4 + 1 - 4 * x * y * z, [(1, 2)]),
        (MOTZKIN * (1 + x**2 + y**2), [(1, 4)]),
        (ROBINSON * (x**2 + y**2 + z**2), [(1, 4)]),
        ((x**2 - 2) ** 2 + (7 * x * y - 3) ** 2, [(1, 2)]),
        ((x + y + z) ** 3 - 27 * x * y * z, [(x, 1), (y, 1), (z, 1)]),
        (1 - x * y, [(1, 0), ((1 - x) * y, 0), (1 - y, 0), (x, 0)]),
        (10**6 * (x - y) ** 2 + (x - 1) ** 2 / 1000, [(1, 1)]),
    ],
)
def test_finds_an_exact_decomposition(target, weights):
    assert decomposed(target, weights)


@pytest.mark.parametrize("target", [MOTZKIN, x**2 - sympy.Rational(1, 10**9), x**3, x * y])
def test_finds_none_where_there_is_none(target):
    assert decomposed(target, [(1, 3)]) is None


def test_free_coefficients_take_any_sign():
    assert decomposed(1 - x, [(1, 1)], free=[x**2 + y**2 - 1]).free[0] < 0


def test_an_interior_solution_has_the_greatest_rank():
    assert len(decomposed(x**4 + 2 * x**2 + 1, [(1, 2)], interior=True).squares[0]) == 3
