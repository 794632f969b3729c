"""Operations on mpmath's numbers, and on numpy arrays of them. They raise outside their domains."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from .errors import NoEstimate, UndefinedAt

Real: TypeAlias = Any  # an mpf
Value: TypeAlias = Any  # an mpf, or for a matrix a numpy array of them

NOISE_BITS = 16
LARGEST_EXPONENT_BITS = 20_000


def is_matrix(value: Value) -> bool:
    return isinstance(value, np.ndarray)


def as_array(value: Value) -> Any:
    return value if is_matrix(value) else np.array([[value]], dtype=object)


def snapped(x: Real) -> Real:
    """The integer that x is but for rounding, or else x."""
    nearest = mp.nint(x)
    return nearest if abs(x - nearest) <= mp.ldexp(abs(x), NOISE_BITS - mp.prec) else x


def times(x: Value, y: Value) -> Value:
    if not is_matrix(y):
        return x * y
    return x @ y if is_matrix(x) else y * x  # an mpf on the left would try to convert the array


def quotient(x: Value, y: Real) -> Value:
    if not y:
        raise UndefinedAt("a division by zero")
    return x / y


def power(base: Value, exponent: Real) -> Value:
    if is_matrix(base):
        try:
            return np.array((mp.matrix(base.tolist()) ** int(exponent)).tolist())
        except ZeroDivisionError:
            raise UndefinedAt("the inverse of a singular matrix") from None
    exponent = snapped(exponent) if base < 0 else exponent
    if (base < 0 and not mp.isint(exponent)) or (not base and exponent < 0):
        raise UndefinedAt(f"({mp.nstr(base)})^({mp.nstr(exponent)})")
    if not base or mp.mag(exponent) < 32:
        return base**exponent
    if mp.mag(exponent) > LARGEST_EXPONENT_BITS:
        return _beyond_range(abs(base) != 1 and (abs(base) < 1) == (exponent > 0))
    sign = -1 if base < 0 and int(exponent) % 2 else 1
    return sign * mp.exp(exponent * mp.log(abs(base)))  # quicker than repeated squaring


def inverse(x: Value) -> Value:
    return power(x, -1) if is_matrix(x) else 1 / _inside("inv", x, x != 0)


def determinant(x: Value) -> Real:
    return mp.mpf(mp.det(mp.matrix(x.tolist()))) if is_matrix(x) else x


def unit(index: Real, identity: Value) -> Value:
    place = _place(index, len(as_array(identity)))
    return identity[:, [place]] if is_matrix(identity) else identity


def entry(x: Value, row: Real, column: Real) -> Real:
    rows, columns = as_array(x).shape
    return as_array(x)[_place(row, rows), _place(column, columns)]


def _place(index: Real, size: int) -> int:
    return int(_inside("entry", index, mp.isint(index) and 1 <= index <= size)) - 1


def diagonal(x: Value) -> Value:
    return np.diag(x[:, 0]) * mp.one if is_matrix(x) else x


def entrywise_quotient(x: Value, y: Value) -> Value:
    return np.frompyfunc(quotient, 2, 1)(x, y)


def norm(x: Value) -> Real:
    return max(mp.svd_r(mp.matrix(x.tolist()), compute_uv=False)) if is_matrix(x) else abs(x)


def dot(x: Value, y: Value) -> Real:
    return (as_array(x) * as_array(y)).sum()


def ones(identity: Value) -> Value:
    return as_array(identity).sum(axis=1, keepdims=True)


def pseudoinverse(x: Value) -> Value:
    left, sizes, right = mp.svd_r(mp.matrix(as_array(x).tolist()))
    noise = mp.ldexp(max(sizes), NOISE_BITS - mp.prec)
    inverted = mp.diag([1 / size if size > noise else 0 for size in sizes])
    return np.array((right.T * inverted * left.T).tolist())


def least_eigenvalue(x: Value) -> Real:
    x = as_array(x)
    if abs(x - x.T).max() > mp.ldexp(abs(x).max(), NOISE_BITS - mp.prec):
        raise UndefinedAt("an extreme eigenvalue of a matrix that is not symmetric")
    return min(mp.eigsy(mp.matrix(x.tolist()), eigvals_only=True))


def moderate(x: Real) -> Real:
    return _beyond_range(False) if mp.mag(x) > LARGEST_EXPONENT_BITS else x


def sine(x: Real) -> Real:
    return _zero_if_rounding(mp.sin(moderate(x)), x)


def cosine(x: Real) -> Real:
    return _zero_if_rounding(mp.cos(moderate(x)), x)


def _zero_if_rounding(value: Real, x: Real) -> Real:
    noise = mp.ldexp(min(abs(x), 2**NOISE_BITS), 2 - mp.prec)
    return mp.zero if abs(value) < noise else value


def binomial(n: Real, k: Real, is_relaxed: bool = False) -> Real:
    n, k = snapped(moderate(n)), snapped(moderate(k))
    if n < 0 or not (is_relaxed or (mp.isint(n) and mp.isint(k))):
        raise UndefinedAt(f"binomial({mp.nstr(n)}, {mp.nstr(k)})")
    return mp.binomial(n, k) if 0 <= k <= n else mp.zero


def square_root(x: Value) -> Real:
    if is_matrix(x):
        raise NoEstimate("there is no numerical method for `sqrt` of a matrix")
    return mp.sqrt(_inside("sqrt", x, x >= 0))


def exp(x: Real) -> Real:
    return _beyond_range(x < 0) if mp.mag(x) > LARGEST_EXPONENT_BITS else mp.exp(x)


def log(x: Real) -> Real:
    return mp.log(_inside("log", x, x > 0))


def factorial(x: Real, is_relaxed: bool = False) -> Real:
    """If it `is_relaxed`, the gamma function continues it between the integers."""
    if mp.mag(x) > LARGEST_EXPONENT_BITS:
        return _beyond_range(False)
    x = snapped(x)
    return mp.factorial(_inside("factorial", x, x >= 0 and (is_relaxed or mp.isint(x))))


def _inside(name: str, x: Real, is_in_domain: bool) -> Real:
    if not is_in_domain:
        raise UndefinedAt(f"{name}({mp.nstr(x)})")
    return x


def _beyond_range(is_tiny: bool) -> Real:
    if not is_tiny:
        raise NoEstimate("a number in it is too large to represent")
    return mp.zero
