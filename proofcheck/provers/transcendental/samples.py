"""Values at sample points, with estimates of their rounding errors.

Near the points where a bound on exp or log is tight, floats cancel; a sign counts only if it stands
clear of the error.
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from ...kernel.language.terms import Term
from ..proof import Proof
from ..sampled import sampled

_POINTS = 240


class Values(NamedTuple):
    """One entry for each point. NaN stands for undefined, or out of range."""

    value: Any
    error: Any

    @property
    def positive(self) -> Any:
        return self.value > self.error

    @property
    def negative(self) -> Any:
        return self.value < -self.error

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
        from ...sampling.noise import Estimates

        known, points = sampled(proof, _POINTS)
        # A function, or a sequence that a rule pins down, has no values of its own in the batch.
        self._known = {x for x in known if x.data[1] == "dim" or (points and x in points.batch)}
        self._estimates = Estimates(points.batch, points.sizes) if points else None
        self.of = cache(self._measured)

    def cover(self, term: Term) -> bool:
        return self._estimates is not None and term.free <= self._known

    def _measured(self, term: Term) -> Values:
        import numpy as np

        if self._estimates is None or not self.cover(term):
            return Values(*np.full((2, 1), np.nan))
        value, error = self._estimates.value(term)[:, 0, 0], self._estimates.error(term)
        is_guess = self._estimates.is_rough & (term.binders > 0)
        return Values(np.where(is_guess, np.nan, value), error)


def values(proof: Proof, term: Term) -> Values:
    return proof.kept(Samples).of(term)
