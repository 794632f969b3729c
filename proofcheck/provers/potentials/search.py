"""Looks for a potential among the quadratic forms in an algorithm's state, plus its function
values, with coefficients that are polynomials in the step.

Each feature is scaled to a squared length, so the coefficients are plain numbers. One semidefinite
program holds the start, the step and the end at several steps and values of the parameters.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np

from ...kernel.language.binding import fresh, shifted
from ...kernel.language.relations import inner
from ...kernel.language.terms import ONE, ZERO, Term, make, number, subterms
from ...sampling.rewriting import replaced
from ..identities.free_algebra import product_of, raised
from ..identities.rational_functions import Ratio
from ..induction.families import simplified
from ..interpolation.gathering import Gathering
from ..interpolation.parameters import Samples
from ..interpolation.table import Table
from ..proof import Effort
from ..sdp.interior_point import Array
from .candidates import anchors, starts
from .closing import Potential, with_plain_indices
from .iterates import step_sizes
from .theorem import Theorem
from .weights import Condition, Program, simple_weights

_STEPS = (0, 1, 3, 15, 300)  # past the start
_HIGHEST_DEGREE = 2  # a tight rate of 1/k already weighs the squared gradient by k^2
_MOST_VECTORS = 4


def searched(theorem: Theorem) -> Iterator[Potential]:
    if theorem.sums or theorem.geometric or theorem.is_tuned or len(theorem.initial) != 1:
        return
    proof, horizon = theorem.proof, theorem.horizon
    (quantity,) = theorem.initial
    known = [s for s in starts(theorem) if proof.establish(make(">=", horizon, s), Effort.QUICK)]
    features = _features(theorem, has_stepped=len(known) > 1)
    unit = _unit(theorem, quantity, features)
    if not known or known[-1].op != "num" or unit is None:
        return
    start, degrees = known[-1], np.arange(_HIGHEST_DEGREE, -1, -1)
    conditions = _conditions(theorem, features, quantity / unit, unit, start, degrees)
    groups = np.arange(len(features) * len(degrees)).reshape(len(features), -1).tolist()
    weights = simple_weights(Program(conditions), groups[::-1]) if conditions else None
    if weights is not None:
        k, summands = fresh("integer"), [-quantity]
        for feature, group in zip(features, groups, strict=True):
            for index, degree in zip(group, degrees.tolist(), strict=True):
                power = [raised(k, degree)] if degree else []
                if weights[index]:
                    factors = [number(weights[index]), unit, *power, theorem.moved(feature, k)]
                    summands.append(product_of(factors))
        yield Potential(k, make("add", *summands), start, theorem.scale)


def _features(theorem: Theorem, has_stepped: bool) -> list[Term]:
    """The likeliest first: gaps in value, squares, and then other inner products."""
    horizon, (x, *others) = theorem.horizon, theorem.iterates
    sizes = [
        s for s in step_sizes(theorem.proof, theorem.iterates, horizon) if not theorem.varies(s)
    ]
    size, point, update = (sizes or [ONE])[0], x.at(horizon), list(subterms(x.after(horizon)))
    lengths = [t.args[0] for t in subterms(theorem.measure) if t.op == "norm"]
    gradients = [t for t in update if t.op == "grad"]
    vectors = [point - anchor for anchor in anchors(theorem)]
    vectors += [y.at(horizon) - point for y in others if y.origin.shape == point.shape]
    vectors += [point - x.first] if x.first in update else []
    if has_stepped and x.update.op == "prox":  # the last move stands for a subgradient
        vectors.append(x.at(shifted(horizon, -1)) - point)
    for vector in dict.fromkeys([*lengths, *(g for g in gradients if g.args[1] is point)]):
        vectors.append(size * vector if vector.op in ("grad", "call") else vector)
    gaps = [] if lengths else [theorem.measure]
    for f in dict.fromkeys(g.args[0] for g in gradients if lengths):
        gaps += [
            make("call", f, point) - make("call", f, anchor) for anchor in _minimizers(theorem, f)
        ]
    pairs = combinations_with_replacement(list(dict.fromkeys(vectors))[:_MOST_VECTORS], 2)
    products = [inner(u, v) for u, v in sorted(pairs, key=lambda pair: pair[0] is not pair[1])]
    return [size * value for value in gaps] + products


def _minimizers(theorem: Theorem, function: Term) -> list[Term]:
    return [
        p.args[0] for p in theorem.proof.premises() if p.op == "minimizer" and function in p.args
    ]


def _unit(theorem: Theorem, quantity: Term, features: list[Term]) -> Term | None:
    """The initial quantity as a multiple of some feature at the first point."""
    x, two = theorem.iterates[0], number(2)
    norms = [t for t in subterms(quantity) if t.op == "norm"]
    quantity = replaced(quantity, {t**two: inner(t.args[0], t.args[0]) for t in norms})
    for feature in features:
        first = theorem.ring.ratio(replaced(feature, {x.at(theorem.horizon): x.first}))
        if first:
            unit = theorem.ring.ratio_term(theorem.ring.ratio(quantity) / first)
            if all(t.is_scalar and t.data[1] == "real" for t in unit.free):
                return unit
    return None


def _moved(theorem: Theorem, feature: Term, index: Term) -> Term:
    return with_plain_indices(theorem.proof, theorem.moved(feature, index))


def _conditions(
    theorem: Theorem, features: list[Term], first: Term, unit: Term, start: Term, degrees: Array
) -> list[Condition]:
    """The start, the step and the end, with the horizon standing for any step."""
    count, later = len(features), shifted(theorem.horizon, 1)
    steps = [float(start.data) + past for past in _STEPS]

    def weighted(columns: Array, k: float) -> Array:
        return np.kron(columns, k**degrees)

    def at_start(columns: Array, k: float) -> Array:
        return np.column_stack([-weighted(columns[:, :-1], k), columns[:, -1]])

    def at_step(columns: Array, k: float) -> Array:
        decrease = weighted(columns[:, :count], k) - weighted(columns[:, count:-1], k + 1)
        return np.column_stack([decrease, columns[:, -1]])

    def at_end(columns: Array, k: float) -> Array:
        return np.column_stack([weighted(columns[:, :-1], k), columns[:, -1]])

    rest = simplified(theorem.proof, -theorem.excess / unit - first)
    parts = (
        _at(
            theorem,
            [*(_moved(theorem, f, start) for f in features), first],
            steps[:1] * 2,
            at_start,
        ),
        _at(
            theorem,
            [*features, *(_moved(theorem, f, later) for f in features), ZERO],
            steps,
            at_step,
        ),
        _at(theorem, [*features, rest], steps, at_end),
    )
    return [condition for part in parts for condition in part] if all(parts) else []


def _at(
    theorem: Theorem,
    terms: list[Term],
    steps: Sequence[float],
    combine: Callable[[Array, float], Array],
) -> list[Condition]:
    """One condition for each step, each at other values of the parameters."""
    proof = theorem.proof.assuming()
    if not all(map(proof.define, terms)):
        return []
    table = Table(Gathering(proof, terms), terms)
    (horizon,) = theorem.ring.ratio(theorem.horizon).atoms()
    atoms = [atom for atom in table.parameters() if atom != horizon]
    drawn = Samples.drawn(proof, atoms, table.conditions, is_abstract=True)
    if drawn is None:
        return []
    chosen = np.arange(len(steps)) % drawn.count
    values = {atom: drawn.of(Ratio.of(1, ((atom, 1),)))[chosen] for atom in atoms}
    samples = Samples(values | {horizon: np.array(steps)}, len(steps))
    rows = [*table.targets, *table.rows]
    grams = table.grams(rows)
    products = (key for gram in grams for line in gram.products for key in line)
    keys = dict.fromkeys([*(key for row in rows for key in row), *products])
    places = {key: place for place, key in enumerate(keys)}
    floats = np.zeros((len(steps), len(places), len(rows)))
    for column, row in enumerate(rows):
        for key, coefficient in row.items():
            floats[:, places[key], column] = samples.of(coefficient)
    if not np.isfinite(floats).all():
        return []
    squares = [np.array([[places[key] for key in line] for line in g.products]) for g in grams]
    return [
        Condition(combine(sample[:, : len(terms)], k), sample[:, len(terms) :], squares)
        for sample, k in zip(floats, steps, strict=True)
    ]
