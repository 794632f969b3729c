"""Guesses at an F whose differences F(k) - F(k - 1) are at most a summand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.language.binding import apply, fresh, shifted, substitute
from ...kernel.language.terms import ONE, ZERO, Term, conjuncts, gap, make, subterms, zeros
from ...sampling.rewriting import replaced
from ..dispatch import ORDERS
from ..identities.free_algebra import Ring, proportion, sum_of
from ..induction.families import distance, index_of, limits_of, simplified, tidied
from ..proof import Proof
from .linear import Reading
from .pieces import Piece, lead_of, moved, past, pieces_of, summand_of, total, unknowns_in

_MOST_REMAINDERS = 6


class Telescoped(NamedTuple):
    """A term in k is the difference of the potential, plus the residue."""

    potential: Term
    residue: Term


def telescoped(proof: Proof, term: Term, k: Term) -> Telescoped:
    """Moves each piece until its last unknown stands at k, where pieces may cancel."""
    potential, residue = [], []
    for piece in (piece.term for piece in pieces_of(proof, term)):
        lead = lead_of(proof, piece, k) or 0
        potential += [moved(piece, k, -back) for back in range(lead)]
        potential += [-moved(piece, k, ahead) for ahead in range(1, 1 - lead)]
        residue.append(moved(piece, k, -lead))
    return Telescoped(*(_cancelled(proof, sum_of(x, term.shape), k) for x in (potential, residue)))


def _cancelled(proof: Proof, term: Term, k: Term) -> Term:
    """Without the unknowns whose coefficients vanish once their denominators are cleared."""
    normal = proof.scope.normal
    groups: dict[int, list[Piece]] = {}
    for piece in pieces_of(proof, term):
        unknown = piece.split(lambda x: bool(unknowns_in(x, k)))[1]
        groups.setdefault(normal.key(unknown), []).append(piece)
    left = (group for group in groups.values() if not normal.vanishes(total(group, term.shape)))
    return total((piece for group in left for piece in group), term.shape)


def ruled(proof: Proof, k: Term) -> Iterator[tuple[Term, Term]]:
    """Each premise about every k of a range, with one of the scalar comparisons in it."""
    for premise in proof.premises():
        if limits_of(premise):
            for order in conjuncts(apply(premise.args[0], k).args[1]):
                if order.op in ("=", *ORDERS) and order.args[0].is_scalar:
                    yield premise, order


def _nonnegative(proof: Proof, k: Term) -> Iterator[Term]:
    """What the premises say is not negative, both as stated and with its last unknown at k."""
    for _, order in ruled(proof, k):
        small, large = order.args if "<" in order.op else order.args[::-1]
        yield gap(order)
        if lead := lead_of(proof, gap(order), k):
            yield moved(gap(order), k, -lead)
        if small.op in ("abs", "norm"):
            size = small.args[0] if small.op == "abs" else small
            yield large * large - size * size
        for size in (t for t in subterms(order) if t.op == "abs"):
            yield from (replaced(gap(order), {size: s * size.args[0]}) for s in (ONE, -ONE))


def _coefficients(proof: Proof, term: Term, k: Term) -> dict[int, Term]:
    """The coefficient of each product of unknowns."""
    found: dict[int, list[Term]] = {}
    for piece in pieces_of(proof, term):
        coefficient, unknown = piece.split(lambda x: bool(unknowns_in(x, k)))
        if unknown is not ONE:
            found.setdefault(proof.scope.normal.key(unknown), []).append(coefficient)
    return {key: make("add", *terms) for key, terms in found.items()}


def _lessened(proof: Proof, summand: Term, k: Term, known: list[Term]) -> Iterator[Term]:
    """The summand less a multiple of a premise that cancels an unknown which does not telescope:
    where it stands, or once both are telescoped."""
    left = _coefficients(proof, telescoped(proof, summand, k).residue, k)
    own = _coefficients(proof, summand, k)
    for order in known if left else ():
        if lead_of(proof, order, k) is None:
            continue
        residue = telescoped(proof, order, k).residue
        for mine, term in ((left, residue), (own, order)):
            theirs = _coefficients(proof, term, k)
            for key in (key for key in mine if key in theirs and key in left):
                factor = simplified(proof, mine[key] / theirs[key])
                is_wrong_way = proof.holds(make("<", factor, ZERO))
                if not is_wrong_way and (mine is own or k not in factor.free):
                    yield summand - factor * order


def _remainders(proof: Proof, summand: Term, k: Term) -> list[Telescoped]:
    """Those with the fewest unknowns left come first."""
    options = [summand]
    if summand.is_scalar:
        known = list(dict.fromkeys(_nonnegative(proof, k)))
        options += _lessened(proof, summand, k, known)
        options += [x for once in options[1:3] for x in _lessened(proof, once, k, known)]
    found = list(dict.fromkeys(telescoped(proof, option, k) for option in options))
    found.sort(key=lambda pair: len(unknowns_in(pair.residue, k)))
    return found[:_MOST_REMAINDERS]


def _from_rest(proof: Proof, reading: Reading, k: Term) -> Iterator[Term]:
    """The bound that the goal claims, with k as its horizon."""
    high, weight = reading.limits[1], reading.parts[0].weight
    for n in (t for t in subterms(high) if t.op == "var" and t.data[1] == "integer"):
        offset = distance(proof, high, n)
        if offset is not None:
            scale = weight if n in weight.free else ONE
            bound = [p for p in pieces_of(proof, -reading.rest / scale) if n in p.term.free]
            if bound:
                later = substitute(total(bound, reading.rest.shape), {n: past(k, -offset)})
                yield later if scale is ONE else scale * later


def contraction_of(proof: Proof, term: Term, k: Term) -> Term | None:
    """The q, free of k, with which an unknown at k is q times that at k - 1, plus a new term."""
    factor = None
    if term.op == "recurrence":
        before = fresh("real", term.shape)
        linear = [
            p for p in pieces_of(proof, apply(term.args[0], k, before)) if before in p.term.free
        ]
        ring = Ring(proof.scope.normal)
        ratio = proportion(*(ring.elements(x)[0][0] for x in (total(linear, term.shape), before)))
        factor = ring.ratio_term(ratio) if ratio else None
        factor = None if factor and before in factor.free else factor
    elif term.op == "sum" and k in term.args[0].free:
        factor = ratio_between(proof, term, moved(term, k, -1))
    return None if factor is None or factor is ONE or k in factor.free else factor


def ratio_between(proof: Proof, whole: Term, other: Term) -> Term | None:
    """The constant factor by which the terms of one sum exceed those of another."""
    from ..induction.closed_forms import ratio_of

    j, ring = fresh("integer"), Ring(proof.scope.normal)
    if whole.shape != other.shape:
        return None
    ratio = proportion(*(ring.elements(summand_of(x, j))[0][0] for x in (whole, other)))
    if ratio is None:
        return None
    quotient = ring.ratio_term(ratio)
    if j not in quotient.free:
        return quotient
    return None if unknowns_in(quotient, j) else ratio_of(quotient, ONE, j)


def _from_contractions(proof: Proof, summand: Term, k: Term) -> Iterator[Term]:
    """An average with weights q^j hands on q/(1 - q) of what it holds to later terms."""
    for term in unknowns_in(summand, k):
        if q := contraction_of(proof, term, k):
            held = (p for p in pieces_of(proof, summand) if term in unknowns_in(p.term, k))
            yield -q / (ONE - q) * total(held, summand.shape)


def integrals(proof: Proof, summand: Term, k: Term) -> Iterator[Term]:
    """Antidifferences and integrals of an explicit summand. A function of a running total, times
    its increment, also sums to about the integral."""
    from ..induction.closed_forms import antidifferences, integral_of

    if not unknowns_in(summand, k):
        yield from (closed for closed, _ in antidifferences(summand, k, [])[:4])
    x = fresh("real")
    for running in unknowns_in(summand, k):
        if running.op in ("sum", "recurrence") and running.is_scalar and index_of(running) is k:
            arguments = [k] if running.op == "sum" else [shifted(k, -1), ZERO]
            increment = apply(running.args[0], *arguments)
            if proof.scope.normal.value(increment) != 0:
                height = simplified(proof, replaced(summand, {running: x}) / increment)
                if k not in height.free and (area := integral_of(height, x)):
                    yield substitute(area, {x: running})


def potentials(proof: Proof, reading: Reading, k: Term) -> Iterator[Term]:
    """The likeliest first."""
    summand, (low, high) = reading.summand(k), reading.limits
    nothing = zeros(summand.shape)
    yield nothing
    remainders, claimed = _remainders(proof, summand, k), list(_from_rest(proof, reading, k))
    own = list(dict.fromkeys([*(pair.potential for pair in remainders), nothing]))
    yield from own
    yield from _from_contractions(proof, summand, k)
    yield from (bound if f is nothing else f + bound for bound in claimed for f in own)
    count = tidied(proof, shifted(high - low, 1))
    for f in own[:2]:  # an even share of the rest for each term
        ends = substitute(f, {k: high}) - substitute(f, {k: shifted(low, -1)})
        yield f - k * (reading.rest + ends) / count
    for f, residue in remainders[:2] if summand.is_scalar else ():
        if residue is not ZERO:
            yield from (g if f is nothing else f + g for g in integrals(proof, residue, k))
