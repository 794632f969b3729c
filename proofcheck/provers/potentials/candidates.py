"""Potentials that a theorem's own conclusion and its `have` lines suggest.

Each is the theorem at step k, plus a reserve: what is left at k of the initial quantities.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations, product
from math import isqrt

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, make, number, subterms
from ..identities.rational_functions import Ratio
from ..induction.families import at, distance, has_opaque, index_of, limits_of, simplified, tidied
from .closing import Potential, plain_index, with_plain_indices
from .iterates import Iterate, coefficients, parts_of, step_sizes, values_in
from .means import replaced
from .stochastic import contracting, summed
from .theorem import Theorem, sides_of

_TWO = number(2)


def candidates(theorem: Theorem) -> Iterator[Potential]:
    k = fresh("integer")
    if theorem.is_in_means:
        steps = list(_steps_stated(theorem, k))
        for low, order in reversed(steps):
            yield from summed(theorem, order, k, low)
        if not (theorem.sums or theorem.geometric):
            yield from contracting(theorem, [order for _, order in steps], k)
    stated = list(_stated(theorem, k))
    # A `have` about one quantity alone is more often a step on the way than the whole potential.
    whole = [
        p for p in stated if p.value.op == "add" and sum(map(theorem.is_of_run, p.value.args)) > 1
    ]
    yield from whole
    for potential in _geometric(theorem, k) if theorem.geometric else _sublinear(theorem, k):
        for start in starts(theorem)[potential.needs is not None :]:  # that looks one step back
            yield potential._replace(start=start)
    yield from (potential for potential in stated if potential not in whole)


def starts(theorem: Theorem) -> list[Term]:
    """Where the sums are empty or the run begins, and the next step: the first may be special."""
    horizon, proof = theorem.horizon, theorem.proof
    first = theorem.iterates[0].start
    for total in theorem.sums[:1]:
        first = tidied(proof, shifted(total.args[1], -1) + horizon - index_of(total))
    return [first, tidied(proof, shifted(first, 1))]


def _sublinear(theorem: Theorem, k: Term) -> Iterator[Potential]:
    excess = theorem.moved(theorem.excess, k)
    if theorem.is_of_run(theorem.bound):  # the bound holds its own reserve
        yield Potential(k, excess, ZERO, theorem.scale)
    if theorem.is_tuned and theorem.sums:
        yield from _spread(theorem, k)
    yield from _with_momentum_weights(theorem, k)
    ahead = (_after(theorem, total, k) for total in theorem.sums)
    for index in dict.fromkeys([*ahead] or [k, shifted(k, 1)]):
        for reserve in _reserves(theorem, k, index):
            yield Potential(k, excess + reserve, ZERO, theorem.scale)
    if theorem.is_in_means and theorem.sums and not theorem.is_tuned:
        yield from _spread(theorem, k)
    if not theorem.sums:  # a step that keeps a share of the point may keep that of the excess
        x = theorem.iterates[0]
        for vector, share in coefficients(theorem.proof, x.after(k)).items():
            if x.is_value(vector) and k in share.free:
                yield Potential(k, excess, ZERO, theorem.scale, rate=share)


def _after(theorem: Theorem, total: Term, k: Term) -> Term:
    """The first step that the sum leaves out, when the horizon is k."""
    return plain_index(theorem.proof, theorem.moved(shifted(index_of(total), 1), k))


def _with_momentum_weights(theorem: Theorem, k: Term) -> Iterator[Potential]:
    """Where a sequence a(k) gives the momentum, steps of size t allow the weight 2*t*a(k - 1)^2
    for the measure, beside the squared distance. The conclusion may state a simpler one."""
    proof = theorem.proof
    for x, y, reach in _reaches(theorem, k):
        if len(theorem.initial) != 1 or not has_opaque(reach):
            continue
        (quantity,) = theorem.initial
        for anchor, size in product(anchors(theorem), step_sizes(proof, [x], k)[:1]):
            first = _squared_norm(x.first - anchor)
            unit = simplified(proof, quantity / first)
            factor, root = (
                simplified(proof, _TWO * size * unit),
                substitute(reach, {k: shifted(k, -1)}),
            )
            point = x.at(k) + reach * (y.at(k) - x.at(k))
            reserve = unit * _squared_norm(point - anchor)
            value = factor * root**_TWO * theorem.moved(theorem.measure, k) + reserve - quantity
            unused = (
                factor * (root**_TWO - reach * (reach - ONE)) * theorem.moved(theorem.measure, k)
            )
            last = replaced(root, {k: theorem.horizon})
            low = next(_square_root(theorem, theorem.scale / factor), None)
            sides = (theorem.scale, factor * last**_TWO) if low is None else (low, last)
            yield Potential(
                k,
                value,
                ZERO,
                theorem.scale,
                needs=make("<=", *sides),
                spare=reserve,
                unused=unused,
            )


def _square_root(theorem: Theorem, square: Term) -> Iterator[Term]:
    """If it is a rational function. A sequence is easier to bound than its square."""
    size, factors = theorem.ring.ratio(square).factors()
    root = Ratio.of(Fraction(isqrt(abs(size.numerator)), isqrt(size.denominator)))
    for factor, exponent in factors:
        root *= factor ** (exponent // 2)
    if root * root == theorem.ring.ratio(square):
        yield theorem.ring.ratio_term(root)


def _reserves(theorem: Theorem, k: Term, index: Term) -> Iterator[Term]:
    weights = [
        theorem.moved(simplified(theorem.proof, theorem.scale * theorem.ring.ratio_term(w)), k)
        for w in theorem.initial.values()
    ]
    for lifted in _lifted(theorem, index):
        yield make("add", *(w * quantity for w, quantity in zip(weights, lifted, strict=True)))
    for weight in _distance_weights(theorem, index):
        for anchor in anchors(theorem):
            yield weight * _squared_norm(theorem.iterates[0].at(index) - anchor)


def _geometric(theorem: Theorem, k: Term) -> Iterator[Potential]:
    assert theorem.geometric
    proof, (decay, rate) = theorem.proof, theorem.geometric
    decaying = theorem.part(theorem.bound, theorem.varies)
    level, floor = simplified(proof, decaying / decay), theorem.bound - decaying
    if theorem.varies(level):
        return
    values = [theorem.measure]
    weights = [
        simplified(proof, theorem.ring.ratio_term(w) / decay) for w in theorem.initial.values()
    ]
    for lifted in _lifted(theorem, theorem.horizon):
        values.append(make("add", *(w * q for w, q in zip(weights, lifted, strict=True))))
    for value in values:
        terms = (simplified(proof, value - floor), decay, rate)
        value, decay_at, rate_at = (theorem.moved(term, k) for term in terms)
        yield Potential(k, value, ZERO, ONE, level, decay_at, rate_at)


def _lifted(theorem: Theorem, index: Term) -> Iterator[list[Term]]:
    """The initial quantities at a later step. A distance may be from another point than a value."""
    quantities = list(theorem.initial)
    if not quantities or any(_has_bare_norm(theorem, q) for q in quantities):
        return
    later = {t: x.at(index) for x in theorem.iterates[::-1] for t in (x.first, x.origin)}
    start = theorem.iterates[0].start
    drawn = (t for q in quantities for t in subterms(q) if t.op == "apply" and t.is_random)
    later |= {t: at(t, index) for t in drawn if index_of(t) is start}  # such as an estimator
    lengths = [t for q in quantities for t in subterms(q) if t.op == "norm"]
    lengths = [t for t in lengths if not any(s.op in ("grad", "call") for s in subterms(t))]
    changes: list[dict[Term, Term]] = []
    if len(lengths) == 1:
        changes += [{lengths[0]: length} for length in _stated_lengths(theorem, index)]
        points = list(_momentum_points(theorem, index))
        x, *others = theorem.iterates
        for point in points or [z.at(index) for z in others if z.first is x.first]:
            changes.append({lengths[0]: replaced(lengths[0], dict.fromkeys(later, point))})
    for change in (*changes, {}):
        yield [replaced(quantity, later | change) for quantity in quantities]


def _has_bare_norm(theorem: Theorem, quantity: Term) -> bool:
    value, ring = theorem.ring.ratio(quantity), theorem.ring
    norms = [atom for atom in value.atoms() if ring.atom_term(atom).op == "norm"]
    return any(degree % 2 for atom in norms for degree in value.by_degree(atom))


def _squared_norm(vector: Term) -> Term:
    return make("norm", vector) ** _TWO


def anchors(theorem: Theorem) -> list[Term]:
    """The fixed vectors with which the goal compares the iterates."""
    x = theorem.iterates[0]
    vectors = [v for v in theorem.goal.free if v.data[1] == "real" and v.shape == x.origin.shape]
    return sorted((v for v in vectors if v is not x.first), key=lambda v: v.data)


def _distance_weights(theorem: Theorem, index: Term) -> Iterator[Term]:
    """A step of size t trades its term of the sum for 1/(2*t) of the squared distance."""
    for total in theorem.sums[:1]:
        before = shifted(index, -1)
        summand = theorem.ring.ratio(apply(total.args[0], before))
        atoms = [a for a in summand.atoms() if theorem.is_of_run(theorem.ring.atom_term(a))]
        for atom in atoms[:1]:
            weight = theorem.ring.ratio_term(summand.by_degree(atom).get(1, Ratio.of(1)))
            for size in step_sizes(theorem.proof, theorem.iterates, before)[:1]:
                yield simplified(theorem.proof, weight / (_TWO * size))


def _spread(theorem: Theorem, k: Term) -> Iterator[Potential]:
    """With steps tuned to the horizon, each step takes an equal share of the bound."""
    proof, x, total = theorem.proof, theorem.iterates[0], theorem.sums[0]
    summed = theorem.part(theorem.excess, theorem.is_of_run)
    count = shifted(index_of(total), 1) - total.args[1]
    ahead = _after(theorem, total, k)
    radii = {quantity: radius for radius, quantity in theorem.radii.items()}
    for weight, quantity in _spent(theorem, ahead):
        first = weight * replaced(quantity, radii)
        share = (theorem.excess - summed + first) / count
        reserve = weight * replaced(quantity, {x.first: x.at(ahead)}) - first
        value = theorem.moved(summed, k) + theorem.moved(count, k) * share + reserve
        yield Potential(k, simplified(proof, value), ZERO, theorem.scale)


def _spent(theorem: Theorem, index: Term) -> Iterator[tuple[Term, Term]]:
    """The initial quantities that may pay for the sum, each with its weight. Noise takes up to
    half of a step's gain, and a sum of squared gradients is paid for by the value."""
    first, gradients = theorem.iterates[0].first, parts_of(theorem.sums[0])
    quantities = [_squared_norm(first - anchor) for anchor in anchors(theorem)]
    factors = [ONE, _TWO] if theorem.is_in_means else [ONE]
    for gradient in [t for t in gradients if t.op == "grad" and theorem.is_in_means][:1]:
        value = make("call", gradient.args[0], first)
        orders = (theorem.bound, *theorem.radii.values())
        gaps = (t for whole in orders for t in subterms(whole) if t.op == "add")
        quantities, factors = [t for t in gaps if value in t.args][:1], [_TWO, number(4)]
    for weight, factor, quantity in product(_distance_weights(theorem, index), factors, quantities):
        yield weight if factor is ONE else factor * weight, quantity


def _momentum_points(theorem: Theorem, index: Term) -> Iterator[Term]:
    """Under strong convexity that point is also drawn back, and lies twice as far out."""
    for x, y, reach in _reaches(theorem, index):
        times = _TWO * reach if theorem.geometric else reach
        yield x.at(index) + times * (y.at(index) - x.at(index))


def _reaches(theorem: Theorem, index: Term) -> Iterator[tuple[Iterate, Iterate, Term]]:
    """Where y(k + 1) = x(k + 1) + b(k)*(x(k + 1) - x(k)), the point x + a*(y - x) moves only by
    gradients if a(k) = 1 + a(k + 1)*b(k). Try a multiple of b(k)'s denominator for a(k + 1)."""
    ring, k = theorem.ring, fresh("integer")
    for x, y in permutations(theorem.iterates, 2):
        following = fresh("real", x.origin.shape)
        update = replaced(y.after(k), {x.after(k): following, x.at(shifted(k, 1)): following})
        parts = coefficients(theorem.proof, -update)
        previous = [c for vector, c in parts.items() if x.is_value(vector)]
        if len(parts) != 2 or following not in parts or not previous:
            continue
        momentum = ring.ratio(previous[0])
        below = Ratio.of(1)
        for factor, exponent in momentum.factors()[1]:
            below *= factor ** max(-exponent, 0)
        earlier = substitute(ring.ratio_term(below), {k: shifted(k, -1)})
        divisor = ring.ratio(earlier) - momentum * below
        if divisor and k not in ring.ratio_term(divisor).free:
            reach = substitute(
                simplified(theorem.proof, earlier / ring.ratio_term(divisor)), {k: index}
            )
            yield x, y, reach


def _steps_stated(theorem: Theorem, k: Term) -> Iterator[tuple[Term, Term]]:
    """The orders that the premises give for every step: the first step, and the order at k."""
    for premise in theorem.proof.premises():
        if limits := limits_of(premise):
            order = apply(premise.args[0], k).args[1]
            if order.op in ("<=", ">=") and len(_offsets(theorem, order, k)) > 1:
                yield limits[0], order


def _offsets(theorem: Theorem, term: Term, k: Term) -> set[int | None]:
    indices = [index_of(value) for value in values_in(term, theorem.iterates)]
    return {distance(theorem.proof, index, k) for index in indices if k in index.free}


def _stated_lengths(theorem: Theorem, index: Term) -> Iterator[Term]:
    """The lengths that a `have` mentions at two steps in a row."""
    k, key = fresh("integer"), theorem.ring.normal.call_key
    for _, order in _steps_stated(theorem, k):
        lengths = [t for t in subterms(order) if t.op == "norm" and k in t.free]
        for length in lengths:
            if key(substitute(length, {k: shifted(k, 1)})) in map(key, lengths):
                if not any(t.op in ("grad", "call") for t in subterms(length)):
                    yield substitute(length, {k: index})


def _stated(theorem: Theorem, k: Term) -> Iterator[Potential]:
    """The smaller side of a `have` that is about the next step alone."""
    proof = theorem.proof
    for low, order in _steps_stated(theorem, k):
        small = sides_of(order)[0]
        if _offsets(theorem, small, k) != {1}:
            continue
        value = with_plain_indices(proof, substitute(small, {k: shifted(k, -1)}))
        decay, rate = (theorem.moved(term, k) for term in theorem.geometric or (ONE, ONE))
        for start in (low, tidied(proof, shifted(low, 1))):
            level = replaced(simplified(proof, value / decay), {k: start})
            yield Potential(k, value, start, None, level, decay, rate)
