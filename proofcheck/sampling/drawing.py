"""Float points that meet a claim's hypotheses, in small and large dimensions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ..kernel.language.terms import Term, make
from . import pools, rationals
from .arrays import Array, transposed
from .floats import Batch, size
from .noise import Estimates, Truth
from .plan import Placement
from .space import Space, taken

SMALL = 4  # up to this dimension, points can have simple entries
_SOLVED_ENTRIES = 150  # the most unknowns of a linear system among the hypotheses


def is_feasible(plan: Sequence[Placement], sizes: Mapping[str, int]) -> bool:
    return all(not p.linear or np.prod(_shape(p.variable, sizes)) <= _SOLVED_ENTRIES for p in plan)


def drawn(
    plan: Sequence[Placement],
    hypotheses: Term,
    sizes: Mapping[str, int],
    rng: np.random.Generator,
    count: int,
    is_simple: bool,
) -> Batch | None:
    """Those of `count` tries that meet the hypotheses, simplest first; None if none does."""
    is_simple &= max(sizes.values(), default=1) <= SMALL
    space = Space(plan, sizes) if is_simple else _Generic(plan, sizes, rng)
    batch = space.draw(rng, count)
    estimates = Estimates(batch, sizes)
    rows = np.flatnonzero((estimates.truth(hypotheses) == Truth.HOLDS) & ~estimates.is_rough)
    if not len(rows):
        return None
    if is_simple and batch:
        cost = sum(rationals.cost(values[rows]) for values in batch.values())
        rows = rows[np.argsort(cost, kind="stable")]
    return taken(batch, rows)


def _shape(x: Term, sizes: Mapping[str, int]) -> tuple[int, int]:
    return size(x.shape[0], sizes), size(x.shape[1], sizes)


class _Generic(Space):
    """Real entries with no pattern, and condition numbers up to a million."""

    def __init__(
        self, plan: Sequence[Placement], sizes: Mapping[str, int], rng: np.random.Generator
    ) -> None:
        super().__init__(plan, sizes)
        self._rng = rng
        # An ill-conditioned system has points with a tiny residual, far from any solution.
        self._decades = [1] if any(p.linear for p in plan) else [1, 1, 3, 6]

    def _place(
        self,
        placement: Placement,
        batch: Batch,
        rng: np.random.Generator,
        count: int,
        is_wide: bool,
    ) -> None:
        x = placement.variable
        if x.data[1] in ("integer", "sequence"):
            super()._place(placement, batch, rng, count, is_wide)
            return
        batch[x] = self._candidates(placement, count)
        if placement.bounds and x.is_scalar:
            batch[x] = self._drawn_between(placement, batch, rng, is_wide)
        elif placement.bounds:
            slack = self._styled("definite", count, *batch[x].shape[1:])
            batch[x] = self._within_order(placement, batch, slack * rng.random((count, 1, 1)))
        batch[x] = self._solved(placement, batch)

    def _candidates(self, placement: Placement, count: int) -> Array:
        x = placement.variable
        rows, columns = _shape(x, self.sizes)
        styles = ["plain", "spread"]
        if rows == columns:
            styles = [*(["symmetric"] if x.data[1] == "symmetric" else styles), "definite"]
            styles += ["singular"]
        if placement.own:
            styles += ["projector", "reflection"] * (rows == columns)
            styles += ["orthogonal"] * (x.data[1] != "symmetric")
        each = -(-count // len(styles)) if not placement.own else -(-count // 2)
        stock = np.concatenate([self._styled(style, each, rows, columns) for style in styles])
        if placement.own:
            if x.is_scalar:
                stock = np.concatenate([stock, pools.numbers(False, False)])
            fits = (
                Estimates({x: stock}, self.sizes).truth(make("and", *placement.own)) == Truth.HOLDS
            )
            stock = stock[fits] if fits.any() else stock
        return np.asarray(self._rng.choice(stock, count, replace=len(stock) < count))

    def _styled(self, style: str, count: int, rows: int, columns: int) -> Array:
        rng, rank = self._rng, min(rows, columns)
        scale = 10 ** rng.uniform(-1, 1, (count, 1, 1))
        if style in ("plain", "symmetric"):
            plain = scale * rng.standard_normal((count, rows, columns)) / np.sqrt(rows)
            return np.asarray(plain if style == "plain" else plain + transposed(plain))
        left = np.linalg.qr(rng.standard_normal((count, rows, rank)))[0]
        values = scale * 10 ** -(
            rng.choice(self._decades, (count, 1, 1)) * rng.random((count, 1, rank))
        )
        if style in ("spread", "orthogonal"):
            right = np.linalg.qr(rng.standard_normal((count, columns, rank)))[0]
            return np.asarray((left * values if style == "spread" else left) @ transposed(right))
        kept = rng.integers(0, 2, (count, 1, rank))
        spectra = {"singular": values * kept, "projector": kept, "reflection": 1 - 2 * kept}
        product = (left * spectra.get(style, values)) @ transposed(left)
        return np.asarray((product + transposed(product)) / 2)
