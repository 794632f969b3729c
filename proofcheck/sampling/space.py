"""Float points in fixed dimensions that meet given hypotheses, as far as a plan can make them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..kernel import limits
from ..kernel.language.shapes import leaves
from ..kernel.language.terms import make
from . import arrays, pools
from .arrays import Array, transposed
from .floats import Batch, Floats, shape_of
from .plan import Placement
from .sorts import sort_of


def taken(batch: Batch, rows: Array | Sequence[int]) -> Batch:
    return {x: values[rows] for x, values in batch.items()}


class Space:
    def __init__(
        self, plan: Sequence[Placement], sizes: Mapping[str, int], reach: int = 64
    ) -> None:
        self.plan, self.sizes, self.reach = plan, sizes, reach
        for axis in (axis for placement in plan for axis in placement.variable.shape):
            leaves(axis)  # refuses a fixed size whose batches would fill the memory

    def floats(self, batch: Batch) -> Floats:
        return Floats(batch, self.sizes, self.reach)

    def draw(self, rng: np.random.Generator, count: int, is_wide: bool = False) -> Batch:
        """Points with simple entries, many of them on the boundary of a hypothesis."""
        batch: Batch = {}
        with np.errstate(all="ignore"):
            for placement in self.plan:
                self._place(placement, batch, rng, count, is_wide)
        return batch

    def sieve(self, rng: np.random.Generator, count: int, tries: int) -> Batch:
        """For equations that no plan solves: try many values of each variable in turn, and go on
        from those that meet its hypotheses. The batch may come out empty."""
        batch: Batch = {}
        with np.errstate(all="ignore"):
            for placement in self.plan:
                self._place(placement, batch, rng, count * tries, is_wide=False)
                fits = self.floats(batch).holds(make("and", *placement.hypotheses))
                rows = np.flatnonzero(np.broadcast_to(fits, count * tries))
                if not len(rows):
                    return {}
                batch = taken(batch, np.resize(rows, count * tries))
        return taken(batch, np.arange(min(count * tries, max(count, len(rows)))))

    def _place(
        self,
        placement: Placement,
        batch: Batch,
        rng: np.random.Generator,
        count: int,
        is_wide: bool,
    ) -> None:
        x = placement.variable
        batch[x] = self._candidates(placement, rng, count, is_wide)
        if placement.bounds and x.is_scalar:
            batch[x] = self._drawn_between(placement, batch, rng, is_wide)
        elif placement.bounds:
            slack = self._slack(batch[x].shape[-1], rng, count)
            batch[x] = self._within_order(placement, batch, slack)
        batch[x] = self._solved(placement, batch)

    def repaired(self, batch: Batch) -> Batch:
        """Nearby points that meet the hypotheses."""
        batch = dict(batch)
        with np.errstate(all="ignore"):
            for placement in self.plan:
                x = placement.variable
                batch[x] = sort_of(x).nearest(batch[x])
                if placement.bounds and x.is_scalar:
                    low, high = self._limits(placement, batch)
                    batch[x] = np.minimum(np.maximum(batch[x], low), high)
                elif placement.bounds:
                    batch[x] = self._within_order(placement, batch, None)
                batch[x] = self._solved(placement, batch)
        return batch

    def _candidates(
        self, placement: Placement, rng: np.random.Generator, count: int, is_wide: bool
    ) -> Array:
        """Values that meet the hypotheses on this variable alone, if the stock has any."""
        x = placement.variable
        stock = sort_of(x).stock(*shape_of(x, self.sizes), is_wide)
        if placement.own:
            fits = self.floats({x: stock}).holds(make("and", *placement.own))
            stock = stock[fits] if fits.any() else stock
        values: Array = rng.choice(stock, count)
        # From zero comes the shortest solution, which is often the one that is meant.
        return values * (rng.random((count, 1, 1)) < 0.6) if placement.linear else values

    def _slack(self, size: int, rng: np.random.Generator, count: int) -> Array:
        """By how much a matrix exceeds its bound in the Loewner order."""
        slack = rng.choice(pools.semidefinite(size), count)
        return np.asarray(slack * rng.choice([0, 1, 1, 1, 1, 1 / 2, 1 / 4, 0.1], (count, 1, 1)))

    def _limits(self, placement: Placement, batch: Batch) -> tuple[Array, Array]:
        floats = self.floats(batch)
        low, high = np.full((1, 1, 1), -math.inf), np.full((1, 1, 1), math.inf)
        for bound in placement.bounds:
            slope, value = floats.value(bound.slope), floats.value(bound.value)
            low = np.fmax(low, np.where(slope > 0, value, np.nan))
            high = np.fmin(high, np.where(slope < 0, value, np.nan))
        if placement.variable.data[1] == "integer":
            return np.ceil(low - 1e-9), np.floor(high + 1e-9)
        return low, high

    def _drawn_between(
        self, placement: Placement, batch: Batch, rng: np.random.Generator, is_wide: bool
    ) -> Array:
        value, (low, high) = batch[placement.variable], self._limits(placement, batch)
        place, slack = rng.choice(pools.fractions(is_wide), len(value)), np.abs(value)
        if all(bound.op == ">" for bound in placement.bounds):
            place, slack = np.where(place % 1 == 0, 0.5, place), np.where(slack == 0, 1, slack)
        else:
            slack = slack * (rng.random(value.shape) < 0.8)
        placed = np.where(
            np.isfinite(low), low + slack, np.where(high < math.inf, high - slack, value)
        )
        placed = np.where(np.isfinite(high - low), low + (high - low) * place, placed)
        return np.where(
            (low < value) & (value < high) & (rng.random(value.shape) < 0.4), value, placed
        )

    def _within_order(self, placement: Placement, batch: Batch, slack: Array | None) -> Array:
        """Where a Loewner bound fails, the bound plus `slack`, or else the nearest matrix."""
        floats, value = self.floats(batch), batch[placement.variable]
        for bound in placement.bounds:
            sign, edge = np.sign(floats.value(bound.slope)), floats.value(bound.value)
            excess = sign * (value - edge)
            moved = edge + sign * (arrays.positive_part(excess) if slack is None else slack)
            value = np.where((arrays.positivity(excess) >= 0) | np.isnan(moved), value, moved)
        return value

    def _solved(self, placement: Placement, batch: Batch) -> Array:
        x = placement.variable
        value = batch[x]
        limits.charge(100 + value.size // 20)  # for drawing or repairing it
        if placement.solution is not None:
            solution = self.floats(batch).value(placement.solution)
            value = np.where(np.isfinite(solution), solution, value)
        elif placement.linear:
            value = self._solved_linear(placement, batch)
        return np.round(value) if x.data[1] == "integer" else value

    def _solved_linear(self, placement: Placement, batch: Batch) -> Array:
        x, gaps = placement.variable, list(placement.linear)
        if x.data[1] == "symmetric":
            gaps.append(x - make("transpose", x))
        count, *shape = batch[x].shape
        entries = math.prod(shape)
        # Each point as it is, then with each entry of x raised by one.
        probes = {y: values.repeat(entries + 1, axis=0) for y, values in batch.items()}
        steps = np.eye(entries + 1, entries, -1).reshape(-1, *shape)
        probes[x] = probes[x] + np.tile(steps, (count, 1, 1))
        floats = self.floats(probes)
        residues = np.concatenate(
            [floats.value(g).reshape(count, entries + 1, -1) for g in gaps], 2
        )
        slopes = transposed(arrays.total([residues[:, 1:], -residues[:, :1]]))
        change = arrays.least_change(slopes, transposed(residues[:, :1]))
        solved = batch[x] - np.nan_to_num(change).reshape(batch[x].shape)
        noise = 1e-12 * (arrays.largest(solved) + arrays.largest(batch[x]))
        return np.where(np.abs(solved) < noise, 0, solved)
