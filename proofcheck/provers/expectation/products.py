"""Bounds that hold in each outcome, and their products, as orders between moments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...kernel.language.terms import ZERO, Term, gap, make
from ...kernel.rules.means import moved_inward
from ..interpolation.equations import is_shown
from ..matching import is_quick
from ..polynomials.positivstellensatz import is_scalar_order
from ..proof import Proof
from .expansion import leaves_of
from .hypotheses import instances
from .laws import Time, concluded, lifted, mean, means_in, moved, signed, time_of
from .monomials import Future

_MOST_BOUNDS = 6


def mean_of_nonnegative(proof: Proof, term: Term, time: Time) -> Term | None:
    """For a term whose form shows its sign: its mean in means of monomials, with that sign."""
    expanded = Future(proof, time).tidy(term)
    if not (
        concluded(proof, signed(expanded, ">="), [term], []) and lifted(proof, expanded, ">=", time)
    ):
        return None
    average = mean(expanded, time)
    value = moved(proof, average)
    is_signed = value and concluded(proof, signed(value, ">="), [average], [(value, average)])
    return value if is_signed else None


def products_of_bounds(proof: Proof, means: Sequence[Term]) -> Iterator[tuple[Term, Time]]:
    """Products of two gaps that bring in no other mean, each with the time of its mean."""
    key = proof.scope.normal.call_key
    products = [m for m in means if m.is_scalar and m.args[0].op in ("mul", "pow")]
    if not products:
        return
    at_hand, gaps = set(map(key, means)), _gaps(proof, products)[:_MOST_BOUNDS]
    for time in dict.fromkeys(map(time_of, products)):
        future = Future(proof, time)

        def fits(term: Term, future: Future = future) -> bool:
            value = moved_inward(proof.scope.sure, mean(future.tidy(term), future.time))
            return at_hand >= set(map(key, means_in(value)))

        for first, second in combinations(filter(future.has, gaps), 2):
            if fits(first * second):
                yield from ((term, time) for term in (first * second, first, second) if fits(term))


def _gaps(proof: Proof, means: Sequence[Term]) -> list[Term]:
    """Of the premises that bound only what the means have."""
    key = proof.scope.normal.key
    named = {key(leaf) for average in means for leaf in leaves_of(average.args[0])}
    found = []
    for lemma in instances(proof, means):
        if lemma.formula.is_random and is_scalar_order(order := lemma.formula):
            low, high = order.args if "<" in order.op else order.args[::-1]
            sides = [high - low.args[0], high + low.args[0]] if low.op == "abs" else [gap(order)]
            if named >= set(map(key, leaves_of(sides[0]))) and is_shown(proof, lemma):
                proof.note(order)
                found += [side for side in sides if is_quick(proof, make(">=", side, ZERO))]
    return list(dict.fromkeys(found))
