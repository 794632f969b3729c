"""Float points that meet a claim's hypotheses, in small and large dimensions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..kernel.language.terms import Term, conjuncts, make
from . import pools, rationals
from .arrays import Array
from .families import Unfit
from .floats import Batch, Floats, shape_of
from .functions import Realisation, realisations
from .noise import Estimates, Truth
from .plan import Placement, placements
from .sorts import SORTS, sort_of
from .space import Space, taken

SEED = 1
SMALL = 4  # up to this dimension, points can have simple entries
_SOLVED_ENTRIES = 150  # the most unknowns of a linear system among the hypotheses


def float_points(
    formulas: Sequence[Term], about: Sequence[Term] = (), count: int = 8
) -> Floats | None:
    """An evaluator at up to `count` points where the formulas hold, or None if none is found.

    It also gives values to the variables of the terms in `about`.
    """
    wanted = make("and", *formulas)
    free = sorted(wanted.free.union(*(term.free for term in about)), key=lambda x: x.data)
    variables = [x for x in free if x.data[1] != "dim"]
    realisation = next(realisations(variables, conjuncts(wanted)), None)
    if realisation:
        if realisation.is_probed:
            return None
        wanted = make("and", *realisation.hypotheses)
        variables = realisation.unknowns(variables)
    if not all(x.data[1] in SORTS for x in variables):
        return None
    sizes: dict[str, int] = defaultdict(lambda: 2)  # every dimension
    space, rng = Space(placements(variables, conjuncts(wanted)), sizes), np.random.default_rng(SEED)
    for factor in (4,) if realisation else (16, 256):
        batch = space.draw(rng, factor * count)
        tried = space.floats(batch)
        rows = np.flatnonzero(tried.holds(wanted))[:count]
        if len(rows):
            batch = taken(batch, rows)
            points = _Realised(batch, sizes, realisation) if realisation else space.floats(batch)
            points.rough |= tried.rough[rows]  # there the formulas may not hold after all
            return points
    return None


class _Realised(Floats):
    """Takes terms with functions in them."""

    def __init__(self, batch: Batch, sizes: Mapping[str, int], realisation: Realisation) -> None:
        super().__init__(batch, sizes)
        self._realisation = realisation

    def value(self, term: Term) -> Array:
        return super().value(self._plain(term))

    def margin(self, formula: Term, by_sides: bool = False) -> Array:
        return super().margin(self._plain(formula), by_sides)

    def _plain(self, term: Term) -> Term:
        try:
            return self._realisation.plain(term)
        except Unfit:
            return term


def is_feasible(plan: Sequence[Placement], sizes: Mapping[str, int]) -> bool:
    return all(
        not p.linear or np.prod(shape_of(p.variable, sizes)) <= _SOLVED_ENTRIES for p in plan
    )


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
    space = Space(plan, sizes) if is_simple else _Generic(plan, sizes)
    batch = space.draw(rng, count)
    estimates = Estimates(batch, sizes)
    rows = np.flatnonzero((estimates.truth(hypotheses) == Truth.HOLDS) & ~estimates.is_rough)
    if not len(rows):
        return None
    if is_simple and batch:
        cost = sum(rationals.cost(values[rows]) for values in batch.values())
        rows = rows[np.argsort(cost, kind="stable")]
    return taken(batch, rows)


class _Generic(Space):
    """Real entries with no pattern, and condition numbers up to a million."""

    @property
    def _decades(self) -> list[int]:
        """An ill-conditioned system has points with a tiny residual, far from any solution."""
        return [1] if any(p.linear for p in self.plan) else [1, 1, 3, 6]

    def _slack(self, size: int, rng: np.random.Generator, count: int) -> Array:
        slack = pools.generic(rng, "definite", count, size, size, self._decades)
        return slack * rng.random((count, 1, 1))

    def _candidates(
        self, placement: Placement, rng: np.random.Generator, count: int, is_wide: bool
    ) -> Array:
        x = placement.variable
        if not sort_of(x).has_generic_values:
            return super()._candidates(placement, rng, count, is_wide)
        rows, columns = shape_of(x, self.sizes)
        styles = ["plain", "spread"]
        if rows == columns:
            styles = [*(["symmetric"] if x.data[1] == "symmetric" else styles), "definite"]
            styles += ["singular"]
        if placement.own:
            styles += ["projector", "reflection"] * (rows == columns)
            styles += ["orthogonal"] * (x.data[1] != "symmetric")
        each = -(-count // (2 if placement.own else len(styles)))
        stock = np.concatenate(
            [pools.generic(rng, style, each, rows, columns, self._decades) for style in styles]
        )
        if placement.own:
            if x.is_scalar:
                stock = np.concatenate([stock, pools.numbers(False, False)])
            truth = Estimates({x: stock}, self.sizes).truth(make("and", *placement.own))
            stock = stock[truth == Truth.HOLDS] if Truth.HOLDS in truth else stock
        return np.asarray(rng.choice(stock, count, replace=len(stock) < count))
