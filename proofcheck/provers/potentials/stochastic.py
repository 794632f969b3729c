"""Potentials that noise calls for: a stated step summed with its cost, and a contraction that
slows down as the step size falls."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.language.binding import apply, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, gap, make, number, subterms
from ..induction.families import at, distance, index_of, simplified, tidied
from ..matching import is_quick
from .closing import Potential, at_start, plain_index, with_plain_indices
from .iterates import coefficients, parts_of, step_sizes
from .means import averaged
from .theorem import Theorem

_STARTS = 3  # the first step sizes may be too large to contract


def summed(theorem: Theorem, order: Term, k: Term, start: Term) -> Iterator[Potential]:
    """Where the order says V(k + 1) + summand/w <= V(k) + cost, for the theorem's own sum."""
    proof = theorem.proof
    for total in theorem.sums[:1]:
        last = plain_index(proof, theorem.moved(index_of(total), shifted(k, 1)))
        summand = averaged(proof, apply(total.args[0], last))
        slack = averaged(proof, gap(order))
        atoms = [t for t in subterms(summand) if t.op == "E" and theorem.coefficient(slack, t)]
        if not atoms or not (own := theorem.coefficient(summand, atoms[0])):
            continue
        if _is_ahead(theorem, atoms[0], k):
            value = _part(theorem, slack, k, is_ahead=False)
        else:
            value = -substitute(_part(theorem, slack, k, is_ahead=True), {k: shifted(k, -1)})
        value = with_plain_indices(proof, value)
        rest = simplified(proof, slack - value + substitute(value, {k: shifted(k, 1)}))
        if not (share := theorem.coefficient(rest, atoms[0])):
            continue
        weight = theorem.ring.ratio_term(-own / share)
        cost = weight * rest + summand
        cost = simplified(proof, cost - theorem.part(cost, theorem.is_of_run))
        if k not in weight.free | cost.free:
            so_far = at(total, plain_index(proof, theorem.moved(index_of(total), k)))
            whole = Potential(k, so_far + weight * value - k * cost, start, theorem.scale)
            yield whole._replace(level=at_start(proof, whole))


def _is_ahead(theorem: Theorem, term: Term, k: Term) -> bool:
    """Whether it reads the run past step k."""
    values = (t for t in parts_of(term) if t.op in ("apply", "recurrence", "coupled"))
    return any((distance(theorem.proof, index_of(t), k) or 0) > 0 for t in values if t.is_random)


def _part(theorem: Theorem, term: Term, k: Term, is_ahead: bool) -> Term:
    return theorem.part(
        term, lambda t: t.op == "E" and k in t.free and _is_ahead(theorem, t, k) == is_ahead
    )


def contracting(theorem: Theorem, orders: list[Term], k: Term) -> Iterator[Potential]:
    """The excess over the bound, which a step shrinks as it does the measure."""
    proof, first = theorem.proof, theorem.iterates[0].start
    excess = theorem.moved(-gap(theorem.goal), k)
    for rate in dict.fromkeys(simplified(proof, r) for r in _rates(theorem, orders, k)):
        if (k in rate.free) == theorem.varies(theorem.bound) and not rate.is_random:
            starts = [tidied(proof, shifted(first, past)) for past in range(_STARTS)]
            starts = [
                s for s in starts if is_quick(proof, make(">=", substitute(rate, {k: s}), ZERO))
            ]
            reached = [s for s in starts if is_quick(proof, make(">=", theorem.horizon, s))]
            for start in reached[::-1] or starts[:1]:
                yield Potential(k, excess, start, ONE, rate=rate)


def _rates(theorem: Theorem, orders: list[Term], k: Term) -> Iterator[Term]:
    """That of a stated step, the share of the point that is kept or its square, or 1 - c*mu*t for
    the step size t and a modulus mu."""
    proof = theorem.proof
    for mean in [theorem.moved(t, k) for t in subterms(theorem.measure) if t.op == "E"][:1]:
        for slack in (averaged(proof, gap(order)) for order in orders):
            if later := theorem.coefficient(slack, substitute(mean, {k: shifted(k, 1)})):
                yield theorem.ring.ratio_term(-theorem.coefficient(slack, mean) / later)
    moduli = [p.args[1] for p in proof.premises() if p.op == "strongly_convex"]
    x = theorem.iterates[0]
    shares = [c for vector, c in coefficients(proof, x.after(k)).items() if x.is_value(vector)]
    if x.origin.is_scalar:
        shares = [theorem.ring.ratio_term(theorem.coefficient(x.after(k), x.at(k)))]
    for share in (share for share in shares if share not in (ZERO, ONE)):
        yield from (share * share, share)
    for size in step_sizes(proof, theorem.iterates, k)[:1]:
        letters = sorted((t for t in size.free if t.data[1] == "real"), key=lambda t: t.data)
        divisors = [t for t in letters if t not in simplified(proof, t * size).free]
        for modulus in moduli or divisors:
            yield from (ONE - number(times) * modulus * size for times in (2, 1))
