"""The step of a linear recurrence, as matrices."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from ...kernel import limits
from ...kernel.language.terms import Term, make, zeros
from .numeric import RELAXED, Bindings, Numeric, shaped, size_of
from .values import Real, as_array

Array: TypeAlias = Any  # of mpf, or of integers in fixed point


class AffineStep:
    """A map is one array [F, Q]. It takes X to F*X*F' + Q if `is_congruence`, and otherwise the
    column of X's entries to F*X + Q. The first form is far smaller, and is how variances evolve."""

    def __init__(self, numeric: Numeric, function: Term, bindings: Bindings) -> None:
        self._numeric, self._bindings = numeric, {**bindings, RELAXED: True}
        self._time, self._state, self._body = function.args
        self._factors = _congruence(self._body, self._state)
        self.is_congruence = self._factors is not None
        rows, columns = size_of(self._state)
        self.shape = (rows, columns) if self.is_congruence else (rows * columns, 1)

    def at(self, time: Real) -> Array:
        bindings = {**self._bindings, self._time: mp.mpf(time)}
        if self._factors is not None:
            return self._numeric.value(self._factors, bindings)

        def image(entries: Array) -> Array:
            inner = {**bindings, self._state: shaped(self._state, entries * mp.one)}
            return as_array(self._numeric.value(self._body, inner)).reshape(-1, 1)

        units = np.eye(self.shape[0], dtype=object)
        offset = image(units[0] * 0)
        return np.hstack([*(image(unit) - offset for unit in units), offset])

    def split(self, maps: Array) -> tuple[Array, Array]:
        return maps[..., : self.shape[0]], maps[..., self.shape[0] :]

    def applied(self, maps: Array, states: Array, bits: int = 0) -> Array:
        """`bits` is the number of fractional bits, for arrays in fixed point."""
        linear, offset = self.split(maps)
        moved = _product(linear, states, bits)
        if self.is_congruence:
            moved = _product(moved, linear.swapaxes(-1, -2), bits)
        return moved + offset

    def composed(self, later: Array, earlier: Array, bits: int = 0) -> Array:
        linear, offset = self.split(earlier)
        parts = _product(self.split(later)[0], linear, bits), self.applied(later, offset, bits)
        return np.concatenate(parts, axis=-1)


def _product(left: Array, right: Array, bits: int) -> Array:
    limits.charge(5 + left.size * right.shape[-1] * (1 if bits else 4))
    return (left @ right) >> bits if bits else left @ right


def _congruence(body: Term, state: Term) -> Term | None:
    """[F, Q], if the body is written F*state*F' + Q."""
    summands = body.args if body.op == "add" else (body,)
    moving = [term for term in summands if state in term.free]
    if state.is_scalar or len(moving) != 1 or moving[0].op != "mul":
        return None
    left, right = moving[0].args
    if left.op != "mul" or left.args[1] is not state or right.op != "transpose":
        return None
    factor = right.args[0]
    if left.args[0] is not factor or factor.is_scalar or state in factor.free:
        return None
    rest = [term for term in summands if state not in term.free] or [zeros(state.shape)]
    return make("blocks", factor, make("add", *rest), data=2)
