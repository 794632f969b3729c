"""Hypothesis strategies for matrices. Small ones are built exactly, and rounded once."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from hypothesis import strategies as st
from numpy.typing import NDArray

from ..errors import BadInput

_Size: TypeAlias = "int | tuple[int, int]"
_Condition: TypeAlias = "float | Fraction | None"
_Matrix: TypeAlias = NDArray[Any]  # of Python integers and fractions
_Builder: TypeAlias = "Callable[[st.DrawFn, int, Fraction | None, bool], _Matrix]"
_LARGEST = 100
_DRAWN_ENTRIES = 36  # more come from one seed, as Hypothesis limits the size of an example


def positive_definite(
    size: _Size = (1, 5), *, condition: _Condition = None, exact: bool = False
) -> st.SearchStrategy[Any]:
    """Symmetric positive definite matrices.

    `size` is a number of rows, or the least and the greatest. `condition` is the ratio of the
    extreme singular values; without it the entries are small integers. `exact` gives SymPy
    matrices of rationals in place of numpy arrays.
    """
    return _matrices(_definite, size, condition, exact)


def positive_semidefinite(
    size: _Size = (1, 5), *, condition: _Condition = None, exact: bool = False
) -> st.SearchStrategy[Any]:
    """Symmetric, of any rank. `condition` is the ratio of the extreme non-zero eigenvalues."""
    return _matrices(_semidefinite, size, condition, exact)


def invertible(
    size: _Size = (1, 5), *, condition: _Condition = None, exact: bool = False
) -> st.SearchStrategy[Any]:
    """Invertible matrices, with the arguments of `positive_definite`."""
    return _matrices(_invertible, size, condition, exact)


def orthogonal(size: _Size = (1, 5), *, exact: bool = False) -> st.SearchStrategy[Any]:
    """Rotations and reflections."""
    return _matrices(_orthogonal, size, None, exact)


def non_commuting(
    size: _Size = (2, 5), *, condition: _Condition = None, exact: bool = False
) -> st.SearchStrategy[tuple[Any, Any]]:
    """Pairs of invertible matrices of one size, with A*B != B*A by more than rounding error."""
    ratio = _ratio(condition)
    sizes = _sizes(size, 2, "1 x 1 matrices commute")

    @st.composite
    def pairs(draw: st.DrawFn) -> tuple[_Matrix, _Matrix]:
        n = draw(sizes)
        first, second = _invertible(draw, n, ratio, exact), _invertible(draw, n, ratio, exact)
        # Exchanging rows or changing their signs keeps the singular values.
        flip = np.array([-1] + [1] * (n - 1), object)[:, None]
        for a in (first, flip * first):
            for b in (second, np.roll(second, 1, axis=0)):
                if _do_not_commute((a, b)):
                    return a, b
        return first, second

    return pairs().filter(_do_not_commute).map(lambda p: (_given(p[0], exact), _given(p[1], exact)))


def _do_not_commute(pair: tuple[_Matrix, _Matrix]) -> bool:
    a, b = (x.astype(float) for x in pair)
    return bool(np.abs(a @ b - b @ a).max() > 1e-4 * np.abs(a).max() * np.abs(b).max())


def _matrices(
    build: _Builder, size: _Size, condition: _Condition, exact: bool
) -> st.SearchStrategy[Any]:
    ratio = _ratio(condition)
    sizes = _sizes(size, 1 if ratio in (None, 1) else 2, "a 1 x 1 matrix has condition number 1")

    @st.composite
    def matrices(draw: st.DrawFn) -> Any:
        return _given(build(draw, draw(sizes), ratio, exact), exact)

    return matrices()


def _ratio(condition: _Condition) -> Fraction | None:
    if condition is not None and not 1 <= condition < math.inf:
        raise BadInput(f"condition={condition}: a condition number is finite and at least 1")
    return None if condition is None else Fraction(str(condition))


def _sizes(size: _Size, least: int, reason: str) -> st.SearchStrategy[int]:
    ends = tuple(size) if isinstance(size, tuple | list) else (size, size)
    is_pair = len(ends) == 2 and all(isinstance(end, int | np.integer) for end in ends)
    if not (is_pair and 1 <= ends[0] <= ends[1] <= _LARGEST):
        raise BadInput(f"size={size!r}: give a size from 1 to {_LARGEST}, or (least, greatest)")
    if ends[1] < least:
        raise BadInput(f"size={size!r}: {reason}")
    return st.integers(max(least, int(ends[0])), int(ends[1]))


def _given(matrix: _Matrix, exact: bool) -> Any:
    if not exact:
        return matrix.astype(float)
    import sympy

    return sympy.Matrix(matrix.tolist())


def _entries(draw: st.DrawFn, rows: int, columns: int, low: int = -3, high: int = 3) -> _Matrix:
    count = rows * columns
    if count <= _DRAWN_ENTRIES:
        flat = [draw(st.integers(low, high)) for _ in range(count)]
    else:
        seed = draw(st.integers(0, 2**32))
        flat = (np.random.default_rng(seed).integers(low, high + 1, count) * (seed > 0)).tolist()
    return np.array(flat, object).reshape(rows, columns)


def _signed_permutation(draw: st.DrawFn, n: int) -> _Matrix:
    signs = 1 - 2 * _entries(draw, n, 1, 0, 1)
    return np.asarray(signs * np.eye(n, dtype=object)[draw(st.permutations(range(n)))])


def _normals(draw: st.DrawFn, n: int) -> list[_Matrix]:
    return [_entries(draw, n, 1) for _ in range(2)]


def _reflected(matrix: _Matrix, normals: list[_Matrix]) -> _Matrix:
    for v in normals:
        if length := (v * v).sum():
            scaled = (v * Fraction(2, length)).astype(matrix.dtype)
            matrix = matrix - scaled * (v.T.astype(matrix.dtype) @ matrix)
    return matrix


def _turned(draw: st.DrawFn, matrix: _Matrix) -> _Matrix:
    return _reflected(matrix, _normals(draw, len(matrix)))


def _spectrum(draw: st.DrawFn, n: int, rank: int, ratio: Fraction) -> _Matrix:
    """A diagonal matrix from 1 to `ratio`, spread over the orders of magnitude between."""
    places = _entries(draw, max(0, rank - 2), 1, 0, 8).ravel()
    between = [min(ratio, Fraction(round(float(ratio) ** (place / 8)))) for place in places]
    return np.diag(np.array([*[1, ratio, *between][:rank], *[0] * (n - rank)], object))


def _with_spectrum(draw: st.DrawFn, diagonal: _Matrix) -> _Matrix:
    normals = _normals(draw, len(diagonal))
    matrix = _reflected(_reflected(diagonal, normals).T, normals)
    return np.asarray(np.triu(matrix) + np.triu(matrix, 1).T)  # symmetric in floats too


def _workable(matrix: _Matrix, exact: bool) -> _Matrix:
    """Large matrices of fractions are slow enough to fail the health checks of Hypothesis."""
    return matrix if exact or matrix.size <= _DRAWN_ENTRIES else matrix.astype(float)


def _orthogonal(draw: st.DrawFn, n: int, ratio: Fraction | None, exact: bool) -> _Matrix:
    return _turned(draw, _workable(_signed_permutation(draw, n), exact))


def _definite(draw: st.DrawFn, n: int, ratio: Fraction | None, exact: bool) -> _Matrix:
    if ratio is not None:
        return _with_spectrum(draw, _workable(_spectrum(draw, n, n, ratio), exact))
    factor = _entries(draw, n, n)
    return np.asarray(factor @ factor.T + np.diag(1 + _entries(draw, n, 1, 0, 3).ravel()))


def _semidefinite(draw: st.DrawFn, n: int, ratio: Fraction | None, exact: bool) -> _Matrix:
    if ratio is not None:
        rank = draw(st.integers(1 if ratio == 1 else 2, n))
        return _with_spectrum(draw, _workable(_spectrum(draw, n, rank, ratio), exact))
    factor = _entries(draw, n, draw(st.integers(1, n)))
    return np.asarray(factor @ factor.T)


def _invertible(draw: st.DrawFn, n: int, ratio: Fraction | None, exact: bool) -> _Matrix:
    if ratio is not None:
        signed = _spectrum(draw, n, n, ratio).diagonal() * _signed_permutation(draw, n)
        return _turned(draw, _turned(draw, _workable(signed, exact)).T)
    matrix, unit = _entries(draw, n, n), np.eye(n, dtype=object)
    matrix = matrix + unit
    while np.linalg.svd(matrix.astype(float), compute_uv=False)[-1] < 1e-3:
        matrix = matrix + unit  # it has at most n eigenvalues to step past
    return np.asarray(matrix)
