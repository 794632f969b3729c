"""Linear algebra on stacks of float matrices, giving NaN where numpy would raise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..kernel import limits

Array: TypeAlias = NDArray[Any]
_ROUNDING = 4e-15
_SINGULAR = 1e-13
RANK_CUTOFF = 1e-12  # a singular value below this share of the largest counts as zero
_FACTORIALS = np.array([*(float(math.factorial(k)) for k in range(171)), math.inf])


def to_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def constant(value: float) -> Array:
    return np.full((1, 1, 1), value)


def transposed(x: Array) -> Array:
    return np.swapaxes(x, -1, -2)


def _is_scalar(x: Array) -> bool:
    return x.shape[-2:] == (1, 1)


def largest(x: Array) -> Array:
    return np.asarray(np.abs(x) if _is_scalar(x) else np.abs(x).max(axis=(-2, -1), keepdims=True))


def _finite(x: Array) -> tuple[Array, Array]:
    """The stack with zeros for matrices that are not finite, and NaN or 0 to add to a result."""
    limits.charge(40 + x.size // 3)  # for the factorisation that follows
    is_finite = np.isfinite(x).all(axis=(-2, -1), keepdims=True)
    return np.where(is_finite, x, 0), np.where(is_finite, 0, np.nan)


def total(values: Sequence[Array]) -> Array:
    """What cancels down to rounding error is zero, so that a vanishing denominator is seen."""
    result = reduce(np.add, values)
    return np.where(np.abs(result) < _ROUNDING * reduce(np.add, map(np.abs, values)), 0, result)


def times(x: Array, y: Array) -> Array:
    return np.asarray(x * y if _is_scalar(x) or _is_scalar(y) else x @ y)


def quotient(x: Array, y: Array) -> Array:
    return np.asarray(x / np.where(y == 0, np.nan, y))


def if_real(x: Array) -> Array:
    """NaN for an eigenvalue off the real axis, where the reals' order is needed."""
    return np.where(x.imag == 0, x.real, np.nan) if np.iscomplexobj(x) else x


def floor(x: Array) -> Array:
    """What lies just below an integer, by rounding, counts as that integer."""
    return np.asarray(np.floor(x + 4e-16 * np.abs(x) * (x != np.floor(x))))


def factorial(x: Array) -> Array:
    is_natural = (x >= 0) & (x % 1 == 0)
    place = np.where(is_natural, x, 0).clip(0, len(_FACTORIALS) - 1).astype(int)
    return np.where(is_natural, _FACTORIALS[place], np.nan)


def _zero_if_rounding(value: Array, x: Array) -> Array:
    return np.where(np.abs(value) < np.minimum(4e-16 * np.abs(x), 1e-12), 0, value)


def sine(x: Array) -> Array:
    return _zero_if_rounding(np.sin(x), x)


def cosine(x: Array) -> Array:
    """It is zero at the float nearest to pi/2, so that a pole of the tangent is seen."""
    return _zero_if_rounding(np.cos(x), x)


def _choose(n: float, k: float) -> float:
    if not (n >= 0 and n % 1 == k % 1 == 0):
        return math.nan
    if not 0 <= k <= n:
        return 0.0
    fewer = int(min(k, n - k))
    return math.inf if fewer > 520 else to_float(Fraction(math.comb(int(n), fewer)))


def binomial(n: Array, k: Array) -> Array:
    pairs = np.real(n) + 1j * np.real(k)
    distinct, places = np.unique(pairs, return_inverse=True)
    limits.charge(2 * len(distinct))
    values = np.array([_choose(pair.real, pair.imag) for pair in distinct.tolist()])
    return np.asarray(values[places].reshape(pairs.shape))


def dot(x: Array, y: Array) -> Array:
    return np.asarray((x * y).sum(axis=(-2, -1), keepdims=True))


def kronecker(x: Array, y: Array) -> Array:
    each = x[..., :, None, :, None] * y[..., None, :, None, :]
    return np.asarray(each.reshape(*each.shape[:-4], x.shape[-2] * y.shape[-2], -1))


def stacked(x: Array) -> Array:
    return transposed(x).reshape(*x.shape[:-2], -1, 1)


def trace(x: Array) -> Array:
    return np.asarray(np.trace(x, axis1=-2, axis2=-1)[..., None, None])


def unit(index: Array, identity: Array) -> Array:
    hits = index == np.arange(1, identity.shape[-1] + 1)[:, None]
    return np.where(hits.any(axis=-2, keepdims=True), hits, np.nan)


def entry(x: Array, row: Array, column: Array) -> Array:
    return np.asarray(transposed(unit(row, transposed(x))) @ x @ unit(column, x))


def joined(grid: Sequence[Sequence[Array]]) -> Array:
    lead = np.broadcast_shapes(*(cell.shape[:-2] for row in grid for cell in row))
    rows = [[np.broadcast_to(cell, lead + cell.shape[-2:]) for cell in row] for row in grid]
    return np.concatenate([np.concatenate(row, axis=-1) for row in rows], axis=-2)


def regularity(x: Array) -> Array:
    """From 0 for a singular matrix to 1 for orthogonal rows, whatever the scale of the rows."""
    lengths = np.sqrt((np.abs(x) ** 2).sum(axis=-1, keepdims=True))
    clean, flaw = _finite(x / np.where(lengths == 0, 1, lengths))
    return np.asarray(np.abs(np.linalg.det(clean))[..., None, None] + flaw)


def determinant(x: Array) -> Array:
    return np.where(regularity(x) < _ROUNDING, 0, np.linalg.det(x)[..., None, None])


def inverse(x: Array) -> Array:
    if _is_scalar(x):
        return np.asarray(1 / np.where(x == 0, np.nan, x))
    is_regular = (regularity(x) > _SINGULAR) & (np.linalg.det(x) != 0)[..., None, None]
    return np.where(is_regular, np.linalg.inv(np.where(is_regular, x, np.eye(x.shape[-1]))), np.nan)


def pseudoinverse(x: Array) -> Array:
    clean, flaw = _finite(x)
    return np.asarray(np.linalg.pinv(clean, RANK_CUTOFF) + flaw)


def singular_values(x: Array) -> Array:
    """As a column, the largest first."""
    clean, flaw = _finite(x)
    return np.asarray(np.linalg.svd(clean, compute_uv=False)[..., None] + flaw)


def frobenius(x: Array) -> Array:
    return np.asarray(np.sqrt((np.abs(x) ** 2).sum(axis=(-2, -1), keepdims=True)))


def norm(x: Array) -> Array:
    return frobenius(x) if 1 in x.shape[-2:] else singular_values(x)[..., :1, :]


def least_eigenvalue(x: Array) -> Array:
    clean, flaw = _finite(np.real(x))
    least = np.linalg.eigvalsh(clean + transposed(clean))[..., :1, None] / 2 + flaw
    size = largest(clean)
    least = np.where(np.abs(least) < _ROUNDING * size, 0, least)
    return np.where(largest(clean - transposed(clean)) > 1e-9 * size, np.nan, least)


def eigenvalues(x: Array) -> Array:
    clean, flaw = _finite(x)
    values = np.linalg.eigvals(clean)
    # A repeated eigenvalue is found to about half the digits.
    noise = largest(clean)[..., 0]
    real = np.where(np.abs(values.real) < _SINGULAR * noise, 0, values.real)
    imaginary = np.where(np.abs(values.imag) < 1e-7 * noise, 0, values.imag)
    return np.asarray(real + 1j * imaginary + flaw[..., 0])


def positivity(x: Array) -> Array:
    """The least eigenvalue; for a matrix that is not real and symmetric, something negative."""
    least, skew = x.real, np.abs(x.imag)
    if not _is_scalar(x):
        clean, flaw = _finite(x.real)
        least = np.linalg.eigvalsh(clean + transposed(clean))[..., :1, None] / 2 + flaw
        skew = largest(clean - transposed(clean))
    return np.where(skew > 1e-9, np.minimum(least, 0) - skew, least)


def positive_part(x: Array, power: float = 1) -> Array:
    """A power of the nearest positive semidefinite matrix."""
    clean, flaw = _finite(x)
    values, vectors = np.linalg.eigh((clean + transposed(clean)) / 2)
    values = np.where(values > _ROUNDING * values[..., -1:].clip(0), values, 0) ** power
    return np.asarray((vectors * values[..., None, :]) @ transposed(vectors) + flaw)


def square_root(x: Array) -> Array:
    if _is_scalar(x):
        return np.asarray(np.sqrt(x))
    is_positive = positivity(x / (largest(x) + 1e-300)) > -_SINGULAR
    return np.where(is_positive, positive_part(x, 0.5), np.nan)


def power(base: Array, exponent: Array) -> Array:
    if _is_scalar(base):
        is_bad = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent.real < 0))
        return np.where(is_bad, np.nan, base**exponent)
    if (exponent < 0).any():
        base = np.where(exponent < 0, inverse(base), base)
    is_usable = np.abs(exponent) < 2**53
    left = np.where(is_usable, np.abs(exponent), 0).astype(np.int64)
    result = np.eye(base.shape[-1]) + np.where(is_usable, 0, np.nan) + _finite(base)[1]
    while left.any():
        result = np.where(left % 2 == 1, result @ base, result)
        base, left = base @ base, left // 2
    return np.asarray(result)


def least_change(matrix: Array, residue: Array) -> Array:
    """The shortest x that brings `matrix @ x` nearest to `residue`."""
    return np.asarray(np.linalg.pinv(_finite(matrix)[0], 1e-11) @ residue)
