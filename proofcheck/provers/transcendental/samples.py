"""Values at sample points, with bounds on their rounding errors.

Near the points where a bound on exp or log is tight, floats cancel; a sign counts only if it stands
clear of the error.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...kernel.language.terms import Term
from ..proof import Proof
from ..sampled import sampled

_POINTS = 240
_ROUNDING = 1e-15
_SAFETY = 8
_FOLLOWED = ("add", "neg", "mul", "div", "pow", "exp", "log", "sqrt", "abs")


class Values(NamedTuple):
    """One entry for each point. NaN stands for undefined, or out of range."""

    value: Any
    error: Any

    @property
    def positive(self) -> Any:
        return self.value / _SAFETY > self.error

    @property
    def negative(self) -> Any:
        return self.value / _SAFETY < -self.error

    @property
    def sign(self) -> int:
        """1 or -1 if only that sign is seen, otherwise 0."""
        return int(self.positive.any()) - int(self.negative.any())

    @property
    def is_mixed(self) -> bool:
        return bool(self.positive.any() and self.negative.any())

    @property
    def defined_count(self) -> int:
        return int((abs(self.value) < float("inf")).sum())


class Samples:
    def __init__(self, proof: Proof) -> None:
        self._known, self._points = sampled(proof, _POINTS)
        self._values: dict[Term, Values] = {}

    def cover(self, term: Term) -> bool:
        return self._points is not None and term.free <= self._known

    def of(self, term: Term, moved: Mapping[Term, Values] | None = None) -> Values:
        """`moved` gives some subterms other values."""
        import numpy as np

        done = dict(moved) if moved else self._values

        def visit(node: Term) -> Values:
            if node not in done:
                if node.op in _FOLLOWED and all(arg.is_scalar for arg in node.args):
                    value, error = _computed(node, [visit(arg) for arg in node.args])
                elif self._points is not None and node.free <= self._known:
                    value, error = self._points.value(node)[:, 0, 0], 0
                    if node.args:
                        value = np.where(self._points.rough, np.nan, value)
                else:
                    value, error = np.full(self._points.count if self._points else 1, np.nan), 0
                done[node] = Values(value, error + _ROUNDING * abs(value) + 1e-300 * (value != 0))
            return done[node]

        with np.errstate(all="ignore"):
            return visit(term)


def _computed(node: Term, args: list[Values]) -> tuple[Any, Any]:
    import numpy as np

    (u, du), (v, dv) = args[0], args[-1]
    if node.op == "add":
        return sum(arg.value for arg in args), sum(arg.error for arg in args)
    if node.op in ("neg", "abs"):
        return -u if node.op == "neg" else abs(u), du
    if node.op == "mul":
        return u * v, abs(u) * dv + abs(v) * du + du * dv
    if node.op == "div":
        v = np.where(abs(v) > 2 * dv, v, np.nan)
        return u / v, 2 * (du + abs(u / v) * dv) / abs(v)
    if node.op == "exp":
        return np.exp(u), np.exp(u) * np.expm1(du) + 1e-300
    if node.op == "log":
        return np.log(np.where(u > 2 * du, u, np.nan)), 2 * du / u
    if node.op == "sqrt":
        return np.sqrt(u), np.sqrt(u + du) - np.sqrt(u)
    spread = np.expm1(abs(v * du / u) + abs(np.log(abs(u))) * dv)
    return u**v, np.where(u == 0, du**v, abs(u**v) * spread + 1e-300)


def values(proof: Proof, term: Term) -> Values:
    return proof.kept(Samples).of(term)
