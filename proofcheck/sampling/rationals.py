"""How simple floats are as fractions, and the fractions that they stand for."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from ..kernel.language.terms import Term, blocks, number
from .arrays import Array

_DENOMINATORS = np.array([*range(1, 21), 24, 25, 27, 32, 50, 64, *(10.0**e for e in range(2, 13))])
IRRATIONAL = 120.0


def cost(values: Array) -> Array:
    """For each point, about the number of bits that a reader must take in."""
    flat = values.reshape(len(values), -1)
    with np.errstate(all="ignore"):
        distinct, places = np.unique(flat, return_inverse=True)
        scaled = np.abs(distinct)[:, None] * _DENOMINATORS
        fits = np.abs(scaled - np.round(scaled)) <= 1e-13 * scaled
        denominator = _DENOMINATORS[fits.argmax(axis=1)]
        bits = np.log2(1 + np.abs(distinct) * denominator) + 1.5 * np.log2(denominator)
        bits = np.where(fits.any(axis=1), bits + 0.4 * (distinct < 0), IRRATIONAL)
    return np.asarray(bits[places.reshape(flat.shape)].sum(axis=1))


def fraction(value: float) -> Fraction:
    """The simple fraction that a float is, up to rounding error, or else its shortest decimal."""
    decimal = Fraction(repr(float(value)))
    for limit in (10**2, 10**4, 10**6):
        near = decimal.limit_denominator(limit)
        if math.isclose(near, value, rel_tol=1e-9 / limit):
            return near
    short = Fraction(f"{value:.12e}")
    return short if math.isclose(short, value, rel_tol=1e-15) else decimal


def nearest(value: float, largest_denominator: int = 10**4) -> Fraction:
    return fraction(value).limit_denominator(largest_denominator)


def within(value: float, tolerance: float) -> Fraction:
    """A fraction that near the value, with about the least denominator."""
    limit = 1
    while abs((near := Fraction(value).limit_denominator(limit)) - value) > tolerance:
        limit *= 3
    return near


def literal(matrix: Array) -> Term:
    return blocks([[number(fraction(entry)) for entry in row] for row in matrix.tolist()])


def rounded(values: Array, digits: int) -> Array:
    """Each matrix to that many digits of its largest entry."""
    with np.errstate(all="ignore"):
        top = np.abs(values).max(axis=(-2, -1), keepdims=True)
        places = digits - 1 - np.floor(np.log10(np.where(top > 0, top, 1)))
        up, down = 10.0 ** places.clip(0), 10.0 ** (-places).clip(0)
        return np.asarray(np.round(values * up / down) * down / up + 0.0)
