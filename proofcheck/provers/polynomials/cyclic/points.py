"""Float points for inequalities that are tight where variables are equal or vanish."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ....kernel.language.binding import substitute
from ....kernel.language.terms import Term, gap, subterms
from ....sampling.floats import Floats
from ...proof import Proof
from ...work import spend
from ..knowledge import is_scalar_comparison

if TYPE_CHECKING:
    from ....sampling.arrays import Array

_COUNT = 900
_SPREADS = (0.01, 0.1, 0.3, 0.7, 1.5, 3)
_HALVINGS = 56
_LARGEST_LOG = 12
_STEP = 1e-4
ROUNDING = 1e-10


def in_order(term: Term) -> list[Term]:
    return sorted(term.free, key=lambda x: x.data[0])


def _values(term: Term, variables: list[Term], rows: Array) -> Array:
    spend(12 * sum(1 for _ in subterms(term)))
    batch = {x: rows[:, i, None, None] for i, x in enumerate(variables)}
    return Floats(batch, {}).value(term)[:, 0, 0]


def is_cyclic(term: Term) -> bool:
    """Whether turning its variables, in the order of their names, seems to leave it as it is."""
    variables = in_order(term)
    for scale in (0.1, 1, 10):  # a root may be defined only for small or for large values
        row = scale * np.sqrt(np.arange(len(variables)) + 5.0) / 2
        first, second = _values(term, variables, np.array([row, np.roll(row, 1)]))
        if np.isfinite(first):
            return bool(abs(first - second) <= 1e-9 * abs(first))
    return False


class Points:
    """Positive points that meet the premises on the variables. Some are scaled until the
    first equation, or else order, is tight. The first has equal coordinates, if it may."""

    def __init__(self, proof: Proof, variables: list[Term]) -> None:
        self.variables = variables
        self.premises = [
            p
            for p in proof.premises()
            if is_scalar_comparison(p) and p.free and p.free <= {*variables}
        ]
        rng, shape = np.random.default_rng(1), (_COUNT, len(variables))
        logs = rng.standard_normal(shape) * rng.choice(_SPREADS, (_COUNT, 1))
        logs[::3, 1] = logs[::3, 0]
        logs[::7, -1] -= 6
        logs[0] = 0
        logs = rng.permuted(logs, axis=1)
        sizes = rng.standard_normal((_COUNT, 1)) * rng.choice(_SPREADS, (_COUNT, 1))
        self.rows = np.exp(logs + sizes)
        shared = [p for p in self.premises if p.op != "!=" and len(p.free) > 1]
        for premise in sorted(shared, key=lambda p: p.op != "=")[:1]:
            self.rows = np.concatenate([self._scaled(np.exp(logs), gap(premise)), self.rows])
        for premise in self.premises:
            self.rows = self.rows[self._margins(premise) >= -ROUNDING]

    def _scaled(self, rows: Array, zero: Term) -> Array:
        def sign(logs: Array) -> Array:
            return np.asarray(np.sign(_values(zero, self.variables, rows * np.exp(logs)[:, None])))

        low, width = np.full(len(rows), -float(_LARGEST_LOG)), 2.0 * _LARGEST_LOG
        start = sign(low)
        for _ in range(_HALVINGS):
            width /= 2
            low = np.where(sign(low + width) == start, low + width, low)
        return np.asarray((rows * np.exp(low)[:, None])[sign(low + 1e-6) == -start])

    def _margins(self, formula: Term) -> Array:
        spend(20 * sum(1 for _ in subterms(formula)))
        batch = {x: self.rows[:, i, None, None] for i, x in enumerate(self.variables)}
        return Floats(batch, {}).margin(formula) if len(self.rows) else np.zeros(0)

    def values(self, term: Term) -> Array:
        return _values(term, self.variables, self.rows)

    def admit(self, order: Term) -> bool:
        return not (self._margins(order) < -ROUNDING).any()

    def sign(self, term: Term) -> int:
        """1 or -1, or 0 if it takes both signs."""
        values = self.values(term)
        noise = 1e-9 * np.median(np.abs(values))
        return 1 if not (values < -noise).any() else -1 if not (values > noise).any() else 0

    def elasticities(self, term: Term) -> Array:
        """The slopes of its logarithm in those of the variables, at the first point."""
        steps = _STEP * np.eye(len(self.variables))
        above, below = (
            _values(term, self.variables, self.rows[0] * np.exp(s)) for s in (steps, -steps)
        )
        with np.errstate(all="ignore"):
            return np.asarray(np.log(above / below) / (2 * _STEP))

    def turned(self, term: Term, turns: int) -> Term:
        images = self.variables[turns:] + self.variables[:turns]
        return substitute(term, dict(zip(self.variables, images, strict=True)))
