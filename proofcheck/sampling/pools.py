"""Stocks of values to draw from: simple rationals or generic reals, in many structures.

A variable keeps the part of a stock that meets its own hypotheses, so nothing here reads a claim.
Stocks outlive a claim, so making one counts as no work.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from .arrays import Array, transposed

SEQUENCE_LENGTH = 8
_EACH = 48


@cache
def numbers(is_integer: bool, is_wide: bool) -> Array:
    """Wide stocks span many orders of magnitude."""
    if is_integer:
        sizes = [0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        wide = [*range(13, 40), *(m * 10**e for m in (1, 2, 5) for e in range(1, 8))]
    else:
        sizes = [0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 5, 10, 1 / 2, 1 / 2, 1 / 3, 1 / 4, 3 / 4, 3 / 2, 0.1]  # type: ignore[list-item]
        wide = [m * 10.0**e for m in (1, 2, 5) for e in range(-6, 7)]
        wide += [10.0**e for e in (-40, -20, -12, -9, 9, 12, 20, 40)]
        wide += [k / 10 for k in range(1, 30, 2)]
    chosen = np.array(sizes + wide * is_wide, float)
    return np.reshape([chosen, chosen, 0 - chosen], (-1, 1, 1))


@cache
def fractions(is_wide: bool) -> Array:
    """Places between two bounds."""
    places = [0, 0, 1, 1, 1 / 2, 1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 2 / 3, 0.1, 0.9]
    near_ends = [end for e in (2, 3, 4, 6, 9) for end in (10.0**-e, 1 - 10.0**-e)]
    return np.array(places + (near_ends + [k / 20 for k in range(20)]) * is_wide).reshape(-1, 1, 1)


@cache
def sequences(is_wide: bool) -> Array:
    """The last entry stands for the whole tail."""
    rng, index = np.random.default_rng(1), np.arange(SEQUENCE_LENGTH)
    signed = rng.choice(numbers(False, is_wide).ravel(), (_EACH, 1, SEQUENCE_LENGTH))
    plain, first = np.abs(signed), np.abs(signed[..., :1])
    rising = np.sort(plain)
    ended = index < rng.integers(2, SEQUENCE_LENGTH, (_EACH, 1, 1))
    single = index == rng.integers(0, 4, (_EACH, 1, 1))
    styles = [signed, plain, rising, rising[..., ::-1], signed[..., :1] + 0 * index, first * single]
    styles += [signed * ended, plain * ended, first * ended, first / 2.0**index * ended]
    return np.concatenate(styles)


@cache
def tables(rows: int, columns: int, is_wide: bool) -> Array:
    """Sequences of matrices: with unrelated entries, and along one direction."""
    runs = sequences(is_wide)
    if rows == columns == 1:
        return runs
    rng = np.random.default_rng([rows, columns])
    unrelated = rng.choice(runs[:, 0], (len(runs), rows, columns))
    aligned = runs[:, None] * rng.integers(-1, 2, (len(runs), rows, columns, 1))
    return np.concatenate([unrelated, aligned]).reshape(-1, rows, columns * SEQUENCE_LENGTH)


@cache
def matrices(rows: int, columns: int, is_symmetric: bool, is_wide: bool) -> Array:
    rng = np.random.default_rng([rows, columns])

    def entries(top: int, shape: tuple[int, int] = (rows, columns)) -> Array:
        return rng.integers(-top, top + 1, (_EACH, *shape)).astype(float)

    def of_rank(rank: int) -> Array:
        return entries(1, (rows, rank)) @ entries(2, (rank, columns))

    sparse = entries(1) * (rng.random((_EACH, rows, columns)) < 0.5)
    styles = [entries(1), entries(2), entries(3), np.abs(entries(1)), sparse, of_rank(1)]
    styles += [of_rank(max(1, min(rows, columns) - 1)), np.eye(rows, columns) * entries(2)]
    frames = _orthogonal(rng, max(rows, columns))
    styles.append(frames[:, :rows, :columns])
    if rows == columns:
        if is_symmetric:
            styles = [np.triu(x) + transposed(np.triu(x, 1)) for x in styles[:5]]
        unit, kept = np.eye(rows), np.eye(rows) * np.abs(entries(1))
        projector = frames @ kept @ transposed(frames)
        styles += [projector, unit - 2 * projector, unit * entries(2, (1, 1))]
        styles += [semidefinite(rows)[:: 1 if is_symmetric else 3]]
        if not is_symmetric:
            shear = (np.triu(entries(1), 1) + unit) @ (np.tril(entries(1), -1) + unit)
            oblique = np.round(shear @ kept @ np.linalg.inv(shear))
            styles += [oblique, unit - 2 * oblique, np.triu(entries(2), 1), np.triu(entries(2))]
            styles += [
                sparse - transposed(sparse),
                rng.permuted(np.eye(rows)[None].repeat(_EACH, 0), axis=2),
            ]
    stock = np.concatenate(styles)
    scales = [1, 1, 1, 1, 1, 1, 2, 1 / 2, 1 / 4] + [10, 100, 1000, 0.1, 0.01, 0.001] * is_wide
    stock = stock * rng.choice(scales, (len(stock), 1, 1))
    if is_wide:
        stretch = rng.choice([1, 1, 1, 2, 10, 0.1], (len(stock), rows, 1))
        stock = stock * stretch * (transposed(stretch) if rows == columns else 1)
    return np.asarray(np.where(np.abs(stock) < 1e-13, 0, stock))


@cache
def semidefinite(size: int) -> Array:
    """Of every rank, and some with rational square roots."""
    rng, unit = np.random.default_rng(size), np.eye(size)

    def gram(rank: int, top: int) -> Array:
        factor = rng.integers(-top, top + 1, (_EACH, size, rank)).astype(float)
        return np.asarray(factor @ transposed(factor))

    diagonal = unit * rng.choice([0, 1, 1, 2, 3, 4, 9], (_EACH, size, 1))
    root = gram(size, 1) + unit * rng.integers(0, 2, (_EACH, size, 1))
    styles = [gram(1, 1), gram(1, 2), gram(size, 1), gram(size, 2), diagonal, root @ root]
    return np.concatenate([*styles, gram(1, 1) + unit, gram(size, 1) + unit, gram(1, 2) + diagonal])


def _orthogonal(rng: np.random.Generator, size: int) -> Array:
    """Signed permutations, half of them times a reflection with rational entries."""
    unit = np.eye(size)
    shuffles = unit[np.argsort(rng.random((_EACH, size)))] * rng.choice([1, -1], (_EACH, size, 1))
    normal = rng.integers(-2, 3, (_EACH, size, 1)) * rng.integers(0, 2, (_EACH, 1, 1))
    length = np.maximum(1, transposed(normal) @ normal)
    return np.asarray(shuffles @ (unit - 2 * normal @ transposed(normal) / length))


def generic(
    rng: np.random.Generator, style: str, count: int, rows: int, columns: int, decades: list[int]
) -> Array:
    """Real entries with no pattern. Singular values spread over one of `decades`."""
    rank = min(rows, columns)
    scale = 10 ** rng.uniform(-1, 1, (count, 1, 1))
    if style in ("plain", "symmetric"):
        plain = scale * rng.standard_normal((count, rows, columns)) / np.sqrt(rows)
        return np.asarray(plain if style == "plain" else plain + transposed(plain))
    left = np.linalg.qr(rng.standard_normal((count, rows, rank)))[0]
    values = scale * 10 ** -(rng.choice(decades, (count, 1, 1)) * rng.random((count, 1, rank)))
    if style in ("spread", "orthogonal"):
        right = np.linalg.qr(rng.standard_normal((count, columns, rank)))[0]
        return np.asarray((left * values if style == "spread" else left) @ transposed(right))
    kept = rng.integers(0, 2, (count, 1, rank))
    spectra = {"singular": values * kept, "projector": kept, "reflection": 1 - 2 * kept}
    product = (left * spectra.get(style, values)) @ transposed(left)
    return np.asarray((product + transposed(product)) / 2)
