"""What a test gets for a sequence, a function, a map or a set."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import BadInput
from ..kernel.language.binding import fresh
from ..kernel.language.terms import Term, input_shape, make, number


class _Callable:
    def __init__(
        self, variable: Term, value: Callable[[Term, Mapping[Term, ArrayLike]], Any], text: str
    ) -> None:
        self._variable, self._value, self._text = variable, value, text

    def __repr__(self) -> str:
        return self._text

    def _at(self, op: str, y: ArrayLike) -> Any:
        point = fresh("real", input_shape(self._variable))
        return self._value(make(op, self._variable, point), {point: y})


class Sequence(_Callable):
    def __call__(self, index: int) -> Any:
        return self._value(make("apply", self._variable, number(int(index))), {})


class Function(_Callable):
    def __call__(self, y: ArrayLike) -> Any:
        return self._at("call", y)

    def grad(self, y: ArrayLike) -> Any:
        """The gradient; at a kink, the least subgradient."""
        return self._at("grad", y)

    def prox(self, step: float, y: ArrayLike) -> Any:
        """For a function that is declared convex."""
        if not step > 0:
            raise BadInput(f"prox needs a positive step, not {step}")
        t, point = fresh("real"), fresh("real", input_shape(self._variable))
        return self._value(make("prox", self._variable, t, point), {t: step, point: y})


class ConvexSet(_Callable):
    def project(self, y: ArrayLike) -> Any:
        return self._at("call", y)

    def __contains__(self, y: ArrayLike) -> bool:
        """Up to rounding."""
        return bool(np.allclose(self.project(y), y, rtol=1e-9, atol=1e-12))
